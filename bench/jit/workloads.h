/* What every run-time assembler in the benchmark is asked to do. docs/benchmarks.md has the method.
 */
#ifndef BENCH_JIT_WORKLOADS_H
#define BENCH_JIT_WORKLOADS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define INLINE static inline __attribute__((always_inline))

enum {
    FUNCTIONS = 256,
    LABELS = 16, /* in a function, each at the head of a run of operations */
    RUN = 64,
    OPERATIONS = LABELS * RUN,
    CAPACITY = 1 << 16,
    TINY_STEPS = 9, /* of two instructions, between a move and a return */
};

/* Templates of three to eight instructions, for a machine whose values are in a frame. */
enum {
    CONSTANT,
    COPY,
    SUM,
    STEP,
    PRODUCT,
    QUOTIENT,
    LESS,
    FIELD,
    FLOAT_SUM,
    CALL,
    IF_ZERO,
    IF_LESS,
    STENCIL_OPCODES
};

/* Single instructions, as they come from a register allocator. */
enum {
    MOVE,
    ADD,
    LOAD,
    STORE,
    ADD_NUMBER,
    MULTIPLY,
    INDEX,
    XOR,
    REGALLOC_OPCODES
};

typedef struct Operation {
    uint8_t opcode;
    uint8_t a, b, c; /* registers; `c` is also a label */
    int32_t x, y;    /* offsets in the frame */
    int32_t number;
} Operation;

/* Assembles one function into CAPACITY bytes, with its labels resolved, and returns its size. */
typedef size_t Assemble(const Operation *operations, unsigned char *code);

/* Emits, commits and calls FUNCTIONS tiny functions, frees them, and returns their results' sum. */
typedef uint64_t RunTiny(const Operation *operations);

typedef uint64_t Tiny(uint64_t);

Assemble inlay_stencil, inlay_regalloc, indexed_stencil, indexed_regalloc, ideal_stencil,
    ideal_regalloc, asmjit_stencil, asmjit_regalloc, xbyak_stencil, xbyak_regalloc;
RunTiny inlay_tiny, asmjit_tiny, xbyak_tiny;

#ifdef __cplusplus
}
#endif

#endif
