/* Cuts an encoding into parts, and puts the holes' fields where their stand-ins were. What depends
 * on a value (REX, the length of VEX, SIB, the size of a displacement) becomes arithmetic. */
#include "isa/x86/stencil.h"

enum {
    MODRM_REG_SHIFT = 3,
    MODRM_MOD_SHIFT = 6,
    SIB_NO_INDEX = X86_SP << 3,
};

/* The holes whose numbers have bits in the prefix. */
typedef struct Extended {
    const Hole *hole;
    unsigned highest;
} Extended;

typedef struct Cutter {
    Maker *maker;
    Shape *shape;
    const Form *form;
    bool is_fixed;
    unsigned at;       /* how much of the encoding has been cut off */
    unsigned modrm_at; /* in bits, from the start of the opcode's part */
    Extended reg;
    Extended rm; /* or the register in the opcode */
    Extended base;
    Extended index;
    Extended v;
    const char *wants_rex; /* C that is not zero if a register needs the prefix */
} Cutter;

static bool has_high_byte(const Instruction *instruction)
{
    for (size_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].reg.offset)
            return true;
    return false;
}

unsigned x86_highest_register(const Maker *maker, const Shape *shape, Register reg)
{
    bool is_evex = x86_space(shape->instruction.form) == X86_SPACE_EVEX;
    reg.number = reg.file == X86_VECTOR && is_evex ? 31 : 15;
    if (has_high_byte(&shape->instruction))
        reg.number = reg.size == 1 ? X86_BX : X86_DI;
    while (!x86_register_exists(maker->request->mode, &reg))
        reg.number--;
    return reg.number;
}

static Chunk *cut(Cutter *cutter, EncodingPart part, unsigned size)
{
    Chunk *chunk = &cutter->shape->parts[part];
    for (; size; size--)
        chunk->bytes |= (uint64_t)cutter->shape->encoding.bytes[cutter->at++] << 8 * chunk->size++;
    return chunk;
}

static void place_bits(const Cutter *cutter, Chunk *chunk, const char *value, unsigned count,
                       unsigned to)
{
    x86_place(cutter->maker, chunk, (StencilField){value, 0, count, to, count == 64}, false);
}

/* One of the bits of a register's number that ModRM has no room for. */
static void place_extension(const Cutter *cutter, Chunk *chunk, Extended number, unsigned from,
                            unsigned to)
{
    if (number.highest >> from)
        x86_place(cutter->maker, chunk, (StencilField){number.hole->value, from, 1, to, false},
                  x86_space(cutter->form) != X86_SPACE_LEGACY);
}

/* R, X and B, which are in that order in every prefix. */
static void place_extensions(const Cutter *cutter, Chunk *chunk, unsigned to)
{
    place_extension(cutter, chunk, cutter->reg, 3, to + 2);
    place_extension(cutter, chunk, cutter->index, 3, to + 1);
    place_extension(cutter, chunk, cutter->rm, 4, to + 1);
    place_extension(cutter, chunk, cutter->rm, 3, to);
    place_extension(cutter, chunk, cutter->base, 3, to);
}

static void place_v(const Cutter *cutter, Chunk *chunk, unsigned byte)
{
    if (cutter->v.hole)
        x86_place(cutter->maker, chunk,
                  (StencilField){cutter->v.hole->value, 0, 4, 8 * byte + 3, false}, true);
}

static Extended note_register(Cutter *cutter, const Hole *hole, Register reg)
{
    if (!hole)
        return (Extended){0};
    Extended number = {hole, x86_highest_register(cutter->maker, cutter->shape, reg)};
    unsigned plain_bits = reg.size == 1 ? 2 : 3;
    if (number.highest >> plain_bits)
        cutter->wants_rex = format_text(cutter->maker->arena, "%s%s(uint64_t)%s >> %u",
                                        cutter->wants_rex ? cutter->wants_rex : "",
                                        cutter->wants_rex ? " | " : "", hole->value, plain_bits);
    return number;
}

static void note_registers(Cutter *cutter)
{
    for (size_t i = 0; i < cutter->form->operand_count; i++) {
        const Operand *operand = &cutter->shape->instruction.operands[i];
        const OperandHoles *holes = &cutter->maker->holes[i];
        unsigned place = operand_slots(cutter->form)[i].place;
        Extended number = note_register(cutter, holes->reg, operand->reg);
        if (operand->kind == OPERAND_MEMORY) {
            cutter->base = number;
            cutter->index = note_register(cutter, holes->index, operand->index);
            continue;
        }
        if (place == X86_PLACE_REG || place == X86_PLACE_BOTH)
            cutter->reg = number;
        if (place == X86_PLACE_RM || place == X86_PLACE_BOTH || place == X86_PLACE_OPCODE)
            cutter->rm = number;
        if (place == X86_PLACE_V)
            cutter->v = number;
    }
}

