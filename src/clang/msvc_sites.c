#include "clang/msvc_sites.h"

#include "clang/expander.h"
#include "clang/msvc_tokens.h"
#include "clang/msvc_undefined.h"

/* Clang never sees a block, so nothing else would stop its macros. */
enum {
    SITE_EXPANSION_LIMIT = 1 << 19
};

typedef struct SiteReader {
    MsvcIndex *index;
    Unit *unit;
    const Tree *tree;
    const Statement *shared;
    ARRAY(const Node *) masks;
    size_t next_mask;

    /* Of the site that is being read. */
    Expander expander;
    MsvcSite site;
    Buffer code; /* the C since the last run */
    ARRAY(Span) comments;

    /* Of its open run, if `first` is set. */
    const Node *first;
    const Node *last;
    MsvcRun run;
    Buffer text;
    Map words;

    bool is_in_block;
    bool is_from_macro; /* the block's keyword */
    MsvcNesting nesting;
} SiteReader;

static CToken token_spelled_at(Unit *unit, Location location)
{
    CLexer lexer = c_lexer_at(unit->arena, &unit->worker->sources, location);
    return c_lexer_next(&lexer);
}

static Location spelled_at(Unit *unit, CXCursor cursor)
{
    return unit_spelled(unit, libclang.getCursorLocation(cursor));
}

static Location used_at(Unit *unit, CXCursor cursor)
{
    return unit_used(unit, libclang.getCursorLocation(cursor));
}

bool is_msvc_mask(Unit *unit, CXCursor cursor)
{
    if (cursor.kind != CXCursor_NullStmt)
        return false;
    CToken token = token_spelled_at(unit, spelled_at(unit, cursor));
    return is_msvc_keyword(&token);
}

static bool is_label(const Node *node)
{
    return node->kind == CXCursor_LabelStmt || node->kind == CXCursor_CaseStmt ||
           node->kind == CXCursor_DefaultStmt;
}

/* Whether only empty statements come between two of a list. */
static bool follows_directly(const Node *earlier, const Node *later)
{
    while (is_label(earlier->parent))
        earlier = earlier->parent;
    const Node *next = earlier->next;
    while (next && next != later && next->kind == CXCursor_NullStmt)
        next = next->next;
    return next && next == later && later->parent->kind == CXCursor_CompoundStmt;
}

/* Whether the function runs off its end, or returns nothing, straight after a statement. */
static bool ends_function(Unit *unit, const Node *node)
{
    for (; node->parent->parent; node = node->parent) {
        const Node *parent = node->parent;
        if (parent->kind == CXCursor_IfStmt || is_label(parent))
            continue;
        if (parent->kind != CXCursor_CompoundStmt)
            return false;
        for (const Node *next = node->next; next; next = next->next) {
            const Node *plain = next;
            while (is_label(plain))
                plain = plain->last;
            if (plain->kind == CXCursor_ReturnStmt)
                return !plain->first;
            if (plain->kind != CXCursor_NullStmt || is_msvc_mask(unit, plain->cursor))
                return false;
        }
    }
    return true;
}

/* Whether the function has no `return` with a value, and does not end in a way that may be meant
 * never to finish. */
static bool lacks_return(const Tree *tree)
{
    EACH (Node *, node, *tree)
        if ((*node)->kind == CXCursor_ReturnStmt && (*node)->first)
            return false;
    const Node *last = tree->items[0]->last->last;
    return last && last->kind != CXCursor_CallExpr && last->kind != CXCursor_ForStmt &&
           last->kind != CXCursor_WhileStmt && last->kind != CXCursor_GotoStmt;
}

static void note_result(SiteReader *reader, bool is_last)
{
    Unit *unit = reader->unit;
    CXCursor function = reader->tree->items[0]->cursor;
    CXType type = libclang.getUnqualifiedType(libclang.getCursorResultType(function));
    const char *name = take_string(unit->arena, libclang.getCursorSpelling(function));
    if (reader->shared->kind == STATEMENT_NAKED || strcmp(name, "main") == 0 ||
        type.kind == CXType_Invalid || libclang.getCanonicalType(type).kind == CXType_Void)
        return;
    if (!ends_function(unit, reader->last)) {
        if (is_last && lacks_return(reader->tree))
            reader->run.origin.obstacle = "the function's result would have to last in registers "
                                          "through the C that follows; return it from a variable";
        return;
    }
    reader->run.result_spelling = take_string(unit->arena, libclang.getTypeSpelling(type));
    reader->run.result_type = msvc_type(unit, type);
    if (!reader->run.result_type.size ||
        libclang.getCanonicalType(type).kind == CXType_LValueReference)
        reader->run.origin.obstacle = "the block cannot give a result of the function's type";
}

