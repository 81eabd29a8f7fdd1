/* The writers of `inlay translate`. Each prints one whole file. One that cannot express a statement
 * sets its `refusal`, prints nothing of it and goes on; the command reports that with its place. */
#ifndef INLAY_WRITE_TRANSLATION_TRANSLATION_H
#define INLAY_WRITE_TRANSLATION_TRANSLATION_H

#include "contract/lowered.h"

typedef struct Translation {
    const char *file;         /* as the user named it */
    const Target *target;     /* of the compilation; a statement's own may have more features */
    ARRAY(Lowered *) lowered; /* in source order, none refused yet */
    ARRAY(struct DefinedFunction) functions; /* the asm funcs, whose directives are among those */
} Translation;

/* Rewrites the spellings that GNU as takes and LLVM does not, or refuses and drops their statement.
 */
void respell_for_llvm(Arena *arena, Translation *translation);

Text translate_to_rust(Arena *arena, const Translation *translation);
Text translate_to_llvm(Arena *arena, const Translation *translation);
Text translate_to_json(Arena *arena, const Translation *translation);

#endif
