/* Fills in a line with witnesses, assembles it by itself, and prints it for a template. */
#include "read/portable/stages.h"

#include "syntax/scanner.h"

/* Between them these suit every count, offset, scale, shift and rotation. */
static const uint8_t constants[] = {2, 16, 0, 1, 4, 8, 32, 90};

static bool has_kind(const Row *row, BindingKind kind)
{
    EACH (const BindingUse, use, row->uses)
        if (use->binding->kind == kind)
            return true;
    return false;
}

static Text system_register(const Portable *portable, unsigned index)
{
    Text rest = text_of(portable->dialect->system_registers);
    Text name = text_split(&rest, ' ');
    while (index--)
        name = text_split(&rest, ' ');
    return name;
}

static unsigned constant_count(const Row *row)
{
    return has_kind(row, BINDING_CONSTANT) ? COUNT_OF(constants) : 1;
}

unsigned witness_count(const Portable *portable, const Row *row)
{
    unsigned names = 1;
    while (has_kind(row, BINDING_PARAMETER) && system_register(portable, names).length)
        names++;
    return names * constant_count(row);
}

uint64_t letter_numbers(const Portable *portable, Text letter, unsigned size)
{
    const Target *target = portable->target;
    const Compilers *compilers = target->isa->compilers;
    CType type = {TYPE_INTEGER, .size = size};
    Choices choices = {0};
    if (text_is(letter, "r"))
        return compilers->general_register(target, type).numbers;
    compilers->constraint(portable->arena, target, &letter, type, &choices);
    return choices.count ? choices.items[0].numbers : 0;
}

static uint8_t witness_file(const Portable *portable, const Binding *binding)
{
    return is_in_memory(binding) ? portable->target->stack_pointer.file : binding->file;
}

/* The lowest registers suit the most instructions, but zero is often special. A use must not pass
 * by the luck of having the register that an instruction insists on, nor take one of the few that
 * have a view which it does not need. */
static uint8_t free_witness(const Portable *portable, const Row *row, const Reading *reading,
                            const Binding *binding, uint64_t taken)
{
    uint8_t file = witness_file(portable, binding);
    uint64_t all = portable->target->allocatable.numbers[file];
    uint64_t numbers = all & ~taken;
    uint64_t special = BIT(0);
    for (size_t i = 0; i < row->uses.count && is_in_register(binding); i++) {
        if (row->uses.items[i].binding != binding || !has_view(&row->uses.items[i]))
            continue;
        numbers &= view_numbers(portable, reading->views[i]);
        special |= reading->views[i]->special_numbers;
    }
    const View *narrowest = portable->dialect->views;
    uint64_t scarce = narrowest->file == file && view_numbers(portable, narrowest) != all
                          ? view_numbers(portable, narrowest)
                          : 0;
    numbers = numbers & ~special ? numbers & ~special : numbers;
    return (uint8_t)(first_bit(numbers & ~scarce ? numbers & ~scarce : numbers) % 64);
}

static uint64_t fixed_number(const Binding *binding)
{
    return binding->pin.file ? BIT(binding->pin.number) : binding->special;
}

void choose_row_witnesses(const Portable *portable, const Row *row, const Reading *reading,
                          Witness *witnesses)
{
    RegisterSet taken = row->named;
    EACH (const BindingUse, use, row->uses)
        taken.numbers[witness_file(portable, use->binding)] |= fixed_number(use->binding);
    for (size_t i = 0; i < row->uses.count; i++) {
        const Binding *binding = row->uses.items[i].binding;
        size_t first = 0;
        while (first < i &&
               (row->uses.items[first].binding != binding || !has_view(&row->uses.items[first])))
            first++;
        witnesses[i] = first < i ? witnesses[first] : (Witness){0};
        if (first < i || !has_view(&row->uses.items[i]))
            continue;
        uint64_t *numbers = &taken.numbers[witness_file(portable, binding)];
        witnesses[i].number = fixed_number(binding)
                                  ? (uint8_t)first_bit(fixed_number(binding))
                                  : free_witness(portable, row, reading, binding, *numbers);
        *numbers |= BIT(witnesses[i].number);
    }
}

