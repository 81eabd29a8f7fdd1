/* The target interface: all that the rest of inlay knows about an instruction set. */
#ifndef INLAY_ISA_ISA_H
#define INLAY_ISA_ISA_H

#include "isa/effects.h"

enum {
    MAX_FEATURES = 192,
    MAX_REGISTER_FILES = 16,
};

/* Extensions, by the numbers that the instruction set's table gives them. */
typedef struct FeatureSet {
    uint64_t words[MAX_FEATURES / 64];
} FeatureSet;

static inline bool has_feature(const FeatureSet *set, unsigned feature)
{
    return set->words[feature / 64] >> feature % 64 & 1;
}

static inline void set_feature(FeatureSet *set, unsigned feature, bool is_on)
{
    uint64_t *word = &set->words[feature / 64];
    *word = is_on ? *word | BIT(feature % 64) : *word & ~BIT(feature % 64);
}

static inline void feature_set_add(FeatureSet *to, const FeatureSet *more)
{
    for (size_t i = 0; i < COUNT_OF(to->words); i++)
        to->words[i] |= more->words[i];
}

/* The state of an assembler that decides how an instruction is read and encoded. */
typedef struct Mode {
    FeatureSet features;  /* the extensions that it accepts */
    uint8_t address_size; /* in bytes */
    uint8_t syntax;       /* an index into Isa.syntaxes */
    uint16_t state;       /* the instruction set's own */
} Mode;

static inline bool same_mode(const Mode *a, const Mode *b)
{
    uint64_t difference = 0;
    for (size_t i = 0; i < COUNT_OF(a->features.words); i++)
        difference |= a->features.words[i] ^ b->features.words[i];
    return !difference && a->address_size == b->address_size && a->syntax == b->syntax &&
           a->state == b->state;
}

typedef enum RegisterRole {
    ROLE_SYSTEM, /* no compiler keeps a value here, and it always holds something */
    ROLE_VALUE,
    ROLE_STACK, /* holds values, and is numbered from a top that moves */
    ROLE_FLAGS, /* one register, with a lane for each flag */
} RegisterRole;

typedef struct RegisterFile {
    RegisterRole role;
    uint8_t count;
    uint8_t lanes;                 /* the most that one of its registers has */
    const char *const *lane_names; /* of flags */
} RegisterFile;

typedef enum DirectiveResult {
    DIRECTIVE_UNKNOWN,
    DIRECTIVE_DONE,
    DIRECTIVE_FAILED,
    /* It gives bytes, as `.inst` does. `parse` reads it under the same name, and again after each
     * comma that it leaves. */
    DIRECTIVE_INSTRUCTION,
    /* The assembler is to save Mode.features on a stack, or to restore them from it. */
    DIRECTIVE_PUSH_FEATURES,
    DIRECTIVE_POP_FEATURES,
    DIRECTIVE_ALIGN_WORD, /* done, once zeros have filled the section up to a whole `.word` */
} DirectiveResult;

typedef enum ObjectFormat {
    FORMAT_ELF,
    FORMAT_COFF,
    FORMAT_MACHO,
    FORMAT_COUNT,
} ObjectFormat;

/* What a compiler decides about a function. Defined in target.h. */
typedef struct Target Target;

typedef struct Isa {
    const char *name;          /* for messages */
    const RegisterFile *files; /* the first entry stands for no register */
    uint8_t file_count;
    const char *const *syntaxes; /* names for --syntax, the default first; ends with NULL */
    const char *comment;         /* as Scanner.comment */
    uint8_t word_size;           /* of `.word` */
    bool align_is_power;         /* `.align 4` means 16 bytes */
    uint8_t usual_alignment;     /* what `.align` takes for no number or for zero */
    bool has_slash_comments;     /* as in Scanner */
    bool aligns_instructions;    /* to a `.word`, where they follow data in a code section */
    bool branches_shrink;        /* in layout, where otherwise they only grow */
    uint8_t function_alignment;  /* in bytes, as compilers give it */
    uint8_t code_alignment;      /* the least at which code behaves as it does at address zero */
    /* Punctuation that GNU as treats like a letter when blanks separate a macro's arguments. */
    const char *word_punctuation;
    const struct Table *table;
    const struct ExtensionRow *extensions;
    const struct Unsupported *unsupported;
    const struct ComparisonRow *comparisons;
    const struct Compilers *compilers;
    const struct Dialect *dialect;
    const struct Llvm *llvm;
    const struct RustRules *rust;
    const struct Stencils *stencils; /* NULL if no code is made for it at run time */
    const struct FormatRules *formats[FORMAT_COUNT]; /* NULL where there are none */
    const struct Unwinding *unwinding;
    const struct Verbatim *verbatim;

    /* Reads one instruction, with its prefixes, up to the end of the statement. `name` is its
     * first word, already taken; it is empty if the statement starts with something else. Of the
     * mode, it may change only the state. */
    bool (*parse)(Scanner *scanner, Mode *mode, Text name, Instruction *instruction);

    /* Whether some mode reads this token, of padded text, as a mnemonic. */
    bool (*has_mnemonic)(Text name);

    /* Handles a directive of the instruction set's own, whose name has been taken. */
    DirectiveResult (*directive)(Scanner *scanner, Mode *mode, Text name);

    /* Chooses the form that GNU as would, stores it in the instruction and encodes it. The same
     * instruction may be given again with another reach or other register numbers, so this is what
     * refuses a register that does not exist in the mode. */
    bool (*encode)(const Mode *mode, Instruction *instruction, Encoding *encoding,
                   Diagnostics *diagnostics);

    /* Fills in a fixup of the instruction at `bytes`, which will run at `address`. The value of a
     * relative one is measured from there. False, with nothing changed, if it does not fit. For a
     * fixup that can widen, `bytes` may be NULL, to ask only that. */
    bool (*patch)(const Fixup *fixup, int64_t value, uint64_t address, uint8_t *bytes);

    /* Returns the size of the instruction at `bytes`, or zero if there is none. */
    size_t (*decode)(Mode *mode, const uint8_t *bytes, size_t size, Instruction *instruction);

    /* Prints text in the mode's syntax that `parse` reads back. */
    void (*print)(const Mode *mode, const Instruction *instruction, Buffer *text);

    /* Fills a gap in code with instructions that do nothing. */
    void (*pad)(const Mode *mode, uint8_t *bytes, size_t size);

    /* The effects of an instruction that has a form, without those of a callee or a kernel. */
    void (*effects)(const Mode *mode, const Instruction *instruction, Effects *effects);

    /* The table's mnemonic for an instruction that has a form. */
    const char *(*mnemonic)(const Instruction *instruction);

    /* A view's name, with no prefix; NULL if it has none. And the reverse, in any letter case. */
    const char *(*register_name)(Register reg);
    bool (*find_register)(Text name, Register *reg);
} Isa;

#endif
