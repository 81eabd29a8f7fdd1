/* GCC cannot be told to read one file as another, so it compiles in a mirror of the file system.
 * Three things bring the user's names back: a #line at the top of each file, for messages, __FILE__
 * and debug information; prefix maps, for the main file's name; and a pass over the depfiles and
 * the preprocessed text afterwards. */
#include "launch/replacing.h"

#include "base/file.h"
#include "launch/mirror.h"
#include "launch/mirrored_text.h"
#include "clang/paths.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Builder {
    Arena *arena;
    const Compilation *compilation;
    Scratch *scratch;
    Mirror mirror;
    Words command;
    Words user_directories; /* resolved */
} Builder;

/* GCC ignores -I for one of its own directories, but would not know the mirror's for one. */
static bool is_demoted(const Builder *builder, const char *directory)
{
    const CompilerFacts *facts = builder->compilation->facts;
    return words_have(&facts[LANGUAGE_C].demoted, directory) ||
           words_have(&facts[LANGUAGE_CXX].demoted, directory);
}

/* What does not exist keeps its name, for GCC to complain of or to search for. */
static const char *mirrored(Builder *builder, const char *path)
{
    return mirror_reach(&builder->mirror, path) ? mirror_name(builder->scratch, path) : path;
}

static const char *mirrored_directory(Builder *builder, const char *path)
{
    PUSH(builder->arena, &builder->user_directories, path_resolve(builder->arena, path));
    return mirrored(builder, path);
}

static void mirror_variable(Builder *builder, const char *name, bool is_system)
{
    const char *value = getenv(name);
    if (!value || !*value)
        return;
    Buffer list = {.arena = builder->arena};
    for (Text rest = text_of(format_text(builder->arena, "%s:", value)); rest.length;) {
        Text entry = text_split(&rest, ':');
        const char *path = entry.length ? text_copy(builder->arena, entry) : ".";
        if (is_system || !is_demoted(builder, path))
            buffer_format(&list, "%s%s", list.bytes.count ? ":" : "",
                          mirrored_directory(builder, path));
    }
    setenv(name, buffer_text(&list).start, true);
}

static void add_argument(Builder *builder, const Argument *argument)
{
    const char *value = argument->value;
    if (argument->role == ROLE_DIRECTORY && is_demoted(builder, value))
        return;
    if (argument->role == ROLE_DIRECTORY || argument->role == ROLE_SYSTEM_DIRECTORY) {
        value = mirrored_directory(builder, value);
    } else if (argument->role == ROLE_SOURCE && is_standard_input(value)) {
        PUSH(builder->arena, &builder->command, language_flag(argument->language));
        value = mirror_name(builder->scratch, value);
    } else if (argument->role == ROLE_SOURCE || argument->role == ROLE_FORCED_INCLUDE) {
        value = mirrored(builder, value);
    }
    /* With no -o, GCC writes a precompiled header beside its source. */
    if (argument->is_header && !invocation_find(&builder->compilation->invocation, ROLE_OUTPUT))
        mirror_let_out(&builder->mirror, format_text(builder->arena, "%s.gch", argument->value));
    argument_add(builder->arena, &builder->command, argument, value);
}

static void add_prefix_map(Builder *builder, const char *flag, const char *map)
{
    PUSH(builder->arena, &builder->command,
         format_text(builder->arena, "%s%s", flag, mirror_name(builder->scratch, map)));
}

static void add_own_prefix_maps(Builder *builder, const char *flag)
{
    add_prefix_map(builder, flag, "=");
    add_prefix_map(builder, flag, "/=/");
    if (builder->compilation->standard_input.start)
        add_prefix_map(builder, flag, "-=" STANDARD_INPUT_NAME);
}

/* GCC applies only the last map that fits, so the user's are repeated after inlay's. It reads every
 * -ffile-prefix-map after every -fmacro-prefix-map, so inlay uses the kind that the user does. */
static void add_prefix_maps(Builder *builder)
{
    const Invocation *invocation = &builder->compilation->invocation;
    const Argument *last = invocation_find(invocation, ROLE_PREFIX_MAP);
    if (last && strcmp(last->joined, "-ffile-prefix-map=") == 0) {
        add_own_prefix_maps(builder, last->joined);
    } else {
        add_own_prefix_maps(builder, "-fmacro-prefix-map=");
        add_own_prefix_maps(builder, "-fdebug-prefix-map=");
    }
    EACH (const Argument, argument, invocation->arguments)
        if (argument->role == ROLE_PREFIX_MAP)
            add_prefix_map(builder, argument->joined, argument->value);
}

/* In their own order, and so ahead of the real ones. */
static void add_system_directories(Builder *builder)
{
    for (Language language = LANGUAGE_CXX; language >= LANGUAGE_C; language--)
        EACH (const char *, path, builder->compilation->facts[language].angled)
            if (!words_have(&builder->user_directories, path_resolve(builder->arena, *path)))
                PUSH(builder->arena, &builder->command,
                     format_text(builder->arena, "-isystem%s", mirrored(builder, *path)));
}

