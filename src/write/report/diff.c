/* The edits say where the texts differ, so there is nothing to search for. */
#include "write/report/diff.h"

#include "base/c_string.h"

#include <ctype.h>

enum {
    CONTEXT_LINES = 3
};

typedef struct DiffLine {
    char mark;
    Text text; /* with its ending */
} DiffLine;

typedef ARRAY(DiffLine) DiffLines;

static Text take_line(Text *rest)
{
    const char *newline = memchr(rest->start, '\n', rest->length);
    Text line = {rest->start, newline ? (size_t)(newline - rest->start) + 1 : rest->length};
    *rest = text_after(*rest, line.length);
    return line;
}

static DiffLines split_lines(Arena *arena, Text text, char mark)
{
    DiffLines lines = {0};
    while (text.length)
        PUSH(arena, &lines, (DiffLine){mark, take_line(&text)});
    return lines;
}

static void add_lines(Arena *arena, DiffLines *lines, const DiffLines *from, size_t begin,
                      size_t end, char mark)
{
    for (size_t i = begin; i < end; i++)
        PUSH(arena, lines, (DiffLine){mark, from->items[i].text});
}

static void add_difference(Arena *arena, DiffLines *lines, Text before, Text after)
{
    DiffLines old = split_lines(arena, before, '-');
    DiffLines new = split_lines(arena, after, '+');
    size_t shorter = old.count < new.count ? old.count : new.count;
    size_t head = 0;
    size_t tail = 0;
    while (head < shorter && text_equal(old.items[head].text, new.items[head].text))
        head++;
    while (head + tail < shorter &&
           text_equal(old.items[old.count - 1 - tail].text, new.items[new.count - 1 - tail].text))
        tail++;
    add_lines(arena, lines, &old, 0, head, ' ');
    add_lines(arena, lines, &old, head, old.count - tail, '-');
    add_lines(arena, lines, &new, head, new.count - tail, '+');
    add_lines(arena, lines, &old, old.count - tail, old.count, ' ');
}

static size_t next_line_start(Text text, size_t offset)
{
    Text rest = text_after(text, offset);
    return offset + take_line(&rest).length;
}

/* Every line of both texts. Edits in neighbouring lines make one difference. */
static DiffLines compare(Arena *arena, Text text, const Edits *edits)
{
    DiffLines lines = {0};
    size_t done = 0;
    for (size_t i = 0; i < edits->count;) {
        size_t begin = edits->items[i].offset;
        while (begin && text.start[begin - 1] != '\n')
            begin--;
        Edits near = {0};
        size_t end = begin;
        for (; i < edits->count && (!near.count || edits->items[i].offset == text.length ||
                                    edits->items[i].offset < next_line_start(text, end));
             i++) {
            Edit edit = edits->items[i];
            end = next_line_start(text, edit_end(&edit));
            edit.offset -= begin;
            PUSH(arena, &near, edit);
        }
        Text same = {text.start + done, begin - done};
        Text before = {text.start + begin, end - begin};
        add_difference(arena, &lines, same, same);
        add_difference(arena, &lines, before, edits_apply(arena, before, &near));
        done = end;
    }
    add_difference(arena, &lines, text_after(text, done), text_after(text, done));
    return lines;
}

static void print_name(Arena *arena, const char *mark, char side, const char *file, FILE *out)
{
    const char *name = format_text(arena, "%c%s%s", side, *file == '/' ? "" : "/", file);
    bool needs_quotes = strpbrk(name, "\"\\") != NULL;
    for (const char *at = name; *at; at++)
        needs_quotes |= iscntrl((unsigned char)*at) != 0;
    if (needs_quotes)
        name = c_string_literal(arena, text_of(name));
    fprintf(out, "%s %s%s\n", mark, name, strchr(name, ' ') ? "\t" : "");
}

typedef struct LineCounts {
    size_t old;
    size_t new;
} LineCounts;

static void count_lines(LineCounts *counts, const DiffLine *lines, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        counts->old += lines[i].mark != '+';
        counts->new += lines[i].mark != '-';
    }
}

void diff_print(Arena *arena, Text text, const Edits *edits, FILE *out)
{
    DiffLines lines = compare(arena, text, edits);
    print_name(arena, "---", 'a', edits->items->file, out);
    print_name(arena, "+++", 'b', edits->items->file, out);
    LineCounts position = {1, 1};
    for (size_t counted = 0, next = 0; next < lines.count; next++) {
        if (lines.items[next].mark == ' ')
            continue;
        size_t last = next;
        for (size_t i = next; i < lines.count && i <= last + 2 * (size_t)CONTEXT_LINES + 1; i++)
            last = lines.items[i].mark == ' ' ? last : i;
        size_t begin = next > CONTEXT_LINES ? next - CONTEXT_LINES : 0;
        size_t end = last + CONTEXT_LINES < lines.count ? last + CONTEXT_LINES + 1 : lines.count;
        LineCounts size = {0};
        count_lines(&position, lines.items + counted, begin - counted);
        count_lines(&size, lines.items + begin, end - begin);
        fprintf(out, "@@ -%zu,%zu +%zu,%zu @@\n", position.old, size.old, position.new, size.new);
        for (size_t i = begin; i < end; i++) {
            Text line = lines.items[i].text;
            fputc(lines.items[i].mark, out);
            fwrite(line.start, 1, line.length, out);
            if (line.start[line.length - 1] != '\n')
                fputs("\n\\ No newline at end of file\n", out);
        }
        counted = begin;
        next = last;
    }
}
