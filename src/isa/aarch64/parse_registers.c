/* Reads registers, with their arrangements and indices, and lists of them. */
#include "isa/aarch64/parse.h"

enum {
    MOST_MEMBERS = 4
};

const Shape aarch64_shapes[CLASS(IMMEDIATE)] = {
    [CLASS(W)] = {"", 4, 4},          [CLASS(X)] = {"", 8, 8},
    [CLASS(B)] = {"", 1, 1},          [CLASS(H)] = {"", 2, 2},
    [CLASS(S)] = {"", 4, 4},          [CLASS(D)] = {"", 8, 8},
    [CLASS(Q)] = {"", 16, 16},        [CLASS(8B)] = {"8b", 8, 1},
    [CLASS(16B)] = {"16b", 16, 1},    [CLASS(4H)] = {"4h", 8, 2},
    [CLASS(8H)] = {"8h", 16, 2},      [CLASS(2S)] = {"2s", 8, 4},
    [CLASS(4S)] = {"4s", 16, 4},      [CLASS(1D)] = {"1d", 8, 8},
    [CLASS(2D)] = {"2d", 16, 8},      [CLASS(2H)] = {"2h", 4, 2},
    [CLASS(1Q)] = {"1q", 16, 16},     [CLASS(ELEMENT_B)] = {"b", 1, 1},
    [CLASS(ELEMENT_H)] = {"h", 2, 2}, [CLASS(ELEMENT_S)] = {"s", 4, 4},
    [CLASS(ELEMENT_D)] = {"d", 8, 8}, [CLASS(ELEMENT_4B)] = {"4b", 4, 4},
    [CLASS(LIST_8B)] = {"8b", 8, 1},  [CLASS(LIST_16B)] = {"16b", 16, 1},
    [CLASS(LIST_4H)] = {"4h", 8, 2},  [CLASS(LIST_8H)] = {"8h", 16, 2},
    [CLASS(LIST_2S)] = {"2s", 8, 4},  [CLASS(LIST_4S)] = {"4s", 16, 4},
    [CLASS(LIST_1D)] = {"1d", 8, 8},  [CLASS(LIST_2D)] = {"2d", 16, 8},
    [CLASS(LIST_B)] = {"b", 1, 1},    [CLASS(LIST_H)] = {"h", 2, 2},
    [CLASS(LIST_S)] = {"s", 4, 4},    [CLASS(LIST_D)] = {"d", 8, 8},
};

/* Returns the register's own name, which is empty if there is no such register. */
static inline Text find_register(Scanner *scanner, Text name, Register *reg)
{
    const Table *table = &aarch64_table;
    Location at = scanner_location(scanner, name.start);
    int index = table_find_token(table, &table->register_names, name);
    if (index == NO_NAME) {
        const RegisterAlias *alias = symbols_register_alias(scanner->symbols, name);
        index = alias ? table_find_token(table, &table->register_names, alias->name) : NO_NAME;
        if (index == NO_NAME)
            return (Text){0};
        name = alias->name;
        at = alias->at;
    }
    *reg = table->registers[index];
    reg->at = at;
    return name;
}

bool aarch64_take_plain_register(Scanner *scanner, Register *reg)
{
    if (!character_is(*scanner->at, CHARACTER_NAME_START))
        return false;
    Text name = word_at(scanner->at);
    if (!find_register(scanner, name, reg).length)
        return false;
    scanner_advance_to(scanner, name.start + name.length);
    return true;
}

/* Returns the class of a vector or an element, or zero. */
static unsigned find_suffix(Text suffix)
{
    char folded[sizeof aarch64_shapes->suffix] = {0};
    if (suffix.length >= sizeof folded)
        return 0;
    for (size_t i = 0; i < suffix.length; i++)
        folded[i] = lower_case(suffix.start[i]);
    for (unsigned class = CLASS(8B); class <= CLASS(ELEMENT_4B); class++)
        if (memcmp(folded, aarch64_shapes[class].suffix, sizeof folded) == 0)
            return class;
    return 0;
}

