/* What the parts of the inlay reader share. file.c walks the C and reads each construct's
 * head; arms.c, lines.c and declarations.c read a body, whatever its head was.
 * A function that returns false has reported why, and its caller skips the rest of the line. */
#ifndef INLAY_READ_INLAY_PARSER_H
#define INLAY_READ_INLAY_PARSER_H

#include "read/inlay/inlay.h"
#include "read/inlay/names.h"

/* An #if whose #endif is still to come. */
typedef struct Conditional {
    NameRegion *group;
    bool is_include_guard;
    bool is_dead;         /* under `#if 0` */
    size_t constructs;    /* how many came before it */
    unsigned parentheses; /* how many were open at it */
} Conditional;

typedef struct InlayParser {
    Arena *arena;
    Sources *sources;
    Diagnostics *diagnostics;
    Lexer lexer;
    InlayFile file;
    ARRAY(Conditional) conditionals;
    size_t directives;
    size_t constructs;
    size_t templates;
    const TemplateSettings *settings;
    bool in_template;
    unsigned nesting;  /* of constructs, through their C arms */
    bool has_given_up; /* on the rest of the file */
    unsigned parentheses;
    CNames names;
    CNames file_names; /* set aside while a macro is read */
} InlayParser;

/* file.c: takes C up to and with the brace that closes the one just taken. False, with no
 * report, if the file or the macro ends first. */
bool parse_c_block(InlayParser *parser);

/* Takes a lexeme, a directive or a construct. Returns how that changes the depth of braces. */
int parse_c_step(InlayParser *parser);

/* templates.c: a head is taken from after `asm` up to and with its brace, if it is there. */
bool take_template_head(InlayParser *parser, Construct *construct);
void note_template(InlayParser *parser, const Construct *construct);
bool is_at_c_line(const InlayParser *parser);
bool parse_c_line(InlayParser *parser, Arm *arm);

/* directives.c: after the `#`, takes a directive, or the head of a #define. */
void parse_directive(InlayParser *parser);
bool is_in_dead_group(const InlayParser *parser);
bool is_under_condition(const InlayParser *parser);   /* an include guard is none */
NameRegion *current_group(const InlayParser *parser); /* NULL outside any #if */

/* arms.c: after the opening brace, takes the arms and the closing brace. */
void parse_body(InlayParser *parser, Construct *construct);

/* functions.c: a head is taken from its first specifier up to and with its opening brace. */
bool is_at_function(const InlayParser *parser);
bool parse_function_head(InlayParser *parser, Construct *construct);
bool is_at_abi(const InlayParser *parser);
bool parse_abi(InlayParser *parser, const Construct *construct, Arm *arm);

/* targets.c */
bool parse_arm_heading(InlayParser *parser, Arm *arm);
bool is_at_arm_heading(const InlayParser *parser);
void parse_targets_pragma(InlayParser *parser);

/* lines.c: each adds the labels and statements of one line. */
bool parse_bare_line(InlayParser *parser, Arm *arm);
bool parse_quoted_line(InlayParser *parser, Arm *arm);

/* declarations.c: an operand's declaration, `clobbers` or `sets`. */
bool is_at_declaration(const InlayParser *parser);
bool parse_declaration(InlayParser *parser, Arm *arm);

/* parser.c */

/* Whether the next lexeme ends a line of a body. */
bool is_at_body_line_end(const InlayParser *parser);

/* Whether nothing more can follow in this file or macro. */
bool is_at_text_end(const InlayParser *parser);

/* Newlines too, except in a macro. */
void skip_newlines(const InlayParser *parser, Lexer *lexer);

/* Reports "expected WHAT" and what stands there instead. */
bool parser_expected(InlayParser *parser, const char *what);
bool parser_require(InlayParser *parser, const char *spelling);

Spelled take_spelled(InlayParser *parser);

/* Takes one lexeme, and adds it and the blanks before it, but no comment, to `text`. */
void take_into(InlayParser *parser, Derivation *text);

/* Takes adjacent strings, of which there is at least one, and gives their value. */
const Passage *take_strings(InlayParser *parser);
bool parse_string(InlayParser *parser, const char *what, Spelled *value);

/* The passage for `text`; an empty one, with a report, if the sources are full. */
const Passage *finish_text(InlayParser *parser, Derivation *text);
Spelled spelled_within(const InlayParser *parser, const Passage *passage, Text part);

#endif
