/* One run of `COMPILER FLAGS -E -dM -v /dev/null` prints both the macros and the search list. */
#include "clang/compiler.h"

#include "clang/command_line.h"
#include "clang/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *find_program(Arena *arena, const char *name)
{
    const char *search = getenv("PATH");
    for (Text rest = text_of(search ? search : ""); rest.length;) {
        Text directory = text_split(&rest, ':');
        const char *path = format_text(arena, "%.*s/%s", TEXT_ARGUMENTS(directory), name);
        if (word_matches(directory, "/*") && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

/* The search list is recognised by its English heading, and two variables make GCC write files. */
static Words plain_environment(Arena *arena)
{
    Words variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!word_matches(text_of(*variable),
                          "LC_ALL=* DEPENDENCIES_OUTPUT=* SUNPRO_DEPENDENCIES=*"))
            PUSH(arena, &variables, *variable);
    PUSH(arena, &variables, "LC_ALL=C");
    PUSH(arena, &variables, NULL);
    return variables;
}

Text read_until_closed(Arena *arena, int descriptor)
{
    Buffer output = {.arena = arena};
    char block[BUFSIZ];
    for (ssize_t count; (count = read(descriptor, block, sizeof block));) {
        if (count > 0)
            buffer_add(&output, (Text){block, (size_t)count});
        else if (errno != EINTR)
            break;
    }
    return buffer_text(&output);
}

static CompilerRun start_run(Arena *arena, const Words *command, Streams streams)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return (CompilerRun){0};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (streams.input != STDIN_FILENO)
        posix_spawn_file_actions_adddup2(&actions, streams.input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (streams.keeps_messages)
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    else
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (streams.directory)
        posix_spawn_file_actions_addchdir_np(&actions, streams.directory);
    pid_t child;
    int error =
        posix_spawnp(&child, command->items[0], &actions, NULL, words_vector(arena, command),
                     (char *const *)plain_environment(arena).items);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (!error)
        return (CompilerRun){child, ends[0]};
    close(ends[0]);
    return (CompilerRun){0};
}

static bool finish_run(Arena *arena, CompilerRun run, Text *output)
{
    *output = text_of("");
    if (!run.process)
        return false;
    *output = read_until_closed(arena, run.output);
    close(run.output);
    int status;
    return waitpid(run.process, &status, 0) == run.process && status == 0;
}

bool compiler_run(Arena *arena, const Words *command, Streams streams, Text *output)
{
    return finish_run(arena, start_run(arena, command, streams), output);
}

static void add_definition(Arena *arena, Text line, CompilerFacts *facts)
{
    Text head = text_split(&line, ' ');
    PUSH(arena, &facts->definitions,
         format_text(arena, "%.*s=%.*s", TEXT_ARGUMENTS(head), TEXT_ARGUMENTS(line)));
    char *value = text_copy(arena, line);
    *map_slot(arena, &facts->macros, text_split(&head, '(')) = value;
}

bool compiler_read_facts(Arena *arena, Text output, CompilerFacts *facts)
{
    static const char demotion[] =
        "  as it is a non-system directory that duplicates a system directory";
    Words *list = NULL;
    for (Text line, previous = {0}; output.length; previous = line) {
        line = text_split(&output, '\n');
        if (text_strip_prefix(&line, "#define "))
            add_definition(arena, line, facts);
        else if (list && text_strip_prefix(&line, " "))
            PUSH(arena, list, text_copy(arena, line));
        else if (text_is(line, "#include \"...\" search starts here:"))
            list = &facts->quoted;
        else if (text_is(line, "#include <...> search starts here:"))
            list = &facts->angled;
        else
            list = NULL;
        if (text_is(line, demotion) &&
            text_strip_prefix(&previous, "ignoring duplicate directory \""))
            PUSH(arena, &facts->demoted, text_copy(arena, text_split(&previous, '"')));
    }
    EACH (const char *, directory, facts->angled)
        PUSH(arena, &facts->directories, path_resolve(arena, *directory));
    return facts->definitions.count > 0;
}

CompilerRun compiler_ask(Arena *arena, const char *name, const Words *flags)
{
    const char *program = find_program(arena, name);
    if (!program)
        return (CompilerRun){0};
    Words command = {0};
    PUSH(arena, &command, program);
    words_add(arena, &command, flags);
    words_split(arena, text_of("-E -dM -v /dev/null"), &command);
    /* An empty entry in PATH, COMPILER_PATH or LIBRARY_PATH has GCC look for programs and specs in
     * its working directory, so that must not be the project's. */
    return start_run(arena, &command, (Streams){STDIN_FILENO, true, "/"});
}

bool compiler_hear(Arena *arena, CompilerRun run, CompilerFacts *facts)
{
    Text output;
    return finish_run(arena, run, &output) && compiler_read_facts(arena, output, facts);
}
