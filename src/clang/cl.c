#include "clang/cl.h"

#include "base/file.h"
#include "clang/paths.h"

#include <ctype.h>

enum {
    RESPONSE_SIZE_LIMIT = 1 << 24,
    LEADING_PROGRAMS = 2, /* a launcher, and the compiler */
};

/* These take a value, joined or as the next word. */
static const struct {
    const char *name;
    const char *flag;
    bool is_path;
} valued_options[] = {
    {"D", "-D", false},       {"U", "-U", false},          {"I", "-I", true},
    {"FI", "-include", true}, {"imsvc", "-isystem", true}, {"external:I", "-isystem", true},
};

static const struct {
    const char *patterns;
    const char *flag;
} plain_options[] = {
    {"TP Tp*", "-xc++"},
    {"TC Tc*", "-xc"},
    {"std:c11", "-std=c11"},
    {"std:c17", "-std=c17"},
    {"std:clatest", "-std=c23"},
    {"std:c++14", "-std=c++14"},
    {"std:c++17", "-std=c++17"},
    {"std:c++20", "-std=c++20"},
    {"std:c++23* std:c++latest", "-std=c++23"},
    {"arch:IA32", "-mno-sse"},
    {"arch:SSE", "-mno-sse2"},
    {"arch:SSE2", "-msse2"},
    {"arch:SSE4.2", "-msse4.2"},
    {"arch:AVX", "-mavx"},
    {"arch:AVX2", "-march=x86-64-v3"},
    {"arch:AVX512 arch:AVX10*", "-march=x86-64-v4"},
    {"J", "-funsigned-char"},
    {"Zp Zp1", "-fpack-struct=1"},
    {"Zp2", "-fpack-struct=2"},
    {"Zp4", "-fpack-struct=4"},
    {"Zp8", "-fpack-struct=8"},
    {"Gz", "-mrtd"},
    {"MTd MDd LDd", "-D_DEBUG"},
};

/* The folder that holds cl.exe tells what it builds for. */
static const struct {
    const char *folders;
    const char *triple;
} machines[] = {
    {"*/x64/ */amd64/ */x86_amd64/", "x86_64-pc-windows-msvc"},
    {"*/arm64/", "aarch64-pc-windows-msvc"},
    {"*", "i686-pc-windows-msvc"},
};

static bool is_cl_program(const char *program)
{
    const char *name = program + strlen(program);
    while (name > program && name[-1] != '/' && name[-1] != '\\')
        name--;
    Text text = text_of(name);
    return text_is_any_case(text, "cl") || text_is_any_case(text, "cl.exe") ||
           text_is_any_case(text, "clang-cl.exe") || word_matches(text, "clang-cl clang-cl-*");
}

/* The index of the compiler, or the command's length. */
static size_t find_program(const Words *command)
{
    for (size_t i = 0; i < command->count && i < LEADING_PROGRAMS; i++)
        if (is_cl_program(command->items[i]))
            return i;
    return command->count;
}

bool is_cl_command(const Words *command)
{
    return find_program(command) < command->count;
}

bool is_cl_line(Arena *arena, Text line)
{
    Words words = {0};
    if (memmem(line.start, line.length, "cl", 2) || memmem(line.start, line.length, "CL", 2))
        cl_split(arena, line, &words);
    return is_cl_command(&words);
}

static void take_word(Text *line, Buffer *word)
{
    bool is_quoted = false;
    while (line->length && (is_quoted || !isspace((unsigned char)*line->start))) {
        size_t backslashes = 0;
        while (text_strip_prefix(line, "\\"))
            backslashes++;
        bool has_quote = text_strip_prefix(line, "\"");
        for (size_t i = 0; i < (has_quote ? backslashes / 2 : backslashes); i++)
            buffer_add_char(word, '\\');
        if (has_quote && (backslashes % 2 || (is_quoted && text_strip_prefix(line, "\"")))) {
            buffer_add_char(word, '"');
        } else if (has_quote) {
            is_quoted = !is_quoted;
        } else if (!backslashes) {
            buffer_add_char(word, *line->start);
            *line = text_after(*line, 1);
        }
    }
}

void cl_split(Arena *arena, Text line, Words *words)
{
    while (line.length) {
        if (isspace((unsigned char)*line.start)) {
            line = text_after(line, 1);
            continue;
        }
        Buffer word = {.arena = arena};
        take_word(&line, &word);
        PUSH(arena, words, buffer_text(&word).start);
    }
}

const char *cl_path(Arena *arena, const char *path)
{
    char *copy = text_copy(arena, text_of(path));
    for (char *at = copy; (at = strchr(at, '\\'));)
        *at = '/';
    return copy;
}

static const char *triple_of(Arena *arena, const char *program)
{
    char *folder = text_copy_lower(arena, path_directory(cl_path(arena, program)));
    /* clang-cl's folder tells only what it runs on. */
    if (strcasestr(path_last_part(cl_path(arena, program)), "clang"))
        return machines[0].triple;
    size_t i = 0;
    while (!word_matches(text_of(folder), machines[i].folders))
        i++;
    return machines[i].triple;
}

/* Returns the index of the option's last word. */
static size_t translate_option(Arena *arena, const Words *words, size_t at, Words *flags)
{
    const char *word = words->items[at];
    Text option = text_of(word + 1);
    for (size_t i = 0; i < COUNT_OF(valued_options); i++) {
        Text value = option;
        if (!text_strip_prefix(&value, valued_options[i].name))
            continue;
        if (!value.length && at + 1 < words->count)
            value = text_of(words->items[++at]);
        char *copy = text_copy(arena, value);
        char *sign = strpbrk(copy, "=#");
        if (sign && !valued_options[i].is_path)
            *sign = '=';
        PUSH(arena, flags, valued_options[i].flag);
        PUSH(arena, flags, valued_options[i].is_path ? cl_path(arena, copy) : copy);
        return at;
    }
    for (size_t i = 0; i < COUNT_OF(plain_options); i++)
        if (word_matches(option, plain_options[i].patterns))
            PUSH(arena, flags, plain_options[i].flag);
    if (text_strip_prefix(&option, "clang:"))
        PUSH(arena, flags, option.start);
    else if (word_matches(text_of(word), "--target=* -m*"))
        PUSH(arena, flags, word);
    return at;
}

const char *cl_translate(Arena *arena, const char *directory, const Words *command, Words *flags)
{
    size_t program = find_program(command);
    PUSH(arena, flags,
         format_text(arena, "--target=%s", triple_of(arena, command->items[program])));
    if (!strcasestr(path_last_part(cl_path(arena, command->items[program])), "clang"))
        PUSH(arena, flags, "-U__clang__");
    Words words = {0};
    for (size_t i = program + 1; i < command->count; i++) {
        const char *word = command->items[i];
        if (*word != '@') {
            PUSH(arena, &words, word);
            continue;
        }
        Text text;
        const char *problem =
            file_read_text(arena, path_join(arena, directory, cl_path(arena, word + 1)),
                           RESPONSE_SIZE_LIMIT, &text);
        if (problem)
            return format_text(arena, "cannot read the response file '%s': %s", word + 1, problem);
        text = text_after_byte_order_mark(text);
        cl_split(arena, text, &words);
    }
    for (size_t i = 0; i < words.count; i++) {
        if (word_matches(text_of(words.items[i]), "/link -link --"))
            break;
        if (word_matches(text_of(words.items[i]), "/* -*"))
            i = translate_option(arena, &words, i, flags);
    }
    return NULL;
}
