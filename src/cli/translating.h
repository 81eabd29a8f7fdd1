/* Lowers the statements of one file, and has a writer print them in another language. What cannot
 * be translated is reported, and the rest is still written. */
#ifndef INLAY_CLI_TRANSLATING_H
#define INLAY_CLI_TRANSLATING_H

#include "write/translation/translation.h"
#include "clang/project.h"

typedef struct Translator {
    const char *name;
    Text (*write)(Arena *arena, const Translation *translation);
    bool is_for_llvm; /* whose assembler will read the templates */
} Translator;

typedef struct TranslationPlan {
    Project project;              /* of one file */
    const Translator *translator; /* none for GNU C, which is written in place */
    const char *compiler;         /* the value of --as, or NULL */
    const char *output;
    const char *callers; /* or NULL */
} TranslationPlan;

/* Writes the outputs, prints the report, and returns the exit status. */
int translate_file(Arena *arena, TranslationPlan plan);

#endif
