/* Operations on chunks, and the C that they turn into. */
#include "isa/x86/stencil.h"

const char *x86_derive(Maker *maker, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *expression = format_text_list(maker->arena, format, arguments);
    va_end(arguments);
    Stencil *stencil = maker->stencil;
    EACH (Derived, derived, stencil->derived)
        if (strcmp(derived->expression, expression) == 0)
            return derived->name;
    const char *name =
        format_text(maker->arena, "%s%zu", maker->request->prefix, stencil->derived.count);
    PUSH(maker->arena, &stencil->derived, (Derived){name, expression});
    return name;
}

void x86_place(Maker *maker, Chunk *chunk, StencilField field, bool is_inverted)
{
    uint64_t bits = bit_run(field.to, field.count);
    chunk->bytes = is_inverted ? chunk->bytes | bits : chunk->bytes & ~bits;
    PUSH(maker->arena, &chunk->fields, field);
}

/* Adds the fields of `chunk` that `other` lacks to an expression; returns it. */
static const char *add_own_fields(Maker *maker, const char *sum, const Chunk *chunk,
                                  const Chunk *other)
{
    EACH (const StencilField, field, chunk->fields)
        if (!chunk_has_field(other, field))
            sum = format_text(maker->arena, "%s ^ (((uint64_t)%s >> %u & 0x%llxu) << %u)", sum,
                              field->value, field->from, (unsigned long long)low_bits(field->count),
                              field->to);
    return sum;
}

static const char *size_of(Maker *maker, const Chunk *chunk)
{
    return chunk->varying_size ? chunk->varying_size
                               : format_text(maker->arena, "%uu", chunk->size);
}

static const char *blend_sizes(Maker *maker, const char *condition, const Chunk *usual,
                               const Chunk *rare)
{
    if (usual->size == rare->size && usual->varying_size == rare->varying_size)
        return usual->varying_size;
    const char *size = size_of(maker, usual);
    return x86_derive(maker, "%s + %s * ((uint64_t)%s - %s)", size, condition, size_of(maker, rare),
                      size);
}

/* Whether `narrow` is the start of `wide`, as an immediate's short form is of its long one. */
static bool is_start_of(const Chunk *narrow, const Chunk *wide)
{
    if (narrow->size >= wide->size || narrow->fields.count != 1 || wide->fields.count != 1)
        return !narrow->size;
    StencilField field = *narrow->fields.items;
    bool is_whole = field.count == 8 * narrow->size;
    field.count = wide->fields.items->count;
    return is_whole && chunk_has_field(wide, &field);
}

Chunk x86_blend(Maker *maker, const char *condition, const Chunk *usual, const Chunk *rare)
{
    Chunk blend = is_start_of(rare, usual) ? *usual : *rare;
    blend.varying_size = blend_sizes(maker, condition, usual, rare);
    if (is_start_of(usual, rare) || is_start_of(rare, usual))
        return blend;
    blend.bytes = usual->bytes;
    blend.size = usual->size > rare->size ? usual->size : rare->size;
    memset(&blend.fields, 0, sizeof blend.fields);
    APPEND(maker->arena, &blend.fields, usual->fields);
    const char *constant =
        format_text(maker->arena, "0x%llxu", (unsigned long long)(usual->bytes ^ rare->bytes));
    const char *change = add_own_fields(maker, constant, usual, rare);
    change = add_own_fields(maker, change, rare, usual);
    if (change != constant || usual->bytes != rare->bytes) {
        const char *value = x86_derive(maker, "(0 - %s) & (%s)", condition, change);
        PUSH(maker->arena, &blend.fields, (StencilField){value, 0, 8 * blend.size, 0, true});
    }
    return blend;
}
