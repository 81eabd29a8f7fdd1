/* Cuts expanded tokens into sites, and parses GNU's asm syntax in them. */
#include "clang/site.h"

#include "clang/literal.h"

typedef struct SiteParser {
    Unit *unit;
    const Site *site;
    size_t next;
    bool owes_colon; /* half of a `::` has been taken */
    SpelledAsm *spelled;
} SiteParser;

typedef enum AsmSection {
    SECTION_OUTPUTS,
    SECTION_INPUTS,
    SECTION_CLOBBERS,
    SECTION_LABELS,
    SECTION_COUNT,
} AsmSection;

static bool is_asm_keyword(const CToken *token)
{
    return token_is(token, "asm") || token_is(token, "__asm__") || token_is(token, "__asm");
}

static bool is_qualifier(const CToken *token)
{
    return word_matches(token->text,
                        "volatile __volatile__ __volatile inline __inline__ __inline goto");
}

static const CToken *peek(const SiteParser *parser)
{
    static const CToken end = {0};
    const CTokens *tokens = &parser->site->tokens;
    return parser->next < tokens->count ? &tokens->items[parser->next] : &end;
}

static bool accept(SiteParser *parser, const char *text)
{
    bool is_there = token_is(peek(parser), text);
    parser->next += is_there;
    return is_there;
}

/* Notes the last token taken. The second colon of a `::` is a column further on. */
static bool note_separator(SiteParser *parser, uint32_t skipped)
{
    FilePlace place = unit_place(parser->unit, parser->site->tokens.items[parser->next - 1].span);
    place.column += skipped;
    PUSH(parser->unit->arena, &parser->spelled->statement.separators, place);
    return true;
}

static bool accept_colon(SiteParser *parser)
{
    if (parser->owes_colon) {
        parser->owes_colon = false;
        return note_separator(parser, 1);
    }
    parser->owes_colon = accept(parser, "::");
    return (parser->owes_colon || accept(parser, ":")) && note_separator(parser, 0);
}

static const char *parse_name(SiteParser *parser)
{
    const CToken *token = peek(parser);
    if (token->kind != C_NAME)
        return NULL;
    parser->next++;
    return text_copy(parser->unit->arena, token->text);
}

static bool parse_literal(SiteParser *parser, Literal *literal)
{
    const CToken *first = peek(parser);
    size_t count = 0;
    for (; peek(parser)->kind == C_STRING; count++)
        parser->next++;
    *literal = literal_join(parser->unit->arena, &parser->unit->worker->sources, first, count,
                            parser->spelled->statement.place);
    return count > 0;
}

/* The place is that of the first string token, quotes included. */
static const char *parse_string(SiteParser *parser, FilePlace *place)
{
    *place = unit_place(parser->unit, peek(parser)->span);
    if (!place->file)
        *place = parser->spelled->statement.place;
    Literal literal;
    return parse_literal(parser, &literal) ? literal.text.start : NULL;
}

static bool parse_operand(SiteParser *parser)
{
    StatementOperand operand = {0};
    if (accept(parser, "[") && !((operand.name = parse_name(parser)) && accept(parser, "]")))
        return false;
    operand.constraint = parse_string(parser, &operand.place);
    size_t begin = parser->next;
    if (!operand.constraint || !accept(parser, "("))
        return false;
    for (size_t depth = 1; depth; parser->next++) {
        if (peek(parser)->kind == C_END)
            return false;
        depth += (size_t)token_is(peek(parser), "(") - token_is(peek(parser), ")");
    }
    PUSH(parser->unit->arena, &parser->spelled->statement.operands, operand);
    PUSH(parser->unit->arena, &parser->spelled->expressions, (TokenRange){begin, parser->next});
    return true;
}

static bool parse_item(SiteParser *parser, AsmSection section)
{
    Statement *statement = &parser->spelled->statement;
    if (section == SECTION_CLOBBERS) {
        Clobber clobber;
        clobber.name = parse_string(parser, &clobber.place);
        PUSH(parser->unit->arena, &statement->clobbers, clobber);
        return clobber.name != NULL;
    }
    if (section == SECTION_LABELS) {
        const char *label = parse_name(parser);
        PUSH(parser->unit->arena, &statement->labels, label);
        return label != NULL;
    }
    statement->output_count += section == SECTION_OUTPUTS;
    return parse_operand(parser);
}

static bool parse_statement(SiteParser *parser)
{
    Statement *statement = &parser->spelled->statement;
    for (; is_qualifier(peek(parser)); parser->next++) {
        statement->is_volatile |= word_matches(peek(parser)->text, "volatile __volatile*");
        statement->is_goto |= token_is(peek(parser), "goto");
    }
    if (!accept(parser, "(") || !note_separator(parser, 0) ||
        !parse_literal(parser, &statement->template))
        return false;
    statement->kind = STATEMENT_BASIC;
    for (AsmSection section = 0; section < SECTION_COUNT && accept_colon(parser); section++) {
        statement->kind = STATEMENT_EXTENDED;
        if (parser->owes_colon || word_matches(peek(parser)->text, ": :: )"))
            continue;
        do {
            if (!parse_item(parser, section))
                return false;
        } while (accept(parser, ","));
    }
    return !parser->owes_colon && accept(parser, ")");
}

