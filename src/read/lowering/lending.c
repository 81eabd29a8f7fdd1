/* Variables are known here by their function and their name, which errs on the safe side. */
#include "read/lowering/lending.h"

#include "base/map.h"
#include "read/gnu/gnu.h"

typedef struct LocalVariable {
    const Statement *first_user;
    bool has_other_users;
    bool is_lent;
} LocalVariable;

typedef struct Ledger {
    Arena *arena;
    Map variables;
} Ledger;

static size_t count_mentions(const Block *block, const Step *step, const BlockOperand *operand)
{
    if (!step->fetched.instruction)
        return 0;
    Instruction instruction = instruction_copy(step->fetched.instruction);
    Register *named[MAX_NAMED_REGISTERS];
    size_t mentions = 0;
    for (size_t i = named_registers(&instruction, named); i--;)
        mentions += same_register(*named[i], block_operand_register(block, operand, 0));
    return mentions;
}

bool takes_address(const Analysis *analysis, const BlockOperand *operand)
{
    const Block *block = analysis->block;
    size_t mentions = 0;
    EACH (const uint32_t, index, analysis->graph.order) {
        const Step *step = &analysis->graph.steps.items[*index];
        size_t accesses = 0;
        for (size_t i = 0; i < step->effects.memory.count; i++)
            accesses += analysis->facts[*index].accesses[i].operand == operand;
        size_t own = count_mentions(block, step, operand);
        if (own > accesses)
            return true;
        mentions += own;
    }
    size_t references = 0;
    EACH (const Reference, reference, block->references)
        references += &block->operands.items[reference->operand] == operand;
    return references > mentions;
}

/* The operands whose addresses it may take, wherever the compiler puts them. */
static uint64_t lent_operands(Arena *scratch, const Statement *statement)
{
    GnuReading reading;
    gnu_read_as_built(scratch, statement, &reading);
    uint64_t lent = reading.blocks.count ? 0 : UINT64_MAX;
    EACH (Block *, block, reading.blocks) {
        Analysis analysis;
        bool is_analysed = analyse(scratch, *block, &analysis, &(Diagnostics){.arena = scratch});
        for (size_t i = 0; i < (*block)->operands.count; i++) {
            const BlockOperand *operand = &(*block)->operands.items[i];
            if (operand_is(operand, CHOICE_MEMORY) &&
                (!is_analysed || takes_address(&analysis, operand)))
                lent |= BIT(i);
        }
    }
    return lent;
}

/* NULL unless the operand is a local variable that can change or its field. */
static LocalVariable *variable_of(Ledger *ledger, const Statement *statement,
                                  const StatementOperand *operand)
{
    if (!operand->text.variable || operand->value.storage != STORAGE_AUTOMATIC ||
        operand->value.is_const)
        return NULL;
    const char *key =
        format_text(ledger->arena, "%s %s", statement->function ? statement->function : "",
                    operand->text.variable);
    void **slot = map_slot(ledger->arena, &ledger->variables, text_of(key));
    if (!*slot)
        *slot = arena_copy(ledger->arena, &(LocalVariable){.first_user = statement}, 1,
                           sizeof(LocalVariable));
    return *slot;
}

static void note_user(Ledger *ledger, const Statement *statement)
{
    EACH (const StatementOperand, operand, statement->operands) {
        LocalVariable *variable = variable_of(ledger, statement, operand);
        if (variable)
            variable->has_other_users |= variable->first_user != statement;
    }
}

static bool has_common_variable(Ledger *ledger, const Statement *statement)
{
    EACH (const StatementOperand, operand, statement->operands) {
        const LocalVariable *variable = variable_of(ledger, statement, operand);
        if (variable && variable->has_other_users)
            return true;
    }
    return false;
}

static void note_loans(Ledger *ledger, const Statement *statement)
{
    Arena scratch = arena_beside(ledger->arena);
    EACH_BIT (index, lent_operands(&scratch, statement)) {
        LocalVariable *variable =
            index < statement->operands.count
                ? variable_of(ledger, statement, &statement->operands.items[index])
                : NULL;
        if (variable)
            variable->is_lent = true;
    }
    arena_free(&scratch);
}

void mark_lent_variables(Arena *arena, Statement *const *statements, size_t count)
{
    Ledger ledger = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        note_user(&ledger, statements[i]);
    for (size_t i = 0; i < count; i++)
        if (has_common_variable(&ledger, statements[i]))
            note_loans(&ledger, statements[i]);
    for (size_t i = 0; i < count; i++) {
        EACH (StatementOperand, operand, statements[i]->operands) {
            const LocalVariable *variable = variable_of(&ledger, statements[i], operand);
            operand->value.is_unshared &= !variable || !variable->is_lent;
        }
    }
}
