/* Cuts a unit into declarations, and finds the names that each declares. */
#include "clang/skim/outline.h"

#include "base/search.h"

enum {
    LONGEST_LABELLED = 1024, /* in tokens; after a longer declaration, asm counts as a statement */
};

/* What a token adds to the depth of brackets. */
static const int nesting[ATOM_ROLE_COUNT] = {
    [ATOM_OPEN] = 1,   [ATOM_OPEN_BRACKET] = 1,   [ATOM_OPEN_BRACE] = 1,
    [ATOM_CLOSE] = -1, [ATOM_CLOSE_BRACKET] = -1, [ATOM_CLOSE_BRACE] = -1,
};

static AtomRole role_at(const Skim *skim, size_t index)
{
    return index < skim->output->count ? skim->output->items[index].atom->role : ATOM_END;
}

static bool has_label_operand(const Skim *skim, size_t keyword)
{
    size_t at = keyword + 2;
    while (role_at(skim, at) == ATOM_STRING)
        at++;
    return role_at(skim, keyword + 1) == ATOM_OPEN && role_at(skim, at) == ATOM_CLOSE;
}

/* A label follows a type and a name, with no keyword before them that leads to a statement. */
bool skim_is_statement(const Skim *skim, size_t keyword)
{
    size_t word_count = 0;
    size_t depth = 0;
    for (size_t at = keyword; at--;) {
        AtomRole role = role_at(skim, at);
        if (!depth && role >= ATOM_OPEN_BRACE && role <= ATOM_SEMICOLON)
            break;
        if (keyword - at > LONGEST_LABELLED ||
            (!depth && (nesting[role] > 0 || role == ATOM_LEAD || role == ATOM_COLON)))
            return true;
        depth -= (size_t)nesting[role];
        word_count += !depth && (role == ATOM_NAME || role == ATOM_SPECIFIER);
    }
    return word_count < 2 || !has_label_operand(skim, keyword);
}

Meaning *outline_meaning(Outline *outline, Atom *name)
{
    Skim *skim = outline->skim;
    if (!name->meaning) {
        PUSH(&skim->worker->arena, &skim->skimmer->touched, name);
        name->meaning = NEW(skim->arena, Meaning);
    }
    return name->meaning;
}

static size_t after_group(Skim *skim, size_t start)
{
    const AtomTokens *tokens = skim->output;
    size_t at = start;
    size_t depth = 0;
    do {
        skim_require(skim, at < tokens->count);
        depth += (size_t)nesting[tokens->items[at++].atom->role];
    } while (depth);
    skim_spend(skim, at - start);
    return at;
}

static bool starts_standard_attribute(const Skim *skim, size_t at)
{
    return role_at(skim, at) == ATOM_OPEN_BRACKET && role_at(skim, at + 1) == ATOM_OPEN_BRACKET;
}

/* Only `_Atomic` may have no operand. Others, such as `alignas`, are then names in this dialect. */
static size_t after_attributes(Skim *skim, size_t at)
{
    for (;;) {
        AtomRole role = role_at(skim, at);
        if (starts_standard_attribute(skim, at)) {
            at = after_group(skim, at);
        } else if (role != ATOM_ATTRIBUTE && role != ATOM_ASM) {
            return at;
        } else if (role_at(skim, at + 1) == ATOM_OPEN) {
            at = after_group(skim, at + 1);
        } else {
            skim_require(skim, text_is(skim->output->items[at++].atom->text, "_Atomic"));
        }
    }
}

size_t outline_tag_name(const Outline *outline, size_t keyword)
{
    return after_attributes(outline->skim, keyword + 1);
}

/* Where the brace is, or would be. An enumeration may have a type before it. */
static size_t tag_body(const Outline *outline, size_t keyword)
{
    Skim *skim = outline->skim;
    size_t at = outline_tag_name(outline, keyword);
    at += role_at(skim, at) == ATOM_NAME;
    if (role_at(skim, keyword) != ATOM_ENUM || role_at(skim, at) != ATOM_COLON)
        return at;
    do
        at = after_attributes(skim, at + 1);
    while (role_at(skim, at) >= ATOM_NAME);
    return at;
}

