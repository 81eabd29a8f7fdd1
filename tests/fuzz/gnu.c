/* A GNU statement, through the checker, the repair's revision and the translators. With no libclang
 * to give types, it is written with backquotes for colons and a description for each expression:
 *
 *     add %1, %[sum]`[sum]+r(l) =m(is)`ri(ik12)`cc memory`label
 *
 * A description's first letter is a type of the table below. The others are read in value_of. */
#include "fuzz.h"

#include "base/bits.h"
#include "read/lowering/lowering.h"
#include "repair/revision.h"
#include "write/translation/translation.h"

#include <stdlib.h>

static const FilePlace place = {"input.c", 1, 1, 1};

static CType type_of(const Target *target, char letter)
{
    static const struct {
        char letter;
        CType type;
    } types[] = {
        {'c', {TYPE_INTEGER, false, 1}},
        {'h', {TYPE_INTEGER, true, 2}},
        {'i', {TYPE_INTEGER, true, 4}},
        {'q', {TYPE_INTEGER, false, 8}},
        {'o', {TYPE_INTEGER, false, 16}},
        {'f', {TYPE_FLOAT, true, 4}},
        {'d', {TYPE_FLOAT, true, 8}},
        {'t', {TYPE_FLOAT, true, 16}},
        {'m', {TYPE_VECTOR, false, 8}},
        {'x', {TYPE_VECTOR, false, 16}},
        {'y', {TYPE_VECTOR, false, 32}},
        {'z', {TYPE_VECTOR, false, 64}},
        {'0', {TYPE_AGGREGATE, false, 0}},
        {'3', {TYPE_AGGREGATE, false, 3}},
        {'8', {TYPE_AGGREGATE, false, 8}},
        {'a', {TYPE_AGGREGATE, false, 100}},
        {'A', {TYPE_AGGREGATE, false, 1ULL << 30}},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].letter == letter)
            return types[i].type;
    return (CType){letter == 'p' ? TYPE_POINTER : TYPE_INTEGER, .size = target->pointer_size};
}

static CValue value_of(const Target *target, const char *description, uint32_t root)
{
    CValue value = {.type = type_of(target, *description)};
    const char *facts = description + (*description != 0);
    const char *constant = strchr(facts, 'k');
    value.is_pointer = value.type.class == TYPE_POINTER;
    if (value.is_pointer)
        value.pointee = (CAddress){1, .is_exact = true};
    if (value.is_pointer && strchr(facts, '&')) {
        value.symbol = "global";
    } else if (constant && value.type.class == TYPE_INTEGER) {
        value.is_constant = true;
        value.constant = strtoll(constant + 1, NULL, 0);
    } else {
        value.is_lvalue = value.is_plain = true;
        value.storage = strchr(facts, '*')   ? STORAGE_UNKNOWN
                        : strchr(facts, 's') ? STORAGE_STATIC
                                             : STORAGE_AUTOMATIC;
        value.object = (CAddress){value.storage ? root : 1, .is_exact = true};
        value.is_unshared = value.is_discarded =
            value.storage == STORAGE_AUTOMATIC && strchr(facts, 'u');
    }
    return value;
}

/* A register variable has `@NAME` at the end of its description. */
static void add_operands(const Input *input, Text list, Statement *statement)
{
    Arena *arena = input->arena;
    while (list.length) {
        Text word = text_split(&list, ' ');
        StatementOperand operand = {.place = place};
        if (text_strip_prefix(&word, "["))
            operand.name = text_copy(arena, text_split(&word, ']'));
        operand.constraint = text_copy(arena, text_split(&word, '('));
        word = text_split(&word, ')');
        operand.value = value_of(&input->target, text_copy(arena, text_split(&word, '@')),
                                 (uint32_t)statement->operands.count + 2);
        operand.register_name = word.length ? text_copy(arena, word) : NULL;
        PUSH(arena, &statement->operands, operand);
    }
}

static Statement statement_of(const Input *input)
{
    Arena *arena = input->arena;
    Text rest = input->text;
    Statement statement = {.place = place, .triple = input->target.triple};
    if (input->target.mode.syntax)
        PUSH(arena, &statement.settings, (Setting){SETTING_FLAG, "-masm=intel"});
    statement.is_volatile = text_strip_prefix(&rest, "volatile ");
    statement.kind = memchr(rest.start, '`', rest.length) ? STATEMENT_EXTENDED : STATEMENT_BASIC;
    statement.template.text = text_of(text_copy(arena, text_split(&rest, '`')));
    PUSH(arena, &statement.template.runs, (LiteralRun){0, place});
    add_operands(input, text_split(&rest, '`'), &statement);
    statement.output_count = statement.operands.count;
    add_operands(input, text_split(&rest, '`'), &statement);
    for (Text list = text_split(&rest, '`'); list.length;)
        PUSH(arena, &statement.clobbers,
             (Clobber){text_copy(arena, text_split(&list, ' ')), place});
    while (rest.length)
        PUSH(arena, &statement.labels, text_copy(arena, text_split(&rest, ' ')));
    statement.is_goto = statement.labels.count > 0;
    return statement;
}

/* The remedies that need no choice, all at once. */
static void add_changes(Arena *arena, const Remedy *remedy, Repair *repair)
{
    RemedyKind kind = remedy->kind;
    if (kind == REMEDY_EARLY || kind == REMEDY_OLD_VALUE || kind == REMEDY_WRITABLE) {
        EACH_BIT (operand, remedy->operands)
            PUSH(arena, repair, (Change){kind, .operand = operand});
    } else if (kind == REMEDY_VOLATILE || kind == REMEDY_RED_ZONE) {
        PUSH(arena, repair, (Change){.kind = kind});
    } else if (kind == REMEDY_CLOBBER || kind == REMEDY_DROP_CLOBBER ||
               kind == REMEDY_LOCAL_LABEL) {
        for (Text names = text_of(remedy->names); names.length;)
            PUSH(arena, repair, (Change){kind, .name = text_copy(arena, text_split(&names, ' '))});
    }
}

static Repair check(Arena *arena, const Statement *statement)
{
    const GnuReading *reading = gnu_check(arena, statement, true).reading;
    REQUIRE(reading->blocks.count || reading->findings.count ||
            strstr(statement->template.text.start, ".error "));
    Repair repair = {0};
    EACH (const Finding, finding, reading->findings) {
        require_finding(finding);
        REQUIRE(gnu_finding_place(reading, finding).file);
        add_changes(arena, &finding->remedy, &repair);
    }
    return repair;
}

static void translate(const Input *input, const Statement *statement)
{
    Arena *arena = input->arena;
    Manner manner = input->text.length % 2 ? MANNER_CLANG : MANNER_GCC;
    Lowered *lowered = &lower_statement(arena, statement, manner, "input", 1)->lowered;
    if (lowered->refusal)
        return;
    Translation translation = {.file = place.file, .target = &input->target};
    PUSH(arena, &translation.lowered, lowered);
    respell_for_llvm(arena, &translation);
    (manner == MANNER_CLANG ? translate_to_llvm : translate_to_rust)(arena, &translation);
}

void fuzz_gnu(const Input *input)
{
    Statement statement = statement_of(input);
    Repair repair = check(input->arena, &statement);
    if (repair.count) {
        Revision revision = revise(input->arena, &input->target, &statement, &repair);
        check(input->arena, &revision.statement);
    }
    translate(input, &statement);
}
