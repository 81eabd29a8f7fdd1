/* Puts a witness in the place of each hole, so that the ordinary parser can read the line: a
 * register for a picker, and an undefined symbol for a number or a label. Whatever arithmetic the
 * parser then finds on those symbols is handed back to C. */
#include "read/template/reader.h"

#include "isa/dialect.h"

#include <inlay/jit.h>
#include <inttypes.h>

/* Has the step evaluate C of type int64_t, and returns the variable's name. */
static const char *add_value(TemplateReader *reader, const char *expression, Span span)
{
    void **known =
        is_in_switch(reader) ? map_slot(reader->arena, &reader->values, text_of(expression)) : NULL;
    if (known && *known)
        return *known;
    char *name = format_text(reader->arena, "inlay_%u", ++reader->value_count);
    PUSH(reader->arena, &reader->step.values, (TemplateValue){name, expression, span.begin});
    if (known)
        *known = name;
    return name;
}

const char *add_converted(TemplateReader *reader, const char *macro, const LinePiece *piece)
{
    return add_value(reader,
                     format_text(reader->arena, "%s(%.*s)", macro, TEXT_ARGUMENTS(piece->content)),
                     piece->span);
}

const char *label_key(Arena *arena, LabelKind kind, Text name)
{
    return format_text(arena, "0x%" PRIx64 "u",
                       inlay_jit_key(name.start, name.length, kind == LABEL_GLOBAL));
}

static const char *label_target(TemplateReader *reader, const LinePiece *piece)
{
    if (piece->label == LABEL_DYNAMIC || piece->label == LABEL_EXTERN)
        return format_text(reader->arena, "(uint64_t)%s",
                           add_converted(reader, "INLAY_JIT_VALUE", piece));
    return format_text(reader->arena, "inlay_jit_%s(inlay_j, %s)",
                       piece->label == LABEL_LAST ? "last" : "next",
                       label_key(reader->arena, piece->label, piece->content));
}

static Hole make_hole(TemplateReader *reader, const LinePiece *piece)
{
    Hole hole = {.fixed_bits = piece->fixed_bits,
                 .is_unsigned = piece->is_unsigned,
                 .spelling = text_copy(reader->arena, piece->text),
                 .origin = piece->span.begin};
    if (piece->kind == PIECE_LABEL) {
        hole.kind = HOLE_LABEL;
        hole.is_extern = piece->label == LABEL_EXTERN;
        hole.target = label_target(reader, piece);
    } else {
        hole.kind = piece->kind == PIECE_PICKER ? HOLE_REGISTER : HOLE_NUMBER;
        hole.value = add_converted(reader, "INLAY_JIT_VALUE", piece);
    }
    return hole;
}

/* The line's pickers take turns, and start again if the list runs out. */
static Text register_witness(const Picker *picker, size_t turn)
{
    Text rest = {0};
    Text name = {0};
    for (size_t i = 0; i <= turn; i++) {
        rest = rest.length ? rest : text_of(picker->witnesses);
        name = text_split(&rest, ' ');
    }
    return name;
}

static void add_witnesses(TemplateReader *reader, LinePieces pieces, Witnessed *witnessed,
                          Derivation *text)
{
    size_t pickers = 0;
    for (size_t i = 0; i < pieces.count; i++) {
        const LinePiece *piece = &pieces.items[i];
        if (piece->follows_blank)
            derivation_substitute(text, text_of(" "), (Span){piece->span.begin, piece->span.begin});
        if (piece->kind == PIECE_TEXT) {
            if (text_is_any_case(piece->text, "short") && i + 1 < pieces.count &&
                piece[1].kind == PIECE_LABEL)
                witnessed->is_short = true;
            else
                derivation_add_spelled(text, piece->text, piece->span);
            continue;
        }
        Hole hole = make_hole(reader, piece);
        hole.span.begin = (Location)text->buffer.bytes.count;
        derivation_substitute(
            text,
            piece->kind == PIECE_PICKER
                ? register_witness(piece->picker, pickers++)
                : text_of(format_text(reader->arena, "inlay_hole_%zu", witnessed->holes.count)),
            piece->span);
        hole.span.end = (Location)text->buffer.bytes.count;
        PUSH(reader->arena, &witnessed->holes, hole);
    }
}

bool witness_pieces(TemplateReader *reader, LinePieces pieces, Witnessed *witnessed)
{
    const Isa *isa = reader->target.isa;
    Derivation text = derivation_start(reader->sources);
    *witnessed = (Witnessed){.symbols = {.arena = reader->arena, .here = {&witnessed->start, 0}}};
    add_witnesses(reader, pieces, witnessed, &text);
    const Passage *passage = sources_add_derived(reader->sources, &text, (Span){0});
    if (!passage)
        return diagnose(reader->diagnostics, pieces_span(pieces),
                        "this file has too much assembly");
    EACH (Hole, hole, witnessed->holes)
        hole->span = (Span){passage->start + hole->span.begin, passage->start + hole->span.end};
    witnessed->scanner = line_scanner(isa, passage, &witnessed->symbols, reader->diagnostics);
    witnessed->scanner.has_holes = true;
    return true;
}

