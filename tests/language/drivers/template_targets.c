/* Templates with no `.arch`, expanded for no target in particular. This is only compiled. */
#include <inlay/jit.h>

#define RETURN(j, count)                                      \
    asm emit(j) {                                             \
        ;; for (int i = 0; i < (count); i++)                  \
            asm emit(j) { nop }                               \
        ret                                                   \
    }

#define CLEAR(j, r)                                           \
    asm emit(j) {                                             \
        [x86_64, x86] xor Rd(r), Rd(r);                       \
        [aarch64] ;; int next = (r) + 1; mov X(next), #0;     \
        [else] c { }                                          \
    }

#define SAME(...) __VA_ARGS__

struct bits {
    unsigned low : 3;
};

void emit(inlay_jit *j, int r, struct bits bits, void (*function)(void));
void emit(inlay_jit *j, int r, struct bits bits, void (*function)(void))
{
    if (r)
        RETURN(j, r)
    else
        CLEAR(j, r)
    SAME(asm emit(j) {
        ;; if (r) // a comment
               r++;
        .u64 {function}, {&r}, {bits.low}, {r++}
    })
    asm emit(j) {
        ;; if (r) {
               asm emit(j) { nop }
           } else
               return;
        ret
    }
#ifdef __aarch64__
    asm emit(j) { br X(r) }
#endif
    _Static_assert(__LINE__ == 46, "lines keep their numbers");
}
