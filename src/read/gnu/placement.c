/* Chooses a place, and a witness for it, for each operand. Trying every combination of kinds would
 * take exponential time, and is not needed: an instruction has few operands, so leaning all of
 * them towards each kind in turn gives it every mix that it might refuse. */
#include "read/gnu/constraints.h"

enum {
    KIND_COUNT = CHOICE_FLAGS + 1
};

/* How strongly each kind is preferred. */
typedef struct Leaning {
    uint8_t ranks[KIND_COUNT];
    unsigned turn; /* picks among an operand's register files, or its shapes of address */
} Leaning;

static const Leaning leanings[] = {
    {{[CHOICE_REGISTER] = 3, [CHOICE_MEMORY] = 2, [CHOICE_CONSTANT] = 1}, 0},
    {{[CHOICE_REGISTER] = 3, [CHOICE_MEMORY] = 2, [CHOICE_CONSTANT] = 1}, 1},
    {{[CHOICE_MEMORY] = 3, [CHOICE_REGISTER] = 2, [CHOICE_CONSTANT] = 1}, 0},
    {{[CHOICE_MEMORY] = 3, [CHOICE_REGISTER] = 2, [CHOICE_CONSTANT] = 1}, 1},
    {{[CHOICE_MEMORY] = 3, [CHOICE_REGISTER] = 2, [CHOICE_CONSTANT] = 1}, 2},
    {{[CHOICE_CONSTANT] = 3, [CHOICE_REGISTER] = 2, [CHOICE_MEMORY] = 1}, 0},
    {{[CHOICE_CONSTANT] = 3, [CHOICE_MEMORY] = 2, [CHOICE_REGISTER] = 1}, 0},
};

/* GCC prints a constant as a signed number of its type's size, and tests it as one too. */
static int64_t printed_constant(const CValue *value)
{
    uint64_t size = value->type.size;
    return size && size < sizeof value->constant
               ? sign_extend((uint64_t)value->constant, 8 * (unsigned)size)
               : value->constant;
}

static bool takes_constant(const Choice *choice, const CValue *value)
{
    if (value->symbol)
        return choice->takes_symbols;
    return !value->is_constant || choice_allows(choice, value->constant) ||
           choice_allows(choice, printed_constant(value));
}

/* Drops what the compiler would not choose, and joins the registers of one file. */
static Choices usable_choices(Arena *arena, const Contract *contract, const Target *target,
                              const StatementOperand *operand, bool is_output, Choices all)
{
    const CValue *value = &operand->value;
    bool is_immediate = false;
    EACH (const Choice, choice, all)
        is_immediate |=
            choice->kind == CHOICE_CONSTANT && value->is_constant && takes_constant(choice, value);
    Choices usable = {0};
    EACH (const Choice, next, all) {
        Choice choice = *next;
        bool is_number = value->type.class == TYPE_INTEGER || value->type.class == TYPE_POINTER;
        if (choice.kind == CHOICE_CONSTANT &&
            (is_output || !takes_constant(&choice, value) || (!is_number && all.count > 1)))
            continue;
        /* A clobber of a register stack's input says that it is popped. */
        if (choice.kind != CHOICE_CONSTANT && target->isa->files[choice.file].role == ROLE_VALUE)
            choice.numbers &= ~contract->clobbers.numbers[choice.file];
        if ((choice.kind == CHOICE_REGISTER && count_bits(choice.numbers) < choice.count) ||
            (choice.kind == CHOICE_MEMORY && is_immediate))
            continue;
        Choice *same = NULL;
        EACH (Choice, earlier, usable)
            if (earlier->kind == choice.kind && earlier->file == choice.file && !choice.is_separate)
                same = earlier;
        if (same)
            same->numbers |= choice.numbers;
        else
            PUSH(arena, &usable, choice);
    }
    return usable;
}

static Choice choose(Choices choices, Leaning leaning)
{
    const Choice *best = choices.items;
    unsigned turn = leaning.turn;
    for (const Choice *choice = best + 1; choice < choices.items + choices.count; choice++) {
        bool is_next_turn = choice->kind == best->kind && turn;
        turn -= is_next_turn;
        if (leaning.ranks[choice->kind] > leaning.ranks[best->kind] || is_next_turn)
            best = choice;
    }
    return *best;
}

static void choose_constant(Arena *arena, size_t index, BlockOperand *operand)
{
    Placement *placement = &operand->placement;
    const CValue *value = &operand->value;
    const Choice *choice = &placement->choice;
    bool is_symbol = value->symbol || choice->least > choice->most ||
                     (!value->is_constant && value->is_pointer && choice->takes_symbols &&
                      !operand->has_other_kind);
    operand->is_hole = !is_symbol && !value->is_constant;
    if (is_symbol)
        placement->symbol = format_text(arena, "inlay.operand.%zu", index);
    else if (operand->is_hole)
        placement->constant = choice_allows(choice, 1) ? 1 : choice->least;
    else
        placement->constant = printed_constant(value);
}

