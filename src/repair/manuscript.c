#include "repair/manuscript.h"

#include "base/file.h"
#include "base/search.h"
#include "c/tokens.h"

enum {
    TAB_WIDTH = 8
};

size_t column_after(size_t column, Text text)
{
    for (size_t i = 0; i < text.length; i++) {
        char c = text.start[i];
        column = c == '\n' ? 0 : column + (c == '\t' ? TAB_WIDTH - column % TAB_WIDTH : 1);
    }
    return column;
}

static void find_stretches(Arena *arena, Manuscript *file)
{
    const char *text = file->text.start;
    Stretch stretch = {.line_end = strcspn(text, "\r\n")};
    for (;;) {
        PUSH(arena, &file->stretches, stretch);
        size_t next = stretch.begin + strcspn(text + stretch.begin, "\t\r\n") + 1;
        if (next > file->text.length)
            return;
        stretch.column = column_after(stretch.column, manuscript_text(file, stretch.begin, next));
        stretch.begin = next;
        if (text[next - 1] == '\n')
            stretch.line_start = next;
        if (next > stretch.line_end)
            stretch.line_end = next + strcspn(text + next, "\r\n");
    }
}

static void read_tokens(Arena *arena, Manuscript *file)
{
    Location start = file->passage->start;
    CLexer lexer = c_lexer_of_file(arena, file->text, start);
    ARRAY(bool) starts_line = {0};
    PUSH(arena, &file->tokens, (SourceToken){.text = text_of("")});
    for (CToken token; (token = c_lexer_next(&lexer)).kind != C_END;) {
        PUSH(arena, &starts_line, token.starts_line);
        PUSH(arena, &file->tokens,
             (SourceToken){token.text, token.span.begin - start, token.span.end - start,
                           .is_name = token.kind == C_NAME, .is_string = token.kind == C_STRING});
    }
    PUSH(arena, &file->tokens,
         (SourceToken){text_of(""), file->text.length, .end = file->text.length});
    for (size_t i = 0; i < starts_line.count; i++) {
        SourceToken *token = &file->tokens.items[i + 1];
        if (!starts_line.items[i])
            token->directive = token[-1].directive;
        else if (is_spelled(token, "#"))
            token->directive = token;
    }
}

static void index_names(Arena *arena, Manuscript *file)
{
    EACH (const SourceToken, token, file->tokens) {
        if (!token->is_name)
            continue;
        void **slot = map_slot(arena, &file->mentions, token->text);
        SourceTokens *mentions = *slot = *slot ? *slot : NEW(arena, SourceTokens);
        PUSH(arena, mentions, token);
        if (!file->volatile_word && is_spelled(token, "volatile __volatile__ __volatile") &&
            is_spelled(token - 1, "asm __asm__ __asm"))
            file->volatile_word = text_copy(arena, token->text);
    }
    if (!file->volatile_word)
        file->volatile_word = "volatile";
}

Manuscript *manuscript_open(Manuscripts *manuscripts, const char *name)
{
    Arena *arena = manuscripts->arena;
    Manuscript *file = name ? map_find(&manuscripts->by_name, text_of(name)) : NULL;
    Text text;
    if (file || !name || file_read(arena, name, SOURCES_SIZE_LIMIT / 2, &text))
        return file;
    file = NEW(arena, Manuscript);
    *file = (Manuscript){text_copy(arena, text_of(name)), text, .sources = {.arena = arena}};
    file->passage = sources_add(&file->sources, file->name, text);
    const char *first_break = memchr(text.start, '\n', text.length);
    file->newline =
        first_break && first_break > text.start && first_break[-1] == '\r' ? "\r\n" : "\n";
    find_stretches(arena, file);
    read_tokens(arena, file);
    index_names(arena, file);
    *map_slot(arena, &manuscripts->by_name, text_of(file->name)) = file;
    return file;
}

size_t manuscript_offset(const Manuscript *file, FilePlace place)
{
    Text line = sources_line(&file->sources, file->passage, place.line);
    if (!place.column || place.column > line.length)
        return SIZE_MAX;
    return (size_t)(line.start - file->text.start) + place.column - 1;
}

uint32_t manuscript_line(const Manuscript *file, size_t offset)
{
    Location location = file->passage->start + (Location)offset;
    return sources_file_place(&file->sources, (Span){location, location}, NULL).line;
}

const Stretch *manuscript_stretch(const Manuscript *file, size_t offset)
{
    size_t count;
    COUNT_WHILE(count, file->stretches.count, file->stretches.items[count].begin <= offset);
    return &file->stretches.items[count - 1];
}

const SourceToken *manuscript_token_before(const Manuscript *file, size_t offset)
{
    size_t count;
    COUNT_WHILE(count, file->tokens.count - 1, !count || file->tokens.items[count].begin < offset);
    return &file->tokens.items[count - 1];
}

const SourceToken *manuscript_token(const Manuscript *file, size_t offset)
{
    if (offset >= file->text.length)
        return NULL;
    const SourceToken *token = manuscript_token_before(file, offset + 1);
    return offset < token->end ? token : NULL;
}

SourceTokens manuscript_mentions(const Manuscript *file, Text name)
{
    const SourceTokens *mentions = map_find(&file->mentions, name);
    return mentions ? *mentions : (SourceTokens){0};
}
