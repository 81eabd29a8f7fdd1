#include "cli/baseline.h"

#include "base/bits.h"
#include "base/file.h"
#include "write/report/identity.h"
#include "write/report/json_values.h"

#include <stdlib.h>

enum {
    BASELINE_VERSION = 1
};

typedef struct BaselineEntry {
    const char *identity;
    json_int_t count;
} BaselineEntry;

/* An entry as it was read, among those of its file. */
typedef struct Record {
    BaselineEntry *entry;
    const char *rule;
} Record;

typedef ARRAY(Record) Records;

static BaselineEntry *entry_for(Baseline *baseline, Arena *arena, const char *identity)
{
    void **slot = map_slot(arena, &baseline->counts, text_of(identity));
    if (!*slot)
        *slot = arena_copy(arena, &(BaselineEntry){identity, 0}, 1, sizeof(BaselineEntry));
    return *slot;
}

static void add_record(Baseline *baseline, Arena *arena, const char *file, Record record)
{
    void **slot = map_slot(arena, &baseline->by_file, text_of(text_copy(arena, text_of(file))));
    Records *records = *slot = *slot ? *slot : NEW(arena, Records);
    PUSH(arena, records, record);
}

static const char *read_entries(Baseline *baseline, Arena *arena, const json_t *root)
{
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    const json_t *findings = json_object_get(root, "findings");
    if (version > BASELINE_VERSION)
        return format_text(arena, "it has version %lld, and this inlay reads up to version %d",
                           (long long)version, BASELINE_VERSION);
    if (version < 1 || !json_is_array(findings))
        return "it lacks a \"version\" or a list of \"findings\"";
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const char *file = NULL;
        const char *rule = NULL;
        const char *subject = NULL;
        const char *text = NULL;
        json_int_t count = 0;
        json_error_t error;
        if (json_unpack_ex(json_array_get(findings, i), &error, 0, "{s:s, s:s, s:s, s:s, s:I}",
                           "file", &file, "rule", &rule, "subject", &subject, "text", &text,
                           "count", &count) != 0)
            return format_text(arena, "finding %zu: %s", i + 1, error.text);
        if (count < 1 || count > INT32_MAX)
            return format_text(arena, "finding %zu: the count is out of range", i + 1);
        BaselineEntry *entry =
            entry_for(baseline, arena, identity_of(arena, file, rule, subject, text));
        entry->count += count;
        add_record(baseline, arena, file, (Record){entry, text_copy(arena, text_of(rule))});
    }
    return NULL;
}

const char *baseline_read(Baseline *baseline, Arena *arena)
{
    Text text;
    const char *reason = file_read_text(arena, baseline->path, SOURCES_SIZE_LIMIT, &text);
    if (reason)
        return reason;
    text = text_after_byte_order_mark(text);
    json_error_t error;
    json_t *root = json_loadb(text.start, text.length, JSON_REJECT_DUPLICATES, &error);
    if (!root)
        return format_text(arena, "line %d: %s", error.line, error.text);
    reason = read_entries(baseline, arena, root);
    json_decref(root);
    return reason;
}

static int compare_entries(const void *left, const void *right)
{
    return strcmp((*(BaselineEntry *const *)left)->identity,
                  (*(BaselineEntry *const *)right)->identity);
}

const char *baseline_write(Baseline *baseline, const Report *report)
{
    Arena *arena = report->arena;
    Lines lines = {.sources = {.arena = arena}};
    const char *folder = identity_folder(arena, baseline->path);
    ARRAY(BaselineEntry *) entries = {0};
    *baseline = (Baseline){.path = baseline->path};
    EACH (const PlacedFinding, placed, report->findings) {
        BaselineEntry *entry = entry_for(baseline, arena, identify(&lines, folder, placed));
        if (!entry->count++)
            PUSH(arena, &entries, entry);
    }
    if (entries.count)
        qsort((void *)entries.items, entries.count, sizeof *entries.items, compare_entries);

    /* One entry a line, which suits diffs and merges. */
    Buffer out = {.arena = arena};
    buffer_format(&out, "{\n  \"version\": %d,\n  \"findings\": [", BASELINE_VERSION);
    for (size_t i = 0; i < entries.count; i++)
        buffer_format(&out, "%s\n    {%s, \"count\": %lld}", i ? "," : "",
                      entries.items[i]->identity, (long long)entries.items[i]->count);
    buffer_add(&out, text_of("\n  ]\n}\n"));
    return file_write(arena, baseline->path, buffer_text(&out));
}

void baseline_apply(Baseline *baseline, Report *report)
{
    Lines lines = {.sources = {.arena = report->arena}};
    const char *folder = identity_folder(report->arena, baseline->path);
    size_t kept = 0;
    EACH (const PlacedFinding, placed, report->findings) {
        BaselineEntry *entry =
            map_find(&baseline->counts, text_of(identify(&lines, folder, placed)));
        if (entry && entry->count) {
            entry->count--;
            report->by_severity[finding_severity(&placed->finding)]--;
            report->hidden[HIDDEN_BY_BASELINE]++;
        } else {
            report->findings.items[kept++] = *placed;
        }
    }
    report->findings.count = kept;
}

static bool is_among(uint64_t rules, const char *name)
{
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        if (strcmp(name, rule_name(rule)) == 0)
            return rules & BIT(rule);
    return false;
}

size_t baseline_count_stale(Baseline *baseline, Arena *arena, const Words *files, uint64_t idle)
{
    const char *folder = identity_folder(arena, baseline->path);
    size_t stale = 0;
    EACH (const char *const, file, *files) {
        /* As JSON holds it, which differs for a name that is not UTF-8. */
        json_t *name = string_of(arena, identity_file(arena, folder, *file));
        const Records *records =
            name ? map_find(&baseline->by_file, text_of(json_string_value(name))) : NULL;
        json_decref(name);
        for (size_t i = 0; records && i < records->count; i++) {
            if (!is_among(idle, records->items[i].rule))
                stale += (size_t)records->items[i].entry->count;
            records->items[i].entry->count = 0;
        }
    }
    return stale;
}
