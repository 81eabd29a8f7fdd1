/* Turns the cases of a `.switch` into the rows of one table. Whatever some case needs, be it a
 * limit, a field or a link, becomes an action for all, with columns that make it harmless in the
 * others. */
#include "write/template/switch.h"

#include "base/bits.h"
#include "c/lexemes.h"

static Action *find_action(Switch *choice, Actions *actions, const char *key, bool *is_new)
{
    void **slot = map_slot(choice->arena, &actions->by_key, text_of(key));
    *is_new = !*slot;
    if (*is_new) {
        *slot = NEW(choice->arena, Action);
        PUSH(choice->arena, &actions->all, *slot);
    }
    return *slot;
}

static const char *shared_name(const Switch *choice, const char *name)
{
    const char *shared = map_find(&choice->names, text_of(name));
    return shared ? shared : name;
}

const char *with_shared_names(const Switch *choice, const char *expression)
{
    Buffer text = {.arena = choice->arena};
    for (const char *at = expression; *at;) {
        Text word = {at++, 1};
        while (is_word_character(*word.start) && is_word_character(*at))
            at++;
        word = text_between(word.start, at);
        const char *shared = map_find(&choice->names, word);
        buffer_add(&text, shared ? text_of(shared) : word);
    }
    return buffer_text(&text).start;
}

static void write_shared_derived(Switch *choice, const Stencil *stencil, Map *by_expression)
{
    EACH (const Derived, each, stencil->derived) {
        Derived derived = {each->name, with_shared_names(choice, each->expression)};
        void **slot = map_slot(choice->arena, by_expression, text_of(derived.expression));
        if (!*slot) {
            *slot = (void *)derived.name;
            write_derived(choice->writer, &derived);
        }
        *map_slot(choice->arena, &choice->names, text_of(derived.name)) = *slot;
    }
}

static void place_chunks(Switch *choice, const Stencil *stencil, Image *image)
{
    EACH (const Chunk, chunk, stencil->chunks) {
        PUSH(choice->arena, &image->chunks, (PlacedChunk){chunk, image->size});
        for (unsigned i = 0; i < chunk->size; i++)
            image->bytes[image->size++] = (uint8_t)(chunk->bytes >> 8 * i);
    }
    choice->longest = image->size > choice->longest ? image->size : choice->longest;
}

/* A case that has two limits on one value gets two actions, unless they are the same. */
static void add_limit(Switch *choice, size_t row, const Limit *limit)
{
    static const char *const names[] = {"least", "mask", "width", "zeros", "refused"};
    uint64_t mask;
    bool is_masked = limit_mask(limit, &mask);
    uint64_t cells[] = {(uint64_t)limit->least, is_masked ? mask : 0,
                        is_masked ? UINT64_MAX : (uint64_t)limit->most - (uint64_t)limit->least,
                        is_masked ? 0 : low_bits(limit->zero_bits), limit->refused};
    for (unsigned turn = 0; mask || !is_masked || limit->refused; turn++) {
        bool is_new;
        Action *action =
            find_action(choice, &choice->limits,
                        format_text(choice->arena, "%s %u", limit->hole->value, turn), &is_new);
        action->value = limit->hole->value;
        bool is_free = true;
        for (size_t i = 0; i < COUNT_OF(cells); i++) {
            if (is_new)
                action->columns[i] = table_column(&choice->table, names[i]);
            if (is_new && i != LIMIT_LEAST)
                column_default(action->columns[i], i == LIMIT_WIDTH ? UINT64_MAX : 0);
            is_free &=
                !action->columns[i]->is_set[row] || action->columns[i]->cells[row] == cells[i];
        }
        for (size_t i = 0; i < COUNT_OF(cells) && is_free; i++)
            column_set(action->columns[i], row, cells[i]);
        if (is_free)
            return;
    }
}

static void add_demand(Switch *choice, size_t row, const Demand *demand)
{
    bool is_new;
    const char *condition = with_shared_names(choice, demand->condition);
    Action *action = find_action(choice, &choice->demands, condition, &is_new);
    action->value = condition;
    if (is_new)
        column_default(action->columns[0] = table_column(&choice->table, "demands"), 0);
    column_set(action->columns[0], row, 1);
}

/* Whether a plain store can fill it in. */
static bool is_whole(const Chunk *chunk, const StencilField *field)
{
    uint64_t bits = bit_run(field->to, field->count);
    EACH (const StencilField, other, chunk->fields)
        if (other != field && bit_run(other->to, other->count) & bits)
            return false;
    return field->count >= 8 && count_bits(field->count) == 1 && field->to % 8 == 0 &&
           !field->from && !(chunk->bytes & bits);
}

static void add_whole_field(Switch *choice, size_t row, StencilField field, unsigned offset)
{
    for (unsigned turn = 0;; turn++) {
        bool is_new;
        const char *key = format_text(choice->arena, "%s %u %u", field.value, field.count, turn);
        Action *action = find_action(choice, &choice->whole_fields, key, &is_new);
        action->field = field;
        if (is_new)
            column_default(action->columns[0] = table_column(&choice->table, "offset"),
                           choice->longest);
        if (!action->columns[0]->is_set[row]) {
            column_set(action->columns[0], row, offset);
            return;
        }
    }
}

