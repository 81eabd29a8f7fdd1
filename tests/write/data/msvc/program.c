/* MSVC blocks among the C that they name. It is C and C++ at once, and prints what fails. */
#include <stdio.h>

#include "blocks.h"

#define STEP 3
#define ADD(to, what) __asm add to, what
#define BUMP(variable) \
    do {               \
        __asm { __asm inc variable } \
        bumps++;       \
    } while (0)
#define EXPECT(value, wanted) \
    if ((value) != (wanted))  \
    printf("%s\n", #value), failures++

typedef struct Point {
    char tag;
    int x;
    union {
        short y;
        int z;
    };
} Point;

#define SEVEN 8
#undef SEVEN
#if 0
#undef STEP
#endif
enum { SEVEN = 7 };

static const int table[4] = {10, 20, 30, 40};
static int shadowed = 1;
static int bumps;

static int __attribute__((stdcall)) subtract(int a, int b)
{
    return a - b;
}

static int doubled(int a)
{
    return 2 * a;
}

static int in_eax(int a, int b)
{
    __asm {
        mov eax, a      ; it's STEP, with a } in a comment
        add eax, b      // C's comment
#if STEP == 3
        ADD(eax, STEP)
#else
        sub eax, 100
#endif
    }
}

static long long in_edx_eax(unsigned a)
{
    _asm mov eax, a
    __asm mul a __asm add eax, SEVEN
}

static int fields(Point *pointer)
{
    Point point = {0, 5, {6}};
    int sum;
    __asm {
        mov ecx, pointer
        mov eax, [ecx].x
        add eax, point.x
        movsx edx, point.y
        add eax, edx
        add eax, table[4]
        add eax, TYPE table
        add eax, LENGTH table
        add eax, SIZE table
        mov sum, eax
    }
    return sum;
}

static int scopes(int parameter[8])
{
    int result = 0;
    {
        char shadowed = 2;
        __asm { add result, TYPE shadowed }
    }
    __asm { add result, TYPE shadowed };
    __asm { add result, TYPE parameter }
    BUMP(result);
    return result;
}

static int calls(int a)
{
    __asm {
        push 1
        push a
        call subtract
        push eax
        call doubled
        add esp, 4
    }
}

static int jumps(int a)
{
    if (a == 2)
        goto inside;
    __asm {
        cmp a, 0
        je ZERO
        add a, 10
    inside:
        add a, 100
    }
    return a;
zero:
    return -1;
}

static const int only_in_asm[2] = {1000, 2000};

static int only_called_in_asm(int a)
{
    return a + 1;
}

__declspec(naked) static int naked(int a)
{
    __asm {
        push dword ptr [esp + 4]
        call only_called_in_asm
        add esp, 4
        add eax, only_in_asm[4]
        ret
    }
}

__declspec(naked) static int framed(char a, long long b, int c)
{
    __asm push ebp
    __asm mov ebp, esp
    __asm movsx eax, a
    __asm add eax, c
    __asm leave
    __asm ret
}

int main(void)
{
    Point point = {0, 100, {0}};
    int failures = 0;
    __asm("nop");
    EXPECT(in_eax(1, 2), 6);
    EXPECT(in_edx_eax(0x10000), 0x100000007);
    EXPECT(fields(&point), 100 + 5 + 6 + 20 + 4 + 4 + 16);
    EXPECT(scopes(0), 1 + 4 + 4 + 1);
    EXPECT(bumps, 1);
    EXPECT(calls(5), 8);
    EXPECT(jumps(0), -1);
    EXPECT(jumps(1), 111);
    EXPECT(jumps(2), 102);
    EXPECT(naked(4), 2005);
    EXPECT(framed(1, 20, 300), 301);
    EXPECT(swapped(0x01020304), 0x04030201);
    EXPECT(__LINE__, 171);
    return failures;
}
