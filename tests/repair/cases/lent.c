// target: x86
// In a register, the operand would miss the store that reaches it through the pointer.
int lent(int value)
{
    int *pointer, result;
    asm volatile("lea %1, %0" : "=r"(pointer) : "m"(value));
    // left: only its author knows
    asm volatile("movl $1, (%2); push $0; mov %1, %0; add $4, %%esp"
                 : "=r"(result) : "m"(value), "r"(pointer) : "memory");
    return result;
}
