/* AArch64's stencils: its pickers, the rules between registers, and its links.
 *
 * Register 31 is the zero register if X or W picks it, and the stack pointer if XSP or WSP does.
 * Where the field means the other one, it is refused. */
#include "isa/aarch64/stencils.h"

enum {
    OPPOSITE_TEST = 1 << 24, /* turns tbz into tbnz */
    PLAIN_BRANCH = 0x14000000,
};

static const Picker pickers[] = {
    {"X", AARCH64_GENERAL, 8, "x1 x2 x3 x4 x5 x6 x7 x8"},
    {"W", AARCH64_GENERAL, 4, "w1 w2 w3 w4 w5 w6 w7 w8"},
    {"XSP", AARCH64_GENERAL, 8, "sp"},
    {"WSP", AARCH64_GENERAL, 4, "wsp"},
    {"V", AARCH64_VECTOR, 16, "v1 v2 v3 v4 v5 v6 v7 v8"},
    {"Q", AARCH64_VECTOR, 16, "q1 q2 q3 q4 q5 q6 q7 q8"},
    {"D", AARCH64_VECTOR, 8, "d1 d2 d3 d4 d5 d6 d7 d8"},
    {"S", AARCH64_VECTOR, 4, "s1 s2 s3 s4 s5 s6 s7 s8"},
    {"H", AARCH64_VECTOR, 2, "h1 h2 h3 h4 h5 h6 h7 h8"},
    {"B", AARCH64_VECTOR, 1, "b1 b2 b3 b4 b5 b6 b7 b8"},
    {0},
};

static uint64_t class_set(const Operand *operand)
{
    return BIT(class_of(operand));
}

static void renumbered(const Unknown *unknown, Operand *operand, Register *reg)
{
    if (operand->kind == OPERAND_LIST)
        operand->value.constant =
            list_numbers(reg->number, count_bits((uint64_t)operand->value.constant));
    else if (reg->file != AARCH64_VECTOR)
        reg->file = reg->number == AARCH64_SP && !is_stack_pointer(unknown->witness)
                        ? AARCH64_ZERO
                        : AARCH64_GENERAL;
}

/* The second register of a pair. */
static Handling draft_next(Stenciller *stenciller, StencilDraft *draft, size_t operand)
{
    const Unknown *culprit = find_unknown(stenciller, operand, PART_REGISTER);
    bool is_stack = is_stack_pointer(stenciller->instruction.operands[operand].reg);
    if (culprit)
        require_domain(stenciller, &draft->rules, culprit,
                       &(Domain){.least = 1, .most = AARCH64_SP - is_stack});
    else if (is_stack || !(culprit = find_unknown(stenciller, operand - 1, PART_REGISTER)))
        return HANDLING_BY_TRIAL;
    demand(stenciller, &draft->rules, culprit->hole, "must make a pair of consecutive registers",
           "(%s + 1 == %s)", value_in_c(stenciller, operand - 1, PART_REGISTER),
           value_in_c(stenciller, operand, PART_REGISTER));
    return HANDLING_DONE;
}

static Handling draft_operand(Stenciller *stenciller, StencilDraft *draft, size_t operand)
{
    unsigned codec = aarch64_table.slots[draft->form->operands + operand].codec;
    if (codec == AARCH64_CODEC_LITERAL)
        return HANDLING_REFUSED;
    return codec == AARCH64_CODEC_NEXT ? draft_next(stenciller, draft, operand)
                                       : aarch64_draft_constant(stenciller, draft, operand);
}

static const StencilRules rules = {&aarch64_patterns, class_set, renumbered, draft_operand};

/* A list whose first register is unknown has no known ones. Its last may end a range. */
static bool demand_list(Stenciller *stenciller, const Unknown *first)
{
    const Operand *list = &stenciller->instruction.operands[first->operand];
    unsigned count = count_bits((uint64_t)list->value.constant);
    unsigned position = 0;
    EACH (const Unknown, member, stenciller->unknowns)
        if (member->operand == first->operand && member->part == PART_MEMBER)
            demand(stenciller, stenciller->stencil, member->hole,
                   "must follow the register before it in the list",
                   "((uint64_t)%s == ((uint64_t)%s + %u) %% %d)", member->value, first->value,
                   ++position, AARCH64_REGISTER_COUNT);
    return position + 1 == count;
}

static bool demand_lists(Stenciller *stenciller)
{
    EACH (const Unknown, unknown, stenciller->unknowns) {
        const Operand *operand = &stenciller->instruction.operands[unknown->operand];
        if (operand->kind != OPERAND_LIST || unknown->hole->kind != HOLE_REGISTER)
            continue;
        if (unknown->part == PART_REGISTER
                ? !demand_list(stenciller, unknown)
                : !find_unknown(stenciller, unknown->operand, PART_REGISTER))
            return diagnose(stenciller->diagnostics, operand->span,
                            "either all the registers of a list are picked at run time, or none");
    }
    return true;
}

