/* The unwind tables of Arm's exception handling ABI, .ARM.exidx and .ARM.extab. An entry describes
 * one state of the frame, and holds up to the next entry. So a function has one for its first
 * call, and another at each call where the state is different. */
#include "base/binary.h"
#include "isa/unwinding.h"
#include "write/object/dwarf.h"
#include "write/object/elf.h"

#include <stdlib.h>

enum {
    RAISE_STACK = 0x00, /* by a few words */
    LOWER_STACK = 0x40,
    POP_FROM_R4 = 0x80,
    STACK_FROM_REGISTER = 0x90,
    FINISH = 0xb0,
    POP_FROM_R0 = 0xb1,
    RAISE_STACK_FAR = 0xb2,
    POP_DOUBLES = 0xc9,
    SHORT_STEP = 0x100, /* the most bytes that the first two move by */
    SHORTEST_FAR_STEP = 0x204,
};

enum {
    WORD = 4,
    DOUBLE = 8,
    STACK_COLUMN = 13,
    FIRST_DOUBLE_COLUMN = 256,
    GROUP_SIZE = 16, /* of the registers that one opcode can pop */
    LOW_GROUP_SIZE = 4,
};

enum {
    CANNOT_UNWIND = 1,
    SHORT_FORM = 0x80, /* the first byte of an entry that holds three opcodes itself */
    LONG_FORM = 0x81,
    SHORT_FORM_LIMIT = 3,
    RELOCATION_PREL31 = 42,
};

typedef struct IndexEntry {
    uint64_t offset;
    bool can_unwind;
    Text opcodes;
} IndexEntry;

typedef ARRAY(IndexEntry) IndexEntries;

static void add_byte(Buffer *opcodes, uint64_t byte)
{
    buffer_add_integer(opcodes, byte, 1);
}

static void move_stack(Buffer *opcodes, int64_t distance)
{
    if (distance >= SHORTEST_FAR_STEP) {
        add_byte(opcodes, RAISE_STACK_FAR);
        buffer_add_uleb(opcodes, (uint64_t)(distance - SHORTEST_FAR_STEP) / WORD);
        return;
    }
    for (int64_t left = llabs(distance); left > 0; left -= SHORT_STEP) {
        uint64_t words = (uint64_t)(left < SHORT_STEP ? left : SHORT_STEP) / WORD;
        add_byte(opcodes, (distance < 0 ? LOWER_STACK : RAISE_STACK) | (words - 1));
    }
}

static int64_t saved_size(const FrameStep *rule)
{
    return rule->column >= FIRST_DOUBLE_COLUMN ? DOUBLE : WORD;
}

static bool is_popped_next(const FrameStep *rule, const FrameStep *next)
{
    if (next->operand != rule->operand + saved_size(rule) || saved_size(next) != saved_size(rule))
        return false;
    return saved_size(rule) == DOUBLE ? next->column == rule->column + 1
                                      : next->column > rule->column;
}

/* Pops as many registers as lie in the order of one push, and returns the last. */
static const FrameStep *pop_run(Buffer *opcodes, const FrameStep *first, const FrameStep *end)
{
    const FrameStep *last = first;
    uint64_t set = BIT(first->column % GROUP_SIZE);
    for (; last + 1 < end && is_popped_next(last, last + 1); last++)
        set |= BIT(last[1].column % GROUP_SIZE);
    if (saved_size(first) == DOUBLE) {
        add_byte(opcodes, POP_DOUBLES);
        add_byte(opcodes, first_bit(set) * GROUP_SIZE + count_bits(set) - 1);
        return last;
    }
    if (set & low_bits(LOW_GROUP_SIZE)) {
        add_byte(opcodes, POP_FROM_R0);
        add_byte(opcodes, set & low_bits(LOW_GROUP_SIZE));
    }
    set >>= LOW_GROUP_SIZE;
    if (set) {
        add_byte(opcodes, POP_FROM_R4 | set >> 8);
        add_byte(opcodes, set);
    }
    return last;
}