/* Those of some registers that can hold the operand: of an even pair, both or neither. */
static uint64_t fitting(const BlockOperand *operand, uint64_t numbers)
{
    const uint64_t even = UINT64_MAX / 3;
    if (operand->placement.choice.is_even_pair && !operand->is_pinned) {
        numbers &= numbers >> 1 & even;
        numbers |= numbers << 1;
    }
    return count_bits(numbers) >= operand_register_count(operand) ? numbers : 0;
}

static void take_registers(BlockOperand *operand, uint64_t numbers, RegisterSet *taken)
{
    Placement *placement = &operand->placement;
    unsigned count = operand_register_count(operand);
    for (unsigned i = 0; i < count; i++) {
        unsigned part = placement->choice.is_high_first ? count - 1 - i : i;
        placement->numbers[part] = (uint8_t)first_bit(numbers);
        taken->numbers[placement->choice.file] |= BIT(placement->numbers[part] % 64);
        numbers &= numbers - 1;
    }
}

/* A pinned output keeps other outputs from its register, and a pinned input those other inputs
 * that have another value. */
static void exclude_pinned(const Block *block, BlockOperand *operand)
{
    Choice *choice = &operand->placement.choice;
    bool is_output = operand->is_output && choice->kind == CHOICE_REGISTER;
    bool is_input = operand->is_input || choice->kind == CHOICE_MEMORY;
    uint64_t barred = 0;
    uint64_t held = 0;
    EACH (const BlockOperand, other, block->operands) {
        const BlockOperand *owner = other->tied_to ? other->tied_to : other;
        if (!owner->is_pinned || owner->placement.choice.file != choice->file)
            continue;
        if ((is_output && other->is_output) || operand->is_early || other->is_early)
            barred |= owner->placement.choice.numbers;
        else if (is_input && other->is_input)
            held |= owner->placement.choice.numbers;
    }
    uint64_t numbers = choice->numbers & ~barred;
    if (!fitting(operand, numbers & ~held))
        return;
    operand->placement.shared_numbers = numbers & held;
    choice->numbers = numbers & ~held;
}

/* Witnesses differ while there are registers enough. Narrow values go first, since only the first
 * registers of a file may have narrow parts. */
static void choose_registers(Block *block)
{
    RegisterSet taken = {0};
    EACH (BlockOperand, operand, block->operands)
        if (operand->is_pinned)
            take_registers(operand, operand->placement.choice.numbers, &taken);
    for (int round = 0; round < 2; round++) {
        EACH (BlockOperand, operand, block->operands) {
            const Choice *choice = &operand->placement.choice;
            bool is_narrow = choice->width == 1;
            if (operand->is_pinned || operand->tied_to || choice->kind == CHOICE_CONSTANT ||
                is_narrow != (round == 0))
                continue;
            exclude_pinned(block, operand);
            uint64_t free = fitting(operand, choice->numbers & ~taken.numbers[choice->file]);
            uint64_t any = fitting(operand, choice->numbers);
            take_registers(operand, free ? free : any ? any : choice->numbers, &taken);
        }
    }
}

/* A tied input has its output's place, but its own width. */
static void tie(const Target *target, BlockOperand *input)
{
    CType type = input->value.type;
    input->placement = input->tied_to->placement;
    input->placement.type = type;
    Choice *choice = &input->placement.choice;
    if (choice->kind != CHOICE_REGISTER || target->isa->files[choice->file].role != ROLE_VALUE)
        return;
    uint8_t whole = target->used_lanes[choice->file];
    choice->width = type.size && type.size < whole ? (uint8_t)type.size : whole;
    if (type.size <= whole)
        choice->count = 1;
}

static void place_operand(GnuReading *reading, Block *block, size_t index,
                          const Allowance *allowance, Leaning leaning)
{
    Arena *arena = reading->sources.arena;
    const StatementOperand *source = &reading->statement->operands.items[index];
    BlockOperand *operand = &block->operands.items[index];
    bool is_output = index < reading->statement->output_count;
    *operand = (BlockOperand){.label = gnu_operand_label(reading, index),
                              .value = source->value,
                              .placement.type = source->value.type,
                              .is_input = !is_output || strchr(source->constraint, '+'),
                              .is_output = is_output,
                              .is_early = allowance->is_early};
    /* With other letters beside it, a tie is only one more choice, and the least searching. */
    if (!allowance->choices.count) {
        operand->tied_to = &block->operands.items[allowance->tied_to];
        return;
    }
    Choice choice = choose(allowance->choices, leaning);
    operand->placement.choice = choice;
    operand->placement.shape = choice.shapes > leaning.turn ? (uint8_t)leaning.turn : 0;
    operand->is_pinned = choice.kind != CHOICE_MEMORY && choice.kind != CHOICE_CONSTANT &&
                         count_bits(choice.numbers) == operand_register_count(operand);
    EACH (const Choice, other, allowance->choices)
        operand->has_other_kind |= other->kind != choice.kind;
    if (choice.kind == CHOICE_CONSTANT)
        choose_constant(arena, index, operand);
}