static void print_value(const Portable *portable, const Row *row, const Reading *reading,
                        size_t index, Witness witness, Buffer *text)
{
    const Binding *binding = row->uses.items[index].binding;
    const View *view = reading->views[index];
    Target target = *portable->target;
    target.mode = row->mode;
    const Compilers *compilers = target.isa->compilers;
    Placement placement = {.type.size = view->size, .numbers = {witness.number}};
    char modifier = 0;
    if (witness.is_constant) {
        placement.choice.kind = CHOICE_CONSTANT;
        placement.constant = witness.constant;
    } else if (is_in_memory(binding)) {
        placement.choice = compilers->any_memory(&target);
        placement.type.size = reading->spells_size ? view->size : 0;
    } else {
        modifier = view->modifier;
        placement.choice = (Choice){CHOICE_REGISTER, view->file, .width = view->size,
                                    .offset = binding->pin.offset, .count = 1};
    }
    compilers->print_operand(&target, &placement, modifier, text);
}

static ChoiceKind print_witness(const Portable *portable, const Row *row, const Reading *reading,
                                size_t index, Witness witness, Buffer *text)
{
    const Binding *binding = row->uses.items[index].binding;
    unsigned count = constant_count(row);
    switch (binding->kind) {
    case BINDING_CONSTANT:
        buffer_add_number(text, constants[reading->witness % count]);
        return CHOICE_CONSTANT;
    case BINDING_PARAMETER:
        buffer_add(text, system_register(portable, reading->witness / count));
        return CHOICE_CONSTANT;
    case BINDING_LABEL:
        buffer_format(text, BLOCK_GOTO_PREFIX "%s", binding->name);
        return CHOICE_CONSTANT;
    default:
        print_value(portable, row, reading, index, witness, text);
        return witness.is_constant     ? CHOICE_CONSTANT
               : is_in_memory(binding) ? CHOICE_MEMORY
                                       : CHOICE_REGISTER;
    }
}

/* `blanks`, if not NULL, receives the offset of each stand-in and label, in the segments' order. */
static void add_witnessed_row(const Portable *portable, const Row *row, const Reading *reading,
                              const Witness *witnesses, Derivation *text, Blanks *blanks)
{
    Arena *arena = text->buffer.arena;
    EACH (const Segment, segment, row->segments) {
        const BindingUse *use =
            segment->kind == SEGMENT_USE ? &row->uses.items[segment->use] : NULL;
        Blank blank = {{(Location)text->buffer.bytes.count, 0}, .kind = CHOICE_CONSTANT};
        Buffer witness = {.arena = arena};
        if (segment->kind == SEGMENT_TEXT) {
            derivation_add_spelled(text, segment->text, segment->span);
            continue;
        }
        if (use && use->is_machines) {
            buffer_format(&witness, "{%s}", use->binding->name);
            derivation_add_spelled(text, buffer_text(&witness), segment->span);
            continue;
        }
        if (use) {
            blank.has_prefix = witnesses[segment->use].is_constant;
            blank.kind = print_witness(portable, row, reading, segment->use,
                                       witnesses[segment->use], &witness);
        }
        derivation_substitute(text, use ? buffer_text(&witness) : segment->text, segment->span);
        blank.span.end = (Location)text->buffer.bytes.count;
        if (blanks)
            PUSH(arena, blanks, blank);
    }
}

void add_whole_row(const Portable *portable, const Row *row, const Reading *reading,
                   const Witness *witnesses, Derivation *text)
{
    Span end = {row->line->span.end, row->line->span.end};
    const char *syntax =
        syntax_between(portable, row == portable->rows.items ? NULL : row - 1, row);
    if (syntax)
        derivation_substitute(text, text_of(format_text(portable->arena, "%s\n", syntax)), end);
    if (row->kind != ROW_UNREADABLE)
        add_witnessed_row(portable, row, reading, witnesses, text, NULL);
    derivation_substitute(text, text_of("\n"), end);
}

