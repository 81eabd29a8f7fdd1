/* Explains why no form takes an instruction. */
#include "isa/x86/match.h"

bool x86_refuse_register(const Mode *mode, const Register *reg, Span span, Diagnostics *diagnostics)
{
    const char *name = table_register_name(&x86_table, *reg);
    if (!diagnostics)
        return false;
    if (!name)
        return diagnose(diagnostics, span, "this register has no such part");
    return diagnose(diagnostics, span, "there is no register '%s' in %u-bit mode", name,
                    8 * mode->address_size);
}

static const char *list_forms(const Match *match, Arena *arena)
{
    FormList list = {.text.arena = arena};
    for (const Form *form = match->forms; form < match->forms + match->form_count; form++)
        if (form_exists_in(match->mode, form))
            form_list_add(&list, &x86_table, form,
                          match->mode->syntax == X86_ATT && !x86_unreversed(form));
    return buffer_text(&list.text).start;
}

/* Whether a number is all that keeps the operands from some form. The widest has the range. */
static bool explain_range(const Match *match, size_t position, Diagnostics *diagnostics)
{
    static const struct {
        uint64_t class;
        const char *range;
    } ranges[] = {
        {CLASS(SIMM32), "-0x80000000 to 0x7fffffff"},
        {CLASS(IMM16), "-32768 to 65535"},
        {CLASS(IMM8), "-128 to 255"},
        {CLASS(IMM4), "0 to 15"},
    };
    const Instruction *instruction = match->instruction;
    const Operand *operand = &instruction->operands[position];
    Match other = *match;
    for (size_t i = 0;
         i < COUNT_OF(ranges) && operand->kind == OPERAND_IMMEDIATE && !operand->value.term; i++) {
        other.classes[position] = ranges[i].class;
        if (find_match(&other, 0))
            return !diagnose(diagnostics, operand->span,
                             "this operand of '%s' is out of range: it can be from %s",
                             mnemonic_name(instruction), ranges[i].range);
    }
    return false;
}

static void explain(const Match *match, Diagnostics *diagnostics)
{
    static const char *const reasons[] = {
        [OBJECTION_SUFFIX] = "has a suffix that disagrees with its operands",
        [OBJECTION_ENCODING] =
            "has no encoding of the kind that its registers, mask or prefix need",
        [OBJECTION_BROADCAST] = "cannot broadcast to that many elements",
        [OBJECTION_ROUNDING] = "cannot take that rounding with these operands",
        [OBJECTION_MASK] = "cannot be masked in this way",
    };
    const Instruction *instruction = match->instruction;
    const char *name = mnemonic_name(instruction);
    for (size_t i = 0; i < instruction->operand_count; i++)
        if (explain_range(match, i, diagnostics))
            return;
    Objection nearest = OBJECTION_OPERANDS;
    unsigned feature = 0;
    for (const Form *form = match->forms; form < match->forms + match->form_count; form++) {
        Objection objection = takes_operands(match, form) ? object_to(match, form) : nearest;
        if (objection > nearest) {
            nearest = objection;
            feature = missing_feature(form, &match->mode->features);
        }
    }
    const char *forms = list_forms(match, diagnostics->arena);
    if (nearest == OBJECTION_FEATURE)
        diagnose(diagnostics, instruction->span, "'%s' needs the %s extension", name,
                 x86_table.text + x86_table.features[feature]);
    else if (nearest == OBJECTION_MODE || !*forms)
        diagnose(diagnostics, instruction->span, "%s'%s' does not exist in %u-bit mode",
                 *forms ? "this form of " : "", name, 8 * match->mode->address_size);
    else if (nearest == OBJECTION_OPERANDS)
        diagnose(diagnostics, instruction->span, "'%s' does not take these operands; it takes %s",
                 name, forms);
    else
        diagnose(diagnostics, instruction->span, "'%s' %s", name, reasons[nearest]);
}

void x86_refuse_operands(const Match *match, Diagnostics *diagnostics)
{
    if (diagnostics && diagnostics->is_wordless)
        diagnose(diagnostics, match->instruction->span, "no form suits");
    else if (diagnostics)
        explain(match, diagnostics);
}
