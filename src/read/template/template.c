/* Reads a template's lines into steps: its labels, its instructions and its directives. */
#include "read/template/reader.h"

#include "base/bits.h"
#include "base/spelling.h"
#include "isa/dialect.h"

#include <inlay/jit.h>

enum {
    MOST_ALIGNMENT = 4096,
    MOST_CASES = 4096,
    MOST_CASE_BYTES = 240, /* so that a byte holds any offset */
    MOST_CASE_LINKS = 8,
};

static bool has_templates(Arena *arena, const Platform *platform)
{
    Target target;
    return platform->lines == LINES_ALL && target_find(arena, platform->name, &target) &&
           target.isa->stencils;
}

static bool refuse_in_switch(TemplateReader *reader, Span span, const char *what)
{
    return diagnose(reader->diagnostics, span, "%s cannot be in a '.switch'", what);
}

static void add_step(TemplateReader *reader, TemplateStepKind kind, Span span, const char *text)
{
    reader->step.kind = kind;
    reader->step.span = span;
    reader->step.text = text;
    PUSH(reader->arena, &reader->template->steps, reader->step);
    reader->step = (TemplateStep){0};
}

static bool add_label(TemplateReader *reader, const LinePiece *piece)
{
    if (is_in_switch(reader))
        return refuse_in_switch(reader, piece->span, "a label's definition");
    reader->step.label = piece->label;
    reader->step.name = piece->content;
    if (piece->label == LABEL_DYNAMIC)
        reader->step.arguments[0] = add_converted(reader, "INLAY_JIT_VALUE", piece);
    add_step(reader, STEP_LABEL, piece->span, text_copy(reader->arena, piece->text));
    return true;
}

static bool add_to_case(TemplateReader *reader, Span span, const char *text, const Stencil *stencil)
{
    if (!reader->step.cases.count)
        return diagnose(reader->diagnostics, span, "expected '.case' before this line");
    TemplateCase *last = &reader->step.cases.items[reader->step.cases.count - 1];
    PUSH(reader->arena, &last->stencils, *stencil);
    Extent extent = {0};
    EACH (const Stencil, each, last->stencils)
        extent_add(&extent, each);
    last->text = format_text(reader->arena, "%s%s%s", last->text, *last->text ? "\n" : "", text);
    if (extent.bytes <= MOST_CASE_BYTES && extent.links <= MOST_CASE_LINKS)
        return true;
    last->stencils.count = 0;
    return diagnose(reader->diagnostics, span, "a case can have at most %d bytes and %d labels",
                    MOST_CASE_BYTES, MOST_CASE_LINKS);
}

static bool add_stencil(TemplateReader *reader, Span span, const char *text, const Stencil *stencil)
{
    if (is_in_switch(reader))
        return add_to_case(reader, span, text, stencil);
    Extent extent = {0};
    extent_add(&extent, stencil);
    if (extent.bytes > INLAY_JIT_MOST_BYTES || extent.links > INLAY_JIT_MOST_LINKS)
        return diagnose(reader->diagnostics, span, "a line can have at most %d bytes and %d labels",
                        INLAY_JIT_MOST_BYTES, INLAY_JIT_MOST_LINKS);
    reader->step.stencil = *stencil;
    add_step(reader, STEP_STENCIL, span, text);
    return true;
}

/* The directives that take numbers. */
typedef struct NumericDirective {
    const char *name;
    TemplateStepKind kind;
    size_t count;
    const char *form;
} NumericDirective;

static const NumericDirective directives[] = {
    {"align", STEP_ALIGN, 1, ".align BYTES"},
    {"bytes", STEP_BYTES, 2, ".bytes {POINTER}, {LENGTH}"},
    {"switch", STEP_SWITCH, 1, ".switch {INDEX}"},
};

static bool read_arguments(TemplateReader *reader, const Line *line,
                           const NumericDirective *directive, LinePieces rest)
{
    for (size_t i = 0; i < directive->count && i < COUNT_OF(reader->step.arguments); i++) {
        LinePieces operand = take_operand(&rest);
        const int64_t *constant;
        bool is_last = i + 1 == directive->count;
        if (!operand.count || (is_last && rest.items != operand.items + operand.count))
            return diagnose(reader->diagnostics, line->span, "expected '%s'", directive->form);
        if (!read_number(reader, operand, &reader->step.arguments[i], &constant))
            return false;
        if (!constant)
            continue;
        if (directive->kind == STEP_ALIGN &&
            (count_bits((uint64_t)*constant) != 1 || (uint64_t)*constant > MOST_ALIGNMENT))
            return diagnose(reader->diagnostics, pieces_span(operand),
                            "an alignment is a power of two, up to %d bytes", MOST_ALIGNMENT);
        if (directive->kind != STEP_ALIGN && (!i || *constant < 0))
            return diagnose(reader->diagnostics, pieces_span(operand), "expected '%s'",
                            directive->form);
    }
    return true;
}

static bool read_numeric(TemplateReader *reader, const Line *line,
                         const NumericDirective *directive, LinePieces rest, const char *text)
{
    if (is_in_switch(reader))
        return refuse_in_switch(reader, line->span,
                                format_text(reader->arena, "'.%s'", directive->name));
    if (directive->kind == STEP_SWITCH) {
        reader->step = (TemplateStep){STEP_SWITCH, line->span, .text = text};
        reader->values = (Map){0};
    }
    if (!read_arguments(reader, line, directive, rest))
        return false;
    if (directive->kind != STEP_SWITCH)
        add_step(reader, directive->kind, line->span, text);
    return true;
}

