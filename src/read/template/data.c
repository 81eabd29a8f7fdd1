/* Reads the data directives of a template. Each operand becomes a chunk: a constant, a value that
 * is known at run time, a label, or the distance between two. */
#include "read/template/reader.h"

#include "base/bits.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct DataType {
    char letter; /* u, i or f */
    uint8_t bits;
} DataType;

bool is_data_directive(Text name)
{
    return text_is_among(name, "u8 u16 u32 u64 i8 i16 i32 i64 f32 f64");
}

LinePieces take_operand(LinePieces *rest)
{
    LinePieces operand = {rest->items, 0};
    while (operand.count < rest->count && !piece_is(*rest, operand.count, ","))
        operand.count++;
    *rest = pieces_after(*rest, operand.count + (operand.count < rest->count));
    return operand;
}

static bool parse_operand(TemplateReader *reader, LinePieces operand, Witnessed *witnessed,
                          Expression *expression)
{
    return witness_pieces(reader, operand, witnessed) &&
           expression_parse(&witnessed->scanner, expression) &&
           (!*witnessed->scanner.at ||
            scanner_expected(&witnessed->scanner, "',' or the end of the line"));
}

bool read_number(TemplateReader *reader, LinePieces operand, const char **value,
                 const int64_t **constant)
{
    Witnessed witnessed;
    Expression expression;
    if (!parse_operand(reader, operand, &witnessed, &expression) ||
        !fold_holes(reader, &witnessed, &expression, pieces_span(operand)))
        return false;
    const Hole *hole = hole_of(&witnessed, expression);
    if (expression.term && (!hole || hole->kind != HOLE_NUMBER))
        return diagnose(reader->diagnostics, pieces_span(operand), "expected a number");
    *constant = hole ? NULL : arena_copy(reader->arena, &expression.constant, 1, sizeof(int64_t));
    *value = hole ? hole->value : format_text(reader->arena, "%" PRId64, expression.constant);
    return true;
}

static void add_whole_field(TemplateReader *reader, const char *value, DataType type, Chunk *chunk)
{
    PUSH(reader->arena, &chunk->fields,
         (StencilField){value, .count = type.bits, .is_clean = type.letter != 'i'});
}

static bool read_float(TemplateReader *reader, DataType type, LinePieces operand, Chunk *chunk)
{
    if (operand.count == 1 && operand.items->kind == PIECE_VALUE) {
        const char *macro = type.bits == 32 ? "INLAY_JIT_F32" : "INLAY_JIT_F64";
        add_whole_field(reader, add_converted(reader, macro, operand.items), type, chunk);
        return true;
    }
    const char *text = pieces_text(reader->arena, operand);
    char *end;
    double wide = strtod(text, &end);
    float narrow = strtof(text, NULL);
    uint32_t narrow_bits;
    if (*end)
        return diagnose(reader->diagnostics, pieces_span(operand),
                        "expected a floating-point number, or one {EXPRESSION}");
    if ((type.bits == 32 ? isinf(narrow) : isinf(wide)) && !strpbrk(text, "iI"))
        return diagnose(reader->diagnostics, pieces_span(operand),
                        "this number does not fit in .f%u", type.bits);
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    memcpy(&chunk->bytes, &wide, sizeof wide);
    chunk->bytes = type.bits == 32 ? narrow_bits : chunk->bytes;
    return true;
}

static bool is_label(const Hole *hole)
{
    return hole && hole->kind == HOLE_LABEL;
}

/* False, with no report, unless the expression is a label or the difference of two. */
static bool read_link(TemplateReader *reader, DataType type, Witnessed *witnessed,
                      Expression expression, Stencil *stencil, Chunk *chunk)
{
    const Term *term = expression.term;
    uint64_t addend = (uint64_t)expression.constant;
    if (term && term->operation == OPERATOR_SUBTRACT && is_label(hole_of(witnessed, term->left)) &&
        is_label(hole_of(witnessed, term->right))) {
        PUSH(reader->arena, &stencil->chunks,
             (Chunk){.link = hole_of(witnessed, term->right), .link_kind = "INLAY_JIT_MINUS"});
        addend += (uint64_t)term->left.constant - (uint64_t)term->right.constant;
        expression = term->left;
    }
    if (!is_label(hole_of(witnessed, expression)))
        return false;
    chunk->link = hole_of(witnessed, expression);
    chunk->link_addend = (int64_t)addend;
    chunk->link_kind = format_text(reader->arena, "INLAY_JIT_%c%u",
                                   type.letter == 'i' && type.bits < 64 ? 'I' : 'U', type.bits);
    return true;
}

static bool read_integer(TemplateReader *reader, DataType type, LinePieces operand,
                         Stencil *stencil, Chunk *chunk)
{
    Witnessed witnessed;
    Expression expression;
    Span span = pieces_span(operand);
    if (!parse_operand(reader, operand, &witnessed, &expression))
        return false;
    if (read_link(reader, type, &witnessed, expression, stencil, chunk))
        return true;
    if (!fold_holes(reader, &witnessed, &expression, span))
        return false;
    bool is_signed = type.letter == 'i' || type.bits == 64;
    Limit limit = {hole_of(&witnessed, expression),
                   .most = (int64_t)low_bits(type.bits - is_signed)};
    limit.least = is_signed ? -limit.most - 1 : 0;
    if (limit.hole) {
        PUSH(reader->arena, &stencil->limits, limit);
        add_whole_field(reader, limit.hole->value, type, chunk);
        return true;
    }
    if (expression.term)
        return diagnose(reader->diagnostics, span, "expected a number or a label");
    chunk->bytes = (uint64_t)expression.constant & low_bits(type.bits);
    return (expression.constant >= limit.least && expression.constant <= limit.most) ||
           diagnose(reader->diagnostics, span,
                    ".%c%u takes %" PRId64 " to %" PRId64 ", not %" PRId64, type.letter, type.bits,
                    limit.least, limit.most, expression.constant);
}

bool read_data(TemplateReader *reader, Text name, LinePieces operands, Stencil *stencil)
{
    DataType type = {name.start[0], (uint8_t)strtoul(name.start + 1, NULL, 10)};
    while (operands.count) {
        LinePieces operand = take_operand(&operands);
        Chunk chunk = {.size = type.bits / 8};
        if (!operand.count || (!operands.count && operands.items != operand.items + operand.count))
            return diagnose(reader->diagnostics, operands.items[-1].span,
                            "expected a value on each side of this comma");
        if (type.letter == 'f' ? !read_float(reader, type, operand, &chunk)
                               : !read_integer(reader, type, operand, stencil, &chunk))
            return false;
        PUSH(reader->arena, &stencil->chunks, chunk);
    }
    return true;
}
