#include "clang/skim/text.h"

#include "c/lexemes.h"
#include "c/tokens.h"

enum {
    BYTES_PER_TOKEN = 32, /* a guess that leaves little room unused */
    HIGH_BIT = 0x80,
};

static const char specifiers[] =
    "void char short int long float double signed unsigned _Bool _Complex __int128 __signed "
    "__signed__ const __const volatile __volatile __volatile__ __restrict __restrict__ static "
    "extern register auto inline __inline __inline__ _Noreturn _Thread_local __thread";
static const char attributes[] = "__attribute__ __attribute __declspec typeof __typeof __typeof__ "
                                 "typeof_unqual __typeof_unqual__ _Alignas alignas _Atomic _BitInt "
                                 "_Static_assert";

static const char *const spellings[] = {
    [ATOM_STRANGE] = "\\ ' \"",
    [ATOM_OPEN] = "(",
    [ATOM_CLOSE] = ")",
    [ATOM_OPEN_BRACKET] = "[",
    [ATOM_CLOSE_BRACKET] = "]",
    [ATOM_OPEN_BRACE] = "{",
    [ATOM_CLOSE_BRACE] = "}",
    [ATOM_SEMICOLON] = ";",
    [ATOM_COMMA] = ",",
    [ATOM_COLON] = ":",
    [ATOM_STAR] = "*",
    [ATOM_EQUALS] = "=",
    [ATOM_MEMBER] = ". ->",
    [ATOM_HASH] = "#",
    [ATOM_PASTE] = "##",
    [ATOM_ELLIPSIS] = "...",
    [ATOM_DEFINED] = "defined",
    [ATOM_VA_OPT] = "__VA_OPT__",
    [ATOM_ASM] = "asm _asm __asm __asm__",
    [ATOM_STRUCT] = "struct union",
    [ATOM_ENUM] = "enum",
    [ATOM_TYPEDEF] = "typedef",
    [ATOM_SPECIFIER] = specifiers,
    [ATOM_ATTRIBUTE] = attributes,
    [ATOM_LEAD] = "if else for while do switch case default __extension__ export",
};

static const char *const directive_names[SKIM_OTHER] = {
    "define",  "include",  "if",    "ifdef",        "ifndef", "endif", "else",    "elif",
    "elifdef", "elifndef", "undef", "include_next", "pragma", "line",  "warning", "ident",
};

/* Some spaces of Unicode's end a name. */
static bool is_ascii(Text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.start[i] & HIGH_BIT)
            return false;
    return true;
}

static AtomRole role_of(const CToken *token)
{
    switch (token->kind) {
    case C_NAME:
        return is_ascii(token->text) ? ATOM_NAME : ATOM_STRANGE;
    case C_STRING:
        return ATOM_STRING;
    case C_CHARACTER:
        return ATOM_CHARACTER;
    case C_NUMBER:
        return is_ascii(token->text) ? ATOM_NUMBER : ATOM_STRANGE;
    default:
        return token->kind == C_MARK ? ATOM_MARK : ATOM_STRANGE;
    }
}

static Atom *add_atom(Lexicon *lexicon, Text spelling, AtomRole role)
{
    Atom *atom = arena_allocate(lexicon->arena, 1, sizeof(Atom) + spelling.length + 1);
    atom->text = (Text){memcpy(atom + 1, spelling.start, spelling.length), spelling.length};
    atom->hash = text_hash(spelling);
    atom->role = (uint8_t)role;
    if (spelling.length == 1)
        lexicon->marks[(uint8_t)*spelling.start] = atom;
    return *map_slot(lexicon->arena, &lexicon->atoms, atom->text) = atom;
}

static Atom *find_atom(const Lexicon *lexicon, Text spelling)
{
    return spelling.length == 1 ? lexicon->marks[(uint8_t)*spelling.start]
                                : map_find(&lexicon->atoms, spelling);
}

void skim_lexicon_start(Arena *arena, Lexicon *lexicon)
{
    lexicon->arena = arena;
    for (AtomRole role = 0; role < COUNT_OF(spellings); role++)
        for (Text rest = text_of(spellings[role] ? spellings[role] : ""); rest.length;)
            add_atom(lexicon, text_split(&rest, ' '), role);
}

Atom *skim_atom(Lexicon *lexicon, Text spelling)
{
    Atom *atom = find_atom(lexicon, spelling);
    if (atom)
        return atom;
    atom = add_atom(lexicon, spelling, ATOM_STRANGE);
    CLexer lexer = {.arena = lexicon->arena, .text = atom->text};
    CToken token = c_lexer_next(&lexer);
    if (token.text.length == spelling.length)
        atom->role = (uint8_t)role_of(&token);
    return atom;
}

