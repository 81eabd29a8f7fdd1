/* What each instruction means. */
#include "vm.h"

uint64_t interpret(struct program program, struct vm *vm)
{
    for (int next = 0;;) {
        struct instruction now = program.code[next++];
        uint64_t *a = &vm->registers[now.a];
        uint64_t b = vm->registers[now.b];
        const struct object *object = (const struct object *)(uintptr_t)b;
        switch (now.opcode) {
        case OP_ADD: *a += b; break;
        case OP_SUBTRACT: *a -= b; break;
        case OP_MULTIPLY: *a *= b; break;
        case OP_AND: *a &= b; break;
        case OP_MOVE: *a = b; break;
        case OP_CONSTANT: *a = (uint64_t)now.k; break;
        case OP_JUMP: next = now.k; break;
        case OP_IF_LESS: next = *a < b ? now.k : next; break;
        case OP_SWITCH: next += *a < (uint64_t)now.k ? (int)*a : now.k; break;
        case OP_CALL: *a = builtins[now.k](b); break;
        case OP_FIELD: *a = object->slots[find_slot(object, now.k)]; break;
        case OP_RETURN: return *a;
        }
    }
}
