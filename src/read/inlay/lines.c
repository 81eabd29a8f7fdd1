/* Reads an arm's instructions. A bare line is copied without its comments, and a quoted one without
 * its escapes, into a passage of its own; one routine then cuts either into labels, statements and
 * the parts in braces. */
#include "read/inlay/parser.h"

/* A line that is being cut up. */
typedef struct Cutter {
    InlayParser *parser;
    Arm *arm;
    const Passage *passage;
    LineKind kind;
    const char *at;
    Line line;
    Derivation text; /* since the last part */
} Cutter;

static Span span_between(const Cutter *cutter, const char *start, const char *end)
{
    return spelled_within(cutter->parser, cutter->passage, text_between(start, end)).span;
}

static Spelled spelled(const Cutter *cutter, Text text)
{
    return spelled_within(cutter->parser, cutter->passage, text);
}

static bool refuse(const Cutter *cutter, Text text, const char *message)
{
    return diagnose(cutter->parser->diagnostics, spelled(cutter, text).span, "%s", message);
}

static const char *after_spaces(const char *at)
{
    return at + strspn(at, " \t\r\f\v");
}

static bool is_name(Lexeme lexeme)
{
    return lexeme.kind == LEXEME_WORD;
}

/* Takes C up to the brace that closes a part. */
static Text take_constant(Lexer *lexer)
{
    const char *start = lexer->next.text.start;
    const char *end = start;
    for (size_t depth = 0; !lexer_is_at_line_end(lexer) && (depth || !lexer_is_at(lexer, "}"));) {
        depth += lexer_is_at(lexer, "{");
        depth -= lexer_is_at(lexer, "}");
        end = lexeme_end(lexer_take(lexer));
    }
    return text_between(start, end);
}

/* Reads what follows an opening brace. False if it is no part; its kind says what it began as. */
static bool read_part(const Cutter *cutter, Lexer *lexer, Part *part)
{
    part->kind = lexer_take_if(lexer, "const")  ? PART_CONSTANT
                 : lexer_take_if(lexer, "goto") ? PART_GOTO
                 : lexer_take_if(lexer, "#")    ? PART_PARAMETER
                                                : PART_NAME;
    if (part->kind != PART_CONSTANT && !is_name(lexer->next))
        return false;
    part->content = spelled(cutter, part->kind == PART_CONSTANT ? take_constant(lexer)
                                                                : lexer_take(lexer).text);
    if (part->kind == PART_NAME && lexer_take_if(lexer, ":")) {
        if (!is_word_character(*lexer->next.text.start))
            return false;
        part->view = spelled(cutter, lexer_take(lexer).text);
    }
    return part->content.text.length && lexer_take_if(lexer, "}");
}

/* NULL if the braces are the machine's. */
static const char *complaint_about_braces(const Cutter *cutter, PartKind kind, Text braces)
{
    if (kind == PART_CONSTANT)
        return "expected {const EXPRESSION}";
    if (kind == PART_GOTO)
        return "expected {goto LABEL}";
    if (kind == PART_PARAMETER)
        return "expected {#PARAMETER}";
    size_t plain = 1 + strcspn(braces.start + 1, "{(+*&>");
    if (plain < braces.length && braces.start[plain] != '{')
        return "braces hold a name, not an expression; declare one, as in 'in x = p->count : reg', "
               "or write {const EXPRESSION}";
    return cutter->kind == LINE_QUOTED ? "expected {NAME}; write '{{' for a brace of the machine's"
                                       : NULL;
}

static void keep_text(Cutter *cutter, size_t length)
{
    Text text = {cutter->at, length};
    derivation_copy(&cutter->text, text, span_within(cutter->passage, text).begin);
    cutter->at += length;
}

static void end_text(Cutter *cutter, bool ends_line)
{
    InlayParser *parser = cutter->parser;
    if (!cutter->text.pieces.count)
        return;
    const Passage *passage = finish_text(parser, &cutter->text);
    Text text = passage->text;
    while (ends_line && text.length && (unsigned char)text.start[text.length - 1] <= ' ')
        text.length--;
    Spelled content = spelled_within(parser, passage, text);
    cutter->line.passage = passage;
    if (text.length)
        PUSH(parser->arena, &cutter->line.parts, (Part){PART_TEXT, content, .span = content.span});
    cutter->text = derivation_start(parser->sources);
}

