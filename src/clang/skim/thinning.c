/* Finds what libclang must read, and turns the rest of each header into blanks. Every offset and
 * line stays as it was, as does every directive but the definition of a macro that is never used,
 * and __COUNTER__ counts as it did. */
#include "clang/skim/outline.h"

/* Followed by a number, it names a macro that uses __COUNTER__ so often and stands for nothing. */
#define COUNTING_PREFIX "_$"

typedef struct Need {
    size_t group; /* the first declaration of those that one use of a macro gives */
    bool is_needed;
    bool needs_body;
} Need;

typedef struct Thinner {
    Outline *outline;
    Skim *skim;
    Need *needs;
    ARRAY(size_t) pending;
    Map counts; /* the macros that count */
    Thinning thinning;
} Thinner;

static bool is_plain_header(const SkimInclusion *inclusion)
{
    return inclusion->outer && inclusion->file->text && !inclusion->file->is_masked;
}

/* A file that is read twice may be needed for different things each time. */
static bool can_blank(const SkimPlace *from, const SkimPlace *to)
{
    return from->barrier_count == to->barrier_count && is_plain_header(from->inclusion) &&
           from->inclusion->file->in_unit.reading_count == 1;
}

static bool can_blank_body(const SkimDeclaration *function)
{
    if (!function->in_body || !function->at_end)
        return false;
    const AtomToken *last = function->at_end->first.next - 1;
    return can_blank(&function->in_body->last, &function->at_end->first) &&
           last->atom->role == ATOM_CLOSE_BRACE;
}

static size_t group_end(const Thinner *thinner, size_t first)
{
    size_t end = first + 1;
    while (end < thinner->outline->declarations.count && thinner->needs[end].group == first)
        end++;
    return end;
}

static void need(Thinner *thinner, size_t index)
{
    if (thinner->needs[index].is_needed)
        return;
    size_t first = thinner->needs[index].group;
    for (size_t end = group_end(thinner, first); first < end; first++) {
        thinner->needs[first].is_needed = true;
        PUSH(thinner->skim->arena, &thinner->pending, first);
    }
}

static void need_mentioned(Thinner *thinner, const Mentions *mentions)
{
    EACH (const Mention, mention, *mentions) {
        const Meaning *meaning = mention->name->meaning;
        if (!meaning || mention->space == SPACE_MEMBER)
            continue;
        skim_spend(thinner->skim, meaning->declarers[mention->space].count);
        EACH (const size_t, declarer, meaning->declarers[mention->space])
            need(thinner, *declarer);
        if (mention->space == SPACE_TAG && meaning->introducer)
            need(thinner, meaning->introducer - 1);
    }
}

/* File-scope asm may define macros of the assembler's for the statements after it. */
static void need_group(Thinner *thinner, size_t first, size_t end)
{
    const SkimDeclaration *all = thinner->outline->declarations.items;
    const Cut *at_begin = all[first].at_begin;
    const Cut *at_end = all[end - 1].at_end;
    if (!at_begin || !at_end || !can_blank(&at_begin->last, &at_end->first))
        need(thinner, first);
    for (size_t i = first; i < end; i++) {
        thinner->needs[i].needs_body = all[i].is_wanted || !can_blank_body(&all[i]);
        if (all[i].is_wanted || !all[i].is_understood)
            need(thinner, i);
    }
}

static void find_needs(Thinner *thinner)
{
    Outline *outline = thinner->outline;
    SkimDeclaration *all = outline->declarations.items;
    size_t count = outline->declarations.count;
    for (size_t i = 0; i < count; i++)
        thinner->needs[i].group = all[i].at_begin ? i : thinner->needs[i - 1].group;
    for (size_t first = 0; first < count; first = group_end(thinner, first))
        need_group(thinner, first, group_end(thinner, first));
    while (thinner->pending.count) {
        size_t next = thinner->pending.items[--thinner->pending.count];
        need_mentioned(thinner, outline_head_mentions(outline, &all[next]));
        if (thinner->needs[next].needs_body) {
            Mentions body = outline_body_mentions(outline, &all[next]);
            need_mentioned(thinner, &body);
        }
    }
}

static char *blanked_text(Thinner *thinner, const SkimInclusion *inclusion)
{
    Arena *arena = thinner->skim->arena;
    SkimFile *file = inclusion->file;
    Text text = file->text->text;
    if (!file->in_unit.blanked) {
        file->in_unit.blanked = arena_copy(arena, text.start, text.length + 1, 1);
        PUSH(arena, &thinner->thinning.files,
             (ThinnedFile){path_join(arena, thinner->skim->job->entry.directory, inclusion->path),
                           file->identity, text, file->in_unit.blanked});
    }
    return file->in_unit.blanked;
}