Hole *hole_of(Witnessed *witnessed, Expression expression)
{
    const Symbol *symbol = expression.term ? expression.term->symbol : NULL;
    EACH (Hole, hole, witnessed->holes)
        if (symbol && symbol->span.begin == hole->span.begin && symbol->span.end == hole->span.end)
            return hole;
    return NULL;
}

/* Arithmetic that is being printed as C. It wraps at 64 bits, as the assembler's does. */
typedef struct Sum {
    TemplateReader *reader;
    Witnessed *witnessed;
    Span span;
    Buffer text;
    Hole *first; /* will stand for all of it */
    const Term *first_term;
} Sum;

static bool refuse_symbol(TemplateReader *reader, const Symbol *symbol)
{
    if (symbol->is_numeric || text_is(symbol->name, "."))
        return diagnose(
            reader->diagnostics, symbol->span,
            "in a template, a label is written '>name' for the next or '<name' for the last");
    return diagnose(
        reader->diagnostics, symbol->span,
        "unknown name '%.*s'; write {%.*s} for a C value, or >%.*s, <%.*s or ->%.*s for "
        "a label",
        TEXT_ARGUMENTS(symbol->name), TEXT_ARGUMENTS(symbol->name), TEXT_ARGUMENTS(symbol->name),
        TEXT_ARGUMENTS(symbol->name), TEXT_ARGUMENTS(symbol->name));
}

static bool print_hole(Sum *sum, const Term *term)
{
    Hole *hole = hole_of(sum->witnessed, (Expression){.term = term});
    if (!hole)
        return refuse_symbol(sum->reader, term->symbol);
    if (hole->kind != HOLE_NUMBER)
        return diagnose(sum->reader->diagnostics, hole->span,
                        "only a constant can be added to a label");
    buffer_format(&sum->text, "(uint64_t)%s", hole->value);
    if (!sum->first) {
        sum->first = hole;
        sum->first_term = term;
        return true;
    }
    if (hole->fixed_bits > sum->first->fixed_bits) {
        sum->first->fixed_bits = hole->fixed_bits;
        sum->first->is_unsigned = hole->is_unsigned;
    }
    hole->span = (Span){0};
    return true;
}

static bool print_sum(Sum *sum, Expression expression);

static bool print_term(Sum *sum, const Term *term)
{
    static const char *const operators[OPERATOR_LOGICAL_OR + 1] = {
        [OPERATOR_MULTIPLY] = "*", [OPERATOR_SHIFT_LEFT] = "<<", [OPERATOR_SHIFT_RIGHT] = ">>",
        [OPERATOR_OR] = "|",       [OPERATOR_OR_NOT] = "| ~",    [OPERATOR_AND] = "&",
        [OPERATOR_XOR] = "^",      [OPERATOR_ADD] = "+",         [OPERATOR_SUBTRACT] = "-",
    };
    if (term->symbol)
        return print_hole(sum, term);
    bool is_shift =
        term->operation == OPERATOR_SHIFT_LEFT || term->operation == OPERATOR_SHIFT_RIGHT;
    if (!operators[term->operation] ||
        (is_shift && (term->right.term || (uint64_t)term->right.constant >= 64)))
        return diagnose(
            sum->reader->diagnostics, sum->span,
            "this arithmetic cannot be done at run time; write it in C, within the braces");
    buffer_add_char(&sum->text, '(');
    if (!print_sum(sum, term->left))
        return false;
    buffer_format(&sum->text, " %s ", operators[term->operation]);
    if (!print_sum(sum, term->right))
        return false;
    buffer_add_char(&sum->text, ')');
    return true;
}

static bool print_sum(Sum *sum, Expression expression)
{
    uint64_t constant = (uint64_t)expression.constant;
    if (!expression.term) {
        buffer_format(&sum->text, "UINT64_C(%" PRIu64 ")", constant);
        return true;
    }
    if (!constant)
        return print_term(sum, expression.term);
    buffer_add_char(&sum->text, '(');
    if (!print_term(sum, expression.term))
        return false;
    bool is_negative = expression.constant < 0;
    buffer_format(&sum->text, " %c %" PRIu64 "u)", is_negative ? '-' : '+',
                  is_negative ? -constant : constant);
    return true;
}

bool fold_holes(TemplateReader *reader, Witnessed *witnessed, Expression *expression, Span span)
{
    const Hole *only = hole_of(witnessed, *expression);
    if (!expression->term || (only && (only->kind == HOLE_LABEL || !expression->constant)))
        return true;
    if (expression->term->operation == OPERATOR_SPECIFIER) {
        Term *term = arena_copy(reader->arena, expression->term, 1, sizeof *term);
        expression->term = term;
        return fold_holes(reader, witnessed, &term->left, span);
    }
    Sum sum = {reader, witnessed, span, .text = {.arena = reader->arena}};
    buffer_add(&sum.text, text_of("(int64_t)"));
    if (!print_sum(&sum, *expression))
        return false;
    Span spelled = sources_spelling(reader->sources, span);
    sum.first->value = add_value(reader, buffer_text(&sum.text).start, spelled);
    sum.first->spelling =
        format_text(reader->arena, "the value computed from %s", sum.first->spelling);
    *expression = (Expression){.term = sum.first_term};
    size_t kept = 0;
    EACH (const Hole, hole, witnessed->holes)
        if (hole->span.begin)
            witnessed->holes.items[kept++] = *hole;
    witnessed->holes.count = kept;
    return true;
}
