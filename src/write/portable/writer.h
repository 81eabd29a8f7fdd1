/* What the files that write an arm's GNU statement share.
 *
 * Each value NAME has a holder `inlay_NAME_`, which is the operand `[NAME_]`, and its C type has
 * the size `inlay_NAME_size`. The endings keep a macro's parameter from replacing them. */
#ifndef INLAY_WRITE_PORTABLE_WRITER_H
#define INLAY_WRITE_PORTABLE_WRITER_H

#include "read/portable/portable.h"
#include "write/portable/portable.h"

/* In a template's text, a piece of C that gives a string stands between two of these. */
#define SPLICE "\001"

#define HAS_FLAG_OUTPUTS "defined(__GCC_ASM_FLAG_OUTPUTS__)"

typedef struct GnuWriter {
    Arena *arena;
    const Construct *construct;
    Portable *portable;
    Prelude *prelude;
    CodeWriter out;
    unsigned edge_count;   /* the ways out that have been written */
    bool has_scarce_views; /* the statement in hand is for when some value needs one */
} GnuWriter;

/* What follows INLAY_IF_ and INLAY_EITHER_ in the macros that test an #if condition. */
const char *prelude_condition(Prelude *prelude, const char *condition);

/* The first declares the sizes and the widths, and the second asserts all that the instructions
 * need of them. */
void write_sizes(GnuWriter *writer);
void write_assertions(GnuWriter *writer);

const char *width_name(const GnuWriter *writer, const Width *width);

/* The type of a value's holder. */
const char *holder_type(const GnuWriter *writer, const Binding *binding);

/* "inlay_width_1 == 4 && ...", for the entries of `sizes` that are not zero. */
const char *sizes_condition(const GnuWriter *writer, const uint8_t *sizes);

typedef struct GnuTemplate {
    Code lines;        /* in the assembler's syntax, and not yet quoted */
    bool *needs_width; /* for each Width: the lines test it, as the operand `[width_N]` */
} GnuTemplate;

/* `sizes` has those that C has chosen, and zero for the rest. False, with a diagnostic, if a line
 * cannot be printed. */
bool write_template(GnuWriter *writer, const uint8_t *sizes, GnuTemplate *template);

/* Writes `__asm__(...);`. Its arguments and its result are as for write_template. */
bool write_statement(GnuWriter *writer, const uint8_t *sizes);

/* The local labels that the template jumps to, with commas between. */
const char *list_labels(const GnuWriter *writer);

/* The register of the variable `inlay_NAME_pin`, if a value needs one to be kept in its place. */
const char *pinning_variable(const Portable *portable, const Binding *binding);

/* The name of the condition under which a value is swapped into its register; NULL if it always is,
 * or never. */
const char *swap_condition(const GnuWriter *writer, const Binding *binding);

/* Whether memory operands are passed as addresses, since the stack pointer moves under them or
 * the compiler must be told which registers to use. */
bool passes_addresses(const Portable *portable);

/* Whether instructions put the flags in registers, where the compiler could otherwise test them. */
bool sets_flag_operands(const Portable *portable);

static inline bool is_merged(const Binding *binding)
{
    return binding->is_output && binding->needs.written_size && !binding->declaration;
}

#endif
