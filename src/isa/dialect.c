/* What the dialects of all instruction sets share. */
#include "isa/dialect.h"

void template_add_line(Arena *arena, TemplateLines *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = format_text_list(arena, format, arguments);
    va_end(arguments);
    PUSH(arena, lines, line);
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
