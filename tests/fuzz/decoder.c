/* Machine code. What decodes must have effects, and must print as text that assembles to the same
 * instruction. */
#include "fuzz.h"

#include "assemble/flat.h"

#include <fnmatch.h>

/* Where GNU as too chooses another instruction that does the same. */
static const struct {
    const char *first;
    const char *second;
} respellings[] = {
    {"*", "c.*"},           /* RISC-V: compressed */
    {"?ext.? *", "slli *"}, /* without Zbb */
    {"* #-0*", "*"},        /* Thumb: zero loses its sign */
    {"nop", "mov r8, r8"},  /* Armv6-M */
    {"*xchg *", "*xchg *"}, /* x86: the short form, in either order */
    {"*xchg *ax, *ax", "*nop"},
    {"*int *3", "*int3"},
    {"*mov * ptr ?s:*", "*mov *"},    /* the accumulator's own form */
    {"*mov %?s, %r*", "*mov %?s, *"}, /* these drop a needless REX.W */
    {"*mov r*, ?s", "*mov *, ?s"},
    {"*mov %r*, %?s", "*mov *, %?s"},
    {"*mov ?s, r*", "*mov ?s, *"},
    {"*sldt *", "*sldt *"},
    {"*str *r[!,][!,]", "*str *"},
    {"*str *r[89]", "*str *"},
};

/* The bytes are copied, so that reading past them is caught. NULL if they are no instruction. */
static const char *decoded_text(Arena *arena, const Target *target, Text bytes, size_t *size)
{
    const Isa *isa = target->isa;
    const uint8_t *copy = arena_copy(arena, bytes.start, bytes.length, 1);
    Mode mode = target->mode;
    Instruction instruction;
    *size = isa->decode(&mode, copy, bytes.length, &instruction);
    if (!*size)
        return NULL;
    REQUIRE(*size <= bytes.length && *size <= MAX_INSTRUCTION_SIZE);
    touch(isa->mnemonic(&instruction));
    describe_effects(isa, &target->mode, &instruction, &(Effects){.arena = arena});
    Buffer text = {.arena = arena};
    isa->print(&target->mode, &instruction, &text);
    return buffer_text(&text).start;
}

/* Whether a branch prints the same, up to its distance, with one byte fewer. Its text leaves out
 * such a prefix, and so falls short of a target at the edge of its reach. */
static bool has_idle_prefix(Arena *arena, const Target *target, Text bytes, const char *line)
{
    const char *distance = strstr(line, " .+");
    for (size_t i = 0; distance && i < bytes.length; i++) {
        char *fewer = arena_copy(arena, bytes.start, bytes.length, 1);
        memmove(fewer + 1, fewer, i);
        size_t size;
        const char *text = decoded_text(arena, target, (Text){fewer + 1, bytes.length - 1}, &size);
        if (size + 1 == bytes.length && text &&
            strncmp(text, line, (size_t)(distance - line) + 1) == 0)
            return true;
    }
    return false;
}

/* NULL if the line needs an extension that the mode lacks, repeats a register where that traps, or
 * has lost its reach with a prefix of `original`. None of these stops a decoder. */
static const char *reassembled(Arena *arena, const Target *target, Text original, const char *line)
{
    Sources sources = {.arena = arena};
    Diagnostics diagnostics = {.arena = arena};
    Assembly assembly;
    const Passage *passage = sources_add(&sources, "line", text_of(line));
    if (!assemble(&sources, passage, target, &(AssemblyOptions){0}, &diagnostics, &assembly)) {
        const char *refusal = diagnostics.list.items->message;
        if (fnmatch("* needs the * extension", refusal, 0) != 0 &&
            !strstr(refusal, "to differ from") &&
            !(strstr(refusal, "out of reach") && has_idle_prefix(arena, target, original, line)))
            broken("'%s' is refused: %s", line, refusal);
        return NULL;
    }
    Text bytes = {(const char *)assembly.sections.items->bytes, assembly.sections.items->size};
    size_t size;
    const char *text = decoded_text(arena, target, bytes, &size);
    if (!text)
        broken("'%s' assembles to no instruction", line);
    return text;
}

static bool is_respelling(const char *first, const char *second)
{
    for (size_t i = 0; i < COUNT_OF(respellings); i++)
        if (fnmatch(respellings[i].first, first, 0) == 0 &&
            fnmatch(respellings[i].second, second, 0) == 0)
            return true;
    return strcmp(first, second) == 0;
}

void fuzz_decoder(const Input *input)
{
    Arena *arena = input->arena;
    size_t size;
    const char *text = decoded_text(arena, &input->target, input->text, &size);
    if (!text)
        return;
    Text bytes = {input->text.start, size};
    const char *alone = decoded_text(arena, &input->target, bytes, &size);
    REQUIRE(alone && strcmp(alone, text) == 0);
    const char *again = reassembled(arena, &input->target, bytes, text);
    if (!again || is_respelling(text, again))
        return;
    /* In 32-bit mode a distance that is out of reach wraps round to the same target. */
    if (!strstr(again, " .-") || !has_idle_prefix(arena, &input->target, bytes, text))
        broken("'%s' assembles to '%s'", text, again);
}
