/* Assembly into flat bytes, with the result in its public form: what `inlay encode` prints and what
 * <inlay/assemble.h> returns. */
#ifndef INLAY_ASSEMBLE_FLAT_H
#define INLAY_ASSEMBLE_FLAT_H

#include "assemble/assembly.h"
#include "base/file.h"

#include <inlay/assemble.h>

enum {
    FLAT_TEXT_LIMIT = SOURCES_SIZE_LIMIT / 2 /* the rest is for expansions */
};

/* The target that the options ask for. Returns NULL, or what is wrong with them. */
const char *flat_target(Arena *arena, const inlay_options *options, Target *target);

/* The text is at most FLAT_TEXT_LIMIT long. The result points into it and the arena. */
inlay_assembly assemble_flat(Arena *arena, FileView view, const Target *target,
                             const inlay_options *options);

/* The same for text with no padding, of which only the last lines are copied. False if a copy of it
 * all is needed: for a message or a listing, which quote it, or for a macro, a repeat, a condition
 * or a comment that runs into those lines. */
bool assemble_in_place(Arena *arena, Text text, const Target *target, const inlay_options *options,
                       inlay_assembly *result);

/* listing.c: the entries of an assembly whose bytes are in `result` already. */
void list_entries(const Sources *sources, const Isa *isa, const Assembly *assembly,
                  const inlay_options *options, inlay_assembly *result);

/* description.c: the effects of an instruction, by name. `scratch` lends its arrays. */
const inlay_effects *describe_effects(const Isa *isa, const Mode *mode,
                                      const Instruction *instruction, Effects *scratch);

#endif
