#include "base/diagnostics.h"

bool diagnose(Diagnostics *diagnostics, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_text_list(diagnostics->arena, format, arguments);
    va_end(arguments);
    PUSH(diagnostics->arena, &diagnostics->list, (Diagnostic){DIAGNOSTIC_INVALID, span, message});
    return false;
}

bool diagnose_as(Diagnostics *diagnostics, DiagnosticKind kind, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_text_list(diagnostics->arena, format, arguments);
    va_end(arguments);
    PUSH(diagnostics->arena, &diagnostics->list, (Diagnostic){kind, span, message});
    return false;
}

bool has_mistake_since(const Diagnostics *diagnostics, size_t first)
{
    for (size_t i = first; i < diagnostics->list.count; i++)
        if (diagnostics->list.items[i].kind != DIAGNOSTIC_DOUBTFUL)
            return true;
    return false;
}
