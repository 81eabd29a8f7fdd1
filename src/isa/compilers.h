/* How C compilers use an instruction set: GCC's constraint letters and operand modifiers, and the
 * conventions for calls and system calls. */
#ifndef INLAY_ISA_COMPILERS_H
#define INLAY_ISA_COMPILERS_H

#include "isa/target.h"

enum {
    GCC_OPERAND_LIMIT = 30, /* labels count, and an operand that is read and written counts twice */
    WIDEST_STACK_ALIGNMENT = 16, /* a multiple of every convention's */
};

typedef enum TypeClass {
    TYPE_INTEGER,
    TYPE_POINTER,
    TYPE_FLOAT,
    TYPE_VECTOR,
    TYPE_AGGREGATE,
} TypeClass;

typedef struct CType {
    TypeClass class;
    bool is_signed;
    uint64_t size; /* zero for an array of unknown or variable length */
} CType;

static inline bool is_float_or_double(CType type)
{
    return type.class == TYPE_FLOAT && (type.size == sizeof(float) || type.size == sizeof(double));
}

typedef enum ChoiceKind {
    CHOICE_REGISTER,
    CHOICE_MEMORY,
    CHOICE_CONSTANT,
    CHOICE_FLAGS,
} ChoiceKind;

/* One kind of place that a constraint letter allows. */
typedef struct Choice {
    ChoiceKind kind;
    uint8_t file;       /* of the register, of the flags, or of the registers in an address */
    uint64_t numbers;   /* the registers allowed there */
    uint8_t width;      /* how many bytes of the value one register holds */
    uint8_t offset;     /* where the value starts in a register that a name fixes, as in s1 */
    uint8_t count;      /* how many registers hold it */
    bool is_high_first; /* the lower-numbered register of a pair holds the high half */
    bool is_even_pair;  /* a pair is an even register and the next */
    bool is_separate;   /* to be tried by itself, not as part of a class with the other letters */
    uint8_t shapes;     /* how many shapes of address the compiler may print */
    bool may_use_frame; /* a local variable needs no register for its address */
    Lanes flags;        /* those that the condition tests */
    int64_t least;      /* of constants; `least` is also a fine example of one */
    int64_t most;
    bool (*accepts)(int64_t constant); /* if only some of those between will do */
    bool takes_symbols;
} Choice;

static inline bool choice_allows(const Choice *choice, int64_t constant)
{
    return choice->least <= constant && constant <= choice->most &&
           (!choice->accepts || choice->accepts(constant));
}

/* Where an operand has been put, for printing. */
typedef struct Placement {
    Choice choice;
    uint64_t shared_numbers; /* not in the choice: a pinned input's, which an equal one may share */
    CType type;
    uint8_t numbers[2]; /* the registers, low half first; an address is based on the first */
    uint8_t shape; /* of an address. Zero is that register alone; the others are only assembled. */
    uint16_t displacement; /* added to an address, where every instruction allows that */
    int64_t constant;
    const char *symbol; /* with `constant` added, if the constant is an address */
} Placement;

typedef enum Content {
    CONTENT_UNSET,
    CONTENT_CONSTANT,
    CONTENT_POINTER,
    CONTENT_OTHER,
} Content;

/* What the analysis has learnt about the machine before one instruction. */
typedef struct Knowledge {
    Content (*content)(const struct Knowledge *knowledge, Register reg, uint64_t *constant);
} Knowledge;

/* A flag that compilers expect to have one value at all times. */
typedef struct PinnedFlag {
    Register flag;
    uint8_t value;
    const char *fault;  /* "the direction flag set" */
    const char *remedy; /* "cld" */
} PinnedFlag;

typedef ARRAY(Choice) Choices;

typedef struct Conventions Conventions; /* in abi_rules.h */

typedef struct Compilers {
    /* The predefined macros that tell which features are on; ends with NULL. */
    const char *const *macros;
    bool has_dialects;       /* templates may hold {att|intel} */
    bool assumes_cc;         /* every statement clobbers the flags */
    bool sign_extends_words; /* 32 bits fill a wider register by their sign, whatever the type */
    PinnedFlag pinned;       /* no register if there is none */
    const char *stack_name;  /* of the file that is a stack, if there is one */
    uint8_t stack_overlay;   /* the file whose registers are that stack, by other names; or zero */

    const Conventions *conventions;

    const char *const *target_names; /* the bare ones; ends with NULL */

    /* Fills in a target of this instruction set for the first part of a triple. `rest` is the other
     * parts; the system that they name is already set. */
    bool (*find_target)(Text architecture, Text rest, Target *target);
    /* Where compilers take the extensions in such a first part as flags, and not in the triple:
     * Target.flags. May be NULL. */
    const char *(*flags_for)(Arena *arena, const Target *target, Text architecture);
    /* The triple that a flag such as -m32 turns the target into, or NULL. May be NULL itself. */
    const char *(*triple_with)(Arena *arena, const Target *target, const char *flag);
    void (*configure)(Target *target, const Setting *settings, size_t count);

    /* Takes one constraint (a letter, or a few) off `letters` and adds what it allows for a value
     * of that type. False if it is not one of this instruction set's. */
    bool (*constraint)(Arena *arena, const Target *target, Text *letters, CType type,
                       Choices *choices);

    /* What "r" and "m" allow. */
    Choice (*general_register)(const Target *target, CType type);
    Choice (*any_memory)(const Target *target);

    /* What a register variable names; or a clobber, for which the type has no size and the choice's
     * offset and width say which lanes. */
    bool (*named_register)(const Target *target, Text name, CType type, Choice *choice);

    /* A clobber that covers the view, or the whole register if the view has no size. */
    const char *(*clobber_name)(const Target *target, Register reg);

    /* Prints an operand as GCC does. Returns NULL, or why the modifier does not apply. */
    const char *(*print_operand)(const Target *target, const Placement *placement, char modifier,
                                 Buffer *text);

    /* Prints `%` followed by a mark and no operand. False if that means nothing here. */
    bool (*print_mark)(const Target *target, char mark, Buffer *text);

    /* These add what depends on the platform or on values: all that a callee or the kernel does,
     * and the inputs of another instruction with TRAIT_DEPENDS_ON_VALUES. The registers that they
     * add do not depend on `knowledge`. The last may be NULL. */
    void (*refine_call)(const Target *target, Effects *effects);
    void (*refine_system_call)(const Target *target, const Instruction *instruction,
                               const Knowledge *knowledge, Effects *effects);
    void (*refine_by_value)(const Instruction *instruction, const Knowledge *knowledge,
                            Effects *effects);
} Compilers;

#endif
