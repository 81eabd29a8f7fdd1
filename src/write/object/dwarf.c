/* Turns a Frame's rows into the steps from each to the next, and those into DWARF's call frame
 * instructions or the directives for them. */
#include "write/object/dwarf.h"

#include "base/binary.h"
#include "isa/unwinding.h"

#include <inttypes.h>

enum {
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_REGISTER = 0x09,
    CFA_DEF_CFA = 0x0c,
    CFA_DEF_CFA_OFFSET = 0x0e,
    CFA_OFFSET_EXTENDED_SF = 0x11,
    CFA_NEGATE_RA_STATE = 0x2d,
    CFA_ADVANCE_LOC = 0x40, /* these three have a small operand in their low bits */
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
    SMALL_OPERAND_LIMIT = 0x40,
};

enum {
    VERSION = 1,
    DATA_FACTOR = -4,
    LENGTH_SIZE = 4,
    POINTER_RELATIVE = 0x10,
    POINTER_SIGNED_4 = 0x0b,
};

typedef struct Stepper {
    const Object *object;
    FrameSteps steps;
    FrameStep address; /* the last of these steps */
    FrameSteps rules;  /* for each register that is not where it was on entry */
} Stepper;

int dwarf_number(const Target *target, Register reg)
{
    return reg.file ? target->isa->unwinding->dwarf_number(target, reg) : NO_DWARF_NUMBER;
}

static FrameStep entry_address(const Target *target)
{
    return (FrameStep){0, FRAME_ADDRESS, (unsigned)dwarf_number(target, target->stack_pointer),
                       target->isa->unwinding->entry(target).pushed};
}

/* A base that lies above the frame address has given up the caller's stack. */
static bool is_found(const Target *target, const FrameRow *row)
{
    return dwarf_number(target, row->base) != NO_DWARF_NUMBER && row->distance >= 0;
}

FrameSteps frame_rules(const Object *object, const FrameRow *row)
{
    const Target *target = object->target;
    FrameSteps rules = {0};
    if (!is_found(target, row)) {
        unsigned column = target->isa->unwinding->entry(target).return_column;
        PUSH(object->arena, &rules, (FrameStep){row->offset, FRAME_LOST, column, 0});
        return rules;
    }
    EACH (const KeptRegister, kept, row->kept) {
        int column = dwarf_number(target, kept->reg);
        int holder = dwarf_number(target, kept->holder);
        FrameStep rule = {row->offset, FRAME_SAVED, (unsigned)column, kept->offset};
        if (kept->holder.file) {
            rule.operation = holder == NO_DWARF_NUMBER ? FRAME_LOST : FRAME_MOVED;
            rule.operand = holder;
        } else if (kept->offset % target->pointer_size) {
            rule.operation = FRAME_LOST; /* offsets count in words */
        }
        if (column != NO_DWARF_NUMBER && column != holder)
            PUSH(object->arena, &rules, rule);
    }
    return rules;
}

static const FrameStep *find_rule(const FrameSteps *rules, unsigned column)
{
    EACH (const FrameStep, rule, *rules)
        if (rule->column == column)
            return rule;
    return NULL;
}

static void step_address(Stepper *stepper, const FrameRow *row)
{
    int base = dwarf_number(stepper->object->target, row->base);
    bool has_same_base = (unsigned)base == stepper->address.column;
    if (!is_found(stepper->object->target, row) ||
        (has_same_base && row->distance == stepper->address.operand))
        return;
    FrameOperation operation = has_same_base ? FRAME_DISTANCE : FRAME_ADDRESS;
    stepper->address = (FrameStep){row->offset, operation, (unsigned)base, row->distance};
    PUSH(stepper->object->arena, &stepper->steps, stepper->address);
}

static void step_rules(Stepper *stepper, const FrameRow *row)
{
    const Object *object = stepper->object;
    EntryFrame entry = object->target->isa->unwinding->entry(object->target);
    FrameSteps rules = frame_rules(object, row);
    EACH (const FrameStep, old, stepper->rules) {
        FrameStep step = {row->offset, FRAME_RESTORED, old->column, 0};
        /* libgcc takes a restored register to be unsaved, whatever the common entry said. */
        if (old->column == entry.return_column && entry.pushed)
            step = (FrameStep){row->offset, FRAME_SAVED, old->column, -(int64_t)entry.pushed};
        if (!find_rule(&rules, old->column))
            PUSH(object->arena, &stepper->steps, step);
    }
    EACH (const FrameStep, rule, rules) {
        const FrameStep *old = find_rule(&stepper->rules, rule->column);
        if (!old || old->operation != rule->operation || old->operand != rule->operand)
            PUSH(object->arena, &stepper->steps, *rule);
    }
    stepper->rules = rules;
}

FrameSteps frame_steps(const Object *object, const ObjectFunction *function)
{
    Stepper stepper = {object, .address = entry_address(object->target)};
    bool is_signed = false;
    EACH (const FrameRow, row, function->frame) {
        if (row->offset >= function_code(function)->size)
            break;
        if (row->is_signed != is_signed)
            PUSH(object->arena, &stepper.steps, (FrameStep){row->offset, FRAME_SIGNING, 0, 0});
        is_signed = row->is_signed;
        step_address(&stepper, row);
        step_rules(&stepper, row);
    }
    return stepper.steps;
}

