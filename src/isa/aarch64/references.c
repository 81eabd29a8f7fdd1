#include "isa/aarch64/references.h"

typedef struct SpelledReference {
    const char *name;
    SymbolReference reference;
} SpelledReference;

static const SpelledReference spellings[] = {
    {"page", {ROUTE_DIRECT, FIELD_PAGE}},          {"pageoff", {ROUTE_DIRECT, FIELD_ADDEND}},
    {"lo12", {ROUTE_DIRECT, FIELD_ADDEND}},        {"got", {ROUTE_TABLE, FIELD_PAGE}},
    {"gotpage", {ROUTE_TABLE, FIELD_PAGE}},        {"got_lo12", {ROUTE_TABLE, FIELD_ADDEND}},
    {"gotpageoff", {ROUTE_TABLE, FIELD_ADDEND}},   {"tlvppage", {ROUTE_THREAD, FIELD_PAGE}},
    {"tlvppageoff", {ROUTE_THREAD, FIELD_ADDEND}}, {"plt", {ROUTE_DIRECT, FIELD_BRANCH_26}},
};

SymbolReference aarch64_reference(const Relocation *relocation)
{
    const Fixup *fixup = &relocation->fixup;
    Text name = relocation->specifier;
    if (!name.length && fixup->is_relative)
        return (SymbolReference){ROUTE_DIRECT, (Field)fixup->kind};
    if (!name.length && fixup->kind >= FIELD_COUNT)
        name = text_of(aarch64_operator_name(fixup->kind - FIELD_COUNT));
    /* An operator of ELF's has been held against its field already. */
    bool is_low = fixup->kind >= FIELD_COUNT || fixup->kind == FIELD_SCALED_OFFSET;
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (text_is_any_case(name, spellings[i].name) &&
            spellings[i].reference.field == (is_low ? FIELD_ADDEND : fixup->kind))
            return spellings[i].reference;
    return (SymbolReference){ROUTE_UNKNOWN, FIELD_COUNT};
}

const char *aarch64_spell(Arena *arena, const Relocation *relocation,
                          const Instruction *instruction, const char *symbol)
{
    Instruction copy = instruction_copy(instruction);
    Operand *operand = symbolic_operand(&copy);
    if (!operand)
        return NULL;
    operand->detail = detail_of(class_of(operand), 0);
    return print_with_value(arena, &aarch64_isa, &relocation->mode, &copy, operand, symbol,
                            relocation->addend);
}
