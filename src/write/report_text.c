/* A report as a compiler would print it, with each finding's line taken from its file. */
#include "base/file.h"
#include "write/excerpt.h"
#include "write/report.h"

typedef struct Lines {
    Sources sources;
    Map by_file;
} Lines;

/* Empty if the file cannot be read, as may happen after `#line`. */
static Text line_at(Lines *lines, FilePlace place)
{
    Arena *arena = lines->sources.arena;
    if (!place.file || !place.line)
        return text_of("");
    void **slot = map_slot(arena, &lines->by_file, text_of(place.file));
    Text text;
    if (!*slot && !file_read(arena, place.file, SOURCES_SIZE_LIMIT, &text))
        *slot = (void *)sources_add(&lines->sources, place.file, text);
    return *slot ? sources_line(&lines->sources, *slot, place.line) : text_of("");
}

void report_print_finding(Arena *arena, const PlacedFinding *placed, Text line, FILE *out)
{
    const Finding *finding = &placed->finding;
    FilePlace use = placed->use;
    excerpt_print(out, placed->place, line, severity_name(rule_severity(finding->rule)),
                  format_text(arena, "%s [%s]", finding->message, rule_name(finding->rule)));
    if (finding->consequence)
        excerpt_print_remark(out, placed->place, finding->consequence);
    if (use.file)
        excerpt_print_remark(
            out, placed->place,
            format_text(arena, "note: used at %s:%u:%u", use.file, use.line, use.column));
    if (finding->fix)
        excerpt_print_remark(out, placed->place, format_text(arena, "fix: %s", finding->fix));
}

void report_print_text(const Report *report, FILE *out)
{
    Lines lines = {.sources = {.arena = report->arena}};
    EACH (const PlacedFinding, placed, report->findings)
        report_print_finding(report->arena, placed, line_at(&lines, placed->place), out);
}

void report_print_troubles(const Report *report, FILE *out)
{
    Lines lines = {.sources = {.arena = report->arena}};
    EACH (const Trouble, trouble, report->troubles) {
        FilePlace place = trouble->place;
        Text line = line_at(&lines, place);
        place.file = place.file ? place.file : "inlay";
        excerpt_print(out, place, line, "error", trouble->message);
    }
}

static void print_count(FILE *out, const char *before, size_t count, const char *noun)
{
    fprintf(out, "%s%zu %s%s", before, count, noun, count == 1 ? "" : "s");
}

void report_print_summary(const Report *report, FILE *out)
{
    fprintf(out, "analysed %zu of ", report->analysed);
    print_count(out, "", report->statements, "statement");
    print_count(out, " in ", report->files, "file");
    if (report->without_contract)
        fprintf(out, " (%zu more without a contract)", report->without_contract);
    if (report->trusted)
        fprintf(out, " (%zu with a callee taken on trust)", report->trusted);
    print_count(out, ": ", report->by_severity[SEVERITY_ERROR], "error");
    print_count(out, ", ", report->by_severity[SEVERITY_WARNING], "warning");
    if (report->by_severity[SEVERITY_NOTE])
        print_count(out, ", ", report->by_severity[SEVERITY_NOTE], "note");
    fputs(report->troubles.count ? "; the check is incomplete\n" : "\n", out);
}
