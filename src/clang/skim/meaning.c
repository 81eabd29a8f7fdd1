/* What a declaration mentions, and a fingerprint of all that gives its statements their meaning. */
#include "clang/skim/outline.h"

static AtomRole role_of(const Outline *outline, size_t index)
{
    return outline->tokens[index].atom->role;
}

/* The member in `TYPE *member;`, where `at` is at the type's name within braces. */
static const Atom *pointer_after(const Outline *outline, size_t at)
{
    AtomRole before = role_of(outline, at - 1);
    bool starts_member = before == ATOM_STRUCT || before == ATOM_SPECIFIER ||
                         before == ATOM_SEMICOLON || before == ATOM_OPEN_BRACE;
    bool is_pointer = role_of(outline, at + 1) == ATOM_STAR &&
                      role_of(outline, at + 2) == ATOM_NAME &&
                      role_of(outline, at + 3) == ATOM_SEMICOLON;
    return starts_member && is_pointer ? outline->tokens[at + 2].atom : NULL;
}

static Mentions mentions_between(Outline *outline, size_t begin, size_t end, bool is_body)
{
    Mentions mentions = {0};
    size_t stamp = ++outline->stamp;
    size_t tag = end;
    size_t depth = 0;
    for (size_t at = begin; at < end; at++) {
        Atom *name = outline->tokens[at].atom;
        depth += (size_t)(name->role == ATOM_OPEN_BRACE) - (name->role == ATOM_CLOSE_BRACE);
        if (name->role == ATOM_STRUCT || name->role == ATOM_ENUM) {
            /* Its attributes may hold another tag, so its own is listed first. */
            tag = outline_tag_name(outline, at);
            if (tag > at + 1)
                PUSH(outline->skim->arena, &mentions,
                     (Mention){outline->tokens[tag].atom, SPACE_TAG, NULL});
        }
        if (name->role != ATOM_NAME)
            continue;
        bool is_member = at > begin && role_of(outline, at - 1) == ATOM_MEMBER;
        NameSpace space = at == tag ? SPACE_TAG : is_member ? SPACE_MEMBER : SPACE_ORDINARY;
        Meaning *meaning = space == SPACE_MEMBER ? outline_meaning(outline, name) : name->meaning;
        if (!meaning || meaning->listed[space] == stamp)
            continue;
        const Atom *pointer = depth && !is_body ? pointer_after(outline, at) : NULL;
        if (!pointer)
            meaning->listed[space] = stamp;
        PUSH(outline->skim->arena, &mentions, (Mention){name, space, pointer});
    }
    return mentions;
}

/* A name that __COUNTER__ has made differs from unit to unit, and means the same in each. */
static uint64_t spelling_of(const AtomToken *token)
{
    return token->flags & SKIM_COUNTED && is_name(token->atom) ? 0 : token->atom->hash;
}

const Mentions *outline_head_mentions(Outline *outline, SkimDeclaration *declaration)
{
    if (!declaration->is_indexed)
        declaration->mentions =
            mentions_between(outline, declaration->begin, declaration->body, false);
    declaration->is_indexed = true;
    return &declaration->mentions;
}

Mentions outline_body_mentions(Outline *outline, const SkimDeclaration *declaration)
{
    return mentions_between(outline, declaration->body, declaration->end, true);
}

uint64_t outline_spelling(const Outline *outline, const SkimDeclaration *declaration)
{
    uint64_t hash = 0;
    for (size_t at = declaration->begin; at < declaration->body; at++)
        hash = skim_mix(hash, spelling_of(&outline->tokens[at]));
    return hash;
}

static uint64_t head_hash(const Outline *outline, SkimDeclaration *declaration)
{
    if (!declaration->hash)
        declaration->hash = skim_mix(declaration->pragmas, outline_spelling(outline, declaration));
    return declaration->hash;
}

typedef struct Search {
    Outline *outline;
    size_t stamp;
    const SkimDeclaration *start;
    ARRAY(SkimDeclaration *) pending;
    Mentions pointees; /* that wait for their member to be named */
    uint64_t sum;
} Search;

/* An ordinary name that is first declared later is some other thing, such as a parameter. */
static void follow(Search *search, const SkimDeclaration *from, const Mention *mention)
{
    SkimDeclaration *all = search->outline->declarations.items;
    Meaning *meaning = mention->name->meaning;
    if (!meaning)
        return;
    if (mention->space == SPACE_MEMBER) {
        meaning->followed[SPACE_MEMBER] = search->stamp;
        return;
    }
    const size_t *declarers = meaning->declarers[mention->space].items;
    size_t count = meaning->declarers[mention->space].count;
    if (count && from && mention->space == SPACE_ORDINARY && all + *declarers > from)
        return;
    if (meaning->followed[mention->space] == search->stamp)
        return;
    meaning->followed[mention->space] = search->stamp;
    skim_spend(search->outline->skim, count + 1);
    /* The order of a name's declarations counts, and that of different names does not. */
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        SkimDeclaration *declaration = all + declarers[i];
        hash = skim_mix(hash, head_hash(search->outline, declaration));
        hash = skim_mix(hash, declaration < search->start);
        if (declaration->visit != search->stamp)
            PUSH(&search->outline->skim->worker->scratch, &search->pending, declaration);
        declaration->visit = search->stamp;
    }
    search->sum += hash;
}

static void follow_all(Search *search, const SkimDeclaration *from, const Mentions *mentions)
{
    EACH (const Mention, mention, *mentions) {
        if (mention->pointer)
            PUSH(&search->outline->skim->worker->scratch, &search->pointees, *mention);
        else
            follow(search, from, mention);
    }
}

static void follow_named_pointers(Search *search)
{
    size_t kept = 0;
    skim_spend(search->outline->skim, search->pointees.count);
    EACH (const Mention, mention, search->pointees) {
        const Meaning *member = mention->pointer->meaning;
        if (member && member->followed[SPACE_MEMBER] == search->stamp)
            follow(search, NULL, mention);
        else
            search->pointees.items[kept++] = *mention;
    }
    search->pointees.count = kept;
}

/* What a member points to counts only if the member is named. Otherwise one structure would lead to
 * most of the others, of which each unit has defined a different few. */
static uint64_t hash_of_referents(Outline *outline, SkimDeclaration *start)
{
    Mentions body = outline_body_mentions(outline, start);
    Search search = {outline, ++outline->stamp, .start = start};
    Arena *scratch = &outline->skim->worker->scratch;
    start->visit = search.stamp;
    PUSH(scratch, &search.pending, start);
    follow_all(&search, start, &body);
    while (search.pending.count) {
        SkimDeclaration *next = search.pending.items[--search.pending.count];
        follow_all(&search, next, outline_head_mentions(outline, next));
        if (!search.pending.count)
            follow_named_pointers(&search);
    }
    arena_reset(scratch);
    return search.sum;
}

uint64_t outline_fingerprint(Outline *outline, SkimDeclaration *declaration)
{
    uint64_t hash = skim_mix(declaration->pragmas, declaration->inclusion->flags);
    for (size_t at = declaration->begin; at < declaration->end; at++) {
        const AtomToken *token = &outline->tokens[at];
        hash = skim_mix(hash, spelling_of(token));
        hash = skim_mix(hash, (uint64_t)token->origin << 1 | ((token->flags & SKIM_SYSTEM) != 0));
    }
    return skim_mix(hash, hash_of_referents(outline, declaration));
}