static int compare_places(const void *first, const void *second)
{
    const FrameStep *a = first;
    const FrameStep *b = second;
    return (a->operand > b->operand) - (a->operand < b->operand);
}

static bool is_expressible(const FrameRow *row, const FrameSteps *rules)
{
    EACH (const FrameStep, rule, *rules)
        if (rule->operation != FRAME_SAVED || rule->column >= FIRST_DOUBLE_COLUMN + GROUP_SIZE)
            return false;
    return row->distance % WORD == 0;
}

static IndexEntry describe_row(const Object *object, const FrameRow *row)
{
    FrameSteps rules = frame_rules(object, row);
    if (!is_expressible(row, &rules))
        return (IndexEntry){0};
    if (rules.count)
        qsort(rules.items, rules.count, sizeof *rules.items, compare_places);
    Buffer opcodes = {.arena = object->arena};
    int base = dwarf_number(object->target, row->base);
    if (base != STACK_COLUMN)
        add_byte(&opcodes, STACK_FROM_REGISTER | (unsigned)base);
    int64_t position = -row->distance;
    EACH (const FrameStep, rule, rules) {
        move_stack(&opcodes, rule->operand - position);
        rule = pop_run(&opcodes, rule, rules.items + rules.count);
        position = rule->operand + saved_size(rule);
    }
    move_stack(&opcodes, -position);
    return (IndexEntry){.can_unwind = true, .opcodes = buffer_text(&opcodes)};
}

static bool is_call(const Object *object, const Item *item)
{
    if (item->kind != ITEM_INSTRUCTION || !item->instruction->form)
        return false;
    Effects effects = {.arena = object->arena};
    object->target->isa->effects(&item->mode, item->instruction, &effects);
    return effects.flow == FLOW_CALL;
}

static IndexEntries find_entries(const Object *object, const ObjectFunction *function)
{
    IndexEntries entries = {0};
    EACH (const Item, item, function_code(function)->items) {
        if (!function->frame.count || !is_call(object, item))
            continue;
        const FrameRow *row = frame_row_at(&function->frame, item->offset);
        IndexEntry entry = describe_row(object, row);
        const IndexEntry *last = entries.count ? &entries.items[entries.count - 1] : NULL;
        if (last && last->can_unwind == entry.can_unwind &&
            text_equal(last->opcodes, entry.opcodes))
            continue;
        if (!entry.can_unwind && row->base.file)
            diagnose_as(object->diagnostics, DIAGNOSTIC_DOUBTFUL, item->statement,
                        "no exception can pass through this call: Arm's unwind tables can only "
                        "describe registers that are saved on the stack");
        entry.offset = last ? item->offset : 0;
        PUSH(object->arena, &entries, entry);
    }
    if (!entries.count)
        PUSH(object->arena, &entries,
             function->frame.count == 1 ? describe_row(object, function->frame.items)
                                        : (IndexEntry){0});
    return entries;
}

/* Each word holds its first byte in its top bits. */
static void add_words(Buffer *table, Text bytes)
{
    for (size_t first = 0; first < bytes.length; first += WORD)
        for (size_t i = first + WORD; i-- > first;)
            add_byte(table, i < bytes.length ? (uint8_t)bytes.start[i] : FINISH);
}

static void add_distance(Object *object, ObjectSection *from, const ObjectSection *to,
                         uint64_t offset)
{
    NativeRelocation native = {from->bytes.bytes.count, .type = RELOCATION_PREL31};
    PUSH(object->arena, &from->relocations, (ObjectRelocation){native, .symbol = to->symbol});
    buffer_add_integer(&from->bytes, offset, WORD);
}

static const char *table_name(const Object *object, const char *stem, const ObjectSection *code)
{
    bool is_usual = strcmp(code->name, object->format->code_section) == 0;
    return format_text(object->arena, "%s%s", stem, is_usual ? "" : code->name);
}

