/* Makes the block that an arm is when its widths have certain sizes. */
#include "read/portable/stages.h"

static bool is_on_row(const Row *row, const Binding *binding)
{
    EACH (const BindingUse, use, row->uses)
        if (use->binding == binding && !use->is_machines)
            return true;
    return false;
}

static bool is_operand(const Binding *binding)
{
    return binding->kind != BINDING_LABEL && binding->kind != BINDING_PARAMETER;
}

size_t binding_index(const Portable *portable, const Binding *binding)
{
    size_t index = 0;
    while (portable->bindings.items[index] != binding)
        index++;
    return index;
}

/* Two values need different witnesses only where they share a line, so low ones are enough. */
static uint8_t choose_witness(const Portable *portable, const Block *block, size_t index)
{
    const Binding *binding = portable->bindings.items[index];
    const Choice *choice = &block->operands.items[index].placement.choice;
    uint64_t taken = 0;
    EACH (const Row, row, portable->rows) {
        if (!is_on_row(row, binding))
            continue;
        taken |= row->named.numbers[choice->file];
        EACH (const BindingUse, use, row->uses) {
            size_t other = has_view(use) ? binding_index(portable, use->binding) : index;
            const Placement *placed = &block->operands.items[other].placement;
            if (other != index && placed->choice.file == choice->file)
                taken |= other < index                             ? BIT(placed->numbers[0])
                         : count_bits(placed->choice.numbers) == 1 ? placed->choice.numbers
                                                                   : 0;
        }
    }
    uint64_t free = choice->numbers & ~taken;
    free = free & ~BIT(0) ? free & ~BIT(0) : free;
    return (uint8_t)(first_bit(free ? free : choice->numbers) % 64);
}

/* The most of a value that the instructions can see. */
static unsigned value_size(const Portable *portable, const Binding *binding, const uint8_t *sizes)
{
    const Target *target = portable->target;
    unsigned size = 0;
    for (size_t i = 0; i < portable->widths.count; i++)
        if (width_has(portable->widths.items[i], binding) && sizes[i] > size)
            size = sizes[i];
    if (binding->pin.file)
        return size && is_declared(binding, DIRECTION_OUT) ? size : binding->pin.size;
    if (is_in_memory(binding))
        return size > binding->access_size ? size : binding->access_size;
    if (is_general(portable, binding) && (!size || !binding->is_written))
        return target->used_lanes[binding->file];
    size = size > binding->widest ? size : binding->widest;
    return size ? size : portable_least_size(portable, binding->file);
}

/* A value that is printed by its type is given a register that has a view of that size. */
static uint64_t sized_numbers(const Portable *portable, const Binding *binding,
                              const uint8_t *sizes)
{
    const Dialect *dialect = portable->dialect;
    uint64_t numbers = binding_numbers(portable, binding);
    for (size_t i = 0; i < portable->widths.count; i++)
        for (const View *view = dialect->views; view < dialect->views + dialect->view_count; view++)
            if (view->file == binding->file && view->size == sizes[i] && !view->is_explicit &&
                width_has(portable->widths.items[i], binding))
                numbers &= view_numbers(portable, view);
    return numbers;
}

static Choice choose_place(const Portable *portable, const Binding *binding, const uint8_t *sizes)
{
    const Target *target = portable->target;
    const Compilers *compilers = target->isa->compilers;
    if (binding->kind == BINDING_FLAG)
        return flag_choice(portable, binding->declaration->detail.text);
    if (binding->kind != BINDING_VALUE)
        return (Choice){.kind = CHOICE_CONSTANT};
    if (is_in_memory(binding))
        return compilers->any_memory(target);
    return (Choice){CHOICE_REGISTER,
                    binding->file,
                    sized_numbers(portable, binding, sizes),
                    (uint8_t)value_size(portable, binding, sizes),
                    binding->pin.offset,
                    .count = 1};
}

/* Nothing is known of the C values, so any two may be equal, and any may be an address. */
static BlockOperand make_operand(const Portable *portable, const Binding *binding,
                                 const uint8_t *sizes)
{
    bool is_value = binding->kind == BINDING_VALUE;
    CType type = {.size = is_value ? value_size(portable, binding, sizes) : 1};
    bool delivers = is_declared(binding, DIRECTION_OUT) || is_declared(binding, DIRECTION_INOUT);
    bool is_scratch = is_declared(binding, DIRECTION_TMP) || is_declared(binding, DIRECTION_IN);
    return (BlockOperand){
        .label = format_text(portable->arena, "'%s'", binding->name),
        .value = {type, .is_pointer = is_general(portable, binding), .is_discarded = is_scratch},
        .placement = {choose_place(portable, binding, sizes), .type = type},
        .is_input = is_value && binding->expression && !is_declared(binding, DIRECTION_OUT),
        .is_output = delivers || is_declared(binding, DIRECTION_TMP) ||
                     (binding->is_written && !binding->declaration),
        .is_pinned = binding->pin.file || binding->kind == BINDING_FLAG,
        .is_hole = binding->kind == BINDING_CONSTANT,
    };
}

static void add_line(const Portable *portable, Block *block, const Row *row, const uint8_t *sizes,
                     Derivation *text)
{
    Witness witnesses[ROW_USE_LIMIT] = {0};
    bool is_read = row->kind != ROW_UNREADABLE;
    for (size_t i = 0; is_read && i < row->uses.count; i++) {
        const BindingUse *use = &row->uses.items[i];
        if (use->is_machines || !is_operand(use->binding))
            continue;
        size_t index = binding_index(portable, use->binding);
        witnesses[i].number = block->operands.items[index].placement.numbers[0];
        PUSH(portable->arena, &block->references, (Reference){use->part->span, (uint16_t)index});
    }
    add_whole_row(portable, row, is_read ? portable_reading_for(portable, row, sizes) : NULL,
                  witnesses, text);
}

static const Passage *make_text(const Portable *portable, Block *block, const uint8_t *sizes)
{
    Derivation text = derivation_start(portable->sources);
    EACH (const Row, row, portable->rows)
        add_line(portable, block, row, sizes, &text);
    return sources_add_derived(portable->sources, &text, (Span){0});
}

bool make_block(const Portable *portable, const uint8_t *sizes, Block *block)
{
    Arena *arena = portable->arena;
    *block =
        (Block){portable->target, portable->sources,
                .contract = {.is_inferred = true, .sets = portable->sets}, .doubts.arena = arena};
    block->operands.count = portable->bindings.count;
    block->operands.items = NEW_ARRAY(arena, BlockOperand, block->operands.count);
    for (size_t i = 0; i < block->operands.count; i++) {
        block->operands.items[i] = make_operand(portable, portable->bindings.items[i], sizes);
        block->goto_count += portable->bindings.items[i]->kind == BINDING_LABEL;
    }
    for (size_t i = 0; i < block->operands.count; i++)
        if (!operand_is(&block->operands.items[i], CHOICE_CONSTANT))
            block->operands.items[i].placement.numbers[0] = choose_witness(portable, block, i);
    const Passage *text = make_text(portable, block, sizes);
    if (!text)
        return diagnose(&block->doubts, portable->arm->span, "this file has too much assembly");
    AssemblyOptions options = {.keeps_items = true, .is_fragment = true};
    if (!assemble(portable->sources, text, portable->target, &options, &block->doubts,
                  &block->assembly) ||
        block->doubts.list.count)
        return false;
    block_bind_operands(block);
    return true;
}
