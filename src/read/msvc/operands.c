/* Evaluates an operand as MASM does. Brackets add what they hold, in bytes, and so does a field;
 * a variable, a segment or a register in brackets makes the sum an address. C's operators for bits
 * are taken too, as macros bring them in. */
#include "read/msvc/reader.h"

enum {
    DEPTH_LIMIT = 64,
    NOT_LEVEL = 3,
    SHIFT_LIMIT = 64,
};

#define WORD_RANGE (INT64_C(1) << 8 * MSVC_WORD)

typedef struct Infix {
    const char *token;
    unsigned level;
    char operation;
} Infix;

static const Infix infixes[] = {
    {"or", 1, '|'}, {"xor", 1, '^'}, {"and", 2, '&'}, {"|", 4, '|'},   {"^", 5, '^'}, {"&", 6, '&'},
    {"<<", 7, '<'}, {">>", 7, '>'},  {"+", 8, '+'},   {"-", 8, '-'},   {"*", 9, '*'}, {"/", 9, '/'},
    {"%", 9, '%'},  {"mod", 9, '%'}, {"shl", 9, '<'}, {"shr", 9, '>'},
};

static bool read_expression(MsvcReader *reader, unsigned level, MsvcOperand *value);
static bool read_prefixed(MsvcReader *reader, MsvcOperand *value);

static const Infix *find_infix(Text token)
{
    for (size_t i = 0; i < COUNT_OF(infixes); i++)
        if (text_is_any_case(token, infixes[i].token))
            return &infixes[i];
    return NULL;
}

static bool is_number(const MsvcOperand *value)
{
    return !value->reg && !value->base && !value->index && !value->symbol && !value->segment;
}

static bool add_register(MsvcOperand *sum, const char *reg, int64_t scale)
{
    if (!reg)
        return true;
    if (!scale && !sum->base) {
        sum->base = reg;
        return true;
    }
    if (sum->index)
        return false;
    bool must_be_base = !scale && strcmp(reg, "esp") == 0;
    sum->index = must_be_base ? sum->base : reg;
    sum->base = must_be_base ? reg : sum->base;
    sum->scale = scale;
    return true;
}

static bool add(MsvcReader *reader, Text token, MsvcOperand *sum, const MsvcOperand *term)
{
    const char *own = sum->reg;
    sum->reg = NULL;
    if (!add_register(sum, own, 0) || !add_register(sum, term->reg, 0) ||
        !add_register(sum, term->base, 0) || !add_register(sum, term->index, term->scale))
        return msvc_refuse(reader, token, "an address has at most a base and an index");
    if (sum->symbol && term->symbol)
        return msvc_refuse(reader, token, "two addresses cannot be added");
    sum->constant = (int64_t)((uint64_t)sum->constant + (uint64_t)term->constant);
    sum->symbol = sum->symbol ? sum->symbol : term->symbol;
    sum->segment = sum->segment ? sum->segment : term->segment;
    sum->type = sum->type ? sum->type : term->type;
    sum->is_memory |= term->is_memory;
    if (term->size && (!sum->size || (sum->is_sized_by_type && !term->is_sized_by_type))) {
        sum->size = term->size;
        sum->is_sized_by_type = term->is_sized_by_type;
    }
    return true;
}

static int64_t calculate(char operation, int64_t a, int64_t b)
{
    uint64_t left = (uint64_t)a;
    uint64_t right = (uint64_t)b;
    switch (operation) {
    case '|':
        return (int64_t)(left | right);
    case '^':
        return (int64_t)(left ^ right);
    case '&':
        return (int64_t)(left & right);
    case '<':
        return right < SHIFT_LIMIT ? (int64_t)(left << right) : 0;
    case '>':
        /* A negative number has the 32 bits that MASM gives it. */
        left = a < 0 && a >= -WORD_RANGE ? (uint32_t)left : left;
        return right < SHIFT_LIMIT ? (int64_t)(left >> right) : 0;
    case '/':
        return b == -1 ? (int64_t)(0 - left) : a / b;
    case '%':
        return b == -1 ? 0 : a % b;
    default:
        return (int64_t)(left * right);
    }
}

