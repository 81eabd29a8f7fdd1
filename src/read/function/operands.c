/* Settles what each pair of braces in a function's arm stands for. A constant becomes its number
 * and a stack parameter its address; a parameter in a register keeps its braces. */
#include "read/function/function.h"

#include "base/search.h"
#include "base/spelling.h"
#include "isa/dialect.h"

const Parameter *parameter_named(const FunctionReading *reading, Text name)
{
    EACH (const Parameter, parameter, reading->prototype.signature.parameters)
        if (parameter->name && text_is(name, parameter->name))
            return parameter;
    return NULL;
}

void refuse_unknown_parameter(const FunctionReading *reading, const Part *part)
{
    Suggestion suggestion = {.written = part->content.text};
    EACH (const Parameter, parameter, reading->prototype.signature.parameters)
        if (parameter->name && suggestion_is_nearer(&suggestion, text_of(parameter->name)))
            suggestion.nearest = parameter->name;
    diagnose(reading->diagnostics, part->content.span, "'%.*s' is not a parameter of '%s'%s",
             TEXT_ARGUMENTS(part->content.text), reading->prototype.name,
             suggestion.nearest ? suggestion_phrase(reading->diagnostics->arena, &suggestion)
                                : "; a symbol takes no braces, and a constant is {const NAME}");
}

static void make_text(Part *part, const char *text)
{
    *part = (Part){PART_TEXT, {text_of(text), part->span}, .span = part->span};
}

/* `distance` is from the base up to the frame address. */
static const char *address_of(const FunctionBody *body, const StackUse *use, Register base,
                              int64_t distance)
{
    const Isa *isa = body->reading->abi.target.isa;
    base.size = body->reading->abi.target.pointer_size;
    return isa->dialect->slot(body->arena, isa->register_name(base), distance + use->offset,
                              use->size, use->line->kind == LINE_BARE);
}

static void place_on_stack(FunctionBody *body, StackUse use)
{
    const Abi *abi = &body->reading->abi;
    const Dialect *dialect = abi->target.isa->dialect;
    Spelled view = use.part->view;
    for (size_t i = 0; i < dialect->view_count && view.text.length; i++) {
        if (text_is_among(view.text, dialect->views[i].names) && !dialect->views[i].offset) {
            use.size = dialect->views[i].size;
            view.text.length = 0;
        }
    }
    if (view.text.length)
        diagnose(body->reading->diagnostics, view.span,
                 "'%.*s' is on the stack, where it has no view '%.*s'", TEXT_ARGUMENTS(use.name),
                 TEXT_ARGUMENTS(view.text));
    use.offset -= abi->entry_distance;
    make_text(use.part, address_of(body, &use, abi->target.stack_pointer, abi->entry_distance));
    PUSH(body->arena, &body->stack_uses, use);
}

static void settle_parameter(FunctionBody *body, Line *line, Part *part, const Parameter *parameter)
{
    const FunctionReading *reading = body->reading;
    const Passing *passing =
        &reading->abi.parameters[parameter - reading->prototype.signature.parameters.items];
    unsigned word = reading->abi.target.pointer_size;
    unsigned size = passing->is_indirect ? word : (unsigned)parameter->type.size;
    bool is_pair = passing->registers[1].file || passing->is_split;
    bool is_half = text_is_among(part->view.text, "low high") && size == 2 * word &&
                   (is_pair || !passing->registers[0].file);
    bool is_high = is_half && text_is(part->view.text, "high");
    if (is_pair && !is_half) {
        diagnose(reading->diagnostics, part->span,
                 "'%s' arrives in two halves; write {%s:low} or {%s:high}", parameter->name,
                 parameter->name, parameter->name);
        return;
    }
    if (is_half) {
        part->content.text = text_of(
            format_text(body->arena, "%s:%.*s", parameter->name, TEXT_ARGUMENTS(part->view.text)));
        part->view = (Spelled){0};
    }
    if (passing->registers[is_high].file)
        *map_slot(body->arena, &body->pins, part->content.text) =
            (void *)&passing->registers[is_high];
    else
        place_on_stack(body, (StackUse){line, part, part->content.text,
                                        passing->stack_offset + (is_high && !is_pair ? word : 0),
                                        is_half ? word : size});
}

