#include "base/diagnostics.h"

static void add(Diagnostics *diagnostics, DiagnosticKind kind, Span span, const char *format,
                va_list arguments)
{
    const char *message =
        diagnostics->is_wordless ? "" : format_text_list(diagnostics->arena, format, arguments);
    PUSH(diagnostics->arena, &diagnostics->list, (Diagnostic){kind, span, message});
}

bool diagnose(Diagnostics *diagnostics, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(diagnostics, DIAGNOSTIC_INVALID, span, format, arguments);
    va_end(arguments);
    return false;
}

bool diagnose_as(Diagnostics *diagnostics, DiagnosticKind kind, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(diagnostics, kind, span, format, arguments);
    va_end(arguments);
    return false;
}

bool has_mistake_since(const Diagnostics *diagnostics, size_t first)
{
    for (size_t i = first; i < diagnostics->list.count; i++)
        if (diagnostics->list.items[i].kind != DIAGNOSTIC_DOUBTFUL)
            return true;
    return false;
}