static void close_run(SiteReader *reader)
{
    if (!reader->first)
        return;
    reader->run.origin.template.text = buffer_text(&reader->text);
    msvc_look_up(reader->index, reader->tree, reader->first, &reader->run);
    note_result(reader, reader->last == reader->masks.items[reader->masks.count - 1]);
    PUSH(reader->unit->arena, &reader->site.runs, reader->run);
    reader->first = NULL;
}

static const char *take_code(SiteReader *reader)
{
    const char *code = buffer_text(&reader->code).start;
    reader->code = (Buffer){.arena = reader->unit->arena};
    return code;
}

static void open_run(SiteReader *reader, const Node *mask, const CToken *keyword)
{
    Unit *unit = reader->unit;
    reader->first = mask;
    reader->text = (Buffer){.arena = unit->arena};
    reader->words = (Map){0};
    reader->run = (MsvcRun){.before = take_code(reader), .origin = *reader->shared};
    Statement *origin = &reader->run.origin;
    origin->place = unit_place(unit, keyword->span);
    Location used = used_at(unit, mask->cursor);
    if (used != keyword->span.begin)
        origin->use = unit_place(unit, token_spelled_at(unit, used).span);
    origin->in_system_header = libclang.Location_isInSystemHeader(cursor_start(mask->cursor));
    PUSH(unit->arena, &origin->template.runs, (LiteralRun){0, origin->place});
    buffer_add_char(&reader->text, '\n');
}

/* If the token is the keyword of the next mask, that one joins the open run or starts another. */
static bool take_mask(SiteReader *reader, const CToken *token)
{
    if (reader->next_mask == reader->masks.count || !is_msvc_keyword(token))
        return false;
    const Node *mask = reader->masks.items[reader->next_mask];
    Location here = reader->expander.lexer.start + (Location)reader->expander.lexer.offset;
    if (spelled_at(reader->unit, mask->cursor) != token->span.begin ||
        used_at(reader->unit, mask->cursor) >= here)
        return false;
    if (!reader->is_in_block && reader->first && !follows_directly(reader->last, mask))
        close_run(reader);
    if (!reader->first)
        open_run(reader, mask, token);
    reader->last = mask;
    reader->next_mask++;
    return true;
}

static void add_text(SiteReader *reader, const CToken *token)
{
    Arena *arena = reader->unit->arena;
    Literal *literal = &reader->run.origin.template;
    if (token->starts_line || token->has_space)
        buffer_add_char(&reader->text, token->starts_line ? '\n' : ' ');
    FilePlace place = unit_place(reader->unit, token->span);
    PUSH(arena, &literal->runs,
         (LiteralRun){(uint32_t)reader->text.bytes.count,
                      place.file ? place : reader->run.origin.place});
    buffer_add(&reader->text, token->text);
    if (token->kind == C_NAME && set_add(arena, &reader->words, token->text))
        PUSH(arena, &reader->run.words, text_copy(arena, token->text));
}

/* The macros in a comment are not expanded. */
static void skip_comment(SiteReader *reader, const CToken *semicolon)
{
    CLexer ahead = reader->expander.lexer;
    MsvcNesting nesting = reader->nesting;
    CTokens rest = c_lexer_rest_of_line(&ahead);
    if (rest.count && msvc_role(&nesting, &rest.items[0]) != MSVC_ROLE_COMMENT)
        return;
    reader->expander.lexer = ahead;
    reader->nesting = nesting;
    PUSH(reader->unit->arena, &reader->comments, semicolon->span);
}

static void take_token(SiteReader *reader, const CToken *token, bool is_from_file)
{
    MsvcRole role = reader->is_in_block ? msvc_role(&reader->nesting, token) : MSVC_ROLE_OUTSIDE;
    reader->is_in_block = role != MSVC_ROLE_OUTSIDE && role != MSVC_ROLE_LAST;
    if (take_mask(reader, token) && !reader->is_in_block) {
        reader->is_in_block = true;
        reader->is_from_macro = !is_from_file;
        reader->nesting = (MsvcNesting){0};
        role = msvc_role(&reader->nesting, token);
    }
    if (role == MSVC_ROLE_TEXT) {
        add_text(reader, token);
    } else if (role == MSVC_ROLE_COMMENT) {
        if (is_from_file && reader->nesting.comment_length == 1)
            skip_comment(reader, token);
    } else if (role != MSVC_ROLE_OUTSIDE) {
        buffer_add_char(&reader->text, '\n');
    } else if (!reader->first || !token_is(token, ";")) {
        close_run(reader);
        buffer_format(&reader->code, " %.*s", TEXT_ARGUMENTS(token->text));
    }
}