const char *frame_step_directive(Arena *arena, const FrameStep *step)
{
    switch (step->operation) {
    case FRAME_ADDRESS:
        return format_text(arena, ".cfi_def_cfa %u, %" PRId64, step->column, step->operand);
    case FRAME_DISTANCE:
        return format_text(arena, ".cfi_def_cfa_offset %" PRId64, step->operand);
    case FRAME_SAVED:
        return format_text(arena, ".cfi_offset %u, %" PRId64, step->column, step->operand);
    case FRAME_MOVED:
        return format_text(arena, ".cfi_register %u, %" PRId64, step->column, step->operand);
    case FRAME_RESTORED:
        return format_text(arena, ".cfi_restore %u", step->column);
    case FRAME_SIGNING:
        return ".cfi_negate_ra_state";
    default:
        return format_text(arena, ".cfi_undefined %u", step->column);
    }
}

static void add_operation(Buffer *bytes, unsigned opcode, uint64_t operand)
{
    buffer_add_integer(bytes, opcode, 1);
    buffer_add_uleb(bytes, operand);
}

static void add_step(Buffer *bytes, const FrameStep *step)
{
    bool is_small = step->column < SMALL_OPERAND_LIMIT;
    switch (step->operation) {
    case FRAME_ADDRESS:
        add_operation(bytes, CFA_DEF_CFA, step->column);
        buffer_add_uleb(bytes, (uint64_t)step->operand);
        break;
    case FRAME_DISTANCE:
        add_operation(bytes, CFA_DEF_CFA_OFFSET, (uint64_t)step->operand);
        break;
    case FRAME_SAVED:
        if (is_small && step->operand <= 0) {
            add_operation(bytes, CFA_OFFSET | step->column,
                          (uint64_t)(step->operand / DATA_FACTOR));
            break;
        }
        add_operation(bytes, CFA_OFFSET_EXTENDED_SF, step->column);
        buffer_add_sleb(bytes, step->operand / DATA_FACTOR);
        break;
    case FRAME_MOVED:
        add_operation(bytes, CFA_REGISTER, step->column);
        buffer_add_uleb(bytes, (uint64_t)step->operand);
        break;
    case FRAME_RESTORED:
        if (is_small)
            buffer_add_integer(bytes, CFA_RESTORE | step->column, 1);
        else
            add_operation(bytes, CFA_RESTORE_EXTENDED, step->column);
        break;
    case FRAME_SIGNING:
        buffer_add_integer(bytes, CFA_NEGATE_RA_STATE, 1);
        break;
    case FRAME_LOST:
        add_operation(bytes, CFA_UNDEFINED, step->column);
        break;
    }
}

static void add_advance(Buffer *bytes, uint64_t distance)
{
    if (distance >= SMALL_OPERAND_LIMIT) {
        buffer_add_integer(bytes, CFA_ADVANCE_LOC4, 1);
        buffer_add_integer(bytes, distance, 4);
    } else if (distance) {
        buffer_add_integer(bytes, CFA_ADVANCE_LOC | distance, 1);
    }
}

/* Pads an entry with instructions that do nothing, and fills in its length. */
static void finish_entry(const Object *object, Buffer *bytes, size_t start)
{
    buffer_align(bytes, object->target->pointer_size);
    buffer_set_integer(bytes, start, bytes->bytes.count - start - LENGTH_SIZE, LENGTH_SIZE);
}

static void add_common_entry(const Object *object, const FrameTable *table)
{
    const Target *target = object->target;
    EntryFrame entry = target->isa->unwinding->entry(target);
    Buffer *bytes = &table->section->bytes;
    buffer_add_zeros(bytes, LENGTH_SIZE);
    buffer_add_integer(bytes, table->is_for_debuggers ? UINT32_MAX : 0, LENGTH_SIZE);
    buffer_add_integer(bytes, VERSION, 1);
    buffer_add_string(bytes, table->is_for_debuggers ? "" : "zR");
    buffer_add_uleb(bytes, 1); /* the factor of distances in code */
    buffer_add_sleb(bytes, DATA_FACTOR);
    buffer_add_integer(bytes, entry.return_column, 1);
    if (!table->is_for_debuggers) {
        buffer_add_uleb(bytes, 1); /* the size of what "R" brings */
        buffer_add_integer(bytes,
                           POINTER_RELATIVE | (table->address_size == 4 ? POINTER_SIGNED_4 : 0), 1);
    }
    FrameStep address = entry_address(target);
    add_step(bytes, &address);
    if (entry.pushed)
        add_step(bytes, &(FrameStep){0, FRAME_SAVED, entry.return_column, -(int64_t)entry.pushed});
    finish_entry(object, bytes, 0);
}

static void add_function_entry(Object *object, const FrameTable *table, ObjectSymbol *function)
{
    ObjectSection *section = table->section;
    Buffer *bytes = &section->bytes;
    size_t start = bytes->bytes.count;
    uint8_t size = table->is_for_debuggers ? object->target->pointer_size : table->address_size;
    buffer_add_zeros(bytes, LENGTH_SIZE);
    if (table->is_for_debuggers)
        object_add_address(object, section, section->symbol, 0, LENGTH_SIZE, false);
    else
        buffer_add_integer(bytes, bytes->bytes.count, LENGTH_SIZE);
    if (table->add_distance)
        table->add_distance(object, section, function);
    else
        object_add_address(object, section, function->section->symbol, (int64_t)function->offset,
                           size, !table->is_for_debuggers);
    buffer_add_integer(bytes, function_code(function->function)->size, size);
    if (!table->is_for_debuggers)
        buffer_add_uleb(bytes, 0); /* the size of what "z" brings */

    uint64_t offset = 0;
    FrameSteps steps = frame_steps(object, function->function);
    EACH (const FrameStep, step, steps) {
        add_advance(bytes, step->offset - offset);
        add_step(bytes, step);
        offset = step->offset;
    }
    finish_entry(object, bytes, start);
}

void write_frame_table(Object *object, const FrameTable *table)
{
    add_common_entry(object, table);
    EACH (ObjectSymbol *, function, object->functions)
        add_function_entry(object, table, *function);
}
