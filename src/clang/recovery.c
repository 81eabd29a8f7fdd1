#include "clang/recovery.h"

#include <stdlib.h>

#define STAND_IN_TAG "inlay stand-in "

/* Parts of Clang's messages for what GNU C allows. */
static const char *const gnu_extensions[] = {
    "function definition is not allowed here",
    "unsuitable for global register variables",
    "size of register",
    "unknown register name",
    "in naked function",
    "cannot jump from this asm goto",
    "fields must have a constant size",
    "definition of builtin function",
    "invalid suffix 'f32",
    "invalid suffix 'f64",
    "invalid suffix 'f128",
    "parameter of 'main'",
    "must be a constant integer",                /* GCC asks only after inlining */
    "compatible with previously specified type", /* _Float32 is a macro for float */
};

/* Within a statement, these reject it as the errors in Clang's category for asm do. */
static const char *const rejections[] = {
    "dereference of pointer to incomplete type",
    "conflicts with asm clobber list",
};

/* These are in that category, but GCC agrees, and no rule of inlay's would say so. */
static const char *const true_errors[] = {"invalid lvalue in asm output"};

static bool mentions(const Error *error, const char *const *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strstr(error->message, parts[i]))
            return true;
    return false;
}

bool recovery_is_extension(const Error *error)
{
    return mentions(error, gnu_extensions, COUNT_OF(gnu_extensions));
}

static int compare_sites(const void *a, const void *b)
{
    Location left = (*(Site *const *)a)->span.begin;
    Location right = (*(Site *const *)b)->span.begin;
    return (left > right) - (left < right);
}

static Sites in_order(Arena *arena, Sites sites)
{
    Sites sorted = {.count = sites.count};
    sorted.items = arena_copy(arena, sites.items, sites.count, sizeof *sites.items);
    qsort(sorted.items, sorted.count, sizeof *sorted.items, compare_sites);
    return sorted;
}

void recovery_excuse(Unit *unit, Sites sites)
{
    sites = in_order(unit->arena, sites);
    EACH (Error, error, unit->errors) {
        error->is_excused = recovery_is_extension(error);
        bool is_true = mentions(error, true_errors, COUNT_OF(true_errors));
        bool rejects = error->is_about_asm || mentions(error, rejections, COUNT_OF(rejections));
        size_t i;
        COUNT_WHILE(i, sites.count, sites.items[i]->span.begin <= error->used);
        /* A file that is included twice has two sites in one place. */
        for (; i && error->used < sites.items[i - 1]->span.end; i--) {
            Site *site = sites.items[i - 1];
            site->error = site->error ? site->error : error->message;
            site->is_wrong |= is_true;
            error->is_excused |= rejects && !is_true;
        }
    }
}

bool recovery_is_stand_in(const Statement *draft, StandIn *stand_in)
{
    Text rest = draft->template.text;
    if (!text_strip_prefix(&rest, STAND_IN_TAG))
        return false;
    char *directions;
    stand_in->index = strtoul(rest.start, &directions, 10);
    stand_in->directions = directions;
    return true;
}

void recovery_unwrap(Node *statement)
{
    Node **link = &statement->first;
    for (const Node *wrapper = statement->first; wrapper; wrapper = wrapper->next) {
        const Node *comma = node_as_written(wrapper);
        Node *operand = (Node *)(comma->first ? node_as_written(comma->first) : comma);
        operand->parent = statement;
        *link = statement->last = operand;
        link = &operand->next;
    }
    *link = NULL;
}

static void write_tokens(Buffer *text, const Site *site, TokenRange range);

static void write_stand_in(Buffer *text, const Site *site, size_t index)
{
    const SpelledAsm *spelled = &site->statements.items[index];
    const Statement *statement = &spelled->statement;
    buffer_format(text, "__asm__ %s(\"" STAND_IN_TAG "%zu", statement->is_goto ? "goto" : "",
                  index);
    for (size_t i = 0; i < statement->output_count; i++)
        buffer_add_char(text, strchr(statement->operands.items[i].constraint, '+') ? '+' : '=');
    buffer_add(text, text_of("\" : : "));
    for (size_t i = 0; i < spelled->expressions.count; i++) {
        buffer_format(text, "%s\"r\"((", i ? ", " : "");
        write_tokens(text, site, spelled->expressions.items[i]);
        buffer_add(text, text_of(", 0))"));
    }
    for (size_t i = 0; i < statement->labels.count; i++)
        buffer_format(text, "%s%s", i ? ", " : ": : ", statement->labels.items[i]);
    buffer_add(text, text_of(") "));
}

static void write_tokens(Buffer *text, const Site *site, TokenRange range)
{
    size_t index = 0;
    for (size_t i = range.begin; i < range.end;) {
        while (index < site->statements.count && site->statements.items[index].tokens.begin < i)
            index++;
        const SpelledAsm *next =
            index < site->statements.count ? &site->statements.items[index] : NULL;
        if (next && next->tokens.begin == i && next->statement.kind == STATEMENT_EXTENDED) {
            write_stand_in(text, site, index);
            i = next->tokens.end;
        } else {
            buffer_format(text, "%.*s ", TEXT_ARGUMENTS(site->tokens.items[i].text));
            i++;
        }
    }
}

/* The site's own tokens are blanked one by one, which keeps the lines and the directives among
 * them, and its expansion is inserted before them. */
static PatchedFile patch_file(Arena *arena, PatchedFile patched, Site *const *sites, size_t count)
{
    const Passage *passage = patched.original;
    const char *as_read = patched.thinned ? patched.thinned->blanked : passage->text.start;
    char *blanked = text_copy(arena, (Text){as_read, passage->text.length});
    Buffer text = {.arena = arena};
    uint32_t copied = 0;
    for (size_t i = 0; i < count; i++) {
        const Site *site = sites[i];
        uint32_t offset = site->span.begin - passage->start;
        if (i && site->span.begin < sites[i - 1]->span.end)
            continue;
        EACH (const Span, token, site->consumed)
            for (char *c = blanked + (token->begin - passage->start);
                 c < blanked + (token->end - passage->start); c++)
                *c = *c == '\n' ? '\n' : ' ';
        buffer_add(&text, text_between(blanked + copied, blanked + offset));
        copied = offset;
        size_t start = text.bytes.count;
        write_tokens(&text, site, (TokenRange){0, site->tokens.count});
        PUSH(arena, &patched.insertions,
             (InsertedRange){offset, (uint32_t)start, (uint32_t)text.bytes.count});
    }
    buffer_add(&text, text_between(blanked + copied, blanked + passage->text.length));
    patched.text = buffer_text(&text);
    return patched;
}

PatchedFiles recovery_patch(Unit *unit, Sites sites)
{
    const Sources *sources = &unit->worker->sources;
    PatchedFiles files = {0};
    sites = in_order(unit->arena, sites);
    for (size_t first = 0, end = 0; first < sites.count; first = end) {
        const Passage *passage = sources_passage(sources, sites.items[first]->span.begin);
        while (end < sites.count &&
               sources_passage(sources, sites.items[end]->span.begin) == passage)
            end++;
        const char *path = unit_only_inclusion(unit, passage);
        if (!path)
            continue;
        PatchedFile file = {passage, path, .thinned = unit_thinned_file(unit, path)};
        PUSH(unit->arena, &files, patch_file(unit->arena, file, sites.items + first, end - first));
    }
    return files;
}
