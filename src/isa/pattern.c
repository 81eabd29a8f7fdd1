#include "isa/pattern.h"

#include "isa/mistakes.h"

uint32_t get_number(const Coding *coding, const Slot *slot)
{
    uint32_t number = 0;
    for (size_t i = 0; i < MAX_SLOT_FIELDS && slot->fields[i]; i++)
        number = (uint32_t)((uint64_t)number << slot->field_widths[i]) |
                 extract_bits(slot->fields[i], coding->word);
    return number;
}

/* An instruction with other values in one operand. */
typedef struct Variation {
    const PatternSet *set;
    Coding *coding;
    const uint64_t *classes;
    Operand *operand;
} Variation;

static bool accepts_value(void *context, int64_t value)
{
    const Variation *variation = context;
    int64_t written = variation->operand->value.constant;
    variation->operand->value.constant = value;
    bool is_accepted = pattern_find(variation->set, variation->coding, variation->classes);
    variation->operand->value.constant = written;
    return is_accepted;
}

static bool refuse_operand(Variation variation, const char *objection, Diagnostics *diagnostics)
{
    const Table *table = variation.set->table;
    const Instruction *instruction = variation.coding->instruction;
    const Operand *operand = variation.operand;
    bool has_range = strstr(objection, OUT_OF_RANGE) && !operand->value.term &&
                     (operand->kind == OPERAND_IMMEDIATE || operand->kind == OPERAND_MEMORY);
    return diagnose(diagnostics, operand->span, "operand %td of '%s' %s%s",
                    operand - instruction->operands + 1,
                    table_mnemonic(table, instruction->mnemonic), objection,
                    has_range ? probe_range(diagnostics->arena, accepts_value, &variation)
                              : suggest_operand(diagnostics->arena, table, instruction));
}

/* A missing feature is the best explanation, then the objection that came latest in a form. Among
 * equals the last form wins, as it is usually the most general. */
bool pattern_explain(const PatternSet *set, Coding *coding, const uint64_t *classes,
                     Diagnostics *diagnostics)
{
    const Table *table = set->table;
    const Instruction *instruction = coding->instruction;
    const Mnemonic *mnemonic = &table->mnemonics[instruction->mnemonic];
    const char *name = table_mnemonic(table, instruction->mnemonic);
    if (diagnostics->is_wordless)
        return diagnose(diagnostics, instruction->span, "no form suits");
    const char *nearest = NULL;
    const char *unsuited = NULL;
    const Form *lacking = NULL; /* the longest, as a short form is only a saving */
    size_t furthest = 0;
    FormList forms = {.text.arena = diagnostics->arena};
    for (size_t i = 0; i < mnemonic->form_count; i++) {
        const Form *form = &table->forms[mnemonic->first_form + i];
        if (!set->has_form(coding->mode, form))
            continue;
        form_list_add(&forms, table, form, false);
        if (!takes_classes(table, form, instruction->operand_count, classes))
            continue;
        const char *objection = pattern_start(set, coding, form);
        if (objection) {
            unsuited = objection;
            continue;
        }
        size_t accepted;
        objection = pattern_try(set, coding, form, &accepted);
        if (!objection && (!lacking || form->pattern_size > lacking->pattern_size))
            lacking = form;
        if (accepted >= furthest) {
            furthest = accepted;
            nearest = objection;
        }
    }
    if (lacking)
        return diagnose(diagnostics, instruction->span, "'%s' needs the %s extension", name,
                        table->text +
                            table->features[missing_feature(lacking, &coding->mode->features)]);
    if (nearest && furthest < instruction->operand_count)
        return refuse_operand(
            (Variation){set, coding, classes, &coding->instruction->operands[furthest]}, nearest,
            diagnostics);
    if (nearest || unsuited)
        return diagnose(diagnostics, instruction->span, "'%s' %s", name,
                        nearest ? nearest : unsuited);
    if (!forms.seen.count)
        return diagnose(diagnostics, instruction->span, "'%s' does not exist on this target", name);
    return diagnose(
        diagnostics, instruction->span, "'%s' does not take these operands; it takes %s%s", name,
        buffer_text(&forms.text).start, suggest_operand(diagnostics->arena, table, instruction));
}

bool pattern_decode_as(const PatternSet *set, Coding *coding, const Form *form)
{
    if ((coding->word & form->pattern_mask) != form->pattern || !set->has_form(coding->mode, form))
        return false;
    Instruction *instruction = coding->instruction;
    *instruction = (Instruction){form, form->mnemonic, .operand_count = form->operand_count};
    coding->form = form;
    for (size_t i = 0; i < form->operand_count; i++) {
        const Slot *slot = &set->table->slots[form->operands + i];
        if (set->codecs[slot->codec].decode(coding, slot, &instruction->operands[i]))
            return false;
    }
    return !set->finish_decoding || !set->finish_decoding(coding);
}

/* Without its extension, a hint is the instruction whose bits it borrows. */
static unsigned rank_of(const Mode *mode, const Form *form)
{
    unsigned most_bits = 8 * sizeof form->pattern_mask;
    return count_bits(form->pattern_mask) +
           (missing_feature(form, &mode->features) ? 0 : most_bits);
}

bool pattern_decode(const PatternSet *set, Coding *coding, size_t size)
{
    const Form *best = NULL;
    const Form *end = set->table->forms + set->table->form_count;
    for (const Form *form = set->table->forms; form < end; form++)
        if ((coding->word & form->pattern_mask) == form->pattern && form->pattern_size == size &&
            !form->is_pseudo &&
            (!best || rank_of(coding->mode, form) > rank_of(coding->mode, best)) &&
            pattern_decode_as(set, coding, form))
            best = form;
    return best && pattern_decode_as(set, coding, best);
}