/* The name, made longer if the user's code has it too. */
static const char *unused_name(const Skim *skim, const char *name)
{
    while (lexicon_find(skim->skimmer->lexicon, text_of(name)))
        name = format_text(skim->arena, "%s_", name);
    return name;
}

static const char *counting_macro(Thinner *thinner, uint32_t count)
{
    Skim *skim = thinner->skim;
    Arena *arena = skim->arena;
    Words *flags = &thinner->thinning.flags;
    const char *name = unused_name(skim, format_text(arena, COUNTING_PREFIX "%u", count));
    if (!set_add(arena, &thinner->counts, text_of(name)))
        return name;
    const char *expand = unused_name(skim, COUNTING_PREFIX "expand");
    if (!flags->count) {
        const char *drop = unused_name(skim, COUNTING_PREFIX "drop");
        PUSH(arena, flags, format_text(arena, "-D%s(x)=", drop));
        PUSH(arena, flags, format_text(arena, "-D%s(x)=%s(x)", expand, drop));
    }
    Buffer flag = {.arena = arena};
    buffer_format(&flag, "-D%s=%s(", name, expand);
    while (count--)
        buffer_add(&flag, text_of("__COUNTER__ "));
    buffer_add_char(&flag, ')');
    PUSH(arena, flags, buffer_text(&flag).start);
    return name;
}

typedef struct Blanks {
    char *start;
    const char *end;
} Blanks;

/* Writes the name between blanks. False if no line has room for it. */
static bool insert(Blanks blanks, const char *name)
{
    size_t length = strlen(name);
    size_t room = 0;
    for (char *at = blanks.start; at < blanks.end; at++) {
        room = *at == ' ' ? room + 1 : 0;
        if (room == length + 2) {
            memcpy(at - length, name, length); /* NOLINT(bugprone-not-null-terminated-result) */
            return true;
        }
    }
    return false;
}

/* Blanks a stretch of a file's tokens, and what lies between them and the next. */
static Blanks blank_tokens(Thinner *thinner, const SkimInclusion *inclusion, AtomRange tokens)
{
    char *text = blanked_text(thinner, inclusion);
    uint32_t origin = inclusion->text->origin;
    Blanks blanks = {text + (tokens.next->origin - origin), text + (tokens.end->origin - origin)};
    for (char *at = blanks.start; at < blanks.end; at++)
        *at = *at == '\n' ? '\n' : ' ';
    return blanks;
}

static void blank_unused_definitions(Thinner *thinner)
{
    EACH (const SkimDefinition, definition, thinner->skim->definitions)
        if (!definition->name->is_used && is_plain_header(definition->inclusion))
            blank_tokens(thinner, definition->inclusion,
                         (AtomRange){definition->directive, definition->directive + 1});
}

static void blank(Thinner *thinner, const SkimPlace *from, const SkimPlace *to,
                  const AtomToken *end)
{
    const char *owed =
        to->counter == from->counter ? NULL : counting_macro(thinner, to->counter - from->counter);
    for (const AtomToken *token = from->next; token < end; token++) {
        if (token->flags & SKIM_DIRECTIVE)
            continue;
        const AtomToken *first = token;
        while (token + 1 < end && !(token[1].flags & SKIM_DIRECTIVE))
            token++;
        Blanks blanks = blank_tokens(thinner, from->inclusion, (AtomRange){first, token + 1});
        /* Only the text before any directive is sure to be in a branch that is taken. */
        if (owed && first == from->next && insert(blanks, owed))
            owed = NULL;
    }
    skim_require(thinner->skim, !owed);
}

Thinning outline_thin(Outline *outline)
{
    const SkimDeclaration *all = outline->declarations.items;
    size_t count = outline->declarations.count;
    Thinner thinner = {outline, outline->skim,
                       .needs = NEW_ARRAY(outline->skim->arena, Need, count)};
    find_needs(&thinner);
    for (size_t i = 0; i < count; i++) {
        const Need *need = &thinner.needs[i];
        if (!need->is_needed && need->group == i) {
            const SkimPlace *end = &all[group_end(&thinner, i) - 1].at_end->first;
            blank(&thinner, &all[i].at_begin->last, end, end->next);
        } else if (need->is_needed && !need->needs_body) {
            const SkimPlace *end = &all[i].at_end->first;
            blank(&thinner, &all[i].in_body->last, end, end->next - 1);
        }
    }
    blank_unused_definitions(&thinner);
    return thinner.thinning;
}
