/* Finds what an arm's declarations and lines name in C, and cuts each line into segments. Named
 * labels become numeric ones here, which every assembler keeps private to each copy of a block. */
#include "read/portable/stages.h"

#include "syntax/scanner.h"

#include <stdlib.h>

typedef struct Label {
    const char *number;
    const Line *line;
} Label;

typedef struct Gatherer {
    Portable *portable;
    Map bindings[PART_GOTO + 1]; /* for each PartKind, by name or expression */
    Map labels;
} Gatherer;

Binding *add_binding(Portable *portable, BindingKind kind, const char *name, Span span)
{
    Binding *binding = NEW(portable->arena, Binding);
    *binding = (Binding){.kind = kind, .name = name, .span = span, .files = UINT32_MAX};
    PUSH(portable->arena, &portable->bindings, binding);
    return binding;
}

static Binding **binding_slot(Gatherer *gatherer, PartKind kind, Text content)
{
    return (Binding **)map_slot(gatherer->portable->arena, &gatherer->bindings[kind], content);
}

bool find_named_register(const Portable *portable, const Spelled *name, Register *reg)
{
    Text text = name->text;
    text_strip_prefix(&text, "%");
    if (portable->target->isa->find_register(text, reg))
        return true;
    return diagnose(portable->diagnostics, name->span, "%s has no register '%.*s'",
                    portable->target->name, TEXT_ARGUMENTS(name->text));
}

static void pin_binding(Portable *portable, Binding *binding)
{
    const Target *target = portable->target;
    const Spelled *name = &binding->declaration->detail;
    Register reg;
    if (!find_named_register(portable, name, &reg))
        return;
    reg.at = 0;
    reg.size = reg.size < target->used_lanes[reg.file] ? reg.size : target->used_lanes[reg.file];
    if (target->isa->files[reg.file].role != ROLE_VALUE ||
        !(is_reserved(portable, reg) || has_register(&target->allocatable, reg)) ||
        (reg.offset && reg.size == 1))
        diagnose(portable->diagnostics, name->span,
                 "a value cannot be placed in %.*s; move it there with an instruction",
                 TEXT_ARGUMENTS(name->text));
    binding->pin = reg;
    binding->files = (uint32_t)BIT(reg.file);
}

static void place_binding(Portable *portable, Binding *binding)
{
    unsigned places = binding->declaration->places;
    binding->file = places == PLACE_MEM ? FILE_MEMORY : 0;
    if (!portable->target || binding->kind != BINDING_VALUE)
        return;
    uint32_t general = (uint32_t)BIT(portable->target->stack_pointer.file);
    uint32_t memory = (uint32_t)BIT(FILE_MEMORY);
    binding->files = (places & PLACE_REG ? general : 0) | (places & PLACE_MEM ? memory : 0) |
                     (places & PLACE_FREG ? ~(general | memory) : 0);
    if (places & PLACE_MACHINE)
        pin_binding(portable, binding);
}

Choice flag_choice(const Portable *portable, Text condition)
{
    const Target *target = portable->target;
    Text letters = text_of(format_text(portable->arena, "@cc%.*s", TEXT_ARGUMENTS(condition)));
    Choices choices = {0};
    bool is_known = target->isa->compilers->constraint(portable->arena, target, &letters,
                                                       (CType){.size = 1}, &choices);
    return is_known && !letters.length ? choices.items[0] : (Choice){0};
}

static void check_flag(Portable *portable, const Declaration *declaration)
{
    const Target *target = portable->target;
    Text condition = declaration->detail.text;
    if (!target || !portable->dialect->set_if)
        diagnose(portable->diagnostics, declaration->span, "%s has no flags",
                 portable->heading ? portable->heading->platform->name : "this arm");
    else if (!flag_choice(portable, condition).flags)
        diagnose(portable->diagnostics, declaration->detail.span, "%s has no condition '%.*s'",
                 target->name, TEXT_ARGUMENTS(condition));
}

/* One that comes in one named register and leaves in another cannot be said otherwise. */
static void check_opposite(Portable *portable, const Binding *binding)
{
    EACH (Binding *, earlier, portable->bindings) {
        const Binding *other = *earlier;
        bool is_opposite =
            (is_declared(other, DIRECTION_IN) && is_declared(binding, DIRECTION_OUT)) ||
            (is_declared(other, DIRECTION_OUT) && is_declared(binding, DIRECTION_IN));
        if (is_opposite &&
            text_equal(other->declaration->detail.text, binding->declaration->detail.text) &&
            strcmp(other->expression, binding->expression) == 0)
            diagnose(portable->diagnostics, binding->span,
                     "'%s' is both 'in' and 'out'; declare it once, as 'inout'",
                     binding->expression);
    }
}

