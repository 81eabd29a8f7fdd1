/* Nothing here knows a machine's letters. They come from its dialect, and are compared by the
 * places that they allow. */
#include "repair/constraints.h"

#include "base/bits.h"
#include "isa/dialect.h"
#include "read/gnu/constraints.h"

/* One constraint of one or a few characters. A mark, such as `&` or a comma, has no choices. */
typedef struct Letter {
    const char *text;
    Choices choices;
} Letter;

typedef ARRAY(Letter) Letters;

static Letter take_letter(Arena *arena, const Target *target, const CValue *value, Text *rest)
{
    Text start = *rest;
    Letter letter = {0};
    if (*rest->start == '[')
        text_split(rest, ']');
    else if (!gnu_take_letter(arena, target, value, rest, &letter.choices))
        *rest = text_after(start, 1);
    letter.text = text_copy(arena, (Text){start.start, start.length - rest->length});
    return letter;
}

/* "g" is given as the three letters that it stands for. */
static Letters split(Arena *arena, const Target *target, const CValue *value, const char *text)
{
    Letters letters = {0};
    for (Text rest = text_of(text); rest.length;) {
        Letter letter = take_letter(arena, target, value, &rest);
        if (strcmp(letter.text, "g") == 0) {
            Letters three = split(arena, target, value, "irm");
            APPEND(arena, &letters, three);
        } else {
            PUSH(arena, &letters, letter);
        }
    }
    return letters;
}

static bool offers(const Letter *letter, ChoiceKind kind)
{
    EACH (const Choice, choice, letter->choices)
        if (choice->kind == kind)
            return true;
    return false;
}

bool constraint_allows(Arena *arena, const Target *target, const StatementOperand *operand,
                       ChoiceKind kind)
{
    Letters letters = split(arena, target, &operand->value, operand->constraint);
    EACH (const Letter, letter, letters)
        if (offers(letter, kind))
            return true;
    return false;
}

static const char *swap_letter(Arena *arena, Letters letters, const Change *change)
{
    Buffer text = {.arena = arena};
    EACH (const Letter, letter, letters)
        buffer_add(&text, text_of(strcmp(letter->text, change->name) ? letter->text
                                                                     : change->replacement));
    return buffer_text(&text).start;
}

static const char *as_output(Arena *arena, Letters letters)
{
    Buffer text = {.arena = arena};
    buffer_add_char(&text, '+');
    EACH (const Letter, letter, letters)
        if (text_is_among(text_of(letter->text), "X p"))
            buffer_add_char(&text, 'r');
        else if (!offers(letter, CHOICE_CONSTANT))
            buffer_add(&text, text_of(letter->text));
    return buffer_text(&text).start;
}

static const char *as_early(Arena *arena, const char *constraint)
{
    Buffer text = {.arena = arena};
    for (Text rest = text_of(constraint); rest.length;) {
        Text alternative = text_split(&rest, ',');
        size_t direction = strspn(alternative.start, "=+");
        bool is_early = memchr(alternative.start, '&', alternative.length);
        buffer_format(&text, "%.*s%s%.*s%s", (int)direction, alternative.start, is_early ? "" : "&",
                      TEXT_ARGUMENTS(text_after(alternative, direction)), rest.length ? "," : "");
    }
    return buffer_text(&text).start;
}

const char *constraint_revise(Arena *arena, const Target *target, const StatementOperand *operand,
                              const Repair *repair, size_t number)
{
    const char *text = operand->constraint;
    EACH (const Change, change, *repair) {
        if (change->operand != number)
            continue;
        if (change->kind == REMEDY_NARROW)
            text = swap_letter(arena, split(arena, target, &operand->value, text), change);
        else if (change->kind == REMEDY_WRITABLE && *text != '+')
            text = as_output(arena, split(arena, target, &operand->value, text));
        else if (change->kind == REMEDY_OLD_VALUE && *text == '=')
            text = format_text(arena, "+%s", text + 1);
        else if (change->kind == REMEDY_EARLY)
            text = as_early(arena, text);
    }
    return text;
}

static bool is_within(const Choice *inner, const Choice *outer)
{
    if (inner->kind != outer->kind)
        return false;
    if (inner->kind == CHOICE_CONSTANT)
        return !outer->accepts && outer->least <= inner->least && inner->most <= outer->most;
    return inner->file == outer->file && !(inner->numbers & ~outer->numbers);
}

static bool is_narrower(const Letter *narrow, const Letter *wide)
{
    return narrow->choices.count == 1 && wide->choices.count == 1 &&
           strcmp(narrow->text, wide->text) != 0 &&
           is_within(narrow->choices.items, wide->choices.items);
}

/* The letters that both compilers take, with those that name a single register last. */
static const char *known_letters(Arena *arena, const Target *target)
{
    const Dialect *dialect = target->isa->dialect;
    Buffer roomy = {.arena = arena};
    Buffer single = {.arena = arena};
    for (const View *view = dialect->views; view < dialect->views + dialect->view_count; view++) {
        buffer_format(&roomy, "%s ", view->registers);
        EACH_BIT (number, view->special_numbers) {
            const char *letter = dialect->pinning_constraint(
                target, (Register){view->file, .number = (uint8_t)number});
            buffer_format(&single, " %s", letter ? letter : "");
        }
    }
    return format_text(arena, "%s%s %s%s", buffer_text(&roomy).start, dialect->memory_constraint,
                       dialect->constant_constraints, buffer_text(&single).start);
}

/* Whether the value has a place without that letter, whatever its callers make it. */
static bool can_do_without(Letters letters, const Letter *spared)
{
    EACH (const Letter, letter, letters)
        if (letter != spared && (offers(letter, CHOICE_REGISTER) || offers(letter, CHOICE_MEMORY)))
            return true;
    return false;
}

Repair constraint_narrowings(Arena *arena, const Target *target, const StatementOperand *operand)
{
    static const ChoiceKind most_spared[] = {CHOICE_MEMORY, CHOICE_CONSTANT, CHOICE_REGISTER};
    Letters letters = split(arena, target, &operand->value, operand->constraint);
    Repair changes = {0};
    Map offered = {0};
    for (Text known = text_of(known_letters(arena, target)); known.length;) {
        Text word = text_split(&known, ' ');
        if (!word.length || !set_add(arena, &offered, word))
            continue;
        Letter other = take_letter(arena, target, &operand->value, &word);
        EACH (const Letter, letter, letters)
            if (is_narrower(&other, letter) &&
                (!offers(letter, CHOICE_CONSTANT) || can_do_without(letters, letter)))
                PUSH(arena, &changes, (Change){REMEDY_NARROW, 0, letter->text, other.text});
    }
    for (size_t i = 0; i < COUNT_OF(most_spared); i++)
        EACH (const Letter, letter, letters)
            if (offers(letter, most_spared[i]) && can_do_without(letters, letter))
                PUSH(arena, &changes, (Change){REMEDY_NARROW, 0, letter->text, ""});
    return changes;
}