static void cut_rex(Cutter *cutter, Chunk *chunk)
{
    uint8_t next = cutter->shape->encoding.bytes[cutter->at];
    if (is_long_mode(cutter->maker->request->mode) && (next & ~REX_BITS) == PREFIX_REX) {
        cut(cutter, PART_PREFIXES, 1);
    } else if (cutter->wants_rex) {
        if (!cutter->is_fixed)
            chunk->varying_size =
                x86_derive(cutter->maker, "%uu + ((%s) != 0)", chunk->size, cutter->wants_rex);
        chunk->bytes |= (uint64_t)PREFIX_REX << 8 * chunk->size++;
    }
    if (cutter->wants_rex)
        place_extensions(cutter, chunk, 8 * (chunk->size - 1U));
}

/* The two-byte prefix has no X or B, so a run-time base or index may need the longer one. */
static void cut_short_vex(Cutter *cutter, Chunk *chunk)
{
    unsigned start = chunk->size;
    uint64_t payload = cutter->shape->encoding.bytes[cutter->at + 1];
    uint64_t long_vex =
        PREFIX_VEX3 | ((payload & 0x80) | 0x60 | X86_MAP_0F) << 8 | (payload & 0x7f) << 16;
    Chunk longer = {chunk->bytes | long_vex << 8 * start, .size = start + 3};
    place_extensions(cutter, &longer, 8 * start + 13);
    place_v(cutter, &longer, start + 2);
    cut(cutter, PART_PREFIXES, 2);
    place_extension(cutter, chunk, cutter->reg, 3, 8 * start + 15);
    place_v(cutter, chunk, start + 1);
    Extended b = cutter->base.hole ? cutter->base : cutter->rm;
    if (b.highest < 8 && cutter->index.highest < 8)
        return;
    if (cutter->is_fixed) {
        *chunk = longer;
        return;
    }
    const char *is_long =
        x86_derive(cutter->maker, "(uint64_t)(%s | %s) >> 3 & 1", b.hole ? b.hole->value : "0",
                   cutter->index.hole ? cutter->index.hole->value : "0");
    *chunk = x86_blend(cutter->maker, is_long, chunk, &longer);
}

static void cut_prefixes(Cutter *cutter)
{
    const uint8_t *bytes = cutter->shape->encoding.bytes;
    Chunk *chunk = cut(cutter, PART_PREFIXES, x86_wait(cutter->form));
    while (x86_prefix_modifier(bytes[cutter->at]))
        cut(cutter, PART_PREFIXES, 1);
    unsigned start = chunk->size;
    if (x86_space(cutter->form) == X86_SPACE_LEGACY) {
        cut_rex(cutter, chunk);
    } else if (bytes[cutter->at] == PREFIX_VEX2) {
        cut_short_vex(cutter, chunk);
    } else {
        cut(cutter, PART_PREFIXES, bytes[cutter->at] == PREFIX_EVEX ? 4 : 3);
        place_extensions(cutter, chunk, 8 * start + 13);
        place_v(cutter, chunk, start + 2);
        place_extension(cutter, chunk, cutter->reg, 4, 8 * start + 12);
        place_extension(cutter, chunk, cutter->v, 4, 8 * start + 27);
        place_extension(cutter, chunk, cutter->index, 4, 8 * start + 27);
        if (cutter->maker->mask)
            place_bits(cutter, chunk, cutter->maker->mask->value, 3, 8 * start + 24);
    }
}

/* The kind of link for a field that holds a distance; NULL if there is none. */
static const char *relative_link(const Cutter *cutter, const Operand *operand, unsigned size)
{
    const Instruction *instruction = &cutter->shape->instruction;
    bool is_long = is_long_mode(cutter->maker->request->mode);
    if (size != 4)
        return size == 1 ? "INLAY_JIT_X86_REL8" : NULL;
    if (operand->kind == OPERAND_MEMORY)
        return instruction->mnemonic == X86_MNEMONIC_LEA ? "INLAY_JIT_X86_LEA"
                                                         : "INLAY_JIT_X86_RIP";
    bool may_shrink = !(instruction->modifiers & (WITH_PREFIXES | WANTS_DISP32));
    if (may_shrink && cutter->form->flow == FLOW_JUMP)
        return is_long ? "INLAY_JIT_X86_JUMP" : "INLAY_JIT_X86_JUMP32";
    if (may_shrink && x86_map(cutter->form) == X86_MAP_0F)
        return is_long ? "INLAY_JIT_X86_BRANCH" : "INLAY_JIT_X86_BRANCH32";
    return is_long ? "INLAY_JIT_X86_CALL" : "INLAY_JIT_X86_CALL32";
}

