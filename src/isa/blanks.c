/* Finds the blanks of a line again in the instruction that was parsed from it. A register knows
 * where it was spelled. A number has been folded with its witnesses, so it is rebuilt from the
 * operand's text: that is a sum, of which the terms that name no register make the number. */
#include "isa/blanks.h"

typedef enum TokenKind {
    TOKEN_BREAK, /* brackets, commas, prefixes and keywords */
    TOKEN_REGISTER,
    TOKEN_VALUE,
    TOKEN_OPERATOR,
} TokenKind;

typedef struct Token {
    TokenKind kind;
    Text text;
    Span span;
    const Blank *blank;
} Token;

typedef ARRAY(Token) Tokens;

typedef struct Summand {
    Tokens tokens; /* from its sign on */
    Span reg;      /* of its register, if it has one */
    bool has_constant_blank;
} Summand;

typedef ARRAY(Summand) Summands;

static bool holds(Span span, Location location)
{
    return span.begin <= location && location < span.end;
}

const Blank *blank_at(const Filling *filling, Location location)
{
    for (size_t i = 0; filling && i < filling->blank_count; i++)
        if (holds(filling->blanks[i].span, location))
            return &filling->blanks[i];
    return NULL;
}

bool has_constant_blank(const Filling *filling, const Operand *operand)
{
    for (size_t i = 0; filling && i < filling->blank_count; i++)
        if (filling->blanks[i].kind == CHOICE_CONSTANT &&
            holds(operand->span, filling->blanks[i].span.begin))
            return true;
    return false;
}

static bool insert(Filling *filling, const Blank *blank, Buffer *text)
{
    PUSH(text->arena, &filling->insertions, (PlacedBlank){text->bytes.count, blank});
    return true;
}

static TokenKind kind_of_word(const Filling *filling, Text word)
{
    Register reg;
    for (Text rest = text_of(filling->keywords); rest.length;)
        if (text_equal_any_case(word, text_split(&rest, ' ')))
            return TOKEN_BREAK;
    return filling->isa->find_register(text_split(&word, '.'), &reg) ? TOKEN_REGISTER : TOKEN_VALUE;
}

static Token token_at(const Filling *filling, Text rest, Location location)
{
    const char *end = rest.start + 1;
    Token token = {TOKEN_OPERATOR, .blank = blank_at(filling, location)};
    if (token.blank) {
        end = rest.start + (token.blank->span.end - location);
        token.kind = token.blank->kind == CHOICE_CONSTANT ? TOKEN_VALUE : TOKEN_REGISTER;
    } else if (strchr(",[]{}#$:", *rest.start) || text_is(rest, "!")) {
        token.kind = TOKEN_BREAK;
    } else if (character_is(*rest.start, CHARACTER_NAME)) {
        while (character_is(*end, CHARACTER_NAME))
            end++;
        token.kind = kind_of_word(filling, text_between(rest.start, end));
    } else if (*rest.start == '\'' || *rest.start == '"') {
        end = skip_quoted(rest.start);
        token.kind = TOKEN_VALUE;
    }
    token.text = text_between(rest.start, end);
    token.span = (Span){location, location + (Location)token.text.length};
    return token;
}

/* Takes off the marks that belong to what follows or precedes them: `%rax`, `%lo`, `:lo12:`, `(a0)`
 * and the `=` of a literal. */
static void add_token(Arena *arena, Tokens *tokens, Token token)
{
    Token *last = tokens->count ? &tokens->items[tokens->count - 1] : NULL;
    bool is_mark = last && (text_is(last->text, "%") || text_is(last->text, "("));
    if (!last && text_is(token.text, "="))
        token.kind = TOKEN_BREAK;
    if (last && text_is(token.text, ")") && last->kind == TOKEN_REGISTER)
        token.kind = TOKEN_BREAK;
    if (is_mark && token.kind == TOKEN_REGISTER)
        last->kind = TOKEN_BREAK;
    if (is_mark && tokens->count == 1 && text_is(last->text, "%") && token.kind == TOKEN_VALUE)
        last->kind = token.kind = TOKEN_BREAK;
    if (last && text_is(token.text, ":") && !last->blank)
        last->kind = TOKEN_BREAK;
    PUSH(arena, tokens, token);
}

static Tokens read_tokens(Arena *arena, const Filling *filling, Span span)
{
    Tokens tokens = {0};
    Text whole = sources_text(filling->sources, span);
    if (!whole.length)
        return tokens;
    Scanner scanner = {0};
    scanner_enter(&scanner, sources_passage(filling->sources, span.begin), whole.start);
    while (scanner.at < whole.start + whole.length) {
        Token token = token_at(filling, text_between(scanner.at, whole.start + whole.length),
                               scanner_location(&scanner, scanner.at));
        add_token(arena, &tokens, token);
        scanner_advance_to(&scanner, token.text.start + token.text.length);
    }
    return tokens;
}

static bool is_sign(const Token *token)
{
    return text_is(token->text, "+") || text_is(token->text, "-");
}

static Summands read_summands(Arena *arena, const Filling *filling, Span span)
{
    Tokens tokens = read_tokens(arena, filling, span);
    Summands summands = {0};
    const Token *last = NULL; /* of the summand that is open */
    int depth = 0;
    EACH (const Token, token, tokens) {
        if (token->kind == TOKEN_BREAK) {
            last = NULL;
            continue;
        }
        bool follows_value = last && (last->kind != TOKEN_OPERATOR || text_is(last->text, ")"));
        if (!last || (!depth && follows_value && is_sign(token)))
            PUSH(arena, &summands, (Summand){0});
        Summand *summand = &summands.items[summands.count - 1];
        PUSH(arena, &summand->tokens, *token);
        summand->reg = token->kind == TOKEN_REGISTER ? token->span : summand->reg;
        summand->has_constant_blank |= token->blank && token->kind == TOKEN_VALUE;
        depth += text_is(token->text, "(") - text_is(token->text, ")");
        last = token;
    }
    return summands;
}

