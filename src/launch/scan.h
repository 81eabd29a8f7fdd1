/* A quick guess, which runs no compiler, at whether a compilation has anything for inlay in it. */
#ifndef INLAY_LAUNCH_SCAN_H
#define INLAY_LAUNCH_SCAN_H

#include "launch/compilation.h"

/* Whether `is_wanted` holds for a source, or for a header that it includes by name, however deeply,
 * from the directories that the command gives. The text that it is given is padded. */
bool scan_finds(const Compilation *compilation, bool (*is_wanted)(Text text));

#endif