static const char *absolute_link(unsigned kind)
{
    return kind == 8                    ? "INLAY_JIT_U64"
           : kind == 4                  ? "INLAY_JIT_U32"
           : kind == (4 | FIXUP_SIGNED) ? "INLAY_JIT_I32"
                                        : NULL;
}

static bool link_label(const Cutter *cutter, Chunk *chunk, size_t position)
{
    const Operand *operand = &cutter->shape->instruction.operands[position];
    const Fixup *fixup = cutter->shape->encoding.fixups;
    fixup += fixup->span.begin != operand->span.begin;
    unsigned size = fixup->kind & ~FIXUP_SIGNED;
    chunk->link = cutter->maker->holes[position].value;
    chunk->link_addend = fixup->value.constant + (fixup->is_relative ? fixup->offset + size : 0);
    chunk->link_kind =
        fixup->is_relative ? relative_link(cutter, operand, size) : absolute_link(fixup->kind);
    return chunk->link_kind ||
           diagnose(cutter->maker->diagnostics, operand->span,
                    "this field has only %u bits, which is too few for a label", 8 * size);
}

static bool place_value(const Cutter *cutter, Chunk *chunk, size_t position)
{
    const OperandHoles *holes = &cutter->maker->holes[position];
    if (holes->number)
        place_bits(cutter, chunk, holes->number, 8 * chunk->size, 0);
    return holes->number || !holes->value || link_label(cutter, chunk, position);
}

/* rsp and r12 are a base only through a SIB byte. */
static void place_base(Cutter *cutter, Chunk *chunk, bool has_sib)
{
    const char *base = cutter->base.hole->value;
    unsigned sib_at = cutter->modrm_at + 8;
    if (!has_sib)
        chunk->bytes |= (uint64_t)(SIB_NO_INDEX | X86_SP) << 8 * chunk->size++;
    if (has_sib || cutter->is_fixed) {
        chunk->bytes &= ~bit_run(cutter->modrm_at, 2);
        chunk->bytes |= bit_run(cutter->modrm_at + 2, 1); /* r/m is 4: a SIB byte follows */
        place_bits(cutter, chunk, base, 3, sib_at);
        return;
    }
    place_bits(cutter, chunk, base, 3, cutter->modrm_at);
    chunk->varying_size =
        x86_derive(cutter->maker, "%uu + ((%s & 7) == %d)", sib_at / 8, base, X86_SP);
}

/* C that is one if the address needs a displacement even of zero, as rbp and r13 do. */
static const char *needs_displacement(const Cutter *cutter, const Operand *operand)
{
    if (cutter->base.hole)
        return format_text(cutter->maker->arena, "((%s & 7) == %d)", cutter->base.hole->value,
                           X86_BP);
    return (operand->reg.number & 7) == X86_BP ? "1" : "0";
}

/* Chooses among no displacement, one byte and four. */
static void shorten_displacement(Cutter *cutter, size_t position)
{
    Maker *maker = cutter->maker;
    const Operand *operand = &cutter->shape->instruction.operands[position];
    const char *value = maker->holes[position].number;
    unsigned unit = displacement_unit(cutter->form, &operand_slots(cutter->form)[position],
                                      operand->detail & DETAIL_BROADCAST);
    const char *is_long = unit == 1 ? x86_derive(maker, "(uint32_t)%s + 128u > 255u", value)
                                    : x86_derive(maker, "(((uint32_t)%s + %uu) & ~%uu) != 0", value,
                                                 128 * unit, 255 * unit);
    const char *is_there =
        x86_derive(maker, "((uint32_t)%s != 0) | %s", value, needs_displacement(cutter, operand));
    if (unit != 1)
        value =
            x86_derive(maker, "(uint64_t)%s >> (%uu & (%s - 1))", value, first_bit(unit), is_long);
    StencilField mod = {x86_derive(maker, "%s + %s", is_there, is_long), 0, 2,
                        cutter->modrm_at + MODRM_MOD_SHIFT, true};
    x86_place(maker, &cutter->shape->parts[PART_OPCODE], mod, false);
    Chunk *chunk = &cutter->shape->parts[PART_DISPLACEMENT];
    chunk->varying_size = x86_derive(maker, "%s * %s", mod.value, mod.value); /* 0, 1 or 4 */
    place_bits(cutter, chunk, value, 32, 0);
}

