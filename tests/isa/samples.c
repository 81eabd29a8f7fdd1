/* A form with a pattern is sampled by filling its free bits until its codecs accept them. */
#include "samples.h"

enum {
    ATTEMPTS = 4000
};

Arena test_arena(void)
{
    static jmp_buf out_of_memory;
    return (Arena){.out_of_memory = &out_of_memory};
}

uint64_t next_random(uint64_t *seed)
{
    uint64_t value = *seed += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

/* The ends of a field's range and a repeat of the last field are where the special cases are. */
static uint64_t field_value(uint64_t *seed, uint64_t last)
{
    const uint64_t special[] = {0, UINT64_MAX, last, last, BIT(random_below(seed, 6))};
    unsigned choice = random_below(seed, 4 * COUNT_OF(special));
    return choice < COUNT_OF(special) ? special[choice] : next_random(seed);
}

static uint32_t random_word(const Table *table, const Form *form, uint64_t *seed)
{
    uint32_t word = (uint32_t)(next_random(seed) & low_bits(8 * form->pattern_size));
    uint64_t value = 0;
    for (size_t i = 0; i < form->operand_count; i++) {
        const uint32_t *fields = table->slots[form->operands + i].fields;
        for (size_t j = 0; j < MAX_SLOT_FIELDS && fields[j]; j++) {
            value = field_value(seed, value);
            word = (word & ~fields[j]) | deposit_bits(fields[j], value);
        }
    }
    return (word & ~form->pattern_mask) | form->pattern;
}

bool sample_form(Arena *arena, const Subject *subject, const Form *form, uint64_t *seed,
                 Instruction *instruction, Encoding *encoding)
{
    const PatternSet *set = subject->suite->patterns;
    const Mode *mode = &subject->mode;
    if (!set)
        return subject->suite->sample(arena, mode, form, seed, instruction, encoding);
    if (missing_feature(form, &mode->features) || !set->has_form(mode, form))
        return false;
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        uint32_t word = random_word(set->table, form, seed);
        Coding coding = {mode, instruction, .word = word};
        if (!pattern_decode_as(set, &coding, form))
            continue;
        *encoding = (Encoding){.size = form->pattern_size};
        if (subject->suite->stored_word)
            word = subject->suite->stored_word(mode, form, word);
        if (subject->variant->has_halfwords && encoding->size == sizeof word)
            word = word << 16 | word >> 16;
        for (size_t i = 0; i < encoding->size; i++)
            encoding->bytes[i] = (uint8_t)(word >> 8 * i);
        return true;
    }
    return false;
}

const char *whole_line(Arena *arena, const Subject *subject, const char *line)
{
    const char *sequel = subject->suite->sequel ? subject->suite->sequel(arena, line) : NULL;
    if (sequel)
        line = format_text(arena, "%s; %s", line, sequel);
    const char *context = subject->variant->context;
    return context ? format_text(arena, "%s; %s", context, line) : line;
}

bool assemble_text(Diagnostics *diagnostics, const Isa *isa, Mode mode, const char *text,
                   Assembly *assembly)
{
    static const AssemblyOptions options = {.keeps_items = true, .is_fragment = true};
    Sources sources = {.arena = diagnostics->arena};
    Buffer padded = {.arena = diagnostics->arena};
    buffer_add(&padded, text_of(text));
    const Target target = {.isa = isa, .mode = mode, .pointer_size = mode.address_size};
    return assemble(&sources, sources_add(&sources, "line", buffer_text(&padded)), &target,
                    &options, diagnostics, assembly);
}

bool instruction_at(const Assembly *assembly, size_t offset, Instruction *instruction,
                    Encoding *encoding)
{
    const Section *section = assembly->sections.items;
    EACH (const Item, item, section->items) {
        if (item->offset != offset || item->kind != ITEM_INSTRUCTION)
            continue;
        *instruction = instruction_copy(item->instruction);
        *encoding = (Encoding){.size = (uint8_t)item->size};
        memcpy(encoding->bytes, section->bytes + offset, item->size);
        return true;
    }
    return false;
}

bool assemble_line(Diagnostics *diagnostics, const Isa *isa, Mode mode, const char *line,
                   Instruction *instruction, Encoding *encoding)
{
    Assembly assembly;
    return assemble_text(diagnostics, isa, mode, line, &assembly) &&
           instruction_at(&assembly, 0, instruction, encoding);
}

const char *printed(Arena *arena, const Isa *isa, const Mode *mode, const Instruction *instruction)
{
    Buffer text = {.arena = arena};
    isa->print(mode, instruction, &text);
    return buffer_text(&text).start;
}

const char *in_hex(Arena *arena, const uint8_t *bytes, size_t size)
{
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < size; i++)
        buffer_format(&text, "%s%02x", i ? " " : "", bytes[i]);
    return buffer_text(&text).start;
}

const char *assembly_in_hex(Arena *arena, const Assembly *assembly)
{
    return in_hex(arena, assembly->sections.items->bytes, assembly->sections.items->size);
}
