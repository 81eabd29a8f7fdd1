/* A report as one JSON document. */
#include "write/report/report.h"

#include "write/report/json_values.h"

static json_t *fixes_of(Arena *arena, const PlacedFinding *placed)
{
    const char *message = placed->finding.fix;
    if (!message && !placed->edits.count)
        return json_array();
    json_t *edits = json_array();
    EACH (const Edit, edit, placed->edits)
        edits = append(edits,
                       json_pack("{s:o, s:I, s:I, s:o}", "file", string_of(arena, edit->file),
                                 "offset", (json_int_t)edit->offset, "length",
                                 (json_int_t)edit->length, "text", string_of(arena, edit->text)));
    return json_pack("[{s:o, s:o}]", "message", string_of(arena, message), "edits", edits);
}

static json_t *finding_of(Arena *arena, const PlacedFinding *placed)
{
    const Finding *finding = &placed->finding;
    json_t *fixes = fixes_of(arena, placed);
    json_t *object = json_pack("{s:s, s:s}", "rule", rule_name(finding->rule), "severity",
                               severity_name(finding_severity(finding)));
    if (placed->obstacle)
        object =
            merge(object, json_pack("{s:o}", "not_repaired", string_of(arena, placed->obstacle)));
    return merge(merge(object, place_of(arena, placed->place)),
                 json_pack("{s:o, s:o, s:o, s:o}", "message", string_of(arena, finding->message),
                           "consequence", string_of(arena, finding->consequence), "used_at",
                           placed->use.file ? place_of(arena, placed->use) : json_null(), "fixes",
                           fixes));
}

static json_t *trouble_of(Arena *arena, const Trouble *trouble)
{
    return merge(place_of(arena, trouble->place),
                 json_pack("{s:o}", "message", string_of(arena, trouble->message)));
}

static json_t *hidden_of(const Report *report)
{
    static const char *const names[HIDING_COUNT] = {
        [HIDDEN_IN_SYSTEM_HEADER] = "system_headers",
        [HIDDEN_BY_PATH] = "path",
        [HIDDEN_BY_COMMENT] = "allowed",
        [HIDDEN_BY_RULE] = "disabled",
        [HIDDEN_BY_BASELINE] = "baseline",
    };
    json_t *counts = json_object();
    for (Hiding hiding = 0; hiding < HIDING_COUNT; hiding++)
        if (report->hidden[hiding])
            counts = merge(counts,
                           json_pack("{s:I}", names[hiding], (json_int_t)report->hidden[hiding]));
    return counts;
}

bool report_print_json(const Report *report, FILE *out)
{
    Arena *arena = report->arena;
    json_t *findings = json_array();
    json_t *failures = json_array();
    json_t *warnings = json_array();
    EACH (const PlacedFinding, placed, report->findings)
        findings = append(findings, finding_of(arena, placed));
    EACH (const Trouble, trouble, report->troubles)
        failures = append(failures, trouble_of(arena, trouble));
    EACH (const Trouble, warning, report->warnings)
        warnings = append(warnings, trouble_of(arena, warning));
    json_t *root =
        json_pack("{s:I, s:I, s:I, s:I, s:I, s:I, s:o, s:o}", "statements",
                  (json_int_t)report->statements, "analysed", (json_int_t)report->analysed,
                  "without_contract", (json_int_t)report->without_contract, "trusted_calls",
                  (json_int_t)report->trusted, "assumptions", (json_int_t)report->assumptions,
                  "files", (json_int_t)report->files, "findings", findings, "failures", failures);
    root = merge(root, json_pack("{s:o, s:o}", "warnings", warnings, "hidden", hidden_of(report)));
    if (report->stale)
        root = merge(root, json_pack("{s:I}", "stale_in_baseline", (json_int_t)report->stale));
    if (report->was_repairing)
        root = merge(root, json_pack("{s:I}", "repaired", (json_int_t)report->repaired));
    return print_document(root, out);
}
