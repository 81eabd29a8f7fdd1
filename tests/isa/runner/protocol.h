/* What the prover and a runner say to each other. The layout is the same on every machine.
 *
 * A runner first writes an Extent for each Area. Then it reads a Request and its States, runs the
 * code once on each, and writes the States back, until its input ends. */
#ifndef INLAY_TESTS_ISA_RUNNER_PROTOCOL_H
#define INLAY_TESTS_ISA_RUNNER_PROTOCOL_H

#include <stdint.h>

/* A runner for whole statements has more room than one for single instructions, and ends a run that
 * has used PATIENCE microseconds of processor time. */
#ifdef WHOLE_STATEMENTS
enum {
    MEMORY_SIZE = 8192,
    MAPPED_SIZE = MEMORY_SIZE,
    MOST_CODE = 4092,
    PATIENCE = 20000,
};
#else
enum {
    MEMORY_SIZE = 1024,
    MAPPED_SIZE = 16384, /* the rest is room for accesses that have no stated size */
    MOST_CODE = 60,
    PATIENCE = 0,
};
#endif

/* The code ends where the memory starts. Only the code's page can be executed, so wherever control
 * goes next, a fault reports the place. */
enum {
    MEMORY_ADDRESS = 0x23450000,
    RUNNER_ADDRESS = 0x51230000, /* where no drawn value points */
    CODE_PAGE_SIZE = 4096,
    MOST_STATES = 8,
};

typedef enum Area {
    AREA_NONE,
    AREA_GENERAL,
    AREA_VECTOR,
    AREA_SCALAR, /* floating-point registers that are no part of a vector, or masks */
    AREA_STACK,  /* numbered from the top that the stack had before the run */
    AREA_MMX,    /* another view of the same registers */
    AREA_FLAGS,
    AREA_COUNT,
} Area;

/* The registers of an area that a runner loads and saves. It leaves other bytes as they are. */
typedef struct Extent {
    uint8_t count;
    uint8_t size;
} Extent;

/* A byte for each lane. */
typedef struct Image {
    uint8_t general[32][8];
    uint8_t vectors[32][64];
    uint8_t scalars[32][8];
    uint8_t stack[8][16];
    uint8_t mmx[8][8];
    uint8_t flags[1][16]; /* the prover moves these to and from State.status */
    uint8_t memory[MEMORY_SIZE];
} Image;

typedef struct State {
    Image image;
    uint64_t status;     /* the flags register, and above it the floating-point status */
    uint64_t next;       /* out: where the signal came */
    uint8_t signal;      /* out */
    uint8_t is_unmapped; /* out: it came from an access to a page that does not allow it */
    uint8_t rounding;    /* in: one of the four modes */
    uint8_t has_stack;   /* in: the view is AREA_STACK, not AREA_MMX */
    uint8_t stack_room;  /* in: how many of its last registers are empty */
    uint8_t stack_top;   /* out */
    uint8_t unused[2];
} State;

typedef struct Request {
    uint8_t code[MOST_CODE];
    uint16_t code_size;
    uint16_t state_count;
} Request;

#endif