static bool is_beneath(const Words *directories, const char *real)
{
    EACH (const char *, directory, *directories) {
        Text rest = text_of(real);
        if (text_strip_prefix(&rest, *directory) && text_strip_prefix(&rest, "/"))
            return true;
    }
    return false;
}

static void put_input(Builder *builder, const Input *input)
{
    Text text = mirrored_text(builder->scratch, input);
    EACH (const char *, path, input->paths)
        mirror_put(&builder->mirror, *path, text);
    EACH (const AbsoluteInclude, include, input->absolute_includes)
        mirror_reach(&builder->mirror, include->path);
    if (!input->paths.count)
        mirror_put_standard_input(&builder->mirror, text);
}

/* The compiler's own directories are large, and are left out unless a system header is replaced. */
static void put_inputs(Builder *builder, Inputs inputs)
{
    bool has_system_replacement = false;
    EACH (Input *, input, inputs)
        has_system_replacement |= (*input)->is_system && (*input)->replacement.start;
    if (has_system_replacement)
        add_system_directories(builder);
    EACH (Input *, input, inputs)
        if (has_system_replacement || !(*input)->is_system ||
            is_beneath(&builder->user_directories, (*input)->paths.items[0]))
            put_input(builder, *input);
    mirror_finish(&builder->mirror);
}

/* The user had a reason for a response file, and the mirror's names are longer still. */
static void move_to_response_file(Builder *builder)
{
    /* The compiler's name is among the words that come before any flag or mirrored source. */
    const Words *given = &builder->compilation->invocation.words;
    size_t kept = 1;
    while (kept < given->count && *builder->command.items[kept] != '-' &&
           strcmp(builder->command.items[kept], given->items[kept]) == 0)
        kept++;
    Buffer text = {.arena = builder->arena};
    for (size_t i = kept; i < builder->command.count; i++) {
        buffer_add_char(&text, '"');
        for (const char *c = builder->command.items[i]; *c; c++)
            buffer_format(&text, strchr("\"\\", *c) ? "\\%c" : "%c", *c);
        buffer_format(&text, "\"\n");
    }
    const char *word = format_text(builder->arena, "@%s/arguments", builder->scratch->path);
    scratch_write(builder->scratch, word + 1, buffer_text(&text), NULL);
    builder->command.count = kept;
    PUSH(builder->arena, &builder->command, word);
}

static Words build_mirror(Replacing *replacing)
{
    const Invocation *invocation = &replacing->compilation->invocation;
    Builder builder = {.arena = replacing->scratch.arena,
                       .compilation = replacing->compilation,
                       .scratch = &replacing->scratch,
                       .mirror.scratch = &replacing->scratch};
    for (size_t i = 0; i < invocation->wrappers; i++)
        PUSH(builder.arena, &builder.command, invocation->words.items[i]);
    EACH (const Argument, argument, invocation->arguments)
        add_argument(&builder, argument);
    mirror_variable(&builder, "CPATH", false);
    mirror_variable(&builder, "C_INCLUDE_PATH", true);
    mirror_variable(&builder, "CPLUS_INCLUDE_PATH", true);
    add_prefix_maps(&builder);
    /* This warning is meant for headers, and GCC takes a file that #line has renamed for one. */
    if (!builder.compilation->facts[LANGUAGE_C].definitions.count)
        PUSH(builder.arena, &builder.command, "-Wno-subobject-linkage");
    put_inputs(&builder, replacing->inputs);
    if (invocation->has_response_file)
        move_to_response_file(&builder);
    return builder.command;
}

/* The files in which GCC spells the names by which it opened its inputs. */
static Words naming_outputs(Arena *arena, const Invocation *invocation)
{
    Words paths = invocation_depfiles(arena, invocation);
    const Argument *output = invocation_find(invocation, ROLE_OUTPUT);
    if (invocation_find(invocation, ROLE_PRINTING))
        PUSH(arena, &paths, output ? output->value : "-");
    return paths;
}

static void restore_outputs(Scratch *scratch, const void *context)
{
    const Words *outputs = context;
    EACH (const char *, path, *outputs) {
        Text text;
        if (is_standard_output(*path) || !read_regular_file(scratch->arena, *path, &text) ||
            !mirror_restore_names(scratch, &text))
            continue;
        const char *problem = file_write(scratch->arena, *path, text);
        if (problem)
            scratch_fail(scratch, "write", *path, problem);
    }
}

int compile_in_mirror(Replacing *replacing)
{
    Scratch *scratch = &replacing->scratch;
    Words outputs = naming_outputs(scratch->arena, &replacing->compilation->invocation);
    scratch->before_removal = restore_outputs;
    scratch->context = arena_copy(scratch->arena, &outputs, 1, sizeof outputs);
    if (!scratch_open(scratch, replacing->key))
        return 0;
    Capture capture = CAPTURE_NOTHING;
    EACH (const char *, path, outputs)
        if (is_standard_output(*path))
            capture = CAPTURE_OUTPUT;
    Words command = build_mirror(replacing);
    Outcome outcome = scratch_run(scratch, &command, capture);
    scratch_close(scratch);
    mirror_restore_names(scratch, &outcome.captured);
    fwrite(outcome.captured.start, 1, outcome.captured.length, stdout);
    return outcome.wait_status;
}