/* The declaration that is being read is the last. */
static Meaning *declare(Outline *outline, size_t name, NameSpace space)
{
    size_t index = outline->declarations.count - 1;
    Meaning *meaning = outline_meaning(outline, outline->tokens[name].atom);
    PUSH(outline->skim->arena, &meaning->declarers[space], index);
    outline->declarations.items[index].is_understood = true;
    return meaning;
}

static void declare_enumerators(Outline *outline, size_t brace)
{
    Skim *skim = outline->skim;
    size_t end = after_group(skim, brace);
    for (size_t at = brace + 1; at < end; at = after_group(skim, at)) {
        if (nesting[role_at(skim, at)] < 0)
            return;
        if (role_at(skim, at) == ATOM_NAME &&
            (at == brace + 1 || role_at(skim, at - 1) == ATOM_COMMA))
            declare(outline, at, SPACE_ORDINARY);
    }
}

/* A tag that is first named among parameters is not the file's. */
static void declare_tags(Outline *outline, const SkimDeclaration *declaration)
{
    Skim *skim = outline->skim;
    size_t depth = 0;
    for (size_t at = declaration->begin; at < declaration->body; at++) {
        AtomRole role = outline->tokens[at].atom->role;
        depth += (size_t)(role == ATOM_OPEN) - (role == ATOM_CLOSE);
        if (role != ATOM_STRUCT && role != ATOM_ENUM)
            continue;
        size_t name = outline_tag_name(outline, at);
        size_t body = tag_body(outline, at);
        bool has_body = role_at(skim, body) == ATOM_OPEN_BRACE;
        if (has_body && role == ATOM_ENUM)
            declare_enumerators(outline, body);
        if (role_at(skim, name) != ATOM_NAME)
            continue;
        if (has_body || body != at + 2)
            declare(outline, name, SPACE_TAG);
        Meaning *meaning = outline_meaning(outline, outline->tokens[name].atom);
        if (!meaning->introducer && !depth)
            meaning->introducer = outline->declarations.count;
    }
}

/* The name in a declarator is the last before anything that follows names. */
typedef struct Declarator {
    bool is_typedef;
    bool is_named;
    size_t candidate; /* plus one */
} Declarator;

static void settle(Outline *outline, Declarator *declarator)
{
    if (declarator->candidate && !declarator->is_named)
        declare(outline, declarator->candidate - 1, SPACE_ORDINARY)->is_type |=
            declarator->is_typedef;
    declarator->is_named = true;
}

/* Goes into a parenthesis that groups, and over parameters. `T (x);` may be either. */
static size_t read_parenthesis(Outline *outline, Declarator *declarator, size_t at)
{
    Skim *skim = outline->skim;
    size_t end = after_group(skim, at);
    if (declarator->is_named)
        return end;
    size_t first = after_attributes(skim, at + 1);
    AtomRole role = role_at(skim, first);
    AtomRole next = role_at(skim, after_attributes(skim, end));
    if (!declarator->candidate || role == ATOM_STAR || role == ATOM_OPEN || next == ATOM_OPEN ||
        next == ATOM_OPEN_BRACKET)
        return at + 1;
    settle(outline, declarator);
    if (role == ATOM_NAME && !outline_meaning(outline, outline->tokens[first].atom)->is_type)
        declare(outline, first, SPACE_ORDINARY);
    return end;
}

static size_t after_initializer(Skim *skim, size_t at)
{
    for (AtomRole role; (role = role_at(skim, at)) != ATOM_COMMA && role != ATOM_SEMICOLON;) {
        skim_require(skim, nesting[role] >= 0);
        at = after_group(skim, at);
    }
    return at;
}

static size_t read_token(Outline *outline, Declarator *declarator, size_t at)
{
    Skim *skim = outline->skim;
    AtomRole role = role_at(skim, at);
    switch (role) {
    case ATOM_STRUCT:
    case ATOM_ENUM:
        at = tag_body(outline, at);
        return role_at(skim, at) == ATOM_OPEN_BRACE ? after_group(skim, at) : at;
    case ATOM_OPEN:
        return read_parenthesis(outline, declarator, at);
    case ATOM_OPEN_BRACKET:
        settle(outline, declarator);
        return after_group(skim, at);
    case ATOM_EQUALS:
        return after_initializer(skim, at);
    case ATOM_CLOSE:
        settle(outline, declarator);
        return at + 1;
    case ATOM_COMMA:
        settle(outline, declarator);
        *declarator = (Declarator){.is_typedef = declarator->is_typedef};
        return at + 1;
    default:
        skim_require(skim, role == ATOM_STAR || role >= ATOM_NAME);
        declarator->is_typedef |= role == ATOM_TYPEDEF;
        declarator->candidate = role == ATOM_NAME ? at + 1 : 0;
        return at + 1;
    }
}

