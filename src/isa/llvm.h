/* How LLVM's back end for an instruction set takes inline assembly: the types that its registers
 * hold, their constraint codes and names, and the triple and features of a module. */
#ifndef INLAY_ISA_LLVM_H
#define INLAY_ISA_LLVM_H

#include "isa/compilers.h"

enum {
    MAX_LLVM_CLASSES = 3
};

typedef struct LlvmClass {
    const char *code;
    uint64_t numbers; /* all that LLVM may choose */
} LlvmClass;

/* A type in which a value crosses into a register. */
typedef struct LlvmCarrier {
    uint8_t file;
    uint8_t size;
    uint8_t address_size; /* of the only targets that have it; zero for all */
    const char *type;
    const char *modifiers;               /* those that LLVM prints as GCC does */
    uint8_t plain_size;                  /* of the view that it prints with no modifier */
    LlvmClass classes[MAX_LLVM_CLASSES]; /* the roomiest first */
    const char *features;                /* that it needs beyond the function's; may be NULL */
} LlvmCarrier;

/* What one piece of assembly asks of LLVM. */
typedef struct LlvmNeeds {
    const Target *target;
    FeatureSet used; /* by its instructions */
    bool is_file_scope;
} LlvmNeeds;

typedef struct Llvm {
    const LlvmCarrier *carriers; /* within a file, narrow before wide; ends with no type */
    const char *symbol_code;     /* for an address in any relocation model */
    const char *flag_clobbers;   /* with commas between; NULL if there are no flags */
    /* The keyword of a call in the second of Isa.syntaxes, if there is one. */
    const char *other_dialect;
    bool has_unwind_tables; /* by default, so that a template may hold `.cfi` directives */

    /* Adds what goes between braces to name the register of a view. */
    void (*add_register)(const Target *target, Register reg, Buffer *text);

    /* The same for a clobber, which may close its braces and open more. NULL if there is no need.
     */
    void (*add_clobber)(const Target *target, Register reg, Buffer *text);

    /* Adds the items of "target-features", each after a comma. */
    void (*add_features)(const LlvmNeeds *needs, Buffer *text);

    /* The rest may be NULL. */

    /* Adds lines for the assembler, to go around the text, for what features cannot say. */
    void (*add_directives)(const LlvmNeeds *needs, Buffer *before, Buffer *after);

    /* Changes the first part of a triple, and what follows it, to say what the flags did. */
    void (*refine_triple)(Arena *arena, const Target *target, Text *architecture, Text *rest);

    /* The value of the module flag "target-abi". */
    const char *(*abi_name)(Arena *arena, const Target *target);

    /* Why C would not pass arguments as LLVM's default convention does, or NULL. */
    const char *(*argument_obstacle)(const Target *target);
} Llvm;

/* The narrowest that holds `size` bytes, or NULL. */
const LlvmCarrier *llvm_carrier(const Target *target, unsigned file, uint64_t size);

/* In the normal form, which is the only one that llc reads rightly. */
const char *llvm_triple(Arena *arena, const Target *target);

/* Adds a feature that reserves each fixed register among `numbers` of the general file. */
void llvm_add_reserved(const Target *target, const char *prefix, uint64_t numbers, Buffer *text);

#endif
