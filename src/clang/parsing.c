#include "clang/parsing.h"

#include "clang/bulk.h"
#include "clang/macros.h"
#include "clang/msvc_scan.h"
#include "clang/muffling.h"
#include "clang/rewriting.h"

#include <limits.h>

/* Warnings are off, those that Clang counts as errors too. One is kept, to find GCC's pragmas. */
static const char *const fixed_flags[] = {
    "-Wno-everything",  "-Wunknown-pragmas",   "-ferror-limit=0", "-fno-spell-checking",
    BRACKET_DEPTH_FLAG, "--no-default-config", "-fdeclspec",      MSVC_NAKED_FLAG,
};

/* Flags that Clang takes for every target, and so need no trial. */
static const char sure_flags[] = "-O -O0 -O1 -O2 -O3 -Os -Og";

static const char trial_file[] = "/inlay/empty";

static void add_diagnostic(Unit *unit, CXDiagnostic diagnostic)
{
    Arena *arena = unit->arena;
    CXSourceLocation location = libclang.getDiagnosticLocation(diagnostic);
    Text option = text_of(take_string(arena, libclang.getDiagnosticOption(diagnostic, NULL)));
    if (text_is(option, "-Wunknown-pragmas"))
        PUSH(arena, &unit->pragmas, location);
    /* A pragma can turn a warning into an error, but it keeps its option. */
    if (option.length || libclang.getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
        return;
    const char *category = take_string(arena, libclang.getDiagnosticCategoryText(diagnostic));
    Error error = {
        .spelled = unit_spelled(unit, location),
        .used = unit_used(unit, location),
        .message = take_string(arena, libclang.getDiagnosticSpelling(diagnostic)),
        .is_about_asm = strcmp(category, "Inline Assembly Issue") == 0,
        .is_of_syntax = strcmp(category, "Semantic Issue") != 0,
    };
    PUSH(arena, &unit->errors, error);
}

static enum CXChildVisitResult add_cursor(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Unit *unit = data;
    if (cursor.kind == CXCursor_MacroDefinition)
        PUSH(unit->arena, &unit->definitions, cursor);
    else if (cursor.kind == CXCursor_InclusionDirective)
        PUSH(unit->arena, &unit->inclusions, cursor);
    else if (libclang.isDeclaration(cursor.kind))
        PUSH(unit->arena, &unit->declarations, cursor);
    return CXChildVisit_Continue;
}

static bool is_patched(const Unit *unit, const Passage *passage)
{
    EACH (const PatchedFile, patched, unit->patched)
        if (patched->original == passage)
            return true;
    return false;
}

static bool is_patched_at(const Unit *unit, const ThinnedFile *thinned)
{
    EACH (const PatchedFile, patched, unit->patched)
        if (patched->thinned == thinned)
            return true;
    return false;
}

static bool call_libclang(Unit *unit, const char *file, const Words *arguments)
{
    Arena *arena = unit->arena;
    Worker *worker = unit->worker;
    ARRAY(struct CXUnsavedFile) contents = {0};
    if (unit->trial_text)
        PUSH(arena, &contents,
             (struct CXUnsavedFile){trial_file, unit->trial_text, strlen(unit->trial_text)});
    else
        EACH (const ThinnedFile, thinned, unit->job->thinning.files)
            if (!is_patched_at(unit, thinned))
                PUSH(arena, &contents,
                     (struct CXUnsavedFile){thinned->path, thinned->blanked,
                                            thinned->original.length});
    if (unit->flag_macros.start)
        PUSH(
            arena, &contents,
            (struct CXUnsavedFile){MACROS_FILE, unit->flag_macros.start, unit->flag_macros.length});
    Overlays overlays = unit->job->shuns_bulk ? bulk_overlays(arena) : (Overlays){0};
    APPEND(arena, &overlays, unit->job->toolchain->overlays);
    EACH (const Overlay, overlay, overlays)
        PUSH(arena, &contents,
             (struct CXUnsavedFile){overlay->path, overlay->text, strlen(overlay->text)});
    EACH (RewrittenFile *, each, worker->rewritten) {
        const RewrittenFile *rewritten = *each;
        Text text = rewritten->masked.start ? rewritten->masked : rewritten->passage->text;
        if ((rewritten->is_header || rewritten == worker->rewritten_main) &&
            !is_patched(unit, rewritten->passage)) {
            PUSH(arena, &contents,
                 (struct CXUnsavedFile){rewritten->path, text.start, text.length});
            unit->is_masked |= rewritten->masked.start != NULL;
        }
    }
    EACH (const PatchedFile, patched, unit->patched)
        PUSH(arena, &contents,
             (struct CXUnsavedFile){patched->path, patched->text.start, patched->text.length});
    APPEND(arena, &contents, unit->unmuffled);
    libclang.disposeTranslationUnit(worker->closed);
    worker->closed = NULL;
    return libclang.parseTranslationUnit2(
               worker->index, file, arguments->items, (int)arguments->count, contents.items,
               (unsigned)contents.count,
               CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing,
               &unit->translation) == CXError_Success;
}

static bool parse(Unit *unit, const char *file, const Words *flags)
{
    Arena *arena = unit->arena;
    Words arguments = {0};
    for (size_t i = 0; i < COUNT_OF(fixed_flags); i++)
        PUSH(arena, &arguments, fixed_flags[i]);
    words_add(arena, &arguments, &unit->job->toolchain->base);
    words_add(arena, &arguments, flags);
    words_add(arena, &arguments, &unit->job->toolchain->headers);
    for (;;) {
        if (!call_libclang(unit, file, &arguments))
            return false;
        if (unit->job->shuns_bulk && bulk_was_met(arena, unit->translation)) {
            unit_close(unit);
            return false;
        }
        if (!rewrite_inclusions(unit->worker, unit->job, unit->translation) && !unmuffle(unit))
            break;
        unit_close(unit);
    }
    CXTargetInfo target = libclang.getTranslationUnitTargetInfo(unit->translation);
    unit->pointer_size = (unsigned)libclang.TargetInfo_getPointerWidth(target) / CHAR_BIT;
    libclang.TargetInfo_dispose(target);
    unsigned count = libclang.getNumDiagnostics(unit->translation);
    for (unsigned i = 0; i < count; i++) {
        CXDiagnostic diagnostic = libclang.getDiagnostic(unit->translation, i);
        add_diagnostic(unit, diagnostic);
        libclang.disposeDiagnostic(diagnostic);
    }
    libclang.visitChildren(libclang.getTranslationUnitCursor(unit->translation), add_cursor, unit);
    return true;
}

void unit_close(Unit *unit)
{
    if (unit->skipped)
        libclang.disposeSourceRangeList(unit->skipped);
    unit->worker->closed = unit->translation;
}

static void take_features(const Unit *trial)
{
    Toolchain *toolchain = trial->job->toolchain;
    Map defined = {0};
    EACH (const CXCursor, definition, trial->definitions)
        set_add(trial->arena, &defined,
                text_of(take_string(trial->arena, libclang.getCursorSpelling(*definition))));
    toolchain->features.count = 0;
    for (const char *const *name = toolchain->target.isa->compilers->macros; *name; name++)
        if (map_find(&defined, text_of(*name)))
            PUSH(&trial->worker->arena, &toolchain->features, *name);
}

static Unit *parse_text(Worker *worker, const Job *job, const Words *flags, const char *text)
{
    Unit *unit = NEW(&worker->job_arena, Unit);
    *unit = (Unit){.arena = &worker->job_arena, .worker = worker, .job = job, .trial_text = text};
    return parse(unit, trial_file, flags) ? unit : NULL;
}

/* Parses an empty file. With no real compiler to ask, Clang's macros tell the features. */
static bool accepts_flags(Worker *worker, const Job *job, const Words *flags)
{
    Unit *trial = parse_text(worker, job, flags, "");
    if (!trial)
        return false;
    if (!trial->errors.count && !job->toolchain->was_asked)
        take_features(trial);
    unit_close(trial);
    return !trial->errors.count;
}

static bool needs_trial(const Job *job)
{
    const Toolchain *toolchain = job->toolchain;
    bool is_sure = toolchain->was_asked;
    EACH (const char *const, flag, toolchain->dialect)
        is_sure &= word_matches(text_of(*flag), sure_flags);
    return !is_sure && !toolchain->is_tried;
}

/* Which of GCC's flags Clang takes depends on the target, so each is tried if they fail as one. */
static void drop_refused_flags(Worker *worker, const Job *job)
{
    Toolchain *toolchain = job->toolchain;
    toolchain->is_tried = true;
    if (accepts_flags(worker, job, &toolchain->dialect))
        return;
    Words accepted = {0};
    accepts_flags(worker, job, &accepted);
    EACH (const char *, flag, toolchain->dialect) {
        PUSH(&worker->arena, &accepted, *flag);
        if (!accepts_flags(worker, job, &accepted))
            accepted.count--;
    }
    toolchain->dialect = accepted;
}

/* A few lines that parse are as good as a trial of the flags. */
Unit *unit_parse_text(Worker *worker, const Job *job, const char *text)
{
    Toolchain *toolchain = job->toolchain;
    Unit *unit = parse_text(worker, job, &toolchain->dialect, text);
    toolchain->is_tried |= unit && !unit->errors.count && toolchain->was_asked;
    if (!needs_trial(job))
        return unit;
    if (unit)
        unit_close(unit);
    drop_refused_flags(worker, job);
    return parse_text(worker, job, &toolchain->dialect, text);
}

/* Each -D and -U becomes a directive, and any other flag stays one. */
static void sort_flags(const Words *given, Buffer *directives, Words *flags)
{
    EACH (const char *const, flag, *given) {
        if ((*flag)[1] == 'D' || (*flag)[1] == 'U')
            macros_write_flag(directives, (*flag)[1], *flag + 2);
        else
            PUSH(directives->arena, flags, *flag);
    }
}

Unit *unit_parse(Worker *worker, const Job *job, PatchedFiles patched)
{
    Arena *arena = &worker->job_arena;
    const Toolchain *toolchain = job->toolchain;
    if (needs_trial(job))
        drop_refused_flags(worker, job);
    Words flags = {0};
    Buffer directives = {.arena = arena};
    words_add(arena, &flags, &toolchain->dialect);
    PUSH(arena, &flags, "-imacros" MACROS_FILE);
    sort_flags(&toolchain->macros, &directives, &flags);
    sort_flags(&job->command.preprocessor, &directives, &flags);
    sort_flags(&job->thinning.flags, &directives, &flags);
    rewrite_file(worker, job->entry.file, false);
    Unit *unit = NEW(arena, Unit);
    *unit = (Unit){arena, worker, job, patched, .flag_macros = buffer_text(&directives)};
    return parse(unit, job->entry.file, &flags) ? unit : NULL;
}
