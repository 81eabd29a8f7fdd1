/* Makes the stencil of an x86 instruction: finds its holes, chooses the forms that it may take at
 * run time, and states what each hole's value must be. */
#include "isa/x86/stencil.h"

/* A stand-in that fits every immediate, and has no form of its own as 1 and 3 do. */
enum {
    SMALL_NUMBER = 2
};

static const Picker pickers[] = {
    {"Rb", X86_GENERAL, 1, "bl dl cl al"},
    {"Rw", X86_GENERAL, 2, "si di bx bp"},
    {"Rd", X86_GENERAL, 4, "esi edi ebx ebp"},
    {"Rq", X86_GENERAL, 8, "rsi rdi rbx rbp"},
    {"Rx", X86_VECTOR, 16, "xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7"},
    {"Ry", X86_VECTOR, 32, "ymm1 ymm2 ymm3 ymm4 ymm5 ymm6 ymm7"},
    {"Rz", X86_VECTOR, 64, "zmm1 zmm2 zmm3 zmm4 zmm5 zmm6 zmm7"},
    {"Rk", X86_MASK, 8, "k1 k2 k3 k4 k5 k6 k7"},
    {"Rm", X86_MMX, 8, "mm1 mm2 mm3"},
    {"Rf", X86_X87, X86_X87_SIZE, "st(1) st(2)"},
    {"Rs", X86_SEGMENT, 2, "fs gs"},
    {"Rc", X86_CONTROL, 8, "cr2 cr3"},
    {"Rdr", X86_DEBUG, 8, "dr1 dr2"},
    {"Rbnd", X86_BOUND, 16, "bnd1 bnd2 bnd3"},
    {"Rt", X86_TILE, 64, "tmm1 tmm2 tmm3 tmm4 tmm5"},
    {0},
};

static bool holds(Span span, Location at)
{
    return span.begin <= at && at < span.end;
}

static const Hole *hole_of(const Maker *maker, Register reg)
{
    for (size_t i = 0; reg.file && i < maker->request->hole_count; i++)
        if (holds(maker->request->holes[i].span, reg.at))
            return &maker->request->holes[i];
    return NULL;
}

static bool find_value(Maker *maker, Operand *operand, OperandHoles *holes)
{
    for (size_t i = 0; i < maker->request->hole_count; i++) {
        const Hole *hole = &maker->request->holes[i];
        if (hole->kind != HOLE_REGISTER && holds(operand->span, hole->span.begin))
            holes->value = hole;
    }
    const Hole *hole = holes->value;
    if (!operand->value.term)
        return true;
    if (!hole || operand->value.term->operation != OPERATOR_SYMBOL)
        return diagnose(maker->diagnostics, operand->span,
                        "only a constant can be added to a run-time value or a label here");
    if (hole->kind == HOLE_NUMBER && operand->kind == OPERAND_TARGET)
        return diagnose(maker->diagnostics, operand->span,
                        "a branch takes a label, or an address as 'extern {address}'");
    if (hole->kind == HOLE_NUMBER)
        holes->number = operand->value.constant
                            ? x86_derive(maker, "(uint64_t)%s + 0x%llxu", hole->value,
                                         (unsigned long long)operand->value.constant)
                            : hole->value;
    if (operand->kind != OPERAND_MEMORY || operand->reg.file || operand->index.file)
        return true;
    /* Intel syntax takes a symbol for an address, but a hole is one only in brackets. */
    if (operand->detail & DETAIL_BARE_SYMBOL)
        *operand = (Operand){OPERAND_IMMEDIATE, .value = operand->value, .span = operand->span};
    else if (hole->kind == HOLE_LABEL && is_long_mode(maker->request->mode))
        operand->reg = (Register){.file = X86_IP, .size = 8};
    return true;
}

static bool is_found(const Maker *maker, const Hole *hole)
{
    for (const OperandHoles *holes = maker->holes; holes < maker->holes + MAX_OPERANDS; holes++)
        if (holes->reg == hole || holes->index == hole || holes->value == hole)
            return true;
    return maker->mask == hole;
}

static bool find_holes(Maker *maker, Instruction *instruction)
{
    maker->mask = hole_of(maker, instruction->predicate);
    if (maker->mask)
        instruction->predicate.number = 1;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        maker->holes[i].reg = hole_of(maker, operand->reg);
        maker->holes[i].index = hole_of(maker, operand->index);
        if (!find_value(maker, operand, &maker->holes[i]))
            return false;
    }
    for (size_t i = 0; i < maker->request->hole_count; i++)
        if (!is_found(maker, &maker->request->holes[i]))
            return diagnose(maker->diagnostics, maker->request->holes[i].span,
                            "this part of '%s' cannot be chosen at run time",
                            mnemonic_name(instruction));
    return true;
}

