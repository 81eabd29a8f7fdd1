/* A GNU asm statement and what C says about its operands, as plain data that outlives libclang. */
#ifndef INLAY_CLANG_STATEMENT_H
#define INLAY_CLANG_STATEMENT_H

#include "base/words.h"
#include "block/operand.h"

/* A run of a literal's bytes that stand one for one in the source. An escape sequence or a
 * stringified macro argument ends a run. */
typedef struct LiteralRun {
    uint32_t offset;
    FilePlace place; /* its length is that of the spelling */
} LiteralRun;

/* A string after macro expansion and concatenation, with the places where it was spelled. */
typedef struct Literal {
    Text text;
    ARRAY(LiteralRun) runs; /* at least one, in order; the statement's place where none is known */
} Literal;

/* What it takes to use an operand's expression outside its statement. */
typedef struct OperandText {
    const char *expression; /* in parentheses; NULL if it is not known */
    const char *object;     /* the same without the casts that GCC allows on an lvalue */
    const char *variable;   /* the name of the one that it is, or is a field of; or NULL */
    bool is_variable;       /* a name alone */
    bool has_no_address;    /* a bit-field, a register variable or an element of a vector */
    bool has_side_effects;
    bool is_from_caller; /* its constant is one of those that the function's callers give it */
    bool is_external;    /* its symbol is one that other files can name */
    bool is_function;    /* its symbol is */
} OperandText;

typedef struct StatementOperand {
    const char *name; /* from [name], or NULL */
    const char *constraint;
    FilePlace place;           /* of the constraint */
    const char *register_name; /* if the expression is a register variable */
    CValue value;
    OperandText text; /* only if Project.copy_path is set */
} StatementOperand;

typedef struct Clobber {
    const char *name;
    FilePlace place;
} Clobber;

typedef enum StatementKind {
    STATEMENT_EXTENDED,
    STATEMENT_BASIC,      /* no colons: `%` is an ordinary character */
    STATEMENT_FILE_SCOPE, /* this and the next have no contract */
    STATEMENT_NAKED,
    STATEMENT_UNREADABLE, /* only `place`, `use` and `obstacle` are sure to be set */
} StatementKind;

typedef struct Statement {
    StatementKind kind;
    FilePlace place;      /* where the keyword is spelled */
    FilePlace use;        /* where the outermost macro is used; no file outside a macro */
    const char *obstacle; /* why it is unreadable */
    bool is_volatile;     /* as written */
    bool is_goto;
    bool has_colons; /* of STATEMENT_NAKED: it would otherwise be STATEMENT_EXTENDED */
    bool in_system_header;
    bool precedes_unreachable; /* the next thing that C does is __builtin_unreachable() */
    bool is_dead;              /* a constant condition rules it out, so it is never emitted */
    Literal template;          /* as written: `%[name]`, `%=` and `{a|b}` are intact */
    size_t output_count;
    ARRAY(StatementOperand) operands; /* outputs, then inputs */
    ARRAY(Clobber) clobbers;
    ARRAY(const char *) labels;
    ARRAY(FilePlace) separators; /* the opening parenthesis, then each colon; none if not known */
    Words system_files;          /* the system headers, if any, in which part of it is spelled */
    bool has_auto;               /* it is in C++11 or later */
    const char *triple;          /* of the compilation, for target_find */
    ARRAY(Setting) settings;     /* for target_configure: flags, macros, then attributes */
    const char *prelude; /* earlier file-scope asm that defines macros or equates, or NULL */

    /* These are set only if Project.copy_path is. */
    const char *function; /* that it is in, or NULL */
    bool is_external;     /* that function is naked, and can be defined in another file */
    uint32_t serial;      /* from 1; a Copy refers to it by this */
} Statement;

static inline bool has_contract(const Statement *statement)
{
    return statement->kind != STATEMENT_FILE_SCOPE && statement->kind != STATEMENT_NAKED;
}

#endif
