/* Adds to the draft of the current section: bytes, the fields among them that wait for a symbol,
 * gaps, and, if they are wanted, the items that say what made them. */
#include "assemble/assembler.h"

static Gap *link_gap(Assembler *assembler, SectionDraft *draft, Gap *gap)
{
    gap->after.section = draft->index;
    gap->at = (uint32_t)draft->bytes.count;
    PUSH(assembler->arena, &draft->gaps, gap);
    draft->last_gap = gap;
    return gap;
}

SectionDraft *add_draft(Assembler *assembler, Section section)
{
    SectionDraft *draft = NEW(assembler->arena, SectionDraft);
    draft->section = section;
    draft->index = (uint32_t)assembler->drafts.count;
    draft->alignment = 1;
    draft->first = draft;
    link_gap(assembler, draft, NEW(assembler->arena, Gap))->kind = GAP_START;
    PUSH(assembler->arena, &assembler->drafts, draft);
    return draft;
}

/* Gaps share one copy for as long as the mode stays the same. */
static const Mode *keep_mode(Assembler *assembler, const Mode *mode)
{
    if (!assembler->kept_mode || !same_mode(assembler->kept_mode, mode))
        assembler->kept_mode = arena_copy(assembler->arena, mode, 1, sizeof *mode);
    return assembler->kept_mode;
}

/* Records an item that starts at `start` and is either `gap` or the bytes added since. */
static void add_item(Assembler *assembler, Item item, Position start, const Gap *gap)
{
    SectionDraft *draft = assembler->section.current;
    long limit = assembler->options->is_fragment ? FRAGMENT_ITEM_LIMIT : ITEM_LIMIT;
    if (++assembler->item_count > (size_t)limit)
        refuse(assembler, item.span, "too many instructions and values to list", limit);
    item.offset = start.offset;
    item.size = gap ? 0 : current_position(assembler).offset - start.offset;
    /* The last literals come after every statement. */
    item.statement = assembler->scanner.passage ? statement_span(assembler) : item.span;
    PUSH(assembler->arena, &draft->section.items, item);
    PUSH(assembler->arena, &draft->item_places, (ItemPlace){start.anchor, gap});
}

/* Room for `size` more bytes, which the caller fills. */
static uint8_t *extend(Assembler *assembler, size_t size)
{
    SectionDraft *draft = assembler->section.current;
    RESERVE(assembler->arena, &draft->bytes, size + 1);
    draft->bytes.count += size;
    return draft->bytes.items + draft->bytes.count - size;
}

static size_t instruction_size(const Instruction *instruction)
{
    return offsetof(Instruction, operands) + instruction->operand_count * sizeof(Operand);
}

Instruction *copy_instruction(Instruction *to, const Instruction *from)
{
    return memcpy(to, from, instruction_size(from));
}

static const Fixup *widening_fixup(const Encoding *encoding)
{
    for (size_t i = 0; i < encoding->fixup_count; i++)
        if (encoding->fixups[i].can_widen)
            return &encoding->fixups[i];
    return NULL;
}

void set_branch_encoding(Gap *gap, const Encoding *encoding)
{
    gap->size = encoding->size;
    gap->has_code = encoding->fixup_count == 1 && encoding->size <= sizeof gap->code;
    memcpy(gap->code, encoding->bytes, sizeof gap->code);
    const Fixup *fixup = gap->has_code ? encoding->fixups : widening_fixup(encoding);
    if (fixup)
        gap->fixup = *fixup;
}

/* An item shares the gap's instruction, whose form changes as it widens. */
static Gap *add_branch(Assembler *assembler, const Mode *mode, const Instruction *instruction,
                       const Encoding *encoding)
{
    Gap *gap = link_gap(assembler, assembler->section.current, NEW(assembler->arena, Gap));
    gap->kind = GAP_BRANCH;
    gap->span = statement_span(assembler);
    gap->mode = keep_mode(assembler, mode);
    set_branch_encoding(gap, encoding);
    gap->instruction =
        assembler->options->keeps_items
            ? copy_instruction(NEW(assembler->arena, Instruction), instruction)
            : arena_copy(assembler->arena, instruction, 1, instruction_size(instruction));
    return gap;
}

