/* Drafts a stencil for each form that could take an instruction's operands, and joins them. */
#include "isa/pattern_stencil.h"

#include <inttypes.h>

enum {
    REGISTER_COUNT = 32,
    MOST_BASELINE = 90, /* each codec takes some number from zero to this */
};

/* One operand under one form's codec. */
typedef struct DraftAttempt {
    Stenciller *stenciller;
    const Form *form;
    size_t operand;
    const Unknown *unknown; /* the one that varies */
    Encoding encoding;
} DraftAttempt;

/* Gives the bits that the operand changes in the pattern. Only a label may leave a fixup. */
static bool encode_operand(DraftAttempt *attempt, uint32_t *bits)
{
    Stenciller *stenciller = attempt->stenciller;
    const PatternSet *set = stenciller->rules->patterns;
    const Slot *slot = &set->table->slots[attempt->form->operands + attempt->operand];
    const Operand *operand = &stenciller->instruction.operands[attempt->operand];
    Coding coding = {&stenciller->mode, &stenciller->instruction, &attempt->encoding, attempt->form,
                     attempt->form->pattern};
    attempt->encoding.fixup_count = 0;
    const char *objection = set->codecs[slot->codec].encode(&coding, slot, operand);
    *bits = coding.word ^ attempt->form->pattern;
    return !objection && !attempt->encoding.fixup_count == !operand->value.term;
}

static bool try_value(void *context, int64_t value, uint32_t *word)
{
    DraftAttempt *attempt = context;
    set_unknown(attempt->stenciller, attempt->unknown, value);
    return encode_operand(attempt, word);
}

/* Looks for a register and a number with which the operand can be encoded, and leaves them in it.
 */
static bool find_baseline(DraftAttempt *attempt, uint32_t *bits)
{
    Stenciller *stenciller = attempt->stenciller;
    const Unknown *reg = find_unknown(stenciller, attempt->operand, PART_REGISTER);
    const Unknown *number = find_unknown(stenciller, attempt->operand, PART_VALUE);
    number = number ? number : find_unknown(stenciller, attempt->operand, PART_SCALE);
    for (unsigned step = 0; step < (reg ? REGISTER_COUNT : 1); step++) {
        if (reg)
            set_unknown(stenciller, reg, (reg->witness.number + step) % REGISTER_COUNT);
        for (int64_t value = 0; value <= (number ? MOST_BASELINE : 0); value++) {
            if (number)
                set_unknown(stenciller, number, value);
            if (encode_operand(attempt, bits))
                return true;
        }
    }
    return false;
}

static int64_t value_of(const Operand *operand, OperandPart part)
{
    switch (part) {
    case PART_VALUE:
        return operand->value.constant;
    case PART_SCALE:
        return operand->scale;
    default:
        return part == PART_INDEX ? operand->index.number : operand->reg.number;
    }
}

static bool draft_unknown(DraftAttempt attempt, StencilDraft *draft)
{
    Stenciller *stenciller = attempt.stenciller;
    const Unknown *unknown = attempt.unknown;
    int64_t baseline = value_of(&stenciller->instruction.operands[attempt.operand], unknown->part);
    Trial trial = {try_value, &attempt, unknown->hole->kind == HOLE_REGISTER};
    Fit fit;
    bool fits = fit_trial(stenciller->arena, trial, &fit);
    set_unknown(stenciller, unknown, baseline);
    if (fits) {
        require_domain(stenciller, &draft->rules, unknown, &fit.domain);
        add_runs(stenciller, &draft->rules, &draft->chunk, unknown, &fit, baseline);
    }
    return fits;
}

bool draft_by_trial(Stenciller *stenciller, StencilDraft *draft, size_t operand)
{
    DraftAttempt attempt = {stenciller, draft->form, .operand = operand};
    uint32_t bits;
    if (!find_baseline(&attempt, &bits))
        return false;
    draft->chunk.bytes ^= bits;
    if (attempt.encoding.fixup_count) {
        draft->fixup = attempt.encoding.fixups[0];
        draft->chunk.link = stenciller->label;
        draft->chunk.link_addend = draft->fixup.value.constant;
    }
    EACH (const Unknown, unknown, stenciller->unknowns) {
        attempt.unknown = unknown;
        if (unknown->operand == operand && unknown->part != PART_MEMBER &&
            !draft_unknown(attempt, draft))
            return false;
    }
    return true;
}