/* With no macro being expanded: whether the next token of the file is the site's. */
static bool site_goes_on(SiteReader *reader)
{
    CLexer ahead = reader->expander.lexer;
    CToken next = c_lexer_next(&ahead);
    if (reader->is_in_block) {
        MsvcNesting nesting = reader->nesting;
        if (next.kind != C_END &&
            (nesting.depth ||
             (!reader->is_from_macro && msvc_role(&nesting, &next) != MSVC_ROLE_OUTSIDE)))
            return true;
        reader->is_in_block = false;
    }
    if (!reader->first || reader->next_mask == reader->masks.count)
        return false;
    const Node *mask = reader->masks.items[reader->next_mask];
    const Sources *sources = &reader->unit->worker->sources;
    return follows_directly(reader->last, mask) &&
           sources_passage(sources, next.span.begin) ==
               sources_passage(sources, used_at(reader->unit, mask->cursor));
}

/* MASM's comments become C's. */
static void keep_remains(SiteReader *reader, const Passage *file)
{
    MsvcSite *site = &reader->site;
    Buffer remains = {.arena = reader->unit->arena};
    const Span *comment = reader->comments.items;
    size_t comments_left = reader->comments.count;
    uint32_t at = site->begin;
    EACH (const Span, token, reader->expander.consumed) {
        Text gap = {file->text.start + at, token->begin - file->start - at};
        bool starts_line = at == site->begin || memchr(gap.start, '\n', gap.length);
        if (starts_line || strspn(gap.start, " \t") < gap.length)
            buffer_add(&remains, gap);
        if (starts_line)
            buffer_add_char(&remains, MSVC_SLOT);
        if (comments_left && comment->begin == token->begin) {
            buffer_add(&remains, text_of(" //"));
            comment++;
            comments_left--;
        }
        at = token->end - file->start;
    }
    site->end = at;
    site->remains = buffer_text(&remains).start;
}

static void refuse_if_overspent(SiteReader *reader)
{
    if (reader->unit->tracer->expander.budget)
        return;
    EACH (MsvcRun, run, reader->site.runs)
        run->origin.obstacle =
            format_text(reader->unit->arena, "its macros make too many tokens (the limit is %d)",
                        SITE_EXPANSION_LIMIT);
}

static MsvcSite read_site(SiteReader *reader)
{
    Unit *unit = reader->unit;
    size_t first_mask = reader->next_mask;
    CXCursor cursor = reader->masks.items[first_mask]->cursor;
    CToken start = token_spelled_at(unit, used_at(unit, cursor));
    const Passage *file = sources_passage(&unit->worker->sources, start.span.begin);
    reader->site =
        (MsvcSite){unit_place(unit, start.span), .begin = start.span.begin - file->start};
    reader->expander = expander_start(unit, libclang.getCursorLocation(cursor));
    unit->tracer->expander.budget = SITE_EXPANSION_LIMIT;
    reader->comments.count = 0;
    MacroVersions undefined = msvc_undefined(unit, start.span.begin, reader->expander.source.now);
    EACH (MacroVersion *, macro, undefined)
        (*macro)->is_undefined = true;
    bool starts_line = false;
    do {
        CToken token;
        bool is_from_file = traced_is_idle(&reader->expander.source);
        bool is_plain = traced_step(&reader->expander.source, &token);
        token.starts_line = starts_line |= is_from_file && token.starts_line;
        if (token.kind == C_END)
            break;
        if (is_plain)
            take_token(reader, &token, is_from_file);
        starts_line &= !is_plain;
    } while (!traced_is_idle(&reader->expander.source) || site_goes_on(reader));
    if (reader->next_mask == first_mask) {
        open_run(reader, reader->last = reader->masks.items[reader->next_mask++], &start);
        reader->run.origin.obstacle = "inlay cannot follow the macros that make this block";
    }
    close_run(reader);
    refuse_if_overspent(reader);
    EACH (MacroVersion *, macro, undefined)
        (*macro)->is_undefined = false;
    reader->site.after = take_code(reader);
    keep_remains(reader, file);
    return reader->site;
}

MsvcFunction msvc_read_sites(MsvcIndex *index, const Tree *tree, const Statement *shared)
{
    Unit *unit = index->unit;
    SiteReader reader = {index, unit, tree, shared, .code = {.arena = unit->arena}};
    EACH (Node *, node, *tree)
        if (is_msvc_mask(unit, (*node)->cursor))
            PUSH(unit->arena, &reader.masks, *node);
    MsvcFunction function = {0};
    while (reader.next_mask < reader.masks.count) {
        MsvcSite site = read_site(&reader);
        PUSH(unit->arena, &function.sites, site);
    }
    return function;
}
