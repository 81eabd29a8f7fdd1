#include "write/code.h"

void write_line(CodeWriter *writer, Location origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text_list(writer->arena, format, arguments);
    va_end(arguments);
    PUSH(writer->arena, writer->code, (CodeLine){text, writer->depth, .origin = origin});
}

void open_brace(CodeWriter *writer, const char *head)
{
    write_line(writer, 0, "%s%s{", head, *head ? " " : "");
    writer->depth++;
}

void close_brace(CodeWriter *writer)
{
    writer->depth--;
    write_line(writer, 0, "}");
}

void write_else(CodeWriter *writer)
{
    writer->depth--;
    open_brace(writer, "} else");
}
