/* A finding's identity is its file, rule, subject and line of text, as compact JSON. It holds no
 * line number, so it outlasts edits around the finding. */
#include "cli/baseline.h"

#include "base/file.h"
#include "write/json_values.h"
#include "write/lines.h"
#include "clang/paths.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    BASELINE_VERSION = 1
};

typedef struct Entry {
    const char *identity;
    json_int_t count;
} Entry;

/* Both paths are resolved, and the folder's ends with a slash. */
static const char *relative_path(Arena *arena, const char *folder, const char *file)
{
    if (*file != '/')
        return file;
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == file[i]; i++)
        if (folder[i] == '/')
            shared = i + 1;
    Buffer path = {.arena = arena};
    for (const char *c = folder + shared; *c; c++)
        if (*c == '/')
            buffer_add(&path, text_of("../"));
    buffer_add(&path, text_of(file + shared));
    return buffer_text(&path).start;
}

static const char *folder_of(Arena *arena, const char *path)
{
    const char *folder =
        path_resolve(arena, format_text(arena, "%.*s.", TEXT_ARGUMENTS(path_directory(path))));
    return strcmp(folder, "/") == 0 ? folder : format_text(arena, "%s/", folder);
}

/* The words of a line with one blank between them, less a macro's closing backslash. */
static const char *plain_line(Arena *arena, Text line)
{
    text_strip_prefix(&line, "\xef\xbb\xbf");
    while (line.length && strchr(" \t\r\\", line.start[line.length - 1]))
        line.length--;
    Buffer plain = {.arena = arena};
    for (size_t i = 0; i < line.length; i++) {
        if (isspace((unsigned char)line.start[i]))
            continue;
        if (plain.bytes.count && isspace((unsigned char)line.start[i - 1]))
            buffer_add_char(&plain, ' ');
        buffer_add_char(&plain, line.start[i]);
    }
    return buffer_text(&plain).start;
}

static const char *identity_of(Arena *arena, const char *file, const char *rule,
                               const char *subject, const char *text)
{
    json_t *object = json_pack("{s:o, s:o, s:o, s:o}", "file", string_of(arena, file), "rule",
                               string_of(arena, rule), "subject", string_of(arena, subject), "text",
                               string_of(arena, text));
    size_t length = json_dumpb(object, NULL, 0, JSON_EMBED);
    if (!length)
        longjmp(*arena->out_of_memory, 1);
    char *identity = NEW_ARRAY(arena, char, length + 1);
    json_dumpb(object, identity, length, JSON_EMBED);
    json_decref(object);
    return identity;
}

static const char *identify(Lines *lines, const char *folder, const PlacedFinding *placed)
{
    Arena *arena = lines->sources.arena;
    const Finding *finding = &placed->finding;
    const char *file = placed->place.file ? path_resolve(arena, placed->place.file) : "";
    return identity_of(arena, relative_path(arena, folder, file), rule_name(finding->rule),
                       finding->subject ? finding->subject : "",
                       plain_line(arena, line_at(lines, placed->place)));
}

static Entry *entry_for(Baseline *baseline, Arena *arena, const char *identity)
{
    void **slot = map_slot(arena, &baseline->counts, text_of(identity));
    if (!*slot)
        *slot = arena_copy(arena, &(Entry){identity, 0}, 1, sizeof(Entry));
    return *slot;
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
        entry_for(baseline, arena, identity_of(arena, file, rule, subject, text))->count += count;
    }
    return NULL;
}

const char *baseline_read(Baseline *baseline, Arena *arena)
{
    Text text;
    const char *reason = file_read(arena, baseline->path, SOURCES_SIZE_LIMIT, &text);
    if (reason)
        return reason;
    text_strip_prefix(&text, "\xef\xbb\xbf");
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
    return strcmp((*(Entry *const *)left)->identity, (*(Entry *const *)right)->identity);
}

const char *baseline_write(Baseline *baseline, const Report *report)
{
    Arena *arena = report->arena;
    Lines lines = {.sources = {.arena = arena}};
    const char *folder = folder_of(arena, baseline->path);
    ARRAY(Entry *) entries = {0};
    baseline->counts = (Map){0};
    EACH (const PlacedFinding, placed, report->findings) {
        Entry *entry = entry_for(baseline, arena, identify(&lines, folder, placed));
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
    const char *folder = folder_of(report->arena, baseline->path);
    size_t kept = 0;
    EACH (const PlacedFinding, placed, report->findings) {
        Entry *entry = map_find(&baseline->counts, text_of(identify(&lines, folder, placed)));
        if (entry && entry->count) {
            entry->count--;
            report->by_severity[rule_severity(placed->finding.rule)]--;
            report->hidden[HIDDEN_BY_BASELINE]++;
        } else {
            report->findings.items[kept++] = *placed;
        }
    }
    report->findings.count = kept;
}
