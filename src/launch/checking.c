#include "launch/checking.h"

#include "clang/paths.h"

#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const probe_sources[] = {
    "*/conftest.*",                 /* Autoconf */
    "*/CMakeFiles/CMakeTmp/*",      /* CMake before 3.25 */
    "*/CMakeFiles/CMakeScratch/*",  /* and since */
    "*/meson-private/*",            /* Meson */
    "*/conf[0-9]*-[0-9]*-[0-9]*.c", /* musl's configure, and its copies */
    "*/ffconf.*",                   /* FFmpeg's */
};

static bool is_probe_source(Arena *arena, const char *source, const Argument *output)
{
    if (is_standard_input(source))
        return output && strcmp(output->value, "/dev/null") == 0;
    const char *path = path_resolve(arena, source);
    for (size_t i = 0; i < COUNT_OF(probe_sources); i++)
        if (fnmatch(probe_sources[i], path, 0) == 0)
            return true;
    return strcmp(path, "/dev/null") == 0;
}

bool is_probe(Arena *arena, const Invocation *invocation)
{
    const Argument *output = invocation_find(invocation, ROLE_OUTPUT);
    EACH (const Argument, argument, invocation->arguments)
        if (argument->role == ROLE_SOURCE && !is_probe_source(arena, argument->value, output))
            return false;
    return true;
}

static bool is_pipe(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

bool needs_check(const SourceChecker *checker, const Invocation *invocation, Inputs inputs)
{
    EACH (Input *, each, inputs) {
        const Input *input = *each;
        if (may_need_expansion(input->text) ||
            (input->may_have_asm && (!input->is_system || checker->reads_system_headers)))
            return true;
    }
    /* Nothing is known of a pipe. It is for the checker to refuse. */
    EACH (const Argument, argument, invocation->arguments)
        if (argument->role == ROLE_SOURCE && is_pipe(argument->value))
            return true;
    return false;
}

static bool holds_only_users_headers(const char *directory, Inputs inputs)
{
    bool holds_any = false;
    EACH (Input *, input, inputs) {
        Text path = text_of((*input)->paths.count ? (*input)->paths.items[0] : "");
        if (!text_strip_prefix(&path, directory) || *path.start != '/')
            continue;
        if ((*input)->is_system)
            return false;
        holds_any = true;
    }
    return holds_any;
}

/* The directories among the facts pass for the system's, where findings are hidden. So the compiler
 * is asked without the command's own, and those that CPATH or a wrapper adds become an -I. */
static void add_facts(const Compilation *compilation, const Argument *source, Inputs inputs,
                      Project *project)
{
    Arena *arena = compilation->arena;
    Compilation *bare = NEW(arena, Compilation);
    bare->arena = arena;
    EACH (const Argument, argument, compilation->invocation.arguments)
        if (argument->role == ROLE_OTHER || argument == source)
            PUSH(arena, &bare->invocation.arguments, *argument);
    if (!compilation_ask(bare))
        return;
    CompilerFacts *facts = &bare->facts[source->language];
    Words directories = facts->directories;
    facts->directories = (Words){0};
    EACH (const char *, directory, directories) {
        if (holds_only_users_headers(*directory, inputs))
            PUSH(arena, &project->command, format_text(arena, "-I%s", *directory));
        else
            PUSH(arena, &facts->directories, *directory);
    }
    project->facts = facts;
}

static Project project_of(const Compilation *compilation, const Argument *source)
{
    Arena *arena = compilation->arena;
    Words command = invocation_reading(arena, &compilation->invocation, source);
    Words files = {0};
    PUSH(arena, &files, is_standard_input(source->value) ? "/dev/stdin" : source->value);
    /* What standard input includes is looked for in the working directory. */
    if (is_standard_input(source->value))
        PUSH(arena, &command, "-iquote.");
    return (Project){.files = words_vector(arena, &files), .file_count = 1, .command = command};
}

bool check_sources(const SourceChecker *checker, const Compilation *compilation, Inputs inputs,
                   const ExpansionOptions *expanding)
{
    bool is_sound = true;
    EACH (const Argument, source, compilation->invocation.arguments) {
        /* A file that is missing is for the compiler to report. */
        if (source->role != ROLE_SOURCE ||
            (!is_standard_input(source->value) && access(source->value, R_OK) != 0))
            continue;
        Project project = project_of(compilation, source);
        if (expanding && expanding->target) {
            project.target = expanding->target->triple;
            add_facts(compilation, source, inputs, &project);
        }
        is_sound &= checker->check(checker->context, &project, expanding);
    }
    compilation_rewind(compilation);
    return is_sound;
}
