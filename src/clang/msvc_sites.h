/* Reads the blocks of one function again from the text that was masked, expanding their macros. */
#ifndef INLAY_CLANG_MSVC_SITES_H
#define INLAY_CLANG_MSVC_SITES_H

#include "clang/msvc_scope.h"

/* Whether a cursor is the empty statement that masks a block. */
bool is_msvc_mask(Unit *unit, CXCursor cursor);

/* `shared` holds the kind, the triple and the settings of the function's statements. */
MsvcFunction msvc_read_sites(MsvcIndex *index, const Tree *tree, const Statement *shared);

#endif
