/* Prints an instruction in unified syntax, as GNU as and inlay both read it. */
#include "isa/arm/forms.h"
#include "isa/blanks.h"

static void put(Buffer *text, const char *string)
{
    buffer_add(text, text_of(string));
}

static void put_register(Filling *filling, Buffer *text, Register reg)
{
    const char *name = table_register_name(&arm_table, reg);
    if (!fill_register(filling, reg, text))
        put(text, name ? name : "?");
}

static void put_amount(Filling *filling, Buffer *text, const Operand *operand, const char *prefix,
                       unsigned amount)
{
    if (!fill_number(filling, operand, prefix, text))
        buffer_format(text, "%s%u", prefix, amount);
}

static void put_lane(Filling *filling, Buffer *text, const Operand *operand)
{
    if (operand->detail & HAS_LANE) {
        put_amount(filling, text, operand, "[", operand->scale);
        put(text, "]");
    } else if (operand->detail & HAS_ALL_LANES) {
        put(text, "[]");
    }
}

static void put_shift(Filling *filling, Buffer *text, const Operand *operand)
{
    Shift shift = shift_of(operand);
    if (!shift)
        return;
    buffer_format(text, ", %s%s", arm_shift_names[shift], shift == SHIFT_RRX ? "" : " ");
    if (operand->kind == OPERAND_REGISTER && operand->index.file)
        put_register(filling, text, operand->index);
    else if (shift != SHIFT_RRX)
        put_amount(filling, text, operand, "#", operand->scale);
}

static void put_offset(Filling *filling, Buffer *text, const Operand *address)
{
    const char *sign = address->detail & IS_NEGATIVE ? "-" : "";
    if (address->index.file) {
        buffer_format(text, ", %s", sign);
        put_register(filling, text, address->index);
        put_shift(filling, text, address);
    } else if (!fill_number(filling, address, ", #", text)) {
        buffer_format(text, ", #%s", sign);
        expression_print(address->value, address->span, text);
    }
}

static void put_address(Filling *filling, Buffer *text, const Operand *address)
{
    bool is_post = address->detail & IS_POST;
    if (fill_address(filling, address, text))
        return;
    put(text, "[");
    put_register(filling, text, address->reg);
    if (address->detail & IS_ALIGNED)
        put_amount(filling, text, address, ":", 8U * address->scale);
    if (!is_post && (address->index.file || address->value.term || address->value.constant ||
                     address->detail & IS_NEGATIVE ||
                     (has_constant_blank(filling, address) && !(address->detail & IS_ALIGNED))))
        put_offset(filling, text, address);
    put(text, !is_post && address->detail & WRITES_BACK ? "]!" : "]");
    if (is_post && address->detail & WRITES_BACK)
        put_offset(filling, text, address);
    else if (is_post)
        buffer_format(text, ", {%u}", (unsigned)address->value.constant);
}

/* The compiler cannot put registers in order, so a list with a blank has just that register, which
 * may be a q register that stands for two. */
static bool fill_list(Filling *filling, Buffer *text, const Operand *list)
{
    const Blank *blank = blank_at(filling, list->reg.at);
    Register whole;
    if (!filling || !blank ||
        !arm_isa.find_register(sources_text(filling->sources, blank->span), &whole) ||
        count_bits(members_of(list)) * list->reg.size != whole.size)
        return false;
    put(text, "{");
    fill_register(filling, list->reg, text);
    put_lane(filling, text, list);
    put(text, list->detail & IS_USER ? "}^" : "}");
    return true;
}

static void put_list(Filling *filling, Buffer *text, const Operand *list)
{
    const char *separator = "{";
    if (fill_list(filling, text, list))
        return;
    EACH_BIT (number, members_of(list)) {
        put(text, separator);
        put_register(filling, text, view_like(list->reg, (unsigned)number));
        put_lane(NULL, text, list);
        separator = ", ";
    }
    put(text, list->detail & IS_USER ? "}^" : "}");
}