/* As a base, 31 is the stack pointer, and elsewhere the zero register: those two do not clash. */
static bool demand_distinct(Stenciller *stenciller, const Form *form, size_t first, size_t second)
{
    const Operand *a = &stenciller->instruction.operands[first];
    const Operand *b = &stenciller->instruction.operands[second];
    const char *reason = aarch64_conflict(&stenciller->instruction, form, first, second);
    const Unknown *culprit = find_unknown(stenciller, second, PART_REGISTER);
    culprit = culprit ? culprit : find_unknown(stenciller, first, PART_REGISTER);
    if (!reason || (a->reg.file == AARCH64_VECTOR) != (b->reg.file == AARCH64_VECTOR))
        return true;
    if (!culprit)
        return a->reg.file != b->reg.file || a->reg.number != b->reg.number ||
               diagnose(stenciller->diagnostics, b->span, "this is unpredictable, as %s", reason);
    const char *number = value_in_c(stenciller, first, PART_REGISTER);
    demand(stenciller, stenciller->stencil, culprit->hole,
           format_text(stenciller->arena, "makes the instruction unpredictable, as %s", reason),
           "((%s != %s)%s)", number, value_in_c(stenciller, second, PART_REGISTER),
           b->kind == OPERAND_MEMORY
               ? format_text(stenciller->arena, " | (%s == %d)", number, AARCH64_SP)
               : "");
    return true;
}

static bool demand_predictable(Stenciller *stenciller, const Form *form)
{
    for (size_t second = 1; aarch64_bytes(form) && second < form->operand_count; second++)
        for (size_t first = 0; first < second; first++)
            if (!demand_distinct(stenciller, form, first, second))
                return false;
    return true;
}

static const char *link_kind(const StencilDraft *draft)
{
    static const char *const kinds[] = {
        [FIELD_BRANCH_26] = "INLAY_JIT_A64_JUMP26",   [FIELD_BRANCH_19] = "INLAY_JIT_A64_BRANCH19",
        [FIELD_BRANCH_14] = "INLAY_JIT_A64_BRANCH14", [FIELD_ADR] = "INLAY_JIT_A64_ADR",
        [FIELD_PAGE] = "INLAY_JIT_A64_ADRP",
    };
    unsigned kind = draft->fixup.kind;
    if (kind == FIELD_COUNT + aarch64_find_operator(text_of("lo12")))
        return "INLAY_JIT_A64_LOW12";
    if (kind == FIELD_BRANCH_19 && !draft->form->flow)
        return "INLAY_JIT_A64_LOAD19";
    return kind < COUNT_OF(kinds) ? kinds[kind] : NULL;
}

/* A test of one bit has too short a reach for a veneer, so it skips a branch to an address. */
static bool add_linked(Stenciller *stenciller, StencilDraft *draft)
{
    Chunk *chunk = &draft->chunk;
    if (draft->fixup.kind == FIELD_BRANCH_14 && chunk->link->is_extern &&
        !stenciller->request->wants_short_branch) {
        uint32_t word = (uint32_t)chunk->bytes ^ OPPOSITE_TEST;
        aarch64_fill(FIELD_BRANCH_14, (int64_t)2 * AARCH64_INSTRUCTION_SIZE, &word);
        Chunk test = {word, .size = chunk->size};
        APPEND(stenciller->arena, &test.fields, chunk->fields);
        PUSH(stenciller->arena, &stenciller->stencil->chunks, test);
        chunk->bytes = PLAIN_BRANCH;
        chunk->fields.count = 0;
        draft->fixup.kind = FIELD_BRANCH_26;
    }
    chunk->link_kind = link_kind(draft);
    PUSH(stenciller->arena, &stenciller->stencil->chunks, *chunk);
    return chunk->link_kind ||
           diagnose(
               stenciller->diagnostics, chunk->link->span,
               "a label cannot stand here; 'adr' gives its address, and ':lo12:' its low bits");
}

static bool add_given_word(Stenciller *stenciller)
{
    int64_t word = stenciller->instruction.operands[0].value.constant;
    if (stenciller->request->hole_count || !fits_unsigned(word, 32))
        return diagnose(stenciller->diagnostics, stenciller->instruction.span,
                        "'.inst' takes a known word; '.u32' takes one at run time");
    PUSH(stenciller->arena, &stenciller->stencil->chunks,
         (Chunk){(uint64_t)word, .size = AARCH64_INSTRUCTION_SIZE});
    return true;
}

static bool make(const StencilRequest *request, Stencil *stencil, Diagnostics *diagnostics)
{
    Stenciller stenciller;
    StencilDraft draft;
    if (!stenciller_start(&stenciller, &rules, request, stencil, diagnostics))
        return false;
    EACH (Unknown, unknown, stenciller.unknowns) {
        const Operand *operand = &stenciller.instruction.operands[unknown->operand];
        if (unknown->part == PART_VALUE &&
            (names_element(operand) || class_of(operand) == CLASS(INDEXED)))
            unknown->part = PART_SCALE;
    }
    if (stenciller.instruction.modifiers == GIVEN_AS_WORD)
        return add_given_word(&stenciller);
    if (aarch64_is_long_move(&stenciller))
        return aarch64_add_long_move(&stenciller);
    if (!draft_instruction(&stenciller, &draft))
        return refuse_instruction(&stenciller, &aarch64_isa);
    if (!demand_lists(&stenciller) || !demand_predictable(&stenciller, draft.form))
        return false;
    if (draft.chunk.link)
        return add_linked(&stenciller, &draft);
    PUSH(request->arena, &stencil->chunks, draft.chunk);
    return true;
}

const Stencils aarch64_stencils = {pickers, "INLAY_JIT_AARCH64", make};
