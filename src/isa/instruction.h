/* One instruction, as parsed or decoded, in a shape that every instruction set shares. */
#ifndef INLAY_ISA_INSTRUCTION_H
#define INLAY_ISA_INSTRUCTION_H

#include "syntax/expression.h"

/* A view of one register: `ah` is one byte, at offset 1, of general register 0.
 *
 * A register is physical or symbolic. A symbolic one stands for a C operand, and its `number` is
 * only a witness: a register that the operand could be given, so that the instruction can be
 * matched and encoded. Parsers make physical registers and say where each was spelled; whoever
 * wrote the witness into the text then sets `symbol`. Instruction sets only copy it. */
typedef struct Register {
    uint8_t file; /* an index into Isa.files; zero is no register */
    uint8_t number;
    uint8_t offset; /* in bytes */
    uint8_t size;
    uint16_t symbol; /* the C operand's number plus one; zero if physical */
    Location at;     /* a byte of its name; nowhere if it is implicit or was decoded */
} Register;

typedef enum OperandKind {
    OPERAND_NONE,
    OPERAND_REGISTER,
    OPERAND_IMMEDIATE,
    OPERAND_MEMORY,
    OPERAND_TARGET,  /* of a direct branch; a decoded one is a distance from the instruction's start
                      */
    OPERAND_KEYWORD, /* a word that the instruction set numbers, in `value`: a rounding mode */
    OPERAND_LIST, /* registers of the file of `reg`, which is the first; their numbers are the set
                     in `value` */
} OperandKind;

typedef struct Operand {
    uint8_t kind;    /* an OperandKind */
    uint8_t scale;   /* of the index */
    uint16_t size;   /* of a memory operand, in bytes, if the text gives it */
    uint16_t detail; /* the instruction set's own: a segment, a broadcast, a shift */
    bool is_hole;    /* `value` is only a witness, for a C constant that is not known */
    Register reg;    /* the register, or the base of an address */
    Register index;
    Expression value; /* the immediate, displacement or target */
    Span span;
} Operand;

enum {
    MAX_OPERANDS = 6,
    MAX_INSTRUCTION_SIZE = 16,
    MAX_ENCODING_SIZE = 32, /* of a pseudo-instruction that stands for several */
    MAX_FIXUPS = 2,
};

typedef struct Instruction {
    const struct Form *form; /* its table row, once it is encoded or decoded */
    uint16_t mnemonic;       /* the instruction set's own number */
    uint8_t operand_count;
    uint8_t reach;      /* layout raises this when a target is too far for the last encoding */
    uint32_t modifiers; /* the instruction set's own: prefixes, a size suffix, a condition */
    Register predicate; /* a write mask */
    /* By register number, the symbols of the members of an OPERAND_LIST. Parsers leave it NULL. */
    const uint16_t *list_symbols;
    Span span;                      /* of the mnemonic */
    Operand operands[MAX_OPERANDS]; /* in the vendor's order; those past the count are not set */
} Instruction;

/* A stored instruction may be cut off after its last operand. */
static inline Instruction instruction_copy(const Instruction *instruction)
{
    Instruction copy = {0};
    memcpy(&copy, instruction,
           offsetof(Instruction, operands) + instruction->operand_count * sizeof(Operand));
    return copy;
}

/* A member of one of the instruction's lists, given as a physical register. */
static inline Register list_member(const Instruction *instruction, Register reg)
{
    reg.symbol = instruction->list_symbols ? instruction->list_symbols[reg.number] : 0;
    return reg;
}

/* A field that waits for the value of an expression with symbols. */
typedef struct Fixup {
    Expression value;
    Span span;
    uint8_t kind;     /* the instruction set's own */
    uint8_t offset;   /* of the field in the instruction */
    bool is_relative; /* to the instruction's address */
    bool is_paged;    /* relative, but to the page that the instruction ends up in */
    bool can_widen;   /* if it does not fit or is external, a higher `reach` gives a longer form */
    /* The value is the label of another instruction, whose relative fixup gives the number. */
    bool is_paired;
    /* If not zero, the value goes in a literal pool in this many bytes, and the field gets its
     * address. */
    uint8_t literal_size;
} Fixup;

typedef struct Encoding {
    uint8_t bytes[MAX_ENCODING_SIZE];
    uint8_t size;
    uint8_t fixup_count;
    bool is_data; /* only bytes, to be decoded if they run: `lock` on a line of its own, `.inst` */
    Fixup fixups[MAX_FIXUPS];
} Encoding;

#endif
