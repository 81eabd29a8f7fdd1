/* Writes a `.switch` as a table with a row for each case, and code that serves every row with no
 * branch. It copies the row's bytes; rewrites each word that has bit fields, which a multiplication
 * by a column puts in place; and stores each whole field where a column says. What a case does not
 * need is multiplied by zero, or stored past its end. A column on which all the cases that need it
 * agree is no column, but a constant. */
#include "write/template_writer.h"

#include "base/bits.h"
#include "base/map.h"
#include "c/lexer.h"
#include "write/template_table.h"

/* A case's chunks, joined. */
typedef struct Image {
    uint8_t bytes[UINT8_MAX + WORD_BYTES];
    unsigned size;
    ARRAY(struct PlacedChunk) chunks;
} Image;

typedef struct PlacedChunk {
    const Chunk *chunk;
    unsigned offset;
} PlacedChunk;

/* Something that the code does for every case, and that only some need. */
typedef struct Action {
    const char *value;
    StencilField field;
    unsigned window;
    Column *columns[6];
} Action;

typedef struct Actions {
    Map by_key;
    ARRAY(Action *) all;
} Actions;

typedef struct Switch {
    TemplateWriter *writer;
    Arena *arena;
    const TemplateStep *step;
    CaseTable table;
    Image *images;
    unsigned longest;
    Map names; /* of derived values: the one that stands for all with its expression */
    Actions limits, demands, windows, bit_fields, whole_fields, links;
    ARRAY(const Hole *) labels;
    Words targets;
    Words kinds;
} Switch;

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

static const char *with_shared_names(const Switch *choice, const char *expression)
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

enum {
    LIMIT_LEAST,
    LIMIT_MASK,
    LIMIT_WIDTH,
    LIMIT_ZEROS,
    LIMIT_REFUSED
};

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

enum {
    WINDOW_OFFSET,
    WINDOW_BYTES
};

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

enum {
    LINK_COUNT,
    LINK_OFFSET,
    LINK_KIND,
    LINK_ADDEND,
    LINK_TARGET,
    LINK_SITE
};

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

static const char *cell(Switch *choice, const Action *action, unsigned column)
{
    return column_cell(&choice->table, action->columns[column]);
}

/* The limit on a value, if every case that uses the value has the same one. */
static Limit *common_limit(const Switch *choice, const char *value)
{
    Limit *common = NULL;
    EACH (const TemplateCase, each, choice->step->cases)
        EACH (const Stencil, stencil, each->stencils)
            EACH (Limit, limit, stencil->limits) {
                if (strcmp(limit->hole->value, value) != 0)
                    continue;
                if (common &&
                    (common->least != limit->least || common->most != limit->most ||
                     common->zero_bits != limit->zero_bits || common->refused != limit->refused))
                    return NULL;
                common = limit;
            }
    return common;
}

/* A common limit is tested whatever the case, as constants cost less than columns. So these tests
 * only raise a suspicion, which the case's complaints settle. */
static void write_row_tests(Switch *choice)
{
    TemplateWriter *writer = choice->writer;
    write_line(&writer->out, 0, "uint64_t inlay_wrong = 0;");
    EACH (Action *, each, choice->limits.all) {
        const Action *limit = *each;
        Limit *common = common_limit(choice, limit->value);
        if (common) {
            write_tests(writer, &(Stencil){.limits = {common, 1, 1}});
            continue;
        }
        if (!column_is(limit->columns[LIMIT_MASK], 0))
            write_line(&writer->out, 0, "inlay_wrong |= ((uint64_t)%s - %s) & %s;", limit->value,
                       cell(choice, limit, LIMIT_LEAST), cell(choice, limit, LIMIT_MASK));
        if (!column_is(limit->columns[LIMIT_WIDTH], UINT64_MAX))
            write_line(&writer->out, 0, "inlay_wrong |= (uint64_t)((uint64_t)%s - %s > %s);",
                       limit->value, cell(choice, limit, LIMIT_LEAST),
                       cell(choice, limit, LIMIT_WIDTH));
        if (!column_is(limit->columns[LIMIT_ZEROS], 0))
            write_line(&writer->out, 0, "inlay_wrong |= (uint64_t)%s & %s;", limit->value,
                       cell(choice, limit, LIMIT_ZEROS));
        if (!column_is(limit->columns[LIMIT_REFUSED], 0))
            write_line(&writer->out, 0, "inlay_wrong |= inlay_jit_among(%s, %s);", limit->value,
                       cell(choice, limit, LIMIT_REFUSED));
    }
    EACH (Action *, demand, choice->demands.all)
        write_line(&writer->out, 0, "inlay_wrong |= (uint64_t)!(%s) & %s;", (*demand)->value,
                   cell(choice, *demand, 0));
}

static void write_case_complaints(Switch *choice)
{
    TemplateWriter *writer = choice->writer;
    EACH (const TemplateCase, each, choice->step->cases) {
        size_t before = writer->out.code->count;
        open_brace(&writer->out,
                   format_text(choice->arena, "if (%s == %td)", choice->step->arguments[0],
                               each - choice->step->cases.items));
        EACH (const Stencil, stencil, each->stencils) {
            EACH (Demand, demand, stencil->demands)
                demand->condition = with_shared_names(choice, demand->condition);
            write_complaints(writer, stencil);
        }
        close_brace(&writer->out);
        if (writer->out.code->count == before + 2)
            writer->out.code->count = before;
    }
}

