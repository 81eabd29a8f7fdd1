/* Makes the lines of a Rust template: the statement's own, with operands in braces, and around them
 * what the plan calls for. */
#include "isa/extensions.h"
#include "write/llvm/assembler.h"
#include "write/rust/writer.h"

enum {
    LONG_LINE = 80
};

static void add_operand(RustWriter *writer, const LoweredPiece *piece, Buffer *text)
{
    const LoweredOperand *operand = &writer->lowered->operands.items[piece->index];
    EACH (RustBinding *, each, writer->bindings) {
        RustBinding *binding = *each;
        if (binding->operand != operand || binding->route != ROUTE_CLASS)
            continue;
        int modifier = rust_modifier(binding->class, piece);
        binding->is_named = true;
        buffer_format(text, modifier ? "{%s:%c}" : "{%s}", binding->name, modifier);
        return;
    }
    const char *number = format_text(writer->arena, "%lld", (long long)operand->constant);
    if (operand->kind == LOWERED_SYMBOL ||
        (operand->kind == LOWERED_CONSTANT && strcmp(piece->text, number) == 0)) {
        writer->is_used[piece->index] = true;
        buffer_format(text, "{%s}", operand->name);
    } else {
        buffer_add_doubling(text, piece->text, "{}");
    }
}

/* With a selector, label N is a local one at `landings[N]`. */
static const char *body_text(RustWriter *writer, const unsigned *landings)
{
    Buffer text = {.arena = writer->arena};
    EACH (const LoweredPiece, piece, writer->lowered->pieces) {
        if (piece->kind == PIECE_OPERAND) {
            add_operand(writer, piece, &text);
        } else if (piece->kind != PIECE_LABEL) {
            buffer_add_doubling(&text, piece->text, "{}");
        } else if (writer->selector) {
            buffer_format(&text, "%uf", landings[piece->index]);
        } else {
            const char **name = &writer->label_names[piece->index];
            if (!*name)
                *name = rust_fresh_name(writer,
                                        format_text(writer->arena, "label_%zu", piece->index + 1));
            buffer_format(&text, "{%s}", *name);
        }
    }
    return buffer_text(&text).start;
}

static void add_trimmed(RustWriter *writer, Text line)
{
    while (line.length && strchr(" \t\r", *line.start))
        line = text_after(line, 1);
    while (line.length && strchr(" \t\r", line.start[line.length - 1]))
        line.length--;
    if (line.length)
        PUSH(writer->arena, &writer->lines, text_copy(writer->arena, line));
}

/* A long line is split at its semicolons, unless one of them might be in a string or a comment. */
static void add_body(RustWriter *writer, const char *body)
{
    for (Text rest = text_of(body); rest.length;) {
        Text line = text_split(&rest, '\n');
        if (line.length <= LONG_LINE || writer->target->system == SYSTEM_DARWIN ||
            strpbrk(text_copy(writer->arena, line), "\"'#@/")) {
            add_trimmed(writer, line);
            continue;
        }
        while (line.length)
            add_trimmed(writer, text_split(&line, ';'));
    }
}

static bool transfer(RustWriter *writer, bool is_load, Register reg, CType type, RustSlot slot)
{
    const Target *target = writer->target;
    return writer->rules->transfer(writer->arena, target, is_load, reg, type, slot,
                                   &writer->lines) ||
           rust_refuse(writer, "Rust cannot keep or pass a value of %llu bytes in %s",
                       (unsigned long long)type.size,
                       target->isa->compilers->clobber_name(target, reg));
}

static bool transfer_binding(RustWriter *writer, bool is_load, const RustBinding *binding)
{
    return transfer(writer, is_load, binding->reg,
                    is_load ? binding->input.type : binding->output.type,
                    (RustSlot){writer->pointer->reg, binding->slot});
}

/* The frame holds the stacked registers, and then two words for a borrowed pointer. */
static bool transfer_word(RustWriter *writer, bool is_load, unsigned number, unsigned index)
{
    unsigned size = writer->target->mode.address_size;
    RustSlot slot = {rust_general(writer, writer->target->stack_pointer.number), index * size};
    return transfer(writer, is_load, rust_general(writer, number), (CType){.size = size}, slot);
}

static bool transfer_stacked(RustWriter *writer, bool is_load)
{
    unsigned index = 0;
    EACH_BIT (number, writer->stacked)
        if (!transfer_word(writer, is_load, (unsigned)number, index++))
            return false;
    return true;
}

