/* Puts names to an instruction's effects. Lanes become the register view that they make, so that
 * `mov $1, %eax` writes "rax" and `mov $1, %ah` writes "ah". */
#include "assemble/flat.h"

#include <inttypes.h>

static const inlay_flow flows[] = {
    [FLOW_NEXT] = INLAY_FLOW_NEXT,     [FLOW_JUMP] = INLAY_FLOW_JUMP,
    [FLOW_BRANCH] = INLAY_FLOW_BRANCH, [FLOW_CALL] = INLAY_FLOW_CALL,
    [FLOW_RETURN] = INLAY_FLOW_RETURN, [FLOW_SYSTEM_CALL] = INLAY_FLOW_SYSTEM_CALL,
    [FLOW_STOP] = INLAY_FLOW_STOP,
};

static const struct {
    Trait trait;
    const char *name;
} trait_names[] = {
    {TRAIT_FENCE, "fence"},
    {TRAIT_MASKS_INTERRUPTS, "masks-interrupts"},
    {TRAIT_VARYING, "varying"},
    {TRAIT_SIDE_EFFECT, "side-effect"},
    {TRAIT_MAY_TRAP, "may-trap"},
    {TRAIT_FLOAT_ENVIRONMENT, "float-environment"},
    {TRAIT_PRIVILEGED, "privileged"},
    {TRAIT_DEPENDS_ON_VALUES, "depends-on-values"},
    {TRAIT_EMPTIES_STACK, "empties-stack"},
    {TRAIT_DISTINCT_REGISTERS, "distinct-registers"},
    {TRAIT_SWITCHES_BANK, "switches-bank"},
    {TRAIT_ORDERS_MEMORY, "orders-memory"},
    {TRAIT_MAY_KEEP_RESULT, "may-keep-result"},
    {TRAIT_PER_PROCESSOR, "per-processor"},
    {TRAIT_ZERO_IF_WRITTEN, "zero-if-written"},
};

typedef struct NameList {
    Arena *arena;
    const Isa *isa;
    ARRAY(inlay_register_use) uses;
} NameList;

/* The view of exactly these lanes, or else the smallest one that holds them, with a byte range. */
static const char *name_run(const NameList *names, Register reg, unsigned first, unsigned count)
{
    Register view = {reg.file, reg.number, .offset = (uint8_t)first, .size = (uint8_t)count};
    const char *name = names->isa->register_name(view);
    if (name)
        return name;
    view.offset = 0;
    for (view.size = (uint8_t)(first + count); view.size <= MAX_LANES && !name; view.size++)
        name = names->isa->register_name(view);
    if (count == 1)
        return format_text(names->arena, "%s[%u]", name ? name : "?", first);
    return format_text(names->arena, "%s[%u..%u]", name ? name : "?", first, first + count - 1);
}

static void name_lanes(NameList *names, Register reg, Lanes lanes, bool is_optional)
{
    const RegisterFile *file = &names->isa->files[reg.file];
    bool is_flag = file->role == ROLE_FLAGS;
    while (lanes) {
        unsigned first = first_bit(lanes);
        unsigned count = is_flag ? 1 : first_bit(~(lanes >> first));
        const char *name = is_flag ? file->lane_names[first] : name_run(names, reg, first, count);
        PUSH(names->arena, &names->uses, (inlay_register_use){name, is_flag, is_optional});
        lanes &= ~bit_run(first, count);
    }
}

/* Joins the uses of each register. A lane that is certain in one use is certain. */
static const inlay_register_use *name_uses(NameList names, RegisterUse *uses, size_t count,
                                           size_t *name_count)
{
    for (size_t i = 0; i < count; i++) {
        Lanes certain = 0;
        Lanes optional = 0;
        for (size_t j = i; j < count; j++) {
            if (same_register(uses[i].reg, uses[j].reg)) {
                *(uses[j].is_optional ? &optional : &certain) |= uses[j].lanes;
                uses[j].lanes = 0;
            }
        }
        name_lanes(&names, uses[i].reg, certain, false);
        name_lanes(&names, uses[i].reg, optional & ~certain, true);
    }
    *name_count = names.uses.count;
    return names.uses.items;
}

static void add_part(Buffer *text, const char *part)
{
    buffer_format(text, "%s%s", text->bytes.count > 1 ? "+" : "", part);
}

static const char *name_view(const NameList *names, Register reg)
{
    return reg.file ? name_run(names, reg, reg.offset, reg.size) : NULL;
}

static const char *name_address(const NameList *names, const Address *address)
{
    Buffer text = {.arena = names->arena};
    buffer_add_char(&text, '[');
    if (address->base.file)
        add_part(&text, name_view(names, address->base));
    if (address->index.file)
        add_part(&text, name_view(names, address->index));
    if (address->index.file && address->scale > 1)
        buffer_format(&text, "*%u", address->scale);

    const Term *term = address->displacement.term;
    int64_t constant = address->displacement.constant;
    bool has_symbol = term && term->symbol;
    bool is_inexact = address->is_inexact || (term && !has_symbol);
    if (has_symbol)
        add_part(&text, text_copy(names->arena, term->symbol->name));
    if (constant || (text.bytes.count == 1 && !is_inexact))
        buffer_format(&text, "%s%" PRId64, constant > 0 && text.bytes.count > 1 ? "+" : "",
                      constant);
    if (is_inexact)
        add_part(&text, "...");
    buffer_format(&text, "]%s", address->is_distinct ? " in a segment" : "");
    return buffer_text(&text).start;
}

static void describe_memory(const NameList *names, const Effects *effects, inlay_effects *result)
{
    inlay_memory_use *memory = NEW_ARRAY(names->arena, inlay_memory_use, effects->memory.count);
    EACH (const MemoryUse, use, effects->memory)
        memory[result->memory_count++] = (inlay_memory_use){
            use->is_anywhere ? NULL : name_address(names, &use->address),
            name_view(names, use->repeats),
            use->size,
            use->reads,
            use->writes,
            use->is_optional,
        };
    result->memory = memory;
}

static void clear(Effects *effects)
{
    Effects old = *effects;
    *effects = (Effects){old.arena, old.reads, old.writes, old.memory, .transfers = old.transfers};
    effects->reads.count = effects->writes.count = 0;
    effects->memory.count = effects->transfers.count = 0;
}

const inlay_effects *describe_effects(const Isa *isa, const Mode *mode,
                                      const Instruction *instruction, Effects *scratch)
{
    clear(scratch);
    isa->effects(mode, instruction, scratch);
    const NameList names = {.arena = scratch->arena, .isa = isa};
    inlay_effects *result = NEW(names.arena, inlay_effects);
    result->reads =
        name_uses(names, scratch->reads.items, scratch->reads.count, &result->read_count);
    result->writes =
        name_uses(names, scratch->writes.items, scratch->writes.count, &result->write_count);
    describe_memory(&names, scratch, result);
    result->flow = flows[scratch->flow];
    result->pushes = scratch->pushes;
    result->pops = scratch->pops;

    const char **traits = NEW_ARRAY(names.arena, const char *, count_bits(scratch->traits));
    for (size_t i = 0; i < COUNT_OF(trait_names); i++)
        if (scratch->traits & trait_names[i].trait)
            traits[result->trait_count++] = trait_names[i].name;
    result->traits = traits;
    return result;
}
