/* Writes a `.switch` as a table with a row for each case, and code that serves every row with no
 * branch. It copies the row's bytes; rewrites each word that has bit fields, which a multiplication
 * by a column puts in place; and stores each whole field where a column says. What a case does not
 * need is multiplied by zero, or stored past its end. A column on which all the cases that need it
 * agree is no column, but a constant. */
#include "write/template/switch.h"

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
    Column *sizes = fill_case_table(&choice);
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
