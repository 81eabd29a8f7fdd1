/* Plans the call of a statement's assembly: a type and a constraint for each operand, the clobbers,
 * and the template. LLVM chooses a register where it has a class that fits, room to spare and a
 * modifier for each view; otherwise the constraint names the one that the lowering set aside. */
#include "write/llvm/assembler.h"
#include "write/llvm/writer.h"

static const Llvm *llvm_of(const Lowered *lowered)
{
    return lowered->target->isa->llvm;
}

static uint64_t size_of(const LoweredTransfer *transfer)
{
    return transfer->parameter ? transfer->type.size : 0;
}

static bool is_pointer(const LoweredTransfer *transfer)
{
    return transfer->parameter &&
           (transfer->parameter->kind == PARAMETER_ADDRESS || transfer->type.class == TYPE_POINTER);
}

static bool can_print(const LlvmCarrier *carrier, const LoweredPiece *piece)
{
    if (piece->modifier)
        return strchr(carrier->modifiers, piece->modifier);
    return !piece->view.offset && piece->view.size == carrier->plain_size;
}

static bool can_print_all(const Lowered *lowered, const LlvmSlot *slot)
{
    EACH (const LoweredPiece, piece, lowered->pieces)
        if (piece->kind == PIECE_OPERAND &&
            &lowered->operands.items[piece->index] == slot->operand &&
            !can_print(slot->carrier, piece))
            return false;
    return true;
}

static const char *find_class(const Lowered *lowered, const LlvmSlot *slot)
{
    unsigned file = slot->operand->file;
    uint64_t open = lowered->target->allocatable.numbers[file] & ~lowered->clobbers.numbers[file];
    unsigned rivals = 0;
    EACH (const LoweredOperand, other, lowered->operands)
        rivals += other->kind == LOWERED_REGISTER && other->file == file;
    for (size_t i = 0; i < MAX_LLVM_CLASSES && slot->carrier->classes[i].code; i++) {
        const LlvmClass *class = &slot->carrier->classes[i];
        uint64_t numbers = class->numbers & open;
        if (is_stack_file(lowered->target, file) ||
            (!(numbers & ~slot->operand->numbers) && count_bits(numbers) > rivals))
            return class->code;
    }
    return NULL;
}

static const char *place_register(Arena *arena, const Lowered *lowered, LlvmSlot *slot)
{
    const LoweredOperand *operand = slot->operand;
    const LoweredTransfer *input = &operand->input;
    const LoweredTransfer *output = &operand->output;
    const Target *target = lowered->target;
    uint64_t size = size_of(input) > size_of(output) ? size_of(input) : size_of(output);
    slot->carrier = llvm_carrier(target, operand->file, size);
    if (!slot->carrier)
        return format_text(arena, "LLVM has no type for '%s' in its register", operand->name);
    bool on_stack = is_stack_file(lowered->target, operand->file);
    if (on_stack && ((input->parameter && input->type.class != TYPE_FLOAT) ||
                     (output->parameter && output->type.class != TYPE_FLOAT)))
        return format_text(arena, "'%s' is not of a floating type", operand->name);

    bool stays_pointer = operand->file == target->stack_pointer.file && is_pointer(input) &&
                         (!output->parameter || is_pointer(output)) &&
                         slot->carrier->size == target->pointer_size;
    slot->type = stays_pointer ? "ptr" : slot->carrier->type;
    slot->is_argument = input->parameter;
    /* An input that is popped off a stack is a clobber, not a result. */
    slot->is_result =
        output->parameter || (!on_stack && (operand->is_changed || !input->parameter));
    if (!operand->is_pinned && (on_stack || can_print_all(lowered, slot)))
        slot->code = find_class(lowered, slot);
    if (!slot->code) {
        Buffer name = {.arena = arena};
        Register reg = {operand->file, operand->number, .size = slot->carrier->size};
        llvm_of(lowered)->add_register(target, reg, &name);
        slot->code = format_text(arena, "{%s}", buffer_text(&name).start);
        slot->is_named = true;
    }
    return NULL;
}

static void add_clobber(const Lowered *lowered, Register reg, Buffer *text)
{
    const Llvm *llvm = llvm_of(lowered);
    buffer_add(text, text_of(",~{"));
    (llvm->add_clobber ? llvm->add_clobber : llvm->add_register)(lowered->target, reg, text);
    buffer_add_char(text, '}');
}

