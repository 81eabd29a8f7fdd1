/* bad-constraint, for the choices within one kind of place: each instruction is encoded again with
 * the registers that its operands may be given. The reader tries the kinds themselves. */
#include "contract/rules.h"

/* NULL, or why not. */
static const char *try_encoding(const Checker *checker, const Item *item, Instruction *instruction)
{
    Encoding encoding;
    Diagnostics diagnostics = {.arena = checker->arena};
    if (checker->target->isa->encode(&item->mode, instruction, &encoding, &diagnostics))
        return NULL;
    return diagnostics.list.items[diagnostics.list.count - 1].message;
}

static Instruction with_number(const Item *item, Register moved, uint64_t number)
{
    Instruction changed = instruction_copy(item->instruction);
    move_register(&changed, moved, (unsigned)number);
    return changed;
}

/* The numbers that stand for operands in a list of the file's registers. */
static uint64_t listed_witnesses(const Instruction *instruction, uint8_t file)
{
    uint64_t numbers = 0;
    for (size_t i = 0; instruction->list_symbols && i < instruction->operand_count; i++) {
        const Operand *list = &instruction->operands[i];
        if (list->kind == OPERAND_LIST && list->reg.file == file)
            EACH_BIT (number, (uint64_t)list->value.constant)
                numbers |= instruction->list_symbols[number] ? BIT(number) : 0;
    }
    return numbers;
}

/* The numbers of the instruction's other registers that cannot change places with one. */
static uint64_t stuck_numbers(const Block *block, Instruction *instruction, Register moved)
{
    uint64_t numbers = listed_witnesses(instruction, moved.file);
    Register *registers[MAX_NAMED_REGISTERS];
    for (size_t i = named_registers(instruction, registers); i--;) {
        const Register *reg = registers[i];
        const Choice *other =
            reg->symbol ? &block->operands.items[reg->symbol - 1].placement.choice : NULL;
        if (reg->file == moved.file &&
            (!other || other->count > 1 || !(other->numbers & BIT(moved.number))))
            numbers |= BIT(reg->number);
    }
    return numbers;
}

/* The halves of a pair do not move one at a time, so they stay where they are. */
static uint64_t paired_numbers(const Block *block, uint8_t file)
{
    uint64_t numbers = 0;
    EACH (const BlockOperand, operand, block->operands)
        if (operand_register_count(operand) > 1 && operand->placement.choice.file == file)
            numbers |= BIT(operand->placement.numbers[0]) | BIT(operand->placement.numbers[1]);
    return numbers;
}

static bool takes_all(const Checker *checker, const Item *item, Register reg, uint64_t numbers)
{
    Diagnostics ignored = {.arena = checker->arena, .is_wordless = true};
    EACH_BIT (number, telling_numbers(item->instruction, item->size, reg, numbers)) {
        Instruction changed = with_number(item, reg, number);
        Encoding encoding;
        if (!checker->target->isa->encode(&item->mode, &changed, &encoding, &ignored))
            return false;
    }
    return true;
}

static bool check_register(Checker *checker, const Item *item, Register reg)
{
    const Block *block = checker->block;
    const BlockOperand *operand = &block->operands.items[reg.symbol - 1];
    const Choice *choice = &operand->placement.choice;
    uint64_t numbers = choice->numbers & ~BIT(reg.number) & ~paired_numbers(block, reg.file) &
                       ~stuck_numbers(block, item->instruction, reg);
    if (choice->count > 1 || takes_all(checker, item, reg, numbers))
        return false;
    EACH_BIT (number, numbers) {
        Instruction changed = with_number(item, reg, number);
        const char *failure = try_encoding(checker, item, &changed);
        if (!failure)
            continue;
        Register tried = {reg.file, .number = (uint8_t)number};
        Text name = sources_text(checker->block->sources, item->instruction->span);
        Finding *finding =
            report(checker, RULE_BAD_CONSTRAINT, STEP_ENTRY, operand,
                   "'%.*s' cannot be assembled when %s%s is in %s", TEXT_ARGUMENTS(name),
                   operand_is(operand, CHOICE_MEMORY) ? "the address of " : "", operand->label,
                   checker->target->isa->compilers->clobber_name(checker->target, tried));
        finding->span = item->instruction->span;
        finding->consequence = failure;
        finding->fix = format_text(checker->arena, "narrow the constraint of %s", operand->label);
        finding->remedy.kind = REMEDY_NARROW;
        return true;
    }
    return false;
}

