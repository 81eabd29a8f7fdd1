/* What Rust's `asm!` allows on an instruction set, and the few instructions with which a
 * translation works around what it does not. */
#ifndef INLAY_ISA_RUST_H
#define INLAY_ISA_RUST_H

#include "isa/dialect.h"

enum {
    RUST_INTEGERS = 1,
    RUST_FLOATS = 2,
    RUST_SCALARS = RUST_INTEGERS | RUST_FLOATS,
};

typedef struct RustClass {
    const char *name;
    uint8_t file;
    uint8_t address_size; /* of the only mode that has it; zero for all */
    uint64_t numbers;
    unsigned
        sizes; /* the sum of the sizes that its values may have; unused for general registers */
    unsigned scalars; /* the kinds that it takes; likewise */
    /* Pairs of letters with blanks between: GNU's modifier, then Rust's. `-` stands for none. */
    const char *modifiers;
    const char *plain_prefix; /* if not NULL, how the names that `-` stands for start */
    const char *prefix;       /* of an explicit register, if its name picks the class */
    const char *vector_type;  /* in `core::arch`, for a value wider than any integer */
    const char *feature;      /* for `#[target_feature]` */
} RustClass;

/* The bytes at an offset from a general register. */
typedef struct RustSlot {
    Register base;
    unsigned offset;
} RustSlot;

/* Lines are plain text in the target's syntax. None of them but `set` changes a flag. */
typedef struct RustRules {
    const RustClass *classes; /* within a file, the roomiest first */
    size_t class_count;
    unsigned clobber_files;   /* a bit for each file whose registers Rust can name */
    const char *first_syntax; /* the option that selects Isa.syntaxes[0], if it takes one */
    const char *baseline;     /* extensions that need no directive; NULL if none does */

    /* rustc's name for the target; and its module in `core::arch`, if a class has a vector type. */
    const char *(*triple)(const Target *target);
    const char *(*module)(const Target *target);

    /* The general registers that can be neither operands nor clobbers. */
    uint64_t (*refused)(const Target *target);
    /* Those that can only be clobbers. May be NULL. */
    uint64_t (*clobbers_only)(const Target *target);

    /* As Dialect.allow_extension, for LLVM's assembler. */
    void (*allow_extension)(Arena *arena, const Target *target, const char *extension,
                            TemplateLines *before, TemplateLines *after);

    /* The extension that LLVM wants for a word of a template, such as the name of a system
     * register, though no instruction's row says so; or NULL. May be NULL itself. */
    const char *(*extension_for)(Text word);

    /* Loads or stores a register that holds a value of that type, in a slot that is aligned to 8
     * bytes and whose size is a power of two, at least 16. A stack is pushed and popped. False if
     * there is no way. */
    bool (*transfer)(Arena *arena, const Target *target, bool is_load, Register reg, CType type,
                     RustSlot slot, TemplateLines *lines);
    /* Pushes any value on the file that is a stack, or drops one. NULL if there is no such file. */
    const char *(*filler)(const Target *target, bool is_push);
    /* May be NULL. What must follow the use of a file's registers; NULL if nothing. */
    const char *(*closing_line)(unsigned file);

    void (*move_stack)(Arena *arena, const Target *target, int distance, TemplateLines *lines);
    /* `to` is a general register's bare name, or an operand in braces. */
    void (*set)(Arena *arena, const Target *target, const char *to, unsigned value,
                TemplateLines *lines);
    /* May be NULL. */
    void (*swap)(Arena *arena, const Target *target, Register a, Register b, TemplateLines *lines);
} RustRules;

#endif
