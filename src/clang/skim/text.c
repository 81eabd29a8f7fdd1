#include "clang/skim/text.h"

#include "c/lexemes.h"

enum {
    BYTES_PER_TOKEN = 32, /* a guess that leaves little room unused */
};

typedef struct Cutter {
    Arena *arena;
    Lexicon *lexicon;
    SkimText *file;
    CLexer lexer;
    CToken token; /* the next */
    AtomTokens line;
    ARRAY(SkimDirective *) branches; /* the last of each open conditional */
} Cutter;

static bool starts_digraph(char first, const char *rest)
{
    rest = after_splices(rest);
    if (first == '%')
        return *rest == ':' || *rest == '>';
    return first == '<' && (*rest == '%' || (*rest == ':' && rest[1] != ':'));
}

static bool is_new_literal(const CToken *token)
{
    Text text = token->text;
    if (token->kind == C_NUMBER)
        return memchr(text.start, '\'', text.length) != NULL;
    bool is_quoted = token->kind == C_STRING || token->kind == C_CHARACTER;
    return is_quoted && (strchr("uUR", *text.start) || text_strip_prefix(&text, "LR"));
}

/* The lexer's locations are offsets plus one. */
static AtomToken take(Cutter *cutter)
{
    const CToken *token = &cutter->token;
    SkimText *file = cutter->file;
    const char *start = file->text.start + token->span.begin - 1;
    Atom *atom = atom_of_token(cutter->lexicon, token);
    if (atom->role == ATOM_STRANGE && (*start == '\'' || *start == '"')) {
        Lexeme unclosed = lexeme_at(start, file->text.start + file->text.length);
        cutter->lexer.offset = (size_t)(lexeme_end(unclosed) - file->text.start);
    } else if (starts_digraph(*start, start + 1)) {
        atom = atom_of_text(cutter->lexicon, text_of("\\"));
        file->doubts |= token->starts_line ? DOUBT_ALWAYS : 0;
    } else if (is_new_literal(token)) {
        file->doubts |= DOUBT_NEW_LITERAL;
    }
    AtomToken taken = {.atom = atom,
                       .origin = file->origin + token->span.begin - 1,
                       .flags = token->has_space ? TOKEN_SPACED : 0};
    cutter->token = c_lexer_next(&cutter->lexer);
    return taken;
}

static bool is_in_line(const Cutter *cutter)
{
    return cutter->token.kind != C_END && !cutter->token.starts_line;
}

static void link_branch(Cutter *cutter, SkimDirective *directive)
{
    SkimText *file = cutter->file;
    CDirective kind = directive->kind;
    if (ends_branch(kind)) {
        if (cutter->branches.count)
            cutter->branches.items[--cutter->branches.count]->next_branch =
                (uint32_t)file->tokens.count;
        else
            file->doubts |= DOUBT_ALWAYS;
    }
    if (opens_conditional(kind) || (ends_branch(kind) && kind != C_ENDIF))
        PUSH(cutter->arena, &cutter->branches, directive);
}

static void add_directive(Cutter *cutter, SkimDirective *directive, uint32_t origin)
{
    PUSH(cutter->arena, &cutter->file->tokens,
         (AtomToken){.other = directive, .origin = origin, .flags = SKIM_DIRECTIVE});
}

static void cut_directive(Cutter *cutter)
{
    Arena *arena = cutter->arena;
    SkimDirective *directive = NEW(arena, SkimDirective);
    uint32_t origin = take(cutter).origin;
    directive->kind = is_in_line(cutter) ? c_directive_named(take(cutter).atom->text) : C_IDENT;
    for (cutter->line.count = 0; is_in_line(cutter);)
        PUSH(arena, &cutter->line, take(cutter));
    AtomToken *line = arena_copy(arena, cutter->line.items, cutter->line.count, sizeof *line);
    directive->line = (AtomRange){line, line + cutter->line.count};
    link_branch(cutter, directive);
    add_directive(cutter, directive, origin);
}

/* A zero byte, or a line that ends with a carriage return alone. */
static bool has_odd_bytes(Text text)
{
    for (const char *at = text.start; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n')
            return true;
    return strlen(text.start) != text.length;
}

static bool has_trigraph(Text text)
{
    for (const char *at = text.start; (at = strchr(at, '?')); at++)
        if (at[1] == '?' && at[2] && strchr("=/'()<>!-", at[2]))
            return true;
    return false;
}

SkimText *skim_text(Arena *arena, Lexicon *lexicon, Text text, uint32_t origin)
{
    static SkimDirective end = {.kind = C_FILE_END};
    SkimText *file = NEW(arena, SkimText);
    *file = (SkimText){text, origin, .doubts = has_odd_bytes(text) ? DOUBT_ALWAYS : 0};
    file->doubts |= has_trigraph(text) ? DOUBT_TRIGRAPH : 0;
    RESERVE(arena, &file->tokens, text.length / BYTES_PER_TOKEN);
    Cutter cutter = {arena, lexicon, file, .lexer = c_lexer_of_file(arena, text, 1)};
    cutter.token = c_lexer_next(&cutter.lexer);
    while (cutter.token.kind != C_END) {
        if (cutter.token.starts_line && token_is(&cutter.token, "#"))
            cut_directive(&cutter);
        else
            PUSH(arena, &file->tokens, take(&cutter));
    }
    add_directive(&cutter, &end, origin + (uint32_t)text.length);
    file->doubts |= cutter.branches.count ? DOUBT_ALWAYS : 0;
    return file;
}