static bool combine(MsvcReader *reader, Text token, char operation, MsvcOperand *left,
                    MsvcOperand right)
{
    if (operation == '-' && is_number(&right)) {
        right.constant = calculate('*', right.constant, -1);
        operation = '+';
    }
    if (operation == '+')
        return add(reader, token, left, &right);
    const MsvcOperand *scale = left->reg ? &right : left;
    if (operation == '*' && (left->reg || right.reg) && is_number(scale) && scale->constant) {
        *left = (MsvcOperand){.index = left->reg ? left->reg : right.reg, .scale = scale->constant};
        return true;
    }
    if (!is_number(left) || !is_number(&right))
        return msvc_refuse(reader, token, "'%.*s' needs a constant here", TEXT_ARGUMENTS(token));
    if ((operation == '/' || operation == '%') && !right.constant)
        return msvc_refuse(reader, token, "this divides by zero");
    *left = (MsvcOperand){.constant = calculate(operation, left->constant, right.constant)};
    return true;
}

static bool read_enclosed(MsvcReader *reader, const char *closer, MsvcOperand *value)
{
    return read_expression(reader, 0, value) &&
           (msvc_take(reader, closer) ||
            msvc_expected(reader, format_text(reader->arena, "'%s'", closer)));
}

static bool add_brackets(MsvcReader *reader, MsvcOperand *sum)
{
    Text bracket = *reader->next++;
    MsvcOperand inner = {0};
    if (!read_enclosed(reader, "]", &inner) || !add(reader, bracket, sum, &inner))
        return false;
    sum->is_memory |= sum->base || sum->index || (sum->symbol && sum->symbol->is_own);
    return true;
}

/* Registers that only 64-bit code has are ordinary names. */
static bool is_register(const MsvcReader *reader, Text token)
{
    Register reg;
    if (!reader->target.isa->find_register(token, &reg))
        return false;
    bool is_general = reg.file == reader->target.stack_pointer.file;
    return lower_case(*token.start) != 'r' && (!is_general || reg.size != 1 || token.length == 2);
}

static bool read_register(MsvcReader *reader, MsvcOperand *value)
{
    const char *name = text_copy_lower(reader->arena, *reader->next++);
    if (strcmp(name, "st") == 0 && msvc_take(reader, "(")) {
        MsvcOperand position = {0};
        if (!read_enclosed(reader, ")", &position))
            return false;
        if (!is_number(&position))
            return msvc_refuse(reader, reader->next[-2], "'st' needs a constant here");
        name = format_text(reader->arena, "st(%lld)", (long long)position.constant);
    }
    if (!msvc_take(reader, ":")) {
        value->reg = name;
        return true;
    }
    if (!read_prefixed(reader, value))
        return false;
    value->segment = name;
    value->is_memory = true;
    return add_register(value, value->reg, 0) && !(value->reg = NULL);
}

static bool read_primary(MsvcReader *reader, MsvcOperand *value)
{
    Text token = *reader->next;
    if (text_is(token, "["))
        return add_brackets(reader, value);
    if (msvc_take(reader, "("))
        return read_enclosed(reader, ")", value);
    if (msvc_ends_line(token))
        return msvc_expected(reader, "an operand");
    if (msvc_is_name(token))
        return (is_register(reader, token) ? read_register : msvc_read_name)(reader, value);
    if (*token.start != '\'' && (*token.start < '0' || *token.start > '9'))
        return msvc_expected(reader, "an operand");
    reader->next++;
    return msvc_number(token, &value->constant) ||
           msvc_refuse(reader, token, "%.*s is not a number", TEXT_ARGUMENTS(token));
}

/* The name in `[ecx]T.field` or `[ecx]table`. */
static bool add_adjacent_name(MsvcReader *reader, MsvcOperand *sum)
{
    Text token = *reader->next;
    MsvcOperand named = {0};
    return msvc_read_name(reader, &named) && add(reader, token, sum, &named);
}

static bool read_suffixed(MsvcReader *reader, MsvcOperand *value)
{
    for (bool is_read = read_primary(reader, value); is_read;) {
        Text token = *reader->next;
        if (text_is(token, "["))
            is_read = add_brackets(reader, value);
        else if (!value->reg && msvc_take(reader, "."))
            is_read = msvc_read_field(reader, value);
        else if (text_is(reader->next[-1], "]") && msvc_is_name(token) && !msvc_ends_line(token) &&
                 !find_infix(token))
            is_read = add_adjacent_name(reader, value);
        else
            return true;
    }
    return false;
}

