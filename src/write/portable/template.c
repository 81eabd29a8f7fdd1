/* Writes the text of an arm's template: the code that guards the compiler's registers and stack,
 * the instructions, and the same guard's end on each way out. Where a line's text depends on a
 * width, the assembler chooses with `.if`. */
#include "write/portable/writer.h"

typedef struct Wording {
    const char *condition;
    Code lines;
} Wording;

typedef ARRAY(Wording) Wordings;

typedef struct Composer {
    GnuWriter *writer;
    Portable *portable;
    GnuTemplate *template;
    uint8_t *sizes;
    Guard guard;
    TemplateLines exit;   /* what each way out runs first */
    const char **detours; /* for each binding that is a label: where `exit` is run on the way */
    Wordings pending;     /* of the last rows, which the next may join */
} Composer;

bool passes_addresses(const Portable *portable)
{
    EACH (const Saved, saved, portable->saved)
        if (!saved->keeper)
            return true;
    return portable->needs.uses_stack || portable->is_all_pinned;
}

/* Compilers get flag outputs wrong on a goto edge. */
bool sets_flag_operands(const Portable *portable)
{
    return portable->is_all_pinned || portable_has_goto(portable);
}

static void add_line(Composer *composer, const char *text, Location origin)
{
    PUSH(composer->writer->arena, &composer->template->lines, (CodeLine){text, .origin = origin});
}

static void add_lines(Composer *composer, TemplateLines lines)
{
    EACH (const char *, line, lines)
        add_line(composer, *line, 0);
}

static const char *operand_text(const Composer *composer, const Binding *binding, char modifier)
{
    return format_text(composer->writer->arena, "%%%.1s[%s_]", &modifier, binding->name);
}

static const char *label_text(const Composer *composer, const Binding *label)
{
    return format_text(composer->writer->arena, "%%l[inlay_%s_goto]", label->name);
}

static const View *whole_view(const Portable *portable)
{
    const View *view = portable->dialect->views;
    while (view->size != portable->target->pointer_size)
        view++;
    return view;
}

static const char *register_text(const Composer *composer, Register reg, const View *view)
{
    const Target *target = composer->portable->target;
    Placement placement = {{CHOICE_REGISTER, reg.file, .width = view->size, .count = 1},
                           .type.size = view->size,
                           .numbers = {reg.number}};
    Buffer name = {.arena = composer->writer->arena};
    Buffer text = name;
    target->isa->compilers->print_operand(target, &placement, view->modifier, &name);
    template_add_escaped(target, buffer_text(&name), &text);
    return buffer_text(&text).start;
}

static const char *value_text(const Composer *composer, const Row *row, const Reading *reading,
                              size_t index)
{
    const Portable *portable = composer->portable;
    const BindingUse *use = &row->uses.items[index];
    const View *view = reading->views[index];
    if (is_in_memory(use->binding) && passes_addresses(portable))
        return portable->dialect->address(composer->writer->arena,
                                          operand_text(composer, use->binding, 0));
    if (use->binding->is_ferried)
        return register_text(composer, use->binding->pin, view ? view : whole_view(portable));
    if (!portable->target && use->part->view.text.length)
        return operand_text(composer, use->binding, use->part->view.text.start[0]);
    if (!view || is_printed_plainly(portable, row, index))
        return operand_text(composer, use->binding, 0);
    return operand_text(composer, use->binding, view->modifier);
}

static const char *use_text(const Composer *composer, const Row *row, const Reading *reading,
                            size_t index)
{
    const Portable *portable = composer->portable;
    const Binding *binding = row->uses.items[index].binding;
    Arena *arena = composer->writer->arena;
    if (row->uses.items[index].is_machines)
        return format_text(arena, "{%s}", binding->name);
    switch (binding->kind) {
    case BINDING_CONSTANT:
        return operand_text(composer, binding,
                            (char)(portable->dialect ? portable->dialect->bare_modifier : 'c'));
    case BINDING_PARAMETER:
        return format_text(arena, SPLICE "#%s" SPLICE, binding->name);
    case BINDING_LABEL:
        if (composer->exit.count)
            return format_text(arena, "%sf", composer->detours[binding_index(portable, binding)]);
        return label_text(composer, binding);
    default:
        return value_text(composer, row, reading, index);
    }
}

static const char *row_text(const Composer *composer, const Row *row, const Reading *reading)
{
    const char *texts[ROW_USE_LIMIT];
    Buffer text = {.arena = composer->writer->arena};
    for (size_t i = 0; i < row->uses.count; i++)
        texts[i] = use_text(composer, row, reading, i);
    return portable_print_row(composer->portable, row, reading, texts, &text)
               ? buffer_text(&text).start
               : NULL;
}

