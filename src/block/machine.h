/* The machine as the analysis sees it: cells of lanes, and what they hold at one point. A cell is a
 * register, physical or symbolic, or MAX_LANES bytes of memory at a known place. Cells are made as
 * they are first used. */
#ifndef INLAY_BLOCK_MACHINE_H
#define INLAY_BLOCK_MACHINE_H

#include "block/block.h"
#include "block/quantity.h"

/* Bytes that share a base address, which is a lane or the root of a CAddress. */
typedef uint64_t Space;

typedef struct Cell {
    Register reg; /* no register if it is memory; a stack's registers are numbered as on entry */
    Space space;
    int64_t chunk;
    unsigned lane_count;
    const Lane *entry;
    const BlockOperand *input; /* what is in the register on entry; for memory, its address is */
    const BlockOperand *output;
    Lanes input_lanes; /* of all the inputs that are in it */
} Cell;

enum {
    NO_CELL = UINT16_MAX,
    /* Memory past these limits is not followed. */
    STACK_CELL_LIMIT = 128,
    MEMORY_CELL_LIMIT = 64,
    CELL_HINT_COUNT = 128,
};

typedef struct Machine {
    Arena *arena;
    const Block *block;
    Quantities quantities;
    ARRAY(Cell) cells;
    unsigned stack_pointer; /* its cell */
    unsigned own_data;      /* a cell that stands for the address of any of the block's labels */
    unsigned stack_cell_count;
    unsigned memory_cell_count;
    uint16_t
        hints[CELL_HINT_COUNT]; /* by a hash of a register, the cell that it is likely to have */
} Machine;

typedef enum Depth {
    DEPTH_KNOWN,
    DEPTH_DIFFERS, /* between paths */
    DEPTH_LOST,    /* after a call, a restored state, or the emptying of inputs */
} Depth;

/* States share their rows, which never change once the state is complete. */
typedef struct State {
    const Lane **rows; /* by cell; absent or NULL where a cell is as on entry */
    unsigned row_count;
    int pushed; /* onto the register stack, less what was popped */
    Depth depth;
    bool is_reached;
} State;

/* Some lanes of one cell. */
typedef struct Run {
    unsigned cell;
    Lanes lanes;
} Run;

typedef enum Region {
    REGION_UNKNOWN,
    REGION_STACK,   /* `offset` is from the stack pointer on entry */
    REGION_OPERAND, /* `offset` is from a memory operand's address, or a pointer operand's value */
    REGION_PRIVATE, /* out of C's reach: the block's own data, a linker's table, a segment */
} Region;

/* Where a memory access goes. */
typedef struct Access {
    const MemoryUse *use;
    Region region;
    const BlockOperand *operand;
    bool is_exact; /* otherwise, on the stack, `offset` is an upper bound */
    int64_t offset;
    uint64_t size;     /* zero if unknown */
    Run runs[2];       /* the bytes, in order, if they are followed; else NO_CELL */
    bool is_unchanged; /* it stores what was there */
} Access;

void machine_start(Arena *arena, Machine *machine, const Block *block);

/* NO_CELL if nothing has used the register, which then holds what it did on entry throughout. */
unsigned machine_find_cell(const Machine *machine, Register reg);

/* For machine_register_cell, when the hint is wrong. */
unsigned machine_make_cell(Machine *machine, Register reg, int pushed);

static inline unsigned cell_hint_index(Register reg)
{
    enum {
        FILE_STEP = 37,
        SYMBOL_STEP = 53,
    };
    return (reg.number + reg.file * FILE_STEP + reg.symbol * (unsigned)SYMBOL_STEP) %
           CELL_HINT_COUNT;
}

/* The cell that `reg` names when the register stack has grown by `pushed`. */
static inline unsigned machine_register_cell(Machine *machine, Register reg, int pushed)
{
    unsigned hint = machine->hints[cell_hint_index(reg)];
    bool is_right = !pushed && same_register(machine->cells.items[hint].reg, reg);
    return is_right ? hint : machine_make_cell(machine, reg, pushed);
}

/* Fills in the runs for up to MAX_LANES bytes at an offset in a space. */
void machine_follow(Machine *machine, Space space, int64_t offset, unsigned size, bool is_stack,
                    Run runs[2]);

/* The place in C's terms that an operand's address or value points to. */
CAddress operand_address(const BlockOperand *operand);

/* The space of the memory that an operand points to, and where in it. */
Space machine_operand_space(Machine *machine, const BlockOperand *operand, int64_t *offset);

static inline const Lane *state_row(const Machine *machine, const State *state, unsigned cell)
{
    const Lane *row = cell < state->row_count ? state->rows[cell] : NULL;
    return row ? row : machine->cells.items[cell].entry;
}

Word state_word(Machine *machine, const State *state, Register reg);

/* Where the stack pointer is, from where it was on entry; no anchor if it has been replaced. */
Provenance state_stack_position(Machine *machine, const State *state);

/* The lanes of a cell that may not hold what they did on entry. */
Lanes state_changed_lanes(const Machine *machine, const State *state, unsigned cell);

/* A copy of `state` that can be changed, with a row for every cell. */
State state_copy(const Machine *machine, const State *state);

/* Makes `state` hold only what `other` does too. Returns whether that changed it. */
bool state_join(Machine *machine, State *state, const State *other);

static inline RegisterRole register_role(const Target *target, Register reg)
{
    return target->isa->files[reg.file].role;
}

#endif
