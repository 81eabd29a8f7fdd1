/* What the parts of expansion share. expansion.c checks each construct and makes a choice of it,
 * expansion_text.c writes the file, and expansion_prelude.c the definitions that go before it. */
#ifndef INLAY_WRITE_EXPANSION_WRITER_H
#define INLAY_WRITE_EXPANSION_WRITER_H

#include "base/map.h"
#include "read/inlay.h"
#include "write/expansion.h"
#include "write/gnu.h"

/* One thing that a construct can become. */
typedef struct Branch {
    const char *name;         /* for people */
    const Platform *platform; /* if it serves just one */
    const char *condition;    /* for #if; NULL if it always holds */
    const Arm *arm;           /* NULL where there is none to choose */
    Code code;                /* before the C of a C arm; every line has an origin in the file */
} Branch;

/* The first branch whose condition holds is compiled. The last has no condition. */
typedef ARRAY(Branch) Branches;

/* The macros that a file's expansion uses. */
typedef struct Definitions {
    Buffer text;
    Map names;
} Definitions;

Definitions start_definitions(Arena *arena);

/* Holds in #if for a compiler that has GNU asm. */
extern const char gnu_condition[];

extern const char no_arm_message[];

/* A macro that holds in #if for builds for the platform. */
const char *define_platform(Definitions *definitions, const Platform *platform);

/* The name of a variadic macro, defined once, that keeps its arguments only where its branch is
 * the one compiled. */
const char *define_selector(Definitions *definitions, const Branches *branches,
                            const Branch *branch);

/* A statement that fails a build if it is emitted, and that does not fall through. */
const char *failing_statement(Definitions *definitions, Text message);

/* All that is needed to write a file. */
typedef struct Plan {
    Arena *arena;
    Expansion *expansion;
    const ExpansionOptions *options;
    const Passage *passage;
    InlayFile file;
    Branches *branches; /* for each of its marks */
    Prelude prelude;
    Definitions definitions;
} Plan;

/* NULL if the sources are full. */
const Passage *write_expanded_file(Plan *plan);

#endif
