/* The site's comments and directives are copied, and each instruction goes into the slot of the
 * line that it was written on. */
#include "write/msvc/statement.h"

#include "base/c_string.h"
#include "base/search.h"

typedef struct SiteWriter {
    Buffer output;
    const MsvcSite *site;
    const char *remains; /* not yet copied; the output ends in a slot */
    uint32_t line;
} SiteWriter;

/* Moves to the next slot, unless there is none up to that line. */
static bool advance(SiteWriter *writer, uint32_t last_line)
{
    const char *slot = strchr(writer->remains, MSVC_SLOT);
    if (!slot)
        return false;
    Text passed = text_between(writer->remains, slot);
    uint32_t line = writer->line + (uint32_t)text_count(passed, '\n');
    if (line > last_line)
        return false;
    buffer_add(&writer->output, passed);
    writer->remains = slot + 1;
    writer->line = line;
    return true;
}

/* Zero for an instruction that comes from elsewhere, such as a macro. */
static uint32_t source_line(const SiteWriter *writer, const Statement *statement, size_t offset)
{
    const Literal *template = &statement->template;
    size_t count;
    COUNT_WHILE(count, template->runs.count, template->runs.items[count].offset <= offset);
    FilePlace place = count ? template->runs.items[count - 1].place : (FilePlace){0};
    bool is_here = place.file && strcmp(place.file, writer->site->place.file) == 0 &&
                   place.line >= writer->site->place.line;
    return is_here ? place.line : 0;
}

static void write_template(SiteWriter *writer, const Statement *statement, bool is_alone)
{
    Buffer *output = &writer->output;
    Text template = statement->template.text;
    bool was_here = true;
    if (!template.length)
        buffer_add(output, text_of("\"\""));
    for (Text rest = template; rest.length;) {
        Text line = text_split(&rest, '\n');
        while (text_strip_prefix(&line, "\t"))
            continue;
        uint32_t wanted = source_line(writer, statement, (size_t)(line.start - template.start));
        while (advance(writer, wanted))
            continue;
        if (is_alone && was_here && !wanted)
            advance(writer, UINT32_MAX);
        was_here = wanted != 0;
        if (output->bytes.items[output->bytes.count - 1] == '"')
            buffer_add_char(output, ' ');
        buffer_add_c_string(output,
                            text_of(format_text(output->arena, "%.*s\n", TEXT_ARGUMENTS(line))));
    }
}

static void write_operands(Buffer *output, const MsvcTranslation *translation, size_t first,
                           size_t end)
{
    buffer_add(output, text_of(" :"));
    for (size_t i = first; i < end; i++) {
        const StatementOperand *operand = &translation->statement.operands.items[i];
        buffer_add(output, text_of(i > first ? ", " : " "));
        if (operand->name)
            buffer_format(output, "[%s] ", operand->name);
        buffer_format(output, "\"%s\"(%s)", operand->constraint, translation->expressions.items[i]);
    }
}

/* Compilers assume "cc" in such a statement. It stands first so that any other can be left out. */
static void write_clobbers(SiteWriter *writer, const MsvcTranslation *translation)
{
    Buffer *output = &writer->output;
    buffer_add(output, text_of(" : \"cc\""));
    EACH (const Clobbered, clobber, translation->clobbers)
        if (!clobber->condition)
            buffer_format(output, ", \"%s\"", clobber->name);
    const char *open = NULL;
    EACH (const Clobbered, clobber, translation->clobbers) {
        if (!clobber->condition)
            continue;
        if (!open || strcmp(open, clobber->condition) != 0)
            buffer_format(output, "%s\n#if %s\n", open ? "\n#endif" : "", clobber->condition);
        open = clobber->condition;
        buffer_format(output, ", \"%s\"", clobber->name);
    }
    if (open)
        buffer_format(output, "\n#endif\n#line %u\n", writer->line);
}

static void write_contract(SiteWriter *writer, const MsvcTranslation *translation)
{
    const Statement *statement = &translation->statement;
    write_operands(&writer->output, translation, 0, statement->output_count);
    write_operands(&writer->output, translation, statement->output_count,
                   statement->operands.count);
    write_clobbers(writer, translation);
    for (size_t i = 0; i < statement->labels.count; i++)
        buffer_format(&writer->output, "%s %s", i ? "," : " :", statement->labels.items[i]);
}

static void write_statement(SiteWriter *writer, const MsvcTranslation *translation, bool is_last)
{
    const Statement *statement = &translation->statement;
    buffer_format(&writer->output, "__asm__%s%s(", statement->is_volatile ? " __volatile__" : "",
                  statement->is_goto ? " goto" : "");
    write_template(writer, statement, writer->site->runs.count == 1);
    while (is_last && advance(writer, UINT32_MAX))
        continue;
    if (statement->kind == STATEMENT_EXTENDED)
        write_contract(writer, translation);
    buffer_add(&writer->output, text_of(");"));
}

Text msvc_write_kept(Arena *arena, const char *name, const Words *kept)
{
    Buffer output = {.arena = arena};
    buffer_format(
        &output, " static const volatile void *const inlay_kept_%s[] __attribute__((__used__)) = {",
        name);
    for (size_t i = 0; i < kept->count; i++)
        buffer_format(&output, "%s__extension__(const volatile void *)&%s", i ? ", " : "",
                      kept->items[i]);
    buffer_add(&output, text_of("};"));
    return buffer_text(&output);
}

static void write_run(SiteWriter *writer, const MsvcRun *run, const MsvcTranslation *translation)
{
    Buffer *output = &writer->output;
    bool has_braces = translation->sets_result || translation->preparation.count ||
                      translation->absence_checks.count;
    buffer_format(output, "%s%s%s", run->before, *run->before ? " " : "", has_braces ? "{ " : "");
    if (translation->sets_result)
        buffer_format(output,
                      strpbrk(run->result_spelling, "([") ? "__typeof__(%s) %s; " : "%s %s; ",
                      run->result_spelling, MSVC_RESULT_NAME);
    EACH (const char *, line, translation->preparation)
        buffer_format(output, "%s ", *line);
    write_statement(writer, translation,
                    run == &writer->site->runs.items[writer->site->runs.count - 1]);
    EACH (const AbsenceCheck, check, translation->absence_checks)
        buffer_format(output, "\n#if %s\n%s\n#endif\n#line %u\n", check->condition,
                      check->statement, writer->line);
    if (translation->sets_result)
        buffer_add(output, text_of(" return " MSVC_RESULT_NAME ";"));
    if (has_braces)
        buffer_add(output, text_of(" }"));
}

Text msvc_write_site(Arena *arena, const MsvcSite *site, const MsvcTranslation *translations)
{
    SiteWriter writer = {{.arena = arena}, site, site->remains, site->place.line};
    advance(&writer, UINT32_MAX);
    for (size_t i = 0; i < site->runs.count; i++)
        write_run(&writer, &site->runs.items[i], &translations[i]);
    buffer_add(&writer.output, text_of(site->after));
    while (advance(&writer, UINT32_MAX))
        continue;
    buffer_add(&writer.output, text_of(writer.remains));
    return buffer_text(&writer.output);
}
