/* A report as a SARIF 2.1.0 log, for code review services and editors. Findings are its results,
 * and files that could not be checked are notifications of its one invocation. */
#include "write/report/report.h"

#include "write/report/explanation.h"
#include "write/report/identity.h"
#include "write/report/json_values.h"

#include <inttypes.h>

#define SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define BASE_ID "SRCROOT"

/* Single braces would be placeholders. */
static json_t *message_of(Arena *arena, const char *text)
{
    Buffer escaped = {.arena = arena};
    buffer_add_doubling(&escaped, text, "{}");
    return json_pack("{s:o}", "text", string_of(arena, buffer_text(&escaped).start));
}

static const char *uri_of(Arena *arena, const char *path)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyz0123456789-._~/";
    Buffer uri = {.arena = arena};
    if (*path == '/')
        buffer_add(&uri, text_of("file://"));
    for (; *path; path++)
        buffer_format(&uri, strchr(plain, lower_case(*path)) ? "%c" : "%%%02X",
                      (unsigned char)*path);
    return buffer_text(&uri).start;
}

static json_t *artifact_of(Arena *arena, const char *file)
{
    return json_pack("{s:s, s:s*}", "uri", uri_of(arena, file), "uriBaseId",
                     *file == '/' ? NULL : BASE_ID);
}

/* inlay counts bytes, and SARIF the UTF-16 code units that follow any byte order mark. Where the
 * line could not be read, each byte is taken for a unit. */
static json_int_t column_after(Arena *arena, Text line, size_t offset)
{
    enum {
        FIRST_LEAD_OF_FOUR = 0xf0
    };
    Text before = {line.start, offset < line.length ? offset : line.length};
    size_t units = offset - before.length;
    before = text_after_byte_order_mark(before);
    json_t *unicode = string_of(arena, text_copy(arena, before));
    for (const char *byte = json_string_value(unicode); byte && *byte; byte++)
        units += ((*byte & 0xc0) != 0x80) + ((unsigned char)*byte >= FIRST_LEAD_OF_FOUR);
    json_decref(unicode);
    return (json_int_t)units + 1;
}

static json_t *region_of(Lines *lines, FilePlace place)
{
    Arena *arena = lines->sources.arena;
    json_t *region = json_pack("{s:I}", "startLine", (json_int_t)place.line);
    if (!place.column)
        return region;
    Text line = line_at(lines, place);
    size_t start = place.column - 1;
    size_t end = start + (place.length ? place.length : 1);
    return merge(region, json_pack("{s:I, s:I}", "startColumn", column_after(arena, line, start),
                                   "endColumn", column_after(arena, line, end)));
}

static json_t *location_of(Lines *lines, FilePlace place)
{
    json_t *physical =
        json_pack("{s:o}", "artifactLocation", artifact_of(lines->sources.arena, place.file));
    if (place.line)
        physical = merge(physical, json_pack("{s:o}", "region", region_of(lines, place)));
    return json_pack("{s:o}", "physicalLocation", physical);
}

/* What a result and a notification have in common. SARIF's levels have the severities' names. */
static json_t *entry_of(Lines *lines, Severity severity, const char *message, FilePlace place)
{
    return json_pack("{s:s, s:o, s:o}", "level", severity_name(severity), "message",
                     message_of(lines->sources.arena, message), "locations",
                     place.file ? json_pack("[o]", location_of(lines, place)) : json_array());
}

/* Editors go by lines and columns, and other tools by bytes, so the region has both. */
static json_t *replacement_of(Lines *lines, const Edit *edit)
{
    Arena *arena = lines->sources.arena;
    json_t *region = json_pack("{s:I, s:I}", "byteOffset", (json_int_t)edit->offset, "byteLength",
                               (json_int_t)edit->length);
    FilePlace start = place_at_offset(lines, edit->file, edit->offset);
    FilePlace end = place_at_offset(lines, edit->file, edit_end(edit));
    if (start.line && end.line)
        region =
            merge(region, json_pack("{s:I, s:I, s:I, s:I}", "startLine", (json_int_t)start.line,
                                    "startColumn",
                                    column_after(arena, line_at(lines, start), start.column - 1),
                                    "endLine", (json_int_t)end.line, "endColumn",
                                    column_after(arena, line_at(lines, end), end.column - 1)));
    return json_pack("{s:o, s:{s:o}}", "deletedRegion", region, "insertedContent", "text",
                     string_of(arena, edit->text));
}

static json_t *fix_of(Lines *lines, const PlacedFinding *placed)
{
    Arena *arena = lines->sources.arena;
    json_t *changes = json_array();
    for (Edits rest = placed->edits; rest.count;) {
        Edits edits = edits_take_file(&rest);
        json_t *replacements = json_array();
        EACH (const Edit, edit, edits)
            replacements = append(replacements, replacement_of(lines, edit));
        changes = append(changes, json_pack("{s:o, s:o}", "artifactLocation",
                                            artifact_of(arena, edits.items->file), "replacements",
                                            replacements));
    }
    const char *advice = placed->finding.fix ? placed->finding.fix : "repair the statement";
    return json_pack("{s:o, s:o}", "description", message_of(arena, advice), "artifactChanges",
                     changes);
}

