#include "repair/lists.h"

#include "base/bits.h"
#include "repair/layout.h"

enum {
    USUAL_WIDTH = 80,
    DEEPEST_ALIGNMENT = 48, /* beyond this, a list that wraps is indented instead */
    ROOM_TO_CLOSE = 2,
};

/* Lays entries out one after another. */
typedef struct Setter {
    Buffer text;
    size_t column;
    size_t width;
    const char *indentation;
    const char *gap; /* after a colon or a comma */
    bool is_vertical;
    size_t comment_column;
} Setter;

static void set(Setter *setter, const char *text)
{
    buffer_add(&setter->text, text_of(text));
    setter->column = column_after(setter->column, text_of(text));
}

static void set_new_line(Setter *setter, const char *indentation)
{
    set(setter, "\n");
    set(setter, indentation);
}

static void set_entries(Setter *setter, const ListEntries *entries, bool follows_colon)
{
    EACH (const ListEntry, entry, *entries) {
        bool is_full = setter->column + strlen(entry->text) + 1 + ROOM_TO_CLOSE > setter->width;
        if ((setter->is_vertical || is_full) && !(follows_colon && entry == entries->items))
            set_new_line(setter, setter->indentation);
        else
            set(setter, setter->gap);
        set(setter, entry->text);
        if (entry + 1 < entries->items + entries->count)
            set(setter, ",");
        if (!entry->comment)
            continue;
        size_t goal = setter->comment_column ? setter->comment_column : entry->comment_column;
        do
            set(setter, " ");
        while (setter->column < goal);
        set(setter, entry->comment);
    }
}

static const SourceToken *last_token(const WrittenList *list)
{
    return list->items.count ? list->items.items[list->items.count - 1].last : list->opener;
}

static size_t list_end(const WrittenList *list)
{
    return list->items.count ? last_token(list)->end : list->start;
}

static size_t after_comments(const WrittenList *list)
{
    return list->end == list->opener ? list->start
                                     : layout_comment_end(list->file, last_token(list));
}

static bool is_vertical(const WrittenList *list)
{
    for (size_t i = 1; i < list->items.count; i++)
        if (!layout_leads_line(list->file, list->items.items[i].first->begin))
            return false;
    return list->items.count > 1;
}

static const char *indentation_under(Arena *arena, const Manuscript *file, size_t offset,
                                     const char *more)
{
    if (layout_column(file, offset) > DEEPEST_ALIGNMENT)
        return format_text(arena, "%s    ", layout_indentation(arena, file, offset));
    return format_text(arena, "%s%s", layout_alignment(arena, file, offset), more);
}

/* Under the last item that starts a line, or else under the first. */
static const char *item_indentation(Arena *arena, const WrittenList *list)
{
    if (!list->items.count)
        return indentation_under(arena, list->file, list->start, " ");
    const WrittenItem *leader = list->items.items;
    EACH (const WrittenItem, item, list->items)
        if (layout_leads_line(list->file, item->first->begin))
            leader = item;
    return indentation_under(arena, list->file, leader->first->begin, "");
}

static Setter start_setter(Arena *arena, const WrittenList *list, size_t offset)
{
    const Manuscript *file = list->file;
    size_t width = layout_column(file, last_token(list)->end) + ROOM_TO_CLOSE;
    bool is_tight = list->items.count && is_spelled(list->opener, ": ::") &&
                    list->items.items->first->begin == list->start &&
                    list->opener[-1].end == list->opener->begin;
    bool is_wrapped = !layout_is_one_line(file, list->opener->begin, list_end(list));
    /* A line that is too long already shows that its author does not mind. */
    return (Setter){.text = {.arena = arena},
                    .column = layout_column(file, offset),
                    .width = width <= USUAL_WIDTH ? USUAL_WIDTH
                             : is_wrapped         ? width
                                                  : width + USUAL_WIDTH / 2,
                    .indentation = item_indentation(arena, list),
                    .gap = is_tight ? "" : " "};
}

