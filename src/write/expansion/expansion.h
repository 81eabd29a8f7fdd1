/* Rewrites a C or C++ file that uses inlay's language as plain GNU C, without preprocessing it. */
#ifndef INLAY_WRITE_EXPANSION_EXPANSION_H
#define INLAY_WRITE_EXPANSION_EXPANSION_H

#include "base/diagnostics.h"
#include "contract/finding.h"
#include "read/scope/preprocessor.h"
#include "write/object/object.h"

#include <stdio.h>

/* A file, its joined lines and its expansion must all fit among one job's sources. */
enum {
    EXPANSION_TEXT_LIMIT = SOURCES_SIZE_LIMIT / 4
};

typedef struct ExpansionOptions {
    /* The target being built, if it is known. It is required, and only its arms are kept. */
    const Platform *platform;
    const Target *target; /* that platform with its system and features, if they are known too */
    CSettings settings;
    const char *required; /* the value of --targets, which is valid; NULL if there is none */
    bool omits_file_name; /* from #line, so that the compiler keeps the name it has for the file */
    bool keeps_functions; /* in Expansion.functions */
} ExpansionOptions;

typedef struct Expansion {
    Sources sources;
    Diagnostics diagnostics;
    Diagnostics warnings; /* that belong to no rule */
    Findings findings;
    ARRAY(Span) constructs; /* for each finding, the one that it is in */
    bool is_changed;        /* the file has a construct or a `#pragma inlay` */
    bool has_function;
    DefinedFunctions functions; /* once for each target that they were assembled for */
    Text text; /* padded; the file's own if it is unchanged; none after a mistake */
    /* That text, with the way back to the file. After a mistake it is still C, in which each faulty
     * block is empty; NULL only if the file is too large. */
    const Passage *passage;
    size_t blocks;
    size_t analysed_blocks; /* those whose every instruction was read */
} Expansion;

/* A test of padded text that runs at memory speed, and is true of every file that expansion would
 * change. */
bool may_need_expansion(Text text);

/* `text` is padded, and `path` is how messages and #line name the file. False if there is a
 * mistake. The expansion must not move afterwards. */
bool expand_file(Arena *arena, const char *path, Text text, const ExpansionOptions *options,
                 Expansion *expansion);

typedef struct ExpansionMessage {
    FilePlace place;
    Text line;
    const char *text;
    const Finding *finding; /* NULL for a diagnostic */
    FilePlace construct;    /* of a finding */
    bool is_warning;        /* of a diagnostic */
} ExpansionMessage;

typedef ARRAY(ExpansionMessage) ExpansionMessages;

/* Its diagnostics and findings, each once, in order of place. */
ExpansionMessages expansion_messages(const Expansion *expansion);

void expansion_print_messages(const Expansion *expansion, FILE *out);

/* NULL, or what is wrong with a value for --targets. */
const char *required_targets_complaint(Arena *arena, const char *required);

#endif