static void add_window(Switch *choice, size_t row, unsigned window, unsigned offset)
{
    bool is_new;
    uint64_t bytes = 0;
    Action *action =
        find_action(choice, &choice->windows, format_text(choice->arena, "%u", window), &is_new);
    if (is_new) {
        action->window = window;
        action->columns[WINDOW_OFFSET] = table_column(&choice->table, "offset");
        action->columns[WINDOW_BYTES] = table_column(&choice->table, "word");
        column_default(action->columns[WINDOW_OFFSET], choice->longest);
    }
    for (unsigned i = 0; i < WORD_BYTES; i++)
        bytes |= (uint64_t)choice->images[row].bytes[offset + i] << 8 * i;
    column_set(action->columns[WINDOW_OFFSET], row, offset);
    column_set(action->columns[WINDOW_BYTES], row, bytes);
}

static void add_bit_field(Switch *choice, size_t row, unsigned window, StencilField field,
                          unsigned to)
{
    bool is_new;
    const char *key =
        format_text(choice->arena, "%u %s %u %u", window, field.value, field.from, field.count);
    Action *action = find_action(choice, &choice->bit_fields, key, &is_new);
    if (is_new) {
        *action = (Action){
            .field = field, .window = window, .columns = {table_column(&choice->table, "place")}};
        column_default(action->columns[0], 0);
    }
    action->field.is_clean &= field.is_clean;
    column_set(action->columns[0], row, action->columns[0]->cells[row] ^ BIT(to));
}

/* Where a case's last window is, and how many it has. */
typedef struct Windows {
    unsigned count;
    unsigned start;
    unsigned end;
} Windows;

/* Adds the bit fields of a chunk that lie within the last window. True if any lie beyond it. */
static bool fill_window(Switch *choice, size_t row, const PlacedChunk *placed, Windows windows)
{
    unsigned first = windows.start > placed->offset ? (windows.start - placed->offset) * 8 : 0;
    unsigned end = windows.end > placed->offset ? (windows.end - placed->offset) * 8 : 0;
    bool has_more = false;
    EACH (const StencilField, whole, placed->chunk->fields) {
        if (is_whole(placed->chunk, whole))
            continue;
        StencilField field = field_between(*whole, first, end);
        field.value = shared_name(choice, whole->value);
        if (field.count)
            add_bit_field(choice, row, windows.count - 1, field,
                          placed->offset * 8 + field.to - windows.start * 8);
        has_more |= whole->to + whole->count > end;
    }
    return has_more;
}

static void add_fields(Switch *choice, size_t row)
{
    Windows windows = {0};
    if (choice->longest <= WORD_BYTES) {
        windows = (Windows){1, 0, WORD_BYTES};
        add_window(choice, row, 0, 0);
    }
    EACH (const PlacedChunk, placed, choice->images[row].chunks) {
        while (fill_window(choice, row, placed, windows)) {
            windows.start = placed->offset > windows.end ? placed->offset : windows.end;
            windows.end = windows.start + WORD_BYTES;
            add_window(choice, row, windows.count++, windows.start);
        }
        EACH (const StencilField, whole, placed->chunk->fields) {
            StencilField field = *whole;
            field.value = shared_name(choice, field.value);
            if (is_whole(placed->chunk, whole))
                add_whole_field(choice, row, field, placed->offset + field.to / 8U);
        }
    }
}

static void add_link(Switch *choice, size_t row, unsigned turn, const PlacedChunk *placed)
{
    static const char *const names[] = {"links", "offset", "kind", "addend", "target", "site"};
    const Chunk *chunk = placed->chunk;
    bool is_new;
    Action *action =
        find_action(choice, &choice->links, format_text(choice->arena, "%u", turn), &is_new);
    uint64_t cells[] = {1,
                        placed->offset + chunk->link_offset,
                        name_number(choice->arena, &choice->kinds, link_kind(choice->arena, chunk)),
                        (uint64_t)chunk->link_addend,
                        name_number(choice->arena, &choice->targets, chunk->link->target),
                        choice->labels.count};
    PUSH(choice->arena, &choice->labels, chunk->link);
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        if (is_new)
            action->columns[i] = table_column(&choice->table, names[i]);
        column_set(action->columns[i], row, cells[i]);
    }
    action->columns[LINK_KIND]->names = &choice->kinds;
    column_default(action->columns[LINK_COUNT], 0);
}

static void add_case(Switch *choice, size_t row)
{
    EACH (const Stencil, stencil, choice->step->cases.items[row].stencils) {
        EACH (const Limit, limit, stencil->limits)
            add_limit(choice, row, limit);
        EACH (const Demand, demand, stencil->demands)
            add_demand(choice, row, demand);
    }
    add_fields(choice, row);
    unsigned links = 0;
    EACH (const PlacedChunk, placed, choice->images[row].chunks)
        if (placed->chunk->link)
            add_link(choice, row, links++, placed);
}

Column *fill_case_table(Switch *choice)
{
    const TemplateStep *step = choice->step;
    Map by_expression = {0};
    Column *sizes = table_column(&choice->table, "size");
    for (size_t row = 0; row < step->cases.count; row++) {
        EACH (const Stencil, stencil, step->cases.items[row].stencils) {
            write_shared_derived(choice, stencil, &by_expression);
            place_chunks(choice, stencil, &choice->images[row]);
        }
        column_set(sizes, row, choice->images[row].size);
        PUSH(choice->arena, &choice->table.images, choice->images[row].bytes);
    }
    choice->table.image_size = choice->longest > WORD_BYTES ? (choice->longest + 15) & ~15U : 0;
    for (size_t row = 0; row < step->cases.count; row++)
        add_case(choice, row);
    return sizes;
}
