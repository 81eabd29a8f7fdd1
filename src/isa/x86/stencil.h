/* What the files that make x86's stencils share.
 *
 * The static encoder is run on the instruction with a stand-in for each hole, and the bits that the
 * stand-ins gave are then replaced by fields. Where a run-time value decides between two forms,
 * both are made, and blended under a mask. */
#ifndef INLAY_ISA_X86_STENCIL_H
#define INLAY_ISA_X86_STENCIL_H

#include "isa/stencil.h"
#include "isa/x86/address.h"

typedef struct OperandHoles {
    const Hole *reg; /* the register, or the base of an address */
    const Hole *index;
    const Hole *value;
    const char *number; /* a number hole's value, with the constant beside it added */
} OperandHoles;

typedef struct Maker {
    const StencilRequest *request;
    Arena *arena;
    Stencil *stencil;
    Diagnostics *diagnostics;
    OperandHoles holes[MAX_OPERANDS];
    const Hole *mask;
} Maker;

/* Every encoding is cut at the same places, since only a chunk's end can move. */
typedef enum EncodingPart {
    PART_PREFIXES, /* up to the end of REX, VEX or EVEX */
    PART_OPCODE,   /* with ModRM and SIB */
    PART_DISPLACEMENT,
    PART_OPERANDS, /* one for each, in the order that they are stored */
    PART_SUFFIX = PART_OPERANDS + MAX_OPERANDS, /* the opcode of 3DNow! */
    PART_COUNT,
} EncodingPart;

/* The instruction in one of its forms. */
typedef struct Shape {
    Instruction instruction;
    Encoding encoding;
    Chunk parts[PART_COUNT];
} Shape;

/* The highest number that a run-time register of this kind can have in the shape. */
unsigned x86_highest_register(const Maker *maker, const Shape *shape, Register reg);

/* Fills in the parts of a shape that has been encoded. */
bool x86_cut_shape(Maker *maker, Shape *shape);

/* The name of a value that this C expression gives. */
const char *x86_derive(Maker *maker, const char *format, ...) PRINTF_LIKE(2);

/* Puts a field in place of the bits that are there. */
void x86_place(Maker *maker, Chunk *chunk, StencilField field, bool is_inverted);

/* A chunk that is `rare` if the condition is one, and `usual` if it is zero. */
Chunk x86_blend(Maker *maker, const char *condition, const Chunk *usual, const Chunk *rare);

#endif
