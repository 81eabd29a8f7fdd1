/* C's macros: their definitions, their expansion, and the conditions of #if. A host says where
 * tokens come from and which names are macros. The skim is one, and tracer.h is the other.
 *
 * Nothing here fails. At a mistake, or wherever Clang might give other tokens, the expander becomes
 * unsure and carries on. */
#ifndef INLAY_C_MACROS_H
#define INLAY_C_MACROS_H

#include "c/atoms.h"

typedef struct MacroExpander MacroExpander;

/* What a token of a body is for. The numbers between the first two are parameters. */
enum {
    USE_AS_IT_IS,
    USE_STRINGIFY = UINT16_MAX - 2,
    USE_PASTE,
    USE_OPTION,
};

typedef struct CMacro {
    AtomRange body;
    uint16_t parameter_count;
    bool takes_arguments;
    bool is_variadic;
    bool pastes;
    bool is_malformed;
    /* Of a built-in macro: false if it stands for nothing, and else it has replaced `token`. */
    bool (*evaluate)(MacroExpander *expander, AtomToken *token);
} CMacro;

/* `line` follows the name in a #define. It is marked, and must last as long as the macro. */
CMacro macro_read(Lexicon *lexicon, AtomToken *line, size_t length);

/* Some bytes of a token that # or ## has made. They stand for those at `offset` in `from`. */
typedef struct MadePiece {
    const AtomToken *from;
    size_t offset;
    size_t length;
} MadePiece;

typedef ARRAY(MadePiece) MadePieces;

/* A host keeps its MacroExpander as its first member. */
typedef struct MacroHost {
    AtomToken (*take)(MacroExpander *expander);
    bool (*parenthesis_follows)(MacroExpander *expander);
    /* The origin for a token that is made of `pieces`. So far it has that of its first operand. */
    uint32_t (*origin_of)(MacroExpander *expander, const AtomToken *made, const MadePieces *pieces);
    /* For a name whose atom has a macro: the one that applies here, or NULL. A host with no such
     * function means the atom's own. */
    const CMacro *(*find)(MacroExpander *expander, const AtomToken *name);
} MacroHost;

/* Tokens that wait to be scanned: a macro's replacement, or something that is expanded alone. */
typedef struct TokenRun {
    AtomRange rest;
    Atom *macro;        /* NULL if it is alone, and so has an end */
    uint16_t flags;     /* for each token */
    uint16_t end_space; /* for the token after it */
    AtomTokens made;    /* holds `rest`, unless that is a body as it was written */
    struct TokenRun *outer;
} TokenRun;

/* Start one with its first four members. */
struct MacroExpander {
    const MacroHost *host;
    Arena *arena;
    Lexicon *lexicon;
    size_t budget; /* of work, in tokens and joined bytes; once it is spent nothing expands */
    bool is_strict_c;
    bool is_unsure;

    TokenRun *run; /* the innermost, or NULL */
    TokenRun *spare_runs;
    ARRAY(struct MacroCall *) calls; /* those beyond `depth` are spare */
    size_t depth;                    /* of macros within arguments */
    unsigned isolation;              /* how many runs are alone */
    unsigned open_calls;             /* whose arguments are being read */
    uint16_t owed_space;             /* to the next token */
    Buffer spelling;
    MadePieces pieces;
    CTokens condition;
};

/* False once the budget is spent. */
static inline bool macros_spend(MacroExpander *expander, size_t work)
{
    expander->budget -= work < expander->budget ? work : expander->budget;
    expander->is_unsure |= !expander->budget;
    return expander->budget != 0;
}

/* Whether the next token comes from the host itself. */
bool macros_are_idle(MacroExpander *expander);

/* The next token as it is, and as expanded. */
AtomToken macros_take(MacroExpander *expander);
AtomToken macros_next(MacroExpander *expander);

/* Takes one token. False if that was a macro's name, whose replacement comes next. */
bool macros_step(MacroExpander *expander, AtomToken *token);

/* Adds tokens, expanded, for as long as they come from runs. */
void macros_drain(MacroExpander *expander, Arena *arena, AtomTokens *output);

/* Between these, the tokens come from `tokens`, and then have ATOM_END. */
void macros_isolate(MacroExpander *expander, AtomRange tokens);
void macros_end_isolation(MacroExpander *expander);

/* Both mark the name as used, if it has a macro. */
const CMacro *macros_find(MacroExpander *expander, const AtomToken *name);
bool macros_have(MacroExpander *expander, const char *name);

/* `condition` follows an #if. One that cannot be worked out does not hold. */
bool condition_holds(MacroExpander *expander, AtomRange condition);

#endif
