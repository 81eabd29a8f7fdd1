/* Divides an MSVC block into labels, directives and instructions. Labels are found first, as they
 * hide C's names even before they are defined. */
#include "read/msvc/reader.h"

enum {
    LARGEST_ALIGNMENT = 1 << 13
};

static const char prefixes[] = "lock rep repe repz repne repnz xacquire xrelease";

/* Where MASM's mnemonics differ from those of GNU as. With no size, these are the 16-bit forms. */
static const char *const aliases[][2] = {
    {"pushf", "pushfw"}, {"popf", "popfw"}, {"pusha", "pushaw"},
    {"popa", "popaw"},   {"iret", "iretw"}, {"retn", "ret"},
};

static bool is_label(const Text *token, const Text *first)
{
    bool starts_line = token == first || msvc_ends_line(token[-1]) ||
                       (text_is(token[-1], ":") && token - 1 > first);
    return starts_line && msvc_is_name(*token) && !msvc_ends_line(*token) && text_is(token[1], ":");
}

Words msvc_labels(Arena *arena, Text text)
{
    Words labels = {0};
    MsvcTokens tokens = msvc_tokens(arena, text);
    EACH (const Text, token, tokens)
        if (is_label(token, tokens.items))
            PUSH(arena, &labels, text_copy(arena, *token));
    return labels;
}

static void **label_slot(MsvcReader *reader, Text name)
{
    return map_slot(reader->arena, &reader->labels, text_of(text_copy_lower(reader->arena, name)));
}

static void declare_label(MsvcReader *reader, Text token)
{
    void **slot = label_slot(reader, token);
    MsvcSymbol label = {{MSVC_LABEL, .spelling = text_copy(reader->arena, token)}, .is_own = true};
    if (*slot)
        msvc_refuse(reader, token, "the label '%.*s' is defined twice", TEXT_ARGUMENTS(token));
    *slot = arena_copy(reader->arena, &label, 1, sizeof label);
}

static void define_label(MsvcReader *reader)
{
    MsvcLine line = {MSVC_LINE_LABEL, .token = *reader->next};
    MsvcSymbol *label = *label_slot(reader, line.token);
    label->line = reader->lines.count;
    line.words = format_text(reader->arena, "%zu:", msvc_label_number(label->line));
    PUSH(reader->arena, &reader->lines, line);
    reader->next += 2;
}

static bool read_constant(MsvcReader *reader, int64_t least, int64_t most, int64_t *constant)
{
    MsvcOperand value = {0};
    if (!msvc_read_operand(reader, &value))
        return false;
    *constant = value.constant;
    if (value.reg || value.is_memory || value.symbol || *constant < least || *constant > most)
        return msvc_refuse(reader, value.text, "this must be a constant from %lld to %lld",
                           (long long)least, (long long)most);
    return true;
}

static bool read_directive(MsvcReader *reader, Text word, MsvcLine *line)
{
    int64_t value = 2;
    bool is_byte = *word.start == '_';
    if (is_byte && !read_constant(reader, INT8_MIN, UINT8_MAX, &value))
        return false;
    if (text_is(word, "align") && !read_constant(reader, 1, LARGEST_ALIGNMENT, &value))
        return false;
    if (!is_byte && count_bits((uint64_t)value) != 1)
        return msvc_refuse(reader, reader->next[-1], "an alignment must be a power of two");
    line->kind = MSVC_LINE_DIRECTIVE;
    line->words = format_text(reader->arena, is_byte ? ".byte %d" : ".balign %d", (int)value);
    return true;
}

/* A prefix may have a line to itself. */
static const char *read_mnemonic(MsvcReader *reader, Text word)
{
    Buffer words = {.arena = reader->arena};
    while (text_is_among(word, prefixes)) {
        const Text *next = reader->next;
        while (next->length && msvc_ends_line(*next))
            next++;
        if (!msvc_is_name(*next) || text_is(next[1], ":") || *next->start == '_')
            break;
        buffer_format(&words, "%s ", word.start);
        word = text_of(text_copy_lower(reader->arena, *next));
        reader->next = next + 1;
    }
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (text_is(word, aliases[i][0]))
            word = text_of(aliases[i][1]);
    buffer_add(&words, word);
    if (msvc_ends_line(*reader->next) && text_is_among(word, "fadd fsub fsubr fmul fdiv fdivr"))
        buffer_add(&words, text_of("p st(1), st"));
    return buffer_text(&words).start;
}

