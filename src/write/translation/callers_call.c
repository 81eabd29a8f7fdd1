/* A call evaluates each operand once, in order, into a variable of its own: an input's value, or
 * an output's address. The outputs are assigned afterwards, and then any jump is taken. All of it
 * is on one line, so the lines after it keep their numbers. */
#include "write/translation/callers.h"

#include "isa/dialect.h"

static const char *value_type(Arena *arena, CType type)
{
    if (type.class == TYPE_POINTER)
        return "void *";
    if (type.class == TYPE_FLOAT)
        return type.size == sizeof(float) ? "float " : "double ";
    return format_text(arena, "__%sINT%u_TYPE__ ", type.is_signed ? "" : "U",
                       8 * (unsigned)type.size);
}

void write_prototype(const Lowered *lowered, bool is_cxx, Buffer *text)
{
    buffer_format(text, "%s%s%s %s(", is_cxx ? "extern \"C\" " : "",
                  lowered->promises.never_returns ? "__attribute__((__noreturn__)) " : "",
                  lowered->labels.count ? "__INT32_TYPE__" : "void", lowered->name);
    EACH (const LoweredParameter, parameter, lowered->parameters)
        buffer_format(text, "%s%s%s", parameter == lowered->parameters.items ? "" : ", ",
                      parameter->kind == PARAMETER_VALUE ? value_type(text->arena, parameter->type)
                                                         : "void *",
                      parameter->name);
    buffer_format(text, "%s);\n", lowered->parameters.count ? "" : "void");
}

typedef struct Call {
    Arena *arena;
    const char *deduced; /* the word for a type that an initialiser gives */
    Buffer *before;
    Buffer arguments;
    Buffer after;
} Call;

static bool is_plain_integer(CType type)
{
    return type.class == TYPE_INTEGER && count_bits(type.size) == 1 &&
           type.size <= sizeof(uint64_t);
}

static void add_output(Call *call, const LoweredParameter *parameter, const OperandText *text)
{
    const char *name = parameter->name;
    const char *object = text->object;
    if (!text->is_variable && !text->has_no_address) {
        buffer_format(call->before, " %s inlay_at_%s = &%s;", call->deduced, name, object);
        object = format_text(call->arena, "*inlay_at_%s", name);
    }
    /* A flag comes as a byte, and a bit-field has no type to name. */
    const char *type = is_plain_integer(parameter->type)
                           ? value_type(call->arena, parameter->type)
                           : format_text(call->arena, "__typeof__(%s) ", object);
    buffer_format(call->before, " %sinlay_%s", type, name);
    if (parameter->is_read && is_plain_integer(parameter->type))
        buffer_format(call->before, " = (%s)%s", type, object);
    else if (parameter->is_read)
        buffer_format(call->before, " = %s", object);
    buffer_add_char(call->before, ';');
    if (is_plain_integer(parameter->type) && (text->is_variable || !text->has_no_address))
        buffer_format(&call->after, " %s = (__typeof__(%s))inlay_%s;", object, object, name);
    else
        buffer_format(&call->after, " %s = inlay_%s;", object, name);
}

static void add_argument(Call *call, const LoweredParameter *parameter, const OperandText *text)
{
    const char *name = parameter->name;
    bool is_in_place = parameter->kind == PARAMETER_ADDRESS && !parameter->is_stand_in;
    if (is_in_place) {
        buffer_format(call->before, " void *inlay_%s = (void *)&%s;", name, text->object);
    } else if (parameter->is_written) {
        add_output(call, parameter, text);
    } else if (parameter->kind == PARAMETER_VALUE || is_plain_integer(parameter->type)) {
        const char *type = value_type(call->arena, parameter->type);
        buffer_format(call->before, " %sinlay_%s = (%s)%s;", type, name, type, text->expression);
    } else {
        buffer_format(call->before, " %s inlay_%s = %s;", call->deduced, name, text->expression);
    }
    buffer_format(&call->arguments, "%s%sinlay_%s", call->arguments.bytes.count ? ", " : "",
                  is_in_place || parameter->kind == PARAMETER_VALUE ? "" : "(void *)&", name);
}

/* Each compiler must also be told not to mind the other's names. */
static void allow_unset_values(Buffer *text)
{
    static const char *const warnings[] = {"pragmas", "unknown-warning-option", "uninitialized",
                                           "maybe-uninitialized"};
    for (size_t i = 0; i < COUNT_OF(warnings); i++)
        buffer_format(text, " _Pragma(\"GCC diagnostic ignored \\\"-W%s\\\"\")", warnings[i]);
}

/* Its members are variables, which are copied once every operand has been evaluated. So is an
 * output, which may have no value yet, since the instructions may leave some of it as it was. */
