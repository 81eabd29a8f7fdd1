/* Settles what each pair of braces in a function's arm stands for. A constant becomes its number
 * and a stack parameter its address; a parameter in a register keeps its braces. */
#include "read/function.h"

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
static const char *address_of(const Lowering *lowering, const StackUse *use, Register base,
                              int64_t distance)
{
    const Isa *isa = lowering->reading->abi.target.isa;
    base.size = lowering->reading->abi.target.pointer_size;
    return isa->dialect->slot(lowering->arena, isa->register_name(base), distance + use->offset,
                              use->size, use->line->kind == LINE_BARE);
}

static void place_on_stack(Lowering *lowering, StackUse use)
{
    const Abi *abi = &lowering->reading->abi;
    const Dialect *dialect = abi->target.isa->dialect;
    Spelled view = use.part->view;
    for (size_t i = 0; i < dialect->view_count && view.text.length; i++) {
        if (text_is_among(view.text, dialect->views[i].names) && !dialect->views[i].offset) {
            use.size = dialect->views[i].size;
            view.text.length = 0;
        }
    }
    if (view.text.length)
        diagnose(lowering->reading->diagnostics, view.span,
                 "'%.*s' is on the stack, where it has no view '%.*s'", TEXT_ARGUMENTS(use.name),
                 TEXT_ARGUMENTS(view.text));
    use.offset -= abi->entry_distance;
    make_text(use.part, address_of(lowering, &use, abi->target.stack_pointer, abi->entry_distance));
    PUSH(lowering->arena, &lowering->stack_uses, use);
}

static void lower_parameter(Lowering *lowering, Line *line, Part *part, const Parameter *parameter)
{
    const FunctionReading *reading = lowering->reading;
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
        part->content.text = text_of(format_text(lowering->arena, "%s:%.*s", parameter->name,
                                                 TEXT_ARGUMENTS(part->view.text)));
        part->view = (Spelled){0};
    }
    if (passing->registers[is_high].file)
        *map_slot(lowering->arena, &lowering->pins, part->content.text) =
            (void *)&passing->registers[is_high];
    else
        place_on_stack(lowering,
                       (StackUse){line, part, part->content.text,
                                  passing->stack_offset + (is_high && !is_pair ? word : 0),
                                  is_half ? word : size});
}

static void lower_part(Lowering *lowering, Line *line, Part *part)
{
    FunctionReading *reading = lowering->reading;
    const Parameter *parameter = parameter_named(reading, part->content.text);
    int64_t value;
    if (part->kind == PART_GOTO)
        diagnose(reading->diagnostics, part->span, "a function has no C labels to go to");
    else if (part->kind == PART_PARAMETER)
        diagnose(reading->diagnostics, part->span,
                 "inlay assembles a function once, so it cannot use a macro's parameter");
    else if (part->kind == PART_NAME && parameter)
        lower_parameter(lowering, line, part, parameter);
    else if (part->kind == PART_CONSTANT &&
             read_constant(reading->scope, &part->content, &value, &reading->assumptions,
                           reading->diagnostics))
        make_text(part, format_text(lowering->arena, "%lld", (long long)value));
}

bool lower_operands(Lowering *lowering)
{
    const Arm *arm = lowering->reading->arm;
    Diagnostics *diagnostics = lowering->reading->diagnostics;
    size_t first = diagnostics->list.count;
    if (arm->declarations.count || arm->has_clobbers || arm->sets.count)
        return diagnose(diagnostics,
                        arm->declarations.count ? arm->declarations.items->span : arm->span,
                        "a function declares no operands or clobbers; its convention says where "
                        "values are and which registers it may change");
    lowering->arm = (Arm){.span = arm->span};
    APPEND(lowering->arena, &lowering->arm.lines, arm->lines);
    EACH (Line, line, lowering->arm.lines) {
        line->parts.items = arena_copy(lowering->arena, line->parts.items, line->parts.count,
                                       sizeof *line->parts.items);
        EACH (Part, part, line->parts)
            lower_part(lowering, line, part);
    }
    return diagnostics->list.count == first;
}

/* Where a use is in every copy of its line; `.rept` may make several. */
typedef struct Sighting {
    const char *address;
    bool is_lost;
} Sighting;

static void sight_uses(const Lowering *lowering, const Item *item, const FrameRow *row,
                       Sighting *sightings)
{
    Location at =
        sources_spelling(lowering->reading->function.sources, item->instruction->span).begin;
    size_t index;
    COUNT_WHILE(index, lowering->stack_uses.count,
                lowering->stack_uses.items[index].line->span.end <= at);
    for (; index < lowering->stack_uses.count &&
           lowering->stack_uses.items[index].line->span.begin <= at;
         index++) {
        Sighting *sighting = &sightings[index];
        const char *address =
            row->base.file
                ? address_of(lowering, &lowering->stack_uses.items[index], row->base, row->distance)
                : NULL;
        sighting->is_lost |=
            !address || (sighting->address && strcmp(sighting->address, address) != 0);
        sighting->address = address;
    }
}

bool follow_frame(Lowering *lowering)
{
    const FunctionReading *reading = lowering->reading;
    Sighting *sightings = NEW_ARRAY(lowering->arena, Sighting, lowering->stack_uses.count);
    const FrameRow *row = reading->frame.items;
    EACH (const Item, item, reading->function.assembly.sections.items[0].items) {
        while (row + 1 < reading->frame.items + reading->frame.count &&
               row[1].offset <= item->offset)
            row++;
        if (item->kind == ITEM_INSTRUCTION)
            sight_uses(lowering, item, row, sightings);
    }
    bool has_changed = false;
    for (size_t i = 0; i < lowering->stack_uses.count; i++) {
        const StackUse *use = &lowering->stack_uses.items[i];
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
