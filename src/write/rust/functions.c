/* An `asm func` comes as a run of file-scope statements, one for each directive of its expansion.
 * This makes such a run the body of a naked function, without the lines that rustc writes itself.
 * A function that stable Rust cannot declare stays file-scope asm. */
#include "isa/verbatim.h"
#include "write/object/layout.h"
#include "write/rust/writer.h"

enum {
    RUSTC_ALIGNMENT = 4 /* of a naked function */
};

static bool starts_with(const Lowered *lowered, const char *prefix)
{
    Text text = text_of(lowered->pieces.items[0].text);
    return text_strip_prefix(&text, prefix);
}

static bool has_rust_type(CType type)
{
    if (type.class == TYPE_FLOAT)
        return is_float_or_double(type);
    return (type.class == TYPE_INTEGER || type.class == TYPE_POINTER) &&
           type.size <= sizeof(uint64_t);
}

/* rustc puts the label first, in the file's own mode. In a section that others may share, no
 * directive after the label can align it. rustc does not quote a section's name. */
static bool can_be_naked(const DefinedFunction *defined, const Target *target)
{
    const ObjectFunction *function = &defined->object;
    const Signature *signature = &defined->signature;
    const Verbatim *verbatim = target->isa->verbatim;
    EACH (const Parameter, parameter, signature->parameters)
        if (!has_rust_type(parameter->type))
            return false;
    if (verbatim && verbatim->select && !verbatim->save &&
        verbatim->select(entry_mode(defined->target, function)) != verbatim->select(&target->mode))
        return false;
    if (function->section &&
        (function->alignment || function_code(function)->alignment > RUSTC_ALIGNMENT ||
         !text_is_plain(text_of(function->section), "._")))
        return false;
    return (!signature->result.type.size || has_rust_type(signature->result.type)) &&
           !signature->is_variadic && function->linkage != LINKAGE_WEAK;
}

static const DefinedFunction *function_at(const Translation *translation, const Lowered *label)
{
    Text rest = text_of(label->pieces.items[0].text);
    Text name = text_split(&rest, ':');
    EACH (const DefinedFunction, defined, translation->functions)
        if (text_is(name, defined->object.function.name) &&
            defined->target->isa == label->target->isa &&
            defined->target->system == label->target->system &&
            defined->target->mode.address_size == label->target->mode.address_size)
            return defined;
    return NULL;
}

/* Of the lines before the label. */
static bool is_left_to_rustc(const Lowered *line, const DefinedFunction *defined)
{
    if (starts_with(line, ".balign "))
        return defined->object.section != NULL;
    return starts_with(line, ".globl ") || starts_with(line, ".type ") ||
           starts_with(line, ".thumb_func");
}

const DefinedFunction *rust_find_function(const Translation *translation, size_t first,
                                          FunctionRun *run)
{
    Lowered *const *lines = translation->lowered.items;
    const DefinedFunction *defined = NULL;
    for (size_t i = first; i < translation->lowered.count; i++) {
        if (lines[i]->kind != LOWERED_FILE_SCOPE ||
            starts_with(lines[i], ".pushsection ") != (i == first))
            break;
        if (!defined && (defined = function_at(translation, lines[i])))
            run->label = i;
        if (starts_with(lines[i], ".popsection")) {
            run->first = first;
            run->last = i;
            bool is_elf = lines[i]->target->system != SYSTEM_DARWIN &&
                          lines[i]->target->system != SYSTEM_WINDOWS;
            return defined && is_elf && can_be_naked(defined, lines[i]->target) ? defined : NULL;
        }
    }
    return NULL;
}

Lowered *rust_function_body(Arena *arena, const Translation *translation,
                            const DefinedFunction *defined, FunctionRun run)
{
    Lowered *body = arena_copy(arena, translation->lowered.items[run.label], 1, sizeof *body);
    body->kind = LOWERED_NAKED;
    body->name = defined->object.function.name;
    memset(&body->pieces, 0, sizeof body->pieces);
    const char *size = format_text(arena, ".size %s,", body->name);
    for (size_t i = run.first + 1; i < run.last; i++) {
        const Lowered *line = translation->lowered.items[i];
        if (i < run.label ? is_left_to_rustc(line, defined)
                          : i == run.label || starts_with(line, size))
            continue;
        APPEND(arena, &body->pieces, line->pieces);
        PUSH(arena, &body->pieces, (LoweredPiece){.kind = PIECE_TEXT, "\n"});
    }
    return body;
}
