/* Finds inlay's language in a C or C++ file, and everything else that rewriting it must know. */
#ifndef INLAY_READ_INLAY_INLAY_H
#define INLAY_READ_INLAY_INLAY_H

#include "read/inlay/body.h"

/* Bit i stands for platforms[i]. */
typedef unsigned PlatformSet;

static inline PlatformSet platform_bit(const Platform *platform)
{
    return 1U << (platform - platforms);
}

typedef enum MarkKind {
    MARK_CONSTRUCT,
    MARK_PRAGMA, /* `#pragma inlay`, without its line's ending */
    /* An empty span at the start of the line after an #else, #elif or #endif, if a construct may
     * have been skipped to get there. */
    MARK_GROUP_END,
    MARK_LINE, /* an empty span at the start of the line that a #line of the user's numbers */
} MarkKind;

typedef struct Mark {
    MarkKind kind;
    Span span;
    const Construct *construct;
    uint32_t line; /* for MARK_LINE, with the file's name as a literal if one is given */
    Text file;
} Mark;

typedef struct InlayFile {
    ARRAY(Mark) marks; /* in order of their starts; those within a C arm follow its construct */
    bool has_targets;
    PlatformSet targets; /* that its pragma requires */
} InlayFile;

/* Reads on after a mistake. */
InlayFile read_inlay_file(Sources *sources, const Passage *passage, Diagnostics *diagnostics);

/* Names with commas between, as --targets takes them. NULL, or what is wrong with them. */
const char *read_platform_list(Arena *arena, const char *list, PlatformSet *set);

/* What to tell someone who gave a name that is no platform's. */
const char *unknown_platform_complaint(Arena *arena, Text name);

/* Reports arms that are never chosen, and platforms that are left without an answer. */
void check_arm_coverage(const Sources *sources, const Construct *construct, PlatformSet required,
                        Diagnostics *diagnostics);

/* As an arm's heading spells it: "x86_64+adx". */
const char *arm_target_name(Arena *arena, const ArmTarget *target);

#endif
