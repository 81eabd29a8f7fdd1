/* What a name in an MSVC operand stands for: a size, one of the block's labels, or something of
 * C's. */
#include "read/msvc/reader.h"

static const struct {
    const char *word;
    uint64_t size;
} size_words[] = {
    {"byte", 1},     {"word", 2},     {"dword", 4},    {"fword", 6},  {"qword", 8},   {"tbyte", 10},
    {"xmmword", 16}, {"ymmword", 32}, {"zmmword", 64}, {"mmword", 8}, {"oword", 16},  {"sbyte", 1},
    {"sword", 2},    {"sdword", 4},   {"real4", 4},    {"real8", 8},  {"real10", 10}, {"char", 1},
    {"short", 2},    {"int", 4},      {"long", 4},     {"float", 4},  {"double", 8},
};

const char *msvc_size_word(uint64_t size)
{
    for (size_t i = 0; i < COUNT_OF(size_words); i++)
        if (size_words[i].size == size)
            return size_words[i].word;
    return NULL;
}

uint64_t msvc_size_of_word(Text token)
{
    for (size_t i = 0; i < COUNT_OF(size_words); i++)
        if (text_is_any_case(token, size_words[i].word))
            return size_words[i].size;
    return 0;
}

uint64_t msvc_element_size(const MsvcName *name)
{
    return name->element_size ? name->element_size : name->type.size;
}

MsvcSymbol *msvc_symbol(MsvcReader *reader, Text token, MsvcName name)
{
    Arena *arena = reader->arena;
    Statement *statement = &reader->translation->statement;
    name.spelling = name.spelling ? name.spelling : text_copy(arena, token);
    void **known = map_slot(arena, &reader->symbols, text_of(name.spelling));
    if (*known)
        return *known;
    MsvcSymbol *symbol = NEW(arena, MsvcSymbol);
    symbol->name = name;
    if (name.kind == MSVC_LABEL)
        PUSH(arena, &statement->labels, name.spelling);
    else
        PUSH(arena, &reader->addresses, symbol);
    symbol->slot = name.kind == MSVC_LABEL ? statement->labels.count : reader->addresses.count;
    *known = symbol;
    return symbol;
}

static void set_type(const MsvcReader *reader, MsvcOperand *operand, const MsvcName *name)
{
    operand->type = arena_copy(reader->arena, name, 1, sizeof *name);
    if (operand->size && !operand->is_sized_by_type)
        return;
    operand->size = msvc_element_size(name);
    operand->is_sized_by_type = true;
}

/* MSVC takes it on trust that a naked function has made the usual frame. */
static bool read_naked_local(MsvcReader *reader, Text token, const MsvcName *name,
                             MsvcOperand *operand)
{
    operand->base = "ebp";
    operand->constant = name->value;
    return name->value ||
           msvc_refuse(reader, token, "'%.*s' has no place that a naked function can name",
                       TEXT_ARGUMENTS(token));
}

/* `$`, the address of the instruction. */
static MsvcSymbol *here(const MsvcReader *reader)
{
    MsvcSymbol symbol = {
        {MSVC_LABEL, .spelling = "$"}, .is_own = true, .line = reader->lines.count};
    return arena_copy(reader->arena, &symbol, 1, sizeof symbol);
}

bool msvc_read_name(MsvcReader *reader, MsvcOperand *operand)
{
    const MsvcScope *scope = &reader->block->scope;
    Text token = *reader->next++;
    MsvcName name = {0};
    operand->symbol =
        text_is(token, "$")
            ? here(reader)
            : map_find(&reader->labels, text_of(text_copy_lower(reader->arena, token)));
    if (operand->symbol || (msvc_is_naked(reader) && text_is(token, "__LOCAL_SIZE")))
        return true;
    if (!scope->find(scope->context, token, &name))
        return msvc_refuse(reader, token, "'%.*s' is not declared", TEXT_ARGUMENTS(token));
    if (name.kind == MSVC_CONSTANT) {
        operand->constant = name.value;
        return true;
    }
    if (name.kind == MSVC_LABEL && msvc_is_naked(reader))
        return msvc_refuse(reader, token, "a naked function cannot jump to the C label '%.*s'",
                           TEXT_ARGUMENTS(token));
    if (name.kind == MSVC_VARIABLE || name.kind == MSVC_TYPE)
        set_type(reader, operand, &name);
    operand->is_memory = name.kind == MSVC_VARIABLE;
    if (name.kind == MSVC_VARIABLE && name.storage != STORAGE_STATIC && msvc_is_naked(reader))
        return read_naked_local(reader, token, &name, operand);
    if (name.kind != MSVC_TYPE)
        operand->symbol = msvc_symbol(reader, token, name);
    return true;
}

bool msvc_read_field(MsvcReader *reader, MsvcOperand *operand)
{
    const MsvcScope *scope = &reader->block->scope;
    if (!msvc_is_name(*reader->next) || msvc_ends_line(*reader->next))
        return msvc_expected(reader, "the name of a field");
    Text token = *reader->next++;
    MsvcName name = {0};
    bool may_be_type = text_is(*reader->next, ".");
    if (scope->find_field(scope->context, operand->type, token, &name))
        operand->constant = (int64_t)((uint64_t)operand->constant + (uint64_t)name.value);
    else if (!may_be_type || !scope->find(scope->context, token, &name) || name.kind != MSVC_TYPE)
        return msvc_refuse(reader, token,
                           operand->type ? "there is no field '%.*s' here"
                                         : "no one structure has a field '%.*s'; name its type, as "
                                           "in [ecx]TYPE.field",
                           TEXT_ARGUMENTS(token));
    set_type(reader, operand, &name);
    return true;
}
