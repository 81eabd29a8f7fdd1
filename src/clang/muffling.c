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

Text unmuffled(Arena *arena, Text text)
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
