/* `mov rax, {a}` at the start of an arm says what `in a : "rax"` says, and `mov {high}, rdx` at its
 * end what `out high : "rdx"` does. Declared so, the compiler can often do without the move. */
#include "read/portable/stages.h"

typedef struct Folder {
    const Portable *portable;
    Effects *effects; /* by row; those of anything but an instruction have no arena */
    Arm *arm;
    bool *is_folded;
    uint64_t taken[2]; /* the registers that hold an input, and an output */
} Folder;

static void find_effects(const Portable *portable, const Row *row, Effects *effects)
{
    Witness witnesses[ROW_USE_LIMIT];
    Diagnostics ignored = {.arena = portable->arena};
    Probe probe;
    if (row->kind != ROW_INSTRUCTION)
        return;
    choose_row_witnesses(portable, row, row->readings.items, witnesses);
    if (!probe_row(portable, portable->sources, row, row->readings.items, witnesses, &probe,
                   &ignored))
        return;
    effects->arena = portable->arena;
    portable->target->isa->effects(&row->mode, &probe.instruction, effects);
}

static bool is_used_once(const Portable *portable, const Binding *binding)
{
    size_t count = 0;
    EACH (const Row, row, portable->rows)
        EACH (const BindingUse, use, row->uses)
            count += use->binding == binding;
    return count == 1;
}

/* The named register of a row that only copies between that and a value; otherwise none. */
static Register moved_register(const Folder *folder, size_t index, bool is_output)
{
    const Portable *portable = folder->portable;
    const Row *row = &portable->rows.items[index];
    const Effects *effects = &folder->effects[index];
    const BindingUse *use = row->uses.items;
    if (row->uses.count != 1 || row->readings.count != 1 || !has_view(use) ||
        use->binding->declaration || !is_general(portable, use->binding) ||
        use->is_written != is_output || !is_used_once(portable, use->binding) ||
        effects->reads.count != 1 || effects->writes.count != 1 || !effects->transfers.count ||
        effects->memory.count || effects->traits || effects->writes.items[0].is_optional)
        return (Register){0};
    const Transfer *copy = effects->transfers.items;
    Register reg = is_output ? copy->a.reg : copy->to.reg;
    unsigned size = row->readings.items[0].views[0]->size;
    bool is_plain = copy->kind == TRANSFER_COPY && copy->a.kind == SLICE_REGISTER &&
                    !copy->a.offset && !copy->to.offset && copy->a.size == size &&
                    reg.file == use->binding->file && size >= sizeof(uint32_t) &&
                    (effects->transfers.count == 1 || copy[1].a.kind == SLICE_CONSTANT);
    bool is_free = has_register(&portable->target->allocatable, reg) &&
                   !((portable->reserved | folder->taken[is_output]) & BIT(reg.number));
    return is_plain && is_free ? reg : (Register){0};
}

static void declare_in(Folder *folder, size_t index, Register reg, bool is_output)
{
    const Portable *portable = folder->portable;
    const Row *row = &portable->rows.items[index];
    const Part *part = row->uses.items[0].part;
    reg.size = row->readings.items[0].views[0]->size;
    const char *name = portable->target->isa->register_name(reg);
    Direction direction = is_output                               ? DIRECTION_OUT
                          : folder->taken[true] & BIT(reg.number) ? DIRECTION_IN
                                                                  : DIRECTION_TMP;
    if (!name)
        name = portable->target->isa->compilers->clobber_name(portable->target, reg);
    PUSH(portable->arena, &folder->arm->declarations,
         (Declaration){direction, part->content, part->content, PLACE_MACHINE,
                       (Spelled){text_of(name), part->span}, part->span});
    folder->taken[is_output] |= BIT(reg.number);
    folder->is_folded[index] = true;
}

/* Walks in from one end for as long as control runs straight. */
static void fold_from_end(Folder *folder, bool is_output)
{
    const Portable *portable = folder->portable;
    uint8_t general = portable->target->stack_pointer.file;
    uint64_t touched = 0;
    for (size_t step = 0; step < portable->rows.count; step++) {
        size_t index = is_output ? portable->rows.count - 1 - step : step;
        const Effects *effects = &folder->effects[index];
        if (!effects->arena || effects->flow != FLOW_NEXT || effects->traits & TRAIT_SIDE_EFFECT)
            return;
        Register reg = moved_register(folder, index, is_output);
        if (reg.file && !(touched & BIT(reg.number)) && !folder->is_folded[index]) {
            declare_in(folder, index, reg, is_output);
            continue;
        }
        EACH (const RegisterUse, write, effects->writes)
            touched |= write->reg.file == general ? BIT(write->reg.number) : 0;
        EACH (const RegisterUse, read, effects->reads)
            touched |= read->reg.file == general && !is_output ? BIT(read->reg.number) : 0;
    }
}

const Arm *fold_moves(const Portable *portable)
{
    Arena *arena = portable->arena;
    const Arm *original = portable->arm;
    size_t count = portable->rows.count;
    if (!portable->needs.registers.count || portable->is_uncertain)
        return NULL;
    Folder folder = {portable, NEW_ARRAY(arena, Effects, count),
                     arena_copy(arena, original, 1, sizeof *original),
                     .is_folded = NEW_ARRAY(arena, bool, count)};
    folder.arm->lines.items = NULL;
    folder.arm->lines.count = folder.arm->lines.capacity = 0;
    folder.arm->declarations.items = NULL;
    folder.arm->declarations.count = folder.arm->declarations.capacity = 0;
    APPEND(arena, &folder.arm->declarations, original->declarations);
    for (size_t i = 0; i < count; i++)
        find_effects(portable, &portable->rows.items[i], &folder.effects[i]);
    if (!portable_has_goto(portable) && portable->needs.falls_through)
        fold_from_end(&folder, true);
    fold_from_end(&folder, false);
    for (size_t i = 0; i < count; i++)
        if (!folder.is_folded[i])
            PUSH(arena, &folder.arm->lines, *portable->rows.items[i].line);
    return folder.arm->lines.count < count ? folder.arm : NULL;
}
