/* A few of Clang's headers declare thousands of intrinsics, and take longer to parse than most
 * files that include them. A skim saves most of that, but would only slow any other file. So a file
 * that is to be parsed whole is first tried with stand-ins for those headers, which end the parse
 * at once. */
#ifndef INLAY_CLANG_BULK_H
#define INLAY_CLANG_BULK_H

#include "clang/libclang.h"
#include "clang/toolchain.h"

Overlays bulk_overlays(Arena *arena);

/* Whether a unit includes one of those headers. */
bool bulk_was_met(Arena *arena, CXTranslationUnit translation);

#endif