static void put_immediate(Filling *filling, Buffer *text, const Operand *operand)
{
    bool is_long = operand->value.constant < INT32_MIN;
    const char *prefix = operand->detail & IS_LITERAL ? "=" : "#";
    if (operand->detail & (IS_LOWER_HALF | IS_UPPER_HALF))
        prefix = operand->detail & IS_LOWER_HALF ? "#:lower16:" : "#:upper16:";
    if (!(operand->detail & IS_ROTATED) && fill_number(filling, operand, prefix, text))
        return;
    put(text, prefix);
    if (operand->detail & IS_FLOAT)
        print_float((uint64_t)operand->value.constant, text);
    else if (operand->detail & IS_ROTATED)
        buffer_format(text, "%u, %u",
                      rotate_right((uint32_t)operand->value.constant, WORD_BITS - operand->scale),
                      operand->scale);
    else if (is_long && !operand->value.term) /* LLVM takes no negative one */
        buffer_format(text, "0x%llx", (unsigned long long)operand->value.constant);
    else
        expression_print(operand->value, operand->span, text);
}

static void put_status(Buffer *text, unsigned number, bool is_read)
{
    if (is_read) {
        put(text, number & STATUS_SAVED ? "spsr" : "apsr");
    } else if (!(number & ~(unsigned)(STATUS_FLAGS | STATUS_GE))) {
        buffer_format(text, "apsr_%s%s", number & STATUS_FLAGS ? "nzcvq" : "",
                      number & STATUS_GE ? "g" : "");
    } else {
        put(text, number & STATUS_SAVED ? "spsr_" : "cpsr_");
        EACH_BIT (field, number % STATUS_SAVED)
            buffer_add_char(text, "cxsf"[field]);
    }
}

static void put_keyword(Buffer *text, const Operand *operand, bool is_first)
{
    uint32_t value = (uint32_t)operand->value.constant;
    if (operand->detail == ARM_CLASS_CONDITION)
        put(text, condition_name((Condition)value));
    else if (operand->detail == ARM_CLASS_STATUS)
        put_status(text, value, !is_first);
    else if (operand->detail == ARM_CLASS_FLAGS)
        put(text, "APSR_nzcv"); /* GNU as knows it in no other case */
    else
        put(text, table_keyword_name(
                      &arm_table, (Keyword){value, (uint8_t)(operand->detail - ARM_CLASS_OPTION)}));
}

static void put_operand(Filling *filling, Buffer *text, const Operand *operand, bool is_first)
{
    switch (operand->kind) {
    case OPERAND_REGISTER:
        put_register(filling, text, operand->reg);
        put(text, operand->detail & WRITES_BACK ? "!" : "");
        put_lane(filling, text, operand);
        put_shift(filling, text, operand);
        break;
    case OPERAND_MEMORY:
        put_address(filling, text, operand);
        break;
    case OPERAND_LIST:
        put_list(filling, text, operand);
        break;
    case OPERAND_KEYWORD:
        if (!fill_number(filling, operand, "", text))
            put_keyword(text, operand, is_first);
        break;
    case OPERAND_TARGET:
        if (fill_number(filling, operand, "", text))
            break;
        if (!operand->value.term && !operand->span.begin)
            put(text, operand->value.constant < 0 ? "." : ".+");
        expression_print(operand->value, operand->span, text);
        break;
    default:
        put_immediate(filling, text, operand);
    }
}

static void put_type(Buffer *text, unsigned type)
{
    static const char *const kinds[] = {NULL, "", "i", "s", "u", "f", "p"};
    if (type)
        buffer_format(text, ".%s%u", kinds[type / SIZES_PER_KIND], 8U << type % SIZES_PER_KIND);
}

