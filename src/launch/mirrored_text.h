/* What a file holds in the mirror. */
#ifndef INLAY_LAUNCH_MIRRORED_TEXT_H
#define INLAY_LAUNCH_MIRRORED_TEXT_H

#include "launch/inputs.h"
#include "launch/scratch.h"

/* The input's replacement, or else its own text, under a #line that gives it its name back. Each
 * #include of an absolute path leads into the mirror. */
Text mirrored_text(const Scratch *scratch, const Input *input);

#endif
