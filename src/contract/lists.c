/* bad-constraint, for an operand in a list of registers. An instruction takes general registers in
 * the order of their numbers, whatever the text says, and others only if they are consecutive. A
 * compiler knows neither. */
#include "base/map.h"
#include "contract/rules.h"

typedef struct ListTransfer {
    uint64_t members;
    uint64_t is_store;
} ListTransfer;

/* NULL unless the step has a list that may hold an operand. */
static const Operand *list_of(const Step *step)
{
    const Instruction *instruction = step->fetched.instruction;
    size_t count = instruction && instruction->list_symbols ? instruction->operand_count : 0;
    for (size_t i = 0; i < count; i++)
        if (instruction->operands[i].kind == OPERAND_LIST)
            return &instruction->operands[i];
    return NULL;
}

/* NULL if the symbol's register is settled. */
static const BlockOperand *movable(const Block *block, uint16_t symbol)
{
    const BlockOperand *operand = symbol ? &block->operands.items[symbol - 1] : NULL;
    return operand && !operand->is_pinned && count_bits(operand->placement.choice.numbers) > 1
               ? operand
               : NULL;
}

/* An operand that may be put on the other side of its neighbour, or NULL. */
static const BlockOperand *find_unordered(const Block *block, const Step *step, uint64_t members)
{
    const uint16_t *symbols = step->fetched.instruction->list_symbols;
    unsigned previous = first_bit(members) % 64;
    EACH_BIT (number, members & (members - 1)) {
        const BlockOperand *lower = movable(block, symbols[previous]);
        const BlockOperand *upper = movable(block, symbols[number]);
        unsigned highest = lower ? bit_length(lower->placement.choice.numbers) - 1 : previous;
        unsigned lowest = upper ? first_bit(upper->placement.choice.numbers) : number;
        if (lower != upper && highest > lowest)
            return lower ? lower : upper;
        previous = number;
    }
    return NULL;
}

/* An operand that shares the list with another register, or NULL. A member may be part of a
 * register, so they are taken from the effects, where they have no location of their own. */
static const BlockOperand *find_accompanied(const Block *block, const RegisterUses *uses,
                                            const Operand *list)
{
    const Register *first = NULL;
    EACH (const RegisterUse, use, *uses) {
        if (use->reg.file != list->reg.file || (use->reg.at && use->reg.at != list->reg.at))
            continue;
        first = first ? first : &use->reg;
        const BlockOperand *leader = movable(block, first->symbol);
        const BlockOperand *member = movable(block, use->reg.symbol);
        if (leader != member)
            return leader ? leader : member;
    }
    return NULL;
}

static ListTransfer transfer_of(const Step *step, const Operand *list)
{
    return (ListTransfer){(uint64_t)list->value.constant,
                          step->effects.memory.count && step->effects.memory.items[0].writes};
}

static Text key_of(const ListTransfer *transfer)
{
    return (Text){(const char *)transfer, sizeof *transfer};
}

typedef struct ListChecker {
    Checker *checker;
    Map transfers;   /* the set of those of general registers */
    uint64_t blamed; /* sets of operands */
    uint64_t assumed;
} ListChecker;

static void report_once(ListChecker *lists, uint32_t step, const BlockOperand *operand,
                        bool is_assumption, const char *demand, const char *consequence)
{
    Checker *checker = lists->checker;
    uint64_t *reported = is_assumption ? &lists->assumed : &lists->blamed;
    if (!operand || *reported & operand_bit(checker, operand))
        return;
    *reported |= operand_bit(checker, operand);
    Finding *finding = report(checker, RULE_BAD_CONSTRAINT, step, operand,
                              is_assumption ? "%s takes %s, which is assumed not to matter to %s"
                                            : "%s takes %s, and the compiler chooses that of %s",
                              step_name(checker, step), demand, operand->label);
    finding->is_assumption = is_assumption;
    finding->consequence = consequence;
    finding->fix = "hold the members of the list in register variables";
}

/* What is both loaded and stored as one list, as in a copy, may well be right in any order. */
static void check_order(ListChecker *lists, uint32_t index, const Operand *list)
{
    const Step *step = step_at(lists->checker, index);
    ListTransfer reverse = transfer_of(step, list);
    reverse.is_store = !reverse.is_store;
    report_once(lists, index, find_unordered(lists->checker->block, step, reverse.members),
                map_find(&lists->transfers, key_of(&reverse)),
                "registers in the order of their numbers",
                "the values may change places, and GNU as only warns");
}

static void check_succession(ListChecker *lists, uint32_t index, const Operand *list)
{
    const Block *block = lists->checker->block;
    const Effects *effects = &step_at(lists->checker, index)->effects;
    const BlockOperand *operand = find_accompanied(block, &effects->reads, list);
    operand = operand ? operand : find_accompanied(block, &effects->writes, list);
    report_once(lists, index, operand, false, "registers with consecutive numbers",
                "the statement assembles only by luck");
}

void check_lists(Checker *checker)
{
    ListChecker lists = {.checker = checker};
    uint8_t general = checker->target->stack_pointer.file;
    EACH_STEP (index, checker) {
        const Operand *list = list_of(step_at(checker, *index));
        if (!list || list->reg.file != general)
            continue;
        ListTransfer transfer = transfer_of(step_at(checker, *index), list);
        set_add(checker->arena, &lists.transfers, key_of(&transfer));
    }
    EACH_STEP (index, checker) {
        const Operand *list = list_of(step_at(checker, *index));
        if (list)
            (list->reg.file == general ? check_order : check_succession)(&lists, *index, list);
    }
}
