/* The holes of an instruction, and the pieces that a stencil is built of. */
#include "isa/pattern_stencil.h"

#include "isa/mistakes.h"

#include <inttypes.h>

static bool holds(Span span, Location at)
{
    return span.begin <= at && at < span.end;
}

static bool place_register(Stenciller *stenciller, Unknown *unknown)
{
    const Operand *operand = &stenciller->instruction.operands[unknown->operand];
    Span span = unknown->hole->span;
    unknown->part = holds(span, operand->reg.at)     ? PART_REGISTER
                    : holds(span, operand->index.at) ? PART_INDEX
                                                     : PART_MEMBER;
    unknown->witness = unknown->part == PART_INDEX ? operand->index : operand->reg;
    return unknown->part != PART_MEMBER || operand->kind == OPERAND_LIST;
}

static bool is_whole(Expression expression)
{
    return expression.term && expression.term->operation == OPERATOR_SYMBOL;
}

static bool place_number(Stenciller *stenciller, Unknown *unknown)
{
    Operand *operand = &stenciller->instruction.operands[unknown->operand];
    unknown->part = PART_VALUE;
    if (operand->is_hole) {
        operand->is_hole = false;
        return true;
    }
    if (!is_whole(operand->value))
        return false;
    if (operand->value.constant)
        unknown->value = derive(stenciller, stenciller->stencil, "(uint64_t)%s + %#" PRIx64 "u",
                                unknown->value, (uint64_t)operand->value.constant);
    operand->value = (Expression){0};
    return true;
}

static bool place_hole(Stenciller *stenciller, const Hole *hole)
{
    const Instruction *instruction = &stenciller->instruction;
    Unknown unknown = {hole, .value = hole->value};
    while (unknown.operand < instruction->operand_count &&
           !holds(instruction->operands[unknown.operand].span, hole->span.begin))
        unknown.operand++;
    if (unknown.operand == instruction->operand_count)
        return diagnose(stenciller->diagnostics, hole->span, "this cannot be chosen at run time");
    const Operand *operand = &instruction->operands[unknown.operand];
    if (hole->kind == HOLE_NUMBER && operand->kind == OPERAND_TARGET)
        return diagnose(stenciller->diagnostics, hole->span,
                        "a label is needed here; for an address, write 'extern {address}'");
    if (hole->kind == HOLE_LABEL && !stenciller->label && is_whole(operand->value)) {
        stenciller->label = hole;
        return true;
    }
    bool is_placed = hole->kind == HOLE_REGISTER
                         ? place_register(stenciller, &unknown)
                         : hole->kind == HOLE_NUMBER && place_number(stenciller, &unknown);
    PUSH(stenciller->arena, &stenciller->unknowns, unknown);
    return is_placed ||
           diagnose(stenciller->diagnostics, hole->span, "the instruction has no field for this");
}

static bool is_settled(const Stenciller *stenciller, const Operand *operand)
{
    bool is_label = stenciller->label && holds(operand->span, stenciller->label->span.begin);
    if (is_label || !(operand->is_hole || operand->value.term || operand->kind == OPERAND_TARGET))
        return true;
    return diagnose(stenciller->diagnostics, operand->span, "a template needs %s here%s",
                    operand->kind == OPERAND_TARGET ? "a label" : "a register, a number or a label",
                    suggest_operand(stenciller->arena, stenciller->rules->patterns->table,
                                    &stenciller->instruction));
}

bool stenciller_start(Stenciller *stenciller, const StencilRules *rules,
                      const StencilRequest *request, Stencil *stencil, Diagnostics *diagnostics)
{
    *stenciller = (Stenciller){request,
                               rules,
                               request->arena,
                               stencil,
                               diagnostics,
                               *request->mode,
                               .instruction = instruction_copy(request->instruction)};
    for (size_t i = 0; i < request->hole_count; i++)
        if (!place_hole(stenciller, &request->holes[i]))
            return false;
    for (size_t i = 0; i < stenciller->instruction.operand_count; i++)
        if (!is_settled(stenciller, &stenciller->instruction.operands[i]))
            return false;
    return true;
}

Unknown *find_unknown(const Stenciller *stenciller, size_t operand, OperandPart part)
{
    EACH (Unknown, unknown, stenciller->unknowns)
        if (unknown->operand == operand && unknown->part == part)
            return unknown;
    return NULL;
}

const char *value_in_c(const Stenciller *stenciller, size_t operand, OperandPart part)
{
    const Unknown *unknown = find_unknown(stenciller, operand, part);
    const Operand *known = &stenciller->instruction.operands[operand];
    if (unknown)
        return format_text(stenciller->arena, "(uint64_t)%s", unknown->value);
    return format_text(stenciller->arena, "UINT64_C(%#" PRIx64 ")",
                       part == PART_VALUE ? (uint64_t)known->value.constant : known->reg.number);
}

void set_unknown(Stenciller *stenciller, const Unknown *unknown, int64_t value)
{
    Operand *operand = &stenciller->instruction.operands[unknown->operand];
    if (unknown->part == PART_VALUE) {
        operand->value.constant = value;
    } else if (unknown->part == PART_SCALE) {
        operand->scale = (uint64_t)value < UINT8_MAX ? (uint8_t)value : UINT8_MAX;
    } else {
        Register *reg = unknown->part == PART_INDEX ? &operand->index : &operand->reg;
        reg->number = (uint8_t)value;
        if (stenciller->rules->renumbered)
            stenciller->rules->renumbered(unknown, operand, reg);
    }
}

