#include "write/report/report.h"

#include <stdlib.h>

static const char *keep(const Report *report, const char *text)
{
    return text ? text_copy(report->arena, text_of(text)) : NULL;
}

static bool is_listed(const Report *report, const Finding *finding)
{
    return !finding->is_assumption || report->lists_assumptions;
}

void report_add_finding(Report *report, const PlacedFinding *placed)
{
    PlacedFinding kept = *placed;
    Finding *finding = &kept.finding;
    if (!set_add(report->arena, &report->seen, finding_key(report->arena, finding, kept.place)))
        return;
    report->assumptions += finding->is_assumption;
    if (!is_listed(report, finding))
        return;
    *finding = finding_copy(report->arena, *finding);
    kept.place.file = keep(report, kept.place.file);
    kept.use.file = keep(report, kept.use.file);
    report->by_severity[finding_severity(finding)]++;
    PUSH(report->arena, &report->findings, kept);
}

void report_add_trouble(Report *report, FilePlace place, const char *message)
{
    Finding as_finding = {RULE_COUNT, .subject = message};
    if (!set_add(report->arena, &report->seen, finding_key(report->arena, &as_finding, place)))
        return;
    place.file = keep(report, place.file);
    PUSH(report->arena, &report->troubles, (Trouble){place, keep(report, message)});
}

void report_add_warning(Report *report, FilePlace place, const char *message)
{
    place.file = keep(report, place.file);
    report->by_severity[SEVERITY_WARNING]++;
    PUSH(report->arena, &report->warnings, (Trouble){place, keep(report, message)});
}

void report_hide_finding(Report *report, const PlacedFinding *placed, Hiding hiding)
{
    if (!is_listed(report, &placed->finding))
        return;
    Text key = finding_key(report->arena, &placed->finding, placed->place);
    report->hidden[hiding] += set_add(report->arena, &report->seen_hidden, key);
}

bool report_fails(const Report *report)
{
    return report->by_severity[SEVERITY_ERROR] ||
           (report->fails_on_warning && report->by_severity[SEVERITY_WARNING]);
}

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_findings(const void *left, const void *right)
{
    const PlacedFinding *a = left;
    const PlacedFinding *b = right;
    int order = strcmp(a->place.file ? a->place.file : "", b->place.file ? b->place.file : "");
    order = order ? order : compare_numbers(a->place.line, b->place.line);
    order = order ? order : compare_numbers(a->place.column, b->place.column);
    order = order ? order : compare_numbers(a->finding.rule, b->finding.rule);
    return order ? order : strcmp(a->finding.message, b->finding.message);
}

void report_sort(Report *report)
{
    if (report->findings.count)
        qsort(report->findings.items, report->findings.count, sizeof *report->findings.items,
              compare_findings);
}