/* Where a register would do too, an unknown value may turn out to be any constant of its type. A
 * field too small for a modest constant is a count or an index, whose values the caller limits. */
static void check_wide_constant(Checker *checker, const Item *item, size_t index)
{
    const int64_t modest = 0x7f0;
    const uint64_t awkward = 0x1234567812345678;
    Instruction changed = *item->instruction;
    Operand *immediate = &changed.operands[index];
    const BlockOperand *operand =
        block_operand_in(checker->block, immediate->span, CHOICE_CONSTANT);
    const Choice *choice = &operand->placement.choice;
    if (!operand->has_other_kind || operand->value.is_pointer || choice->accepts ||
        choice->most <= UINT32_MAX)
        return;
    immediate->value.constant = modest;
    if (try_encoding(checker, item, &changed))
        return;
    immediate->value.constant =
        (int64_t)(awkward & low_bits(8 * (unsigned)operand->value.type.size));
    const char *failure = try_encoding(checker, item, &changed);
    if (!failure)
        return;
    Text name = sources_text(checker->block->sources, changed.span);
    Finding *finding = report(checker, RULE_BAD_CONSTRAINT, STEP_ENTRY, operand,
                              "'%.*s' cannot be assembled when %s is a large constant",
                              TEXT_ARGUMENTS(name), operand->label);
    finding->span = changed.span;
    finding->consequence = failure;
    finding->fix = format_text(checker->arena, "narrow the constraint of %s", operand->label);
    finding->remedy.kind = REMEDY_NARROW;
}

static void check_instruction(Checker *checker, const Item *item, bool *is_reported)
{
    Instruction *instruction = item->instruction;
    Register *registers[MAX_NAMED_REGISTERS];
    size_t count = named_registers(instruction, registers);
    for (size_t i = 0; i < count; i++)
        if (registers[i]->symbol && !is_reported[registers[i]->symbol - 1])
            is_reported[registers[i]->symbol - 1] = check_register(checker, item, *registers[i]);
    for (size_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_IMMEDIATE && instruction->operands[i].is_hole)
            check_wide_constant(checker, item, i);
}

static bool contains(Span outer, Span inner)
{
    return outer.begin <= inner.begin && inner.begin < outer.end;
}

/* Whether the doubt is about the size of a memory access, and the assembler's guess is right. */
static bool is_good_guess(const Checker *checker, Span doubt)
{
    EACH_STEP (step, checker) {
        const Instruction *instruction = step_at(checker, *step)->fetched.instruction;
        if (!instruction || !contains(instruction->span, doubt))
            continue;
        EACH_ACCESS (access, checker, *step)
            if (access->operand && operand_is(access->operand, CHOICE_MEMORY) &&
                access->operand->value.type.size != access->size)
                return false;
        return true;
    }
    return false;
}

void check_encodings(Checker *checker)
{
    const Block *block = checker->block;
    bool *is_reported = NEW_ARRAY(checker->arena, bool, block->operands.count);
    EACH (const Section, section, block->assembly.sections)
        EACH (const Item, item, section->items)
            if (item->kind == ITEM_INSTRUCTION)
                check_instruction(checker, item, is_reported);
    EACH (const Diagnostic, doubt, block->doubts.list) {
        if (is_good_guess(checker, doubt->span))
            continue;
        Finding *finding =
            report(checker, RULE_BAD_CONSTRAINT, STEP_ENTRY, NULL, "%s", doubt->message);
        finding->span = doubt->span;
        finding->consequence = "GNU as only warns, and emits something else than was meant";
    }
}
