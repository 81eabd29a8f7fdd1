/* Traces a jump's register back through the instructions above it, until one names a label. A label
 * on data starts a table, whose entries name the destinations outright or as differences. */
#include "block/jump_tables.h"

#include "block/side_entries.h"

enum {
    TRACE_LIMIT = 256,  /* instructions */
    TABLE_DISTANCE = 2, /* items after its jump: padding or a default branch may come first */
    TABLE_DEPTH = 2,    /* a literal may hold the address of the table */
};

typedef struct Tracer {
    const Block *block;
    Destinations found;
} Tracer;

/* The label that an expression adds: `to` in `(to - table) / 2`. */
static const Symbol *added_label(Expression expression)
{
    const Term *term = expression.term;
    if (!term || term->symbol)
        return term && term->symbol->kind == SYMBOL_LABEL ? term->symbol : NULL;
    const Symbol *label = added_label(term->left);
    return label || term->operation != OPERATOR_ADD ? label : added_label(term->right);
}

static bool is_code(const Block *block, Place place)
{
    const Item *item = item_at(block, place);
    return block->assembly.sections.items[place.section].is_code && item && item->kind != ITEM_DATA;
}

/* The second half of a relative address may name the first, which is no destination. */
static bool is_destination(const Block *block, Expression expression, const Symbol *label)
{
    Value value;
    Place place = label_place(label);
    bool is_half = !expression_evaluate(expression, &value) && value.specifier.length &&
                   strncmp(value.specifier.start, "pcrel_lo", value.specifier.length) == 0;
    return !is_half && is_code(block, place) && !same_place(place, (Place){0});
}

/* Stops once `places` has `most`. */
static void read_table(const Block *block, Place place, unsigned depth, size_t most, Places *places)
{
    const Item *item = item_at(block, place);
    while (item && item->kind == ITEM_DATA && places->count < most) {
        const Symbol *label = added_label(item->value);
        if (label && is_destination(block, item->value, label))
            PUSH(block->sources->arena, places, label_place(label));
        else if (label && depth > 1)
            read_table(block, label_place(label), depth - 1, most, places);
        place.offset = item->offset + item->size;
        item = !has_label_at(block, place) ? item_at(block, place) : NULL;
    }
}

Places table_destinations(const Block *block, Place table)
{
    Places places = {0};
    read_table(block, table, TABLE_DEPTH, SIZE_MAX, &places);
    return places;
}

static bool is_table(const Block *block, Place place)
{
    Places first = {0};
    read_table(block, place, TABLE_DEPTH, 1, &first);
    return first.count;
}

static void read_operands(Tracer *tracer, const Instruction *instruction)
{
    const Block *block = tracer->block;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        Expression value = instruction->operands[i].value;
        const Symbol *label = added_label(value);
        if (label && is_destination(block, value, label)) {
            PUSH(block->sources->arena, &tracer->found.places, label_place(label));
            tracer->found.is_computed = true;
        } else if (label && is_table(block, label_place(label))) {
            PUSH(block->sources->arena, &tracer->found.tables, label_place(label));
        }
    }
}

static Effects effects_of(const Block *block, const Item *item)
{
    Effects effects = {.arena = block->sources->arena};
    if (item->kind == ITEM_INSTRUCTION)
        block->target->isa->effects(&item->mode, item->instruction, &effects);
    return effects;
}

/* Takes the registers that an instruction writes out of `wanted`. False if there were none. */
static bool supplies(const Effects *effects, uint8_t file, uint64_t *wanted)
{
    uint64_t before = *wanted;
    EACH (const RegisterUse, write, effects->writes)
        if (write->reg.file == file)
            *wanted &= ~BIT(write->reg.number);
    return *wanted != before;
}

static void trace_registers(Tracer *tracer, Place place)
{
    const Block *block = tracer->block;
    Register stack = block->target->stack_pointer;
    const Item *first = block->assembly.sections.items[place.section].items.items;
    const Item *jump = item_at(block, place);
    uint64_t wanted = 0;
    for (size_t back = 0; back < TRACE_LIMIT && back <= (size_t)(jump - first); back++) {
        Effects effects = effects_of(block, jump - back);
        if (back && (effects.flow != FLOW_NEXT || !supplies(&effects, stack.file, &wanted)))
            continue;
        if (jump[-(ptrdiff_t)back].instruction)
            read_operands(tracer, jump[-(ptrdiff_t)back].instruction);
        EACH (const RegisterUse, read, effects.reads)
            if (read->reg.file == stack.file && !same_register(read->reg, stack))
                wanted |= BIT(read->reg.number);
        if (!wanted || (has_destination(&tracer->found) && !tracer->found.is_computed))
            return;
    }
}

static bool is_program_counter(const Target *target, Register reg)
{
    Register counter;
    return target->isa->find_register(text_of("pc"), &counter) && same_register(reg, counter);
}

Destinations trace_destinations(const Block *block, Place place)
{
    Tracer tracer = {.block = block};
    trace_registers(&tracer, place);
    if (has_destination(&tracer.found))
        return tracer.found;

    /* A jump that is relative to itself has its table, or a run of branches, straight after it. */
    const Item *jump = item_at(block, place);
    for (size_t i = 0; jump->instruction && i < jump->instruction->operand_count; i++) {
        const Operand *operand = &jump->instruction->operands[i];
        bool is_source = i || operand->kind == OPERAND_MEMORY;
        tracer.found.is_computed |=
            is_source && !operand->value.term && is_program_counter(block->target, operand->reg);
    }
    const Item *next = jump;
    for (unsigned i = 0; tracer.found.is_computed && next && i < TABLE_DISTANCE; i++) {
        place.offset = next->offset + next->size;
        next = item_at(block, place);
        if (!tracer.found.places.count)
            read_table(block, place, 1, SIZE_MAX, &tracer.found.places);
    }
    return tracer.found;
}

Places taken_places(const Block *block)
{
    Places places = {0};
    EACH (const Section, section, block->assembly.sections) {
        EACH (const Item, item, section->items) {
            const Instruction *instruction = item->instruction;
            size_t count = instruction ? instruction->operand_count : item->kind == ITEM_DATA;
            for (size_t i = 0; i < count; i++) {
                Expression value = instruction ? instruction->operands[i].value : item->value;
                const Symbol *label = added_label(value);
                if (label && is_destination(block, value, label) && !effects_of(block, item).target)
                    PUSH(block->sources->arena, &places, label_place(label));
            }
        }
    }
    return places;
}