static bool draft_operands(Stenciller *stenciller, StencilDraft *draft)
{
    for (size_t i = 0; i < draft->form->operand_count; i++) {
        Handling handling = stenciller->rules->draft_operand(stenciller, draft, i);
        if (handling == HANDLING_REFUSED ||
            (handling == HANDLING_BY_TRIAL && !draft_by_trial(stenciller, draft, i)))
            return false;
    }
    const PatternSet *set = stenciller->rules->patterns;
    Coding coding = {&stenciller->mode, &stenciller->instruction, .form = draft->form};
    if (set->finish_encoding && set->finish_encoding(&coding))
        return false;
    draft->chunk.bytes |= coding.word;
    return true;
}

static bool draft_form(Stenciller *stenciller, const Form *form, StencilDraft *draft)
{
    const PatternSet *set = stenciller->rules->patterns;
    const Instruction written = stenciller->instruction;
    uint64_t classes[MAX_OPERANDS] = NO_OPERANDS;
    for (size_t i = 0; i < written.operand_count; i++)
        classes[i] = stenciller->rules->class_of(&written.operands[i]);
    if (!takes_classes(set->table, form, written.operand_count, classes) ||
        missing_feature(form, &stenciller->mode.features) ||
        !set->has_form(&stenciller->mode, form))
        return false;
    *draft = (StencilDraft){{form->pattern, .size = form->pattern_size}, .form = form};
    bool is_drafted = draft_operands(stenciller, draft);
    stenciller->instruction = written;
    return is_drafted;
}

/* Whether some limit of the rules leaves out all that `wide` does. */
static bool implies_limit(const Stencil *rules, const Limit *wide)
{
    EACH (const Limit, limit, rules->limits)
        if (limit->hole == wide->hole && limit->least >= wide->least && limit->most <= wide->most &&
            limit->zero_bits >= wide->zero_bits && !(wide->refused & ~limit->refused))
            return true;
    return false;
}

static bool implies_demand(const Stencil *rules, const Demand *wanted)
{
    EACH (const Demand, made, rules->demands)
        if (strcmp(made->condition, wanted->condition) == 0)
            return true;
    return false;
}

/* The condition under which values that meet `given` meet `wanted`. Empty if they always do. */
static Text further_condition(Arena *arena, const Stencil *given, const Stencil *wanted)
{
    Buffer text = {.arena = arena};
    EACH (const Limit, limit, wanted->limits)
        if (!implies_limit(given, limit))
            buffer_format(&text, "%s%s", text.bytes.count ? " & " : "",
                          limit_in_c(arena, limit, limit->hole->value));
    EACH (const Demand, made, wanted->demands)
        if (!implies_demand(given, made))
            buffer_format(&text, "%s%s", text.bytes.count ? " & " : "", made->condition);
    return buffer_text(&text);
}

typedef ARRAY(StencilDraft) StencilDrafts;

static bool is_ever_chosen(Arena *arena, const StencilDrafts *earlier, const StencilDraft *draft)
{
    EACH (const StencilDraft, other, *earlier)
        if (!further_condition(arena, &draft->rules, &other->rules).length ||
            other->chunk.size != draft->chunk.size || other->chunk.link)
            return false;
    return true;
}

/* Gives the result the limits and the fields that hold whichever draft is chosen. */
static void take_common(Arena *arena, const StencilDrafts *drafts, StencilDraft *result)
{
    EACH (const StencilDraft, source, *drafts) {
        EACH (const Limit, limit, source->rules.limits) {
            bool is_common = !implies_limit(&result->rules, limit);
            EACH (const StencilDraft, draft, *drafts)
                is_common &= implies_limit(&draft->rules, limit);
            if (is_common)
                PUSH(arena, &result->rules.limits, *limit);
        }
    }
    EACH (const StencilField, field, drafts->items->chunk.fields) {
        StencilField common = *field;
        bool is_common = true;
        EACH (const StencilDraft, draft, *drafts)
            is_common &= chunk_has_field(&draft->chunk, field);
        common.is_clean = false;
        EACH (const Limit, limit, result->rules.limits)
            common.is_clean |= field->is_clean && limit->hole->value == field->value &&
                               !field->from && limit->least >= 0 &&
                               fits_unsigned(limit->most, field->count);
        if (is_common)
            PUSH(arena, &result->chunk.fields, common);
    }
}

