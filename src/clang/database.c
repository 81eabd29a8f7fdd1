#include "clang/database.h"

#include "base/file.h"
#include "base/utf8.h"
#include "clang/cl.h"
#include "clang/command_line.h"

#include <jansson.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Document {
    Arena *arena;
    json_t *root;
    /* Build systems copy paths and macros byte for byte, and JSON's parser takes only UTF-8. */
    bool is_latin1;
} Document;

static const char *copy_string(const Document *document, const json_t *value)
{
    if (!json_is_string(value))
        return NULL;
    Text text = text_of(json_string_value(value));
    char *copy = text_copy(document->arena, text);
    if (!document->is_latin1)
        return copy;
    char *end = copy;
    while (text.length) {
        uint32_t code;
        size_t length = utf8_decode(text, &code);
        if (code <= UINT8_MAX)
            *end++ = (char)code;
        else
            end = mempcpy(end, text.start, length);
        text = text_after(text, length);
    }
    *end = '\0';
    return copy;
}

/* This and the next return NULL, or what is wrong with the entry. */
static const char *read_arguments(const Document *document, const json_t *object, Words *words)
{
    Arena *arena = document->arena;
    const json_t *arguments = json_object_get(object, "arguments");
    const char *command = copy_string(document, json_object_get(object, "command"));
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *argument = copy_string(document, json_array_get(arguments, i));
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

static const char *read_entry(const Document *document, const json_t *object, const char *folder,
                              Entry *entry)
{
    Arena *arena = document->arena;
    const char *path = copy_string(document, json_object_get(object, "directory"));
    const char *file = copy_string(document, json_object_get(object, "file"));
    if (!file)
        return "has no \"file\"";
    if (!path)
        return "has no \"directory\"";
    const char *problem = read_arguments(document, object, &entry->arguments);
    if (is_cl_command(&entry->arguments)) {
        path = cl_path(arena, path);
        file = cl_path(arena, file);
    }
    entry->directory = path_join(arena, folder, path);
    entry->file = path_join(arena, entry->directory, file);
    return problem;
}

/* Returns NULL, or what is wrong at `place`. */
static const char *load(Document *document, const char *path, FilePlace *place)
{
    Arena *arena = document->arena;
    Arena scratch = arena_beside(arena);
    Text text;
    json_error_t error;
    const char *problem = file_read_text(&scratch, path, SOURCES_SIZE_LIMIT, &text);
    if (problem) {
        const char *advice = "; CMake writes one if it is given -DCMAKE_EXPORT_COMPILE_COMMANDS=ON";
        problem = format_text(arena, "cannot read the compilation database: %s%s", problem,
                              access(path, F_OK) == 0 ? "" : advice);
    } else {
        text = text_after_byte_order_mark(text);
        document->root = json_loadb(text.start, text.length, 0, &error);
        if (!document->root && json_error_code(&error) == json_error_invalid_utf8) {
            document->is_latin1 = true;
            text = utf8_from_latin1(&scratch, text);
            document->root = json_loadb(text.start, text.length, 0, &error);
        }
        if (!document->root) {
            place->line = error.line > 0 ? (uint32_t)error.line : 1;
            place->column = error.column > 0 ? (uint32_t)error.column : 1;
            problem = format_text(arena, "the compilation database is not JSON: %s", error.text);
        } else if (!json_array_size(document->root)) {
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
    Document document = {.arena = arena};
    const char *problem = load(&document, path, &place);
    if (problem)
        visitor->failure(visitor->context, FAILURE_OF_TOOL, place, problem);
    for (size_t i = 0; i < json_array_size(document.root); i++) {
        Entry entry = {0};
        const char *fault = read_entry(&document, json_array_get(document.root, i), folder, &entry);
        if (fault)
            visitor->failure(visitor->context, FAILURE_OF_TOOL, place,
                             format_text(arena, "entry %zu %s", i + 1, fault));
        else
            PUSH(arena, &database->entries, entry);
    }
    json_decref(document.root);
    return !problem;
}
