#include "base/spelling.h"

enum {
    LONGEST_NAME = 32
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Counts insertions, deletions, substitutions and swaps of neighbours. */
static size_t edit_distance(Text a, Text b)
{
    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t j = 0; j <= b.length; j++)
        cost[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= a.length; i++) {
        char letter = lower_case(a.start[i - 1]);
        cost[i][0] = (uint8_t)i;
        for (size_t j = 1; j <= b.length; j++) {
            size_t best = least(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = least(best, (size_t)cost[i - 1][j - 1] + (letter != lower_case(b.start[j - 1])));
            if (i > 1 && j > 1 && letter == lower_case(b.start[j - 2]) &&
                lower_case(a.start[i - 2]) == lower_case(b.start[j - 1]))
                best = least(best, (size_t)cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.length][b.length];
}

bool suggestion_is_nearer(Suggestion *suggestion, Text name)
{
    Text written = suggestion->written;
    size_t too_far = suggestion->distance ? suggestion->distance - 1 : written.length > 5 ? 3 : 2;
    if (written.length > LONGEST_NAME || name.length > LONGEST_NAME ||
        written.length >= name.length + too_far || name.length >= written.length + too_far)
        return false;
    size_t distance = edit_distance(written, name);
    if (distance < too_far)
        suggestion->distance = distance + 1;
    return distance < too_far;
}

void suggestion_offer(Suggestion *suggestion, const char *name)
{
    if (suggestion_is_nearer(suggestion, text_of(name)))
        suggestion->nearest = name;
}

const char *suggestion_phrase(Arena *arena, const Suggestion *suggestion)
{
    return suggestion->nearest ? format_text(arena, "; did you mean '%s'?", suggestion->nearest)
                               : "";
}
