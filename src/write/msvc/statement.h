/* Writes the GNU C that takes the place of MSVC blocks, on the lines that they had. */
#ifndef INLAY_WRITE_MSVC_STATEMENT_H
#define INLAY_WRITE_MSVC_STATEMENT_H

#include "read/msvc/run.h"

/* What replaces a site, given a translation for each of its runs. */
Text msvc_write_site(Arena *arena, const MsvcSite *site, const MsvcTranslation *translations);

/* A table of addresses, named after `name`. A compiler does not see what a basic asm names, and
 * would otherwise drop a static or pass it arguments in its own way. */
Text msvc_write_kept(Arena *arena, const char *name, const Words *kept);

#endif
