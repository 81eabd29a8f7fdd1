/* The compiler preprocesses a few lines that test for each platform. With -dM and -v, that one run
 * gives the platform and the search list, whichever flags, variables, specs files or
 * wrapper scripts they come from. */
#include "launch/compilation.h"

#include "base/file.h"
#include "write/expansion/expansion.h"
#include "clang/command_line.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLATFORM_MACRO "INLAY_PLATFORM_BEING_BUILT"

static Text platform_tests(Arena *arena)
{
    Buffer tests = {.arena = arena};
    for (size_t i = 0; i < PLATFORM_COUNT; i++)
        buffer_format(&tests, "#if %s\n#define " PLATFORM_MACRO " %s\n#endif\n",
                      platforms[i].condition, platforms[i].name);
    return buffer_text(&tests);
}

static bool ask_about(Compilation *compilation, Language language)
{
    Arena *arena = compilation->arena;
    CompilerFacts *facts = &compilation->facts[language];
    Words command = invocation_question(arena, &compilation->invocation);
    PUSH(arena, &command, language_flag(language));
    words_split(arena, text_of("-E -dM -v -"), &command);

    /* The tests are shorter than any pipe, so writing them does not wait. */
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    Text tests = platform_tests(arena);
    bool is_written = write(ends[1], tests.start, tests.length) == (ssize_t)tests.length;
    close(ends[1]);
    Text output;
    bool has_answered =
        is_written &&
        compiler_run(arena, &command, (Streams){ends[0], .keeps_messages = true}, &output);
    close(ends[0]);
    if (!has_answered || !compiler_read_facts(arena, output, facts))
        return false;

    const char *platform = map_find(&facts->macros, text_of(PLATFORM_MACRO));
    compilation->platform = platform ? platform_named(text_of(platform)) : NULL;
    compilation->is_clang = map_find(&facts->macros, text_of("__clang__")) != NULL;
    return true;
}

bool compilation_ask(Compilation *compilation)
{
    EACH (const Argument, argument, compilation->invocation.arguments)
        if (argument->role == ROLE_SOURCE &&
            !compilation->facts[argument->language].definitions.count &&
            !ask_about(compilation, argument->language))
            return false;
    return true;
}

const char *replace_standard_input(Arena *arena, Text text)
{
    FILE *file = tmpfile();
    const char *problem = NULL;
    if (!file || fwrite(text.start, 1, text.length, file) != text.length || fflush(file) != 0 ||
        lseek(fileno(file), 0, SEEK_SET) != 0 || dup2(fileno(file), STDIN_FILENO) < 0)
        problem = format_text(arena, "cannot keep standard input: %s", strerror(errno));
    if (file)
        fclose(file);
    return problem;
}

const char *compilation_keep_standard_input(Compilation *compilation)
{
    Arena *arena = compilation->arena;
    EACH (const Argument, argument, compilation->invocation.arguments) {
        if (argument->role != ROLE_SOURCE || !is_standard_input(argument->value))
            continue;
        const char *problem =
            file_read(arena, NULL, EXPANSION_TEXT_LIMIT, &compilation->standard_input);
        return problem ? format_text(arena, "cannot read standard input: %s", problem)
                       : replace_standard_input(arena, compilation->standard_input);
    }
    return NULL;
}

void compilation_rewind(const Compilation *compilation)
{
    if (compilation->standard_input.start)
        lseek(STDIN_FILENO, 0, SEEK_SET);
}

bool read_regular_file(Arena *arena, const char *path, Text *text)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           !file_read(arena, path, EXPANSION_TEXT_LIMIT, text);
}
