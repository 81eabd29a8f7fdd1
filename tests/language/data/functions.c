/* Each part of `asm func`, on x86-64. The compiler's own values are the oracle for constants. */
#include <emmintrin.h>
#include <stddef.h>
#include <stdint.h>

#pragma inlay targets(x86_64)

#define TWICE(x) ((x) * 2)
#define MASK (~0u >> 4)

typedef enum { RED = -1, GREEN = TWICE(3), BLUE } colour;
typedef enum { TINY = 200 } __attribute__((packed)) tiny;
typedef int (*callback)(int);
typedef struct node node;
struct node {
    char tag;
    node *next;
    union {
        short small[BLUE];
        long double *large;
    } as[3];
    tiny size;
    colour shade;
};

static asm func int64_t constants(void) {
    [x86_64]
        mov rax, {const offsetof(node, as[2].small[1]) + (sizeof(node) << 8)}
        add rax, {const (RED + 0u < 1) + MASK - 7 / -2 + (BLUE > 6 ? 'a' : 1)}
        ret
}

asm func static __attribute__((aligned(64), section(".text.apart"))) int apply(callback f, int x) {
    [x86_64]
        mov rax, {f}
        "movl {x}, %edi"
        jmp rax
}

#define DEFINE_NEGATE asm func int negate(int x) { [x86_64] mov eax, {x}; neg eax; ret }
DEFINE_NEGATE

__attribute__((weak)) asm func double mixed(signed char a, double b, __m128d c, int d, long long e,
                                            float f, __m128d g) {
    [x86_64] abi(win64)
        sub rsp, 8
        movsx eax, {a}
        add eax, {d}
        add eax, {e:d}
        cvtsi2sd xmm0, eax
        addsd xmm0, {b}
        addsd xmm0, [{c} + 8]
        cvtss2sd xmm2, {f}
        addsd xmm0, xmm2
        mov rax, {g}
        addsd xmm0, [rax]
        add rsp, 8
        ret
}

asm func short second(tiny a, short b) {
    [x86_64] abi(win64) mov ax, {b}; ret
}

static asm func short also_second(tiny a, short b) {
    [x86_64] abi(win64) jmp second
}

static asm func int bump(void) {
    [x86_64]
        inc dword [rip + counter]
        mov eax, [rip + counter]
        ret
}

static int counter = 41;

int main(void)
{
    int64_t expected = (int64_t)(offsetof(node, as[2].small[1]) + (sizeof(node) << 8)) +
                       (MASK + 3 + 'a');
    return constants() != expected || apply(negate, 5) != -5 || (uintptr_t)apply % 64 ||
           mixed(-1, 20, _mm_set_pd(300, 0), 4000, 50000, 0.5F, _mm_set_pd(0, 600000)) != 654319.5 ||
           second(TINY, -2) != -2 || also_second(TINY, 4) != 4 || bump() != 42;
}