static bool cut_braces(Cutter *cutter)
{
    InlayParser *parser = cutter->parser;
    Lexer lexer = {.sources = parser->sources, .passage = cutter->passage};
    lexer_move_to(&lexer, cutter->at + 1);
    Part part = {0};
    if (!read_part(cutter, &lexer, &part)) {
        Text braces = {cutter->at, 1 + strcspn(cutter->at + 1, "{}\n")};
        braces.length += braces.start[braces.length] == '}';
        const char *complaint = complaint_about_braces(cutter, part.kind, braces);
        keep_text(cutter, 1);
        return !complaint || refuse(cutter, braces, complaint);
    }
    part.span = span_between(cutter, cutter->at, lexeme_end(lexer.last));
    if (part.kind == PART_PARAMETER && !names_has_parameter(&parser->names, part.content.text))
        return diagnose(parser->diagnostics, part.content.span,
                        "'%.*s' is not a parameter of a macro that holds this block",
                        TEXT_ARGUMENTS(part.content.text));
    end_text(cutter, false);
    PUSH(parser->arena, &cutter->line.parts, part);
    cutter->at = lexeme_end(lexer.last);
    return true;
}

/* A template's braces hold any C, in which nothing is a comment or an end of the assembler's. */
static bool keep_braces(Cutter *cutter)
{
    Lexer lexer = {.sources = cutter->parser->sources, .passage = cutter->passage};
    lexer_move_to(&lexer, cutter->at + 1);
    take_constant(&lexer);
    if (!lexer_take_if(&lexer, "}"))
        return refuse(cutter, (Text){cutter->at, 1}, "this brace is not closed within its line");
    keep_text(cutter, (size_t)(lexeme_end(lexer.last) - cutter->at));
    return true;
}

static void add_line(Cutter *cutter, Line line)
{
    if (!line.parts.count)
        return;
    line.span =
        (Span){line.parts.items->span.begin, line.parts.items[line.parts.count - 1].span.end};
    PUSH(cutter->parser->arena, &cutter->arm->lines, line);
}

static bool cut_label(Cutter *cutter)
{
    Text name = {after_spaces(cutter->at), 0};
    cutter->at = name.start;
    while (is_word_character(name.start[name.length]) || name.start[name.length] == '.')
        name.length++;
    const char *colon = after_spaces(name.start + name.length);
    if (!name.length || *colon != ':')
        return false;
    Spelled content = spelled(cutter, name);
    Line line = {.kind = LINE_LABEL};
    PUSH(cutter->parser->arena, &line.parts, (Part){PART_TEXT, content, .span = content.span});
    add_line(cutter, line);
    cutter->at = colon + 1;
    return true;
}

/* What the assemblers of all the arm's targets agree on. Of one with no table, nothing is known. */
typedef struct Punctuation {
    const char *comment; /* NULL if there is none */
    bool has_slash_comments;
    bool is_known;
} Punctuation;

static Punctuation punctuation_of(Arena *arena, const Arm *arm)
{
    Punctuation shared = {.is_known = arm->is_implicit};
    EACH (const ArmTarget, each, arm->targets) {
        Target target;
        if (!target_find(arena, each->platform->name, &target))
            return (Punctuation){0};
        const Isa *isa = target.isa;
        if (!shared.is_known)
            shared = (Punctuation){isa->comment, isa->has_slash_comments, true};
        if (shared.comment && strcmp(shared.comment, isa->comment) != 0)
            shared.comment = NULL;
        shared.has_slash_comments &= isa->has_slash_comments;
    }
    return shared;
}

static bool is_at(const Cutter *cutter, const char *prefix)
{
    return prefix && strncmp(cutter->at, prefix, strlen(prefix)) == 0;
}

static bool skip_comment(Cutter *cutter, Punctuation punctuation)
{
    bool starts_line = !cutter->line.parts.count && !cutter->text.pieces.count;
    if (!punctuation.is_known)
        return false;
    const char *closer = is_at(cutter, "/*") ? strstr(cutter->at + 2, "*/") : NULL;
    if (closer) {
        Text comment = text_between(cutter->at, closer + 2);
        if (!starts_line)
            derivation_substitute(&cutter->text, text_of(" "),
                                  span_within(cutter->passage, comment));
        cutter->at = starts_line ? after_spaces(closer + 2) : closer + 2;
        return true;
    }
    if (!is_at(cutter, punctuation.comment) && !(starts_line && is_at(cutter, "#")) &&
        !(punctuation.has_slash_comments && is_at(cutter, "//")))
        return false;
    cutter->at += strcspn(cutter->at, "\n");
    return true;
}

