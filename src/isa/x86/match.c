/* Chooses an instruction's form. The first that accepts a class of every operand wins, but for the
 * few cases here in which GNU as takes a later one. */
#include "isa/x86/match.h"

static bool classify(Match *match, Diagnostics *diagnostics)
{
    const Instruction *instruction = match->instruction;
    const Mode *mode = match->mode;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->reg.file && !x86_register_exists(mode, &operand->reg))
            return x86_refuse_register(mode, &operand->reg, operand->span, diagnostics);
        if (operand->kind == OPERAND_REGISTER) {
            match->classes[i] = register_classes(&operand->reg);
            match->needs_evex |= operand->reg.number >= 16;
        } else if (operand->kind == OPERAND_MEMORY) {
            if (operand->index.file && !x86_register_exists(mode, &operand->index))
                return x86_refuse_register(mode, &operand->index, operand->span, diagnostics);
            match->classes[i] = memory_classes(mode, instruction, operand);
            match->needs_evex |= operand->index.number >= 16;
            match->memory = operand;
        } else {
            match->classes[i] = operand->kind == OPERAND_TARGET
                                    ? target_classes(instruction, operand)
                                    : immediate_classes(mode, operand->value);
        }
    }
    return true;
}

static OUT_OF_LINE const Form *next_match(const Match *match, const Form *after)
{
    return find_match(match, (size_t)(after - match->forms) + 1);
}

/* With nothing to give a size, GNU as takes the one that needs no prefix, if it will guess. */
static OUT_OF_LINE const Form *guess_size(const Match *match, const Form *first,
                                          Diagnostics *diagnostics)
{
    const Form *guess = has_default_size(match->mode, first) ? first : NULL;
    if (guess && x86_quiet(guess))
        return guess;
    bool is_ambiguous = false;
    for (const Form *form = first; (form = next_match(match, form));) {
        is_ambiguous |=
            x86_suffix(form) != x86_suffix(first) ||
            (match->memory && memory_slot(match, form)->size && memory_slot(match, first)->size &&
             memory_slot(match, form)->size != memory_slot(match, first)->size);
        guess = !guess && has_default_size(match->mode, form) ? form : guess;
    }
    if (!guess && x86_quiet(first)) {
        if (diagnostics)
            diagnose(diagnostics, match->instruction->span,
                     "'%s' does not take this operand at its usual size",
                     mnemonic_name(match->instruction));
        return NULL;
    }
    guess = guess && is_ambiguous ? guess : first;
    bool is_att = match->mode->syntax == X86_ATT;
    if (!is_ambiguous || x86_quiet(guess) || (is_att && x86_assumed(guess)))
        return guess;
    bool will_guess = is_att && x86_suffix(guess) < X86_SUFFIX_X;
    if (diagnostics)
        diagnose_as(diagnostics, will_guess ? DIAGNOSTIC_DOUBTFUL : DIAGNOSTIC_INVALID,
                    match->instruction->span, "nothing gives the operand size of '%s'; add %s",
                    mnemonic_name(match->instruction),
                    is_att ? "a suffix" : "one, such as 'dword ptr'");
    return will_guess ? guess : NULL;
}

static bool is_in_modrm(const Form *form)
{
    unsigned first = operand_slots(form)->place;
    unsigned last = operand_slots(form)[form->operand_count - 1].place;
    return (first == X86_PLACE_REG && last == X86_PLACE_RM) ||
           (first == X86_PLACE_RM && last == X86_PLACE_REG);
}

/* A move between registers has two forms. The second is taken when it is asked for, or when it
 * moves a high register to the one field that a two-byte VEX prefix can extend. */
static OUT_OF_LINE const Form *choose_direction(const Match *match, const Form *first)
{
    const Instruction *instruction = match->instruction;
    const Operand *last = &instruction->operands[first->operand_count - 1];
    bool wants_store = instruction->modifiers & WANTS_STORE;
    if (!(instruction->modifiers & (WANTS_LOAD | WANTS_STORE))) {
        wants_store = first->operation == X86_OPERATION_COPY && last->reg.number >= 8 &&
                      instruction->operands[0].reg.number < 8 && !match->memory &&
                      !(instruction->modifiers & WANTS_VEX3);
        if (!wants_store)
            return first;
    }
    for (const Form *form = first; form && is_in_modrm(first); form = next_match(match, form)) {
        unsigned place = operand_slots(form)->place;
        if (x86_space(form) == x86_space(first) &&
            place == (wants_store ? X86_PLACE_RM : X86_PLACE_REG))
            return form;
    }
    return first;
}

static bool start_match(Match *match, const Mode *mode, const Instruction *instruction,
                        Diagnostics *diagnostics)
{
    match->mode = mode;
    match->instruction = instruction;
    match->memory = NULL;
    memset(match->classes, 0xff, sizeof match->classes);
    match->forms = first_form(instruction->mnemonic);
    match->form_count = x86_table.mnemonics[instruction->mnemonic].form_count;
    match->needs_evex = instruction->predicate.file || rounding_of(instruction) ||
                        instruction->modifiers & (WANTS_EVEX | WITH_ZEROING);
    return classify(match, diagnostics);
}

FLATTENED const Form *x86_match(const Mode *mode, const Instruction *instruction,
                                Diagnostics *diagnostics)
{
    Match match;
    if (!start_match(&match, mode, instruction, diagnostics))
        return NULL;
    const Form *form = find_match(&match, 0);
    if (!form) {
        x86_refuse_operands(&match, diagnostics);
        return NULL;
    }
    if (form->has_rival && !suffix_of(instruction) &&
        !has_evident_size(form, instruction->operands))
        return guess_size(&match, form, diagnostics);
    bool may_turn =
        x86_space(form) == X86_SPACE_VEX || instruction->modifiers & (WANTS_LOAD | WANTS_STORE);
    return may_turn && form->operand_count > 1 ? choose_direction(&match, form) : form;
}

const Operand *x86_find_misfit(const Mode *mode, const Instruction *instruction)
{
    Match match;
    uint64_t taken[MAX_OPERANDS] = {0};
    size_t count = instruction->operand_count;
    if (!start_match(&match, mode, instruction, NULL))
        return NULL;
    for (const Form *form = match.forms; form < match.forms + match.form_count; form++)
        for (size_t i = 0; form->operand_count == count && i < count; i++)
            taken[i] |= operand_slots(form)[i].classes;
    const Operand *misfit = NULL;
    for (size_t i = 0; i < count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (!(taken[i] & match.classes[i]) && (!misfit || operand->span.end < misfit->span.end))
            misfit = operand;
    }
    return misfit;
}

bool x86_insist_on(const Mode *mode, const Form *form, Instruction *instruction)
{
    static const uint32_t wishes[] = {
        0, WANTS_EVEX, WANTS_VEX, WANTS_DISP32, WANTS_LOAD, WANTS_STORE, WANTS_EVEX | WANTS_STORE,
    };
    uint32_t plain = instruction->modifiers | x86_suffix(form) << SUFFIX_SHIFT;
    instruction->form = form;
    instruction->mnemonic = form->mnemonic;
    for (size_t i = 0; i < COUNT_OF(wishes); i++) {
        instruction->modifiers = plain | wishes[i];
        if (x86_match(mode, instruction, NULL) == form)
            return true;
    }
    instruction->modifiers = plain;
    return false;
}
