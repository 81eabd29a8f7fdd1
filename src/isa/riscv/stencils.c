/* RISC-V's stencils: its pickers, its pseudo-instructions and its links.
 *
 * An instruction with no hole is compressed as usual. One with a hole is compressed only under its
 * `c.` name, or as a `short` jump. A conditional branch skips a jump, unless it is `short`. */
#include "isa/riscv/stencils.h"

static const Picker pickers[] = {
    {"X", RISCV_GENERAL, 8, "x10 x11 x12 x13 x14 x15"},
    {"F", RISCV_FLOAT, RISCV_FLOAT_SIZE, "f10 f11 f12 f13 f14 f15"},
    {"V", RISCV_VECTOR, RISCV_VECTOR_SIZE, "v8 v16 v24 v4 v12 v20"},
    {0},
};

static Unknown narrowed(Stenciller *stenciller, Stencil *rules, Unknown number)
{
    if (is_rv32(&stenciller->mode))
        number.value = derive(stenciller, rules, "inlay_riscv_narrow((uint64_t)%s)", number.value);
    return number;
}

/* The twenty bits of c.lui are six with a sign. */
static void draft_short_high(Stenciller *stenciller, StencilDraft *draft, const Unknown *number,
                             const Slot *slot)
{
    demand(stenciller, &draft->rules, number->hole, "must be from 1 to 31, or 0xfffe0 to 0xfffff",
           "(((uint64_t)%s - 1 < 31) | ((uint64_t)%s - 0xfffe0 < 32))", number->value,
           number->value);
    deposit_value(stenciller->arena, &draft->chunk, slot->fields[0], number->value);
}

static Handling draft_operand(Stenciller *stenciller, StencilDraft *draft, size_t operand)
{
    const Slot *slot = &operand_slots(draft->form)[operand];
    Unknown *number = find_unknown(stenciller, operand, PART_VALUE);
    if (riscv_expansion(draft->form) ||
        (number && stenciller->instruction.operands[operand].detail))
        return HANDLING_REFUSED;
    if (number && slot->codec == RISCV_CODEC_SHORT_HIGH) {
        draft_short_high(stenciller, draft, number, slot);
        return HANDLING_DONE;
    }
    if (!number ||
        (slot->codec != RISCV_CODEC_LOW && (slot->codec != RISCV_CODEC_ADDRESS || slot->argument)))
        return HANDLING_BY_TRIAL;
    Unknown written = *number;
    *number = narrowed(stenciller, &draft->rules, written);
    bool is_drafted = draft_by_trial(stenciller, draft, operand);
    *number = written;
    return is_drafted ? HANDLING_DONE : HANDLING_REFUSED;
}

static const StencilRules rules = {&riscv_patterns, class_of, NULL, draft_operand};

static bool link_chunk(Stenciller *stenciller, Chunk *chunk, const Fixup *fixup)
{
    static const char *const kinds[] = {
        [FIXUP_PAIR] = "PAIR",     [FIXUP_STORE_PAIR] = "STORE_PAIR",
        [FIXUP_BRANCH] = "BRANCH", [FIXUP_SHORT_BRANCH] = "C_BRANCH",
        [FIXUP_JUMP] = "JAL",      [FIXUP_SHORT_JUMP] = "C_JUMP",
    };
    const Hole *label = stenciller->label;
    if (!label || fixup->kind >= COUNT_OF(kinds) || !kinds[fixup->kind] ||
        fixup->value.term->operation != OPERATOR_SYMBOL)
        return diagnose(stenciller->diagnostics, fixup->span,
                        "a template cannot link this; 'la' gives the address of a label");
    chunk->link = label;
    chunk->link_kind = format_text(stenciller->arena, "INLAY_JIT_RV_%s%s", kinds[fixup->kind],
                                   is_rv32(&stenciller->mode) ? " | INLAY_JIT_RV32" : "");
    chunk->link_addend = fixup->value.constant;
    return true;
}

/* One word of a pseudo-instruction, as one register varies. */
typedef struct Variation {
    Stenciller *stenciller;
    const Unknown *unknown;
    const Encoding *baseline;
    size_t offset;
} Variation;

static bool try_register(void *context, int64_t value, uint32_t *word)
{
    const Variation *variation = context;
    Stenciller *stenciller = variation->stenciller;
    Diagnostics ignored = {.arena = stenciller->arena};
    Encoding encoding = {0};
    set_unknown(stenciller, variation->unknown, value);
    bool is_taken = riscv_encode(&stenciller->mode, &stenciller->instruction, &encoding, &ignored);
    set_unknown(stenciller, variation->unknown, variation->unknown->witness.number);
    *word = load_word(encoding.bytes + variation->offset, WORD_SIZE);
    return is_taken && encoding.size == variation->baseline->size;
}

static bool vary_register(Variation variation)
{
    Stenciller *stenciller = variation.stenciller;
    Stencil *stencil = stenciller->stencil;
    EACH (Chunk, chunk, stencil->chunks) {
        Fit fit;
        if (!fit_trial(stenciller->arena, (Trial){try_register, &variation, true}, &fit))
            return false;
        if (!variation.offset)
            require_domain(stenciller, stencil, variation.unknown, &fit.domain);
        add_runs(stenciller, stencil, chunk, variation.unknown, &fit,
                 variation.unknown->witness.number);
        variation.offset += chunk->size;
    }
    return true;
}

