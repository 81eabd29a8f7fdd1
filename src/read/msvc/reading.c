/* Has the GNU reader assemble a statement that was made of the block's lines, and blames what goes
 * wrong on the line that each run of its template came from. */
#include "read/msvc/reader.h"

Statement msvc_statement_to_read(const MsvcReader *reader)
{
    static const char *const widest[] = {"__AVX512F__", "__MMX__", "__SSE__"};
    const Statement *origin = &reader->block->origin;
    Statement statement = {msvc_is_naked(reader) ? STATEMENT_BASIC : STATEMENT_EXTENDED,
                           origin->place, .is_volatile = true, .triple = origin->triple};
    APPEND(reader->arena, &statement.labels, reader->translation->statement.labels);
    statement.is_goto = statement.labels.count;
    for (size_t i = 0; i < COUNT_OF(widest); i++)
        PUSH(reader->arena, &statement.settings, (Setting){SETTING_MACRO, widest[i]});
    PUSH(reader->arena, &statement.clobbers, (Clobber){.name = "memory"});
    return statement;
}

const GnuReading *msvc_read_back(const MsvcReader *reader)
{
    const Statement *written = &reader->translation->statement;
    Statement *statement = NEW(reader->arena, Statement);
    *statement = msvc_statement_to_read(reader);
    statement->template = written->template;
    statement->operands = written->operands;
    statement->output_count = written->output_count;
    GnuReading *reading = NEW(reader->arena, GnuReading);
    gnu_read(reader->arena, statement, reading);
    return reading;
}

const LiteralRun *msvc_run_at(const GnuReading *reading, Span span)
{
    const Literal *template = &reading->statement->template;
    span = sources_spelling(&reading->sources, span);
    if (!span.begin || sources_passage(&reading->sources, span.begin) != reading->template)
        return NULL;
    return &template->runs.items[literal_run(template, span.begin - reading->template->start)];
}

static FilePlace place_at(const GnuReading *reading, Span span)
{
    const LiteralRun *run = msvc_run_at(reading, span);
    return run ? run->place : reading->statement->place;
}

void msvc_pass_on(MsvcReader *reader, const GnuReading *reading, Finding finding)
{
    FilePlace place = place_at(reading, finding.span);
    finding.span = (Span){0};
    finding.operand = 0;
    reader->has_failed |= finding.rule == RULE_NOT_ANALYSED;
    PUSH(reader->arena, &reader->translation->findings, (MsvcFinding){place, finding});
}

static void refuse_at(MsvcReader *reader, const GnuReading *reading, Span span, const char *message)
{
    reader->has_failed = true;
    PUSH(reader->arena, &reader->translation->mistakes,
         (MsvcMistake){place_at(reading, span), message});
}

bool msvc_accept_reading(MsvcReader *reader, const GnuReading *reading)
{
    EACH (const Finding, finding, reading->findings) {
        if (finding->rule != RULE_BAD_CONSTRAINT)
            msvc_pass_on(reader, reading, *finding);
        else
            refuse_at(reader, reading, finding->span,
                      finding->consequence ? finding->consequence : finding->message);
    }
    if (reading->blocks.count)
        EACH (const Diagnostic, doubt, reading->blocks.items[0]->doubts.list)
            refuse_at(reader, reading, doubt->span, doubt->message);
    return !reader->has_failed && reading->blocks.count;
}
