/* What the dialects of all instruction sets share. */
#include "isa/dialect.h"

Scanner line_scanner(const Isa *isa, const Passage *line, Symbols *symbols,
                     Diagnostics *diagnostics)
{
    Scanner scanner = {.comment = isa->comment,
                       .has_slash_comments = isa->has_slash_comments,
                       .symbols = symbols,
                       .diagnostics = diagnostics};
    scanner_enter(&scanner, line, line->text.start);
    return scanner;
}

Mode mode_in_syntax(Arena *arena, const Isa *isa, Mode mode, const char *syntax)
{
    if (!syntax)
        return mode;
    Buffer padded = {.arena = arena};
    buffer_add(&padded, text_of(syntax));
    Passage line = {.text = buffer_text(&padded)};
    Diagnostics none = {.arena = arena};
    Scanner scanner = line_scanner(isa, &line, NULL, &none);
    isa->directive(&scanner, &mode, scanner_take_name(&scanner));
    return mode;
}

void template_add_exits(Arena *arena, const Dialect *dialect, const TemplateExits *exits,
                        TemplateLines *lines)
{
    bool skips_detours = exits->end && exits->detours.count;
    APPEND(arena, lines, exits->on_fall_through);
    if (skips_detours)
        dialect->jump(arena, format_text(arena, "%sf", exits->end), lines);
    EACH (const TemplateDetour, detour, exits->detours) {
        words_format(arena, lines, "%s:", detour->label);
        APPEND(arena, lines, exits->on_jump);
        dialect->jump(arena, detour->destination, lines);
    }
    if (skips_detours)
        words_format(arena, lines, "%s:", exits->end);
}

bool guard_needs_stack(const Guard *guard)
{
    return guard->uses_stack || guard->saved || guard->stack_copy;
}

unsigned guard_padding(const Guard *guard, unsigned alignment)
{
    return guard->stack_copy ? (unsigned)((0 - (uint64_t)guard->call_depth) % alignment) : 0;
}

const char *bracketed_slot(Arena *arena, const char *base, int64_t offset, unsigned size,
                           bool is_bare)
{
    (void)size;
    (void)is_bare;
    return format_text(arena, "[%s, #%lld]", base, (long long)offset);
}
