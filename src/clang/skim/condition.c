/* The value of the condition of an #if. */
#include "clang/skim/unit.h"

#include "base/bits.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

enum {
    DEPTH_LIMIT = 256,
    VALUE_BITS = 64,
};

typedef struct Number {
    uint64_t bits;
    bool is_unsigned;
    bool is_undefined; /* as after a division by zero, which is no error where it is not needed */
} Number;

typedef struct Evaluator {
    Skim *skim;
    SkimToken token; /* the next */
    unsigned depth;
} Evaluator;

/* The loosest first. */
static const char *const binary_operators[] = {
    "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %",
};

static const Atom *advance(Evaluator *evaluator)
{
    const Atom *taken = evaluator->token.atom;
    evaluator->token = skim_next(evaluator->skim);
    skim_require(evaluator->skim, !(evaluator->token.flags & (SKIM_VAGUE | SKIM_COUNTED)));
    return taken;
}

static Number truth(bool holds)
{
    return (Number){.bits = holds};
}

static Number read_number(Skim *skim, const char *text)
{
    char *suffix;
    errno = 0;
    uint64_t bits = strtoull(text, &suffix, 0);
    skim_require(skim, !errno && !suffix[strspn(suffix, "uUlL")]);
    return (Number){bits, .is_unsigned = strpbrk(suffix, "uU") || bits > INT64_MAX};
}

/* Headers ask in this way whether `char` and `wchar_t` are signed. */
static Number read_character(Skim *skim, Text text)
{
    bool is_wide = text_strip_prefix(&text, "L");
    skim_require(skim, text_strip_prefix(&text, "'"));
    char *end = (char *)text.start + 1;
    uint64_t bits = (uint8_t)*text.start;
    bool is_hexadecimal = text_strip_prefix(&text, "\\x");
    if (is_hexadecimal || text_strip_prefix(&text, "\\"))
        bits = strtoull(text.start, &end, is_hexadecimal ? 16 : 8);
    skim_require(skim, end > text.start && strcmp(end, "'") == 0 && bits <= UCHAR_MAX);
    bool is_unsigned = skim_is_defined(skim, is_wide ? "__WCHAR_UNSIGNED__" : "__CHAR_UNSIGNED__");
    return (Number){is_unsigned || is_wide ? bits : (uint64_t)sign_extend(bits, CHAR_BIT),
                    .is_unsigned = is_unsigned};
}

static Number read_defined(Evaluator *evaluator)
{
    Skim *skim = evaluator->skim;
    const Atom *name = skim_take(skim).atom;
    if (name->role == ATOM_OPEN) {
        name = skim_take(skim).atom;
        skim_expect(skim, ATOM_CLOSE);
    }
    skim_require(skim, skim_is_name(name));
    advance(evaluator);
    return truth(name->macro != NULL);
}

static Number read_conditional(Evaluator *evaluator);
static Number read_operand(Evaluator *evaluator);

static Number read_prefixed(Evaluator *evaluator, const Atom *prefix)
{
    skim_require(evaluator->skim, text_is_among(prefix->text, "! - ~ +"));
    Number value = read_operand(evaluator);
    char sign = *prefix->text.start;
    value.bits = sign == '!'   ? !value.bits
                 : sign == '-' ? -value.bits
                 : sign == '~' ? ~value.bits
                               : value.bits;
    value.is_unsigned &= sign != '!';
    return value;
}

static Number read_operand(Evaluator *evaluator)
{
    Skim *skim = evaluator->skim;
    if (evaluator->token.atom->role == ATOM_DEFINED)
        return read_defined(evaluator);
    const Atom *first = advance(evaluator);
    if (first->role == ATOM_NUMBER)
        return read_number(skim, first->text.start);
    if (first->role == ATOM_CHARACTER)
        return read_character(skim, first->text);
    if (skim_is_name(first)) {
        bool is_true = text_is(first->text, "true");
        skim_require(skim, !is_true || skim->job->command.language == LANGUAGE_CXX);
        return truth(is_true);
    }
    skim_require(skim, ++evaluator->depth < DEPTH_LIMIT);
    Number value =
        first->role == ATOM_OPEN ? read_conditional(evaluator) : read_prefixed(evaluator, first);
    skim_require(skim, first->role != ATOM_OPEN || advance(evaluator)->role == ATOM_CLOSE);
    evaluator->depth--;
    return value;
}

