/* Prints an instruction as text that GNU as, and the parser, read back. */
#include "isa/aarch64/fixups.h"
#include "isa/aarch64/keywords.h"
#include "isa/blanks.h"
#include "isa/neon.h"

static void put(Buffer *text, const char *string)
{
    buffer_add(text, text_of(string));
}

static void put_register(Filling *filling, Buffer *text, Register reg)
{
    if (!fill_register(filling, reg, text))
        put(text, aarch64_isa.register_name(reg));
}

static void put_value(Filling *filling, Buffer *text, const Operand *operand)
{
    Expression value = operand->value;
    unsigned relocation = variant_of(operand);
    Buffer number = {.arena = text->arena};
    expression_print(aarch64_operator_needs_linker(relocation) ? value.term->left : value,
                     operand->span, &number);
    /* A label needs no mark, unless it could be taken for a register or a keyword. */
    Text name = name_at(buffer_text(&number).start);
    Operand other;
    bool is_plain = operand->kind == OPERAND_TARGET && value.term &&
                    !aarch64_find_keyword(KEYWORD_CLASSES, name, &other) &&
                    !aarch64_isa.find_register(text_split(&name, '.'), &other.reg);
    const char *prefix = class_of(operand) == CLASS(LITERAL) ? "=" : is_plain ? "" : "#";
    if (relocation)
        prefix = format_text(text->arena, ":%s:", aarch64_operator_name(relocation));
    if (!fill_number(filling, operand, prefix, text))
        buffer_format(text, "%s%s", prefix, buffer_text(&number).start);
}

static void put_amount(Filling *filling, Buffer *text, const Operand *operand, unsigned amount)
{
    if (!fill_number(filling, operand, "", text))
        buffer_format(text, "%u", amount);
}

/* A register, an element or a list. The compiler cannot make registers consecutive, so only a list
 * of one can hold a blank. */
static void put_registers(Filling *filling, Buffer *text, const Operand *operand)
{
    const char *suffix = shape_of(operand)->suffix;
    unsigned first = operand->reg.number;
    bool is_list = operand->kind == OPERAND_LIST;
    unsigned count = is_list ? count_bits((uint64_t)operand->value.constant) : 1;
    put(text, is_list ? "{" : "");
    for (unsigned i = 0; *suffix && i < count; i++) {
        if (count > 1 || !fill_register(filling, operand->reg, text))
            buffer_format(text, "%sv%u", i ? ", " : "", (first + i) % AARCH64_REGISTER_COUNT);
        buffer_format(text, ".%s", suffix);
    }
    put(text, is_list ? "}" : "");
    if (class_of(operand) == CLASS(Q) && !blank_at(filling, operand->reg.at))
        buffer_format(text, "q%u", first);
    else if (!*suffix)
        put_register(filling, text, operand->reg);
    if (names_element(operand)) {
        put(text, "[");
        put_amount(filling, text, operand, operand->scale);
        put(text, "]");
    }
}

static void put_modifier(Filling *filling, Buffer *text, const Operand *operand, unsigned amount)
{
    put(text, aarch64_modifier_names[variant_of(operand)]);
    if (!(operand->detail & DETAIL_HAS_AMOUNT))
        return;
    put(text, " #");
    put_amount(filling, text, operand, amount);
}

static void put_address(Filling *filling, Buffer *text, const Operand *operand)
{
    unsigned class = class_of(operand);
    bool is_after = class == CLASS(POST_INDEX) || class == CLASS(POST_REGISTER);
    if (fill_address(filling, operand, text))
        return;
    put(text, "[");
    put_register(filling, text, operand->reg);
    put(text, is_after ? "]" : "");
    if (class != CLASS(OFFSET) || operand->value.constant || is_symbolic(operand) ||
        has_constant_blank(filling, operand)) {
        put(text, ", ");
        if (operand->index.file)
            put_register(filling, text, operand->index);
        else
            put_value(filling, text, operand);
    }
    if (class == CLASS(INDEXED) && operand->detail != CLASS(INDEXED)) {
        put(text, ", ");
        put_modifier(filling, text, operand, operand->scale);
    }
    put(text, is_after ? "" : class == CLASS(PRE_INDEX) ? "]!" : "]");
}

static void put_operand(Filling *filling, Buffer *text, const Instruction *instruction,
                        const Operand *operand)
{
    if (operand->kind == OPERAND_REGISTER || operand->kind == OPERAND_LIST) {
        put_registers(filling, text, operand);
    } else if (operand->kind == OPERAND_MEMORY) {
        put_address(filling, text, operand);
    } else if (operand->kind == OPERAND_KEYWORD) {
        if (!fill_number(filling, operand, "", text))
            aarch64_print_keyword(operand, wrong_direction(instruction), text);
    } else if (class_of(operand) == CLASS(MODIFIER)) {
        put_modifier(filling, text, operand, (unsigned)operand->value.constant);
    } else if (class_of(operand) == CLASS(FLOAT)) {
        put(text, "#");
        print_float((uint64_t)operand->value.constant, text);
    } else {
        put_value(filling, text, operand);
    }
}

static void print(const Instruction *instruction, Filling *filling, Buffer *text)
{
    put(text, aarch64_isa.mnemonic(instruction));
    for (size_t i = 0; i < instruction->operand_count; i++) {
        put(text, i ? ", " : " ");
        put_operand(filling, text, instruction, &instruction->operands[i]);
    }
}

void aarch64_print(const Mode *mode, const Instruction *instruction, Buffer *text)
{
    (void)mode;
    print(instruction, NULL, text);
}

bool aarch64_reprint(const Sources *sources, const Mode *mode, const Instruction *instruction,
                     const Blank *blanks, size_t blank_count, Buffer *text,
                     Diagnostics *diagnostics)
{
    (void)mode;
    Filling filling = {&aarch64_isa, sources, blanks, blank_count,
                       .keywords = "lsl lsr asr ror msl uxtb uxth uxtw uxtx sxtb sxth sxtw sxtx"};
    Buffer printed = {.arena = text->arena};
    print(instruction, &filling, &printed);
    return filling_finish(&filling, buffer_text(&printed), text, diagnostics);
}
