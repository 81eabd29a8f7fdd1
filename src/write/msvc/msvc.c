/* Gathers, for each file of a project, an edit for every block and naked function, and then applies
 * those to the file's text. */
#include "write/msvc/msvc.h"

#include "base/edits.h"
#include "write/msvc/statement.h"
#include "clang/msvc_scan.h"
#include "clang/paths.h"

/* Nothing that a compiler might put before a function's first instruction is wanted. */
static const char naked_attributes[] =
    "__attribute__((__naked__, __no_instrument_function__, __no_stack_protector__))";

typedef struct PortedFile {
    FilePlace first_block;
    Edits edits;   /* one with empty text is of a block that stays as it is */
    Map by_offset; /* their texts */
} PortedFile;

static PortedFile *file_at(const Port *port, const char *path)
{
    return map_find(&port->by_path, text_of(path_resolve(port->arena, path)));
}

static Edit replacement(MsvcExtent extent, const char *text)
{
    return (Edit){"", extent.begin, extent.end - extent.begin, text};
}

static void replace_site(Port *port, const MsvcSite *site, Text text)
{
    Arena *arena = port->arena;
    PortedFile *file = file_at(port, site->place.file);
    if (!file) {
        file = NEW(arena, PortedFile);
        file->first_block = site->place;
        file->first_block.file = text_copy(arena, text_of(site->place.file));
        *map_slot(arena, &port->by_path, text_of(path_resolve(arena, file->first_block.file))) =
            file;
        PUSH(arena, &port->files, file);
    }
    Text key = {arena_copy(arena, &site->begin, 1, sizeof site->begin), sizeof site->begin};
    void **slot = map_slot(arena, &file->by_offset, key);
    if (!*slot) {
        *slot = text_copy(arena, text);
        PUSH(arena, &file->edits, replacement((MsvcExtent){site->begin, site->end}, *slot));
    } else if (!text_is(text, *slot)) {
        report_add_trouble(&port->report, site->place,
                           "this block is read more than once, with different meanings");
    }
}

static bool read_run(Port *port, Arena *scratch, const MsvcFunction *function, const MsvcRun *run,
                     MsvcTranslation *translation)
{
    bool is_read = msvc_read_run(scratch, function, run, translation);
    port->report.statements++;
    port->report.analysed += is_read;
    EACH (const MsvcFinding, found, translation->findings) {
        if (!is_read && finding_severity(&found->finding) != SEVERITY_ERROR)
            report_add_trouble(&port->report, found->place, found->finding.message);
        else
            report_add_finding(&port->report, &(PlacedFinding){found->finding, found->place,
                                                               .use = run->origin.use});
    }
    EACH (const MsvcMistake, mistake, translation->mistakes)
        report_add_trouble(&port->report, mistake->place, mistake->message);
    return is_read;
}

/* Only GCC takes the table inside the naked function. */
static void add_kept(Port *port, const MsvcFunction *function, const Words *kept, Buffer *aliases)
{
    MsvcSite after = function->sites.items[function->sites.count - 1];
    after.begin = after.end = function->end ? function->end : after.end;
    const char *name =
        format_text(port->arena, "%s_%u", function->end ? function->name : "", after.place.line);
    buffer_add(aliases, msvc_write_kept(port->arena, name, kept));
    replace_site(port, &after, buffer_text(aliases));
}

/* A naked function's body that moves to another file reaches this one's statics through aliases. */
static void export_statics(const MsvcFunction *function, Buffer *aliases)
{
    const MsvcSite *site = function->sites.items;
    MsvcRun *run = site->runs.items;
    if (run->origin.kind != STATEMENT_NAKED)
        return;
    EACH (MsvcDeclaration, declaration, run->declarations) {
        MsvcName *facts = &declaration->facts;
        if (!declaration->is_internal ||
            (facts->kind != MSVC_VARIABLE && facts->kind != MSVC_FUNCTION))
            continue;
        const char *alias = format_text(aliases->arena, "inlay_%08x_%u_%s",
                                        (unsigned)text_hash(text_of(site->place.file)),
                                        site->place.line, declaration->name);
        buffer_format(aliases,
                      " extern __typeof__(%s) %s __asm__(\"%s\") "
                      "__attribute__((__alias__(\"%s\")));",
                      declaration->name, alias, alias,
                      facts->symbol ? facts->symbol : declaration->name);
        facts->symbol = alias;
    }
}