/* A case's constant is C, with or without braces. */
static bool read_case(TemplateReader *reader, const Line *line, Lexer *lexer)
{
    Text constant = text_of(lexer->next.text.start);
    constant.length -= constant.length && constant.start[constant.length - 1] == ':';
    if (text_strip_prefix(&constant, "{"))
        constant.length -= constant.length > 0;
    if (!constant.length)
        return diagnose(reader->diagnostics, line->span, "expected '.case CONSTANT'");
    if (reader->step.cases.count == MOST_CASES)
        return diagnose(reader->diagnostics, line->span, "a '.switch' can have at most %d cases",
                        MOST_CASES);
    PUSH(reader->arena, &reader->step.cases,
         (TemplateCase){{constant, lexer_span(lexer, constant)}, .text = ""});
    return true;
}

static bool end_switch(TemplateReader *reader, const Line *line, const Lexer *lexer)
{
    bool has_cases = reader->step.cases.count;
    add_step(reader, STEP_SWITCH, reader->step.span, reader->step.text);
    return (has_cases && lexer_is_at_line_end(lexer)) ||
           diagnose(reader->diagnostics, line->span,
                    has_cases ? "expected nothing after '.endswitch'"
                              : "this '.switch' has no case");
}

static bool refuse_directive(TemplateReader *reader, Span span, Text name)
{
    Suggestion suggestion = {.written = name};
    Text rest = text_of("arch feature alias align bytes switch case endswitch");
    while (rest.length)
        suggestion_offer(&suggestion, text_copy(reader->arena, text_split(&rest, ' ')));
    return diagnose(reader->diagnostics, span, "a template has no directive '.%.*s'%s",
                    TEXT_ARGUMENTS(name),
                    suggestion.nearest && !text_is(name, "byte")
                        ? suggestion_phrase(reader->arena, &suggestion)
                        : "; data is written with .u8 to .u64, .i8 to .i64, .f32 and .f64");
}

static bool read_directive(TemplateReader *reader, const Line *line, Lexer *lexer)
{
    Lexeme dot = lexer->next;
    Text name = take_directive(reader->arena, lexer);
    Span span = lexer_span_since(lexer, dot);
    if (is_setting(name))
        return read_setting(reader, line, name, lexer);
    if (text_is_among(name, "case endswitch") && !is_in_switch(reader))
        return diagnose(reader->diagnostics, span, "there is no '.switch' before this");
    if (text_is_among(name, "case endswitch"))
        return text_is(name, "case") ? read_case(reader, line, lexer)
                                     : end_switch(reader, line, lexer);
    LinePieces operands;
    Stencil stencil = {0};
    if (!take_pieces(reader, lexer, line->kind, &operands))
        return false;
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (text_is(name, directives[i].name))
            return read_numeric(reader, line, &directives[i], operands, dot.text.start);
    if (!is_data_directive(name))
        return refuse_directive(reader, span, name);
    if (!operands.count)
        return diagnose(reader->diagnostics, span, "expected a value after this");
    return read_data(reader, name, operands, &stencil) &&
           add_stencil(reader, line->span, dot.text.start, &stencil);
}

static bool read_line(TemplateReader *reader, const Line *line)
{
    if (line->kind == LINE_LABEL) {
        Text name = line->parts.items->content.text;
        return add_label(reader, &(LinePiece){PIECE_LABEL, name, name, .span = line->span});
    }
    if (line->kind == LINE_C) {
        if (is_in_switch(reader))
            return refuse_in_switch(reader, line->span, "a C statement");
        add_step(reader, STEP_C, line->span, NULL);
        return true;
    }
    Lexer lexer = lexer_start(reader->sources, line->passage);
    while (lexer_is_at(&lexer, "->") || lexer_is_at(&lexer, "=")) {
        LinePiece label;
        if (!take_definition(reader, &lexer, &label) || !add_label(reader, &label))
            return false;
    }
    if (lexer_is_at(&lexer, "."))
        return read_directive(reader, line, &lexer);
    const char *text = lexer.next.text.start;
    LinePieces pieces;
    Stencil stencil = {0};
    return take_pieces(reader, &lexer, line->kind, &pieces) &&
           (!pieces.count || (read_instruction(reader, line->kind, pieces, &stencil) &&
                              add_stencil(reader, pieces_span(pieces), text, &stencil)));
}

bool template_read(Sources *sources, const Construct *construct, const Arm *arm,
                   const ArmTarget *target, Template *template, Diagnostics *diagnostics)
{
    size_t known = diagnostics->list.count;
    TemplateReader reader = {sources->arena, sources, diagnostics, .platform = target->platform,
                             .template = template};
    if (!has_templates(reader.arena, target->platform))
        return diagnose(diagnostics, target->span, "inlay cannot make code for %s at run time",
                        target->platform->name);
    target_find(reader.arena, target->platform->name, &reader.target);
    reader.target.isa->dialect->generalise(&reader.target, &reader.features);
    *template = (Template){.stencils = reader.target.isa->stencils};
    start_settings(&reader, target, construct->emit->settings);
    if (is_settings(construct))
        read_settings(&reader, arm);
    else
        EACH (const Line, line, arm->lines)
            read_line(&reader, line);
    if (is_in_switch(&reader))
        diagnose(diagnostics, reader.step.span, "this '.switch' has no '.endswitch'");
    return diagnostics->list.count == known;
}