/* What a draft's word has beyond the result's. */
static const char *own_bits(Arena *arena, const Chunk *chunk, const Chunk *common)
{
    Buffer text = {.arena = arena};
    buffer_format(&text, "UINT64_C(%#" PRIx64 ")", chunk->bytes ^ common->bytes);
    EACH (const StencilField, field, chunk->fields)
        if (!chunk_has_field(common, field))
            buffer_format(&text, " ^ (((uint64_t)%s >> %u & %#" PRIx64 ") << %u)", field->value,
                          field->from, low_bits(field->count), field->to);
    return buffer_text(&text).start;
}

/* Blames the last hole in which the drafts differ, and lists what it may be. */
static void demand_some_draft(Stenciller *stenciller, const StencilDrafts *drafts,
                              StencilDraft *result, const char *condition)
{
    const Hole *culprit = stenciller->unknowns.items[stenciller->unknowns.count - 1].hole;
    Buffer ranges = {.arena = stenciller->arena};
    EACH (const StencilDraft, draft, *drafts) {
        EACH (const Limit, limit, draft->rules.limits) {
            if (limit->hole != culprit || culprit->kind != HOLE_NUMBER)
                continue;
            buffer_format(&ranges, "%s from %" PRId64 " to %" PRId64,
                          ranges.bytes.count ? ", or" : "must be", limit->least, limit->most);
            if (limit->zero_bits)
                buffer_format(&ranges, " in steps of %" PRIu64, BIT(limit->zero_bits));
        }
    }
    demand(stenciller, &result->rules, culprit,
           ranges.bytes.count ? buffer_text(&ranges).start
                              : "makes operands that no form of the instruction takes",
           "(%s)", condition);
}

static StencilDraft join_drafts(Stenciller *stenciller, const StencilDrafts *drafts)
{
    Arena *arena = stenciller->arena;
    const StencilDraft *last = &drafts->items[drafts->count - 1];
    StencilDraft result = {{last->chunk.bytes, .size = last->chunk.size},
                           .form = drafts->items->form};
    const char *bits = NULL;
    const char *any = "0";
    bool is_total = false;
    take_common(arena, drafts, &result);
    for (size_t i = drafts->count; i-- > 0;) {
        const StencilDraft *draft = &drafts->items[i];
        for (size_t j = 0; j < draft->rules.derived.count; j++)
            PUSH(arena, &result.rules.derived, draft->rules.derived.items[j]);
        Text condition = further_condition(arena, &result.rules, &draft->rules);
        const char *own = own_bits(arena, &draft->chunk, &result.chunk);
        is_total |= !condition.length;
        if (!condition.length) {
            bits = derive(stenciller, &result.rules, "%s", own);
            continue;
        }
        const char *fits = derive(stenciller, &result.rules, "(uint64_t)(%s)", condition.start);
        any = draft == last ? fits : format_text(arena, "%s | %s", fits, any);
        bits = bits ? derive(stenciller, &result.rules, "%s ^ ((%s ^ %s) & (0 - %s))", bits, bits,
                             own, fits)
                    : derive(stenciller, &result.rules, "%s", own);
    }
    if (!is_total)
        demand_some_draft(stenciller, drafts, &result, any);
    PUSH(arena, &result.chunk.fields, (StencilField){bits, 0, 8 * sizeof(uint32_t), 0, true});
    return result;
}

bool draft_instruction(Stenciller *stenciller, StencilDraft *result)
{
    Arena *arena = stenciller->arena;
    const Table *table = stenciller->rules->patterns->table;
    const Mnemonic *mnemonic = &table->mnemonics[stenciller->instruction.mnemonic];
    StencilDrafts drafts = {0};
    for (size_t i = 0; i < mnemonic->form_count; i++) {
        StencilDraft draft;
        if (draft_form(stenciller, &table->forms[mnemonic->first_form + i], &draft) &&
            is_ever_chosen(arena, &drafts, &draft))
            PUSH(arena, &drafts, draft);
    }
    if (!drafts.count)
        return false;
    *result = drafts.count > 1 ? join_drafts(stenciller, &drafts) : drafts.items[0];
    APPEND(arena, &stenciller->stencil->limits, result->rules.limits);
    APPEND(arena, &stenciller->stencil->derived, result->rules.derived);
    APPEND(arena, &stenciller->stencil->demands, result->rules.demands);
    return true;
}