static void append(Arena *arena, const Written *written, StatementPart part,
                   const ListChanges *changes, Edits *edits)
{
    const WrittenList *list = &written->parts[part];
    const Manuscript *file = list->file;
    size_t end = list->has_directive ? list->end->begin : list_end(list);
    Setter setter = start_setter(arena, list, end);
    setter.is_vertical =
        is_vertical(list) || (part == PART_OUTPUTS && is_vertical(&written->parts[PART_INPUTS]));
    EACH (const ListEntry, entry, changes->added)
        setter.is_vertical |= entry->comment != NULL;
    setter.is_vertical &= !list->has_directive;
    /* Breaking a line in the middle of a statement would part the list from the next. */
    if (!is_spelled(list->end, ")") &&
        layout_is_one_line(file, list->opener->begin, list->end->end))
        setter.width = SIZE_MAX;
    size_t at = setter.is_vertical && !changes->is_empty ? after_comments(list) : end;
    size_t comment = layout_skip_space(file, end);
    if (at > end && comment > end + 1)
        setter.comment_column = layout_column(file, comment);
    if (!changes->is_empty)
        manuscript_edit(arena, edits, file, end, end, ",");
    setter.column += !changes->is_empty;
    set_entries(&setter, &changes->added, changes->is_empty || list->has_directive);
    size_t next = list->end == list->opener ? at : list->end->begin;
    if (changes->added.items[changes->added.count - 1].comment &&
        layout_is_one_line(file, at, next))
        set_new_line(&setter, indentation_under(arena, file, list->start - 1, ""));
    else if (next == at && !is_spelled(list->end, ")") && changes->is_empty)
        set(&setter, " ");
    manuscript_edit(arena, edits, file, at, at, buffer_text(&setter.text).start);
}

/* If the contract has one, taking the end of a list away may put what follows into it. */
static bool has_line_comment(const Written *written)
{
    const Manuscript *file = written->file;
    for (const SourceToken *token = written->parts[PART_OUTPUTS].opener;
         file && token && token < written->last; token++)
        for (size_t at = token->end; (at = layout_skip_space(file, at)) < token[1].begin;
             at += layout_comment(file, at).length)
            if (file->text.start[at + 1] == '/')
                return true;
    return false;
}

/* Whether each part starts a line. A template's lines tell, when it is the only part. */
static bool has_part_lines(const Written *written, size_t *model)
{
    const WrittenList *last = &written->parts[written->part_count - 1];
    bool is_template = written->part_count == 1;
    *model = is_template ? last->opener[1].begin : last->opener->begin;
    return is_template ? !layout_is_one_line(last->file, *model, list_end(last))
                       : layout_leads_line(last->file, *model) ||
                             after_comments(last) > list_end(last) || has_line_comment(written);
}

static void add_parts(Arena *arena, const Written *written, const ListChanges changes[PART_COUNT],
                      StatementPart until, Edits *edits)
{
    const WrittenList *last = &written->parts[written->part_count - 1];
    size_t model;
    bool has_lines = has_part_lines(written, &model);
    size_t at = last->has_directive ? last->end->begin
                : has_lines         ? after_comments(last)
                                    : list_end(last);
    Setter setter = start_setter(arena, last, at);
    const char *margin = indentation_under(arena, last->file, model, "");
    for (size_t part = written->part_count; part <= until; part++) {
        if (has_lines && (!last->has_directive || part > written->part_count))
            set_new_line(&setter, margin);
        else if (!last->has_directive)
            set(&setter, setter.gap);
        set(&setter, ":");
        if (has_lines || setter.column > DEEPEST_ALIGNMENT)
            setter.indentation = format_text(arena, "%s%s", margin, has_lines ? "  " : "");
        else
            setter.indentation = format_text(arena, "%*s", (int)setter.column + 1, "");
        set_entries(&setter, &changes[part].added, true);
    }
    manuscript_edit(arena, edits, last->file, at, at, buffer_text(&setter.text).start);
}

