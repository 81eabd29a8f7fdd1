/* Which targets a block answers for: the headings of its arms, the set that is required of it, and
 * whether the two agree. */
#include "read/inlay/parser.h"

#include "base/spelling.h"

static const char *names_in(Arena *arena, PlatformSet set)
{
    Buffer names = {.arena = arena};
    for (size_t i = 0; i < PLATFORM_COUNT; i++) {
        if (!(set >> i & 1))
            continue;
        const char *separator = set >> (i + 1) ? ", " : " and ";
        buffer_format(&names, "%s%s", names.bytes.count ? separator : "", platforms[i].name);
    }
    return buffer_text(&names).start;
}

const char *unknown_platform_complaint(Arena *arena, Text name)
{
    Suggestion suggestion = {.written = name};
    for (size_t i = 0; i < PLATFORM_COUNT; i++)
        suggestion_offer(&suggestion, platforms[i].name);
    /* "arm64" is nearest to "arm", which it does not mean. */
    const Platform *meant = platform_find(arena, text_copy(arena, name));
    if (meant)
        suggestion.nearest = meant->name;
    if (suggestion.nearest)
        return format_text(arena, "unknown target '%.*s'%s", TEXT_ARGUMENTS(name),
                           suggestion_phrase(arena, &suggestion));
    return format_text(arena, "unknown target '%.*s'; the targets are %s", TEXT_ARGUMENTS(name),
                       names_in(arena, (1U << PLATFORM_COUNT) - 1));
}

/* NULL, or what is wrong with the name. */
static const char *add_platform(Arena *arena, Text name, PlatformSet *set)
{
    const Platform *platform = platform_named(name);
    if (!platform)
        return unknown_platform_complaint(arena, name);
    if (*set & platform_bit(platform))
        return format_text(arena, "%s is named twice", platform->name);
    *set |= platform_bit(platform);
    return NULL;
}

const char *read_platform_list(Arena *arena, const char *list, PlatformSet *set)
{
    *set = 0;
    const char *complaint = NULL;
    for (const char *at = list; !complaint && *(at += strspn(at, ", "));) {
        Text name = {at, strcspn(at, ", ")};
        complaint = add_platform(arena, name, set);
        at += name.length;
    }
    return complaint || *set ? complaint : "no target is named";
}

/* Takes a word together with any dots, dashes and digits that touch it, as in `sse4.1`. */
static bool parse_name(InlayParser *parser, const char *what, Spelled *name)
{
    Lexer *lexer = &parser->lexer;
    const char *start = lexer->next.text.start;
    if (!is_word_character(*start))
        return parser_expected(parser, what);
    const char *end;
    do
        end = lexeme_end(lexer_take(lexer));
    while (is_word_character(*end) || *end == '.' || *end == '-');
    *name = spelled_within(parser, lexer->passage, text_between(start, end));
    return true;
}

void parse_targets_pragma(InlayParser *parser)
{
    Lexer *lexer = &parser->lexer;
    if (parser->file.has_targets && lexer_is_at(lexer, "targets")) {
        diagnose(parser->diagnostics, lexer_span(lexer, lexer->next.text),
                 "this file's targets have been given already");
        return;
    }
    parser->file.has_targets = true;
    if (!parser_require(parser, "targets") || !parser_require(parser, "("))
        return;
    do {
        Spelled name = {0};
        if (!parse_name(parser, "a target", &name))
            return;
        const char *complaint = add_platform(parser->arena, name.text, &parser->file.targets);
        if (complaint)
            diagnose(parser->diagnostics, name.span, "%s", complaint);
    } while (lexer_take_if(lexer, ","));
    if (parser_require(parser, ")") && !lexer_is_at_line_end(lexer))
        parser_expected(parser, "the end of the line");
}

static bool asks_for(const ArmTarget *target, const Extension *wanted)
{
    EACH (const Extension, extension, target->extensions)
        if (strcmp(extension->name, wanted->name) == 0)
            return true;
    return false;
}

