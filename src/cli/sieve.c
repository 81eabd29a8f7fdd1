#include "cli/sieve.h"

#include "base/bits.h"
#include "base/map.h"
#include "base/words.h"
#include "clang/paths.h"

#include <fnmatch.h>

/* A glob that matches a folder matches all that is in it. */
static bool matches(Arena *arena, const char *written, const char *file)
{
    Text glob = text_of(written);
    text_strip_prefix(&glob, "./");
    if (glob.length && glob.start[glob.length - 1] == '/')
        glob.length--;
    if (*written == '/')
        file = path_resolve(arena, file);
    else if (!glob.length || text_is(glob, "."))
        return *file != '/';
    return fnmatch(text_copy(arena, glob), file, 0) == 0 ||
           fnmatch(format_text(arena, "%.*s/*", TEXT_ARGUMENTS(glob)), file, 0) == 0;
}

static bool matches_any(Arena *arena, const Words *globs, const char *file)
{
    EACH (const char *const, glob, *globs)
        if (matches(arena, *glob, file))
            return true;
    return false;
}

bool sieve_is_filtered(const Sieve *sieve, Arena *arena, const char *file)
{
    return file &&
           (matches_any(arena, &sieve->policy->excluded, file) ||
            (sieve->policy->included.count && !matches_any(arena, &sieve->policy->included, file)));
}

static bool is_the_systems(const Sieve *sieve, const Statement *statement, FilePlace place)
{
    return !sieve->policy->shows_system_headers &&
           (statement->in_system_header || words_have(&statement->system_files, place.file));
}

void sieve_note_file(Sieve *sieve, Arena *scratch, const char *file)
{
    Arena *arena = sieve->allowances.report->arena;
    if (file && set_add(arena, &sieve->is_covered, text_of(file)) &&
        !sieve_is_filtered(sieve, scratch, file))
        PUSH(arena, &sieve->covered, text_copy(arena, text_of(file)));
}

void sieve_note_statement(Sieve *sieve, Arena *scratch, const Statement *statement)
{
    if (is_the_systems(sieve, statement, statement->place) ||
        sieve_is_filtered(sieve, scratch, statement->place.file))
        return;
    if (!statement->is_dead) {
        sieve_note_file(sieve, scratch, statement->place.file);
        allowances_note_statement(&sieve->allowances, statement->place);
        return;
    }
    /* It may be alive in another build, and need its allowances there. */
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        allowances_use(&sieve->allowances, statement->place, rule);
}

void sieve_add(Sieve *sieve, Arena *scratch, const Statement *statement,
               const PlacedFinding *placed)
{
    Allowances *allowances = &sieve->allowances;
    Report *report = allowances->report;
    Rule rule = placed->finding.rule;
    if (is_the_systems(sieve, statement, placed->place))
        report_hide_finding(report, placed, HIDDEN_IN_SYSTEM_HEADER);
    else if (sieve_is_filtered(sieve, scratch, placed->place.file))
        report_hide_finding(report, placed, HIDDEN_BY_PATH);
    else if (allowances_use(allowances, placed->place, rule) ||
             allowances_use(allowances, statement->place, rule))
        report_hide_finding(report, placed, HIDDEN_BY_COMMENT);
    else if (sieve->policy->disabled & BIT(rule))
        report_hide_finding(report, placed, HIDDEN_BY_RULE);
    else
        report_add_finding(report, placed);
}

void sieve_warn(Sieve *sieve, Arena *scratch, FilePlace place, const char *message)
{
    if (!sieve_is_filtered(sieve, scratch, place.file))
        report_add_warning(sieve->allowances.report, place, message);
}
