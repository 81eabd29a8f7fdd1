/* What the parts of the template reader share. tokens.c finds the holes in a line,
 * holes.c puts witnesses in their place, and template.c and data.c make steps.
 * A function that returns false has reported why. */
#ifndef INLAY_READ_TEMPLATE_READER_H
#define INLAY_READ_TEMPLATE_READER_H

#include "base/map.h"
#include "c/lexer.h"
#include "read/template/template.h"

typedef enum PieceKind {
    PIECE_TEXT,   /* the assembler's own */
    PIECE_VALUE,  /* {expression} */
    PIECE_PICKER, /* Rq(expression) */
    PIECE_LABEL,
} PieceKind;

typedef struct LinePiece {
    PieceKind kind;
    Text text;    /* as it is written */
    Text content; /* the C, or a label's name */
    Span span;
    bool follows_blank;
    uint8_t fixed_bits;
    bool is_unsigned;
    LabelKind label;
    const Picker *picker;
} LinePiece;

typedef struct LinePieces {
    const LinePiece *items;
    size_t count;
} LinePieces;

typedef struct TemplateReader {
    Arena *arena;
    Sources *sources;
    Diagnostics *diagnostics;
    Target target;       /* takes every instruction */
    FeatureSet features; /* the baseline, and what was asked for */
    bool lists_features;
    const Platform *platform;
    Map aliases; /* to LinePieces */
    Template *template;
    TemplateStep step; /* being made */
    Map values;        /* within a `.switch`, names by expression */
    unsigned value_count;
    unsigned stencil_count;
} TemplateReader;

static inline bool is_in_switch(const TemplateReader *reader)
{
    return reader->step.kind == STEP_SWITCH;
}

static inline bool piece_is(LinePieces pieces, size_t index, const char *text)
{
    return index < pieces.count && pieces.items[index].kind == PIECE_TEXT &&
           text_is(pieces.items[index].text, text);
}

static inline LinePieces pieces_after(LinePieces pieces, size_t skipped)
{
    return (LinePieces){pieces.items + skipped, pieces.count - skipped};
}

static inline Span pieces_span(LinePieces pieces)
{
    return (Span){pieces.items->span.begin, pieces.items[pieces.count - 1].span.end};
}

/* tokens.c: takes the rest of a line, with its aliases replaced. */
bool take_pieces(TemplateReader *reader, Lexer *lexer, LineKind kind, LinePieces *pieces);
const char *pieces_text(Arena *arena, LinePieces pieces);

/* Takes `->name:` or `=>{label}:`. */
bool take_definition(TemplateReader *reader, Lexer *lexer, LinePiece *label);

/* settings.c */

/* Takes a directive's dot, and its name in lower case; empty if the line is no directive. */
Text take_directive(Arena *arena, Lexer *lexer);

/* Applies the features in an arm's heading, and the file's settings up to `last`. */
void start_settings(TemplateReader *reader, const ArmTarget *target, const TemplateSettings *last);
bool is_setting(Text directive);
bool read_setting(TemplateReader *reader, const Line *line, Text directive, Lexer *lexer);

/* Of an arm that may hold nothing else. */
void read_settings(TemplateReader *reader, const Arm *arm);

/* holes.c */

/* Has the step evaluate a piece's C, which the named macro of <inlay/jit.h> converts to int64_t.
 * Returns the variable's name. */
const char *add_converted(TemplateReader *reader, const char *macro, const LinePiece *piece);

/* Text that an assembler can read. It must not move. */
typedef struct Witnessed {
    Scanner scanner;
    Symbols symbols;
    Anchor start;
    ARRAY(Hole) holes;
    bool is_short; /* the line had `short` before a label */
} Witnessed;

bool witness_pieces(TemplateReader *reader, LinePieces pieces, Witnessed *witnessed);

/* The hole that an expression is, apart from its constant; NULL if it is anything else. */
Hole *hole_of(Witnessed *witnessed, Expression expression);

/* Makes one hole of all the arithmetic on run-time values in an expression. */
bool fold_holes(TemplateReader *reader, Witnessed *witnessed, Expression *expression, Span span);

/* instructions.c */
bool read_instruction(TemplateReader *reader, LineKind kind, LinePieces pieces, Stencil *stencil);

/* data.c: `name` is a directive's, without its dot. */
bool is_data_directive(Text name);
bool read_data(TemplateReader *reader, Text name, LinePieces operands, Stencil *stencil);

/* Takes the pieces up to a comma, and the comma, off the front. */
LinePieces take_operand(LinePieces *rest);

/* C for an operand that is a number. `constant`, unless it depends on a hole, gets its value. */
bool read_number(TemplateReader *reader, LinePieces operand, const char **value,
                 const int64_t **constant);

#endif
