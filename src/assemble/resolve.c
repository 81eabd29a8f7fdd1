/* The last step: opens each gap to the size that layout gave it and writes it, and then fills in
 * the fields that waited for symbols. */
#include "assemble/assembler.h"

#include "base/spelling.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SUGGESTION_LIMIT = 100 /* each one looks at every symbol */
};

static const char *suggest_symbol(Assembler *assembler, Text name)
{
    if (assembler->diagnostics->list.count - assembler->first_diagnostic >= SUGGESTION_LIMIT)
        return "";
    Suggestion suggestion = {.written = name};
    const Symbol *nearest = NULL;
    EACH (Symbol *, each, assembler->assembly->symbols.all) {
        const Symbol *symbol = *each;
        if (symbol->kind == SYMBOL_UNDEFINED || symbol->is_numeric || text_is(symbol->name, "."))
            continue;
        if (suggestion_is_nearer(&suggestion, symbol->name))
            nearest = symbol;
    }
    suggestion.nearest = nearest ? text_copy(assembler->arena, nearest->name) : NULL;
    return suggestion_phrase(assembler->arena, &suggestion);
}

/* Whether other text, or a linker, may supply what this section lacks. */
static bool is_open(const Assembler *assembler, const SectionDraft *draft)
{
    return assembler->options->is_fragment || !draft->section.is_loaded;
}

/* Returns whether an evaluation has a result, and reports it if that is a mistake. */
static bool accept_value(Assembler *assembler, const SectionDraft *draft, const char *failure,
                         const Value *value, Span span)
{
    if (value->is_too_large) {
        assembler->has_stopped = true; /* each further use would take as long to refuse */
        return diagnose_as(assembler->diagnostics, DIAGNOSTIC_UNSUPPORTED, span, "%s", failure);
    }
    const Symbol *undefined = value->undefined;
    bool is_nowhere = undefined && undefined->is_numeric && assembler->options->keeps_relocations;
    if (undefined && is_open(assembler, draft) && !is_nowhere)
        return false;
    if (undefined && undefined->is_numeric)
        return diagnose(assembler->diagnostics, span, "there is no label '%.*s:' in that direction",
                        TEXT_ARGUMENTS(undefined->name));
    if (undefined)
        return diagnose(assembler->diagnostics, span, "'%.*s' is not defined%s",
                        TEXT_ARGUMENTS(undefined->name),
                        suggest_symbol(assembler, undefined->name));
    return !failure || diagnose(assembler->diagnostics, span, "%s", failure);
}

/* The same for a value that no linker can supply. */
static bool accept_own_value(Assembler *assembler, const SectionDraft *draft, Span span,
                             const char *failure, const Value *value)
{
    if (value->undefined && !value->undefined->is_numeric && assembler->options->keeps_relocations)
        return diagnose(assembler->diagnostics, span, "'%.*s' must be defined in this function",
                        TEXT_ARGUMENTS(value->undefined->name));
    return accept_value(assembler, draft, failure, value, span);
}

static uint64_t address_of(const Assembler *assembler, const Symbol *label)
{
    const SectionDraft *draft = assembler->drafts.items[label->position.anchor->section];
    return draft->section.address + label_offset(label);
}

/* The number for a field at `offset`. False if it is to stay zero. */
static bool find_number(Assembler *assembler, const SectionDraft *draft, const Fixup *fixup,
                        uint64_t offset, int64_t *result)
{
    Value value;
    const char *failure = expression_evaluate(fixup->value, &value);
    if (!accept_value(assembler, draft, failure, &value, fixup->span))
        return false;
    if (is_open(assembler, draft)) {
        bool is_near = value.plus && value.plus->position.anchor->section == draft->index;
        is_near &= !(fixup->is_paged && assembler->options->keeps_relocations);
        if (value.minus || needs_linker(&value) || (fixup->is_relative ? !is_near : !!value.plus))
            return false;
    } else if (needs_linker(&value)) {
        return diagnose_as(assembler->diagnostics, DIAGNOSTIC_UNSUPPORTED, fixup->span,
                           "'@%.*s' needs a linker, and flat bytes have no relocations",
                           TEXT_ARGUMENTS(value.specifier));
    }
    uint64_t number = (uint64_t)value.number;
    number += value.plus ? address_of(assembler, value.plus) : 0;
    number -= value.minus ? address_of(assembler, value.minus) : 0;
    number -= fixup->is_relative ? draft->section.address + offset : 0;
    *result = (int64_t)number;
    return true;
}

