#include "clang/muffling.h"

/* The groups that hold the warning. Without its quote, a short one could be a subtraction. */
static const char *const groups[] = {"-Wunknown-pragmas", "\"-Wall", "\"-Wmost", "\"-Weverything"};

static const char *find(Text text, const char *part)
{
    return memmem(text.start, text.length, part, strlen(part));
}

bool may_set_target(Text text)
{
    return find(text, "GCC target") || find(text, "GCC\ttarget");
}

/* It has no start if there is nothing to change. */
static Text unmuffled(Arena *arena, Text text)
{
    char *copy = NULL;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        Text rest = text;
        for (const char *at; (at = find(rest, groups[i]));) {
            copy = copy ? copy : text_copy(arena, text);
            copy[strchr(at, 'W') - text.start] = 'X';
            rest = text_between(at + 1, text.start + text.length);
        }
    }
    return (Text){copy, text.length};
}

bool unmuffle(Unit *unit)
{
    if (!unit->worker->may_meet_targets || !unit->job->toolchain->is_gcc || unit->unmuffled.count)
        return false;
    bool has_target = false;
    IncludedFiles files = included_files(unit->arena, unit->translation);
    EACH (const IncludedFile, file, files) {
        Text text = {0};
        text.start = libclang.getFileContents(unit->translation, file->handle, &text.length);
        if (!text.start)
            continue;
        has_target |= may_set_target(text);
        text = unmuffled(unit->arena, text);
        if (!text.start)
            continue;
        const char *path = unit_keep_file(unit, file->handle);
        PUSH(unit->arena, &unit->unmuffled, (struct CXUnsavedFile){path, text.start, text.length});
    }
    /* The handles will not outlast this parse. */
    unit->files = (Map){0};
    return has_target && unit->unmuffled.count;
}