/* The item's last token, or the comma after it. */
static const SourceToken *with_comma(const WrittenItem *item)
{
    return item->last + is_spelled(item->last + 1, ",");
}

size_t list_item_end(const WrittenList *list, const WrittenItem *item)
{
    return layout_comment_end(list->file, with_comma(item));
}

ListEntry list_comments(Arena *arena, const WrittenList *list, const WrittenItem *item)
{
    const Manuscript *file = list->file;
    Buffer text = {.arena = arena};
    ListEntry entry = {0};
    for (const SourceToken *token = item->first; token <= with_comma(item); token++) {
        size_t end = token < with_comma(item) ? token[1].begin : list_item_end(list, item);
        for (size_t at = token->end; (at = layout_skip_space(file, at)) < end;) {
            Text comment = layout_comment(file, at);
            entry.comment_column = layout_column(file, at);
            buffer_format(&text, "%s%.*s", text.bytes.count ? " " : "", TEXT_ARGUMENTS(comment));
            at += comment.length;
        }
    }
    entry.comment = text.bytes.count ? buffer_text(&text).start : NULL;
    return entry;
}

/* An item goes with the space after it. Those after the last that stays go with the space before
 * them, and so does the colon of a last part that has become empty. */
static void remove_items(Arena *arena, const Written *written, const WrittenList *list,
                         uint64_t removed, bool is_last, Edits *edits)
{
    const Manuscript *file = list->file;
    size_t kept = bit_length(~removed & low_bits((unsigned)list->items.count));
    bool keeps_line =
        has_line_comment(written) && layout_is_one_line(file, list_end(list), list->end->begin);
    if (kept && kept < list->items.count) {
        const SourceToken *comma = with_comma(&list->items.items[kept - 1]);
        manuscript_edit(arena, edits, file, comma->begin, comma->end, "");
    }
    EACH_BIT (index, removed) {
        const WrittenItem *item = &list->items.items[index];
        size_t begin = item->first->begin;
        size_t end = list_item_end(list, item);
        if (index < kept)
            end = layout_skip_space(file, end);
        else if (!keeps_line || index > kept)
            begin = layout_skip_space_back(file, begin);
        if (!kept && is_last && !keeps_line && begin == list->start)
            begin = layout_skip_space_back(file, begin - 1);
        manuscript_edit(arena, edits, file, begin, end, "");
    }
}

void lists_change(Arena *arena, const Written *written, const ListChanges changes[PART_COUNT],
                  Edits *edits)
{
    StatementPart last = (StatementPart)(written->part_count - 1);
    for (StatementPart part = last; part < PART_COUNT; part++)
        last = changes[part].added.count ? part : last;
    for (StatementPart part = PART_OUTPUTS; part < written->part_count; part++) {
        if (changes[part].added.count)
            append(arena, written, part, &changes[part], edits);
        else if (changes[part].removed)
            remove_items(arena, written, &written->parts[part], changes[part].removed, part == last,
                         edits);
    }
    if (last >= written->part_count)
        add_parts(arena, written, changes, last, edits);
}

void lists_extend_template(Arena *arena, const WrittenList *template, const char *literal,
                           bool is_first, Edits *edits)
{
    const Manuscript *file = template->file;
    size_t begin = template->opener[1].begin;
    bool has_lines = !layout_is_one_line(file, begin, template->end->begin);
    const char *gap =
        has_lines ? format_text(arena, "\n%s", layout_alignment(arena, file, begin)) : " ";
    size_t at = is_first ? begin : after_comments(template);
    manuscript_edit(arena, edits, file, at, at,
                    format_text(arena, "%s%s", is_first ? literal : gap, is_first ? gap : literal));
}