/* For an instruction with no unknown number, which may stand for several. */
static bool add_whole(Stenciller *stenciller)
{
    Encoding encoding = {0};
    if (!riscv_encode(&stenciller->mode, &stenciller->instruction, &encoding,
                      stenciller->diagnostics))
        return false;
    add_encoding(stenciller, &encoding);
    EACH (const Unknown, unknown, stenciller->unknowns)
        if (unknown->part != PART_REGISTER ||
            !vary_register((Variation){stenciller, unknown, &encoding, 0}))
            return diagnose(stenciller->diagnostics, unknown->hole->span,
                            "the instruction has no field for this");
    return !encoding.fixup_count ||
           link_chunk(stenciller, stenciller->stencil->chunks.items, encoding.fixups);
}

static bool add_draft(Stenciller *stenciller, StencilDraft *draft)
{
    Arena *arena = stenciller->arena;
    Stencil *stencil = stenciller->stencil;
    Chunk chunk = draft->chunk;
    if (chunk.link && draft->fixup.kind == FIXUP_BRANCH && !riscv_raw(draft->form) &&
        !stenciller->request->wants_short_branch) {
        Encoding pair = {.size = WORD_SIZE, .fixups = {draft->fixup}};
        store_word(pair.bytes, chunk.bytes, WORD_SIZE);
        riscv_extend_branch(&pair, REACH_WORD_OVER_JUMP);
        chunk.bytes = load_word(pair.bytes, WORD_SIZE);
        chunk.link = NULL;
        PUSH(arena, &stencil->chunks, chunk);
        chunk = (Chunk){load_word(pair.bytes + WORD_SIZE, WORD_SIZE), .size = WORD_SIZE};
        draft->fixup = pair.fixups[0];
    }
    if (stenciller->label && !link_chunk(stenciller, &chunk, &draft->fixup))
        return false;
    PUSH(arena, &stencil->chunks, chunk);
    return true;
}

static bool is_constant(const Stenciller *stenciller)
{
    const Instruction *instruction = &stenciller->instruction;
    unsigned mnemonic = instruction->mnemonic;
    return (mnemonic == RISCV_MNEMONIC_LI || mnemonic == RISCV_MNEMONIC_LA ||
            mnemonic == RISCV_MNEMONIC_LLA) &&
           instruction->operand_count == 2 && !instruction->predicate.file &&
           class_of(instruction->operands) == BIT(RISCV_CLASS_X) &&
           instruction->operands[1].kind == OPERAND_IMMEDIATE && !instruction->operands[1].detail &&
           find_unknown(stenciller, 1, PART_VALUE);
}

static bool add_constant(Stenciller *stenciller)
{
    const Unknown *reg = find_unknown(stenciller, 0, PART_REGISTER);
    bool is_embedded = has_feature(&stenciller->mode.features, RISCV_FEATURE_E);
    Encoding encoding;
    if (!riscv_encode(&stenciller->mode, &stenciller->instruction, &encoding,
                      stenciller->diagnostics))
        return false;
    if (reg)
        require_domain(
            stenciller, stenciller->stencil, reg,
            &(Domain){.least = 0,
                      .most = (is_embedded ? RISCV_EMBEDDED_COUNT : RISCV_REGISTER_COUNT) - 1});
    Unknown number =
        narrowed(stenciller, stenciller->stencil, *find_unknown(stenciller, 1, PART_VALUE));
    riscv_add_constant(stenciller, &number);
    return true;
}

/* Whether C is wanted: by the name, or to make a jump shorter. */
static bool is_compressed(const Stenciller *stenciller)
{
    const Mnemonic *mnemonic = &riscv_table.mnemonics[stenciller->instruction.mnemonic];
    const Form *last = &riscv_table.forms[mnemonic->first_form + mnemonic->form_count - 1];
    return last->pattern_size == SHORT_SIZE ||
           (stenciller->request->wants_short_branch &&
            stenciller->instruction.mnemonic == RISCV_MNEMONIC_J);
}

static bool make(const StencilRequest *request, Stencil *stencil, Diagnostics *diagnostics)
{
    Stenciller stenciller;
    StencilDraft draft;
    if (!stenciller_start(&stenciller, &rules, request, stencil, diagnostics))
        return false;
    set_feature(&stenciller.mode.features, RISCV_FEATURE_PIC, false);
    if (!request->hole_count)
        return add_whole(&stenciller);
    if (!is_compressed(&stenciller))
        set_feature(&stenciller.mode.features, RISCV_FEATURE_C, false);
    if (is_constant(&stenciller))
        return add_constant(&stenciller);
    /* A known constant may need more words than any one form has. */
    if (stenciller.instruction.mnemonic != RISCV_MNEMONIC_LI &&
        draft_instruction(&stenciller, &draft))
        return add_draft(&stenciller, &draft);
    return add_whole(&stenciller);
}

const Stencils riscv_stencils = {pickers, "INLAY_JIT_RISCV", make};
