/* Expands inlay's language in the files of a project, so that libclang can read them. */
#ifndef INLAY_CLI_EXPANDER_H
#define INLAY_CLI_EXPANDER_H

#include "write/expansion/expansion.h"
#include "clang/paths.h"
#include "clang/project.h"

typedef struct FileExpander {
    Arena *arena;
    const Project *project;
    ExpansionOptions options;
    bool is_ready;
} FileExpander;

const ExpansionOptions *expander_options(FileExpander *expander);

/* Rewriter.rewrite, with an expander for its context. */
const Passage *expander_rewrite(void *context, Arena *arena, const char *path, Text text);

#endif