const char *derive(Stenciller *stenciller, Stencil *rules, const char *format, ...)
{
    Arena *arena = stenciller->arena;
    va_list arguments;
    va_start(arguments, format);
    Derived derived = {
        format_text(arena, "%s%u", stenciller->request->prefix, stenciller->name_count++),
        format_text_list(arena, format, arguments)};
    va_end(arguments);
    PUSH(arena, &rules->derived, derived);
    return derived.name;
}

void demand(Stenciller *stenciller, Stencil *rules, const Hole *hole, const char *complaint,
            const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *condition = format_text_list(stenciller->arena, format, arguments);
    va_end(arguments);
    PUSH(stenciller->arena, &rules->demands, (Demand){hole, condition, complaint});
}

static void demand_member(Stenciller *stenciller, Stencil *rules, const Unknown *unknown,
                          const Domain *domain)
{
    Buffer condition = {.arena = stenciller->arena};
    Buffer complaint = {.arena = stenciller->arena};
    EACH (const int64_t, member, domain->members) {
        bool is_first = member == domain->members.items;
        buffer_format(&condition, "%s((int64_t)%s == %" PRId64 ")", is_first ? "" : " | ",
                      unknown->value, *member);
        buffer_format(&complaint, "%s%" PRId64, is_first ? "must be one of " : ", ", *member);
    }
    demand(stenciller, rules, unknown->hole, buffer_text(&complaint).start, "(%s)",
           buffer_text(&condition).start);
}

void require_domain(Stenciller *stenciller, Stencil *rules, const Unknown *unknown,
                    const Domain *domain)
{
    Arena *arena = stenciller->arena;
    if (domain->gaps.count > domain->members.count) {
        demand_member(stenciller, rules, unknown, domain);
        return;
    }
    Limit limit = {unknown->hole, domain->least, domain->most, (uint8_t)domain->zero_bits, 0};
    bool is_direct = unknown->value == unknown->hole->value;
    EACH (const int64_t, gap, domain->gaps) {
        if (is_direct && domain->least >= 0 && domain->most < 64)
            limit.refused |= BIT(*gap);
        else
            demand(stenciller, rules, unknown->hole,
                   format_text(arena, "may not be %" PRId64, *gap), "((int64_t)%s != %" PRId64 ")",
                   unknown->value, *gap);
    }
    if (is_direct)
        PUSH(arena, &rules->limits, limit);
    else
        demand(stenciller, rules, unknown->hole,
               format_text(arena, "must come to %sfrom %" PRId64 " to %" PRId64,
                           limit.zero_bits ? format_text(arena, "a multiple of %" PRIu64 " ",
                                                         BIT(limit.zero_bits))
                                           : "a number ",
                           limit.least, limit.most),
               "%s", limit_in_c(arena, &limit, unknown->value));
}

const char *limit_in_c(Arena *arena, const Limit *limit, const char *value)
{
    Buffer text = {.arena = arena};
    buffer_format(&text, "(((uint64_t)%s + UINT64_C(%#" PRIx64 ") <= UINT64_C(%#" PRIx64 "))",
                  value, 0 - (uint64_t)limit->least,
                  (uint64_t)limit->most - (uint64_t)limit->least);
    if (limit->zero_bits)
        buffer_format(&text, " & !(%s & %#" PRIx64 ")", value, low_bits(limit->zero_bits));
    if (limit->refused)
        buffer_format(&text, " & !(UINT64_C(%#" PRIx64 ") >> (%s & 63) & 1)", limit->refused,
                      value);
    buffer_add_char(&text, ')');
    return buffer_text(&text).start;
}

void deposit_value(Arena *arena, Chunk *chunk, uint32_t field, const char *value)
{
    for (uint8_t from = 0; field;) {
        uint8_t to = (uint8_t)first_bit(field);
        uint8_t count = (uint8_t)first_bit(~((uint64_t)field >> to));
        PUSH(arena, &chunk->fields, (StencilField){value, from, count, to, false});
        field &= ~(uint32_t)bit_run(to, count);
        from += count;
    }
}

void add_runs(Stenciller *stenciller, Stencil *rules, Chunk *chunk, const Unknown *unknown,
              const Fit *fit, int64_t baseline)
{
    const Domain *domain = &fit->domain;
    const char *less_one = NULL;
    chunk->bytes ^= fit_bits(fit, baseline);
    EACH (const BitRun, run, fit->runs) {
        if (run->is_less_one && !less_one)
            less_one = derive(stenciller, rules, "(uint64_t)%s - 1", unknown->value);
        bool is_clean = !run->is_less_one && domain->least >= 0 && run->from <= domain->zero_bits &&
                        fits_unsigned(domain->most, run->from + run->count);
        PUSH(stenciller->arena, &chunk->fields,
             (StencilField){run->is_less_one ? less_one : unknown->value, run->from, run->count,
                            run->to, is_clean});
    }
}

void add_encoding(Stenciller *stenciller, const Encoding *encoding)
{
    Stencil *stencil = stenciller->stencil;
    for (size_t i = 0; i < encoding->size; i++) {
        if (i % sizeof(uint32_t) == 0)
            PUSH(stenciller->arena, &stencil->chunks, (Chunk){0});
        Chunk *chunk = &stencil->chunks.items[stencil->chunks.count - 1];
        chunk->bytes |= (uint64_t)encoding->bytes[i] << 8 * chunk->size++;
    }
}

bool refuse_instruction(Stenciller *stenciller, const Isa *isa)
{
    Encoding encoding;
    Instruction *instruction = &stenciller->instruction;
    return isa->encode(stenciller->request->mode, instruction, &encoding,
                       stenciller->diagnostics) &&
           diagnose(stenciller->diagnostics, instruction->span,
                    "'%s' cannot take these operands in a template", isa->mnemonic(instruction));
}
