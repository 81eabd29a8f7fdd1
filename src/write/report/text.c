/* A report as a compiler would print it, with each finding's line taken from its file. */
#include "write/report/excerpt.h"
#include "write/report/lines.h"
#include "write/report/report.h"

void report_print_finding(Arena *arena, const PlacedFinding *placed, Text line, FILE *out)
{
    const Finding *finding = &placed->finding;
    FilePlace use = placed->use;
    excerpt_print(out, placed->place, line, severity_name(finding_severity(finding)),
                  format_text(arena, "%s [%s]", finding->message, rule_name(finding->rule)));
    if (finding->consequence)
        excerpt_print_remark(out, placed->place, finding->consequence);
    if (use.file)
        excerpt_print_remark(
            out, placed->place,
            format_text(arena, "note: used at %s:%u:%u", use.file, use.line, use.column));
    if (finding->fix)
        excerpt_print_remark(out, placed->place, format_text(arena, "fix: %s", finding->fix));
    if (placed->obstacle)
        excerpt_print_remark(out, placed->place,
                             format_text(arena, "not repaired: %s", placed->obstacle));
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
    EACH (const Trouble, warning, report->warnings)
        excerpt_print(out, warning->place, line_at(&lines, warning->place), "warning",
                      warning->message);
    EACH (const Trouble, trouble, report->troubles)
        excerpt_print(out, trouble->place, line_at(&lines, trouble->place), "error",
                      trouble->message);
}

static void print_count(FILE *out, const char *before, size_t count, const char *noun)
{
    fprintf(out, "%s%zu %s%s", before, count, noun, count == 1 ? "" : "s");
}

static void print_hidden(const Report *report, FILE *out)
{
    static const char *const reasons[HIDING_COUNT] = {
        [HIDDEN_IN_SYSTEM_HEADER] = "in system headers",
        [HIDDEN_BY_PATH] = "by path",
        [HIDDEN_BY_COMMENT] = "allowed",
        [HIDDEN_BY_RULE] = "disabled",
        [HIDDEN_BY_BASELINE] = "in the baseline",
    };
    const char *before = "; hidden: ";
    for (Hiding hiding = 0; hiding < HIDING_COUNT; hiding++) {
        if (!report->hidden[hiding])
            continue;
        fprintf(out, "%s%zu %s", before, report->hidden[hiding], reasons[hiding]);
        before = ", ";
    }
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
    if (report->fails_on_warning && report->by_severity[SEVERITY_WARNING])
        fputs(" (fatal with --werror)", out);
    if (report->by_severity[SEVERITY_NOTE])
        print_count(out, ", ", report->by_severity[SEVERITY_NOTE], "note");
    if (report->assumptions && !report->lists_assumptions) {
        print_count(out, "; ", report->assumptions, "assumption");
        fputs(" that --refine lists", out);
    }
    if (report->was_repairing)
        fprintf(out, "; repaired %zu", report->repaired);
    if (report->repairable)
        fprintf(out, "; the diff repairs %zu", report->repairable);
    print_hidden(report, out);
    if (report->stale)
        fprintf(out, "; %zu in the baseline no longer found", report->stale);
    fputs(report->troubles.count ? "; the check is incomplete\n" : "\n", out);
}
