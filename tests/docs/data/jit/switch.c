#include <inlay/jit.h>

enum { OP_ADD, OP_LOAD, OP_JUMP_IF_ZERO };
enum { RAX, RCX };

static const struct op {
    int code, a, b, k, target;
} program[] = {
    {OP_LOAD, RAX, .k = 0}, {OP_LOAD, RCX, .k = 8}, {OP_JUMP_IF_ZERO, RAX}, {OP_ADD, RAX, RCX},
};

int main(void)
{
    inlay_jit *j = inlay_jit_new();
    inlay_label labels[] = {inlay_jit_label(j)};
    asm emit(j) { push rbx; mov rbx, rdi }
    for (const struct op *op = program; op < program + 4; op++) {
// EXAMPLE
    }
    asm emit(j) {
      =>{labels[0]}:
        pop rbx
        ret
    }
    long (*run)(long *) = (long (*)(long *))inlay_jit_commit(j);
    return run((long[]){40, 2}) != 42 || run((long[]){0, 2}) != 0;
}