static json_t *result_of(Lines *lines, const PlacedFinding *placed)
{
    Arena *arena = lines->sources.arena;
    const Finding *finding = &placed->finding;
    const char *message = finding->message;
    if (finding->consequence)
        message = format_text(arena, "%s: %s", message, finding->consequence);
    if (finding->fix)
        message = format_text(arena, "%s. Fix: %s", message, finding->fix);
    json_t *result = merge(
        json_pack("{s:s, s:i}", "ruleId", rule_name(finding->rule), "ruleIndex", finding->rule),
        entry_of(lines, finding_severity(finding), message, placed->place));
    if (placed->edits.count)
        result = merge(result, json_pack("{s:[o]}", "fixes", fix_of(lines, placed)));
    if (!placed->use.file)
        return result;
    json_t *use = merge(location_of(lines, placed->use),
                        json_pack("{s:o}", "message", message_of(arena, "used here")));
    return merge(result, json_pack("{s:[o]}", "relatedLocations", use));
}

/* FNV-1a. Services store it, so unlike text_hash it is the same on every host and in every release.
 */
static uint64_t lasting_hash(const char *text)
{
    const uint64_t offset_basis = 0xcbf29ce484222325;
    const uint64_t prime = 0x100000001b3;
    uint64_t hash = offset_basis;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * prime;
    return hash;
}

/* Findings that are alike are numbered from the top of their file. */
static json_t *fingerprints_of(Arena *arena, Map *counts, const char *identity)
{
    void **slot = map_slot(arena, counts, text_of(identity));
    size_t *count = *slot = *slot ? *slot : NEW(arena, size_t);
    return json_pack("{s:{s:s}}", "partialFingerprints", "inlayIdentity/v1",
                     format_text(arena, "%016" PRIx64 ":%zu", lasting_hash(identity), ++*count));
}

static json_t *results_of(Lines *lines, const Report *report)
{
    Arena *arena = report->arena;
    const char *folder = identity_folder(arena, "");
    Map counts = {0};
    json_t *results = json_array();
    EACH (const PlacedFinding, placed, report->findings) {
        json_t *fingerprints = fingerprints_of(arena, &counts, identify(lines, folder, placed));
        results = append(results, merge(result_of(lines, placed), fingerprints));
    }
    return results;
}

/* Viewers wrap a paragraph for themselves. */
static const char *unwrapped(Arena *arena, Text paragraph)
{
    char *copy = text_copy(arena, paragraph);
    for (char *end = strchr(copy, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
    return copy;
}

static json_t *descriptor_of(Arena *arena, Rule rule)
{
    Explanation explanation = explanation_of(arena, rule);
    const char *summary = unwrapped(arena, explanation.summary);
    const char *full = format_text(arena, "%s %s", summary, unwrapped(arena, explanation.detail));
    const char *help =
        format_text(arena, "%s For examples, run `inlay explain %s`.", full, rule_name(rule));
    return json_pack("{s:s, s:o, s:o, s:o, s:{s:s}}", "id", rule_name(rule), "shortDescription",
                     message_of(arena, summary), "fullDescription", message_of(arena, full), "help",
                     message_of(arena, help), "defaultConfiguration", "level",
                     severity_name(rule_severity(rule)));
}

static json_t *tool_of(Arena *arena)
{
    json_t *rules = json_array();
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        rules = append(rules, descriptor_of(arena, rule));
    return json_pack("{s:{s:s, s:s, s:o}}", "driver", "name", "inlay", "version", INLAY_VERSION,
                     "rules", rules);
}

static json_t *invocation_of(Lines *lines, const Report *report)
{
    json_t *notifications = json_array();
    EACH (const Trouble, trouble, report->troubles)
        notifications = append(notifications,
                               entry_of(lines, SEVERITY_ERROR, trouble->message, trouble->place));
    EACH (const Trouble, warning, report->warnings)
        notifications = append(notifications,
                               entry_of(lines, SEVERITY_WARNING, warning->message, warning->place));
    return json_pack("{s:b, s:o}", "executionSuccessful", report->troubles.count == 0,
                     "toolExecutionNotifications", notifications);
}

/* The URI of a base must end in one slash. */
static json_t *bases_of(Arena *arena)
{
    return json_pack("{s:{s:s}}", BASE_ID, "uri", uri_of(arena, identity_folder(arena, "")));
}

bool report_print_sarif(const Report *report, FILE *out)
{
    Arena *arena = report->arena;
    Lines lines = {.sources = {.arena = arena}};
    json_t *run = json_pack("{s:o, s:[o], s:o, s:s, s:o}", "tool", tool_of(arena), "invocations",
                            invocation_of(&lines, report), "originalUriBaseIds", bases_of(arena),
                            "columnKind", "utf16CodeUnits", "results", results_of(&lines, report));
    return print_document(
        json_pack("{s:s, s:s, s:[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs", run), out);
}
