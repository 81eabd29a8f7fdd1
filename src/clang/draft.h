/* A statement as libclang gives it, and the same statement as it is spelled. libclang's is sure but
 * has no names or places, and its template is in LLVM's form. The spelled one has all of those, but
 * comes from inlay's own macro expansion, so it is used only if the two agree. */
#ifndef INLAY_CLANG_DRAFT_H
#define INLAY_CLANG_DRAFT_H

#include "clang/site.h"

/* `cursor` is an asm statement, or a declaration that is file-scope asm. */
Statement draft_read(Unit *unit, CXCursor cursor);

/* The statement in the site that agrees with the draft, or NULL. Clang's template stops short at an
 * escape that it rejects. */
SpelledAsm *draft_match(Unit *unit, Site *site, const Statement *draft, Location keyword);

/* Makes a draft usable when nothing matches it: operands go by number, and every place is the
 * statement's. */
void draft_complete(Arena *arena, const Target *target, Statement *draft);

#endif