/* What the assembler is to test for a reading; NULL if the sizes rule that reading out. */
static const char *reading_condition(const Composer *composer, const Row *row,
                                     const Reading *reading, bool *needs_width)
{
    const Portable *portable = composer->portable;
    Arena *arena = composer->writer->arena;
    uint8_t *sizes = arena_copy(arena, composer->sizes, portable->widths.count, 1);
    Buffer condition = {.arena = arena};
    for (size_t i = 0; i < row->uses.count; i++) {
        const Width *width = row->uses.items[i].width;
        if (!width)
            continue;
        size_t index = portable_width_index(portable, width);
        uint8_t size = reading->views[i]->size;
        if (!(size & (sizes[index] ? sizes[index] : width->sizes)))
            return NULL;
        if (!sizes[index] && size != width->sizes) {
            buffer_format(&condition, "%s%%%.1s[width_%zu] == %u",
                          condition.bytes.count ? " && " : "", &portable->dialect->bare_modifier,
                          index + 1, size);
            needs_width[index] = true;
        }
        sizes[index] = size;
    }
    return buffer_text(&condition).start;
}

static void flush_wordings(Composer *composer)
{
    Wordings *pending = &composer->pending;
    Arena *arena = composer->writer->arena;
    for (size_t i = 0; i < pending->count; i++) {
        const Wording *wording = &pending->items[i];
        add_line(composer,
                 i + 1 == pending->count
                     ? ".else"
                     : format_text(arena, "%s %s", i ? ".elseif" : ".if", wording->condition),
                 wording->lines.items[0].origin);
        APPEND(arena, &composer->template->lines, wording->lines);
    }
    if (pending->count)
        add_line(composer, ".endif", 0);
    *pending = (Wordings){0};
}

static void add_wordings(Composer *composer, Wordings wordings)
{
    bool is_same_choice = composer->pending.count == wordings.count;
    for (size_t i = 0; is_same_choice && i < wordings.count; i++)
        is_same_choice =
            strcmp(composer->pending.items[i].condition, wordings.items[i].condition) == 0;
    if (!is_same_choice) {
        flush_wordings(composer);
        composer->pending = wordings;
        return;
    }
    for (size_t i = 0; i < wordings.count; i++)
        APPEND(composer->writer->arena, &composer->pending.items[i].lines, wordings.items[i].lines);
}

static bool add_row(Composer *composer, const Row *row)
{
    Arena *arena = composer->writer->arena;
    size_t width_count = composer->portable->widths.count;
    bool *needs_width = NEW_ARRAY(arena, bool, width_count);
    Wordings wordings = {0};
    bool varies = false;
    EACH (const Reading, reading, row->readings) {
        Wording wording = {.condition = reading_condition(composer, row, reading, needs_width)};
        if (!wording.condition)
            continue;
        const char *text = row_text(composer, row, reading);
        if (!text)
            return false;
        varies |= wordings.count && strcmp(text, wordings.items[0].lines.items[0].text) != 0;
        PUSH(arena, &wording.lines, (CodeLine){text, .origin = row->line->span.begin});
        PUSH(arena, &wordings, wording);
    }
    for (size_t i = 0; varies && i < width_count; i++)
        composer->template->needs_width[i] |= needs_width[i];
    if (varies) {
        add_wordings(composer, wordings);
    } else if (wordings.count) {
        flush_wordings(composer);
        PUSH(arena, &composer->template->lines, wordings.items[0].lines.items[0]);
    }
    return true;
}

static void add_move(const Composer *composer, Register to, Register from, TemplateLines *lines)
{
    const Portable *portable = composer->portable;
    const View *view = whole_view(portable);
    portable->dialect->move(composer->writer->arena, portable->target,
                            register_text(composer, to, view), register_text(composer, from, view),
                            lines);
}

static void plan_stack(Composer *composer)
{
    const Portable *portable = composer->portable;
    Guard *guard = &composer->guard;
    const View *view = whole_view(portable);
    bool comes_back = portable->needs.falls_through || portable_has_goto(portable);
    guard->uses_stack = portable->needs.uses_stack && comes_back &&
                        !has_register(&portable->sets, portable->target->stack_pointer);
    EACH (const Saved, saved, portable->saved)
        guard->saved |= saved->keeper ? 0 : BIT(saved->reg.number);
    guard->call_depth = portable->needs.call_depth;
    if (portable->stack_copy)
        guard->stack_copy = operand_text(composer, portable->stack_copy, view->modifier);
    else if (portable->stack_scratch.file)
        guard->stack_copy = register_text(composer, portable->stack_scratch, view);
    else if (portable->needs.has_call)
        guard->stack_copy = "";
}

const char *swap_condition(const GnuWriter *writer, const Binding *binding)
{
    const Portable *portable = writer->portable;
    if (!binding->is_swapped || portable->unpinnable & BIT(binding->pin.number))
        return NULL;
    return prelude_condition(writer->prelude, portable->dialect->base_pointer_condition);
}

