/* Prints the function around a statement's call: it brings each input into the type that its
 * register holds, makes the call, and stores the outputs again on each edge that leaves it.
 *
 * A parameter keeps its name. Every other value has a dot in its name, so none can collide. */
#include "write/llvm/writer.h"

#include <limits.h>

typedef struct Typed {
    const char *type;
    const char *name; /* with its `%` */
    uint64_t size;
} Typed;

typedef struct FunctionWriter {
    Arena *arena;
    Buffer *text;
    const LlvmCall *call;
    const char *stem; /* of the names of the values that are being made */
} FunctionWriter;

static const char *integer_type(Arena *arena, uint64_t size)
{
    return format_text(arena, "i%u", (unsigned)(size * CHAR_BIT));
}

static const char *scalar_type(Arena *arena, CType type)
{
    if (type.class == TYPE_POINTER)
        return "ptr";
    if (is_float_or_double(type))
        return type.size == sizeof(float) ? "float" : "double";
    return integer_type(arena, type.size);
}

static const char *parameter_type(Arena *arena, const LoweredParameter *parameter)
{
    return parameter->kind == PARAMETER_VALUE ? scalar_type(arena, parameter->type) : "ptr";
}

static bool is_on_stack(const FunctionWriter *writer, const LlvmSlot *slot)
{
    return is_stack_file(writer->call->lowered->target, slot->operand->file);
}

/* The type of a value in memory: the register's own where no conversion is needed. */
static const char *stored_type(const FunctionWriter *writer, const LlvmSlot *slot, CType type)
{
    bool is_whole =
        is_on_stack(writer, slot) ? type.size > sizeof(double) : type.size == slot->carrier->size;
    return is_whole ? slot->type : scalar_type(writer->arena, type);
}

/* `role` ends the new value's name. Nothing is done to a value that has the type already. */
static Typed cast(FunctionWriter *writer, const char *operation, Typed from, Typed to,
                  const char *role)
{
    if (strcmp(from.type, to.type) == 0)
        return from;
    to.name = format_text(writer->arena, "%%%s.%s", writer->stem, role);
    buffer_format(writer->text, "  %s = %s %s %s to %s\n", to.name, operation, from.type, from.name,
                  to.type);
    return to;
}

/* Keeps the low bytes of a value, and extends them if there are too few. */
static Typed convert(FunctionWriter *writer, Typed value, Typed to, bool is_signed)
{
    if (strcmp(value.type, to.type) == 0)
        return value;
    Typed bits = {integer_type(writer->arena, value.size), .size = value.size};
    Typed sized = {integer_type(writer->arena, to.size), .size = to.size};
    const char *resize = to.size < value.size ? "trunc" : is_signed ? "sext" : "zext";
    value = cast(writer, strcmp(value.type, "ptr") ? "bitcast" : "ptrtoint", value, bits, "bits");
    value = cast(writer, resize, value, sized, "sized");
    return cast(writer, strcmp(to.type, "ptr") ? "bitcast" : "inttoptr", value, to, "cast");
}

static const char *address_of(FunctionWriter *writer, const LoweredTransfer *transfer)
{
    const char *base = format_text(writer->arena, "%%%s", transfer->parameter->name);
    if (!transfer->offset)
        return base;
    const char *name = format_text(writer->arena, "%%%s.address", writer->stem);
    buffer_format(writer->text, "  %s = getelementptr i8, ptr %s, i32 %u\n", name, base,
                  transfer->offset);
    return name;
}

static Typed load_input(FunctionWriter *writer, const LlvmSlot *slot)
{
    Arena *arena = writer->arena;
    const LoweredTransfer *input = &slot->operand->input;
    const LoweredParameter *parameter = input->parameter;
    Typed value = {parameter_type(arena, parameter), format_text(arena, "%%%s", parameter->name),
                   input->type.size};
    writer->stem = format_text(arena, "%s.in", slot->operand->name);
    if (parameter->kind == PARAMETER_COPY || parameter->kind == PARAMETER_RESULT) {
        const char *address = address_of(writer, input);
        value.type = stored_type(writer, slot, input->type);
        value.name = format_text(arena, "%%%s", writer->stem);
        buffer_format(writer->text, "  %s = load %s, ptr %s, align 1\n", value.name, value.type,
                      address);
    }
    Typed carried = {slot->type, .size = slot->carrier->size};
    if (is_on_stack(writer, slot))
        return cast(writer, "fpext", value, carried, "wide");
    bool is_general = slot->operand->file == writer->call->lowered->target->stack_pointer.file;
    return convert(writer, value, carried,
                   is_general && input->type.class == TYPE_INTEGER && input->type.is_signed);
}

static Text load_arguments(FunctionWriter *writer)
{
    Buffer list = {.arena = writer->arena};
    EACH (const LlvmSlot, slot, writer->call->slots) {
        if (!slot->is_argument)
            continue;
        buffer_add(&list, text_of(list.bytes.count ? ", " : ""));
        if (slot->carrier) {
            buffer_format(&list, "%s %s", slot->type, load_input(writer, slot).name);
        } else {
            buffer_add(&list, text_of("ptr "));
            llvm_add_global(&list, slot->operand->symbol);
        }
    }
    return buffer_text(&list);
}

static const char *result_type(Arena *arena, const LlvmCall *call)
{
    Buffer list = {.arena = arena};
    EACH (const LlvmSlot, slot, call->slots)
        if (slot->is_result)
            buffer_format(&list, "%s%s", list.bytes.count ? ", " : "", slot->type);
    if (call->result_count > 1)
        return format_text(arena, "{ %s }", buffer_text(&list).start);
    return call->result_count ? buffer_text(&list).start : "void";
}