static bool cut_address(Cutter *cutter, Chunk *chunk, size_t position)
{
    const Mode *mode = cutter->maker->request->mode;
    const Encoding *encoding = &cutter->shape->encoding;
    const Operand *operand = &cutter->shape->instruction.operands[position];
    const OperandHoles *holes = &cutter->maker->holes[position];
    unsigned address_size = x86_address_size(mode, &cutter->shape->instruction, operand);
    ModRM rm;
    x86_read_modrm(encoding->bytes + cutter->at - 1, encoding->size - cutter->at + 1U, address_size,
                   &rm);
    cut(cutter, PART_OPCODE, rm.has_sib);
    Chunk *displacement = cut(cutter, PART_DISPLACEMENT, rm.displacement_size);
    if (holes->index)
        place_bits(cutter, chunk, holes->index->value, 3, cutter->modrm_at + 8 + MODRM_REG_SHIFT);
    if (holes->reg)
        place_base(cutter, chunk, rm.has_sib);
    uint32_t wishes = cutter->maker->request->instruction->modifiers & (WANTS_DISP8 | WANTS_DISP32);
    if (cutter->is_fixed || wishes || operand->reg.file != X86_GENERAL || address_size == 2)
        return place_value(cutter, displacement, position);
    if (holes->number && !holes->value->fixed_bits) {
        shorten_displacement(cutter, position);
        return true;
    }
    if (holes->reg && !holes->value && !operand->value.constant) {
        const char *size = x86_derive(cutter->maker, "%s", needs_displacement(cutter, operand));
        x86_place(cutter->maker, chunk,
                  (StencilField){size, 0, 2, cutter->modrm_at + MODRM_MOD_SHIFT, true}, false);
        displacement->varying_size = size;
    }
    return place_value(cutter, displacement, position);
}

static bool has_place(const Form *form, unsigned place)
{
    for (size_t i = 0; i < form->operand_count; i++)
        if (operand_slots(form)[i].place == place)
            return true;
    return false;
}

static bool cut_opcode(Cutter *cutter)
{
    const Form *form = cutter->form;
    unsigned map = x86_space(form) == X86_SPACE_LEGACY ? x86_map(form) : 0;
    bool has_modrm = x86_modrm(form) || has_place(form, X86_PLACE_REG) ||
                     has_place(form, X86_PLACE_RM) || has_place(form, X86_PLACE_BOTH);
    unsigned size = 1U + (map != 0) + (map == X86_MAP_0F38 || map == X86_MAP_0F3A) + has_modrm;
    Chunk *chunk = cut(cutter, PART_OPCODE, size);
    cutter->modrm_at =
        8 * (size - 1); /* without ModRM, the opcode's last byte takes the register */
    if (cutter->reg.hole)
        place_bits(cutter, chunk, cutter->reg.hole->value, 3, cutter->modrm_at + MODRM_REG_SHIFT);
    if (cutter->rm.hole)
        place_bits(cutter, chunk, cutter->rm.hole->value, 3, cutter->modrm_at);
    for (size_t i = 0; i < form->operand_count; i++)
        if (cutter->shape->instruction.operands[i].kind == OPERAND_MEMORY &&
            operand_slots(form)[i].place == X86_PLACE_RM)
            return cut_address(cutter, chunk, i);
    return true;
}

static bool cut_operands(Cutter *cutter)
{
    const Mode *mode = cutter->maker->request->mode;
    const Instruction *instruction = &cutter->shape->instruction;
    Chunk *chunk = NULL;
    for (size_t n = 0; n < instruction->operand_count; n++) {
        size_t i = stored_position(cutter->form, n);
        const Slot *slot = &operand_slots(cutter->form)[i];
        const OperandHoles *holes = &cutter->maker->holes[i];
        if (slot->place == X86_PLACE_IS4) {
            chunk = cut(cutter, PART_OPERANDS + n, 1);
            if (holes->reg)
                place_bits(cutter, chunk, holes->reg->value, 4, 4);
        } else if (slot->place == X86_PLACE_NIBBLE && holes->number) {
            place_bits(cutter, chunk, holes->number, 4, 0);
        } else if (slot->place == X86_PLACE_OFFSET) {
            unsigned size = x86_address_size(mode, instruction, &instruction->operands[i]);
            if (!place_value(cutter, cut(cutter, PART_DISPLACEMENT, size), i))
                return false;
        } else if (slot->place == X86_PLACE_IMMEDIATE || slot->place == X86_PLACE_TARGET) {
            unsigned size = slot->place == X86_PLACE_TARGET
                                ? target_size(mode, cutter->form, slot, instruction->modifiers)
                                : slot->size;
            if (!place_value(cutter, cut(cutter, PART_OPERANDS + n, size), i))
                return false;
        }
    }
    return true;
}

bool x86_cut_shape(Maker *maker, Shape *shape)
{
    Cutter cutter = {maker, shape, shape->instruction.form,
                     .is_fixed = maker->request->wants_fixed_size};
    note_registers(&cutter);
    cut_prefixes(&cutter);
    if (!cut_opcode(&cutter) || !cut_operands(&cutter))
        return false;
    cut(&cutter, PART_SUFFIX, shape->encoding.size - cutter.at);
    return true;
}
