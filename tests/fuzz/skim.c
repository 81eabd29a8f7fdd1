/* A unit of C through the skim, and through the preprocessor of read/scope.
 *
 * An input is the unit and up to three headers, with a form feed before each: `a.h` beside it, and
 * a `b.h` in each of two folders of the search path, of which the second is the system's. The
 * linker puts stand-ins for libclang and for the process that knows which statements are new. */
#include "fuzz.h"

#include "read/scope/preprocessor.h"
#include "clang/skim/skim.h"
#include "clang/skim/unit.h"
#include "clang/unit.h"

/* NOLINTBEGIN(misc-use-internal-linkage) */
Unit *wrapped_parse(Worker *worker, const Job *job,
                    const char *text) __asm__("__wrap_unit_parse_text");
Text wrapped_ask(Caller *caller, Arena *arena, Text question) __asm__("__wrap_workers_ask");
void wrapped_remark(Caller *caller, Text question) __asm__("__wrap_workers_remark");
void wrapped_ask_nothing(Caller *caller) __asm__("__wrap_workers_ask_nothing");
/* NOLINTEND(misc-use-internal-linkage) */

static const char *const paths[] = {"/p/u.c", "/p/a.h", "/p/own/b.h", "/p/system/b.h"};

/* What one skim has come to. */
struct Caller {
    bool is_unsure; /* before it came to fingerprints */
    ARRAY(uint64_t) fingerprints;
    Arena *arena;
    Thinning thinning;
};

Unit *wrapped_parse(Worker *worker, const Job *job, const char *text)
{
    (void)worker;
    (void)job;
    (void)text;
    return NULL;
}

static bool is_new(size_t index)
{
    return index % 2 == 0;
}

void wrapped_remark(Caller *caller, Text question)
{
    size_t count = caller->fingerprints.count = question.length / sizeof(uint64_t);
    caller->fingerprints.items = arena_copy(caller->arena, question.start, count, sizeof(uint64_t));
}

Text wrapped_ask(Caller *caller, Arena *arena, Text question)
{
    wrapped_remark(caller, question);
    size_t count = caller->fingerprints.count;
    char *answer = NEW_ARRAY(arena, char, count);
    for (size_t i = 0; i < count; i++)
        answer[i] = (char)is_new(i);
    return (Text){answer, count};
}

void wrapped_ask_nothing(Caller *caller)
{
    caller->is_unsure = !caller->fingerprints.count;
}

static Worker *new_worker(Arena *arena)
{
    static const Project project;
    Worker *worker = NEW(arena, Worker);
    worker->paths = (Paths){.arena = &worker->arena, .home = "/p"};
    worker->project = &project;
    worker->sources.arena = &worker->arena;
    return worker;
}

static void free_worker(Worker *worker)
{
    arena_free(&worker->arena);
    arena_free(&worker->job_arena);
    arena_free(&worker->scratch);
}

static Caller run_skim(Arena *arena, Worker *worker, const Words *flags)
{
    static Toolchain toolchain = {.was_asked = true, .predefined = "#define __GNUC__ 12\n"};
    Job job = {
        .entry = {"/p", .file = paths[0]}, .command.language = LANGUAGE_C, .toolchain = &toolchain};
    PUSH(arena, &job.command.preprocessor, "-Iown");
    PUSH(arena, &job.command.preprocessor, "-isystemsystem");
    words_add(arena, &job.command.preprocessor, flags);
    Caller caller = {.arena = arena};
    arena_reset(&worker->job_arena);
    skim_job(worker, &job, &caller);
    caller.thinning = job.thinning;
    return caller;
}

static bool has_fingerprint(const Caller *caller, uint64_t wanted)
{
    EACH (const uint64_t, fingerprint, caller->fingerprints)
        if (*fingerprint == wanted)
            return true;
    return false;
}

