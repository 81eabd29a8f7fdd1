#include "clang/msvc_undefined.h"

static bool is_skipped(Unit *unit, Location location)
{
    if (!unit->skipped)
        unit->skipped = libclang.getAllSkippedRanges(unit->translation);
    for (unsigned i = 0; i < unit->skipped->count; i++)
        if (unit_used(unit, libclang.getRangeStart(unit->skipped->ranges[i])) <= location &&
            location < unit_used(unit, libclang.getRangeEnd(unit->skipped->ranges[i])))
            return true;
    return false;
}

MacroVersions msvc_undefined(Unit *unit, Location before, size_t epoch)
{
    const Sources *sources = &unit->worker->sources;
    const Passage *file = sources_passage(sources, before);
    MacroVersions undefined = {0};
    const char *text = file->text.start;
    const char *end = text + (before - file->start);
    for (const char *at = text; (at = memchr(at, '#', (size_t)(end - at))); at++) {
        const char *line = at;
        while (line > text && (line[-1] == ' ' || line[-1] == '\t'))
            line--;
        Text rest = text_between(at + 1 + strspn(at + 1, " \t"), text + file->text.length);
        if ((line > text && line[-1] != '\n') || !text_strip_prefix(&rest, "undef"))
            continue;
        Location location = file->start + (Location)(rest.start - text);
        CLexer lexer = c_lexer_at(unit->arena, sources, location);
        MacroVersion *macro = tracer_find(macros_tracer(unit), c_lexer_next(&lexer).text, epoch);
        if (!macro)
            continue;
        Location defined = macros_place(unit, macro->position);
        bool is_earlier = defined < location || sources_passage(sources, defined) != file;
        if (is_earlier && !is_skipped(unit, location))
            PUSH(unit->arena, &undefined, macro);
    }
    return undefined;
}
