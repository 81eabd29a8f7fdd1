/* Blocks that Clang's -fasm-blocks takes too. */
/* clang-format off */
#include "check.h"

struct point {
    int x;
    short y;
    int z[3];
};

enum { SEVEN = 7 };

int table[4] = {10, 20, 30, 40};
int total;
struct point origin = {1, 2, {3, 4, 5}};

static int variables(int a, int b)
{
    int sum;
    __asm {
        MOV EAX, a ; a comment, with __asm in it
        Add eax, [b]
        mov sum, eax
        add total, eax
    }
    return sum;
}

static int offsets_are_bytes(void)
{
    int local[3] = {1, 2, 3};
    int result;
    __asm {
        mov eax, table[4]
        add eax, local[8]
        add eax, [table + 12]
        mov local[4], eax
        mov result, eax
    }
    return result + local[1] + local[0];
}

static int fields(void)
{
    struct point local = {100, 200, {0}};
    __asm {
        mov eax, origin.x
        movsx ecx, local.y
        add eax, ecx
        mov local.x, eax
    }
    return local.x;
}

static void measures(void)
{
    int each, count, all;
    __asm {
        mov each, TYPE table
        mov count, LENGTH table
        mov all, SIZE table
    }
    CHECK(each * 10000 + count * 100 + all, 40416);
}

static int numbers(void)
{
    __asm {
        mov eax, 0FFh
        add eax, 0x100
        add eax, 101b
        add eax, 17o
        add eax, SEVEN * (2 + 1)
        add eax, 'A'
        add eax, 1 shl 10
    }
}

static long long wide_result(unsigned a, unsigned b)
{
    __asm mov eax, a
    __asm mul b
}

static int one_line(int a)
{
    __asm mov eax, a __asm shl eax, 1 __asm inc eax
}

static int labels(int count)
{
    int sum;
    __asm {
        xor eax, eax
        mov ecx, count
    again:
        add eax, ecx
        dec ecx
        jnz short again
        ALIGN 4
        EVEN
        _emit 0x40
        mov sum, eax
    }
    return sum;
}

static int low_byte(int a)
{
    char small;
    int kept = a * 3;
    __asm {
        mov al, 5
        mov small, al
    }
    return kept + small;
}

int main(void)
{
    CHECK(variables(3, 4), 7);
    CHECK(total, 7);
    CHECK(offsets_are_bytes(), 127);
    CHECK(fields(), 201);
    measures();
    CHECK(numbers(), 255 + 256 + 5 + 15 + 21 + 65 + 1024);
    CHECK(wide_result(0x80000001, 6), 0x300000006);
    CHECK(one_line(20), 41);
    CHECK(labels(4), 11);
    CHECK(low_byte(total), 26);
    return failures;
}