/* TYPE, LENGTH or SIZE. */
static bool read_measure(MsvcReader *reader, MsvcOperand *value)
{
    Text word = *reader->next++;
    MsvcOperand measured = {0};
    MsvcName plain = {.type.size = msvc_size_of_word(*reader->next)};
    if (plain.type.size)
        reader->next++;
    else if (!read_prefixed(reader, &measured))
        return false;
    if (!plain.type.size)
        plain.type.size = measured.reg ? msvc_register(reader, measured.reg).size : measured.size;
    const MsvcName *type = measured.type && measured.is_sized_by_type ? measured.type : &plain;
    uint64_t element = msvc_element_size(type);
    char letter = lower_case(*word.start);
    uint64_t measure = letter == 't' ? element : type->type.size;
    if (!measure)
        return msvc_refuse(reader, word, "the size of this is not known");
    value->constant = (int64_t)(letter == 'l' ? measure / element : measure);
    return true;
}

static bool read_cast(MsvcReader *reader, MsvcOperand *value)
{
    MsvcOperand type = {.size = msvc_size_of_word(*reader->next)};
    if (type.size)
        reader->next++;
    else if (!msvc_read_name(reader, &type))
        return false;
    reader->next++;
    if (!read_prefixed(reader, value))
        return false;
    value->size = type.size;
    value->is_sized_by_type = type.is_sized_by_type;
    value->type = type.type ? type.type : value->type;
    return true;
}

static bool read_unary(MsvcReader *reader, char operation, MsvcOperand *value)
{
    Text token = *reader->next++;
    bool is_read = msvc_is_name(token) ? read_expression(reader, NOT_LEVEL, value)
                                       : read_prefixed(reader, value);
    return is_read && combine(reader, token, operation, value, (MsvcOperand){.constant = -1});
}

static bool read_offset(MsvcReader *reader, MsvcOperand *value)
{
    if (!read_prefixed(reader, value))
        return false;
    value->is_memory = false;
    value->size = 0;
    value->segment = NULL;
    return true;
}

static bool choose_prefix(MsvcReader *reader, MsvcOperand *value)
{
    Text token = *reader->next;
    if (msvc_ends_line(token))
        return msvc_expected(reader, "an operand");
    Text word = text_of(text_copy_lower(reader->arena, token));
    Text following = reader->next[1];
    if (text_is(word, "-"))
        return read_unary(reader, '*', value);
    if (text_is_among(word, "~ not"))
        return read_unary(reader, '^', value);
    if (text_is_among(word, "+ near") ||
        (text_is(word, "short") && !text_is_any_case(following, "ptr"))) {
        reader->next++;
        msvc_take(reader, "ptr");
        return read_prefixed(reader, value);
    }
    if (msvc_is_name(token) && text_is_any_case(following, "ptr"))
        return read_cast(reader, value);
    /* With no operand after it, such a word can only be a name of C's. */
    if (!text_is(following, "(") && (!msvc_is_name(following) || msvc_ends_line(following)))
        return read_suffixed(reader, value);
    if (text_is_among(word, "type length lengthof size sizeof"))
        return read_measure(reader, value);
    return (msvc_take(reader, "offset") ? read_offset : read_suffixed)(reader, value);
}

static bool read_prefixed(MsvcReader *reader, MsvcOperand *value)
{
    if (reader->depth == DEPTH_LIMIT)
        return msvc_refuse(reader, reader->next[-1], "this is nested more than %d deep",
                           DEPTH_LIMIT);
    reader->depth++;
    bool is_read = choose_prefix(reader, value);
    reader->depth--;
    return is_read;
}

static bool read_expression(MsvcReader *reader, unsigned level, MsvcOperand *value)
{
    if (!read_prefixed(reader, value))
        return false;
    for (const Infix *infix; (infix = find_infix(*reader->next)) && infix->level > level;) {
        Text token = *reader->next++;
        MsvcOperand right = {0};
        if (!read_expression(reader, infix->level, &right) ||
            !combine(reader, token, infix->operation, value, right))
            return false;
    }
    return true;
}

bool msvc_read_operand(MsvcReader *reader, MsvcOperand *operand)
{
    const char *start = reader->next->start;
    if (!read_expression(reader, 0, operand))
        return false;
    operand->text = text_between(start, reader->next[-1].start + reader->next[-1].length);
    if (!operand->is_memory && (operand->base || operand->index))
        return msvc_refuse(reader, operand->text,
                           "a register in an address must be inside brackets");
    /* An assembler or a linker may cut this in silence. */
    if (operand->constant <= -WORD_RANGE || operand->constant >= WORD_RANGE)
        return msvc_refuse(reader, operand->text, "the %s %lld does not fit in 32 bits",
                           operand->symbol || operand->is_memory ? "offset" : "constant",
                           (long long)operand->constant);
    if (operand->is_sized_by_type && (!operand->is_memory || !msvc_size_word(operand->size)))
        operand->size = 0;
    return true;
}
