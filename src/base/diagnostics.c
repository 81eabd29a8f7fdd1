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
