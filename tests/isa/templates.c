#include "templates.h"

#include <inttypes.h>
#include <stdlib.h>

static Text first_witness(const Picker *picker)
{
    Text witnesses = text_of(picker->witnesses);
    return text_split(&witnesses, ' ');
}

static Text without_digits(Text name)
{
    while (name.length && character_is(name.start[name.length - 1], CHARACTER_DIGIT))
        name.length--;
    return name;
}

/* Of the pickers of a register's view, that whose witnesses are spelled like it, else the first. */
static const Picker *picker_for(const Isa *isa, Text name, Register reg)
{
    const Picker *found = NULL;
    for (const Picker *picker = isa->stencils->pickers; picker->name; picker++) {
        if (picker->file != reg.file || picker->size != reg.size || reg.offset)
            continue;
        if (text_equal(without_digits(first_witness(picker)), without_digits(name)))
            return picker;
        found = found ? found : picker;
    }
    return found;
}

static const char *take_name(HoledLine *line, const char *at)
{
    const Isa *isa = line->subject->isa;
    Text whole = name_at(at);
    if (at[whole.length] == '(' && text_is(whole, "st"))
        whole.length = strlen("st(1)");
    Text suffix = whole;
    Text name = text_split(&suffix, '.');
    Register reg;
    const Picker *picker = isa->find_register(name, &reg) ? picker_for(isa, name, reg) : NULL;
    /* A mask is a word, and a segment before a colon is a prefix. */
    if (picker && !text_is(suffix, "t") && at[whole.length] != ':')
        line->gaps[line->gap_count++] = (Gap){GAP_REGISTER, name, reg.number, .picker = picker};
    return whole.start + whole.length;
}

static const char *take_number(HoledLine *line, const char *at)
{
    char *end;
    const char *start = at[-1] == '-' ? at - 1 : at;
    Gap gap = {GAP_INTEGER, .value = (int64_t)strtoull(start, &end, 0)};
    if (*end == '.') {
        double number = strtod(start, &end);
        gap.kind = GAP_FLOAT;
        memcpy(&gap.value, &number, sizeof number);
    }
    gap.text = text_between(start, end);
    gap.is_summand = start != at && character_is(start[-1], CHARACTER_NAME);
    if (character_is(*end, CHARACTER_NAME)) /* as in 1to16 */
        return end + name_at(end).length;
    if (start[-1] != '*' && *end != '*')
        line->gaps[line->gap_count++] = gap;
    return end;
}

static void find_target(const Assembly *assembly, HoledLine *line)
{
    Instruction instruction;
    Encoding encoding;
    if (!instruction_at(assembly, 0, &instruction, &encoding))
        return;
    for (size_t i = 0; i < instruction.operand_count; i++) {
        Span span = instruction.operands[i].span;
        if (instruction.operands[i].kind == OPERAND_TARGET) /* the text starts at location 1 */
            line->target = (Text){line->text + span.begin - 1, span.end - span.begin};
    }
}

static void drop_fixed_registers(const Assembly *assembly, HoledLine *line)
{
    Instruction instruction;
    Encoding encoding;
    if (!line->subject->suite->is_fixed || !instruction_at(assembly, 0, &instruction, &encoding))
        return;
    size_t kept = 0;
    for (const Gap *gap = line->gaps; gap < line->gaps + line->gap_count; gap++) {
        size_t at = (size_t)(gap->text.start - line->text) + 1;
        bool is_fixed = false;
        for (size_t i = 0; i < instruction.operand_count; i++)
            is_fixed |= instruction.operands[i].span.begin <= at &&
                        at < instruction.operands[i].span.end &&
                        line->subject->suite->is_fixed(&instruction, i);
        if (!is_fixed)
            line->gaps[kept++] = *gap;
    }
    line->gap_count = kept;
}

bool find_gaps(Arena *arena, const Subject *subject, const char *text, HoledLine *line)
{
    Diagnostics diagnostics = {.arena = arena};
    Assembly assembly;
    Buffer padded = {.arena = arena};
    buffer_add(&padded, text_of(text));
    *line = (HoledLine){subject, .text = buffer_text(&padded).start};
    if (!assemble_text(&diagnostics, subject->isa, subject->mode, text, &assembly) ||
        diagnostics.list.count)
        return false;
    find_target(&assembly, line);
    const char *at = line->text + strcspn(text, " ");
    while (*at && line->gap_count < MOST_GAPS) {
        if (at == line->target.start)
            at += line->target.length;
        else if (character_is(*at, CHARACTER_NAME_START))
            at = take_name(line, at);
        else if (character_is(*at, CHARACTER_DIGIT))
            at = take_number(line, at);
        else
            at++;
    }
    drop_fixed_registers(&assembly, line);
    return true;
}

/* Copies the text up to `end`, with `label` for the target. */
static void copy_text(const HoledLine *line, const char *at, const char *end, const char *label,
                      Buffer *text)
{
    if (line->target.start && at <= line->target.start && line->target.start < end) {
        buffer_format(text, "%.*s%s", TEXT_ARGUMENTS(text_between(at, line->target.start)), label);
        at = line->target.start + line->target.length;
    }
    buffer_add(text, text_between(at, end));
}