static void declare(Gatherer *gatherer, const Declaration *declaration)
{
    Portable *portable = gatherer->portable;
    BindingKind kind = declaration->places == PLACE_CONST  ? BINDING_CONSTANT
                       : declaration->places == PLACE_FLAG ? BINDING_FLAG
                                                           : BINDING_VALUE;
    Binding *binding = add_binding(
        portable, kind, text_copy(portable->arena, declaration->name.text), declaration->span);
    binding->declaration = declaration;
    if (declaration->expression.text.length)
        binding->expression = text_copy(portable->arena, declaration->expression.text);
    else if (declaration->direction != DIRECTION_TMP)
        binding->expression = binding->name;
    *binding_slot(gatherer, PART_NAME, declaration->name.text) = binding;
    place_binding(portable, binding);
    check_opposite(portable, binding);
    if (kind == BINDING_FLAG)
        check_flag(portable, declaration);
}

static Binding *binding_for(Gatherer *gatherer, const Part *part)
{
    static const BindingKind kinds[] = {[PART_NAME] = BINDING_VALUE,
                                        [PART_CONSTANT] = BINDING_CONSTANT,
                                        [PART_PARAMETER] = BINDING_PARAMETER,
                                        [PART_GOTO] = BINDING_LABEL};
    Portable *portable = gatherer->portable;
    Binding **slot = binding_slot(gatherer, part->kind, part->content.text);
    if (*slot)
        return *slot;
    const char *content = text_copy(portable->arena, part->content.text);
    /* A keyword is no variable's name. */
    const char *name = part->kind == PART_CONSTANT
                           ? format_text(portable->arena, "const_%zu", portable->bindings.count)
                           : content;
    *slot = add_binding(portable, kinds[part->kind], name, part->span);
    (*slot)->expression = content;
    return *slot;
}

static bool is_machine_word(const Portable *portable, Text name)
{
    Register reg;
    for (Text rest = text_of(portable->dialect->brace_words); rest.length;)
        if (text_equal_any_case(name, text_split(&rest, ' ')))
            return true;
    return portable->target->isa->find_register(name, &reg);
}

static bool has_open_bracket(const Row *row)
{
    int depth = 0;
    EACH (const Segment, segment, row->segments)
        for (size_t i = 0; i < segment->text.length; i++) {
            char c = segment->text.start[i];
            depth += (c == '[' || c == '(') - (c == ']' || c == ')');
        }
    return depth > 0;
}

static void narrow_braced(const Portable *portable, const Row *row, Binding *binding)
{
    Text before =
        row->segments.count ? row->segments.items[row->segments.count - 1].text : (Text){0};
    uint8_t file = portable->target ? portable->dialect->brace_file : 0;
    if (file && binding->files & BIT(file) && before.length &&
        before.start[before.length - 1] == '{')
        binding->files = (uint32_t)BIT(file);
}

static void add_use(Gatherer *gatherer, Row *row, const Part *part)
{
    Portable *portable = gatherer->portable;
    const Part *next = part + 1;
    BindingUse use = {.binding = binding_for(gatherer, part),
                      .part = part,
                      .is_in_brackets = has_open_bracket(row)};
    use.is_before_dot = next < row->line->parts.items + row->line->parts.count &&
                        next->kind == PART_TEXT && next->content.text.start[0] == '.';
    use.may_be_machines = portable->target && is_bare(row) && part->kind == PART_NAME &&
                          !part->view.text.length && is_machine_word(portable, part->content.text);
    narrow_braced(portable, row, use.binding);
    if (use.binding->kind == BINDING_FLAG)
        diagnose(portable->diagnostics, part->span, "'%s' is a flag, which no instruction can name",
                 use.binding->name);
    else if (use.binding->kind != BINDING_VALUE && part->view.text.length)
        diagnose(portable->diagnostics, part->view.span, "a constant has no views");
    if (row->uses.count == ROW_USE_LIMIT)
        diagnose(portable->diagnostics, part->span, "a line can name at most %d things in C",
                 ROW_USE_LIMIT);
    PUSH(portable->arena, &row->segments,
         (Segment){SEGMENT_USE, .span = part->span, .use = row->uses.count});
    PUSH(portable->arena, &row->uses, use);
}

/* The word, string or single character at the start of some text. */
static Text first_token(Text text)
{
    size_t length = 1;
    if (text.start[0] == '"') {
        while (length < text.length && text.start[length] != '"')
            length += text.start[length] == '\\' ? 2 : 1;
        return (Text){text.start, length < text.length ? length + 1 : text.length};
    }
    bool is_word = text.start[0] != '$' && character_is(text.start[0], CHARACTER_NAME);
    while (is_word && length < text.length && character_is(text.start[length], CHARACTER_NAME))
        length++;
    return (Text){text.start, length};
}

static void note_register(const Portable *portable, Row *row, Text word)
{
    Register reg;
    if (portable->target && character_is(word.start[0], CHARACTER_NAME_START) &&
        portable->target->isa->find_register(text_split(&word, '.'), &reg))
        row->named.numbers[reg.file] |= BIT(reg.number);
}

/* The `#` of a bare line is dropped: every parser takes an immediate without it, and to some it
 * starts a comment. */