/* A character literal, or an escape within one of the assembler's strings, is taken whole. */
static size_t atom_length(const char *at, bool in_string)
{
    if (in_string)
        return at[0] == '\\' && (at[1] == '\\' || at[1] == '"') ? 2 : 1;
    if (at[0] != '\'' || !at[1] || at[1] == '\n')
        return 1;
    return at[2] == '\'' ? 3 : at[1] == '\\' && at[2] && at[3] == '\'' ? 4 : 1;
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (is_word_character(at[length]))
        length++;
    return length;
}

static bool cut_statement(Cutter *cutter, Punctuation punctuation)
{
    bool is_quoted = cutter->kind == LINE_QUOTED;
    bool in_template = cutter->parser->in_template;
    bool in_string = false;
    cutter->line = (Line){.kind = cutter->kind};
    while (*cutter->at && *cutter->at != '\n') {
        char c = *cutter->at;
        if (!in_string && c == ';' && punctuation.is_known)
            break;
        if (!in_string && skip_comment(cutter, punctuation))
            continue;
        if (is_quoted && (c == '{' || c == '}') && cutter->at[1] == c) {
            keep_text(cutter, in_template ? 2 : 1);
            cutter->at += !in_template;
        } else if (is_quoted && c == '}') {
            return refuse(cutter, (Text){cutter->at, 1}, "write '}}' for a brace of the machine's");
        } else if (c == '{' && (is_quoted || !in_string)) {
            if (!(in_template ? keep_braces(cutter) : cut_braces(cutter)))
                return false;
        } else if (is_word_character(c)) {
            keep_text(cutter, word_length(cutter->at));
        } else {
            keep_text(cutter, atom_length(cutter->at, in_string));
            in_string ^= c == '"';
        }
    }
    end_text(cutter, true);
    add_line(cutter, cutter->line);
    return true;
}

static bool cut(InlayParser *parser, Arm *arm, const Passage *passage, LineKind kind)
{
    Cutter cutter = {
        parser, arm, passage, kind, passage->text.start, .text = derivation_start(parser->sources)};
    size_t length = strlen(passage->text.start);
    if (length < passage->text.length)
        return refuse(&cutter, (Text){cutter.at + length, 1}, "a line cannot hold a zero byte");
    Punctuation punctuation =
        kind == LINE_QUOTED ? punctuation_of(parser->arena, arm) : (Punctuation){0};
    while (*cutter.at) {
        if (cut_label(&cutter))
            continue;
        if (!cut_statement(&cutter, punctuation))
            return false;
        cutter.at += *cutter.at != '\0';
    }
    return true;
}

bool parse_quoted_line(InlayParser *parser, Arm *arm)
{
    return cut(parser, arm, take_strings(parser), LINE_QUOTED);
}

static bool is_at_label(const InlayParser *parser)
{
    Lexer ahead = parser->lexer;
    if (!parser->in_template || !lexer_take_if(&ahead, "->"))
        lexer_take_if(&ahead, ".");
    return is_word_character(*lexer_take(&ahead).text.start) && lexer_is_at(&ahead, ":");
}

/* A label is a line to itself, as a string or a declaration may follow it. */
bool parse_bare_line(InlayParser *parser, Arm *arm)
{
    Lexer *lexer = &parser->lexer;
    Derivation text = derivation_start(parser->sources);
    bool is_label = is_at_label(parser);
    size_t depth = 0;
    Lexeme brace = lexer->next;
    do {
        if (lexer_is_at(lexer, "{") && !depth++)
            brace = lexer->next;
        depth -= lexer_is_at(lexer, "}");
        take_into(parser, &text);
    } while (is_label ? !text_is(lexer->last.text, ":")
             : depth  ? !lexer_is_at_line_end(lexer) && !lexer_is_at(lexer, ";")
                      : !is_at_body_line_end(parser) && !is_at_arm_heading(parser));
    if (depth)
        return diagnose(parser->diagnostics, lexer_span(lexer, brace.text),
                        "this brace is not closed within its line");
    return cut(parser, arm, finish_text(parser, &text), LINE_BARE);
}