static bool parse_extension(InlayParser *parser, ArmTarget *target)
{
    Spelled name = {0};
    Extension extension;
    const char *nearest;
    if (!parse_name(parser, "a feature", &name))
        return false;
    if (!platform_extension(parser->arena, target->platform, name.text, &extension, &nearest))
        return diagnose(parser->diagnostics, name.span, "%s has no feature '%.*s'%s",
                        target->platform->name, TEXT_ARGUMENTS(name.text), nearest);
    if (asks_for(target, &extension))
        return diagnose(parser->diagnostics, name.span, "%s is named twice", extension.name);
    PUSH(parser->arena, &target->extensions, extension);
    return true;
}

static bool parse_arm_target(InlayParser *parser, Arm *arm)
{
    Lexeme first = parser->lexer.next;
    Spelled name = {0};
    if (!parse_name(parser, "a target", &name))
        return false;
    if (text_is(name.text, "else"))
        return diagnose(parser->diagnostics, name.span, "'else' must stand alone in its brackets");
    ArmTarget target = {.platform = platform_named(name.text)};
    Suggestion suggestion = {.written = name.text};
    if (!target.platform && suggestion_is_nearer(&suggestion, text_of("else")))
        return diagnose(parser->diagnostics, name.span,
                        "unknown target '%.*s'; did you mean 'else'?", TEXT_ARGUMENTS(name.text));
    if (!target.platform)
        return diagnose(parser->diagnostics, name.span, "%s",
                        unknown_platform_complaint(parser->arena, name.text));
    while (lexer_take_if(&parser->lexer, "+"))
        if (!parse_extension(parser, &target))
            return false;
    target.span = lexer_span_since(&parser->lexer, first);
    PUSH(parser->arena, &arm->targets, target);
    return true;
}

static bool is_at_target_end(const InlayParser *parser)
{
    const Lexer *lexer = &parser->lexer;
    return lexer_is_at(lexer, ",") || lexer_is_at(lexer, "]") || is_at_body_line_end(parser);
}

static bool parse_arm_targets(InlayParser *parser, Arm *arm)
{
    bool is_right = true;
    do {
        if (is_right)
            skip_newlines(parser, &parser->lexer);
        if (!parse_arm_target(parser, arm) ||
            (!is_at_target_end(parser) && !parser_expected(parser, "',' or ']'")))
            is_right = false;
        while (!is_at_target_end(parser))
            lexer_take(&parser->lexer);
    } while (lexer_take_if(&parser->lexer, ","));
    return is_right;
}

bool parse_arm_heading(InlayParser *parser, Arm *arm)
{
    Lexer *lexer = &parser->lexer;
    Lexeme bracket = lexer_take(lexer);
    bool is_else = text_is(lexer_after_next(lexer).text, "]") && lexer_take_if(lexer, "else");
    bool is_right = is_else || parse_arm_targets(parser, arm);
    if (!lexer_take_if(lexer, "]") && is_right)
        is_right = parser_expected(parser, "']'");
    arm->span = lexer_span_since(lexer, bracket);
    return is_right;
}

/* Within a line, brackets are mostly an address. After a comma or a segment they always are. */
bool is_at_arm_heading(const InlayParser *parser)
{
    Lexer ahead = parser->lexer;
    if (text_is(ahead.last.text, ",") || text_is(ahead.last.text, ":") ||
        !lexer_take_if(&ahead, "["))
        return false;
    Text name = lexer_take(&ahead).text;
    return (platform_named(name) || text_is(name, "else")) &&
           (lexer_is_at(&ahead, "]") || lexer_is_at(&ahead, ",") || lexer_is_at(&ahead, "+"));
}

const char *arm_target_name(Arena *arena, const ArmTarget *target)
{
    Buffer name = {.arena = arena};
    buffer_add(&name, text_of(target->platform->name));
    EACH (const Extension, extension, target->extensions)
        buffer_format(&name, "+%s", extension->name);
    return buffer_text(&name).start;
}