static void store_output(FunctionWriter *writer, const LlvmSlot *slot)
{
    const LoweredTransfer *output = &slot->operand->output;
    Typed value = {slot->type, "%asm.result", slot->carrier->size};
    if (writer->call->result_count > 1) {
        value.name = format_text(writer->arena, "%%%s", writer->stem);
        buffer_format(writer->text, "  %s = extractvalue %s %%asm.result, %zu\n", value.name,
                      result_type(writer->arena, writer->call), slot->position);
    }
    Typed stored = {stored_type(writer, slot, output->type), .size = output->type.size};
    value = is_on_stack(writer, slot) ? cast(writer, "fptrunc", value, stored, "narrow")
                                      : convert(writer, value, stored, false);
    const char *address = address_of(writer, output);
    buffer_format(writer->text, "  store %s %s, ptr %s, align 1\n", value.type, value.name,
                  address);
}

/* `edge` is zero for the fall-through, and one more than its index for a label. */
static void add_exit(FunctionWriter *writer, size_t edge)
{
    const Lowered *lowered = writer->call->lowered;
    if (lowered->promises.never_returns || lowered->kind == LOWERED_NAKED) {
        buffer_add(writer->text, text_of("  unreachable\n"));
        return;
    }
    const char *suffix = edge ? format_text(writer->arena, "%zu", edge) : "";
    EACH (const LlvmSlot, slot, writer->call->slots) {
        if (slot->operand->output.parameter) {
            writer->stem = format_text(writer->arena, "%s.out%s", slot->operand->name, suffix);
            store_output(writer, slot);
        }
    }
    if (lowered->labels.count)
        buffer_format(writer->text, "  ret i32 %zu\n", edge);
    else
        buffer_add(writer->text, text_of("  ret void\n"));
}

/* A side effect counts as an access to memory that nothing else can reach. */
static const char *call_attributes(const Promises *promises)
{
    if (promises->is_pure)
        return promises->no_memory ? " willreturn memory(none)" : " willreturn memory(read)";
    if (promises->no_memory)
        return " memory(inaccessiblemem: readwrite)";
    return promises->read_only ? " memory(read, inaccessiblemem: readwrite)" : "";
}

static void add_call(FunctionWriter *writer, Text arguments)
{
    const LlvmCall *call = writer->call;
    const Lowered *lowered = call->lowered;
    Buffer *text = writer->text;
    bool is_statement = lowered->kind == LOWERED_STATEMENT;
    buffer_format(text, "  %s%s %s asm %s%s", call->result_count ? "%asm.result = " : "",
                  lowered->labels.count ? "callbr" : "call", result_type(writer->arena, call),
                  lowered->promises.is_pure ? "" : "sideeffect ",
                  is_statement && !lowered->promises.no_stack ? "alignstack " : "");
    if (lowered->target->mode.syntax)
        buffer_format(text, "%s ", lowered->target->isa->llvm->other_dialect);
    llvm_add_string(text, call->template);
    buffer_add(text, text_of(",\n      "));
    llvm_add_string(text, call->constraints);
    buffer_format(text, "(%.*s) nounwind%s\n", TEXT_ARGUMENTS(arguments),
                  call_attributes(&lowered->promises));
}

static void add_edges(FunctionWriter *writer)
{
    const Lowered *lowered = writer->call->lowered;
    Buffer *text = writer->text;
    if (lowered->labels.count) {
        buffer_add(text, text_of("      to label %asm.next ["));
        for (size_t i = 1; i <= lowered->labels.count; i++)
            buffer_format(text, "%slabel %%goto.%zu", i > 1 ? ", " : "", i);
        buffer_add(text, text_of("]\nasm.next:\n"));
    }
    add_exit(writer, 0);
    for (size_t i = 1; i <= lowered->labels.count; i++) {
        buffer_format(text, "goto.%zu: ; ", i);
        llvm_add_string(text, text_of(lowered->labels.items[i - 1]));
        buffer_add_char(text, '\n');
        add_exit(writer, i);
    }
}

/* Nothing is assumed of the upper bits of a narrow argument. A realigned stack would take frame and
 * base registers that the template may need. */
static void add_heading(Buffer *text, const LlvmCall *call)
{
    const Lowered *lowered = call->lowered;
    buffer_format(text, "define %s ", lowered->labels.count ? "signext i32" : "void");
    llvm_add_global(text, lowered->name);
    buffer_add_char(text, '(');
    EACH (const LoweredParameter, parameter, lowered->parameters)
        buffer_format(text, "%s%s %%%s", parameter == lowered->parameters.items ? "" : ", ",
                      parameter_type(text->arena, parameter), parameter->name);
    buffer_add(text, text_of(")\n    noinline nounwind"));
    if (lowered->target->isa->llvm->has_unwind_tables)
        buffer_add(text, text_of(" uwtable"));
    if (lowered->kind == LOWERED_NAKED)
        buffer_add(text, text_of(" naked"));
    else if (!lowered->promises.no_stack || !lowered->target->red_zone)
        buffer_add(text, text_of(" noredzone"));
    buffer_format(text, " \"no-realign-stack\" \"target-features\"=\"%s\" {\n", call->features);
}

void llvm_add_function(Buffer *text, const LlvmCall *call)
{
    FunctionWriter writer = {text->arena, text, .call = call};
    add_heading(text, call);
    add_call(&writer, load_arguments(&writer));
    add_edges(&writer);
    buffer_add(text, text_of("}\n"));
}
