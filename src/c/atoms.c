/* Keeps one atom for each spelling, and knows what part the fixed ones play in C. */
#include "c/atoms.h"

enum {
    HIGH_BIT = 0x80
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
    [ATOM_VA_OPT] = "__VA_OPT__",
    [ATOM_ASM] = "asm _asm __asm __asm__",
    [ATOM_STRUCT] = "struct union",
    [ATOM_ENUM] = "enum",
    [ATOM_TYPEDEF] = "typedef",
    [ATOM_SPECIFIER] = specifiers,
    [ATOM_ATTRIBUTE] = attributes,
    [ATOM_LEAD] = "if else for while do switch case default __extension__",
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
        return ATOM_MARK;
    }
}

static Atom *add_atom(Lexicon *lexicon, Text spelling, CTokenKind kind, AtomRole role)
{
    Atom *atom = arena_allocate(lexicon->arena, 1, sizeof(Atom) + spelling.length + 1);
    atom->text = (Text){memcpy(atom + 1, spelling.start, spelling.length), spelling.length};
    atom->hash = text_hash(spelling);
    atom->kind = (uint8_t)kind;
    atom->role = (uint8_t)role;
    if (spelling.length == 1)
        return lexicon->short_atoms[(uint8_t)*spelling.start] = atom;
    return *map_slot(lexicon->arena, &lexicon->atoms, atom->text) = atom;
}

Lexicon *lexicon_new(Arena *arena)
{
    Lexicon *lexicon = NEW(arena, Lexicon);
    lexicon->arena = arena;
    for (AtomRole role = 0; role < COUNT_OF(spellings); role++)
        for (Text rest = text_of(spellings[role] ? spellings[role] : ""); rest.length;)
            add_atom(lexicon, text_split(&rest, ' '), role < ATOM_NAME ? C_MARK : C_NAME, role);
    return lexicon;
}

Atom *lexicon_find(const Lexicon *lexicon, Text spelling)
{
    return spelling.length == 1 ? lexicon->short_atoms[(uint8_t)*spelling.start]
                                : map_find(&lexicon->atoms, spelling);
}

Atom *atom_of_token(Lexicon *lexicon, const CToken *token)
{
    Atom *atom = lexicon_find(lexicon, token->text);
    return atom ? atom : add_atom(lexicon, token->text, token->kind, role_of(token));
}

Atom *atom_of_text(Lexicon *lexicon, Text spelling)
{
    Atom *atom = lexicon_find(lexicon, spelling);
    if (atom)
        return atom;
    atom = add_atom(lexicon, spelling, C_MARK, ATOM_STRANGE);
    CLexer lexer = {.arena = lexicon->arena, .text = atom->text};
    CToken token = c_lexer_next(&lexer);
    if (token.kind != C_END && token.text.length == spelling.length) {
        atom->kind = (uint8_t)token.kind;
        atom->role = (uint8_t)role_of(&token);
    }
    return atom;
}

AtomToken end_token(void)
{
    static Atom end = {.role = ATOM_END, .text = {"", 0}};
    return (AtomToken){.atom = &end};
}