static bool is_proper_subset(const FeatureSet *part, const FeatureSet *whole)
{
    uint64_t any = 0;
    for (size_t i = 0; i < COUNT_OF(part->words); i++) {
        if (part->words[i] & ~whole->words[i])
            return false;
        any |= part->words[i];
    }
    return any && memcmp(part, whole, sizeof *part) != 0;
}

static bool implies(const ArmTarget *target, const Extension *wanted)
{
    EACH (const Extension, extension, target->extensions)
        if (is_proper_subset(&wanted->features, &extension->features))
            return true;
    return asks_for(target, wanted);
}

/* Whether `earlier` matches every build that `later` does. */
static bool hides(const ArmTarget *earlier, const ArmTarget *later)
{
    EACH (const Extension, extension, earlier->extensions)
        if (!implies(later, extension))
            return false;
    return earlier->platform == later->platform;
}

typedef struct Coverage {
    const Sources *sources;
    Diagnostics *diagnostics;
    ARRAY(const ArmTarget *) targets; /* that can be chosen */
    PlatformSet named;
    PlatformSet answered; /* whatever their features */
    bool has_else;
} Coverage;

static void cover_target(Coverage *coverage, const ArmTarget *target)
{
    Arena *arena = coverage->diagnostics->arena;
    EACH (const ArmTarget *, earlier, coverage->targets) {
        if (!hides(*earlier, target))
            continue;
        uint32_t line = sources_file_place(coverage->sources, (*earlier)->span, NULL).line;
        if (hides(target, *earlier))
            diagnose(coverage->diagnostics, target->span, "%s has an arm already, on line %u",
                     arm_target_name(arena, target), line);
        else
            diagnose(coverage->diagnostics, target->span,
                     "%s is never chosen, as %s on line %u matches first; put this arm before it",
                     arm_target_name(arena, target), arm_target_name(arena, *earlier), line);
        return;
    }
    PUSH(arena, &coverage->targets, target);
    coverage->named |= platform_bit(target->platform);
    if (!target->extensions.count)
        coverage->answered |= platform_bit(target->platform);
}

static void report_missing(Coverage *coverage, const Construct *construct, PlatformSet required)
{
    Arena *arena = coverage->diagnostics->arena;
    PlatformSet missing = required & ~coverage->named;
    Span keyword = {construct->span.begin, construct->span.begin + (Location)strlen("asm")};
    if (missing)
        diagnose(coverage->diagnostics, construct->head ? construct->head->keyword : keyword,
                 "this %s has no arm for %s; add %s, or an [else] arm",
                 construct->head ? "function" : "block", names_in(arena, missing),
                 missing & (missing - 1) ? "them" : "one");
    EACH (const ArmTarget *, target, coverage->targets) {
        const Platform *platform = (*target)->platform;
        if (!(coverage->answered & platform_bit(platform)))
            diagnose(coverage->diagnostics, (*target)->span,
                     "a build for %s without this feature has no arm; add [%s] or [else] after it",
                     platform->name, platform->name);
        coverage->answered |= platform_bit(platform);
    }
}

void check_arm_coverage(const Sources *sources, const Construct *construct, PlatformSet required,
                        Diagnostics *diagnostics)
{
    Coverage coverage = {.sources = sources, .diagnostics = diagnostics};
    EACH (const Arm, arm, construct->arms) {
        if (coverage.has_else) {
            diagnose(diagnostics, arm->span, "this arm is never chosen, as [else] comes before it");
            continue;
        }
        EACH (const ArmTarget, target, arm->targets)
            cover_target(&coverage, target);
        coverage.has_else = !arm->targets.count &&
                            !(construct->has_mistake && (arm->has_mistake || arm->is_implicit));
    }
    if (!coverage.has_else && !construct->has_mistake)
        report_missing(&coverage, construct, required);
}
