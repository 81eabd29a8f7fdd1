#include "write/report.h"

#include "write/json_values.h"

static json_t *finding_of(Arena *arena, const PlacedFinding *placed)
{
    const Finding *finding = &placed->finding;
    json_t *fixes = finding->fix ? json_pack("[{s:o}]", "message", string_of(arena, finding->fix))
                                 : json_array();
    json_t *object = json_pack("{s:s, s:s}", "rule", rule_name(finding->rule), "severity",
                               severity_name(rule_severity(finding->rule)));
    return merge(merge(object, place_of(arena, placed->place)),
                 json_pack("{s:o, s:o, s:o, s:o}", "message", string_of(arena, finding->message),
                           "consequence", string_of(arena, finding->consequence), "used_at",
                           placed->use.file ? place_of(arena, placed->use) : json_null(), "fixes",
                           fixes));
}

bool report_print_json(const Report *report, FILE *out)
{
    Arena *arena = report->arena;
    json_t *findings = json_array();
    json_t *failures = json_array();
    int lost = 0;
    EACH (const PlacedFinding, placed, report->findings)
        lost |= json_array_append_new(findings, finding_of(arena, placed));
    EACH (const Trouble, trouble, report->troubles)
        lost |= json_array_append_new(
            failures, merge(place_of(arena, trouble->place),
                            json_pack("{s:o}", "message", string_of(arena, trouble->message))));
    json_t *root = json_pack(
        "{s:I, s:I, s:I, s:I, s:I, s:o, s:o}", "statements", (json_int_t)report->statements,
        "analysed", (json_int_t)report->analysed, "without_contract",
        (json_int_t)report->without_contract, "trusted_calls", (json_int_t)report->trusted, "files",
        (json_int_t)report->files, "findings", findings, "failures", failures);
    bool is_whole = root && !lost;
    if (is_whole) {
        json_dumpf(root, out, JSON_INDENT(2));
        fputc('\n', out);
    }
    json_decref(root);
    return is_whole;
}