static uint64_t patch_offset(const Patch *patch)
{
    return patch->position.anchor->offset + patch->position.offset;
}

static int compare_with_patch(const void *offset, const void *patch)
{
    uint64_t wanted = *(const uint64_t *)offset;
    return (wanted > patch_offset(patch)) - (wanted < patch_offset(patch));
}

static bool find_paired_number(Assembler *assembler, const SectionDraft *draft, const Fixup *fixup,
                               int64_t *result)
{
    Value value;
    const char *failure = expression_evaluate(fixup->value, &value);
    if (!accept_own_value(assembler, draft, fixup->span, failure, &value))
        return false;
    const Patch *partner = NULL;
    uint64_t offset = 0;
    if (value.plus && !value.minus) {
        draft = assembler->drafts.items[value.plus->position.anchor->section];
        offset = label_offset(value.plus);
        if (draft->patches.count)
            partner = bsearch(&offset, draft->patches.items, draft->patches.count, sizeof *partner,
                              compare_with_patch);
    }
    if (!partner || !partner->fixup.is_relative)
        return diagnose(assembler->diagnostics, fixup->span,
                        "this must be the label of the instruction that has the upper part");
    Fixup whole = partner->fixup;
    whole.value.constant = (int64_t)((uint64_t)whole.value.constant + (uint64_t)value.number);
    /* The partner reports its own mistakes. */
    size_t reported = assembler->diagnostics->list.count;
    bool is_found = find_number(assembler, draft, &whole, offset, result);
    if (!assembler->has_stopped)
        assembler->diagnostics->list.count = reported;
    return is_found;
}

static void apply_patch(Assembler *assembler, SectionDraft *draft, const Fixup *fixup,
                        uint64_t offset, size_t data_size)
{
    if (assembler->has_stopped)
        return;
    uint8_t *bytes = draft->bytes.items + offset;
    int64_t number = 0;
    size_t reported = assembler->diagnostics->list.count;
    if (fixup->is_paired ? !find_paired_number(assembler, draft, fixup, &number)
                         : !find_number(assembler, draft, fixup, offset, &number)) {
        if (assembler->options->keeps_relocations && assembler->diagnostics->list.count == reported)
            keep_relocation(assembler, draft,
                            (Relocation){offset, *fixup, .data_size = (uint8_t)data_size});
        return;
    }
    if (data_size) {
        check_integer(assembler, number, data_size, fixup->span);
        store_integer(bytes, (uint64_t)number, data_size);
    } else if (!assembler->isa->patch(fixup, number, draft->section.address + offset, bytes)) {
        diagnose(assembler->diagnostics, fixup->span,
                 fixup->is_relative ? "the target is %" PRId64 " bytes away, which is out of reach"
                                    : "%" PRId64 " does not fit in this instruction",
                 number);
    }
}

static void write_branch(Assembler *assembler, SectionDraft *draft, const Gap *gap, uint64_t start)
{
    if (gap->has_code) {
        memcpy(draft->bytes.items + start, gap->code, gap->size);
        apply_patch(assembler, draft, &gap->fixup, start, 0);
        return;
    }
    Encoding encoding;
    if (!encode_branch(assembler, gap, &encoding)) {
        memset(draft->bytes.items + start, 0, gap->size);
        return;
    }
    memcpy(draft->bytes.items + start, encoding.bytes, gap->size);
    for (size_t i = 0; i < encoding.fixup_count; i++)
        apply_patch(assembler, draft, &encoding.fixups[i], start, 0);
}

static uint64_t gap_start(const Gap *gap)
{
    return gap->after.offset - gap->size;
}

static bool is_filled(const Gap *gap)
{
    return gap->kind != GAP_START && gap->kind != GAP_BRANCH;
}