/* A brace that follows no declarator is the body of an old-style definition, or a mistake. */
static void read_declaration(Outline *outline, SkimDeclaration *declaration)
{
    Skim *skim = outline->skim;
    Declarator declarator = {0};
    size_t at = after_attributes(skim, declaration->begin);
    while (role_at(skim, at) != ATOM_SEMICOLON && role_at(skim, at) != ATOM_OPEN_BRACE)
        at = after_attributes(skim, read_token(outline, &declarator, at));
    if (role_at(skim, at) == ATOM_OPEN_BRACE) {
        skim_require(skim, declarator.is_named && declaration->is_understood);
        declaration->body = at;
        declaration->end = after_group(skim, at);
    } else {
        declaration->body = declaration->end = at + 1;
    }
    settle(outline, &declarator);
    declare_tags(outline, declaration);
    const Atom *first = outline->tokens[declaration->begin].atom;
    declaration->is_understood |= first->role == ATOM_SEMICOLON || first->role == ATOM_STRUCT ||
                                  text_is(first->text, "_Static_assert");
}

/* The last cut that is not after `index`. The first is at zero. */
static const Cut *cut_before(const Skim *skim, size_t index)
{
    size_t count;
    COUNT_WHILE(count, skim->cuts.count, skim->cuts.items[count].index <= index);
    return &skim->cuts.items[count - 1];
}

static const Cut *cut_at(const Skim *skim, size_t index)
{
    const Cut *cut = cut_before(skim, index);
    return cut->index == index ? cut : NULL;
}

static void place(const Skim *skim, SkimDeclaration *declaration)
{
    declaration->inclusion = cut_before(skim, declaration->begin)->last.inclusion;
    declaration->at_begin = cut_at(skim, declaration->begin);
    declaration->at_end = cut_at(skim, declaration->end);
    if (declaration->body < declaration->end)
        declaration->in_body = cut_at(skim, declaration->body + 1);
}

/* MSVC's blocks take their meaning from the whole unit. */
static void note_keyword(Skim *skim, SkimDeclaration *declaration, size_t keyword)
{
    size_t open = keyword + 1;
    while (role_at(skim, open) == ATOM_SPECIFIER ||
           text_is(skim->output->items[open].atom->text, "goto"))
        open++;
    skim_require(skim, role_at(skim, open) == ATOM_OPEN);
    if (!skim_is_statement(skim, keyword))
        return;
    declaration->has_statement = true;
    declaration->is_file_scope_asm = !declaration->is_understood;
}

Outline outline_make(Skim *skim)
{
    Outline outline = {.skim = skim, .tokens = skim->output->items};
    size_t next_keyword = 0;
    size_t next_pragma = 0;
    uint64_t pragmas = skim->symbol_pragmas;
    for (size_t at = 0; at < skim->output->count;) {
        PUSH(skim->arena, &outline.declarations, (SkimDeclaration){.begin = at});
        SkimDeclaration *declaration = &outline.declarations.items[outline.declarations.count - 1];
        read_declaration(&outline, declaration);
        place(skim, declaration);
        at = declaration->end;
        while (next_keyword < skim->keywords.count && skim->keywords.items[next_keyword] < at)
            note_keyword(skim, declaration, skim->keywords.items[next_keyword++]);
        for (; next_pragma < skim->pragmas.count && skim->pragmas.items[next_pragma].index < at;
             next_pragma++) {
            const SkimPragma *pragma = &skim->pragmas.items[next_pragma];
            pragmas = skim_mix(skim_mix(pragmas, pragma->hash), pragma->index - declaration->begin);
        }
        if (!declaration->is_understood && !declaration->has_statement)
            pragmas = skim_mix(pragmas, outline_spelling(&outline, declaration));
        declaration->pragmas = pragmas;
    }
    return outline;
}
