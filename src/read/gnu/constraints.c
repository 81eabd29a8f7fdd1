/* Parses constraint strings. The letters that GCC defines for every machine are here; the target
 * knows the rest. */
#include "read/gnu/constraints.h"

#include "contract/check.h"

#include <stdlib.h>

bool gnu_refuse(GnuReading *reading, Rule rule, size_t operand, const char *format, ...)
{
    Arena *arena = reading->sources.arena;
    va_list arguments;
    va_start(arguments, format);
    Finding finding = {.rule = rule, .message = format_text_list(arena, format, arguments)};
    va_end(arguments);
    if (rule == RULE_NOT_ANALYSED)
        finding = finding_not_analysed(arena, (Span){0}, finding.message);
    finding.operand = (uint16_t)(operand + 1);
    PUSH(arena, &reading->findings, finding);
    return false;
}

const char *gnu_operand_label(const GnuReading *reading, size_t operand)
{
    const char *name = reading->statement->operands.items[operand].name;
    Buffer label = {.arena = reading->sources.arena};
    buffer_add(&label, text_of(name ? "%[" : "%"));
    if (name) {
        buffer_add(&label, text_of(name));
        buffer_add_char(&label, ']');
    } else {
        buffer_add_number(&label, operand);
    }
    return buffer_text(&label).start;
}

static Choice any_constant(bool takes_symbols)
{
    return (Choice){.kind = CHOICE_CONSTANT,
                    .least = INT64_MIN,
                    .most = INT64_MAX,
                    .takes_symbols = takes_symbols};
}

/* "X" and "p" leave the choice to the compiler, which passes the value as it finds it. */
static Choice as_found(const Target *target, const CValue *value)
{
    const Compilers *compilers = target->isa->compilers;
    if (value->is_constant || value->symbol)
        return any_constant(true);
    bool is_scalar = value->type.class == TYPE_INTEGER || value->type.class == TYPE_POINTER;
    return is_scalar ? compilers->general_register(target, value->type)
                     : compilers->any_memory(target);
}

static bool add_common_letter(Arena *arena, const Target *target, const CValue *value, char letter,
                              Choices *choices)
{
    const Compilers *compilers = target->isa->compilers;
    size_t count = choices->count;
    if (strchr("rg", letter))
        PUSH(arena, choices, compilers->general_register(target, value->type));
    if (strchr("moV<>g", letter))
        PUSH(arena, choices, compilers->any_memory(target));
    if (strchr("insEFg", letter))
        PUSH(arena, choices, any_constant(strchr("isg", letter) != NULL));
    if (strchr("Xp", letter))
        PUSH(arena, choices, as_found(target, value));
    return choices->count > count;
}

bool gnu_take_letter(Arena *arena, const Target *target, const CValue *value, Text *letters,
                     Choices *choices)
{
    char letter = letters->start[0];
    if (!strchr("=+&%*?!^$ \t", letter) &&
        !add_common_letter(arena, target, value, letter, choices))
        return target->isa->compilers->constraint(arena, target, letters, value->type, choices);
    *letters = text_after(*letters, 1);
    return true;
}

/* Takes a digit string or a [name] off the front, and finds the output that it names. */
static int take_tie(const Statement *statement, Text *letters)
{
    if (text_strip_prefix(letters, "[")) {
        Text name = text_split(letters, ']');
        for (size_t i = 0; i < statement->output_count; i++)
            if (statement->operands.items[i].name &&
                text_is(name, statement->operands.items[i].name))
                return (int)i;
        return NOT_TIED;
    }
    char *end;
    unsigned long number = strtoul(letters->start, &end, 10);
    *letters = text_after(*letters, (size_t)(end - letters->start));
    return number < statement->output_count ? (int)number : NOT_TIED;
}

static bool parse_alternative(GnuReading *reading, size_t index, Text letters, Allowance *allowance)
{
    Arena *arena = reading->sources.arena;
    const Target *target = &reading->target;
    const StatementOperand *operand = &reading->statement->operands.items[index];
    allowance->tied_to = NOT_TIED;
    /* What follows `#` only steers the compiler's preferences. */
    for (letters = text_split(&letters, '#'); letters.length;) {
        char letter = letters.start[0];
        allowance->is_early |= letter == '&';
        if (letter == '[' || character_is(letter, CHARACTER_DIGIT)) {
            allowance->tied_to = take_tie(reading->statement, &letters);
            if (allowance->tied_to == NOT_TIED || index < reading->statement->output_count)
                return gnu_refuse(reading, RULE_BAD_CONSTRAINT, index,
                                  "constraint \"%s\" does not tie an input to an output",
                                  operand->constraint);
        } else if (!gnu_take_letter(arena, target, &operand->value, &letters,
                                    &allowance->choices)) {
            return gnu_refuse(reading, RULE_NOT_ANALYSED, index, "%s has no constraint '%c'",
                              target->name, letter);
        }
    }
    return true;
}

