#define JOIN(a, b) a##b
#define UNIQUE(a, b) JOIN(a, b)
#define CHECK(x) extern void UNIQUE(check_, __COUNTER__)(int x);
CHECK(first) static int counted(void) { return __COUNTER__ + __LINE__; }
typedef long T;
void f(T v) { CHECK(y) asm("" : : "i"(__COUNTER__), "r"(counted())); }

struct s;
typedef struct o { struct s *m; enum e : long { A, B = A + 1 } e; } T, *P;
struct __attribute__((packed)) s { T (*call)(P); union { int a[B]; }; } *g;
static inline int unused(P p) { asm volatile("" : "=r"(p->m->a[0])); return 0; }

#pragma pack(push, 1)
typedef struct { char c; long m; } T;
_Pragma("pack(pop)")
#pragma weak w
int w(void) __asm__("label"), (*table[2])(int) = {0, 0};
T *g;

#define BOTH(name, ...) int name(void) { asm(#__VA_ARGS__); } int name##2 __VA_OPT__(= 1);
BOTH(one, nop "a\n")
BOTH(two)
__asm__(".macro own\n.endm");

static T *(g)(void)
#if defined(ONCE) || 1 << 2 > 3u
{ return 0;
#else
{ return 1; /* other */
#endif
}
#define ONCE
_Static_assert(sizeof(typeof(g)), "");

#pragma once
#pragma push_macro("LOG")
#define LOG(format, rest...) log(format, ##rest)
[[deprecated]] _Atomic(int) T;
void f(void) { if (T) asm goto("" : : : : out); LOG("a"); LOG("b", 1); out:; }
#pragma pop_macro("LOG")

#if __has_include(<b.h>) && 'a' == 97
#pragma GCC system_header
#line 5
#endif
#define EMPTY
#define END ; EMPTY
int T END enum { g = __INCLUDE_LEVEL__ } END

#if 0
#iffy
#elsewhere
#elifnot
#else
int taken;
#endif

asm("first");
) nameless(void) { asm("second"); }
