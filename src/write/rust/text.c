/* The lexical side of Rust: lines, strings and names. */
#include "base/utf8.h"
#include "write/rust/writer.h"

#include <ctype.h>

enum {
    INDENT = 4
};

static const char keywords[] =
    "_ Self abstract as async await become box break const continue crate do dyn else enum extern "
    "false final fn for gen if impl in let loop macro match mod move mut override priv pub ref "
    "return self static struct super trait true try type typeof unsafe unsized use virtual where "
    "while yield";

void rust_add_line(Buffer *out, unsigned depth, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = format_text_list(out->arena, format, arguments);
    va_end(arguments);
    buffer_format(out, "%*s%s\n", (int)(depth * INDENT), "", line);
}

/* A Rust file is UTF-8, so any other byte is left to the assembler's own escape. */
const char *rust_escaped(Arena *arena, const char *string)
{
    Buffer text = {.arena = arena};
    for (Text rest = text_of(string); rest.length;) {
        uint32_t code;
        size_t length = utf8_decode(rest, &code);
        if (!length)
            buffer_format(&text, "\\\\%03o", (unsigned char)*rest.start);
        else if (code == '"' || code == '\\' || code == '\t')
            buffer_format(&text, "\\%c", code == '\t' ? 't' : (char)code);
        else if (code < ' ' || code > '~')
            buffer_format(&text, "\\u{%x}", code);
        else
            buffer_add_char(&text, (char)code);
        rest = text_after(rest, length ? length : 1);
    }
    return buffer_text(&text).start;
}

bool rust_is_identifier(const char *name)
{
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_')
            return false;
    return *name && !isdigit((unsigned char)*name) && !text_is_among(text_of(name), keywords);
}
