#include "repair/written.h"

static int nesting(const SourceToken *token)
{
    return is_spelled(token, "( [ {") - is_spelled(token, ") ] }");
}

const SourceToken *closing_parenthesis(const SourceToken *open)
{
    int depth = 0;
    for (const SourceToken *token = open; token->text.length; token++)
        if (!(depth += nesting(token)))
            return token;
    return NULL;
}

static const SourceToken *enclosing_parenthesis(const SourceToken *inner)
{
    int depth = 0;
    for (const SourceToken *token = inner - 1;
         token->text.length && token->directive == inner->directive; token--)
        if ((depth += nesting(token)) > 0)
            return is_spelled(token, "(") ? token : NULL;
    return NULL;
}

/* A list ends with the macro that it starts in, and with the branch of an #if that it starts in. */
static void read_items(Arena *arena, WrittenList *list)
{
    const SourceToken *context = list->opener->directive;
    WrittenItem item = {0};
    int depth = 0;
    int conditions = 0;
    for (list->end = list->opener + 1; list->end->text.length; list->end++) {
        const SourceToken *token = list->end;
        if (context ? token->directive != context
                    : token->directive == token && !conditions &&
                          is_spelled(token + 1, "else elif elifdef elifndef endif"))
            break;
        if (token->directive == token)
            conditions += is_spelled(token + 1, "if ifdef ifndef") - is_spelled(token + 1, "endif");
        list->has_directive |= token->directive != context;
        if (token->directive != context || conditions)
            continue;
        if (!depth && is_spelled(token, ": :: )"))
            break;
        depth += nesting(token);
        if (depth || !is_spelled(token, ",")) {
            item = (WrittenItem){item.first ? item.first : token, token};
        } else if (item.first) {
            PUSH(arena, &list->items, item);
            item.first = NULL;
        }
    }
    if (item.first)
        PUSH(arena, &list->items, item);
}

static WrittenList list_after(Arena *arena, const Manuscript *file, const SourceToken *opener,
                              size_t start)
{
    WrittenList list = {file, opener, start, .end = opener};
    if (start == opener->end)
        read_items(arena, &list);
    return list;
}

static bool follows(const WrittenList *list, const WrittenList *earlier)
{
    return list->file == earlier->file && list->opener == earlier->end;
}

static void find_whole(const Statement *statement, Written *written)
{
    const WrittenList *first = written->parts;
    const WrittenList *last = first + written->part_count - 1;
    for (const WrittenList *list = first; list <= last; list++)
        if (list->has_directive || (list > first && !follows(list, list - 1)))
            return;
    if (!is_spelled(last->end, ")") || last->end->directive != first->opener->directive)
        return;
    written->file = first->file;
    written->last = last->end;
    written->first = first->opener - 1;
    if (strcmp(statement->place.file, first->file->name) != 0)
        return;
    size_t keyword = manuscript_offset(first->file, statement->place);
    for (const SourceToken *token = written->first; token->is_name; token--)
        if (token->begin == keyword)
            written->first = token;
}

bool written_find(Arena *arena, Manuscripts *manuscripts, const Statement *statement,
                  Written *written)
{
    *written = (Written){0};
    EACH (const FilePlace, place, statement->separators) {
        const Manuscript *file = manuscript_open(manuscripts, place->file);
        size_t offset = file ? manuscript_offset(file, *place) : SIZE_MAX;
        const SourceToken *opener = file ? manuscript_token(file, offset) : NULL;
        if (!opener || !is_spelled(opener, "( : ::"))
            return false;
        written->parts[written->part_count++] = list_after(arena, file, opener, offset + 1);
    }
    if (!written->part_count)
        return false;
    /* A macro may supply the keyword and the parentheses, and take the rest as its argument. */
    const WrittenList *outputs = &written->parts[PART_OUTPUTS];
    const SourceToken *open = outputs->file ? enclosing_parenthesis(outputs->opener) : NULL;
    if (open && !follows(outputs, written->parts))
        written->parts[PART_TEMPLATE] = list_after(arena, outputs->file, open, open->end);
    find_whole(statement, written);
    return true;
}

bool written_holds(const Written *written, const Manuscript *file, size_t offset)
{
    return written->file == file && written->first->begin <= offset && offset < written->last->end;
}