static bool read_instruction(MsvcReader *reader, Text word, MsvcLine *line)
{
    line->words = read_mnemonic(reader, word);
    if (msvc_ends_line(*reader->next))
        return true;
    do {
        MsvcOperand operand = {0};
        if (line->operands.count == MAX_OPERANDS)
            return msvc_refuse(reader, line->token, "this has too many operands");
        if (!msvc_read_operand(reader, &operand))
            return false;
        /* A function or a label stands for its address. */
        operand.is_memory |= operand.symbol && text_is(word, "lea");
        PUSH(reader->arena, &line->operands, operand);
    } while (msvc_take(reader, ","));
    return true;
}

static bool read_line(MsvcReader *reader)
{
    if (!msvc_is_name(*reader->next))
        return msvc_expected(reader, "an instruction");
    MsvcLine line = {MSVC_LINE_INSTRUCTION, .token = *reader->next++};
    Text word = text_of(text_copy_lower(reader->arena, line.token));
    if (text_is_among(word, "db dw dd dq dt df"))
        return msvc_refuse(reader, line.token, "an __asm block cannot define data; use _emit");
    bool is_directive = text_is_among(word, "_emit __emit align even");
    if (!(is_directive ? read_directive : read_instruction)(reader, word, &line))
        return false;
    if (!msvc_ends_line(*reader->next))
        return msvc_expected(reader, "the end of the instruction");
    if (!is_directive && !msvc_match(reader, &line))
        return false;
    PUSH(reader->arena, &reader->lines, line);
    return true;
}

static void add_instruction(MsvcReader *reader, const char *mnemonic, const MsvcOperand *operands,
                            size_t count)
{
    MsvcLine line = {MSVC_LINE_INSTRUCTION, .token = *reader->next, .words = mnemonic};
    for (size_t i = 0; i < count; i++)
        PUSH(reader->arena, &line.operands, operands[i]);
    msvc_match(reader, &line);
    PUSH(reader->arena, &reader->lines, line);
}

/* No goto can enter a GNU statement. So each entry is a C label before it, which sets a variable
 * that the first instructions test. */
static void add_entries(MsvcReader *reader)
{
    Arena *arena = reader->arena;
    Words *preparation = &reader->translation->preparation;
    MsvcName selector = {MSVC_VARIABLE, "inlay_entry", .type = {TYPE_INTEGER, true, MSVC_WORD},
                         .storage = STORAGE_AUTOMATIC};
    int number = 0;
    EACH (const char *const, entry, reader->block->entries) {
        MsvcOperand label = {
            .symbol = map_find(&reader->labels, text_of(text_copy_lower(arena, text_of(*entry))))};
        if (!label.symbol)
            continue;
        if (!number++)
            PUSH(arena, preparation, "int inlay_entry; inlay_entry = 0;");
        PUSH(arena, preparation,
             format_text(arena, "if (0) { %s: inlay_entry = %d; }", *entry, number));
        MsvcOperand compared[] = {
            {.symbol = msvc_symbol(reader, *reader->next, selector),
             .is_memory = true,
             .size = MSVC_WORD},
            {.constant = number},
        };
        add_instruction(reader, "cmp", compared, COUNT_OF(compared));
        add_instruction(reader, "je", &label, 1);
    }
}

bool msvc_read_lines(MsvcReader *reader)
{
    MsvcTokens tokens = msvc_tokens(reader->arena, reader->block->text.text);
    EACH (const Text, token, tokens)
        if (is_label(token, tokens.items))
            declare_label(reader, *token);
    reader->next = tokens.items;
    if (!msvc_is_naked(reader))
        add_entries(reader);
    while (reader->next->length) {
        if (msvc_ends_line(*reader->next))
            reader->next++;
        else if (is_label(reader->next, tokens.items))
            define_label(reader);
        else if (!read_line(reader))
            while (!msvc_ends_line(*reader->next))
                reader->next++;
    }
    return !reader->has_failed;
}
