#include "base/edits.h"

#include <stdlib.h>

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int compare_places(const Edit *a, const Edit *b)
{
    int order = strcmp(a->file, b->file);
    order = order ? order : compare_sizes(a->offset, b->offset);
    return order ? order : compare_sizes(a->length, b->length);
}

static int compare_in_order(const void *left, const void *right)
{
    const Edit *a = *(const Edit *const *)left;
    const Edit *b = *(const Edit *const *)right;
    int order = compare_places(a, b);
    return order ? order : (a > b) - (a < b);
}

static bool is_repeat(const Edits *sorted, const Edit *edit)
{
    for (size_t i = sorted->count; i && !compare_places(&sorted->items[i - 1], edit); i--)
        if (strcmp(sorted->items[i - 1].text, edit->text) == 0)
            return true;
    return false;
}

void edits_sort(Arena *arena, Edits *edits)
{
    if (edits->count < 2)
        return;
    const Edit **order = NEW_ARRAY(arena, const Edit *, edits->count);
    for (size_t i = 0; i < edits->count; i++)
        order[i] = &edits->items[i];
    qsort(order, edits->count, sizeof *order, compare_in_order);
    Edits sorted = {0};
    for (size_t i = 0; i < edits->count; i++)
        if (!is_repeat(&sorted, order[i]))
            PUSH(arena, &sorted, *order[i]);
    *edits = sorted;
}

static bool is_same_file(const Edit *a, const Edit *b)
{
    return strcmp(a->file, b->file) == 0;
}

void edits_join(Arena *arena, Edits *edits)
{
    size_t count = 0;
    EACH (const Edit, edit, *edits) {
        Edit *last = count ? &edits->items[count - 1] : NULL;
        if (last && is_same_file(last, edit) && edit_end(last) == edit->offset) {
            last->length += edit->length;
            last->text = format_text(arena, "%s%s", last->text, edit->text);
        } else {
            edits->items[count++] = *edit;
        }
    }
    edits->count = count;
}

static bool is_same_edit(const Edit *a, const Edit *b)
{
    return !compare_places(a, b) && strcmp(a->text, b->text) == 0;
}

bool edits_claim(Arena *arena, Map *claims, const Edits *edits)
{
    ARRAY(Text) taken = {0};
    EACH (const Edit, edit, *edits) {
        for (size_t at = edit->offset; at == edit->offset || at < edit_end(edit); at++) {
            Text byte = text_of(format_text(arena, "%zu %s", at, edit->file));
            void **owner = map_slot(arena, claims, byte);
            if (!*owner) {
                *owner = (void *)edit;
                PUSH(arena, &taken, byte);
            } else if (!is_same_edit(*owner, edit)) {
                EACH (const Text, key, taken)
                    *map_slot(arena, claims, *key) = NULL;
                return false;
            }
        }
    }
    return true;
}

Edits edits_take_file(Edits *rest)
{
    Edits first = {.items = rest->items};
    while (first.count < rest->count && is_same_file(first.items, &first.items[first.count]))
        first.count++;
    *rest = (Edits){.items = rest->items + first.count, .count = rest->count - first.count};
    return first;
}

Text edits_apply(Arena *arena, Text text, const Edits *edits)
{
    Buffer result = {.arena = arena};
    size_t done = 0;
    EACH (const Edit, edit, *edits) {
        buffer_add(&result, (Text){text.start + done, edit->offset - done});
        buffer_add(&result, text_of(edit->text));
        done = edit_end(edit);
    }
    buffer_add(&result, text_after(text, done));
    return buffer_text(&result);
}

size_t edits_origin(const Edits *edits, size_t offset)
{
    EACH (const Edit, edit, *edits) {
        size_t length = strlen(edit->text);
        if (offset < edit->offset)
            break;
        if (offset < edit->offset + length)
            return edit->offset;
        offset = offset - length + edit->length;
    }
    return offset;
}