static void visit_function(void *context, const MsvcFunction *function)
{
    Port *port = context;
    Words kept = {0};
    Arena scratch = arena_beside(port->arena);
    Buffer aliases = {.arena = &scratch};
    if (port->exports && function->end)
        export_statics(function, &aliases);
    EACH (const MsvcSite, site, function->sites) {
        MsvcTranslation *translations = NEW_ARRAY(&scratch, MsvcTranslation, site->runs.count);
        bool is_read = true;
        for (size_t i = 0; i < site->runs.count; i++)
            is_read &= read_run(port, &scratch, function, &site->runs.items[i], &translations[i]);
        replace_site(port, site,
                     is_read ? msvc_write_site(&scratch, site, translations) : text_of(""));
        for (size_t i = 0; is_read && i < site->runs.count; i++)
            APPEND(&scratch, &kept, translations[i].kept);
    }
    if (kept.count)
        add_kept(port, function, &kept, &aliases);
    arena_free(&scratch);
}

static void visit_failure(void *context, Failure failure, FilePlace place, const char *message)
{
    Port *port = context;
    port->has_tool_failure |= failure == FAILURE_OF_TOOL;
    port->has_wrong_c |= failure == FAILURE_OF_INPUT;
    report_add_trouble(&port->report, place, message);
}

Port *port_project(Arena *arena, const Project *project, bool exports)
{
    Port *port = NEW(arena, Port);
    port->exports = exports;
    port->arena = port->report.arena = arena;
    project_read(arena, project,
                 &(ProjectVisitor){port, .failure = visit_failure, .msvc = visit_function});
    return port;
}

static Edits sorted_edits(const Port *port, const char *path, const MsvcScan *scan)
{
    const PortedFile *file = file_at(port, path);
    Edits edits = {0};
    if (file)
        APPEND(port->arena, &edits, file->edits);
    EACH (const MsvcExtent, naked, scan->naked)
        PUSH(port->arena, &edits, replacement(*naked, naked_attributes));
    edits_sort(port->arena, &edits);
    return edits;
}

const Passage *port_rewrite(const Port *port, Arena *arena, const char *path, Text text)
{
    MsvcScan scan = msvc_scan(arena, text);
    Edits edits = sorted_edits(port, path, &scan);
    if (!edits.count)
        return NULL;
    Sources sources = {.arena = arena};
    const Passage *file = sources_add(&sources, path, text);
    if (!file)
        return NULL;
    Derivation output = derivation_start(&sources);
    Location at = 0;
    EACH (const Edit, edit, edits) {
        if (!*edit->text || edit->offset < at || edit_end(edit) > text.length)
            continue;
        derivation_copy(&output, (Text){text.start + at, edit->offset - at}, file->start + at);
        at = (Location)edit_end(edit);
        derivation_substitute(&output, text_of(edit->text),
                              (Span){file->start + (Location)edit->offset, file->start + at});
    }
    derivation_copy(&output, text_after(text, at), file->start + at);
    return sources_add_derived(&sources, &output, (Span){0});
}

static void warn(Port *port, FilePlace place, const char *message, const char *fix)
{
    Finding finding = {RULE_NOT_ANALYSED, .message = message, .fix = fix};
    report_add_finding(&port->report, &(PlacedFinding){finding, .place = place});
}

void port_note_unwritten(Port *port, const char *path, Text text)
{
    const PortedFile *own = file_at(port, path);
    EACH (PortedFile *, file, port->files)
        if (*file != own)
            warn(port, (*file)->first_block, "this header's blocks are left as they are",
                 "translate the header too");
    Sources sources = {.arena = port->arena};
    const Passage *passage = sources_add(&sources, path, text);
    MsvcScan scan = msvc_scan(port->arena, text);
    Edits edits = sorted_edits(port, path, &scan);
    size_t next = 0;
    EACH (const MsvcExtent, block, scan.blocks) {
        while (next < edits.count && edit_end(&edits.items[next]) <= block->begin)
            next++;
        if (!passage || (next < edits.count && edits.items[next].offset <= block->begin))
            continue;
        Location start = passage->start + block->begin;
        warn(port, sources_file_place(&sources, (Span){start, start + 1}, NULL),
             "this block is not compiled under these flags, and is left as it is",
             "give the macros that select it, such as `-- -D_MSC_VER=1900 -D_M_IX86`");
    }
}

bool port_has_error(const Port *port)
{
    return port->report.troubles.count || port->report.by_severity[SEVERITY_ERROR];
}

bool port_print_report(Port *port, FILE *out)
{
    report_sort(&port->report);
    report_print_text(&port->report, out);
    report_print_troubles(&port->report, out);
    return !port_has_error(port);
}