/* A stand-in has no form of its own, needs no prefix, and differs from the other registers. */
static void stand_in_for(const Maker *maker, const Instruction *instruction, Register *reg)
{
    uint64_t taken = BIT(0);
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const Operand *other = &instruction->operands[i];
        taken |= &other->reg != reg && other->reg.file == reg->file ? BIT(other->reg.number) : 0;
        taken |= &other->index != reg && other->index.file ? BIT(other->index.number) : 0;
    }
    if (reg->file != X86_GENERAL)
        reg->number = (uint8_t)first_bit(~taken);
    else if (instruction->mnemonic == X86_MNEMONIC_XCHG && reg->size == 4 &&
             is_long_mode(maker->request->mode))
        reg->number = X86_AX; /* rules out the one-byte form, in which eax would mean nop */
    else
        reg->number = reg->size == 1 ? X86_BX : X86_SI;
}

static void add_stand_ins(const Maker *maker, Instruction *instruction)
{
    for (size_t i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        const OperandHoles *holes = &maker->holes[i];
        if (holes->reg)
            stand_in_for(maker, instruction, &operand->reg);
        if (holes->index)
            stand_in_for(maker, instruction, &operand->index);
        if (holes->reg && operand->kind == OPERAND_MEMORY) {
            /* The stand-in must not make a written segment seem needless. */
            if ((operand->detail & DETAIL_SEGMENT) == SEGMENT_DS + 1)
                operand->reg.number = X86_BP;
            instruction->modifiers |= WANTS_DISP8;
        }
        if (holes->number && operand->kind == OPERAND_IMMEDIATE)
            operand->value = (Expression){.constant = SMALL_NUMBER};
        if (holes->number && operand->kind == OPERAND_MEMORY && holes->value->fixed_bits == 8) {
            operand->value = (Expression){0};
            instruction->modifiers |= WANTS_DISP8;
        }
    }
}

/* The form with a wider immediate or address, if the instruction has one. */
static bool widen(const Maker *maker, const Shape *shape, size_t position, Shape *wider)
{
    const Slot *slot = &operand_slots(shape->instruction.form)[position];
    const Operand *operand = &shape->instruction.operands[position];
    bool is_absolute = operand->kind == OPERAND_MEMORY && !operand->reg.file &&
                       !operand->index.file && slot->place == X86_PLACE_RM;
    bool is_byte = slot->classes & (CLASS(SIMM8W) | CLASS(SIMM8D) | CLASS(SIMM8Q));
    if (!is_absolute && !is_byte && !(slot->classes & CLASS(SIMM32)))
        return false;
    *wider = (Shape){.instruction = shape->instruction};
    wider->instruction.operands[position].value =
        (Expression){.constant = is_byte ? INT16_MAX : INT64_MAX};
    Diagnostics ignored = {.arena = maker->arena};
    if (!x86_encode(maker->request->mode, &wider->instruction, &wider->encoding, &ignored))
        return false;
    return !ignored.list.count;
}

static unsigned field_bits(const Maker *maker, const Shape *shape, size_t position)
{
    const Slot *slot = &operand_slots(shape->instruction.form)[position];
    const Operand *operand = &shape->instruction.operands[position];
    if (operand->kind != OPERAND_MEMORY)
        return slot->place == X86_PLACE_NIBBLE ? 4 : 8U * slot->size;
    if (slot->place == X86_PLACE_RM && !operand->value.term && operand->reg.file == X86_GENERAL)
        return 8;
    unsigned size = x86_address_size(maker->request->mode, &shape->instruction, operand);
    return size == 8 && slot->place == X86_PLACE_RM ? 32 : 8 * size;
}

/* A field takes signed and unsigned values alike, unless the processor extends it. */
static Limit number_limit(const Maker *maker, const Shape *shape, size_t position)
{
    const Slot *slot = &operand_slots(shape->instruction.form)[position];
    const Operand *operand = &shape->instruction.operands[position];
    const Hole *hole = maker->holes[position].value;
    unsigned bits = field_bits(maker, shape, position);
    bool is_extended =
        operand->kind == OPERAND_MEMORY
            ? bits < 8 * x86_address_size(maker->request->mode, &shape->instruction, operand)
            : slot->classes & (CLASS(SIMM8W) | CLASS(SIMM8D) | CLASS(SIMM8Q) | CLASS(SIMM32));
    if (hole->fixed_bits && hole->fixed_bits <= bits) {
        is_extended = !hole->is_unsigned || (is_extended && hole->fixed_bits == bits);
        bits = hole->fixed_bits;
    }
    bool is_unsigned = bits == 4 || hole->is_unsigned;
    if (bits == 64)
        return (Limit){hole, .least = INT64_MIN, .most = INT64_MAX};
    uint64_t added = (uint64_t)maker->request->instruction->operands[position].value.constant;
    return (Limit){hole, .least = (int64_t)((is_unsigned ? 0 : ~low_bits(bits - 1)) - added),
                   .most = (int64_t)(low_bits(bits - is_extended) - added)};
}