/* Takes `v0.8b` or `v0.s`, but no index. */
static RegisterResult take_vector(Scanner *scanner, Text name, Register *reg, unsigned *class)
{
    Text suffix = name;
    Text own_name = find_register(scanner, text_split(&suffix, '.'), reg);
    if (!own_name.length || lower_case(own_name.start[0]) != 'v')
        return REGISTER_ABSENT;
    *class = find_suffix(suffix);
    if (!*class) {
        diagnose(scanner->diagnostics, scanner_span_of(scanner, name),
                 "a vector register needs an arrangement such as '.16b', or an element such as "
                 "'.s[1]'");
        return REGISTER_FAILED;
    }
    if (*class < CLASS(ELEMENT_B))
        reg->size = aarch64_shapes[*class].size;
    scanner_advance_to(scanner, name.start + name.length);
    return REGISTER_TAKEN;
}

/* An element may also be written with a whole arrangement, as in `v0.4s[1]`. */
static bool take_index(Scanner *scanner, unsigned *class, Operand *operand)
{
    if (*class < CLASS(ELEMENT_B)) {
        if (*scanner->at != '[' || *class > CLASS(2D))
            return true;
        *class = CLASS(ELEMENT_B) + first_bit(aarch64_shapes[*class].element);
    }
    int64_t index = 0;
    if (!scanner_expect(scanner, '['))
        return false;
    scanner_take(scanner, '#');
    if (!take_hole(scanner, operand) && !expression_parse_constant(scanner, &index))
        return false;
    operand->reg.size = AARCH64_VECTOR_SIZE;
    operand->scale = saturated_byte(index);
    return scanner_expect(scanner, ']');
}

RegisterResult aarch64_take_register(Scanner *scanner, Text name, Operand *operand)
{
    Register *reg = &operand->reg;
    Text own_name = find_register(scanner, name, reg);
    if (own_name.length && lower_case(own_name.start[0]) != 'v') {
        operand->kind = OPERAND_REGISTER;
        operand->detail = reg->file == AARCH64_VECTOR ? CLASS(B) + first_bit(reg->size)
                                                      : CLASS(W) + (reg->size == 8);
        scanner_advance_to(scanner, name.start + name.length);
        return REGISTER_TAKEN;
    }
    unsigned class = 0;
    RegisterResult result = take_vector(scanner, name, reg, &class);
    if (result != REGISTER_TAKEN) {
        *reg = (Register){0};
        return result;
    }
    bool is_read = take_index(scanner, &class, operand);
    operand->kind = OPERAND_REGISTER;
    operand->detail = (uint16_t)class;
    return is_read ? REGISTER_TAKEN : REGISTER_FAILED;
}

static bool take_member(Scanner *scanner, Register *reg, unsigned *class)
{
    Text name = name_at(scanner->at);
    RegisterResult result = take_vector(scanner, name, reg, class);
    if (result != REGISTER_ABSENT)
        return result == REGISTER_TAKEN;
    return aarch64_is_scalable_register(name) ? aarch64_refuse_scalable(scanner, name)
                                              : scanner_expected(scanner, "a vector register");
}

bool aarch64_take_list(Scanner *scanner, Operand *operand)
{
    const char *start = scanner->at;
    unsigned class = 0;
    unsigned count = 1;
    if (!take_member(scanner, &operand->reg, &class))
        return false;
    for (bool is_range; (is_range = scanner_take(scanner, '-')) || scanner_take(scanner, ',');) {
        Register member = {0};
        unsigned member_class = 0;
        if (!take_member(scanner, &member, &member_class))
            return false;
        unsigned position =
            (unsigned)(member.number - operand->reg.number) % AARCH64_REGISTER_COUNT;
        if (member_class != class || position >= MOST_MEMBERS ||
            (is_range ? position + 1 < count : position != count))
            return diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                            "a list has up to four consecutive registers of one arrangement");
        count = position + 1;
    }
    if (!scanner_expect(scanner, '}') ||
        (class >= CLASS(ELEMENT_B) && !take_index(scanner, &class, operand)))
        return false;
    if (class > CLASS(2D) && (class < CLASS(ELEMENT_B) || class > CLASS(ELEMENT_D)))
        return diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                        "a list cannot have this arrangement");
    operand->kind = OPERAND_LIST;
    operand->detail = (uint16_t)(class <= CLASS(2D) ? CLASS(LIST_8B) + class - CLASS(8B)
                                                    : CLASS(LIST_B) + class - CLASS(ELEMENT_B));
    operand->value.constant = list_numbers(operand->reg.number, count);
    return true;
}
