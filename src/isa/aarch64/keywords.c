#include "isa/aarch64/keywords.h"

#include "isa/conditions.h"

#define GROUP(name) [AARCH64_KEYWORDS_##name]

static const struct {
    uint8_t class;
    uint16_t traits;
} groups[] = {
    GROUP(VARIABLE) = {CLASS(SYSTEM_REGISTER), 0},
    GROUP(STATUS) = {CLASS(SYSTEM_REGISTER), READ_ONLY},
    GROUP(POINTER) = {CLASS(SYSTEM_REGISTER), STABLE},
    GROUP(CONSTANT) = {CLASS(SYSTEM_REGISTER), STABLE | READ_ONLY},
    GROUP(CHANNEL) = {CLASS(SYSTEM_REGISTER), CONSUMED},
    GROUP(QUEUE) = {CLASS(SYSTEM_REGISTER), CONSUMED | READ_ONLY},
    GROUP(COMMAND) = {CLASS(SYSTEM_REGISTER), WRITE_ONLY},
    GROUP(RANDOM) = {CLASS(SYSTEM_REGISTER), RANDOM | READ_ONLY},
    GROUP(FLAGS) = {CLASS(SYSTEM_REGISTER), FLAGS},
    GROUP(MASKS) = {CLASS(SYSTEM_REGISTER), INTERRUPTS},
    GROUP(FLOAT) = {CLASS(SYSTEM_REGISTER), FLOAT},
    GROUP(DC) = {CLASS(DC), TAKES_REGISTER},
    GROUP(DC_ZERO) = {CLASS(DC), TAKES_REGISTER | ZEROES},
    GROUP(IC) = {CLASS(IC), TAKES_REGISTER},
    GROUP(IC_ALL) = {CLASS(IC), 0},
    GROUP(AT) = {CLASS(AT), TAKES_REGISTER},
    GROUP(TLBI) = {CLASS(TLBI), TAKES_REGISTER},
    GROUP(TLBI_ALL) = {CLASS(TLBI), 0},
    GROUP(BARRIER) = {CLASS(BARRIER), 0},
    GROUP(PREFETCH) = {CLASS(PREFETCH), 0},
    GROUP(INTERRUPTS) = {CLASS(INTERRUPTS), 0},
    GROUP(CONTROL) = {CLASS(CONTROL), 0},
    GROUP(BTI) = {CLASS(BTI), 0},
    GROUP(CSYNC) = {CLASS(CSYNC), 0},
    GROUP(RCTX) = {CLASS(RCTX), 0},
};

/* The parts of `s3_0_c15_c2_0`. */
static const struct {
    const char *prefix;
    unsigned bits;
} parts[] = {{"s", 2}, {"_", 3}, {"_c", 4}, {"_c", 4}, {"_", 3}};

enum {
    REGISTER_BITS = 16
};

static bool find_numbered_register(Text name, int64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        size_t start = strlen(parts[i].prefix);
        if (name.length < start || !text_is_any_case((Text){name.start, start}, parts[i].prefix))
            return false;
        size_t end = start;
        int64_t part = 0;
        for (; end < name.length && character_is(name.start[end], CHARACTER_DIGIT) &&
               fits_unsigned(part, parts[i].bits);
             end++)
            part = part * 10 + (name.start[end] - '0');
        if (end == start || !fits_unsigned(part, parts[i].bits))
            return false;
        *number = *number << parts[i].bits | part;
        name = text_after(name, end);
    }
    return !name.length;
}

bool aarch64_find_keyword(uint64_t classes, Text token, Operand *operand)
{
    const Table *table = &aarch64_table;
    Condition condition;
    int64_t number;
    uint16_t detail;
    int index = table_find_token(table, &table->keyword_names, token);
    if (index != NO_NAME) {
        Keyword keyword = table->keywords[index];
        number = keyword.value;
        detail = detail_of(groups[keyword.group].class,
                           groups[keyword.group].traits & (READ_ONLY | WRITE_ONLY));
    } else if (find_condition(token, &condition)) {
        number = condition;
        detail = CLASS(CONDITION);
    } else if (find_numbered_register(token, &number)) {
        detail = CLASS(SYSTEM_REGISTER);
    } else {
        return false;
    }
    if (!(classes & BIT(detail & DETAIL_CLASS)))
        return false;
    *operand = (Operand){OPERAND_KEYWORD, .detail = detail, .value.constant = number};
    return true;
}

NamedNumber aarch64_keyword_numbered(unsigned class, int64_t number, unsigned unwanted)
{
    const Table *table = &aarch64_table;
    for (size_t i = 0; i < table->keyword_names.count; i++) {
        Keyword keyword = table->keywords[i];
        unsigned traits = groups[keyword.group].traits;
        if (keyword.value == number && groups[keyword.group].class == class && !(traits & unwanted))
            return (NamedNumber){table->text + table->keyword_names.names[i].text, traits};
    }
    return (NamedNumber){0};
}

void aarch64_print_keyword(const Operand *operand, unsigned unwanted, Buffer *text)
{
    unsigned number = (unsigned)operand->value.constant;
    const char *name = class_of(operand) == CLASS(CONDITION)
                           ? condition_name((Condition)number)
                           : aarch64_keyword_numbered(class_of(operand), number, unwanted).name;
    if (name) {
        buffer_add(text, text_of(name));
        return;
    }
    unsigned left = REGISTER_BITS;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        left -= parts[i].bits;
        buffer_format(text, "%s%u", parts[i].prefix,
                      (unsigned)(number >> left & low_bits(parts[i].bits)));
    }
}
