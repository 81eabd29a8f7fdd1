/* What the parts of expansion share. expansion.c checks each construct and makes a choice of it,
 * text.c writes the file, and prelude.c the definitions that go before it. */
#ifndef INLAY_WRITE_EXPANSION_WRITER_H
#define INLAY_WRITE_EXPANSION_WRITER_H

#include "base/map.h"
#include "read/function/function.h"
#include "write/expansion/expansion.h"
#include "write/portable/portable.h"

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

/* Defines a macro as `then` where the condition holds and as `otherwise` elsewhere, each of which
 * is empty or starts with a blank. Returns its name. */
const char *define_once(Definitions *definitions, const char *name, const char *parameters,
                        const char *condition, const char *then, const char *otherwise);

/* Holds in #if for a compiler that has GNU asm. */
extern const char gnu_condition[];

/* What to tell a build that can take none of a construct's branches. */
const char *no_branch_message(const Construct *construct);

/* A macro that holds in #if for builds for the platform. */
const char *define_platform(Definitions *definitions, const Platform *platform);

/* The name of a variadic macro, defined once, that keeps its arguments only where its branch is
 * the one compiled. */
const char *define_selector(Definitions *definitions, const Branches *branches,
                            const Branch *branch);

/* A statement that fails a build if it is emitted, and that does not fall through. */
const char *failing_statement(Definitions *definitions, Text message);

/* Text to add within the user's own. */
typedef struct Insertion {
    Location at;
    const char *text;
} Insertion;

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
    ARRAY(Insertion) insertions; /* in any order, and perhaps repeated */
    size_t mark;                 /* the one in hand */
    Map scopes;                  /* by triple */
    Map headers;
    bool is_for_object; /* nothing is written as C */
    Map built;          /* in that case a BuiltFunction, by its ArmTarget's address */
} Plan;

/* workspace.c: the work on one arm for one target. It takes tens of kilobytes, of which only the
 * code and the messages are wanted afterwards. */
typedef struct Workspace {
    Arena *arena;
    Sources *sources;
    Code code;
    Diagnostics diagnostics;
    Findings findings;
    Arena own_arena;
    Sources own_sources;
} Workspace;

/* A lasting workspace is made in the plan's own memory. The workspace must not move. */
void start_workspace(Plan *plan, Workspace *work, bool is_lasting);

/* Both add copies, whose places are in the file. Findings go to the expansion. */
void keep_code(Plan *plan, const Workspace *work, Code *code);
void keep_messages(Plan *plan, const Workspace *work, Diagnostics *diagnostics);
void end_workspace(Workspace *work);

/* A function, assembled for the options' target. */
typedef struct BuiltFunction {
    const FunctionReading *reading;
    ObjectFunctions parts;
} BuiltFunction;

/* A file's C, as one target sees it. */
typedef struct TargetScope {
    CScope *c;
    const Head **heads; /* for each mark; NULL unless it is a function's, and sound */
} TargetScope;

/* expansion.c: reads and checks the file. False if it is too large. The plan comes zeroed but for
 * `is_for_object`, and must not move. */
bool plan_expansion(Arena *arena, const char *path, Text text, const ExpansionOptions *options,
                    Expansion *expansion, Plan *plan);
bool has_error(const Expansion *expansion);
bool is_kept(const Plan *plan, const ArmTarget *target);
void add_branch(Plan *plan, Branches *branches, Branch branch);

/* What must hold for a build to match a target; NULL if every build does. */
const char *target_condition(Plan *plan, const ArmTarget *target);

/* What must hold for a build to take an arm of instructions; `target` is NULL for [else]. */
const char *lines_condition(Plan *plan, const ArmTarget *target);

/* function.c: the branches of an arm of instructions, and the code of any other. */
void plan_function_lines(Plan *plan, const Construct *construct, const Arm *arm,
                         const ArmTarget *target, Branches *branches);
void plan_function_head(Plan *plan, const Construct *construct, Branch *branch);

/* template.c: the branches of an arm of instructions, which start as `branch`. */
void plan_template_lines(Plan *plan, const Construct *construct, const ArmTarget *target,
                         Branch branch, Branches *branches);

/* statics.c */
void keep_statics(Plan *plan, const FunctionReading *reading, Code *code);

/* scopes.c: `triple` is NULL for the options' target, which is also the one that the arm
 * is chosen for. */
const TargetScope *plan_scope(Plan *plan, const char *triple);
const Arm *chosen_arm(Plan *plan, const Construct *construct, const ArmTarget **heading);

/* NULL if the sources are full. */
const Passage *write_expanded_file(Plan *plan);

#endif