static bool has_field_for(const Maker *maker, const Shape *shape, size_t position)
{
    const OperandHoles *holes = &maker->holes[position];
    const Operand *operand = &shape->instruction.operands[position];
    const Slot *slot = &operand_slots(shape->instruction.form)[position];
    const Hole *hole = holes->reg ? holes->reg : holes->index ? holes->index : holes->value;
    if (hole && (slot->place == X86_PLACE_FIXED || slot->place >= X86_PLACE_SI))
        return diagnose(maker->diagnostics, hole->span,
                        "this operand of '%s' is fixed, and cannot be chosen at run time",
                        mnemonic_name(&shape->instruction));
    if (hole != holes->value && operand->kind == OPERAND_MEMORY && operand->reg.size == 2)
        return diagnose(maker->diagnostics, hole->span,
                        "a register of a 16-bit address cannot be chosen at run time");
    unsigned bits = holes->value && holes->number ? holes->value->fixed_bits : 0;
    if (bits == 8 && operand->kind == OPERAND_MEMORY &&
        displacement_unit(shape->instruction.form, slot, operand->detail & DETAIL_BROADCAST) > 1)
        return diagnose(maker->diagnostics, holes->value->span,
                        "EVEX scales a one-byte displacement; use ':i32'");
    return !bits || bits <= field_bits(maker, shape, position) ||
           diagnose(maker->diagnostics, holes->value->span, "'%s' has no %u-bit field here",
                    mnemonic_name(&shape->instruction), bits);
}

static void limit_register(Maker *maker, const Shape *shape, const Hole *hole, Register reg,
                           uint64_t refused)
{
    if (hole)
        PUSH(maker->arena, &maker->stencil->limits,
             (Limit){hole, 0, x86_highest_register(maker, shape, reg), .refused = refused});
}

static const char *number_of(const Maker *maker, const Hole *hole, Register reg)
{
    return hole ? hole->value : format_text(maker->arena, "%u", reg.number);
}

/* As check_distinct in encode.c: under EVEX only the first register must differ from the rest. */
static void demand_distinct(Maker *maker, const Instruction *instruction)
{
    const Hole *holes[MAX_OPERANDS];
    Register registers[MAX_OPERANDS];
    bool is_pairwise = x86_space(instruction->form) != X86_SPACE_EVEX;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        bool is_memory = operand->kind == OPERAND_MEMORY;
        holes[i] = is_memory ? maker->holes[i].index : maker->holes[i].reg;
        registers[i] = is_memory ? operand->index : operand->reg;
        for (size_t j = 0; j < i && (is_pairwise || !j); j++) {
            if (registers[i].file != registers[j].file || (!holes[i] && !holes[j]))
                continue;
            const char *condition =
                format_text(maker->arena, "%s != %s", number_of(maker, holes[i], registers[i]),
                            number_of(maker, holes[j], registers[j]));
            PUSH(maker->arena, &maker->stencil->demands,
                 (Demand){holes[i] ? holes[i] : holes[j], condition,
                          "must differ from the instruction's other registers"});
        }
    }
}

/* The shape is the one that takes the most. */
static bool state_limits(Maker *maker, const Shape *shape)
{
    const Instruction *instruction = &shape->instruction;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        const OperandHoles *holes = &maker->holes[i];
        if (!has_field_for(maker, shape, i))
            return false;
        limit_register(maker, shape, holes->reg, operand->reg, 0);
        limit_register(maker, shape, holes->index, operand->index,
                       operand->index.file == X86_GENERAL ? BIT(X86_SP) : 0);
        if (holes->number)
            PUSH(maker->arena, &maker->stencil->limits, number_limit(maker, shape, i));
    }
    if (maker->mask)
        PUSH(maker->arena, &maker->stencil->limits, (Limit){maker->mask, .least = 1, .most = 7});
    if (instruction->form->traits & TRAIT_DISTINCT_REGISTERS)
        demand_distinct(maker, instruction);
    return true;
}

/* Vector registers from 16 up take EVEX. Returns the C that tells, or NULL if they cannot come. */
static const char *promote(Maker *maker, const Shape *shape, Shape *evex)
{
    const Mode *mode = maker->request->mode;
    const char *numbers = NULL;
    for (size_t i = 0; i < shape->instruction.operand_count; i++) {
        const Hole *hole = maker->holes[i].reg;
        if (hole && shape->instruction.operands[i].reg.file == X86_VECTOR)
            numbers =
                numbers ? format_text(maker->arena, "%s | %s", numbers, hole->value) : hole->value;
        if (maker->holes[i].value && maker->holes[i].value->fixed_bits)
            return NULL;
    }
    if (!numbers || x86_space(shape->instruction.form) != X86_SPACE_VEX || !is_long_mode(mode) ||
        maker->request->wants_fixed_size)
        return NULL;
    *evex = (Shape){.instruction = shape->instruction};
    evex->instruction.modifiers |= WANTS_EVEX;
    Diagnostics ignored = {.arena = maker->arena};
    if (!x86_encode(mode, &evex->instruction, &evex->encoding, &ignored))
        return NULL;
    return x86_derive(maker, "(uint64_t)(%s) >> 4 & 1", numbers);
}