/* What a swapped value's carrier needs on the way in or out, where it needs a carrier at all. */
static void add_swap(const Composer *composer, const Binding *binding, bool brings_value,
                     TemplateLines *lines)
{
    Arena *arena = composer->writer->arena;
    const View *view = whole_view(composer->portable);
    const char *condition = swap_condition(composer->writer, binding);
    if (brings_value)
        composer->portable->dialect->swap(arena, register_text(composer, binding->pin, view),
                                          register_text(composer, binding->carrier, view), lines);
    else
        add_move(composer, binding->carrier, binding->pin, lines);
    const char **line = &lines->items[lines->count - 1];
    if (condition)
        *line = format_text(arena, SPLICE "INLAY_IF_%s(\"%s\")" SPLICE, condition, *line);
}

static void add_entry(Composer *composer)
{
    const Portable *portable = composer->portable;
    TemplateLines lines = {0};
    portable->dialect->enter(composer->writer->arena, portable->target, &composer->guard, &lines);
    EACH (const Saved, saved, portable->saved) {
        if (saved->keeper && saved->keeper->is_swapped)
            add_swap(composer, saved->keeper, saved->keeper->is_input, &lines);
        else if (saved->keeper)
            add_move(composer, saved->keeper->carrier, saved->reg, &lines);
    }
    EACH (Binding *, binding, portable->bindings)
        if ((*binding)->is_ferried && (*binding)->is_input && !(*binding)->is_swapped)
            add_move(composer, (*binding)->pin, (*binding)->carrier, &lines);
    add_lines(composer, lines);
}

static void plan_flag(Composer *composer, const Binding *binding)
{
    const Portable *portable = composer->portable;
    Arena *arena = composer->writer->arena;
    TemplateLines lines = {0};
    portable->dialect->set_if(arena, portable->target, binding->declaration->detail.text,
                              format_text(arena, "%s_", binding->name), &lines);
    EACH (const char *, line, lines) {
        if (!sets_flag_operands(portable))
            *line =
                format_text(arena, SPLICE "INLAY_EITHER_%s(\"\", \"%s\")" SPLICE,
                            prelude_condition(composer->writer->prelude, HAS_FLAG_OUTPUTS), *line);
        PUSH(arena, &composer->exit, *line);
    }
}

static void plan_exit(Composer *composer)
{
    Portable *portable = composer->portable;
    EACH (Binding *, binding, portable->bindings) {
        if ((*binding)->kind == BINDING_FLAG)
            plan_flag(composer, *binding);
        else if ((*binding)->is_ferried && (*binding)->is_output && !(*binding)->is_swapped)
            add_move(composer, (*binding)->carrier, (*binding)->pin, &composer->exit);
    }
    EACH (const Saved, saved, portable->saved) {
        if (saved->keeper && saved->keeper->is_swapped)
            add_swap(composer, saved->keeper, true, &composer->exit);
        else if (saved->keeper)
            add_move(composer, saved->reg, saved->keeper->carrier, &composer->exit);
    }
    portable->dialect->leave(composer->writer->arena, portable->target, &composer->guard,
                             &composer->exit);
    for (size_t i = 0; composer->exit.count && i < portable->bindings.count; i++)
        if (portable->bindings.items[i]->kind == BINDING_LABEL)
            composer->detours[i] = portable_new_label(portable);
}

static void add_exits(Composer *composer)
{
    Portable *portable = composer->portable;
    Arena *arena = composer->writer->arena;
    TemplateExits exits = {.on_jump = composer->exit};
    for (size_t i = 0; i < portable->bindings.count; i++)
        if (composer->detours[i])
            PUSH(arena, &exits.detours,
                 (TemplateDetour){composer->detours[i],
                                  label_text(composer, portable->bindings.items[i])});
    if (portable->needs.falls_through) {
        exits.on_fall_through = composer->exit;
        exits.end = exits.detours.count ? portable_new_label(portable) : NULL;
    }
    TemplateLines lines = {0};
    template_add_exits(arena, portable->dialect, &exits, &lines);
    add_lines(composer, lines);
}

static bool add_rows(Composer *composer)
{
    EACH (const Row, row, composer->portable->rows)
        if (!add_row(composer, row))
            return false;
    flush_wordings(composer);
    return true;
}

bool write_template(GnuWriter *writer, const uint8_t *sizes, GnuTemplate *template)
{
    Portable *portable = writer->portable;
    const Dialect *dialect = portable->dialect;
    Composer composer = {
        writer, portable, template, arena_copy(writer->arena, sizes, portable->widths.count, 1),
        .detours = NEW_ARRAY(writer->arena, const char *, portable->bindings.count)};
    *template =
        (GnuTemplate){.needs_width = NEW_ARRAY(writer->arena, bool, portable->widths.count)};
    if (!dialect)
        return add_rows(&composer);

    TemplateLines before = {0};
    TemplateLines after = {0};
    for (const char *const *line = dialect->opening; portable->rows.count && line && *line; line++)
        PUSH(writer->arena, &before, *line);
    EACH (const char *, extension, portable->extensions)
        dialect->allow_extension(writer->arena, portable->target, *extension, &before, &after);
    plan_stack(&composer);
    plan_exit(&composer);
    add_lines(&composer, before);
    add_entry(&composer);
    if (!add_rows(&composer))
        return false;
    add_exits(&composer);
    add_lines(&composer, after);
    return true;
}
