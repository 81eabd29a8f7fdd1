/* Prints an instruction as text that GNU as, and the parser, read back. */
#include "isa/aarch64/fixups.h"
#include "isa/aarch64/keywords.h"
#include "isa/neon.h"

static void put(Buffer *text, const char *string)
{
    buffer_add(text, text_of(string));
}

static void put_register(Buffer *text, Register reg)
{
    put(text, aarch64_isa.register_name(reg));
}

static void put_value(Buffer *text, const Operand *operand)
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
    if (relocation)
        buffer_format(text, ":%s:", aarch64_operator_name(relocation));
    else if (!is_plain)
        put(text, class_of(operand) == CLASS(LITERAL) ? "=" : "#");
    buffer_add(text, buffer_text(&number));
}

/* A register, an element or a list. */
static void put_registers(Buffer *text, const Operand *operand)
{
    const char *suffix = shape_of(operand)->suffix;
    unsigned first = operand->reg.number;
    if (operand->kind == OPERAND_LIST) {
        for (unsigned i = 0; i < count_bits((uint64_t)operand->value.constant); i++)
            buffer_format(text, "%sv%u.%s", i ? ", " : "{", (first + i) % AARCH64_REGISTER_COUNT,
                          suffix);
        put(text, "}");
    } else if (*suffix) {
        buffer_format(text, "v%u.%s", first, suffix);
    } else if (class_of(operand) == CLASS(Q)) {
        buffer_format(text, "q%u", first);
    } else {
        put_register(text, operand->reg);
    }
    if (names_element(operand))
        buffer_format(text, "[%u]", operand->scale);
}

static void put_modifier(Buffer *text, const Operand *operand, unsigned amount)
{
    put(text, aarch64_modifier_names[variant_of(operand)]);
    if (operand->detail & DETAIL_HAS_AMOUNT)
        buffer_format(text, " #%u", amount);
}

static void put_address(Buffer *text, const Operand *operand)
{
    unsigned class = class_of(operand);
    bool is_after = class == CLASS(POST_INDEX) || class == CLASS(POST_REGISTER);
    put(text, "[");
    put_register(text, operand->reg);
    put(text, is_after ? "]" : "");
    if (class != CLASS(OFFSET) || operand->value.constant || is_symbolic(operand)) {
        put(text, ", ");
        if (operand->index.file)
            put_register(text, operand->index);
        else
            put_value(text, operand);
    }
    if (class == CLASS(INDEXED) && operand->detail != CLASS(INDEXED)) {
        put(text, ", ");
        put_modifier(text, operand, operand->scale);
    }
    put(text, is_after ? "" : class == CLASS(PRE_INDEX) ? "]!" : "]");
}

static void put_operand(Buffer *text, const Instruction *instruction, const Operand *operand)
{
    if (operand->kind == OPERAND_REGISTER || operand->kind == OPERAND_LIST) {
        put_registers(text, operand);
    } else if (operand->kind == OPERAND_MEMORY) {
        put_address(text, operand);
    } else if (operand->kind == OPERAND_KEYWORD) {
        aarch64_print_keyword(operand, wrong_direction(instruction), text);
    } else if (class_of(operand) == CLASS(MODIFIER)) {
        put_modifier(text, operand, (unsigned)operand->value.constant);
    } else if (class_of(operand) == CLASS(FLOAT)) {
        put(text, "#");
        print_float((uint64_t)operand->value.constant, text);
    } else {
        put_value(text, operand);
    }
}

void aarch64_print(const Mode *mode, const Instruction *instruction, Buffer *text)
{
    (void)mode;
    put(text, aarch64_isa.mnemonic(instruction));
    for (size_t i = 0; i < instruction->operand_count; i++) {
        put(text, i ? ", " : " ");
        put_operand(text, instruction, &instruction->operands[i]);
    }
}