void holed_text(HoledLine *line, Buffer *text)
{
    const char *label = "short <here";
    const char *at = line->text;
    size_t start = text->bytes.count;
    for (size_t i = 0; i < line->gap_count; i++) {
        Gap *gap = &line->gaps[i];
        if (gap->refusal)
            continue;
        copy_text(line, at, gap->text.start, label, text);
        at = gap->text.start + gap->text.length;
        gap->column = text->bytes.count - start + 1;
        if (gap->picker)
            buffer_format(text, "%s(v[%zu])", gap->picker->name, i);
        else
            buffer_format(text, "%s{v[%zu]}", gap->is_summand ? "+" : "", i);
    }
    copy_text(line, at, at + strlen(at), label, text);
}

static const char *picked_name(Arena *arena, const Subject *subject, const Picker *picker,
                               int64_t number)
{
    const Suite *suite = subject->suite;
    const char *name = suite->picked_name ? suite->picked_name(arena, picker, number) : NULL;
    if (name || (uint64_t)number >= subject->isa->files[picker->file].count)
        return name;
    return subject->isa->register_name(
        (Register){picker->file, (uint8_t)number, .size = picker->size});
}

const char *filled_text(Arena *arena, const HoledLine *line, const int64_t *values)
{
    Buffer text = {.arena = arena};
    const char *at = line->text;
    for (size_t i = 0; i < line->gap_count; i++) {
        const Gap *gap = &line->gaps[i];
        if (gap->refusal)
            continue;
        copy_text(line, at, gap->text.start, ".", &text);
        at = gap->text.start + gap->text.length;
        const char *name =
            gap->picker ? picked_name(arena, line->subject, gap->picker, values[i]) : "";
        double number;
        memcpy(&number, &values[i], sizeof number);
        if (!name)
            return NULL;
        if (gap->kind == GAP_REGISTER)
            buffer_add(&text, text_of(name));
        else if (gap->kind == GAP_FLOAT)
            buffer_format(&text, "%.12f", number);
        else
            buffer_format(&text, gap->is_summand ? "%+" PRId64 : "%" PRId64, values[i]);
    }
    copy_text(line, at, at + strlen(at), ".", &text);
    return buffer_text(&text).start;
}

static int64_t some_register(uint64_t *seed, int64_t other)
{
    const int64_t awkward[] = {0,  2,  4,  5,  7,  8,  12,    13,    15,        16,
                               30, 31, 31, 32, -1, 65, other, other, other + 1, (int64_t)BIT(32)};
    return random_below(seed, 2) ? awkward[random_below(seed, COUNT_OF(awkward))]
                                 : random_below(seed, BIT(3 + random_below(seed, 3)));
}

/* A run of ones that is rotated and repeated, or bytes and halfwords of all ones. */
static uint64_t some_pattern(uint64_t *seed)
{
    unsigned period = 2U << random_below(seed, 6);
    unsigned turn = random_below(seed, 64);
    uint64_t runs = UINT64_MAX / low_bits(period) * low_bits(random_below(seed, period));
    uint64_t halves = (next_random(seed) & UINT64_MAX / UINT16_MAX) * UINT16_MAX;
    const uint64_t patterns[] = {
        runs >> turn | runs << (64 - turn) % 64,
        (runs >> turn | runs << (64 - turn) % 64) & UINT32_MAX,
        (next_random(seed) & EACH_BYTE(1)) * UINT8_MAX,
        next_random(seed) & halves,
        next_random(seed) | halves,
    };
    return patterns[random_below(seed, COUNT_OF(patterns))];
}

static int64_t some_integer(uint64_t *seed, int64_t original)
{
    unsigned bits = random_below(seed, random_below(seed, 3) ? 14 : 64);
    uint64_t step = BIT(random_below(seed, 2) ? 0 : random_below(seed, 7));
    const uint64_t values[] = {
        BIT(bits),
        BIT(bits) - step,
        BIT(bits) + step,
        (next_random(seed) & low_bits(bits)) * step,
        (next_random(seed) & low_bits(bits)) << random_below(seed, 64),
        (uint64_t)original + step,
        (uint64_t)original + BIT(32),
        random_below(seed, 17),
        some_pattern(seed),
    };
    uint64_t value = values[random_below(seed, COUNT_OF(values))];
    return (int64_t)(random_below(seed, 4) ? value : 0 - value);
}

static int64_t some_float(uint64_t *seed)
{
    double number = ((int)random_below(seed, 131) - 65) * (double)BIT(random_below(seed, 11)) / 512;
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* A list or a pair is only right if all its registers move together. */
void vary_gaps(const HoledLine *line, uint64_t *seed, int64_t *values)
{
    unsigned shift = random_below(seed, 4) ? 0 : random_below(seed, 32);
    for (size_t i = 0; i < line->gap_count; i++) {
        const Gap *gap = &line->gaps[i];
        values[i] = gap->picker && !gap->refusal ? (gap->value + shift) % 32 : gap->value;
    }
    for (unsigned changes = !shift + random_below(seed, 2); changes && line->gap_count; changes--) {
        size_t i = random_below(seed, line->gap_count);
        int64_t other = line->gaps[random_below(seed, line->gap_count)].value % 32;
        GapKind kind = line->gaps[i].kind;
        values[i] = kind == GAP_REGISTER  ? some_register(seed, other)
                    : kind == GAP_INTEGER ? some_integer(seed, values[i])
                                          : some_float(seed);
    }
}
