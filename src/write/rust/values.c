/* Rust's types for C's values, and the expressions that carry those between a function's parameters
 * and its registers. A general register always holds a `usize`, so that all its bits are defined.
 */
#include "write/rust/writer.h"

static bool is_scalar_size(uint64_t size)
{
    return count_bits(size) == 1 && size <= sizeof(uint64_t);
}

static const char *integer_type(const RustWriter *writer, CType type)
{
    bool is_signed = type.class == TYPE_INTEGER && type.is_signed;
    return format_text(writer->arena, "%c%u", is_signed ? 'i' : 'u', (unsigned)type.size * 8);
}

/* Bytes stand for what Rust has no scalar for. */
static const char *scalar_type(const RustWriter *writer, CType type)
{
    if (is_float_or_double(type))
        return type.size == sizeof(float) ? "f32" : "f64";
    return is_scalar_size(type.size) ? integer_type(writer, type) : "u8";
}

static bool is_by_value(const LoweredParameter *parameter)
{
    return parameter->kind == PARAMETER_VALUE || parameter->kind == PARAMETER_ADDRESS;
}

static bool is_pointer(const LoweredParameter *parameter)
{
    return parameter->kind != PARAMETER_VALUE || parameter->type.class == TYPE_POINTER;
}

const char *rust_parameter_type(const RustWriter *writer, const LoweredParameter *parameter)
{
    const char *type = scalar_type(writer, parameter->type);
    if (parameter->kind == PARAMETER_VALUE)
        return is_pointer(parameter) ? "*mut u8" : type;
    return format_text(writer->arena, "*%s %s", parameter->kind == PARAMETER_COPY ? "const" : "mut",
                       type);
}

const char *rust_register_type(const RustWriter *writer, const RustClass *class,
                               LoweredTransfer transfer)
{
    CType type = transfer.type;
    if (class->file == writer->general)
        return is_scalar_size(type.size) || is_by_value(transfer.parameter) ? "usize" : NULL;
    if (count_bits(type.size) != 1 || !(class->sizes & type.size))
        return NULL;
    if (is_scalar_size(type.size))
        return class->scalars & (is_float_or_double(type) ? RUST_FLOATS : RUST_INTEGERS)
                   ? scalar_type(writer, type)
                   : NULL;
    return format_text(writer->arena, "core::arch::%s::%s", writer->rules->module(writer->target),
                       class->vector_type);
}

/* A pointer to `type`, at an offset from a pointer to `own_type`. */
static const char *pointer_to(const RustWriter *writer, const char *name, const char *own_type,
                              unsigned offset, const char *type)
{
    if (offset)
        name = format_text(writer->arena, "%s.byte_add(%u)", name, offset);
    return strcmp(own_type, type) ? format_text(writer->arena, "%s.cast::<%s>()", name, type)
                                  : name;
}

static const char *place_of(const RustWriter *writer, LoweredTransfer transfer, const char *type)
{
    const LoweredParameter *parameter = transfer.parameter;
    return pointer_to(writer, parameter->name, scalar_type(writer, parameter->type),
                      transfer.offset, type);
}

static const char *slot_of(const RustWriter *writer, const RustBinding *binding, const char *type)
{
    return pointer_to(writer, writer->scratch, "u8", binding->slot, type);
}

static const char *word_input(const RustWriter *writer, LoweredTransfer input)
{
    const LoweredParameter *parameter = input.parameter;
    if (!is_by_value(parameter))
        return format_text(writer->arena, "%s.read_unaligned() as usize",
                           place_of(writer, input, integer_type(writer, input.type)));
    bool needs_bits = !is_pointer(parameter) && is_float_or_double(parameter->type);
    const char *value =
        format_text(writer->arena, "%s%s", parameter->name, needs_bits ? ".to_bits()" : "");
    if (input.offset)
        value = format_text(writer->arena, "(%s >> %u)", value, input.offset * 8U);
    return format_text(writer->arena, "%s as usize", value);
}

const char *rust_input(const RustWriter *writer, const RustBinding *binding)
{
    LoweredTransfer input = binding->input;
    if (binding->reg.file == writer->general)
        return word_input(writer, input);
    const char *type = rust_register_type(writer, binding->class, input);
    if (!is_by_value(input.parameter))
        return format_text(writer->arena, "%s.read_unaligned()", place_of(writer, input, type));
    const char *name = input.parameter->name;
    return is_pointer(input.parameter) ? format_text(writer->arena, "%s as %s", name, type) : name;
}

const char *rust_output(const RustWriter *writer, const RustBinding *binding)
{
    LoweredTransfer output = binding->output;
    const char *value = binding->variable;
    const char *type = rust_register_type(writer, binding->class, output);
    if (binding->reg.file == writer->general) {
        type = integer_type(writer, output.type);
        value = format_text(writer->arena, "%s as %s", value, type);
    }
    return format_text(writer->arena, "%s.write_unaligned(%s);", place_of(writer, output, type),
                       value);
}

static const char *copy_bytes(const RustWriter *writer, const char *from, const char *to,
                              CType type)
{
    return format_text(writer->arena, "core::ptr::copy_nonoverlapping(%s, %s, %u);", from, to,
                       (unsigned)type.size);
}

const char *rust_fill_slot(const RustWriter *writer, const RustBinding *binding)
{
    LoweredTransfer input = binding->input;
    bool is_word = binding->reg.file == writer->general && is_scalar_size(input.type.size);
    if (!is_word && !is_by_value(input.parameter))
        return copy_bytes(writer, place_of(writer, input, "u8"), slot_of(writer, binding, "u8"),
                          input.type);
    const char *type = is_word ? "usize" : rust_parameter_type(writer, input.parameter);
    return format_text(writer->arena, "%s.write_unaligned(%s);", slot_of(writer, binding, type),
                       is_word ? word_input(writer, input) : input.parameter->name);
}

const char *rust_empty_slot(const RustWriter *writer, const RustBinding *binding)
{
    return copy_bytes(writer, slot_of(writer, binding, "u8"),
                      place_of(writer, binding->output, "u8"), binding->output.type);
}