static void add_description(Object *object, const IndexEntry *entry, ObjectSection *index,
                            ObjectSection *table)
{
    if (!entry->can_unwind) {
        buffer_add_integer(&index->bytes, CANNOT_UNWIND, WORD);
        return;
    }
    bool is_short = entry->opcodes.length <= SHORT_FORM_LIMIT;
    Buffer bytes = {.arena = object->arena};
    add_byte(&bytes, is_short ? SHORT_FORM : LONG_FORM);
    if (!is_short)
        add_byte(&bytes, (entry->opcodes.length + 1) / WORD); /* the words after the first */
    buffer_add(&bytes, entry->opcodes);
    if (is_short) {
        add_words(&index->bytes, buffer_text(&bytes));
        return;
    }
    add_distance(object, index, table, table->bytes.bytes.count);
    add_words(&table->bytes, buffer_text(&bytes));
    buffer_add_zeros(&table->bytes, WORD); /* ends an empty list of handlers */
}

/* The routines that read these forms come with every unwinder. They are not named here, so that a
 * program with no unwinder links without one. */
void add_unwind_index(ElfFile *file, const ObjectSection *code)
{
    Object *object = file->object;
    ObjectSection *table = add_elf_section(file, table_name(object, ".ARM.extab", code),
                                           ELF_PROGRAM_BITS, ELF_ALLOCATED, WORD)
                               ->contents;
    ElfSection *index =
        add_elf_section(file, table_name(object, ".ARM.exidx", code), ELF_UNWIND_INDEX,
                        ELF_ALLOCATED | ELF_ORDERED_AS_LINK, WORD);
    index->link = code;
    EACH (ObjectSymbol *, function, object->functions) {
        if ((*function)->section != code)
            continue;
        IndexEntries entries = find_entries(object, (*function)->function);
        EACH (const IndexEntry, entry, entries) {
            add_distance(object, index->contents, code, (*function)->offset + entry->offset);
            add_description(object, entry, index->contents, table);
        }
    }
}

static const char *entry_directive(Arena *arena, const IndexEntry *entry)
{
    if (!entry->can_unwind)
        return ".cantunwind";
    Buffer line = {.arena = arena};
    buffer_format(&line, ".unwind_raw 0");
    for (size_t i = 0; i < entry->opcodes.length; i++)
        buffer_format(&line, ", 0x%02x", (uint8_t)entry->opcodes.start[i]);
    if (!entry->opcodes.length)
        buffer_format(&line, ", 0x%02x", FINISH);
    return buffer_text(&line).start;
}

/* An assembler does name the entry's routine. GNU as drops a weak symbol that only it uses. */
static void weaken_routine(Arena *arena, const IndexEntry *entry, Annotations *lines)
{
    const char *routine =
        format_text(arena, "__aeabi_unwind_cpp_pr%d", entry->opcodes.length > SHORT_FORM_LIMIT);
    PUSH(arena, lines, (Annotation){entry->offset, format_text(arena, ".weak %s", routine)});
    PUSH(arena, lines,
         (Annotation){entry->offset, format_text(arena, ".reloc ., R_ARM_NONE, %s", routine)});
}

Annotations unwind_index_annotations(const Object *object)
{
    const ObjectFunction *function = object->functions.items[0]->function;
    Arena *arena = object->arena;
    Annotations lines = {0};
    IndexEntries entries = find_entries(object, function);
    EACH (const IndexEntry, entry, entries) {
        if (entry != entries.items)
            PUSH(arena, &lines, (Annotation){entry->offset, ".fnend"});
        if (entry->can_unwind)
            weaken_routine(arena, entry, &lines);
        PUSH(arena, &lines, (Annotation){entry->offset, ".fnstart"});
        PUSH(arena, &lines, (Annotation){entry->offset, entry_directive(arena, entry)});
    }
    PUSH(arena, &lines, (Annotation){function_code(function)->size, ".fnend"});
    return lines;
}
