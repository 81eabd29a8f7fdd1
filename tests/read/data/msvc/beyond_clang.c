/* Blocks that Clang's -fasm-blocks refuses or gets wrong. */
/* clang-format off */
#include "check.h"
#include <string.h>

typedef struct node {
    int key;
    int weight;
    struct {
        short tag;
        short rank;
    } inner;
} NODE;

int global = 5;
static int squares[4] = {0, 1, 4, 9};
static int misaligned;

static int subtract(int a, int b)
{
    misaligned += ((unsigned long)__builtin_frame_address(0) + 8) % 16 != 0;
    return a - b;
}

static int __attribute__((stdcall)) twice(int a)
{
    misaligned += ((unsigned long)__builtin_frame_address(0) + 8) % 16 != 0;
    return 2 * a;
}

static int fields_through_registers(NODE *p)
{
    __asm {
        mov ecx, p
        mov eax, [ecx].weight
        add eax, [ecx]NODE.key
        movzx edx, [ecx].inner.rank
        add eax, edx
        add eax, [ecx + NODE.weight]
        add eax, SIZE NODE
        inc [ecx].key
        add eax, ds:dword ptr[global]
    }
}

static int addresses(int i)
{
    int local[2] = {1000, 2000};
    __asm {
        mov ecx, i
        mov eax, squares[ecx * 4]
        mov edx, OFFSET squares + 8
        add eax, [edx]
        lea edx, local
        add eax, [edx + 4]
        mov ebx, 4
        dec ecx
        add eax, squares[ebx + ecx * 4]
    }
}

static int implicit_registers(void)
{
    char from[8] = "abcdefg";
    char to[8] = "";
    __asm {
        lea esi, from
        lea edi, to
        mov ecx, LENGTH from
        rep movsb
    }
    return strcmp(from, to);
}

static int calls(int a, int b)
{
    int (*pointer)(int, int) = subtract;
    int result;
    __asm {
        push b
        push a
        call subtract
        add esp, 8
        push eax
        call twice
        push 1
        push eax
        call pointer
        pop ecx
        pop ecx
        push eax
        pop result
    }
    return result;
}

static int calls_library(void)
{
    static const char name[] = "seven..";
    __asm {
        push offset name
        call strlen
        pop ecx
    }
}

static int unknown_callee(void *function)
{
    __asm {
        push 21
        mov eax, function
        call eax
    }
}

static int every_register(int a, int b)
{
    int result;
    __asm {
        mov eax, a
        mov ebx, b
        mov ecx, global
        mov edx, squares[12]
        mov esi, a
        mov edi, b
        cmp eax, ebx
        mov global, esi
        adc eax, ebx
        add eax, ecx
        add eax, edx
        add eax, esi
        add eax, edi
        mov result, eax
    }
    return result + a;
}

static int changes_ebp(int a)
{
    int result;
    __asm {
        push ebp
        mov ebp, a
        add ebp, global
        push a
        pop result
        add result, ebp
        pop ebp
    }
    return result;
}

static int realigns_stack(int a)
{
    int saved;
    __asm {
        mov saved, esp
        and esp, -64
        push a
        mov eax, [esp]
        add eax, a
        mov esp, saved
    }
}

static double float_result(double x)
{
    __asm {
        fld x
        fld st(0)
        fmul
        fld1
        fsub
    }
}

static int multimedia(long long pair)
{
    __asm {
        movq mm0, pair
        paddd mm0, mm0
        movq pair, mm0
        emms
        mov eax, dword ptr pair[4]
    }
}

static int subroutine(int a)
{
    __asm {
        pushad
        call step
        call step
        popad
        jmp done
    step:
        lock
        inc a
        ret
    done:
    }
    return a;
}

static int jumps_to_c(int a)
{
    int seen = 0;
    __asm {
        mov seen, 1
        cmp a, 0
        jl Negative
        push a
        pop ecx
        jecxz zero
        JMP Done
    done:
    }
    return 10 + seen;
negative:
    return 20 + seen;
zero:
    return 30 + seen;
}

static int stores_and_jumps(int a)
{
    int seen = 0;
    __asm {
        mov seen, 1
        cmp a, 0
        jl negative
    }
    return 10 + seen;
negative:
    return 20 + seen;
}

static int jumps_from_c(int a)
{
    if (a > 5)
        goto inside;
    __asm {
        add a, 100
    inside:
        add a, 1000
        cmp a, 1100
        je other
    }
    a *= 2;
    __asm {
        inc a
    other:
        inc a
    }
    return a;
}

/* Each of these lines grows in a frame, and the branches have no long form. */
static int counts_far(int n)
{
    int sum;
    __asm {
        mov ecx, n
        mov sum, 100000000h shr 4
        jecxz none
    again:
        push n
        pop n
        add sum, 1
        push n
        pop n
        add sum, ecx
        push n
        pop n
        loop again
    none:
    }
    return sum;
}

__declspec(naked) static int naked(int a, int b)
{
    __asm {
        push ebp
        mov ebp, esp
        mov eax, b
        mov ecx, [ebp + 8]
    next:
        add eax, squares[8]
        loop next
        pop ebp
        ret
    }
}

int main(void)
{
    NODE node = {1, 20, {0, 300}};
    CHECK(fields_through_registers(&node), 20 + 1 + 300 + 20 + 12 + 5);
    CHECK(node.key, 2);
    CHECK(addresses(3), 9 + 4 + 2000 + 9);
    CHECK(implicit_registers(), 0);
    CHECK(calls(9, 4), 9);
    CHECK(calls_library(), 7);
    CHECK(unknown_callee((void *)twice), 42);
    CHECK(misaligned, 0);
    CHECK(every_register(1, 2), 4 + 5 + 9 + 3 + 1);
    CHECK(changes_ebp(10), 21);
    CHECK(realigns_stack(4), 8);
    CHECK(multimedia(0x300000001), 6);
    CHECK(subroutine(1), 3);
    CHECK(float_result(3), 8);
    CHECK(jumps_to_c(1) * 10000 + jumps_to_c(-1) * 100 + jumps_to_c(0), 112131);
    CHECK(stores_and_jumps(global) * 100 + stores_and_jumps(-global), 1121);
    CHECK(jumps_from_c(6), 2014);
    CHECK(jumps_from_c(0), 1101);
    CHECK(counts_far(0), 0x10000000);
    CHECK(counts_far(4), 0x10000000 + 4 + 10);
    CHECK(naked(3, 1), 13);
    return failures;
}
