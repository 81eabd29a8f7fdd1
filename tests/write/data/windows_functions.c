/* Functions for windows_stepper.c that have no twin: no `.seh` directives describe them. */

asm func long long frameless_tail(long long a, long long b)
{
    [x86_64]
        test rcx, rcx
        jz none
        push rbx
        push rsi
        mov rbx, rcx
        mov rsi, rdx
        lea rax, [rbx + rsi]
        pop rsi
        pop rbx
        ret
    none:
        xor eax, eax
        ret
    [else] unavailable "untested"
}

asm func long long through_pointers(long long a, long long b)
{
    [x86_64]
        push rbx
        sub rsp, 32
        mov rbx, [rip + variable@GOTPCREL]
        call [rip + callee@GOTPCREL]
        add rax, [rbx]
        add rsp, 32
        pop rbx
        ret
    [else] unavailable "untested"
}

asm func long long pinned(long long a, long long b)
{
    [x86_64] abi(sysv)
        push rbx
        lea rbx, [rdi + rsi]
        xor esi, esi
        xorps xmm6, xmm6
        mov rax, rbx
        pop rbx
        ret
    [else] unavailable "untested"
}
