/* Reads one arm of an `asm func` for one target: fills in its parameters and constants, assembles
 * it, and holds it against its convention. */
#ifndef INLAY_READ_FUNCTION_FUNCTION_H
#define INLAY_READ_FUNCTION_FUNCTION_H

#include "contract/function.h"
#include "read/scope/scope.h"

/* What read_prototype gives. */
typedef struct Head {
    Prototype prototype;
    Assumptions assumptions;
} Head;

typedef struct FunctionReading {
    /* Given. */
    CScope *scope; /* which has the target */
    const Construct *construct;
    const Arm *arm;
    const ArmTarget *heading;
    Diagnostics *diagnostics;
    Findings *findings;
    Sources *sources; /* the file's, or some that go on from them; its arena is the reading's */
    const Head *head; /* if it has been read before; otherwise NULL */

    /* Found. */
    Prototype prototype;
    Assumptions assumptions;
    Abi abi;
    Function function;
    Frame frame;
} FunctionReading;

/* False if it added a diagnostic. The reading must not move afterwards. */
bool read_function(FunctionReading *reading);

/* For a body whose convention is pinned to another than its target's: a function of the target's
 * own convention that calls it by the name `callee`. */
bool read_adapter(const FunctionReading *body, const char *callee, Function *adapter, Frame *frame);

/* Whether C's callers cannot call the body as they call any function. */
bool has_foreign_convention(const FunctionReading *reading);

/* What the stages share. */

/* A use of a parameter that arrives on the stack. Its address depends on what the body has done to
 * the stack pointer by then, which is known only once the body has been assembled. */
typedef struct StackUse {
    Line *line;
    Part *part;
    Text name;
    int64_t offset; /* from the frame address */
    unsigned size;
} StackUse;

typedef struct FunctionBody {
    FunctionReading *reading;
    Arena *arena;
    Arm arm;  /* in which constants and stack parameters are text */
    Map pins; /* the register of each name that is left in braces */
    ARRAY(StackUse) stack_uses;
} FunctionBody;

/* operands.c */
bool settle_operands(FunctionBody *body);
const Parameter *parameter_named(const FunctionReading *reading, Text name);
void refuse_unknown_parameter(const FunctionReading *reading, const Part *part);

/* Gives each stack parameter its address from the frame. True if one has changed. */
bool follow_frame(FunctionBody *body);

/* symbols.c */
void check_symbols(const FunctionReading *reading);

/* Where a line that failed has a parameter's bare name, says that instead. */
void blame_bare_names(const FunctionReading *reading, size_t first_diagnostic);

#endif