static void add_bundle(Call *call, const LoweredParameter *bundle, const Statement *statement)
{
    buffer_format(call->before, " char inlay_bundle[%u] __attribute__((__aligned__(%u)));",
                  (unsigned)bundle->type.size, bundle->alignment);
    buffer_add(call->before, text_of(" _Pragma(\"GCC diagnostic push\")"));
    allow_unset_values(call->before);
    EACH (const BundleMember, member, bundle->members) {
        const char *object = statement->operands.items[member->operand].text.object;
        buffer_format(call->before, " __builtin_memcpy(inlay_bundle + %u, &%s, %u);",
                      member->offset, object, member->size);
        if (member->is_written)
            buffer_format(&call->after, " __builtin_memcpy(&%s, inlay_bundle + %u, %u);", object,
                          member->offset, member->size);
    }
    buffer_add(call->before, text_of(" _Pragma(\"GCC diagnostic pop\")"));
    buffer_format(&call->arguments, "%sinlay_bundle", call->arguments.bytes.count ? ", " : "");
}

static void add_operands(Call *call, const LoweredUse *use)
{
    const Lowered *lowered = &use->lowering->lowered;
    size_t next = 0;
    for (size_t i = 0; i < use->statement->operands.count; i++) {
        const OperandText *text = &use->statement->operands.items[i].text;
        if (next < lowered->parameters.count && lowered->parameters.items[next].operand == i &&
            !lowered->parameters.items[next].members.count)
            add_argument(call, &lowered->parameters.items[next++], text);
        else if (text->is_from_caller)
            buffer_format(call->before, " long long inlay_constant_%zu = (long long)%s;", i,
                          text->expression);
        else
            buffer_format(call->before, " (void)%s;", text->expression);
    }
    if (next < lowered->parameters.count)
        add_bundle(call, &lowered->parameters.items[next], use->statement);
}

/* Only the assembler can give another name to every kind of object that C keeps to itself. */
static void add_aliases(const LoweredUse *use, Buffer *text)
{
    const Lowered *lowered = &use->lowering->lowered;
    const char modifier[] = {lowered->target->isa->dialect->bare_modifier, 0};
    EACH (const LoweredOperand, operand, lowered->operands) {
        const StatementOperand *source = &use->statement->operands.items[operand->source];
        if (operand->kind == LOWERED_SYMBOL && !source->text.is_external)
            buffer_format(text, " __asm__(\".globl %s\\n.set %s, %%%s0\" : : \"%s\"%s);",
                          operand->symbol, operand->symbol, modifier, source->constraint,
                          source->text.expression);
    }
}

static void add_condition(const Statement *statement, Buffer *text)
{
    const char *joint = " if (";
    for (size_t i = 0; i < statement->operands.count; i++) {
        const StatementOperand *operand = &statement->operands.items[i];
        if (!operand->text.is_from_caller)
            continue;
        buffer_format(text, "%sinlay_constant_%zu == (long long)%#llxULL", joint, i,
                      (unsigned long long)operand->value.constant);
        joint = " && ";
    }
    buffer_add_char(text, ')');
}

static bool has_instances(const Statement *statement)
{
    EACH (const StatementOperand, operand, statement->operands)
        if (operand->text.is_from_caller)
            return true;
    return false;
}

void write_call(const LoweredUse *uses, size_t count, bool is_cxx, Buffer *text)
{
    Arena *arena = text->arena;
    const Statement *statement = uses->statement;
    Call call = {arena, is_cxx ? "auto" : "__auto_type", text, .arguments.arena = arena,
                 .after.arena = arena};
    bool selects = has_instances(statement);
    buffer_add(text, text_of("do {"));
    add_operands(&call, uses);
    if (statement->labels.count)
        buffer_add(text, text_of(" int inlay_label;"));
    for (size_t i = 0; i < count; i++)
        add_aliases(&uses[i], text);
    for (size_t i = 0; i < (selects ? count : 1); i++) {
        if (selects)
            add_condition(uses[i].statement, text);
        buffer_format(text, " %s%s(%s);%s", statement->labels.count ? "inlay_label = " : "",
                      uses[i].lowering->lowered.name, buffer_text(&call.arguments).start,
                      selects ? " else" : "");
    }
    if (selects)
        buffer_add(text, text_of(" __builtin_trap();"));
    buffer_add(text, buffer_text(&call.after));
    for (size_t i = 0; i < statement->labels.count; i++)
        buffer_format(text, " if (inlay_label == %zu) goto %s;", i + 1, statement->labels.items[i]);
    buffer_add(text, text_of(" } while (0)"));
}
