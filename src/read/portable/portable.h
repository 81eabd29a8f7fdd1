/* Reads one arm of an `asm { }` block for one target, and infers its contract.
 *
 * The C types are not known, so the result covers every size that the instructions take. It says
 * how each value is held, which values must be of one width, and what the sizes have to satisfy.
 * The compiler settles the rest from `sizeof`. */
#ifndef INLAY_READ_PORTABLE_PORTABLE_H
#define INLAY_READ_PORTABLE_PORTABLE_H

#include "base/words.h"
#include "contract/clobber_list.h"
#include "contract/finding.h"
#include "contract/operand_needs.h"
#include "isa/dialect.h"
#include "read/inlay/body.h"

enum {
    /* Stands for memory where a register file is expected. No instruction set has so many. */
    FILE_MEMORY = MAX_REGISTER_FILES - 1,
};

typedef enum BindingKind {
    BINDING_VALUE, /* in a register or in memory */
    BINDING_CONSTANT,
    BINDING_FLAG,
    BINDING_PARAMETER, /* {#name} */
    BINDING_LABEL,     /* {goto name} */
} BindingKind;

/* Something of C's that the arm names. */
typedef struct Binding {
    BindingKind kind;
    const char *name;
    const char *expression; /* NULL for a temporary that starts with no value */
    Span span;              /* its declaration, or else its first use */
    const Declaration *declaration;

    /* Where it is. */
    uint32_t files;          /* those that are still possible */
    bool is_narrowed;        /* to fewer, by a line that disagreed with an earlier one */
    uint8_t file;            /* once that is settled */
    uint64_t special;        /* the register that some instruction insists on, if there is one */
    Register pin;            /* the register that it was declared in, if any */
    Register carrier;        /* what the compiler is told to use, if it is not left to choose */
    const char *letters;     /* the constraints that may suit it, the roomiest first */
    const View *scarce_view; /* one that its type may call for, and that fewer registers have */
    const char *constant_letter; /* for `reg|const`, if some constants will do */

    /* What the instructions do with it. */
    bool is_mentioned;
    bool is_written;
    bool is_input;  /* it is given the expression's value */
    bool is_output; /* the expression is given its value */
    bool is_early;
    bool starts_at_zero; /* it has no old value, and an instruction such as bsf may leave that */
    bool is_ferried; /* it comes and goes in a carrier, as the compiler cannot be given its pin */
    bool is_swapped; /* its carrier also keeps the reserved register that it was declared in */
    OperandNeeds needs;
    uint8_t widest; /* of its views whose size is settled */
    uint8_t widest_written;
    uint8_t uncut_size;    /* a wider type would lose bytes unasked; zero if none would */
    uint8_t exact_size;    /* that its type must have for one of those views; zero if any will do */
    bool has_chosen_view;  /* some use names one, or is in a line that inlay cannot read */
    bool has_partial_view; /* some use is of its elements, or of one half */
    uint32_t access_size;  /* the most that an instruction takes of it in memory */
} Binding;

/* Uses whose views have one size, which the C types choose. */
typedef struct Width {
    unsigned sizes;           /* all that are allowed, added together: each is a power of two */
    unsigned least;           /* a member is also used at this size */
    ARRAY(Binding *) members; /* each once */
    bool needs_exact_type;    /* some view of it does */
    Span span;
} Width;

/* One mention of a binding in a line. */
typedef struct BindingUse {
    Binding *binding;
    const Part *part;
    bool is_before_dot;
    bool is_in_brackets;  /* so it is a part of an address, and never all of one */
    bool may_be_machines; /* its braces, as in `{k1}` */
    bool is_machines;
    bool is_written;
    bool is_in_address;
    bool is_in_list; /* of more than one register */
    Width *width;    /* NULL if the line takes only one view */
} BindingUse;

typedef enum SegmentKind {
    SEGMENT_TEXT,
    SEGMENT_LABEL, /* a reference to one of the arm's own, whose text is as `2f` */
    SEGMENT_USE,
} SegmentKind;

typedef struct Segment {
    SegmentKind kind;
    Text text;
    Span span;
    size_t use; /* an index into the row's */
} Segment;

enum {
    ROW_USE_LIMIT = 12,
    READING_LIMIT = 1024,
    SEARCH_STEP_LIMIT = 1 << 19, /* for one line, as its steps can multiply with each value */
};

/* A way to fill in a line so that it assembles. */
typedef struct Reading {
    const View *views[ROW_USE_LIMIT]; /* for each use of a value; NULL leaves it to the compiler */
    bool spells_size;                 /* of its memory operands, as nothing else gives that */
    uint8_t witness;                  /* picks the stand-in for its constants */
} Reading;

typedef enum RowKind {
    ROW_LABEL,
    ROW_INSTRUCTION,
    ROW_DIRECTIVE,
    ROW_UNREADABLE,
} RowKind;

