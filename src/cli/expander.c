#include "cli/expander.h"

#include "clang/database.h"

/* The value of an option such as -I, if it is at `at`. */
static const char *option_value(const Words *words, size_t at, const char *option)
{
    Text word = text_of(words->items[at]);
    if (!text_strip_prefix(&word, option))
        return NULL;
    if (!word.length && at + 1 < words->count)
        word = text_of(words->items[at + 1]);
    return word.length ? word.start : NULL;
}

static void add_directories(FileExpander *expander, const Entry *entry, Map *known)
{
    Arena *arena = expander->arena;
    for (size_t i = 0; i < entry->arguments.count; i++) {
        const char *directory = option_value(&entry->arguments, i, "-I");
        directory = directory ? directory : option_value(&entry->arguments, i, "-iquote");
        const char *path = directory ? path_join(arena, entry->directory, directory) : NULL;
        if (path && set_add(arena, known, text_of(path)))
            PUSH(arena, &expander->options.settings.directories, path);
    }
}

static void ignore_failure(void *context, Failure failure, FilePlace place, const char *message)
{
    (void)context, (void)failure, (void)place, (void)message;
}

/* A header is expanded once for all commands, so a function's types are looked for in the
 * directories of every one. Few projects need them, so they are found on first use. */
const ExpansionOptions *expander_options(FileExpander *expander)
{
    const Project *project = expander->project;
    if (expander->is_ready)
        return &expander->options;
    expander->is_ready = true;
    Paths paths = paths_start(expander->arena);
    Entry given = {.directory = paths.home};
    Map known = {0};
    for (size_t i = 0; i < project->flag_count; i++)
        PUSH(expander->arena, &given.arguments, project->flags[i]);
    for (size_t i = 0; i < project->flag_count; i++)
        if (option_value(&given.arguments, i, "-D"))
            PUSH(expander->arena, &expander->options.settings.definitions,
                 option_value(&given.arguments, i, "-D"));
    add_directories(expander, &given, &known);
    EACH (const char *, directory, project->build_dirs) {
        Database database = {0};
        database_read(&paths, *directory, &(ProjectVisitor){.failure = ignore_failure}, &database);
        EACH (const Entry, entry, database.entries)
            add_directories(expander, entry, &known);
    }
    return &expander->options;
}

const Passage *expander_rewrite(void *context, Arena *arena, const char *path, Text text)
{
    Expansion expansion;
    if (!may_need_expansion(text))
        return NULL;
    expand_file(arena, path, text, expander_options(context), &expansion);
    return expansion.is_changed ? expansion.passage : NULL;
}
