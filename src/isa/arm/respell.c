/* Turns a mnemonic of divided syntax, or one that leaves its `it` to the assembler, into what LLVM
 * takes. */
#include "isa/arm/match.h"

enum {
    CONDITION_LENGTH = 2
};

/* The stem without its condition, if that is not at its end already: `ldrb` for `ldreqb`. */
static const char *without_infix(Arena *arena, Text stem, Condition condition)
{
    for (size_t end = stem.length; end > CONDITION_LENGTH; end--) {
        Text before = {stem.start, end - CONDITION_LENGTH};
        Condition found;
        if (!find_condition((Text){stem.start + before.length, CONDITION_LENGTH}, &found) ||
            found != condition)
            continue;
        Text after = text_after(stem, end);
        return after.length
                   ? format_text(arena, "%.*s%.*s", TEXT_ARGUMENTS(before), TEXT_ARGUMENTS(after))
                   : NULL;
    }
    return NULL;
}

/* Of no size if there is none. */
static Encoding encoding_in(Arena *arena, Mode mode, const Instruction *instruction,
                            uint32_t modifiers)
{
    Instruction copy = instruction_copy(instruction);
    Diagnostics ignored = {.arena = arena};
    Encoding encoding;
    copy.modifiers |= modifiers;
    return arm_encode(&mode, &copy, &encoding, &ignored) ? encoding : (Encoding){0};
}

/* Divided syntax sets the flags unasked, where unified syntax has another form or none. */
static bool lacks_s(Arena *arena, const Mode *mode, const Instruction *instruction)
{
    if (!is_thumb(mode) || !(mode->state & ARM_DIVIDED))
        return false;
    Mode unified = *mode;
    unified.state &= (uint16_t)~ARM_DIVIDED;
    Encoding meant = encoding_in(arena, *mode, instruction, 0);
    Encoding plain = encoding_in(arena, unified, instruction, 0);
    return (plain.size != meant.size || memcmp(plain.bytes, meant.bytes, meant.size) != 0) &&
           encoding_in(arena, unified, instruction, SETS_FLAGS).size;
}

static const char *unified_mnemonic(Arena *arena, const Mode *mode, const Instruction *instruction,
                                    Text written)
{
    Condition condition = condition_of(instruction);
    Text rest = written;
    Text stem = text_split(&rest, '.');
    rest = text_after(written, stem.length);
    if (condition == CONDITION_AL)
        return lacks_s(arena, mode, instruction)
                   ? format_text(arena, "%.*ss%.*s", TEXT_ARGUMENTS(stem), TEXT_ARGUMENTS(rest))
                   : NULL;
    const char *name = condition_name(condition);
    const char *bare = without_infix(arena, stem, condition);
    const char *unified =
        bare ? format_text(arena, "%s%s%.*s", bare, name, TEXT_ARGUMENTS(rest)) : NULL;
    if (!is_thumb(mode) || is_in_block(mode) || is_conditional_branch(instruction->form) ||
        instruction->mnemonic == ARM_MNEMONIC_BKPT)
        return unified;
    return format_text(arena, "it %s\n\t%s", name, unified ? unified : text_copy(arena, written));
}

Respelled arm_respell(Arena *arena, const Mode *mode, const Instruction *instruction, Text written,
                      bool is_guessed)
{
    (void)is_guessed;
    /* Between low registers this is an addition, which clears the C and V that `movs` keeps. */
    if (instruction->mnemonic == ARM_MNEMONIC_MOV && arm_divided_only(instruction->form))
        return (Respelled){"adds", ", #0"};
    return (Respelled){.mnemonic = unified_mnemonic(arena, mode, instruction, written)};
}
