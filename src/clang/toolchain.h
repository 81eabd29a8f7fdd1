/* Makes libclang pose as the compiler that a command names, for the command's target. */
#ifndef INLAY_CLANG_TOOLCHAIN_H
#define INLAY_CLANG_TOOLCHAIN_H

#include "clang/command.h"
#include "clang/compiler.h"

/* What libclang reads in place of a header. */
typedef struct Overlay {
    const char *path;
    const char *text;
} Overlay;

typedef ARRAY(Overlay) Overlays;

/* Commands that differ only in their macros and search paths share one. */
typedef struct Toolchain {
    Target target;
    bool is_gcc;
    bool was_asked; /* the real compiler gave the facts */
    CompilerFacts facts;
    Words base;    /* for libclang: the language and the target */
    Words dialect; /* the command's own flags, some of which libclang may refuse */
    Words macros;  /* before the command's -D and -U */
    Words headers; /* after the command's -I and -isystem */
    Overlays overlays;

    /* Each worker finds these out for itself. */
    bool is_tried;
    Words features;         /* those of Compilers.macros that are predefined */
    const char *predefined; /* for the skim: every macro, as directives */
    Map answers;            /* for the skim: the values of __has_builtin and the like */
} Toolchain;

typedef struct Toolchains {
    Arena *arena;
    const char *target;         /* --target, or NULL */
    const CompilerFacts *facts; /* as in Project */
    Map known;
    ARRAY(struct Inquiry) inquiries; /* one for each, in order */
    size_t asked_count;
    size_t finished_count;
} Toolchains;

/* NULL if the target has no table; `problem` then says so. The result is not fit for use until
 * toolchains_prepare. */
Toolchain *toolchain_for(Toolchains *toolchains, const Command *command, const char **problem);

/* Asks the compilers and loads libclang. Returns why that could not be loaded, or NULL. */
const char *toolchains_prepare(Toolchains *toolchains);

/* What to say of a target that target_find does not know. */
const char *unknown_target(Arena *arena, const char *name);

#endif
