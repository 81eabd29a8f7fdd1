/* Follows every #include that spells out a name, to every file of that name. It evaluates no #if
 * and no macro, and does not know the compiler's own directories. */
#include "launch/scan.h"

#include "clang/paths.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct Scan {
    Arena *arena;
    CompilerFacts guessed;
    Map tried;
    Map visited;
    Words waiting;
} Scan;

static void add_file(Scan *scan, const char *path)
{
    struct stat status;
    if (!set_add(scan->arena, &scan->tried, text_of(path)) || stat(path, &status) != 0)
        return;
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    if (set_add(scan->arena, &scan->visited, (Text){(const char *)identity, sizeof identity}))
        PUSH(scan->arena, &scan->waiting, path);
}

static void add_header(Scan *scan, Text beside, HeaderName header)
{
    if (header.kind == HEADER_COMPUTED)
        return;
    Words paths = header_candidates(scan->arena, &scan->guessed, beside, header);
    EACH (const char *, path, paths)
        add_file(scan, *path);
}

static void add_includes(Scan *scan, Text beside, Text text)
{
    Includes includes = includes_find(scan->arena, text);
    EACH (const Include, include, includes)
        add_header(scan, beside, include->header);
}

static void add_arguments(Scan *scan, const Invocation *invocation)
{
    const char *variable = getenv("CPATH");
    for (Text rest = text_of(variable ? variable : ""); rest.length;)
        PUSH(scan->arena, &scan->guessed.angled, text_copy(scan->arena, text_split(&rest, ':')));
    EACH (const Argument, argument, invocation->arguments)
        if (argument->role == ROLE_DIRECTORY || argument->role == ROLE_SYSTEM_DIRECTORY)
            PUSH(scan->arena, &scan->guessed.angled, argument->value);
    EACH (const Argument, argument, invocation->arguments) {
        if (argument->role == ROLE_SOURCE)
            add_file(scan, argument->value);
        else if (argument->role == ROLE_FORCED_INCLUDE)
            add_header(scan, text_of(""), (HeaderName){HEADER_QUOTED, text_of(argument->value)});
    }
}

bool scan_finds(const Compilation *compilation, bool (*is_wanted)(Text text))
{
    Scan scan = {.arena = compilation->arena};
    add_arguments(&scan, &compilation->invocation);
    Text text = compilation->standard_input;
    if (text.start && is_wanted(text))
        return true;
    if (text.start)
        add_includes(&scan, text_of(""), text);
    /* Fresh memory for each file would cost more than the search. */
    Arena scratch = arena_beside(scan.arena);
    bool is_found = false;
    for (size_t i = 0; !is_found && i < scan.waiting.count; i++) {
        const char *path = scan.waiting.items[i];
        arena_reset(&scratch);
        if (!read_regular_file(&scratch, path, &text))
            continue;
        is_found = is_wanted(text);
        add_includes(&scan, path_directory(path), text);
    }
    arena_free(&scratch);
    return is_found;
}