static void add_text(Gatherer *gatherer, Row *row, const Spelled *written)
{
    Portable *portable = gatherer->portable;
    Spelled copy = {{text_copy(portable->arena, written->text), written->text.length},
                    written->span};
    const Spelled *spelled = &copy;
    const char *start = spelled->text.start;
    bool starts_row = !row->segments.count;
    for (Text rest = spelled->text, token; rest.length; rest = text_after(rest, token.length)) {
        token = first_token(rest);
        bool is_mnemonic = starts_row && rest.length == spelled->text.length;
        const Label *label = is_mnemonic ? NULL : map_find(&gatherer->labels, token);
        note_register(portable, row, token);
        if (token.start[0] == '#' && is_bare(row))
            *(char *)token.start = ' ';
        if (!label)
            continue;
        Text before = text_between(start, token.start);
        const char *reference = format_text(portable->arena, "%s%c", label->number,
                                            label->line < row->line ? 'b' : 'f');
        if (before.length)
            PUSH(portable->arena, &row->segments,
                 (Segment){SEGMENT_TEXT, before, .span = spelled_part(spelled, before)});
        PUSH(portable->arena, &row->segments,
             (Segment){SEGMENT_LABEL, text_of(reference), .span = spelled_part(spelled, token)});
        start = token.start + token.length;
    }
    Text after = text_between(start, spelled->text.start + spelled->text.length);
    if (after.length)
        PUSH(portable->arena, &row->segments,
             (Segment){SEGMENT_TEXT, after, .span = spelled_part(spelled, after)});
}

static void add_row(Gatherer *gatherer, const Line *line)
{
    Portable *portable = gatherer->portable;
    Row row = {.kind = ROW_INSTRUCTION, .line = line};
    const Spelled *first = &line->parts.items[0].content;
    if (line->kind == LINE_LABEL) {
        const Label *label = map_find(&gatherer->labels, first->text);
        Text number = label ? text_of(label->number) : first->text;
        row.kind = ROW_LABEL;
        PUSH(portable->arena, &row.segments,
             (Segment){SEGMENT_TEXT,
                       text_of(format_text(portable->arena, "%.*s:", TEXT_ARGUMENTS(number))),
                       .span = first->span});
    } else {
        EACH (const Part, part, line->parts) {
            if (part->kind == PART_TEXT)
                add_text(gatherer, &row, &part->content);
            else
                add_use(gatherer, &row, part);
        }
    }
    PUSH(portable->arena, &portable->rows, row);
}

static bool is_numeric(const Line *label)
{
    return character_is(label->parts.items[0].content.text.start[0], CHARACTER_DIGIT);
}

static void define_label(Gatherer *gatherer, const Line *line)
{
    Portable *portable = gatherer->portable;
    const Spelled *name = &line->parts.items[0].content;
    Label **slot = (Label **)map_slot(portable->arena, &gatherer->labels, name->text);
    Register reg;
    if (*slot)
        diagnose(portable->diagnostics, name->span, "label '%.*s' is defined twice",
                 TEXT_ARGUMENTS(name->text));
    else if (portable->target && portable->target->isa->find_register(name->text, &reg))
        diagnose(portable->diagnostics, name->span, "'%.*s' is a register, so it cannot be a label",
                 TEXT_ARGUMENTS(name->text));
    *slot = NEW(portable->arena, Label);
    **slot = (Label){portable_new_label(portable), line};
}

const char *portable_new_label(Portable *portable)
{
    /* To some assemblers `10b` is a binary number. */
    const char *number;
    do
        number = format_text(portable->arena, "%u", ++portable->last_label);
    while (!number[strspn(number, "01")]);
    return number;
}

static void define_labels(Gatherer *gatherer)
{
    enum {
        HIGHEST_NOTED = 1000000
    };
    Portable *portable = gatherer->portable;
    EACH (const Line, line, portable->arm->lines) {
        if (line->kind != LINE_LABEL || !is_numeric(line))
            continue;
        unsigned long number =
            strtoul(text_copy(portable->arena, line->parts.items[0].content.text), NULL, 10);
        if (number > portable->last_label && number < HIGHEST_NOTED)
            portable->last_label = (unsigned)number;
    }
    EACH (const Line, line, portable->arm->lines)
        if (line->kind == LINE_LABEL && !is_numeric(line))
            define_label(gatherer, line);
}

bool gather_bindings(Portable *portable)
{
    Gatherer gatherer = {.portable = portable};
    size_t first = portable->diagnostics->list.count;
    if (portable->arm->declarations.count > GCC_OPERAND_LIMIT)
        return diagnose(portable->diagnostics, portable->arm->span,
                        "an arm can have at most %d operands", GCC_OPERAND_LIMIT);
    EACH (const Declaration, declaration, portable->arm->declarations)
        declare(&gatherer, declaration);
    define_labels(&gatherer);
    EACH (const Line, line, portable->arm->lines)
        add_row(&gatherer, line);
    return !has_mistake_since(portable->diagnostics, first);
}