static OUT_OF_LINE void add_instruction_item(Assembler *assembler, const Mode *mode,
                                             const Instruction *instruction,
                                             const Encoding *encoding, Position start,
                                             const Gap *gap)
{
    Span span = statement_span(assembler);
    Instruction *kept = NULL;
    if (!encoding->is_data)
        kept = gap ? gap->instruction
                   : copy_instruction(NEW(assembler->arena, Instruction), instruction);
    ItemKind kind = encoding->is_data ? ITEM_DATA : ITEM_INSTRUCTION;
    Item item = {kind, .is_code = true, .span = span, .mode = *mode, .instruction = kept};
    /* Whoever decodes such data needs the symbol, unless the bytes say more, as for `.+8`. */
    const Fixup *fixup = encoding->is_data && encoding->fixup_count ? encoding->fixups : NULL;
    if (fixup && !(fixup->is_relative && fixup->value.constant))
        item.value = fixup->value;
    add_item(assembler, item, start, gap);
}

void record_instruction(Assembler *assembler, const Mode *mode, const Instruction *instruction,
                        Encoding *encoding)
{
    SectionDraft *draft = assembler->section.current;
    if (encoding->fixup_count && encoding->fixups[0].literal_size)
        encoding->fixups[0].value = add_literal(assembler, &encoding->fixups[0]);
    Position start = current_position(assembler);
    Gap *gap = NULL;
    if (widening_fixup(encoding)) {
        gap = add_branch(assembler, mode, instruction, encoding);
    } else {
        for (size_t i = 0; i < encoding->fixup_count; i++)
            PUSH(assembler->arena, &draft->patches, (Patch){start, encoding->fixups[i], 0});
        RESERVE(assembler->arena, &draft->bytes, sizeof encoding->bytes);
        memcpy(draft->bytes.items + draft->bytes.count, encoding->bytes, sizeof encoding->bytes);
        draft->bytes.count += encoding->size;
    }
    if (assembler->options->keeps_items)
        add_instruction_item(assembler, mode, instruction, encoding, start, gap);
}

static void add_data_item(Assembler *assembler, Span span, Expression value, Position start)
{
    if (assembler->options->keeps_items)
        add_item(assembler,
                 (Item){ITEM_DATA, .span = span, .mode = assembler->mode, .value = value}, start,
                 NULL);
}

void emit_integer(Assembler *assembler, Expression value, uint8_t size, Span span)
{
    Position start = current_position(assembler);
    if (value.term)
        PUSH(assembler->arena, &assembler->section.current->patches,
             (Patch){start, {.value = value, .span = span}, size});
    else
        check_integer(assembler, value.constant, size, span);
    store_integer(extend(assembler, size), value.term ? 0 : (uint64_t)value.constant, size);
    add_data_item(assembler, span, value, start);
}

void emit_bytes(Assembler *assembler, const void *bytes, size_t size, Span span)
{
    Position start = current_position(assembler);
    if (size)
        memcpy(extend(assembler, size), bytes, size);
    add_data_item(assembler, span, (Expression){0}, start);
}

/* `kept` is NULL if the gap was written at once. */
static void add_gap_item(Assembler *assembler, const Gap *gap, Position start, const Gap *kept)
{
    if (!assembler->options->keeps_items)
        return;
    bool is_padding = gap->kind == GAP_ALIGN || gap->filler.is_nops;
    Item item = {is_padding ? ITEM_PADDING : ITEM_DATA, .span = gap->span, .mode = assembler->mode};
    const Section *section = &assembler->section.current->section;
    item.is_code = gap->filler.is_nops && (!section->items.count ||
                                           section->items.items[section->items.count - 1].is_code);
    add_item(assembler, item, start, kept);
}

void emit_gap(Assembler *assembler, Gap gap)
{
    Position start = current_position(assembler);
    gap.mode = keep_mode(assembler, &assembler->mode);
    Value amount;
    if (gap.kind == GAP_ALIGN || gap.kind == GAP_ORG || !expression_is_known(gap.amount, &amount)) {
        Gap *kept = arena_copy(assembler->arena, &gap, 1, sizeof gap);
        add_gap_item(assembler, &gap, start, link_gap(assembler, assembler->section.current, kept));
        return;
    }
    int64_t size = gap_size(&gap, 0, amount.number);
    if (!accept_gap_size(assembler, &gap, size))
        return;
    gap.size = (uint32_t)size;
    write_gap(assembler, &gap, amount.number, extend(assembler, gap.size));
    add_gap_item(assembler, &gap, start, NULL);
}