/* A register variable is in its register whenever the constraint allows that. */
static void pin_to_variable(const Target *target, const StatementOperand *operand,
                            Allowance *allowance)
{
    Choice named;
    if (!operand->register_name ||
        !target->isa->compilers->named_register(target, text_of(operand->register_name),
                                                operand->value.type, &named))
        return;
    bool is_reserved = !(named.numbers & target->allocatable.numbers[named.file]);
    EACH (Choice, choice, allowance->choices) {
        if (choice->kind == CHOICE_REGISTER && choice->file == named.file &&
            (is_reserved || choice->numbers & named.numbers)) {
            allowance->choices.items[0] = named;
            allowance->choices.count = 1;
            return;
        }
    }
}

static size_t count_alternatives(const char *constraint)
{
    size_t count = 1;
    for (; *constraint; constraint++)
        count += *constraint == ',';
    return count;
}

static bool read_operand(GnuReading *reading, size_t index, Constraints *constraints)
{
    const StatementOperand *operand = &reading->statement->operands.items[index];
    if (count_alternatives(operand->constraint) != constraints->alternative_count)
        return gnu_refuse(reading, RULE_BAD_CONSTRAINT, index,
                          "the operands differ in how many alternatives they have");
    Allowance *allowances =
        NEW_ARRAY(reading->sources.arena, Allowance, constraints->alternative_count);
    constraints->allowances[index] = allowances;
    Text rest = text_of(operand->constraint);
    for (size_t i = 0; i < constraints->alternative_count; i++) {
        if (!parse_alternative(reading, index, text_split(&rest, ','), &allowances[i]))
            return false;
        pin_to_variable(&reading->target, operand, &allowances[i]);
    }
    return true;
}

static void add_clobber(Arena *arena, const Target *target, Choice named, Contract *contract)
{
    bool is_whole = !named.offset && named.width >= target->used_lanes[named.file];
    contract->clobbers_flags |= target->isa->files[named.file].role == ROLE_FLAGS;
    EACH_BIT (number, named.numbers)
        contract_add_clobber(arena, contract,
                             (Register){named.file, (uint8_t)number, named.offset,
                                        .size = is_whole ? 0 : named.width});
}

static bool read_clobber(GnuReading *reading, const char *name, Contract *contract)
{
    const Target *target = &reading->target;
    Choice named;
    if (strcmp(name, "memory") == 0)
        contract->clobbers_memory = true;
    else if (strcmp(name, "cc") == 0)
        contract->clobbers_flags = true;
    else if (strcmp(name, "redzone") == 0)
        reading->target.red_zone = 0;
    else if (target->isa->compilers->named_register(target, text_of(name), (CType){0}, &named))
        add_clobber(reading->sources.arena, target, named, contract);
    else
        return gnu_refuse(reading, RULE_NOT_ANALYSED, SIZE_MAX,
                          "%s has no register '%s' to clobber", target->name, name);
    return true;
}

bool gnu_read_constraints(GnuReading *reading, Constraints *constraints)
{
    const Statement *statement = reading->statement;
    size_t count = statement->operands.count;
    if (count > GNU_OPERAND_LIMIT)
        return gnu_refuse(reading, RULE_NOT_ANALYSED, SIZE_MAX, "it has more than %d operands",
                          GNU_OPERAND_LIMIT);
    /* GCC takes basic asm to touch any memory. It does drop an asm goto with unused outputs. */
    *constraints = (Constraints){
        .contract = {.clobbers_memory = statement->kind == STATEMENT_BASIC,
                     .is_volatile = statement->is_volatile || !statement->output_count,
                     .never_returns = statement->precedes_unreachable},
        .alternative_count =
            count ? count_alternatives(statement->operands.items[0].constraint) : 1,
        .allowances = NEW_ARRAY(reading->sources.arena, Allowance *, count),
    };
    EACH (const Clobber, clobber, statement->clobbers)
        if (!read_clobber(reading, clobber->name, &constraints->contract))
            return false;
    for (size_t i = 0; i < count; i++)
        if (!read_operand(reading, i, constraints))
            return false;
    return true;
}