/* A line of the arm. */
typedef struct Row {
    RowKind kind;
    const Line *line;
    Mode mode;
    ARRAY(Segment) segments;
    ARRAY(BindingUse) uses;
    RegisterSet named; /* the physical registers that it spells */
    ARRAY(Reading) readings;
    bool assembles; /* in some way, wherever its values were last placed */
} Row;

/* Sizes that each line takes, but that make the block wrong. */
typedef struct Exclusion {
    const uint8_t *sizes; /* one for each Width */
    const char *reason;
} Exclusion;

/* A frame, base or platform register that the instructions change, and where it is kept. */
typedef struct Saved {
    Register reg;
    const Binding *keeper; /* NULL for the stack */
} Saved;

typedef struct Portable {
    Arena *arena;
    Sources *sources;
    Diagnostics *diagnostics;
    const Arm *arm;
    const ArmTarget *heading;
    const Target *target;        /* NULL if there is no table */
    const Dialect *dialect;      /* likewise */
    const Target *machine;       /* the one that a function is assembled for; NULL in a block */
    Arena scratch;               /* for lines that are only being tried */
    size_t steps;                /* taken in search of readings */
    size_t last_step;            /* that the search in hand may take */
    uint64_t *view_numbers;      /* for each of its views, the registers that have it */
    FeatureSet features;         /* that the arm may count on */
    RegisterSet usual_registers; /* those that a build has if it asks for nothing */
    uint64_t reserved;
    uint64_t unpinnable; /* those of them that the compiler will not put an operand in */
    RegisterSet sets;

    ARRAY(Binding *) bindings; /* in order of evaluation */
    ARRAY(Row) rows;
    ARRAY(Width *) widths;
    ARRAY(Exclusion) exclusions;
    unsigned last_label; /* the highest numeric label in use */

    /* Its effects are not known in full: a line is unreadable, or repeats as C says. */
    bool is_uncertain;
    bool is_opaque; /* a line is unreadable */
    Needs needs;    /* joined over all sizes */
    ClobberList clobbers;
    Words extensions; /* that it uses beyond `features` */
    ARRAY(Saved) saved;
    const Binding *stack_copy; /* holds the stack pointer while that is aligned for a call */
    Register stack_scratch;    /* or this does, on the way to the stack */
    bool is_all_pinned;        /* each general register that an operand needs is named */
} Portable;

/* `heading` is NULL for [else]. False if it added a diagnostic or an error-level finding. */
bool portable_read(Sources *sources, const Arm *arm, const ArmTarget *heading, Portable *portable,
                   Diagnostics *diagnostics, Findings *findings);

/* Adds a row's line for a GNU template. `texts` has what stands for each of its uses. */
bool portable_print_row(const Portable *portable, const Row *row, const Reading *reading,
                        const char *const *texts, Buffer *text);

/* The reading that gives each Width its entry in `sizes`, in which zero is any; or NULL. */
const Reading *portable_reading_for(const Portable *portable, const Row *row, const uint8_t *sizes);

/* A numeric label that the arm does not use yet. */
const char *portable_new_label(Portable *portable);

size_t binding_index(const Portable *portable, const Binding *binding);

size_t portable_width_index(const Portable *portable, const Width *width);

bool width_has(const Width *width, const Binding *binding);
bool is_in_a_width(const Portable *portable, const Binding *binding);

/* Whether the compiler prints a use at the right size with no modifier. */
bool is_printed_plainly(const Portable *portable, const Row *row, size_t index);

bool portable_has_goto(const Portable *portable);

/* The output that is declared in an input's register, or the reverse; NULL if there is none. */
const Binding *shares_pin(const Portable *portable, const Binding *binding);

/* The constraint that a value in a register is given. */
Text binding_letter(const Binding *binding);

/* Whether a member's own size is the size of its Width, where others are extended to it. */
bool binding_sets_width(const Portable *portable, const Binding *binding);

/* The size to which the registers of a file raise a smaller value. */
unsigned portable_least_size(const Portable *portable, uint8_t file);

static inline bool is_in_memory(const Binding *binding)
{
    return binding->kind == BINDING_VALUE && binding->file == FILE_MEMORY;
}

static inline bool is_in_register(const Binding *binding)
{
    return binding->kind == BINDING_VALUE && binding->file != FILE_MEMORY;
}

static inline bool is_general(const Portable *portable, const Binding *binding)
{
    return is_in_register(binding) && portable->target &&
           binding->file == portable->target->stack_pointer.file;
}

static inline bool is_declared(const Binding *binding, Direction direction)
{
    return binding->declaration && binding->declaration->direction == direction;
}

/* Whether the use is of a value, and so has a view. */
static inline bool has_view(const BindingUse *use)
{
    return use->binding->kind == BINDING_VALUE && !use->is_machines;
}

#endif