static Number shift(Number left, bool is_leftward, uint64_t count)
{
    left.is_undefined |= count >= VALUE_BITS;
    count %= VALUE_BITS;
    left.bits = is_leftward        ? left.bits << count
                : left.is_unsigned ? left.bits >> count
                                   : (uint64_t)((int64_t)left.bits >> count);
    return left;
}

static Number divide(Number left, bool gives_remainder, uint64_t right)
{
    int64_t dividend = (int64_t)left.bits;
    if (!right || (!left.is_unsigned && dividend == INT64_MIN))
        left.is_undefined = true;
    else if (left.is_unsigned)
        left.bits = gives_remainder ? left.bits % right : left.bits / right;
    else
        left.bits =
            (uint64_t)(gives_remainder ? dividend % (int64_t)right : dividend / (int64_t)right);
    return left;
}

static bool compare(Number left, const char *sign, uint64_t right)
{
    if (left.bits == right)
        return sign[0] != '!' && sign[1] == '=';
    bool is_less = left.is_unsigned ? left.bits < right : (int64_t)left.bits < (int64_t)right;
    return sign[0] == '!' || sign[0] == (is_less ? '<' : '>');
}

static uint64_t calculate(uint64_t left, char sign, uint64_t right)
{
    switch (sign) {
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '&':
        return left & right;
    case '+':
        return left + right;
    case '-':
        return left - right;
    default:
        return left * right;
    }
}

static Number apply(Number left, const char *sign, Number right)
{
    bool is_double = sign[0] == sign[1];
    if (is_double && strchr("|&", *sign)) {
        Number last = left.is_undefined || (left.bits != 0) == (*sign == '|') ? left : right;
        return (Number){last.bits != 0, .is_undefined = last.is_undefined};
    }
    left.is_undefined |= right.is_undefined;
    if (is_double && *sign != '=')
        return shift(left, *sign == '<', right.bits);
    left.is_unsigned |= right.is_unsigned;
    if (strchr("=!<>", *sign))
        return (Number){compare(left, sign, right.bits), .is_undefined = left.is_undefined};
    if (strchr("/%", *sign))
        return divide(left, *sign == '%', right.bits);
    left.bits = calculate(left.bits, *sign, right.bits);
    return left;
}

/* From 1; zero if it is no binary operator. */
static size_t precedence_of(const Atom *atom)
{
    if (atom->role != ATOM_MARK && atom->role != ATOM_STAR)
        return 0;
    for (size_t i = 0; i < COUNT_OF(binary_operators); i++)
        if (text_is_among(atom->text, binary_operators[i]))
            return i + 1;
    return 0;
}

static Number read_tighter_than(Evaluator *evaluator, size_t floor)
{
    Number value = read_operand(evaluator);
    for (size_t precedence; (precedence = precedence_of(evaluator->token.atom)) > floor;) {
        const char *sign = advance(evaluator)->text.start;
        value = apply(value, sign, read_tighter_than(evaluator, precedence));
    }
    return value;
}

static Number read_conditional(Evaluator *evaluator)
{
    Number condition = read_tighter_than(evaluator, 0);
    if (!text_is(evaluator->token.atom->text, "?"))
        return condition;
    skim_require(evaluator->skim, ++evaluator->depth < DEPTH_LIMIT);
    advance(evaluator);
    Number first = read_conditional(evaluator);
    skim_require(evaluator->skim, advance(evaluator)->role == ATOM_COLON);
    Number second = read_conditional(evaluator);
    evaluator->depth--;
    Number chosen = condition.bits ? first : second;
    return (Number){chosen.bits, first.is_unsigned || second.is_unsigned,
                    chosen.is_undefined || condition.is_undefined};
}

bool skim_holds(Skim *skim, SkimRange condition)
{
    Evaluator evaluator = {.skim = skim};
    uint32_t counter = skim->counter;
    skim_isolate(skim, condition);
    advance(&evaluator);
    Number value = read_conditional(&evaluator);
    skim_require(skim, evaluator.token.atom->role == ATOM_END && !value.is_undefined &&
                           counter == skim->counter);
    skim_end_isolation(skim);
    return value.bits != 0;
}