typedef struct Cutter {
    Lexicon *lexicon;
    SkimText *file;
    CLexer lexer;
    CToken token; /* the next */
    SkimTokens line;
    ARRAY(SkimDirective *) branches; /* the last of each open conditional */
} Cutter;

static bool starts_digraph(char first, const char *rest)
{
    rest = after_splices(rest);
    if (first == '%')
        return *rest == ':' || *rest == '>';
    return first == '<' && (*rest == '%' || (*rest == ':' && rest[1] != ':'));
}

static bool is_new_in_cxx(const CToken *token)
{
    Text text = token->text;
    if (token->kind == C_NUMBER)
        return memchr(text.start, '\'', text.length) != NULL;
    return token->kind == C_STRING && strchr(text.start, '"')[-(*text.start != '"')] == 'R';
}

/* The lexer's locations are offsets plus one. */
static SkimToken take(Cutter *cutter)
{
    const CToken *token = &cutter->token;
    SkimText *file = cutter->file;
    const char *start = file->text.start + token->span.begin - 1;
    Atom *atom = find_atom(cutter->lexicon, token->text);
    if (!atom)
        atom = add_atom(cutter->lexicon, token->text, role_of(token));
    if (atom->role == ATOM_STRANGE && (*start == '\'' || *start == '"')) {
        Lexeme unclosed = lexeme_at(start, file->text.start + file->text.length);
        cutter->lexer.offset = (size_t)(lexeme_end(unclosed) - file->text.start);
    } else if (starts_digraph(*start, start + 1)) {
        atom = cutter->lexicon->marks['\\'];
        file->doubts |= token->starts_line ? DOUBT_ALWAYS : 0;
    } else if (is_new_in_cxx(token)) {
        file->doubts |= DOUBT_NEW_LITERAL;
    }
    SkimToken taken = {.atom = atom,
                       .origin = file->origin + token->span.begin - 1,
                       .flags = token->has_space ? SKIM_SPACED : 0};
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
    SkimDirectiveKind kind = directive->kind;
    if (kind >= SKIM_ENDIF && kind <= SKIM_ELIFNDEF) {
        if (cutter->branches.count)
            cutter->branches.items[--cutter->branches.count]->next_branch =
                (uint32_t)file->tokens.count;
        else
            file->doubts |= DOUBT_ALWAYS;
    }
    if (kind >= SKIM_IF && kind <= SKIM_ELIFNDEF && kind != SKIM_ENDIF)
        PUSH(file->arena, &cutter->branches, directive);
}

static void add_directive(SkimText *file, SkimDirective *directive, uint32_t origin)
{
    PUSH(file->arena, &file->tokens,
         (SkimToken){.directive = directive, .origin = origin, .flags = SKIM_DIRECTIVE});
}

static void cut_directive(Cutter *cutter)
{
    Arena *arena = cutter->file->arena;
    SkimDirective *directive = NEW(arena, SkimDirective);
    uint32_t origin = take(cutter).origin;
    Text name = is_in_line(cutter) ? take(cutter).atom->text : text_of(directive_names[SKIM_IDENT]);
    while (directive->kind < SKIM_OTHER && !text_is(name, directive_names[directive->kind]))
        directive->kind++;
    for (cutter->line.count = 0; is_in_line(cutter);)
        PUSH(arena, &cutter->line, take(cutter));
    SkimToken *line = arena_copy(arena, cutter->line.items, cutter->line.count, sizeof *line);
    directive->line = (SkimRange){line, line + cutter->line.count};
    link_branch(cutter, directive);
    add_directive(cutter->file, directive, origin);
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
    static SkimDirective end = {.kind = SKIM_FILE_END};
    SkimText *file = NEW(arena, SkimText);
    *file = (SkimText){arena, text, origin, .doubts = has_odd_bytes(text) ? DOUBT_ALWAYS : 0};
    file->doubts |= has_trigraph(text) ? DOUBT_TRIGRAPH : 0;
    RESERVE(arena, &file->tokens, text.length / BYTES_PER_TOKEN);
    Cutter cutter = {lexicon, file, .lexer = c_lexer_of_file(arena, text, 1)};
    cutter.token = c_lexer_next(&cutter.lexer);
    while (cutter.token.kind != C_END) {
        if (cutter.token.starts_line && token_is(&cutter.token, "#"))
            cut_directive(&cutter);
        else
            PUSH(arena, &file->tokens, take(&cutter));
    }
    add_directive(file, &end, origin + (uint32_t)text.length);
    file->doubts |= cutter.branches.count ? DOUBT_ALWAYS : 0;
    return file;
}