/* A new statement must mean the same among the blanks. */
static void check_thinning(Arena *arena, const PretendFiles *originals, const Caller *whole)
{
    PretendFiles files = {0};
    APPEND(arena, &files, *originals);
    EACH (const ThinnedFile, thinned, whole->thinning.files) {
        for (size_t i = 0; i < thinned->original.length; i++)
            REQUIRE((thinned->blanked[i] == '\n') == (thinned->original.start[i] == '\n'));
        REQUIRE(thinned->identity.inode - 1 < files.count);
        files.items[thinned->identity.inode - 1].text.start = thinned->blanked;
    }
    pretend_files(&files);
    Worker *worker = new_worker(arena);
    Caller thin = run_skim(arena, worker, &whole->thinning.flags);
    REQUIRE(!thin.is_unsure);
    for (size_t i = 0; i < whole->fingerprints.count; i++)
        REQUIRE(!is_new(i) || has_fingerprint(&thin, whole->fingerprints.items[i]));
    free_worker(worker);
    pretend_files(originals);
}

/* The two preprocessors have other headers, pragmas and macros of their own, and only the skim
 * takes a quote that nothing closes to hide the rest of its line. */
static bool is_comparable(Arena *arena, const char *text)
{
    static const char *const words[] = {"include", "pragma", "_", "\\", "<%", "<:", "%:", "%>"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(text, words[i]))
            return false;
    CLexer lexer = c_lexer_of(arena, text);
    for (CToken token; (token = c_lexer_next(&lexer)).kind != C_END;)
        if (token_is(&token, "'") || token_is(&token, "\""))
            return false;
    return true;
}

/* `output` is the skim's, or NULL if that was unsure. */
static void check_scope(const Input *input, Text unit, const AtomTokens *output)
{
    Sources sources = {.arena = input->arena};
    Buffer text = {.arena = input->arena};
    buffer_add(&text, unit);
    const Passage *passage = sources_add(&sources, paths[0], buffer_text(&text));
    CFile file = {&sources, passage, paths[0], &(InlayFile){0}, &(CSettings){0}, &(Map){0}};
    Preprocessor preprocessor;
    pretend_files(&(PretendFiles){0});
    preprocess(&file, &input->target, &preprocessor);
    EACH (const CToken, token, preprocessor.tokens)
        for (size_t i = 0; token->origins && i < token->text.length; i++)
            REQUIRE(sources_passage(&sources, token->origins[i]));
    if (is_overrun(&preprocessor) || !output || !is_comparable(input->arena, passage->text.start))
        return;
    REQUIRE(preprocessor.tokens.count == output->count);
    for (size_t i = 0; i < output->count; i++)
        REQUIRE(text_equal(preprocessor.tokens.items[i].text, output->items[i].atom->text));
}

void fuzz_skim(const Input *input)
{
    Arena *arena = input->arena;
    PretendFiles files = {0};
    Text rest = input->text;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        PUSH(arena, &files, (PretendFile){paths[i], text_split(&rest, '\f')});
    PUSH(arena, &files, (PretendFile){.path = "/p/own"});
    PUSH(arena, &files, (PretendFile){.path = "/p/system"});
    pretend_files(&files);

    Worker *worker = new_worker(arena);
    Caller first = run_skim(arena, worker, &(Words){0});
    if (first.thinning.files.count)
        check_thinning(arena, &files, &first);

    /* This reading has what the worker kept from the first. */
    Caller second = run_skim(arena, worker, &(Words){0});
    REQUIRE(first.is_unsure == second.is_unsure);
    REQUIRE(first.fingerprints.count == second.fingerprints.count);
    for (size_t i = 0; i < first.fingerprints.count; i++)
        REQUIRE(first.fingerprints.items[i] == second.fingerprints.items[i]);

    check_scope(input, files.items[0].text, second.is_unsure ? NULL : &worker->skimmer->output);
    free_worker(worker);
    pretend_files(NULL);
}
