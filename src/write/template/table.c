/* Keeps the columns of a `.switch`, and writes them as an array of structures with the narrowest
 * members that hold them. */
#include "write/template/table.h"

#include "base/bits.h"

Column *table_column(CaseTable *table, const char *name)
{
    Column *column = NEW(table->arena, Column);
    *column = (Column){format_text(table->arena, "inlay_%s%zu", name, table->columns.count),
                       table->rows, NEW_ARRAY(table->arena, uint64_t, table->rows),
                       .is_set = NEW_ARRAY(table->arena, bool, table->rows)};
    PUSH(table->arena, &table->columns, column);
    return column;
}

void column_set(Column *column, size_t row, uint64_t value)
{
    column->cells[row] = value;
    column->is_set[row] = true;
}

void column_default(Column *column, uint64_t value)
{
    for (size_t row = 0; row < column->rows && !column->has_default; row++)
        if (!column->is_set[row])
            column->cells[row] = value;
    column->has_default = true;
}

bool column_is(const Column *column, uint64_t value)
{
    for (size_t row = 0; row < column->rows; row++)
        if ((column->is_set[row] || column->has_default) && column->cells[row] != value)
            return false;
    return true;
}

static const char *cell_text(Arena *arena, const Column *column, uint64_t value)
{
    return column->names ? column->names->items[value] : signed_literal(arena, (int64_t)value);
}

const char *column_cell(const CaseTable *table, Column *column)
{
    size_t row = 0;
    while (!column->is_set[row])
        row++;
    if (column_is(column, column->cells[row]))
        return format_text(table->arena, "(uint64_t)(%s)",
                           cell_text(table->arena, column, column->cells[row]));
    column->is_read = true;
    return format_text(table->arena, "(uint64_t)inlay_row->%s", column->name);
}

static const char *add_spread(CaseTable *table, StencilFields fields, Column *const *places,
                              const char *value)
{
    unsigned length = spread_length(fields, value);
    SpreadColumn spread = {length, NEW_ARRAY(table->arena, uint64_t, table->rows *length)};
    for (size_t i = 0; i < fields.count; i++)
        for (size_t row = 0; row < table->rows && strcmp(fields.items[i].value, value) == 0; row++)
            spread_add(spread.entries + row * length, length, &fields.items[i],
                       places[i]->cells[row]);
    PUSH(table->arena, &table->spreads, spread);
    return format_text(table->arena, "inlay_row->inlay_spread%zu[%s & %u]",
                       table->spreads.count - 1, value, length - 1);
}

const char *table_word(CaseTable *table, Column *constant, StencilFields fields,
                       Column *const *places)
{
    Buffer terms = {.arena = table->arena};
    Buffer spreads = terms; /* joined before they are widened */
    size_t first_spread = table->spreads.count;
    for (size_t i = 0; i < fields.count; i++) {
        const StencilField *field = &fields.items[i];
        if (!spread_length(fields, field->value))
            buffer_format(&terms, " ^ (%s * %s)", field_bits(table->arena, field),
                          column_cell(table, places[i]));
        else if (is_first_of_its_value(fields, i))
            buffer_format(&spreads, " ^ %s", add_spread(table, fields, places, field->value));
    }
    if (!spreads.bytes.count)
        return format_text(table->arena, "%s%s", column_cell(table, constant),
                           buffer_text(&terms).start);
    /* The constant comes with the first spread, for no load of its own. */
    const SpreadColumn *first = &table->spreads.items[first_spread];
    for (size_t i = 0; i < table->rows * first->length; i++)
        first->entries[i] ^= constant->cells[i / first->length];
    return format_text(table->arena, "(uint64_t)(0u%s)%s", buffer_text(&spreads).start,
                       buffer_text(&terms).start);
}

size_t name_number(Arena *arena, Words *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return i;
    PUSH(arena, names, name);
    return names->count - 1;
}

void close_initialiser(TemplateWriter *writer)
{
    writer->out.depth--;
    write_line(&writer->out, 0, "};");
}

/* Of a signed member. */
static unsigned column_bits(const Column *column)
{
    unsigned bits = column->names ? 16 : 8;
    for (size_t row = 0; row < column->rows; row++)
        while (!fits_signed((int64_t)column->cells[row], bits))
            bits *= 2;
    return bits;
}

static void write_row(TemplateWriter *writer, const CaseTable *members, size_t row)
{
    Buffer text = {.arena = writer->arena};
    for (unsigned i = 0; i < members->image_size; i++)
        buffer_format(&text, "%s0x%02x%s", i ? ", " : ", {", members->images.items[row][i],
                      i + 1 == members->image_size ? "}" : "");
    EACH (const SpreadColumn, spread, members->spreads)
        buffer_format(&text, ", %s",
                      spread_initialiser(writer->arena, spread->entries + row * spread->length,
                                         spread->length));
    EACH (Column *, column, members->columns)
        buffer_format(&text, ", %s", cell_text(writer->arena, *column, (*column)->cells[row]));
    write_line(&writer->out, 0, "{%s},", buffer_text(&text).start + strlen(", "));
}

void write_table(TemplateWriter *writer, const CaseTable *table, const char *index)
{
    CaseTable members = *table;
    memset(&members.columns, 0, sizeof members.columns);
    for (unsigned bits = WORD_BITS; bits >= 8; bits /= 2)
        EACH (Column *, column, table->columns)
            if ((*column)->is_read && column_bits(*column) == bits)
                PUSH(writer->arena, &members.columns, *column);
    if (!members.columns.count && !members.spreads.count && !members.image_size)
        return;
    open_brace(&writer->out, "static const struct inlay_case");
    if (members.image_size)
        write_line(&writer->out, 0, "unsigned char bytes[%u];", members.image_size);
    EACH (const SpreadColumn, spread, members.spreads)
        write_line(&writer->out, 0, "uint%u_t inlay_spread%td[%u];",
                   spread_bits(spread->entries, table->rows * spread->length),
                   spread - members.spreads.items, spread->length);
    EACH (Column *, column, members.columns)
        write_line(&writer->out, 0, "int%u_t %s;", column_bits(*column), (*column)->name);
    writer->out.depth--;
    open_brace(&writer->out, "} inlay_rows[] =");
    for (size_t row = 0; row < table->rows; row++)
        write_row(writer, &members, row);
    close_initialiser(writer);
    write_line(&writer->out, 0, "const struct inlay_case *inlay_row = &inlay_rows[%s];", index);
    write_line(&writer->out, 0, "INLAY_JIT_KEEP(inlay_row, %s);", index);
}
