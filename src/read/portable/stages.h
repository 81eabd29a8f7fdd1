/* The stages of portable_read, in order, and what they share. Each that returns false has said
 * why. */
#ifndef INLAY_READ_PORTABLE_STAGES_H
#define INLAY_READ_PORTABLE_STAGES_H

#include "read/portable/portable.h"

/* Fits the portable to its heading. */
void find_portable_target(Portable *portable);

/* Makes the bindings and the rows. */
bool gather_bindings(Portable *portable);

/* One register can bring one value in, and take one out. */
void check_pins(const Portable *portable);
void read_sets(Portable *portable);

/* How a search ended: FOUND, or how many of the row's first uses had a part in its failures. No
 * other choice for the rest can help. The outcome of several tries is the greatest of theirs. */
typedef size_t Outcome;
enum {
    FOUND = ROW_USE_LIMIT + 1
};

static inline Outcome furthest(Outcome a, Outcome b)
{
    return a > b ? a : b;
}

static inline void start_search(Portable *portable)
{
    portable->last_step = portable->steps + SEARCH_STEP_LIMIT;
}

static inline bool is_cut_short(const Portable *portable)
{
    return portable->steps > portable->last_step;
}

static inline bool has_too_many_ways(const Portable *portable, const Row *row)
{
    return is_cut_short(portable) || row->readings.count > READING_LIMIT;
}

static inline bool take_step(Portable *portable)
{
    portable->steps++;
    return !is_cut_short(portable);
}

/* Whether a row assembles with its values in the files that they are in. With `wants_all`, gives
 * it every reading that is preferred, the narrowest first, and notes what it does with each use.
 * `after` receives the mode that it leaves. */
Outcome find_readings(Portable *portable, Row *row, bool wants_all, Mode *after);

/* Says what the assembler has against a row when its values are in ordinary registers, and leaves
 * it unreadable. */
void report_row(Portable *portable, Row *row);

/* Whether a use can be that view of a register. */
bool view_suits(const View *view, const BindingUse *use);

/* Settles each value's register file, and finds each row's readings. */
bool find_views(Portable *portable);

/* Groups the uses whose size the C types choose, and finds the constraints that may suit. */
bool find_widths(Portable *portable);

/* Analyses the instructions at each size that they take, and joins what they need. */
bool infer_contract(Portable *portable, Findings *findings);

/* `sizes` has one for each Width, and suits every row. False, with the block's doubts, if it does
 * not assemble. */
bool make_block(const Portable *portable, const uint8_t *sizes, Block *block);

/* Lists the extensions that a block needs beyond the arm's. */
void note_extensions(Portable *portable, const Assembly *assembly, Diagnostics *mistakes);

/* Gives each value its direction, and adds the declared clobbers to the needs. */
void settle_contract(Portable *portable);

/* Lists the clobbers, and arranges for reserved registers and the stack to be kept safe. */
bool plan_guard(Portable *portable);

/* The same arm, with declarations in place of the moves that bring values into named registers and
 * take them out; NULL if it has none. */
const Arm *fold_moves(const Portable *portable);

/* What stands for one use while a line is assembled. */
typedef struct Witness {
    uint8_t number;   /* of its register, or of its address's */
    bool is_constant; /* a `reg|const` value is to be `constant` */
    int64_t constant;
} Witness;

typedef ARRAY(Blank) Blanks;

/* Adds a row, filled in, as a line of its own, after any directive that selects its syntax. */
void add_whole_row(const Portable *portable, const Row *row, const Reading *reading,
                   const Witness *witnesses, Derivation *text);

/* Different registers for a row's values, none of which it names itself. */
void choose_row_witnesses(const Portable *portable, const Row *row, const Reading *reading,
                          Witness *witnesses);

/* One line, assembled by itself. */
typedef struct Probe {
    Instruction instruction;
    Mode mode;     /* after it */
    Blanks blanks; /* with their locations */
    bool is_parsed;
    Location stop; /* how far it was read */
} Probe;

/* Whether the row assembles, with no doubt, when it is filled in so. */
bool probe_row(const Portable *portable, Sources *sources, const Row *row, const Reading *reading,
               const Witness *witnesses, Probe *probe, Diagnostics *diagnostics);

/* Empty unless the row starts with a dot. */
Text directive_name(const Row *row);

/* The directive that must come between two rows, as only one is bare; NULL if there is none. The
 * first is NULL at the start. */
const char *syntax_between(const Portable *portable, const Row *previous, const Row *row);

/* How many values Reading.witness can take for a row. */
unsigned witness_count(const Portable *portable, const Row *row);

/* Makes a value's witnesses that constant, and those of the row's other `reg|const` values modest
 * ones. The value may be NULL. */
void make_constant(const Row *row, const Binding *binding, int64_t constant, Witness *witnesses);

/* Gives each `reg|const` value the roomiest constraint whose constants all assemble. */
void choose_constant_letters(Portable *portable);

/* The registers that a constraint allows. */
uint64_t letter_numbers(const Portable *portable, Text letter, unsigned size);

/* What a flag output tests; no flags if the target has no such condition. */
Choice flag_choice(const Portable *portable, Text condition);

/* The registers that a value may be given. */
uint64_t binding_numbers(const Portable *portable, const Binding *binding);

/* The register that a declaration names. */
bool find_named_register(const Portable *portable, const Spelled *name, Register *reg);

Binding *add_binding(Portable *portable, BindingKind kind, const char *name, Span span);

/* Records that inlay cannot read a line, which is a mistake unless the arm declares all that would
 * have been inferred. */
bool allow_unreadable(Portable *portable, Span span, const char *reason);

static inline uint64_t view_numbers(const Portable *portable, const View *view)
{
    return portable->view_numbers[view - portable->dialect->views];
}

static inline bool is_reserved(const Portable *portable, Register reg)
{
    return reg.file == portable->target->stack_pointer.file && portable->reserved & BIT(reg.number);
}

static inline bool is_bare(const Row *row)
{
    return row->line->kind != LINE_QUOTED;
}

#endif