static void move_stack(RustWriter *writer, int direction)
{
    unsigned words = count_bits(writer->stacked) + (writer->is_borrowed ? 2 : 0);
    unsigned size = words * writer->target->mode.address_size;
    size += (0 - size) % WIDEST_STACK_ALIGNMENT;
    if (size)
        writer->rules->move_stack(writer->arena, writer->target, direction * (int)size,
                                  &writer->lines);
}

static void swap_carriers(RustWriter *writer)
{
    EACH (RustBinding *, each, writer->bindings)
        if ((*each)->route == ROUTE_SWAPPED)
            writer->rules->swap(writer->arena, writer->target, (*each)->reg,
                                rust_general(writer, (*each)->carrier), &writer->lines);
}

static bool is_on_stack(const RustWriter *writer, const RustBinding *binding)
{
    return is_stack_file(writer->target, binding->reg.file);
}

/* How far down a stack of registers the inputs or the outputs go. */
static unsigned stack_depth(const RustWriter *writer, bool of_inputs)
{
    unsigned depth = 0;
    EACH (RustBinding *, each, writer->bindings)
        if (is_on_stack(writer, *each) && (*each)->reg.number >= depth &&
            (of_inputs ? (*each)->input : (*each)->output).parameter)
            depth = (*each)->reg.number + 1U;
    return depth;
}

static bool push_or_pop(RustWriter *writer, bool is_load, unsigned number)
{
    EACH (RustBinding *, each, writer->bindings)
        if (is_on_stack(writer, *each) && (*each)->reg.number == number &&
            (is_load ? (*each)->input : (*each)->output).parameter)
            return transfer_binding(writer, is_load, *each);
    PUSH(writer->arena, &writer->lines, writer->rules->filler(writer->target, is_load));
    return true;
}

static bool transfer_registers(RustWriter *writer, bool is_load)
{
    EACH (RustBinding *, each, writer->bindings)
        if ((*each)->route == ROUTE_MEMORY && !is_on_stack(writer, *each) &&
            (is_load ? (*each)->input : (*each)->output).parameter &&
            !transfer_binding(writer, is_load, *each))
            return false;
    return true;
}

static bool add_prologue(RustWriter *writer)
{
    const RustBinding *pointer = writer->pointer;
    move_stack(writer, -1);
    swap_carriers(writer);
    if (!transfer_stacked(writer, false) || !transfer_registers(writer, true))
        return false;
    for (unsigned number = stack_depth(writer, true); number--;)
        if (!push_or_pop(writer, true, number))
            return false;
    if (!writer->is_borrowed)
        return true;
    return transfer_word(writer, false, pointer->reg.number, count_bits(writer->stacked)) &&
           (!pointer->input.parameter || transfer_binding(writer, true, pointer));
}

/* The outputs lie on top of the inputs that the template did not pop. */
static bool empty_stack(RustWriter *writer)
{
    unsigned depth = stack_depth(writer, true) + stack_depth(writer, false);
    EACH (RustBinding *, each, writer->bindings)
        depth -= is_on_stack(writer, *each) && (*each)->input.parameter && (*each)->is_changed;
    for (unsigned number = 0; number < depth; number++)
        if (!push_or_pop(writer, false, number))
            return false;
    return true;
}

static void close_files(RustWriter *writer)
{
    uint64_t files = 0;
    EACH (RustBinding *, each, writer->bindings)
        files |= BIT((*each)->reg.file);
    EACH_BIT (file, writer->rules->closing_line ? files : 0) {
        const char *line = writer->rules->closing_line((unsigned)file);
        if (line)
            PUSH(writer->arena, &writer->lines, line);
    }
}

static bool add_epilogue(RustWriter *writer)
{
    unsigned pointer = writer->is_borrowed ? writer->pointer->reg.number : 0;
    bool has_output = writer->is_borrowed && writer->pointer->output.parameter;
    unsigned index = count_bits(writer->stacked);
    if ((has_output && !transfer_word(writer, false, pointer, index + 1)) ||
        (writer->is_borrowed && !transfer_word(writer, true, pointer, index)) ||
        !transfer_registers(writer, false) || !empty_stack(writer) ||
        (has_output && !transfer_word(writer, true, pointer, index + 1)) ||
        !transfer_stacked(writer, true))
        return false;
    close_files(writer);
    swap_carriers(writer);
    move_stack(writer, 1);
    return true;
}