/* The function keeps nothing else on a stack of registers, so only its inputs matter there. */
static void add_clobbers(const LlvmCall *call, Buffer *text)
{
    const Lowered *lowered = call->lowered;
    const Isa *isa = lowered->target->isa;
    RegisterSet clobbers = {0};
    for (unsigned file = 1; file < isa->file_count; file++)
        if (isa->files[file].role == ROLE_VALUE)
            clobbers.numbers[file] = lowered->clobbers.numbers[file];
    EACH (const LlvmSlot, slot, call->slots)
        if (slot->is_named && slot->operand->is_changed)
            clobbers.numbers[slot->operand->file] |= BIT(slot->operand->number);
    EACH (const LlvmSlot, slot, call->slots)
        if (slot->is_named && slot->is_result)
            clobbers.numbers[slot->operand->file] &= ~BIT(slot->operand->number);

    for (uint8_t file = 1; file < isa->file_count; file++)
        for (uint64_t rest = clobbers.numbers[file]; rest; rest &= rest - 1)
            add_clobber(lowered, (Register){file, .number = (uint8_t)first_bit(rest)}, text);
    if (!lowered->promises.no_memory)
        buffer_add(text, text_of(",~{memory}"));
    if (isa->llvm->flag_clobbers && (!lowered->promises.keeps_flags || isa->compilers->assumes_cc))
        buffer_format(text, ",%s", isa->llvm->flag_clobbers);
}

static Text without_first_comma(Buffer *list)
{
    Text text = buffer_text(list);
    text_strip_prefix(&text, ",");
    return text;
}

/* Results come first, then arguments, labels and clobbers. */
static void make_constraints(Arena *arena, LlvmCall *call)
{
    Buffer text = {.arena = arena};
    size_t position = 0;
    EACH (LlvmSlot, slot, call->slots) {
        if (slot->is_result) {
            slot->position = position++;
            buffer_format(&text, ",=%s%s", slot->operand->is_early ? "&" : "", slot->code);
        }
    }
    call->result_count = position;
    EACH (LlvmSlot, slot, call->slots) {
        if (slot->is_argument && slot->is_result) {
            buffer_format(&text, ",%zu", slot->position);
        } else if (slot->is_argument) {
            buffer_format(&text, ",%s", slot->code);
            slot->position = position;
        }
        position += slot->is_argument;
    }
    call->first_label = position;
    for (size_t i = 0; i < call->lowered->labels.count; i++)
        buffer_add(&text, text_of(",!i"));
    if (call->lowered->kind == LOWERED_STATEMENT)
        add_clobbers(call, &text);
    call->constraints = without_first_comma(&text);
}

static void add_piece(const LlvmCall *call, const LoweredPiece *piece, Buffer *text)
{
    const LlvmSlot *slot = piece->kind == PIECE_OPERAND ? &call->slots.items[piece->index] : NULL;
    if (piece->kind == PIECE_UNIQUE) {
        buffer_add(text, text_of("${:uid}"));
    } else if (piece->kind == PIECE_LABEL) {
        buffer_format(text, "${%zu:l}", call->first_label + piece->index);
    } else if (slot && slot->operand->kind == LOWERED_SYMBOL) {
        buffer_format(text, "${%zu:c}", slot->position);
    } else if (slot && slot->carrier && !slot->is_named) {
        if (piece->modifier && !is_stack_file(call->lowered->target, slot->operand->file))
            buffer_format(text, "${%zu:%c}", slot->position, piece->modifier);
        else
            buffer_format(text, "${%zu}", slot->position);
    } else {
        buffer_add_doubling(text, piece->text,
                            call->lowered->kind == LOWERED_FILE_SCOPE ? "" : "$");
    }
}

static void make_template(Arena *arena, const LlvmNeeds *needs, LlvmCall *call)
{
    Buffer text = {.arena = arena};
    Buffer after = {.arena = arena};
    if (llvm_of(call->lowered)->add_directives)
        llvm_of(call->lowered)->add_directives(needs, &text, &after);
    EACH (const LoweredPiece, piece, call->lowered->pieces)
        add_piece(call, piece, &text);
    buffer_add(&text, buffer_text(&after));
    call->template = buffer_text(&text);
}

static void make_features(Arena *arena, const LlvmNeeds *needs, LlvmCall *call)
{
    Buffer text = {.arena = arena};
    llvm_of(call->lowered)->add_features(needs, &text);
    EACH (const LlvmSlot, slot, call->slots) {
        const char *more = slot->carrier ? slot->carrier->features : NULL;
        if (more && !strstr(buffer_text(&text).start, more))
            buffer_format(&text, ",%s", more);
    }
    call->features = without_first_comma(&text).start;
}

const char *llvm_plan_call(Arena *arena, const Lowered *lowered, LlvmCall *call)
{
    const Llvm *llvm = llvm_of(lowered);
    const char *obstacle = NULL;
    if (lowered->parameters.count && llvm->argument_obstacle)
        obstacle = llvm->argument_obstacle(lowered->target);
    *call = (LlvmCall){.lowered = lowered};
    EACH (const LoweredOperand, operand, lowered->operands) {
        LlvmSlot slot = {.operand = operand};
        if (operand->kind == LOWERED_SYMBOL)
            slot = (LlvmSlot){operand, .code = llvm->symbol_code, .is_argument = true};
        else if (operand->kind == LOWERED_REGISTER && !obstacle)
            obstacle = place_register(arena, lowered, &slot);
        PUSH(arena, &call->slots, slot);
    }
    if (obstacle)
        return obstacle;
    LlvmNeeds needs = llvm_find_needs(arena, lowered);
    make_constraints(arena, call);
    make_template(arena, &needs, call);
    make_features(arena, &needs, call);
    return NULL;
}