static bool is_repeat(const Placements *placements, size_t first, const Allowance *allowances,
                      Leaning leaning)
{
    for (size_t earlier = first; earlier < placements->count; earlier++) {
        const Block *block = placements->items[earlier];
        bool is_same = true;
        for (size_t i = 0; i < block->operands.count && is_same; i++) {
            if (!allowances[i].choices.count)
                continue;
            const Placement *placed = &block->operands.items[i].placement;
            Choice choice = choose(allowances[i].choices, leaning);
            is_same = choice.kind == placed->choice.kind && choice.file == placed->choice.file &&
                      (!choice.is_separate || choice.numbers == placed->choice.numbers) &&
                      placed->shape == (choice.shapes > leaning.turn ? leaning.turn : 0);
        }
        if (is_same)
            return true;
    }
    return false;
}

static Block *place_all(GnuReading *reading, const Contract *contract, const Allowance *allowances,
                        Leaning leaning)
{
    Arena *arena = reading->sources.arena;
    Block *block = NEW(arena, Block);
    block->target = &reading->target;
    block->sources = &reading->sources;
    block->contract = *contract;
    block->goto_count = reading->statement->labels.count;
    block->doubts.arena = arena;
    block->operands.count = reading->statement->operands.count;
    block->operands.items = NEW_ARRAY(arena, BlockOperand, block->operands.count);
    for (size_t i = 0; i < block->operands.count; i++)
        place_operand(reading, block, i, &allowances[i], leaning);
    choose_registers(block);
    EACH (BlockOperand, operand, block->operands)
        if (operand->tied_to)
            tie(block->target, operand);
    return block;
}

/* Leaves out constants, if there is any other choice. */
static Choices without_constants(Arena *arena, Choices all)
{
    Choices others = {0};
    EACH (const Choice, choice, all)
        if (choice->kind != CHOICE_CONSTANT)
            PUSH(arena, &others, *choice);
    return others;
}

static bool has_constant_among_others(Choices all)
{
    size_t constants = 0;
    EACH (const Choice, choice, all)
        constants += choice->kind == CHOICE_CONSTANT;
    return constants && constants < all.count;
}

/* Returns the first operand that has no place in this alternative, or SIZE_MAX. */
static size_t narrow_alternative(GnuReading *reading, const Constraints *constraints,
                                 size_t alternative, Allowance *allowances)
{
    const Statement *statement = reading->statement;
    for (size_t i = 0; i < statement->operands.count; i++) {
        allowances[i] = constraints->allowances[i][alternative];
        allowances[i].choices = usable_choices(reading->sources.arena, &constraints->contract,
                                               &reading->target, &statement->operands.items[i],
                                               i < statement->output_count, allowances[i].choices);
        bool differs = !statement->operands.items[i].value.is_constant &&
                       has_constant_among_others(allowances[i].choices);
        reading->differs_as_built |= differs;
        if (reading->is_as_built && differs)
            allowances[i].choices =
                without_constants(reading->sources.arena, allowances[i].choices);
        if (!allowances[i].choices.count && allowances[i].tied_to == NOT_TIED)
            return i;
    }
    return SIZE_MAX;
}

static void refuse_operand(GnuReading *reading, size_t index)
{
    const StatementOperand *operand = &reading->statement->operands.items[index];
    const char *label = gnu_operand_label(reading, index);
    if (operand->value.is_constant)
        gnu_refuse(reading, RULE_BAD_CONSTRAINT, index, "%s is %lld, which \"%s\" does not allow",
                   label, (long long)operand->value.constant, operand->constraint);
    else
        gnu_refuse(reading, RULE_BAD_CONSTRAINT, index,
                   "\"%s\" leaves no place for %s, given the clobbers and the target's features",
                   operand->constraint, label);
}

Placements gnu_place_operands(GnuReading *reading, const Constraints *constraints)
{
    Arena *arena = reading->sources.arena;
    Placements placements = {0};
    Allowance *allowances = NEW_ARRAY(arena, Allowance, reading->statement->operands.count);
    size_t unplaced = SIZE_MAX;
    for (size_t alternative = 0; alternative < constraints->alternative_count; alternative++) {
        size_t first = placements.count;
        unplaced = narrow_alternative(reading, constraints, alternative, allowances);
        for (size_t i = 0; i < COUNT_OF(leanings) && unplaced == SIZE_MAX; i++)
            if (!is_repeat(&placements, first, allowances, leanings[i]))
                PUSH(arena, &placements,
                     place_all(reading, &constraints->contract, allowances, leanings[i]));
    }
    if (!placements.count)
        refuse_operand(reading, unplaced);
    return placements;
}
