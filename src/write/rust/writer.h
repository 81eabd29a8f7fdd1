/* What the files of the Rust writer share. A statement is planned (plan.c), its template is made
 * (template.c, labels.c), and the function is printed (signature.c, call.c, values.c). */
#ifndef INLAY_WRITE_RUST_WRITER_H
#define INLAY_WRITE_RUST_WRITER_H

#include "isa/rust.h"
#include "write/translation/translation.h"

/* How a value gets to its register and back. */
typedef enum RustRoute {
    ROUTE_CLASS,    /* rustc picks the register */
    ROUTE_EXPLICIT, /* it is named to rustc */
    ROUTE_SWAPPED,  /* rustc refuses it, so the template swaps it with `carrier` and back */
    ROUTE_MEMORY,   /* the template loads and stores it, in a scratch area */
} RustRoute;

typedef struct RustBinding {
    const char *name;
    const LoweredOperand *operand; /* NULL if the writer added it */
    RustRoute route;
    Register reg;
    uint8_t carrier;
    const RustClass *class;
    LoweredTransfer input;
    LoweredTransfer output;
    bool is_changed;
    bool is_early;
    bool is_named;        /* by the template */
    unsigned slot;        /* its offset in the scratch area */
    const char *variable; /* that receives what rustc gives back */
} RustBinding;

typedef struct RustWriter {
    Arena *arena;
    Lowered *lowered;
    const struct DefinedFunction *function; /* the asm func that it is the body of, or NULL */
    const Target *target;
    const RustRules *rules;
    uint8_t general; /* the file */
    Words names;     /* that the function uses */

    ARRAY(RustBinding *) bindings;
    RegisterSet clobbers;  /* as rustc is told them */
    uint64_t stacked;      /* refused registers that are saved on the stack */
    RustBinding *selector; /* says which label was taken, where `label` operands will not do */

    /* The register that brings the scratch area's address. If it is borrowed, the template needs it
     * too: the address waits on the stack, and the register's own input is in the area. */
    RustBinding *pointer;
    bool is_borrowed;
    unsigned scratch_size;
    const char *scratch;

    TemplateLines lines; /* with Rust's braces */
    const char **label_names;
    bool *is_used; /* for each constant and symbol among the operands */
    bool keeps_labels;
} RustWriter;

/* Returns false. */
bool rust_refuse(RustWriter *writer, const char *format, ...) PRINTF_LIKE(2);

/* `wanted`, or something like it that the function does not use yet. */
const char *rust_fresh_name(RustWriter *writer, const char *wanted);

Register rust_general(const RustWriter *writer, unsigned number);

/* Rust's modifier for a piece: zero for none, and negative if the class cannot print it. */
int rust_modifier(const RustClass *class, const LoweredPiece *piece);

/* Indices of the statements that define an asm func. */
typedef struct FunctionRun {
    size_t first;
    size_t label;
    size_t last;
} FunctionRun;

/* The asm func whose directives start at `first`, if it can be a naked function; or NULL. */
const struct DefinedFunction *rust_find_function(const Translation *translation, size_t first,
                                                 FunctionRun *run);
Lowered *rust_function_body(Arena *arena, const Translation *translation,
                            const struct DefinedFunction *defined, FunctionRun run);

bool rust_plan(RustWriter *writer);
bool rust_make_template(RustWriter *writer);

/* The highest of `last` and the numeric labels of `text`; and the next one that Rust takes. */
unsigned rust_highest_label(const char *text, unsigned last);
unsigned rust_next_label(unsigned last);

/* Gives numbers above `last` to the labels that only this template can see. Sets `keeps_labels`
 * if some other is left. */
const char *rust_rename_labels(RustWriter *writer, const char *text, unsigned last);

void rust_add_line(Buffer *out, unsigned depth, const char *format, ...) PRINTF_LIKE(3);

/* What goes between a string's quotes. */
const char *rust_escaped(Arena *arena, const char *string);
bool rust_is_identifier(const char *name);

void rust_add_attributes(const RustWriter *writer, Buffer *out);

/* `index` makes a name for a function whose own is no identifier. */
void rust_add_signature(const RustWriter *writer, size_t index, Buffer *out);

/* The body of a statement's function. */
void rust_add_statement(RustWriter *writer, Buffer *out);

/* The start of a call of one of the assembly macros, with its template; and its last argument. */
void rust_open_macro(const RustWriter *writer, unsigned depth, const char *name, Buffer *out);
void rust_add_options(const RustWriter *writer, unsigned depth, Buffer *out);

const char *rust_parameter_type(const RustWriter *writer, const LoweredParameter *parameter);

/* The type in which a transfer passes through a register of the binding's class. NULL if none. */
const char *rust_register_type(const RustWriter *writer, const RustClass *class,
                               LoweredTransfer transfer);

/* An expression of that type, and a statement that stores one. */
const char *rust_input(const RustWriter *writer, const RustBinding *binding);
const char *rust_output(const RustWriter *writer, const RustBinding *binding);

/* Statements that fill a binding's slot and that empty it. */
const char *rust_fill_slot(const RustWriter *writer, const RustBinding *binding);
const char *rust_empty_slot(const RustWriter *writer, const RustBinding *binding);

#endif
