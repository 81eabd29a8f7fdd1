/* A C file with MSVC's blocks, through the scanner, the reader and the writer. In place of
 * libclang, a name's first letter says what C declares it as. */
#include "fuzz.h"

#include "read/gnu/check.h"
#include "write/msvc/statement.h"
#include "clang/msvc_scan.h"
#include "clang/msvc_tokens.h"

static const FilePlace place = {"input.c", 1, 1, 1};

#define VARIABLE(...) {MSVC_VARIABLE, .type = __VA_ARGS__}
#define INT {TYPE_INTEGER, true, 4}

static const struct {
    const char *initials;
    MsvcDeclaration declaration;
} kinds[] = {
    {"aeijnrx", {.facts = VARIABLE(INT, .storage = STORAGE_AUTOMATIC, .value = 8)}},
    {"b", {.facts = VARIABLE({TYPE_INTEGER, false, 1}, .storage = STORAGE_AUTOMATIC)}},
    {"d", {.facts = VARIABLE({TYPE_FLOAT, true, 8}, .storage = STORAGE_AUTOMATIC)}},
    {"c", {.facts = VARIABLE(INT, .storage = STORAGE_STATIC, .is_const = true)}},
    {"g", {.facts = VARIABLE(INT, .storage = STORAGE_STATIC, .symbol = "symbol")}},
    {"h", {.facts = VARIABLE(INT, .storage = STORAGE_UNKNOWN)}},
    {"p", {.facts = VARIABLE({TYPE_POINTER, false, 4}, .storage = STORAGE_AUTOMATIC)}},
    {"s",
     {.facts =
          VARIABLE({TYPE_AGGREGATE, false, 16}, .element_size = 4, .storage = STORAGE_STATIC)}},
    {"u",
     {.facts = VARIABLE({TYPE_AGGREGATE, false, 0}, .element_size = 2, .storage = STORAGE_STATIC)}},
    {"v",
     {.facts = VARIABLE({TYPE_AGGREGATE, false, 12}, .storage = STORAGE_AUTOMATIC), .record = 1}},
    {"f", {.facts = {.kind = MSVC_FUNCTION}}},
    {"t", {.facts = {MSVC_FUNCTION, .popped = 4}}},
    {"q", {.facts = {MSVC_FUNCTION, .never_returns = true}}},
    {"kw", {.facts = {MSVC_FIELD, .type = INT, .value = 4}, .record = 1, .owner = 1}},
    {"N", {.facts = {MSVC_TYPE, .type = {TYPE_AGGREGATE, false, 12}}, .record = 1}},
    {"K", {.facts = {MSVC_CONSTANT, .type = INT, .value = 3}}},
    {"M", {.facts = {MSVC_CONSTANT, .type = INT, .value = INT64_MIN}}},
    {"o", {.facts = {.kind = MSVC_LABEL}}},
};

static void add_word(Arena *arena, Text word, MsvcRun *run)
{
    const char *name = text_copy(arena, word);
    PUSH(arena, &run->words, name);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!strchr(kinds[i].initials, *name))
            continue;
        MsvcDeclaration declaration = kinds[i].declaration;
        declaration.name = name;
        PUSH(arena, &run->declarations, declaration);
    }
}

/* The block's text as clang/msvc_sites.c gives it when there are no macros. */
static MsvcRun run_at(const Input *input, MsvcExtent block, bool is_naked)
{
    Arena *arena = input->arena;
    MsvcRun run = {"", .origin = {is_naked ? STATEMENT_NAKED : STATEMENT_EXTENDED, place,
                                  .triple = input->target.triple}};
    PUSH(arena, &run.origin.template.runs, (LiteralRun){0, place});
    CLexer lexer = {arena, input->text, .start = 1, .offset = block.begin};
    MsvcNesting nesting = {0};
    Buffer text = {.arena = arena};
    while (lexer.offset < block.end) {
        CToken token = c_lexer_next(&lexer);
        MsvcRole role = msvc_role(&nesting, &token);
        if (role == MSVC_ROLE_OUTSIDE)
            break;
        if (role == MSVC_ROLE_COMMENT)
            continue;
        if (role != MSVC_ROLE_TEXT || token.starts_line || token.has_space)
            buffer_add_char(&text, role != MSVC_ROLE_TEXT || token.starts_line ? '\n' : ' ');
        if (role == MSVC_ROLE_TEXT)
            buffer_add(&text, token.text);
        if (role == MSVC_ROLE_TEXT && token.kind == C_NAME)
            add_word(arena, token.text, &run);
    }
    run.origin.template.text = buffer_text(&text);
    return run;
}

/* The checker must find no error in what the reader gives, but for a result that the block leaves
 * partly unwritten. */
static void check_statement(Arena *arena, MsvcTranslation translation)
{
    Statement *statement = &translation.statement;
    EACH (const Clobbered, clobber, translation.clobbers)
        PUSH(arena, &statement->clobbers, (Clobber){clobber->name, statement->place});
    const GnuReading *reading = gnu_check(arena, statement, false).reading;
    EACH (const Finding, finding, reading->findings)
        if (finding_severity(finding) == SEVERITY_ERROR &&
            !strstr(finding->message, "left unwritten"))
            broken("'%s' is written, but %s", statement->template.text.start, finding->message);
}

/* The checker cannot follow a register that is saved on a stack of the block's own choosing, and
 * does not know which functions remove their arguments or never return. */
static bool checker_can_follow(const MsvcRun *run)
{
    EACH (const MsvcDeclaration, declaration, run->declarations)
        if (declaration->facts.popped || declaration->facts.never_returns)
            return false;
    return !strstr(run->origin.template.text.start, "sp");
}

static bool read_run(Arena *arena, const MsvcFunction *function, const MsvcRun *run,
                     MsvcTranslation *translation)
{
    bool is_read = msvc_read_run(arena, function, run, translation);
    REQUIRE(is_read || translation->findings.count || translation->mistakes.count);
    EACH (const MsvcFinding, finding, translation->findings)
        require_finding(&finding->finding);
    EACH (const MsvcMistake, mistake, translation->mistakes)
        REQUIRE(mistake->place.file && strlen(mistake->message));
    if (is_read && has_contract(&translation->statement) && !translation->findings.count &&
        checker_can_follow(run))
        check_statement(arena, *translation);
    return is_read;
}

/* All the blocks are in one function, which returns what the last one leaves. */
void fuzz_msvc(const Input *input)
{
    static const char remains[] = {MSVC_SLOT, 0};
    Arena *arena = input->arena;
    MsvcScan scan = msvc_scan(arena, input->text);
    REQUIRE(!scan.masked.length || scan.masked.length == input->text.length);
    MsvcSite site = {place, .remains = remains, .after = ""};
    EACH (const MsvcExtent, block, scan.blocks) {
        REQUIRE(block->begin < block->end && block->end <= input->text.length);
        PUSH(arena, &site.runs, run_at(input, *block, scan.naked.count > 0));
    }
    if (!site.runs.count)
        return;
    if (!scan.naked.count && strstr(input->text.start, "int")) {
        site.runs.items[site.runs.count - 1].result_spelling = "int";
        site.runs.items[site.runs.count - 1].result_type = (CType)INT;
    }
    MsvcFunction function = {.name = "function"};
    PUSH(arena, &function.sites, site);
    MsvcTranslation *translations = NEW_ARRAY(arena, MsvcTranslation, site.runs.count);
    bool is_read = true;
    for (size_t i = 0; i < site.runs.count; i++)
        is_read &= read_run(arena, &function, &site.runs.items[i], &translations[i]);
    if (is_read)
        msvc_write_site(arena, &site, translations);
}
