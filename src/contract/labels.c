/* duplicate-label and undeclared-jump. */
#include "contract/rules.h"

static bool contains(Text text, const char *part)
{
    for (; text.length; text = text_after(text, 1)) {
        Text rest = text;
        if (text_strip_prefix(&rest, part))
            return true;
    }
    return false;
}

/* An assembler macro's `\@` counts its calls, so it too differs in each copy. */
static bool is_unique_to_copy(const Block *block, const Symbol *label)
{
    Text spelled = sources_text(block->sources, sources_spelling(block->sources, label->span));
    return label->is_numeric || label->is_conditional || text_is(label->name, ".") ||
           contains(label->name, BLOCK_COPY_NUMBER) || contains(spelled, "\\@");
}

static void check_definitions(Checker *checker)
{
    EACH (Symbol *, symbol, checker->block->assembly.symbols.all) {
        const Symbol *label = *symbol;
        if (label->kind != SYMBOL_LABEL || is_unique_to_copy(checker->block, label))
            continue;
        Finding *finding = report(checker, RULE_DUPLICATE_LABEL, STEP_ENTRY, NULL,
                                  "label '%.*s' is defined again by each copy of this statement",
                                  TEXT_ARGUMENTS(label->name));
        finding->span = label->span;
        finding->consequence = "inlining and unrolling make copies, and the assembler then fails";
        finding->fix = "use a numeric label, or end the name with %=";
        finding->remedy =
            (Remedy){REMEDY_LOCAL_LABEL, .names = text_copy(checker->arena, label->name)};
    }
}

static void check_jumps(Checker *checker)
{
    if (!is_reached(&checker->analysis, STEP_FALL_THROUGH))
        return;
    EACH_STEP (index, checker) {
        const Step *step = step_at(checker, *index);
        if (!step->escapes)
            continue;
        const char *how = step->effects.flow == FLOW_NEXT ? "runs off the end of its section"
                                                          : "leaves the statement";
        if (step->outside)
            how = format_text(checker->arena, "jumps to '%.*s', outside the statement",
                              TEXT_ARGUMENTS(step->outside->name));
        Finding *finding = report(checker, RULE_UNDECLARED_JUMP, *index, NULL, "%s %s",
                                  step_name(checker, *index), how);
        finding->consequence = "the compiler does not know of that path, or keep anything for it";
        finding->fix = "use asm goto and a C label";
    }
}

void check_labels(Checker *checker)
{
    check_definitions(checker);
    check_jumps(checker);
}