static void print(const Mode *mode, const Instruction *instruction, Filling *filling, Buffer *text)
{
    uint32_t modifiers = instruction->modifiers;
    put(text, table_mnemonic(&arm_table, instruction->mnemonic));
    put(text, modifiers & SETS_FLAGS ? "s" : "");
    if (!(condition_of(instruction) == CONDITION_AL || instruction->mnemonic == ARM_MNEMONIC_BKPT))
        put(text, condition_name(condition_of(instruction)));
    if (modifiers & WANTS_WIDE && is_thumb(mode) && is_narrow(first_form(instruction->mnemonic)))
        put(text, ".w");
    put_type(text, modifiers >> TYPE_SHIFT & TYPE_BITS);
    put_type(text, modifiers >> FROM_SHIFT & TYPE_BITS);
    for (size_t i = 0; i < instruction->operand_count; i++) {
        put(text, i ? ", " : " ");
        put_operand(filling, text, &instruction->operands[i], i == 0);
    }
}

void arm_print(const Mode *mode, const Instruction *instruction, Buffer *text)
{
    print(mode, instruction, NULL, text);
}

/* LLVM takes `.w` on fewer instructions than GNU as does, so it stays only where it decides. */
static void drop_needless_width(Arena *arena, const Mode *mode, Instruction *instruction)
{
    Instruction plain = *instruction;
    Diagnostics ignored = {.arena = arena};
    Encoding encoding;
    plain.modifiers &= ~(uint32_t)WANTS_WIDE;
    if (plain.modifiers != instruction->modifiers &&
        arm_encode(mode, &plain, &encoding, &ignored) &&
        (encoding.size > NARROW_SIZE || plain.mnemonic == ARM_MNEMONIC_MUL ||
         plain.mnemonic == ARM_MNEMONIC_NEG))
        instruction->modifiers = plain.modifiers;
}

/* Of the spellings that GNU as takes, chooses one that LLVM takes too. */
static void make_portable(Arena *arena, const Mode *mode, Instruction *instruction)
{
    Operand *operands = instruction->operands;
    unsigned mnemonic = instruction->mnemonic;
    /* Unasked, GNU as makes a push of `stm sp!, {r0}`, and LLVM does not widen udf. */
    if ((mnemonic == ARM_MNEMONIC_STM || mnemonic == ARM_MNEMONIC_UDF) &&
        !is_narrow(instruction->form))
        instruction->modifiers |= WANTS_WIDE;
    else
        drop_needless_width(arena, mode, instruction);
    bool is_logical = mnemonic == ARM_MNEMONIC_VBIC || mnemonic == ARM_MNEMONIC_VORR ||
                      mnemonic == ARM_MNEMONIC_VAND || mnemonic == ARM_MNEMONIC_VORN;
    if (is_logical && operands[2].kind == OPERAND_IMMEDIATE) {
        operands[1] = operands[2];
        instruction->operand_count--;
    }
    if (mnemonic == ARM_MNEMONIC_UDF && !instruction->operand_count)
        operands[instruction->operand_count++] = (Operand){.kind = OPERAND_IMMEDIATE};
}

bool arm_reprint(const Sources *sources, const Mode *mode, const Instruction *instruction,
                 const Blank *blanks, size_t blank_count, Buffer *text, Diagnostics *diagnostics)
{
    Filling filling = {&arm_isa, sources, blanks, blank_count,
                       .keywords = "asl lsl lsr asr ror rrx"};
    Buffer printed = {.arena = text->arena};
    const Operand *operands = instruction->operands;
    for (size_t i = 1; i < instruction->operand_count; i++)
        if (blank_at(&filling, operands[i].reg.at) &&
            operands[i].reg.at == operands[i - 1].reg.at &&
            !is_same_view(operands[i].reg, operands[i - 1].reg))
            return diagnose(diagnostics, operands[i].span, "name both registers of the pair");
    Instruction portable = instruction_copy(instruction);
    make_portable(text->arena, mode, &portable);
    if (portable.operand_count < instruction->operand_count)
        filling.repeated = blank_at(&filling, operands[1].reg.at);
    print(mode, &portable, &filling, &printed);
    return filling_finish(&filling, buffer_text(&printed), text, diagnostics);
}
