/* A small register machine, with an interpreter and a compiler that must agree. */
#ifndef VM_H
#define VM_H

#include <inlay/jit.h>

enum {
    REGISTER_COUNT = 8,
    SLOT_COUNT = 3,
    LONGEST_PROGRAM = 64,
};

/* `a` and `b` are registers, and `k` is a number. */
enum opcode {
    OP_ADD,      /* a += b */
    OP_SUBTRACT, /* a -= b */
    OP_MULTIPLY, /* a *= b */
    OP_AND,      /* a &= b */
    OP_MOVE,     /* a = b */
    OP_CONSTANT, /* a = k */
    OP_JUMP,     /* go to k */
    OP_IF_LESS,  /* go to k if a < b, without signs */
    OP_SWITCH,   /* k jumps follow: take the one that a counts to, or else none */
    OP_CALL,     /* a = builtins[k](b) */
    OP_FIELD,    /* a = the field named k of the object that b points to */
    OP_RETURN,   /* a */
};

struct instruction {
    enum opcode opcode;
    int a, b, k;
};

struct program {
    const struct instruction *code;
    int length;
};

/* Objects of one shape have their fields in the same slots. No shape is zero. */
struct object {
    uint64_t shape;
    uint64_t slots[SLOT_COUNT];
};

struct vm {
    uint64_t registers[REGISTER_COUNT];
};

extern uint64_t (*const builtins[])(uint64_t);

/* The slow way to find a field. */
int find_slot(const struct object *object, int name);

uint64_t interpret(struct program program, struct vm *vm);

/* The code of an OP_FIELD, which remembers the last shape that it met. */
struct cache {
    inlay_jit *j;
    int name;
    int misses;
    inlay_label start, end, miss;
};

typedef uint64_t compiled(struct vm *vm);

/* `caches` has one for each instruction, and lasts as long as the code. NULL after an error. */
compiled *compile(inlay_jit *j, struct program program, struct cache *caches);

#endif
