/* Reads the line markers in the output of `-E -dI`. Unlike a depfile, they spell each name as
 * __FILE__ does and tell a system header; and -dI shows the includes that #pragma once skipped. */
#include "launch/inputs.h"

#include "base/c_string.h"
#include "clang/command_line.h"
#include "clang/paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct OpenInclude {
    Input *input; /* NULL for the likes of <built-in> */
    const char *path;
} OpenInclude;

typedef struct Finder {
    Arena *arena;
    const Compilation *compilation;
    const CompilerFacts *facts;
    Inputs inputs;
    Map by_path; /* both as spelled and resolved */
    Map by_text;
    ARRAY(OpenInclude) stack;
    size_t line;
    Words unentered; /* the candidates of each #include that entered no file */
    size_t settled;  /* how many of them come before those of the last #include */
} Finder;

static void add_path(Finder *finder, Input *input, const char *path)
{
    PUSH(finder->arena, &input->paths, path);
    *map_slot(finder->arena, &finder->by_path, text_of(path)) = input;
}

static Input *add_input(Finder *finder, const char *name, Text text)
{
    Input *input = NEW(finder->arena, Input);
    *input = (Input){.name = name, .text = text};
    PUSH(finder->arena, &finder->inputs, input);
    return input;
}

/* NULL if there is no such file. */
static Input *input_at(Finder *finder, const char *path)
{
    Input *input = map_find(&finder->by_path, text_of(path));
    if (input)
        return input;
    const char *real = path_resolve(finder->arena, path);
    if (!(input = map_find(&finder->by_path, text_of(real)))) {
        Text text;
        if (!read_regular_file(finder->arena, path, &text))
            return NULL;
        input = add_input(finder, path, text);
        *map_slot(finder->arena, &finder->by_text, text) = input;
        add_path(finder, input, real);
    }
    if (strcmp(path, real) != 0)
        add_path(finder, input, path);
    return input;
}

/* An #include that entered nothing named a file that was read before, perhaps by another path.
 * To GCC, an exact copy is that file too. */
static void add_skipped_paths(Finder *finder)
{
    EACH (const char *, path, finder->unentered) {
        Text text;
        if (map_find(&finder->by_path, text_of(*path)) ||
            !read_regular_file(finder->arena, *path, &text))
            continue;
        Input *input = map_find(&finder->by_path, text_of(path_resolve(finder->arena, *path)));
        if (input || (input = map_find(&finder->by_text, text)))
            add_path(finder, input, *path);
    }
}

static void add_include(Finder *finder, HeaderName header)
{
    OpenInclude frame = finder->stack.items[finder->stack.count - 1];
    finder->settled = finder->unentered.count;
    Words paths =
        header_candidates(finder->arena, finder->facts, path_directory(frame.path), header);
    words_add(finder->arena, &finder->unentered, &paths);
    if (*header.name.start == '/' && frame.input)
        PUSH(finder->arena, &frame.input->absolute_includes,
             (AbsoluteInclude){finder->line, paths.items[0]});
}

/* Takes the rest of a string literal, whose opening quote is gone. */
static const char *take_name(Arena *arena, Text *line)
{
    Buffer name = {.arena = arena};
    const char *at = line->start;
    const char *end = at + line->length;
    while (at < end && *at != '"') {
        CCharacter character = *at == '\\' ? c_escape_at(at) : (CCharacter){{*at}, 1, 1};
        buffer_add(&name, (Text){character.bytes, character.count});
        at += character.spelled_length;
    }
    *line = text_between(at < end ? at : end, end);
    return buffer_text(&name).start;
}

/* `LINE "NAME" FLAGS`, where flag 1 enters a file, 2 returns to one and 3 marks a system header. */
static void read_marker(Finder *finder, Text marker)
{
    finder->line = strtoul(text_split(&marker, '"').start, NULL, 10);
    const char *name = take_name(finder->arena, &marker);
    if (memchr(marker.start, '1', marker.length)) {
        finder->unentered.count = finder->settled;
        Input *input = input_at(finder, name);
        if (input)
            input->is_system |= memchr(marker.start, '3', marker.length) != NULL;
        PUSH(finder->arena, &finder->stack, (OpenInclude){input, name});
    } else if (memchr(marker.start, '2', marker.length) && finder->stack.count > 1) {
        finder->stack.count--;
    }
}

static bool mentions_asm(Text line)
{
    static const char word[] = "asm";
    for (; line.length >= strlen(word); line = text_after(line, 1))
        if (memcmp(line.start, word, strlen(word)) == 0)
            return true;
    return false;
}

static void read_output(Finder *finder, Text output)
{
    while (output.length) {
        Text line = text_split(&output, '\n');
        if (text_strip_prefix(&line, "# ") && isdigit((unsigned char)*line.start)) {
            read_marker(finder, line);
            continue;
        }
        HeaderName header;
        if (*line.start == '#' && include_at(line.start, &header) && header.name.length)
            add_include(finder, header);
        Input *input = finder->stack.items[finder->stack.count - 1].input;
        if (input && !input->may_have_asm)
            input->may_have_asm = mentions_asm(line);
        finder->line++;
    }
    finder->settled = finder->unentered.count;
}

static Words preprocessing_command(const Compilation *compilation, const Argument *source)
{
    Arena *arena = compilation->arena;
    Words command = invocation_reading(arena, &compilation->invocation, source);
    /* A precompiled header records the sizes of replacements, which the originals do not have. */
    if (compilation->is_clang)
        words_split(arena, text_of("-Xclang -fno-validate-pch -ferror-limit=0"), &command);
    words_split(arena, text_of("-E -dI"), &command);
    PUSH(arena, &command, source->value);
    return command;
}

static void read_source(Finder *finder, const Argument *source)
{
    const Compilation *compilation = finder->compilation;
    bool is_piped = is_standard_input(source->value);
    Input *input = is_piped ? add_input(finder, STANDARD_INPUT_NAME, compilation->standard_input)
                            : input_at(finder, source->value);
    if (!input)
        return;
    Words command = preprocessing_command(compilation, source);
    Text output;
    /* Its errors are left for the real run to report. */
    compiler_run(finder->arena, &command, (Streams){.input = STDIN_FILENO}, &output);
    compilation_rewind(compilation);
    finder->facts = &compilation->facts[source->language];
    finder->stack.count = 0;
    PUSH(finder->arena, &finder->stack, (OpenInclude){input, source->value});
    read_output(finder, output);
}

Inputs inputs_find(const Compilation *compilation)
{
    Finder finder = {.arena = compilation->arena, .compilation = compilation};
    EACH (const Argument, argument, compilation->invocation.arguments)
        if (argument->role == ROLE_SOURCE)
            read_source(&finder, argument);
    add_skipped_paths(&finder);
    return finder.inputs;
}