static bool assemble_line(const Isa *isa, Scanner *scanner, Probe *probe)
{
    Mode before = probe->mode;
    Encoding encoding;
    Text name = scanner_take_name(scanner);
    if (name.length && name.start[0] == '.' &&
        isa->directive(scanner, &probe->mode, name) != DIRECTIVE_INSTRUCTION)
        return true;
    probe->is_parsed = isa->parse(scanner, &probe->mode, name, &probe->instruction);
    return probe->is_parsed &&
           isa->encode(&before, &probe->instruction, &encoding, scanner->diagnostics) &&
           (scanner_at_statement_end(scanner) || name.start[0] == '.' ||
            scanner_expected(scanner, "the end of the instruction"));
}

bool probe_row(const Portable *portable, Sources *sources, const Row *row, const Reading *reading,
               const Witness *witnesses, Probe *probe, Diagnostics *diagnostics)
{
    const Isa *isa = portable->target->isa;
    Derivation text = derivation_start(sources);
    *probe = (Probe){.mode = row->mode};
    add_witnessed_row(portable, row, reading, witnesses, &text, &probe->blanks);
    const Passage *passage = sources_add_derived(sources, &text, (Span){0});
    if (!passage)
        return diagnose(diagnostics, row->line->span, "this file has too much assembly");
    EACH (Blank, blank, probe->blanks)
        blank->span = (Span){passage->start + blank->span.begin, passage->start + blank->span.end};

    Anchor start = {0};
    Symbols symbols = {.arena = sources->arena, .here = {&start, 0}};
    size_t known = diagnostics->list.count;
    Scanner scanner = line_scanner(isa, passage, &symbols, diagnostics);
    bool assembles = assemble_line(isa, &scanner, probe);
    probe->stop = scanner_location(&scanner, scanner.at);
    return assembles && diagnostics->list.count == known;
}

Text directive_name(const Row *row)
{
    Text text = row->segments.items[0].text;
    size_t length = 0;
    while (length < text.length && text.start[0] == '.' &&
           character_is(text.start[length], CHARACTER_NAME))
        length++;
    return (Text){text.start, length};
}

static void add_literal(const Portable *portable, Text literal, Buffer *text)
{
    if (portable->target) {
        template_add_escaped(portable->target, literal, text);
        return;
    }
    for (size_t i = 0; i < literal.length; i++)
        buffer_add(text, literal.start[i] == '%' ? text_of("%%") : (Text){literal.start + i, 1});
}

/* An instruction that may be given a constant is printed as if it had one, as the text may then
 * have to say more. */
static bool reprint_row(const Portable *portable, const Row *row, const Reading *reading,
                        const char *const *texts, Buffer *text)
{
    Witness witnesses[ROW_USE_LIMIT];
    Probe probe;
    choose_row_witnesses(portable, row, reading, witnesses);
    make_constant(row, NULL, 0, witnesses);
    if (!probe_row(portable, portable->sources, row, reading, witnesses, &probe,
                   portable->diagnostics))
        return false;
    for (size_t i = 0, blank = 0; blank < probe.blanks.count; i++) {
        const Segment *segment = &row->segments.items[i];
        if (segment->kind == SEGMENT_LABEL)
            probe.blanks.items[blank++].text = segment->text.start;
        else if (segment->kind == SEGMENT_USE && !row->uses.items[segment->use].is_machines)
            probe.blanks.items[blank++].text = texts[segment->use];
    }
    return portable->dialect->reprint(portable->sources, &row->mode, &probe.instruction,
                                      probe.blanks.items, probe.blanks.count, text,
                                      portable->diagnostics);
}

bool portable_print_row(const Portable *portable, const Row *row, const Reading *reading,
                        const char *const *texts, Buffer *text)
{
    if (row->kind == ROW_INSTRUCTION && is_bare(row) && !directive_name(row).length)
        return reprint_row(portable, row, reading, texts, text);
    EACH (const Segment, segment, row->segments) {
        if (segment->kind == SEGMENT_USE)
            buffer_add(text, text_of(texts[segment->use]));
        else
            add_literal(portable, segment->text, text);
    }
    return true;
}
