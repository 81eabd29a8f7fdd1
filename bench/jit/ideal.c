/* The workloads encoded by hand: wide stores at a local cursor, and short forms chosen without
 * branches. It checks nothing, not even for room, and writes straight to the final buffer. */
#include "workloads.h"

#include <string.h>

typedef struct Code {
    unsigned char *at;
    struct Jump {
        unsigned char *end;
        unsigned label;
    } *jump;
} Code;

INLINE void put(Code *code, uint64_t bytes, size_t size)
{
    memcpy(code->at, &bytes, sizeof bytes);
    code->at += size;
}

#define PUT(code, string) \
    (memcpy((code)->at, string "\0\0\0\0\0\0\0", 8), (code)->at += sizeof string - 1)

/* `head` is `size` bytes, up to a ModRM byte whose base is neither rsp nor rbp. */
INLINE void put_address(Code *code, uint64_t head, unsigned size, int32_t offset)
{
    uint64_t is_long = (uint32_t)offset + 128 > 255;
    uint64_t is_there = offset != 0;
    head |= (is_there + is_long) << (8 * size - 2);
    put(code, head | (uint64_t)(uint32_t)offset << 8 * size, size + is_there + 3 * is_long);
}

/* `head` is REX, 0x83 and ModRM. */
INLINE void put_arithmetic(Code *code, uint64_t head, int32_t number)
{
    uint64_t is_long = (uint32_t)number + 128 > 255;
    put(code, (head ^ is_long << 9) | (uint64_t)(uint32_t)number << 24, 4 + 3 * is_long);
}

INLINE void put_jump(Code *code, uint64_t opcode, unsigned label)
{
    put(code, opcode, 6);
    *code->jump++ = (struct Jump){code->at, label};
}

enum {
    LOAD_RAX = 0x038b48,
    LOAD_RCX = 0x0b8b48,
    STORE_RAX = 0x038948,
    STORE_RCX = 0x0b8948
};

INLINE void emit_stencil(Code *code, Operation op)
{
    switch (op.opcode) {
    case CONSTANT:
        put(code, 0xb8 | (uint64_t)(uint32_t)op.number << 8, 5);
        put_address(code, STORE_RAX, 3, op.x);
        PUT(code, "\x49\xff\xc5");
        break;
    case COPY:
        put_address(code, LOAD_RAX, 3, op.y);
        put_address(code, STORE_RAX, 3, op.x);
        PUT(code, "\x49\xff\xc5");
        break;
    case SUM:
        put_address(code, LOAD_RAX, 3, op.x);
        put_address(code, 0x030348, 3, op.y);
        put_address(code, STORE_RAX, 3, op.x);
        break;
    case STEP:
        put_address(code, LOAD_RCX, 3, op.y);
        put_arithmetic(code, 0xc18348, op.number);
        put_address(code, STORE_RCX, 3, op.x);
        break;
    case PRODUCT:
        put_address(code, LOAD_RAX, 3, op.x);
        put_address(code, 0x03af0f48, 4, op.y);
        put_address(code, STORE_RAX, 3, op.x);
        PUT(code, "\x49\xff\xc5");
        break;
    case QUOTIENT:
        put_address(code, LOAD_RAX, 3, op.x);
        put_address(code, LOAD_RCX, 3, op.y);
        PUT(code, "\x48\x99\x48\xf7\xf9");
        put_address(code, STORE_RAX, 3, op.x);
        break;
    case LESS:
        put_address(code, LOAD_RCX, 3, op.x);
        PUT(code, "\x31\xc0");
        put_address(code, 0x0b3b48, 3, op.y);
        PUT(code, "\x0f\x9c\xc0");
        put_address(code, STORE_RAX, 3, op.x);
        break;
    case FIELD:
        put_address(code, LOAD_RAX, 3, op.y);
        PUT(code, "\x48\x83\xe0\xf8");
        put_address(code, 0x008b48, 3, op.number);
        put_address(code, STORE_RAX, 3, op.x);
        break;
    case FLOAT_SUM:
        put_address(code, 0x03100ff2, 4, op.x);
        put_address(code, 0x03580ff2, 4, op.y);
        put_address(code, 0x03110ff2, 4, op.x);
        break;
    case CALL:
        PUT(code, "\x4c\x89\xe7");
        put_address(code, 0x338d48, 3, op.y);
        put(code, 0x6c894d00000000ba | (uint64_t)(uint32_t)op.number << 8, 8);
        PUT(code, "\x24\x08\x41\xff\x54\x24\x10\x4d");
        PUT(code, "\x8b\x6c\x24\x08\x49\x8b\x1c\x24");
        put_address(code, STORE_RAX, 3, op.x);
        break;
    case IF_ZERO:
        put_address(code, LOAD_RAX, 3, op.x);
        PUT(code, "\x48\x85\xc0");
        put_jump(code, 0x840f, op.c);
        break;
    case IF_LESS:
        put_address(code, LOAD_RCX, 3, op.x);
        PUT(code, "\x49\xff\xc5");
        put_arithmetic(code, 0xf98348, op.number);
        put_jump(code, 0x8c0f, op.c);
        break;
    }
}