/* A value that is clean in the cases that use it is multiplied by zero in the others. */
static void write_fields(Switch *choice)
{
    EACH (Action *, window, choice->windows.all) {
        StencilFields fields = {0};
        ARRAY(Column *) places = {0};
        EACH (Action *, bits, choice->bit_fields.all) {
            if ((*bits)->window != (*window)->window)
                continue;
            PUSH(choice->arena, &fields, (*bits)->field);
            PUSH(choice->arena, &places, (*bits)->columns[0]);
        }
        write_line(
            &choice->writer->out, 0, "inlay_jit_store(inlay_at + %s, %s);",
            cell(choice, *window, WINDOW_OFFSET),
            table_word(&choice->table, (*window)->columns[WINDOW_BYTES], fields, places.items));
    }
    EACH (Action *, whole, choice->whole_fields.all)
        write_line(&choice->writer->out, 0, "inlay_jit_put(inlay_at + %s, (int64_t)%s, %u);",
                   cell(choice, *whole, 0), (*whole)->field.value, (*whole)->field.count / 8U);
}

static void write_links(Switch *choice)
{
    TemplateWriter *writer = choice->writer;
    if (!choice->labels.count)
        return;
    open_brace(&writer->out, "static const inlay_jit_site inlay_labels[] =");
    EACH (const Hole *, label, choice->labels)
        write_line(&writer->out, (*label)->origin, "%s,",
                   site_initialiser(choice->arena, (*label)->spelling));
    close_initialiser(writer);
    open_brace(&writer->out, "const inlay_label inlay_targets[] =");
    EACH (const char *, target, choice->targets)
        write_line(&writer->out, 0, "%s,", *target);
    close_initialiser(writer);
    EACH (Action *, link, choice->links.all)
        write_line(&writer->out, 0,
                   "inlay_jit_refer_if(inlay_j, (size_t)%s, inlay_at + %s, (unsigned)%s, "
                   "inlay_targets[%s], "
                   "(int64_t)%s, &inlay_labels[%s]);",
                   cell(choice, *link, LINK_COUNT), cell(choice, *link, LINK_OFFSET),
                   cell(choice, *link, LINK_KIND), cell(choice, *link, LINK_TARGET),
                   cell(choice, *link, LINK_ADDEND), cell(choice, *link, LINK_SITE));
}

static void write_row_stores(Switch *choice, Column *sizes)
{
    TemplateWriter *writer = choice->writer;
    open_brace(&writer->out, "static const inlay_jit_site inlay_cases[] =");
    EACH (const TemplateCase, each, choice->step->cases)
        write_line(&writer->out, each->constant.span.begin, "%s,",
                   site_initialiser(choice->arena, each->text));
    close_initialiser(writer);
    write_line(&writer->out, 0,
               "unsigned char *inlay_at = inlay_jit_reserve(inlay_j, %u, %zu, &inlay_cases[%s]);",
               choice->longest, choice->links.all.count, choice->step->arguments[0]);
    if (choice->table.image_size)
        write_line(&writer->out, 0, "memcpy(inlay_at, inlay_row->bytes, sizeof inlay_row->bytes);");
    write_fields(choice);
    write_links(choice);
    write_line(&writer->out, 0, "inlay_jit_advance(inlay_j, inlay_at + %s);",
               column_cell(&choice->table, sizes));
}

/* Returns the column of sizes. */
static Column *make_table(Switch *choice)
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

void write_switch(TemplateWriter *writer, const TemplateStep *step)
{
    Arena *arena = writer->arena;
    size_t count = step->cases.count;
    const char *index = step->arguments[0];
    Switch choice = {
        writer, arena, step, {arena, .rows = count}, .images = NEW_ARRAY(arena, Image, count)};
    for (size_t row = 0; row < count; row++)
        write_line(
            &writer->out, step->cases.items[row].constant.span.begin,
            "INLAY_JIT_ASSERT((int64_t)(%.*s) == %zu, \"this case must have the value %zu\");",
            TEXT_ARGUMENTS(step->cases.items[row].constant.text), row, row);
    Column *sizes = make_table(&choice);
    open_brace(&writer->out,
               format_text(arena, "if (INLAY_JIT_RARELY((uint64_t)%s >= %zu))", index, count));
    const char *complaint =
        format_text(arena, "the index of '%s' must be from 0 to %zu", step->text, count - 1);
    write_line(&writer->out, 0, "inlay_jit_fail(inlay_j, %s, %s);",
               write_site(writer, step->span.begin, complaint), index);
    write_else(&writer->out);

    /* Only the code that reads the table shows which columns it needs. */
    Code *outer = writer->out.code;
    Code reading = {0};
    writer->out.code = &reading;
    write_row_tests(&choice);
    open_brace(&writer->out, "if (INLAY_JIT_RARELY(inlay_wrong))");
    write_case_complaints(&choice);
    close_brace(&writer->out);
    write_row_stores(&choice, sizes); /* harmless after a failure, as nothing is then committed */
    writer->out.code = outer;
    write_table(writer, &choice.table, index);
    APPEND(arena, outer, reading);
    close_brace(&writer->out);
}