static void settle_part(FunctionBody *body, Line *line, Part *part)
{
    FunctionReading *reading = body->reading;
    const Parameter *parameter = parameter_named(reading, part->content.text);
    int64_t value;
    if (part->kind == PART_GOTO)
        diagnose(reading->diagnostics, part->span, "a function has no C labels to go to");
    else if (part->kind == PART_PARAMETER)
        diagnose(reading->diagnostics, part->span,
                 "inlay assembles a function once, so it cannot use a macro's parameter");
    else if (part->kind == PART_NAME && parameter)
        settle_parameter(body, line, part, parameter);
    else if (part->kind == PART_CONSTANT &&
             read_constant(reading->scope, &part->content, &value, &reading->assumptions,
                           reading->diagnostics))
        make_text(part, format_text(body->arena, "%lld", (long long)value));
}

bool settle_operands(FunctionBody *body)
{
    const Arm *arm = body->reading->arm;
    Diagnostics *diagnostics = body->reading->diagnostics;
    size_t first = diagnostics->list.count;
    if (arm->declarations.count || arm->has_clobbers || arm->sets.count)
        return diagnose(diagnostics,
                        arm->declarations.count ? arm->declarations.items->span : arm->span,
                        "a function declares no operands or clobbers; its convention says where "
                        "values are and which registers it may change");
    body->arm = (Arm){.span = arm->span};
    APPEND(body->arena, &body->arm.lines, arm->lines);
    EACH (Line, line, body->arm.lines) {
        line->parts.items = arena_copy(body->arena, line->parts.items, line->parts.count,
                                       sizeof *line->parts.items);
        EACH (Part, part, line->parts)
            settle_part(body, line, part);
    }
    return diagnostics->list.count == first;
}

/* Where a use is in every copy of its line; `.rept` may make several. */
typedef struct Sighting {
    const char *address;
    bool is_lost;
} Sighting;

static void sight_uses(const FunctionBody *body, const Item *item, const FrameRow *row,
                       Sighting *sightings)
{
    Location at = sources_spelling(body->reading->function.sources, item->instruction->span).begin;
    size_t index;
    COUNT_WHILE(index, body->stack_uses.count, body->stack_uses.items[index].line->span.end <= at);
    for (; index < body->stack_uses.count && body->stack_uses.items[index].line->span.begin <= at;
         index++) {
        Sighting *sighting = &sightings[index];
        const char *address = row->base.file ? address_of(body, &body->stack_uses.items[index],
                                                          row->base, row->distance)
                                             : NULL;
        sighting->is_lost |=
            !address || (sighting->address && strcmp(sighting->address, address) != 0);
        sighting->address = address;
    }
}

bool follow_frame(FunctionBody *body)
{
    const FunctionReading *reading = body->reading;
    Sighting *sightings = NEW_ARRAY(body->arena, Sighting, body->stack_uses.count);
    EACH (const Item, item, reading->function.assembly.sections.items[0].items) {
        const FrameRow *row = frame_row_at(&reading->frame, item->offset);
        if (item->kind == ITEM_INSTRUCTION)
            sight_uses(body, item, row, sightings);
    }
    bool has_changed = false;
    for (size_t i = 0; i < body->stack_uses.count; i++) {
        const StackUse *use = &body->stack_uses.items[i];
        if (sightings[i].is_lost || !sightings[i].address) {
            diagnose(reading->diagnostics, use->part->span,
                     "'%.*s' is on the stack, and inlay knows no one address for it here; load it "
                     "earlier",
                     TEXT_ARGUMENTS(use->name));
        } else if (!text_is(use->part->content.text, sightings[i].address)) {
            make_text(use->part, sightings[i].address);
            has_changed = true;
        }
    }
    return has_changed;
}