static void put_token(Filling *filling, const Token *token, Buffer *text)
{
    if (token->blank)
        insert(filling, token->blank, text);
    else
        buffer_add(text, token->text);
}

/* A constant that may be a register can take no part in arithmetic. */
static bool put_summand(Filling *filling, const Summand *summand, bool is_first, Buffer *text)
{
    const Token *first = summand->tokens.items;
    if (summand->reg.begin || (summand->tokens.count == 1 && is_sign(first)))
        return false;
    if (!is_first && !is_sign(first))
        buffer_add_char(text, '+');
    for (const Token *token = first + (is_first && text_is(first->text, "+"));
         token < first + summand->tokens.count; token++)
        if (!token->blank || !token->blank->has_prefix)
            put_token(filling, token, text);
    return true;
}

bool fill_register(Filling *filling, Register reg, Buffer *text)
{
    const Blank *blank = blank_at(filling, reg.at);
    return blank && blank->kind != CHOICE_MEMORY && insert(filling, blank, text);
}

bool fill_address(Filling *filling, const Operand *operand, Buffer *text)
{
    const Blank *blank = blank_at(filling, operand->span.end - 1);
    return blank && blank->kind == CHOICE_MEMORY &&
           read_summands(text->arena, filling, operand->span).count == 1 &&
           insert(filling, blank, text);
}

bool fill_number(Filling *filling, const Operand *operand, const char *prefix, Buffer *text)
{
    if (!has_constant_blank(filling, operand))
        return false;
    Summands summands = read_summands(text->arena, filling, operand->span);
    bool has_blank = false;
    EACH (const Summand, summand, summands)
        has_blank |= summand->has_constant_blank && !summand->reg.begin;
    if (!has_blank)
        return false;
    const Blank *blank = summands.items->tokens.items->blank;
    if (summands.count == 1 && summands.items->tokens.count == 1 && blank && blank->has_prefix)
        return insert(filling, blank, text);
    buffer_add(text, text_of(prefix));
    bool is_first = true;
    EACH (const Summand, summand, summands)
        is_first &= !put_summand(filling, summand, is_first, text);
    return true;
}

bool fill_scale(Filling *filling, const Operand *operand, Buffer *text)
{
    if (!has_constant_blank(filling, operand))
        return false;
    Summands summands = read_summands(text->arena, filling, operand->span);
    EACH (const Summand, summand, summands) {
        if (!summand->has_constant_blank || !holds(summand->reg, operand->index.at))
            continue;
        const Token *first = summand->tokens.items + is_sign(summand->tokens.items);
        const Token *end = summand->tokens.items + summand->tokens.count;
        first += first->kind == TOKEN_REGISTER ? 2 : 0;
        for (const Token *token = first; token < end; token++)
            if (token->kind != TOKEN_REGISTER &&
                (token + 1 == end || token[1].kind != TOKEN_REGISTER))
                put_token(filling, token, text);
        return true;
    }
    return false;
}

/* Where templates have no dialects, GCC and Clang escape a brace differently; but in a string it
 * can be written as a number. A bar outside braces is itself everywhere. */
static void add_escaped(const Isa *isa, Text literal, Buffer *template)
{
    bool is_in_string = false;
    for (size_t i = 0; i < literal.length; i++) {
        char c = literal.start[i];
        bool is_brace = c == '{' || c == '}';
        is_in_string ^= c == '"' && !(i && literal.start[i - 1] == '\\');
        if (is_brace && is_in_string)
            buffer_format(template, "\\%03o", c);
        else if (c == '%' || (is_brace && isa->compilers->has_dialects))
            buffer_format(template, "%%%c", c);
        else
            buffer_add_char(template, c);
    }
}

void template_add_escaped(const Target *target, Text literal, Buffer *template)
{
    add_escaped(target->isa, literal, template);
}

static bool check_placed(const Filling *filling, const Blank *blank, Diagnostics *diagnostics)
{
    EACH (const PlacedBlank, insertion, filling->insertions)
        if (insertion->blank == blank)
            return true;
    const char *reason =
        blank->kind == CHOICE_MEMORY ? "a memory operand is a whole address, and takes no offset"
        : blank->kind == CHOICE_REGISTER
            ? "this register must follow from another, which the compiler cannot arrange; pin it"
        : blank->has_prefix ? "a value that may be a register must be a whole operand"
                            : "a C constant cannot stand here";
    return diagnose(diagnostics, blank->span, "%s", reason);
}

bool filling_finish(const Filling *filling, Text printed, Buffer *template,
                    Diagnostics *diagnostics)
{
    for (size_t i = 0; i < filling->blank_count; i++)
        if (&filling->blanks[i] != filling->repeated &&
            !check_placed(filling, &filling->blanks[i], diagnostics))
            return false;
    size_t done = 0;
    EACH (const PlacedBlank, insertion, filling->insertions) {
        add_escaped(filling->isa, (Text){printed.start + done, insertion->offset - done}, template);
        buffer_add(template, text_of(insertion->blank->text));
        done = insertion->offset;
    }
    add_escaped(filling->isa, text_after(printed, done), template);
    return true;
}