/* Reports the sizes that layout had to leave out. False if the section is past the limit. */
static bool check_gaps(Assembler *assembler, const SectionDraft *draft)
{
    EACH (Gap *, each, draft->gaps) {
        const Gap *gap = *each;
        Value amount;
        if (is_filled(gap) &&
            accept_own_value(assembler, draft, gap->span, evaluate_amount(gap, &amount), &amount))
            accept_gap_size(assembler, gap, gap_size(gap, gap_start(gap), amount.number));
        if (assembler->has_stopped)
            return false;
    }
    return true;
}

/* Works from the end, so that the bytes move up in place. */
static void open_gaps(Assembler *assembler, SectionDraft *draft)
{
    size_t end = draft->bytes.count;
    RESERVE(assembler->arena, &draft->bytes, draft->section.size - end + MAX_INSTRUCTION_SIZE);
    draft->bytes.count = draft->section.size;
    for (size_t i = draft->gaps.count; i-- > 1;) {
        const Gap *gap = draft->gaps.items[i];
        memmove(draft->bytes.items + gap->after.offset, draft->bytes.items + gap->at,
                end - gap->at);
        end = gap->at;
    }
}

static void write_section(Assembler *assembler, SectionDraft *draft)
{
    open_gaps(assembler, draft);
    EACH (Gap *, each, draft->gaps) {
        const Gap *gap = *each;
        Value amount;
        if (gap->kind == GAP_BRANCH)
            write_branch(assembler, draft, gap, gap_start(gap));
        else if (is_filled(gap))
            write_gap(assembler, gap, evaluate_amount(gap, &amount) ? 0 : amount.number,
                      draft->bytes.items + gap_start(gap));
    }
    EACH (Patch, patch, draft->patches)
        apply_patch(assembler, draft, &patch->fixup, patch_offset(patch), patch->data_size);
    draft->section.bytes = draft->bytes.items;
}

static void check_blank(Assembler *assembler, const SectionDraft *draft)
{
    size_t i = 0;
    while (i < draft->bytes.count && !draft->bytes.items[i])
        i++;
    if (i < draft->bytes.count)
        diagnose(assembler->diagnostics, draft->span,
                 "'%.*s' can hold only zeros, and its byte %zu is not one",
                 TEXT_ARGUMENTS(draft->section.name), i);
}

static void place_items(SectionDraft *draft)
{
    size_t kept = 0;
    for (size_t i = 0; i < draft->section.items.count; i++) {
        Item *item = &draft->section.items.items[i];
        ItemPlace place = draft->item_places.items[i];
        item->offset += place.anchor->offset;
        item->size = place.gap ? place.gap->size : item->size;
        if (item->size)
            draft->section.items.items[kept++] = *item;
    }
    draft->section.items.count = kept;
}

/* Sets the size and the address. `end` is where the sections before it end, from the origin. */
static bool place_section(Assembler *assembler, SectionDraft *draft, uint64_t *end)
{
    const Gap *last = draft->gaps.count ? draft->gaps.items[draft->gaps.count - 1] : NULL;
    uint64_t size = last ? last->after.offset + draft->bytes.count - last->at : 0;
    if (!is_open(assembler, draft)) {
        uint64_t padding = size ? (0 - *end) & (draft->alignment - 1) : 0;
        if (!accept_gap_size(assembler, &(Gap){.span = draft->span}, (int64_t)padding))
            return false;
        draft->section.address = assembler->options->origin + *end + padding;
        *end += padding + size;
    }
    draft->section.size = size;
    return true;
}

bool resolve(Assembler *assembler)
{
    uint64_t end = 0;
    EACH (SectionDraft *, draft, assembler->drafts)
        if (!check_gaps(assembler, *draft) || !place_section(assembler, *draft, &end))
            return false;
    EACH (SectionDraft *, draft, assembler->drafts) {
        write_section(assembler, *draft);
        place_items(*draft);
        finish_relocations(*draft);
        if ((*draft)->is_blank)
            check_blank(assembler, *draft);
    }
    return true;
}
