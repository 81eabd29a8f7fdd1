#include "repair/layout.h"

#include <ctype.h>

size_t layout_line_start(const Manuscript *file, size_t offset)
{
    return manuscript_stretch(file, offset)->line_start;
}

size_t layout_line_end(const Manuscript *file, size_t offset)
{
    return manuscript_stretch(file, offset)->line_end;
}

bool layout_is_one_line(const Manuscript *file, size_t begin, size_t end)
{
    return layout_line_start(file, end) <= begin;
}

static size_t skip_blanks(const Manuscript *file, size_t offset)
{
    return offset + strspn(file->text.start + offset, " \t");
}

static size_t skip_blanks_back(const Manuscript *file, size_t offset)
{
    while (offset && isblank((unsigned char)file->text.start[offset - 1]))
        offset--;
    return offset;
}

bool layout_leads_line(const Manuscript *file, size_t offset)
{
    offset = skip_blanks_back(file, offset);
    return !offset || file->text.start[offset - 1] == '\n';
}

size_t layout_column(const Manuscript *file, size_t offset)
{
    const Stretch *stretch = manuscript_stretch(file, offset);
    return stretch->column + (offset - stretch->begin);
}

const char *layout_indentation(Arena *arena, const Manuscript *file, size_t offset)
{
    size_t start = layout_line_start(file, offset);
    return text_copy(arena, manuscript_text(file, start, skip_blanks(file, start)));
}

const char *layout_alignment(Arena *arena, const Manuscript *file, size_t offset)
{
    const char *indentation = layout_indentation(arena, file, offset);
    int further = (int)layout_column(file, offset) - (int)column_after(0, text_of(indentation));
    return format_text(arena, "%s%*s", indentation, further > 0 ? further : 0, "");
}

static bool starts_comment(const Manuscript *file, size_t offset)
{
    const char *at = file->text.start + offset;
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

Text layout_comment(const Manuscript *file, size_t offset)
{
    const char *start = file->text.start + offset;
    const char *closing = start[1] == '*' ? strstr(start + 2, "*/") : NULL;
    return closing ? text_between(start, closing + 2)
                   : manuscript_text(file, offset, layout_line_end(file, offset));
}

size_t layout_comment_end(const Manuscript *file, const SourceToken *token)
{
    size_t end = token->end;
    for (size_t at; starts_comment(file, at = skip_blanks(file, end));)
        end = at + layout_comment(file, at).length;
    return skip_blanks(file, end) == token[1].begin ? token->end : end;
}

/* Between tokens and outside comments, a backslash can only be a splice. */
size_t layout_skip_space(const Manuscript *file, size_t offset)
{
    return offset + strspn(file->text.start + offset, " \t\r\n\\");
}

size_t layout_skip_space_back(const Manuscript *file, size_t offset)
{
    while (offset && strchr(" \t\r\n\\", file->text.start[offset - 1]))
        offset--;
    return offset;
}

/* The blanks before the backslash or the comment that ends a line. */
typedef struct Gutter {
    size_t begin;
    size_t end; /* zero if the line has none */
    bool is_splice;
    size_t shift; /* how far to the right it is to move */
} Gutter;

static Gutter find_gutter(const Manuscript *file, size_t offset)
{
    size_t line_end = layout_line_end(file, offset);
    if (line_end > offset && file->text.start[line_end - 1] == '\\')
        return (Gutter){skip_blanks_back(file, line_end - 1), line_end - 1, .is_splice = true};
    size_t begin = manuscript_token_before(file, line_end)->end;
    size_t end = skip_blanks(file, begin);
    return starts_comment(file, end) && end < line_end ? (Gutter){begin, .end = end} : (Gutter){0};
}

/* The blanks that lead from `column` to where the gutter ended. One space or none aligns nothing.
 */
static const char *refill(Arena *arena, const Manuscript *file, Gutter gutter, size_t column)
{
    Text old = manuscript_text(file, gutter.begin, gutter.end);
    if (gutter.end && (!old.length || text_is(old, " ")))
        return old.length ? " " : "";
    size_t goal = layout_column(file, gutter.end) + gutter.shift;
    char blank = memchr(old.start, '\t', old.length) ? '\t' : ' ';
    if (column >= goal)
        return gutter.end && !gutter.is_splice && blank == ' ' ? "  " : " ";
    Buffer blanks = {.arena = arena};
    for (; column < goal; column = column_after(column, (Text){&blank, 1}))
        buffer_add_char(&blanks, blank);
    return buffer_text(&blanks).start;
}

/* The last line of a macro has no backslash, so that of the line before is followed. */
static Gutter splice_gutter(const Manuscript *file, size_t offset)
{
    Gutter gutter = find_gutter(file, offset);
    size_t start = layout_line_start(file, offset);
    if (!gutter.is_splice && start)
        gutter = find_gutter(file, layout_line_start(file, start - 1));
    return gutter.is_splice ? gutter : (Gutter){0};
}

static bool is_in_directive(const Manuscript *file, size_t offset)
{
    const SourceToken *before = manuscript_token_before(file, offset);
    return before->directive && (before[1].directive == before->directive ||
                                 layout_is_one_line(file, before->begin, offset));
}

static const char *end_lines(Arena *arena, const Manuscript *file, const Edit *edit, size_t *column)
{
    Buffer text = {.arena = arena};
    for (const char *at = edit->text; *at; at++) {
        if (*at == '\n' && is_in_directive(file, edit->offset))
            buffer_format(&text, "%s\\",
                          refill(arena, file, splice_gutter(file, edit->offset), *column));
        buffer_add(&text, *at == '\n' ? text_of(file->newline) : (Text){at, 1});
        *column = column_after(*column, (Text){at, 1});
    }
    return buffer_text(&text).start;
}

static void finish_file(Arena *arena, const Manuscript *file, Edits edits, Edits *finished)
{
    size_t done = 0;
    size_t column = 0;
    const Edit *indenting = NULL; /* the comment of a line that is indented moves with it */
    EACH (const Edit, edit, edits) {
        if (!edit->length && !edit->text[strspn(edit->text, " \t")] &&
            layout_leads_line(file, edit->offset))
            indenting = edit;
        column = !done || layout_line_start(file, edit->offset) > done
                     ? layout_column(file, edit->offset)
                     : column_after(column, manuscript_text(file, done, edit->offset));
        done = edit_end(edit);
        manuscript_edit(arena, finished, file, edit->offset, done,
                        end_lines(arena, file, edit, &column));
        Gutter gutter = find_gutter(file, done);
        bool is_last = edit + 1 == edits.items + edits.count || edit[1].offset >= gutter.end;
        if (!gutter.end || gutter.begin < done || !is_last)
            continue;
        column = column_after(column, manuscript_text(file, done, gutter.begin));
        done = gutter.begin;
        if (indenting && !gutter.is_splice &&
            layout_is_one_line(file, indenting->offset, edit->offset))
            gutter.shift = column_after(0, text_of(indenting->text));
        const char *blanks = refill(arena, file, gutter, column);
        if (text_is(manuscript_text(file, gutter.begin, gutter.end), blanks))
            continue;
        manuscript_edit(arena, finished, file, gutter.begin, gutter.end, blanks);
        column = column_after(column, text_of(blanks));
        done = gutter.end;
    }
}

Edits layout_finish(Manuscripts *manuscripts, Edits edits)
{
    Edits finished = {0};
    while (edits.count) {
        Edits own = edits_take_file(&edits);
        finish_file(manuscripts->arena, manuscript_open(manuscripts, own.items->file), own,
                    &finished);
    }
    edits_join(manuscripts->arena, &finished);
    return finished;
}
