#include "write/report/excerpt.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    GUTTER_WIDTH = 5,
    LONGEST_LINE = 200,   /* bytes shown of one line */
    LEADING_CONTEXT = 80, /* of them, how many come before the place */
    ESCAPE_WIDTH = sizeof "<1B>" - 1,
};

/* One character of UTF-8, or one byte that must be escaped. */
typedef struct Glyph {
    size_t size;
    unsigned width; /* in terminal columns */
    bool is_escaped;
} Glyph;

/* wcwidth would depend on the locale. Characters that are not listed take one column. */
static const struct {
    uint32_t first;
    uint32_t last;
    unsigned width;
} widths[] = {
    {0x0300, 0x036f, 0},   {0x1100, 0x115f, 2}, {0x200b, 0x200d, 0}, {0x2e80, 0xa4cf, 2},
    {0xac00, 0xd7a3, 2},   {0xf900, 0xfaff, 2}, {0xfe00, 0xfe0f, 0}, {0xfe30, 0xfe6f, 2},
    {0xfeff, 0xfeff, 0},   {0xff00, 0xff60, 2}, {0xffe0, 0xffe6, 2}, {0x1f300, 0x1faff, 2},
    {0x20000, 0x3fffd, 2},
};

static bool is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static Glyph first_glyph(Text text)
{
    uint32_t code;
    size_t size = utf8_decode(text, &code);
    if (!size || utf8_is_control(code))
        return (Glyph){1, ESCAPE_WIDTH, true};
    for (size_t i = 0; i < COUNT_OF(widths) && code >= widths[i].first; i++)
        if (code <= widths[i].last)
            return (Glyph){size, widths[i].width, false};
    return (Glyph){size, 1, false};
}

void excerpt_print_text(FILE *out, Text text)
{
    const char *unwritten = text.start;
    while (text.length) {
        Glyph glyph = first_glyph(text);
        if (glyph.is_escaped) {
            fprintf(out, "%.*s<%02X>", TEXT_ARGUMENTS(text_between(unwritten, text.start)),
                    (unsigned char)text.start[0]);
            unwritten = text.start + 1;
        }
        text = text_after(text, glyph.size);
    }
    if (unwritten != text.start)
        fwrite(unwritten, 1, (size_t)(text.start - unwritten), out);
}

/* The terminal's control sequences for the parts of a message; empty where colour is unwanted. */
typedef struct Palette {
    const char *strong;
    const char *accent;
    const char *plain;
} Palette;

bool takes_escapes(FILE *out)
{
    const char *terminal = getenv("TERM");
    return terminal && strcmp(terminal, "dumb") != 0 && isatty(fileno(out));
}

static Palette palette_for(FILE *out, const char *severity)
{
    static const char red[] = "\033[1;31m";
    static const char magenta[] = "\033[1;35m";
    static const char cyan[] = "\033[1;36m";
    const char *refusal = getenv("NO_COLOR");
    if ((refusal && *refusal) || !takes_escapes(out))
        return (Palette){"", "", ""};
    const char *accent = strcmp(severity, "error") == 0     ? red
                         : strcmp(severity, "warning") == 0 ? magenta
                                                            : cyan;
    return (Palette){"\033[1m", accent, "\033[0m"};
}

static int gutter_width(FilePlace place)
{
    int digits = snprintf(NULL, 0, "%u", place.line);
    return digits > GUTTER_WIDTH ? digits : GUTTER_WIDTH;
}

/* A tab in the line is matched by a tab, whatever width the terminal gives it. */
static void print_caret(FILE *out, Text line, size_t offset, size_t length)
{
    char mark = '^';
    for (size_t at = 0; at < line.length && at < offset + length;) {
        Glyph glyph = first_glyph(text_after(line, at));
        for (unsigned i = 0; i < glyph.width; i++) {
            bool is_marked = at + glyph.size > offset;
            fputc(is_marked ? mark : line.start[at] == '\t' ? '\t' : ' ', out);
            if (is_marked)
                mark = '~';
        }
        at += glyph.size;
    }
    if (mark == '^')
        fputc(mark, out);
}

static void print_line(FILE *out, FilePlace place, Text line, Palette palette)
{
    size_t offset = place.column - 1 < line.length ? place.column - 1 : line.length;
    size_t first = 0;
    if (line.length > LONGEST_LINE && offset > LEADING_CONTEXT)
        first = offset - LEADING_CONTEXT;
    size_t end = line.length - first > LONGEST_LINE ? first + LONGEST_LINE : line.length;
    while (first && first < offset && is_continuation(line.start[first]))
        first++;
    while (end < line.length && end > offset && is_continuation(line.start[end]))
        end--;
    Text shown = {line.start + first, end - first};

    fprintf(out, "%*u | %s", gutter_width(place), place.line, first ? "..." : "");
    excerpt_print_text(out, shown);
    fprintf(out, "%s\n%*s | %s", end < line.length ? "..." : "", gutter_width(place), "",
            first ? "   " : "");
    fputs(palette.accent, out);
    print_caret(out, shown, offset - first, place.length);
    fprintf(out, "%s\n", palette.plain);
}

void excerpt_print(FILE *out, FilePlace place, Text line, const char *severity, const char *message)
{
    Palette palette = palette_for(out, severity);
    fputs(palette.strong, out);
    excerpt_print_text(out, text_of(place.file ? place.file : "inlay"));
    if (place.line)
        fprintf(out, ":%u", place.line);
    if (place.line && place.column)
        fprintf(out, ":%u", place.column);
    fprintf(out, ": %s%s:%s %s", palette.accent, severity, palette.plain, palette.strong);
    excerpt_print_text(out, text_of(message));
    fprintf(out, "%s\n", palette.plain);
    if (place.line && place.column && line.length)
        print_line(out, place, line, palette);
}

void excerpt_print_remark(FILE *out, FilePlace place, const char *remark)
{
    fprintf(out, "%*s = ", gutter_width(place), "");
    excerpt_print_text(out, text_of(remark));
    fputc('\n', out);
}
