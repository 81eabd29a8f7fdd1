/* One run of `COMPILER FLAGS -E -dM -v /dev/null` prints both the macros and the search list. */
#include "clang/compiler.h"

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

static void read_all(int descriptor, Buffer *output)
{
    char block[BUFSIZ];
    for (ssize_t count; (count = read(descriptor, block, sizeof block));) {
        if (count > 0)
            buffer_add(output, (Text){block, (size_t)count});
        else if (errno != EINTR)
            return;
    }
}

static bool run(Arena *arena, const Words *arguments, Buffer *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    pid_t child;
    int error =
        posix_spawn(&child, arguments->items[0], &actions, NULL, (char *const *)arguments->items,
                    (char *const *)plain_environment(arena).items);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    read_all(ends[0], output);
    close(ends[0]);
    int status;
    return !error && waitpid(child, &status, 0) == child && status == 0;
}

static void add_definition(Arena *arena, Text line, CompilerFacts *facts)
{
    Text head = text_split(&line, ' ');
    PUSH(arena, &facts->definitions,
         format_text(arena, "%.*s=%.*s", TEXT_ARGUMENTS(head), TEXT_ARGUMENTS(line)));
    char *value = text_copy(arena, line);
    *map_slot(arena, &facts->macros, text_split(&head, '(')) = value;
}

bool compiler_ask(Arena *arena, const char *name, const Words *flags, CompilerFacts *facts)
{
    static const char *const question[] = {"-E", "-dM", "-v", "/dev/null", NULL};
    const char *program = find_program(arena, name);
    if (!program)
        return false;
    Words arguments = {0};
    PUSH(arena, &arguments, program);
    words_add(arena, &arguments, flags);
    for (size_t i = 0; i < COUNT_OF(question); i++)
        PUSH(arena, &arguments, question[i]);
    Buffer output = {.arena = arena};
    if (!run(arena, &arguments, &output))
        return false;

    bool in_search_list = false;
    for (Text rest = buffer_text(&output); rest.length;) {
        Text line = text_split(&rest, '\n');
        if (text_strip_prefix(&line, "#define "))
            add_definition(arena, line, facts);
        else if (in_search_list && text_strip_prefix(&line, " "))
            PUSH(arena, &facts->directories, path_resolve(arena, text_copy(arena, line)));
        else
            in_search_list = text_is(line, "#include <...> search starts here:");
    }
    return facts->definitions.count > 0;
}