/* Adds two registers to `size` bytes that run from REX to ModRM. */
INLINE uint64_t with_registers(uint64_t head, unsigned size, uint64_t reg, uint64_t rm)
{
    return head | (reg & 8) >> 1 | rm >> 3 | ((reg & 7) << 3 | (rm & 7)) << 8 * (size - 1);
}

/* `head` is REX, the opcode, ModRM and perhaps SIB. */
INLINE void put_based(Code *code, uint64_t head, unsigned size, unsigned base, int32_t offset)
{
    uint64_t is_long = (uint32_t)offset + 128 > 255;
    uint64_t is_there = (offset != 0) | ((base & 7) == 5);
    put(code, head | (is_there + is_long) << 22, size);
    put(code, (uint32_t)offset, is_there + 3 * is_long);
}

INLINE void emit_regalloc(Code *code, Operation op)
{
    uint64_t has_rex = (op.a | op.b) >> 3;
    switch (op.opcode) {
    case MOVE:
        put(code, with_registers(0xc08948, 3, op.b, op.a), 3);
        break;
    case ADD:
        put(code, with_registers(0xc00148, 3, op.b, op.a), 3);
        break;
    case LOAD:
        put_based(code, with_registers(0x24008b48, 3, op.a, op.b), 3 + ((op.b & 7) == 4), op.b,
                  op.x);
        break;
    case STORE:
        put_based(code, with_registers(0x24008948, 3, op.a, op.b), 3 + ((op.b & 7) == 4), op.b,
                  op.x);
        break;
    case ADD_NUMBER:
        put_arithmetic(code, with_registers(0xc08348, 3, 0, op.a), op.number);
        break;
    case MULTIPLY:
        put(code, with_registers(0xc0af0f48, 4, op.a, op.b), 4);
        break;
    case INDEX: {
        uint64_t index = (op.c & 8U) >> 2 | (op.c & 7U) << 27 | op.b >> 3 | (op.b & 7U) << 24;
        put_based(code, with_registers(0xc0048d48 | index, 3, op.a, 0), 4, op.b, op.x);
        break;
    }
    case XOR:
        put(code, with_registers(0xc03140, 3, op.b, op.a) >> (8 - 8 * has_rex), 2 + has_rex);
        break;
    }
}

INLINE size_t assemble(const Operation *op, unsigned char *start, void emit(Code *, Operation))
{
    struct Jump jumps[OPERATIONS];
    unsigned char *labels[LABELS];
    Code code = {start, jumps};
    for (int i = 0; i < LABELS; i++) {
        labels[i] = code.at;
        for (const Operation *end = op + RUN; op < end; op++)
            emit(&code, *op);
    }
    for (const struct Jump *jump = jumps; jump < code.jump; jump++) {
        int32_t distance = (int32_t)(labels[jump->label] - jump->end);
        memcpy(jump->end - sizeof distance, &distance, sizeof distance);
    }
    return (size_t)(code.at - start);
}

size_t ideal_stencil(const Operation *operations, unsigned char *code)
{
    return assemble(operations, code, emit_stencil);
}

size_t ideal_regalloc(const Operation *operations, unsigned char *code)
{
    return assemble(operations, code, emit_regalloc);
}
