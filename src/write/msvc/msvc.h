/* Rewrites the MSVC blocks of a compilation as GNU C, each in its own file. */
#ifndef INLAY_WRITE_MSVC_MSVC_H
#define INLAY_WRITE_MSVC_MSVC_H

#include "write/report/report.h"
#include "clang/project.h"

/* The only one for which MSVC takes a block. */
#define MSVC_TARGET "x86"

typedef struct Port {
    Arena *arena;
    Report report; /* its statements are the blocks, and those analysed are translated */
    bool exports;
    bool has_tool_failure;
    bool has_wrong_c; /* so a name's type may be wrong */
    ARRAY(struct PortedFile *) files;
    Map by_path;
} Port;

/* Reads the project. A block that cannot be translated is an error in the report, and is left.
 * `exports` is for statements that will then be moved to another file. */
Port *port_project(Arena *arena, const Project *project, bool exports);

/* `text`, which that file holds or the project's rewriter made of it, with its blocks and its
 * `__declspec(naked)` rewritten, as a Rewriter gives it. NULL if it has neither. */
const Passage *port_rewrite(const Port *port, Arena *arena, const char *path, Text text);

/* Adds a warning for each block that this leaves in place without an error: those of the file that
 * the preprocessor skips, and those of its headers. */
void port_note_unwritten(Port *port, const char *path, Text text);

bool port_has_error(const Port *port);

/* Prints the findings and the troubles. False if any is an error. */
bool port_print_report(Port *port, FILE *out);

#endif