/* Each edge sets the selector and joins the others at the last of the `landings`. */
static void add_landings(RustWriter *writer, const unsigned *landings)
{
    Arena *arena = writer->arena;
    const Isa *isa = writer->target->isa;
    RustBinding *selector = writer->selector;
    size_t count = writer->lowered->labels.count;
    const char *name = selector->route == ROUTE_CLASS ? format_text(arena, "{%s}", selector->name)
                                                      : isa->register_name(selector->reg);
    selector->is_named = true;
    for (size_t edge = 0; edge <= count; edge++) {
        writer->rules->set(arena, writer->target, name, (unsigned)edge, &writer->lines);
        if (edge < count)
            isa->dialect->jump(arena, format_text(arena, "%uf", landings[count]), &writer->lines);
        words_format(arena, &writer->lines, "%u:", landings[edge]);
    }
}

/* Asks for the extensions that the instructions need beyond those of rustc's target. */
static void allow_extensions(const RustWriter *writer, TemplateLines *before, TemplateLines *after)
{
    const Isa *isa = writer->target->isa;
    FeatureSet allowed = {0};
    LlvmNeeds needs = llvm_find_needs(writer->arena, writer->lowered);
    extensions_add(isa, writer->rules->baseline, &allowed);
    for (unsigned feature = 1; feature < MAX_FEATURES; feature++) {
        if (!has_feature(&needs.used, feature) || has_feature(&allowed, feature))
            continue;
        const char *name = extension_with_feature(isa, feature);
        writer->rules->allow_extension(writer->arena, writer->target, name, before, after);
        extensions_add(isa, name, &allowed);
    }
}

static void allow_words(const RustWriter *writer, const char *body, TemplateLines *before,
                        TemplateLines *after)
{
    char *text = text_copy_lower(writer->arena, text_of(body));
    while (*text) {
        size_t length = strcspn(text, " \t\n,;");
        const char *name = writer->rules->extension_for((Text){text, length});
        if (name)
            writer->rules->allow_extension(writer->arena, writer->target, name, before, after);
        text += length ? length : 1;
    }
}

/* An `.arch` takes back the extensions that were asked for before it. */
static void add_directives(RustWriter *writer, const TemplateLines *directives,
                           bool of_architecture)
{
    EACH (const char *, line, *directives) {
        Text rest = text_of(*line);
        if (text_strip_prefix(&rest, ".arch ") == of_architecture)
            PUSH(writer->arena, &writer->lines, *line);
    }
}

/* Rust wants every operand named, and warns of a narrow value that has no modifier. */
static void mention(RustWriter *writer, const RustBinding *binding)
{
    const char *modifiers = binding->class->modifiers;
    char last = modifiers[strlen(modifiers) - 1];
    words_format(writer->arena, &writer->lines, last == '-' ? "/* {%s} */" : "/* {%s:%c} */",
                 binding->name, last);
}

bool rust_make_template(RustWriter *writer)
{
    Arena *arena = writer->arena;
    const Lowered *lowered = writer->lowered;
    size_t label_count = lowered->labels.count;
    writer->is_used = NEW_ARRAY(arena, bool, lowered->operands.count + 1);
    writer->label_names = NEW_ARRAY(arena, const char *, label_count + 1);
    unsigned *landings = NEW_ARRAY(arena, unsigned, label_count + 1);
    unsigned last = 0;
    EACH (const LoweredPiece, piece, lowered->pieces)
        last = rust_highest_label(piece->text, last);
    for (size_t i = 0; writer->selector && i <= label_count; i++)
        landings[i] = last = rust_next_label(last);
    const char *body = body_text(writer, landings);
    TemplateLines before = {0};
    TemplateLines after = {0};
    if (writer->rules->baseline)
        allow_extensions(writer, &before, &after);
    if (writer->rules->extension_for)
        allow_words(writer, body, &before, &after);

    add_directives(writer, &before, true);
    add_directives(writer, &before, false);
    if (!add_prologue(writer))
        return false;
    writer->keeps_labels = writer->function != NULL; /* relocations name them */
    add_body(writer, writer->function ? body : rust_rename_labels(writer, body, last));
    if (writer->selector)
        add_landings(writer, landings);
    if (!lowered->promises.never_returns && !add_epilogue(writer))
        return false;
    APPEND(arena, &writer->lines, after);
    EACH (RustBinding *, each, writer->bindings)
        if ((*each)->route == ROUTE_CLASS && !(*each)->is_named)
            mention(writer, *each);
    return true;
}