static Words system_files(Unit *unit, const Site *site, TokenRange range)
{
    Words files = {0};
    for (size_t i = range.begin; i < range.end; i++) {
        const CToken *token = &site->tokens.items[i];
        const char *file = unit_system_file(unit, token->span);
        if (file && !words_have(&files, file))
            PUSH(unit->arena, &files, file);
    }
    return files;
}

static void add_statement(Unit *unit, Site *site, size_t index, bool starts_statement)
{
    const CToken *keyword = &site->tokens.items[index];
    SpelledAsm spelled = {.keyword = keyword->span.begin};
    Span span = keyword->alias.begin ? keyword->alias : keyword->span;
    if (span.begin != site->span.begin)
        *(span.begin ? &spelled.statement.use : &spelled.statement.place) =
            unit_place(unit, site->consumed.items[0]);
    if (span.begin)
        spelled.statement.place = unit_place(unit, span);
    SiteParser parser = {.unit = unit, .site = site, .next = index + 1, .spelled = &spelled};
    if (!parse_statement(&parser))
        return;
    spelled.tokens = (TokenRange){index, parser.next};
    spelled.statement.system_files = system_files(unit, site, spelled.tokens);
    spelled.may_be_label = !starts_statement && spelled.statement.kind == STATEMENT_BASIC &&
                           !spelled.statement.is_volatile;
    PUSH(unit->arena, &site->statements, spelled);
}

/* Follows tokens closely enough to tell where a statement may start. */
typedef struct Context {
    bool starts_statement;
    bool follows_control; /* the last token was `if`, `for` or the like */
    uint64_t conditions;  /* for each open parenthesis, whether it followed one of those */
} Context;

static void follow(Context *context, const CToken *token)
{
    context->starts_statement = word_matches(token->text, "; { } : else do");
    if (token_is(token, "(")) {
        context->conditions = context->conditions << 1 | context->follows_control;
    } else if (token_is(token, ")")) {
        context->starts_statement = context->conditions & 1;
        context->conditions >>= 1;
    }
    context->follows_control = word_matches(token->text, "if for while switch");
}

/* Reads until the file's own tokens resume outside any asm statement or _Pragma. */
static Site *read_site(Expander *expander)
{
    Arena *arena = expander->unit->arena;
    Arena *scratch = &expander->unit->worker->scratch;
    Site site = {0};
    bool is_open = false;
    size_t depth = 0;
    expander->consumed.count = 0;
    expander->counter = 0;
    expander->has_guessed = false;
    do {
        CToken token;
        if (!traced_step(&expander->source, &token))
            continue;
        if (token.kind == C_END)
            break;
        PUSH(scratch, &site.tokens, token);
        if (is_open)
            depth += (size_t)token_is(&token, "(") - (depth && token_is(&token, ")"));
        is_open = depth || is_asm_keyword(&token) || token_is(&token, "_Pragma") ||
                  (is_open && is_qualifier(&token));
    } while (!traced_is_idle(&expander->source) || is_open);

    size_t count = site.consumed.count = expander->consumed.count;
    site.consumed.items = arena_copy(arena, expander->consumed.items, count, sizeof(Span));
    site.tokens.items = arena_copy(arena, site.tokens.items, site.tokens.count, sizeof(CToken));
    site.has_guess = expander->has_guessed;
    if (count)
        site.span = (Span){site.consumed.items[0].begin, site.consumed.items[count - 1].end};
    arena_reset(scratch);
    return arena_copy(arena, &site, 1, sizeof site);
}

/* `context` is NULL if what came before the site is not known. */
static void parse_site(Unit *unit, Site *site, Context *context)
{
    for (size_t i = 0; i < site->tokens.count; i++) {
        if (is_asm_keyword(&site->tokens.items[i]))
            add_statement(unit, site, i, context && context->starts_statement);
        if (context)
            follow(context, &site->tokens.items[i]);
    }
}

/* A file may be included twice, with other macros. */
static void **site_slot(Unit *unit, Location begin, size_t epoch)
{
    const char *key = format_text(unit->arena, "%u %zu", begin, epoch);
    return map_slot(unit->arena, &unit->sites, text_of(key));
}

Site *site_at(Unit *unit, CXSourceLocation location)
{
    Expander expander = expander_start(unit, location);
    void **slot = site_slot(unit, unit_used(unit, location), expander.source.now);
    if (!*slot) {
        *slot = read_site(&expander);
        parse_site(unit, *slot, NULL);
    }
    return *slot;
}

Sites sites_within(Unit *unit, CXCursor declaration)
{
    CXSourceRange extent = libclang.getCursorExtent(declaration);
    Expander expander = expander_start(unit, libclang.getRangeStart(extent));
    Location end = unit_used(unit, libclang.getRangeEnd(extent));
    Context context = {0};
    Sites sites = {0};
    for (Site *site; (site = read_site(&expander))->consumed.count;) {
        parse_site(unit, site, &context);
        if (site->statements.count && !unit_is_blanked(unit, site->span.begin)) {
            void **slot = site_slot(unit, site->span.begin, expander.source.now);
            PUSH(unit->arena, &sites, *slot = *slot ? *slot : site);
        }
        if (site->span.end >= end)
            break;
    }
    return sites;
}
