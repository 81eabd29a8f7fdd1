#include "clang/database.h"

#include "base/file.h"
#include "clang/cl.h"
#include "clang/command_line.h"

#include <jansson.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *copy_string(Arena *arena, const json_t *value)
{
    return json_is_string(value) ? text_copy(arena, text_of(json_string_value(value))) : NULL;
}

/* This and the next return NULL, or what is wrong with the entry. */
static const char *read_arguments(Arena *arena, const json_t *object, Words *words)
{
    const json_t *arguments = json_object_get(object, "arguments");
    const char *command = json_string_value(json_object_get(object, "command"));
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *argument = copy_string(arena, json_array_get(arguments, i));
        if (!argument)
            return "has an argument that is not a string";
        PUSH(arena, words, argument);
    }
    if (!words->count && command && is_cl_line(arena, text_of(command)))
        cl_split(arena, text_of(command), words);
    if (!words->count && command && !words_split(arena, text_of(command), words))
        return "has a quote that is not closed in its \"command\"";
    return words->count ? NULL : "has no \"arguments\" or \"command\"";
}

static const char *read_entry(Arena *arena, const json_t *object, const char *folder, Entry *entry)
{
    const char *path = copy_string(arena, json_object_get(object, "directory"));
    const char *file = copy_string(arena, json_object_get(object, "file"));
    if (!file)
        return "has no \"file\"";
    if (!path)
        return "has no \"directory\"";
    const char *problem = read_arguments(arena, object, &entry->arguments);
    if (is_cl_command(&entry->arguments)) {
        path = cl_path(arena, path);
        file = cl_path(arena, file);
    }
    entry->directory = path_join(arena, folder, path);
    entry->file = path_join(arena, entry->directory, file);
    return problem;
}

/* Returns NULL, or what is wrong at `place`. */
static const char *load(Arena *arena, const char *path, json_t **root, FilePlace *place)
{
    Arena scratch = arena_beside(arena);
    Text text;
    json_error_t error;
    const char *problem = file_read(&scratch, path, SOURCES_SIZE_LIMIT, &text);
    if (problem) {
        const char *advice = "; CMake writes one if it is given -DCMAKE_EXPORT_COMPILE_COMMANDS=ON";
        problem = format_text(arena, "cannot read the compilation database: %s%s", problem,
                              access(path, F_OK) == 0 ? "" : advice);
    } else {
        text_strip_prefix(&text, "\xef\xbb\xbf");
        *root = json_loadb(text.start, text.length, 0, &error);
        if (!*root) {
            place->line = error.line > 0 ? (uint32_t)error.line : 1;
            place->column = error.column > 0 ? (uint32_t)error.column : 1;
            problem = format_text(arena, "the compilation database is not JSON: %s", error.text);
        } else if (!json_array_size(*root)) {
            problem = "the compilation database is not a list of one or more commands";
        }
    }
    arena_free(&scratch);
    return problem;
}

bool database_read(const Paths *paths, const char *location, const ProjectVisitor *visitor,
                   Database *database)
{
    Arena *arena = paths->arena;
    const char *path = path_join(arena, paths->home, location);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        path = path_join(arena, path_resolve(arena, path), "compile_commands.json");
    const char *folder = text_copy(arena, text_between(path, path_last_part(path)));
    *database = (Database){.name = paths_name(paths, path)};

    FilePlace place = {.file = database->name};
    json_t *root = NULL;
    const char *problem = load(arena, path, &root, &place);
    if (problem)
        visitor->failure(visitor->context, FAILURE_OF_TOOL, place, problem);
    for (size_t i = 0; i < json_array_size(root); i++) {
        Entry entry = {0};
        const char *fault = read_entry(arena, json_array_get(root, i), folder, &entry);
        if (fault)
            visitor->failure(visitor->context, FAILURE_OF_TOOL, place,
                             format_text(arena, "entry %zu %s", i + 1, fault));
        else
            PUSH(arena, &database->entries, entry);
    }
    json_decref(root);
    return !problem;
}