/* C that is one if a number is too large for the field that it has in `shape`. */
static const char *overflows(Maker *maker, const Shape *shape, const Shape *wider, size_t position)
{
    unsigned long long half = BIT(field_bits(maker, shape, position) - 1);
    unsigned bits = field_bits(maker, wider, position);
    return x86_derive(maker, "(uint%u_t)((uint64_t)%s + 0x%llxu) > 0x%llxu", bits,
                      maker->holes[position].number, half, 2 * half - 1);
}

/* A link has one place, so what follows its field must have one size. */
static bool has_label(const Maker *maker)
{
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        if (maker->holes[i].value && !maker->holes[i].number)
            return true;
    return false;
}

/* Settles the form, or finds a second one and returns the C that chooses it. */
static const char *find_rare_shape(Maker *maker, Shape *shape, Shape *rare)
{
    for (size_t i = 0; i < shape->instruction.operand_count; i++) {
        const Hole *hole = maker->holes[i].value;
        if (!maker->holes[i].number ||
            (hole->fixed_bits && hole->fixed_bits <= field_bits(maker, shape, i)) ||
            !widen(maker, shape, i, rare))
            continue;
        if (!hole->fixed_bits && !maker->request->wants_fixed_size && !has_label(maker))
            return overflows(maker, shape, rare, i);
        *shape = *rare;
    }
    return promote(maker, shape, rare);
}

/* A move to a 64-bit register has forms that only the kind of its hole can ask for. */
static void adjust_move(const Maker *maker, Instruction *instruction)
{
    Operand *operands = instruction->operands;
    const Hole *hole = maker->holes[1].value;
    if (instruction->mnemonic != X86_MNEMONIC_MOV || !hole ||
        operands[0].kind != OPERAND_REGISTER || operands[0].reg.file != X86_GENERAL ||
        operands[0].reg.size != 8 || operands[1].kind != OPERAND_IMMEDIATE)
        return;
    if (hole->kind == HOLE_LABEL)
        instruction->mnemonic = X86_MNEMONIC_MOVABS;
    else if (hole->is_unsigned && hole->fixed_bits == 32)
        operands[0].reg.size = 4;
}

static bool make_plain(const Maker *maker, const Encoding *encoding)
{
    for (unsigned at = 0; at < encoding->size; at += sizeof(uint64_t)) {
        Chunk chunk = {0};
        for (; chunk.size < sizeof chunk.bytes && at + chunk.size < encoding->size; chunk.size++)
            chunk.bytes |= (uint64_t)encoding->bytes[at + chunk.size] << 8 * chunk.size;
        PUSH(maker->arena, &maker->stencil->chunks, chunk);
    }
    return !encoding->fixup_count ||
           diagnose(maker->diagnostics, encoding->fixups->span, "a branch takes a label");
}

static bool make(const StencilRequest *request, Stencil *stencil, Diagnostics *diagnostics)
{
    Maker maker = {request, request->arena, stencil, .diagnostics = diagnostics};
    Shape shape = {.instruction = instruction_copy(request->instruction)};
    if (!find_holes(&maker, &shape.instruction))
        return false;
    add_stand_ins(&maker, &shape.instruction);
    adjust_move(&maker, &shape.instruction);
    shape.instruction.reach = !request->wants_short_branch;
    if (!x86_encode(request->mode, &shape.instruction, &shape.encoding, diagnostics))
        return false;
    if (!request->hole_count)
        return make_plain(&maker, &shape.encoding);
    Shape rare;
    const char *is_rare = find_rare_shape(&maker, &shape, &rare);
    if (!state_limits(&maker, is_rare ? &rare : &shape) || !x86_cut_shape(&maker, &shape) ||
        (is_rare && !x86_cut_shape(&maker, &rare)))
        return false;
    for (size_t i = 0; i < PART_COUNT; i++) {
        Chunk chunk =
            is_rare ? x86_blend(&maker, is_rare, &shape.parts[i], &rare.parts[i]) : shape.parts[i];
        if (chunk.size)
            PUSH(maker.arena, &stencil->chunks, chunk);
    }
    return true;
}

const Stencils x86_stencils = {pickers, "INLAY_JIT_X86", make};
