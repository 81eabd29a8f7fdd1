/* What the parts of the inlay reader share. inlay_file.c walks the C and reads each construct's
 * head; inlay_arms.c, inlay_lines.c and inlay_declarations.c read a body, whatever its head was.
 * A function that returns false has reported why, and its caller skips the rest of the line. */
#ifndef INLAY_READ_INLAY_PARSER_H
#define INLAY_READ_INLAY_PARSER_H

#include "read/inlay.h"
#include "read/inlay_names.h"

/* An #if whose #endif is still to come. */
typedef struct Conditional {
    Region *group;
    bool is_include_guard;
    bool is_dead;         /* under `#if 0` */
    size_t constructs;    /* how many came before it */
    unsigned parentheses; /* how many were open at it */
} Conditional;

typedef struct Parser {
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
    Names names;
    Names file_names; /* set aside while a macro is read */
} Parser;

/* inlay_file.c: takes C up to and with the brace that closes the one just taken. False, with no
 * report, if the file or the macro ends first. */
bool parse_c_block(Parser *parser);

/* Takes a lexeme, a directive or a construct. Returns how that changes the depth of braces. */
int parse_c_step(Parser *parser);

/* inlay_templates.c: a head is taken from after `asm` up to and with its brace, if it is there. */
bool take_template_head(Parser *parser, Construct *construct);
void note_template(Parser *parser, const Construct *construct);
bool is_at_c_line(const Parser *parser);
bool parse_c_line(Parser *parser, Arm *arm);

/* inlay_directives.c: after the `#`, takes a directive, or the head of a #define. */
void parse_directive(Parser *parser);
bool is_in_dead_group(const Parser *parser);
bool is_under_condition(const Parser *parser); /* an include guard is none */
Region *current_group(const Parser *parser);   /* NULL outside any #if */

/* inlay_arms.c: after the opening brace, takes the arms and the closing brace. */
void parse_body(Parser *parser, Construct *construct);

/* inlay_functions.c: a head is taken from its first specifier up to and with its opening brace. */
bool is_at_function(const Parser *parser);
bool parse_function_head(Parser *parser, Construct *construct);
bool is_at_abi(const Parser *parser);
bool parse_abi(Parser *parser, const Construct *construct, Arm *arm);

/* inlay_targets.c */
bool parse_arm_heading(Parser *parser, Arm *arm);
bool is_at_arm_heading(const Parser *parser);
void parse_targets_pragma(Parser *parser);

/* inlay_lines.c: each adds the labels and statements of one line. */
bool parse_bare_line(Parser *parser, Arm *arm);
bool parse_quoted_line(Parser *parser, Arm *arm);

/* inlay_declarations.c: an operand's declaration, `clobbers` or `sets`. */
bool is_at_declaration(const Parser *parser);
bool parse_declaration(Parser *parser, Arm *arm);

/* inlay_parser.c */

/* Whether the next lexeme ends a line of a body. */
bool is_at_body_line_end(const Parser *parser);

/* Whether nothing more can follow in this file or macro. */
bool is_at_text_end(const Parser *parser);

/* Newlines too, except in a macro. */
void skip_newlines(const Parser *parser, Lexer *lexer);

/* Reports "expected WHAT" and what stands there instead. */
bool parser_expected(Parser *parser, const char *what);
bool parser_require(Parser *parser, const char *spelling);

Spelled take_spelled(Parser *parser);

/* Takes one lexeme, and adds it and the blanks before it, but no comment, to `text`. */
void take_into(Parser *parser, Derivation *text);

/* Takes adjacent strings, of which there is at least one, and gives their value. */
const Passage *take_strings(Parser *parser);
bool parse_string(Parser *parser, const char *what, Spelled *value);

/* The passage for `text`; an empty one, with a report, if the sources are full. */
const Passage *finish_text(Parser *parser, Derivation *text);
Spelled spelled_within(const Parser *parser, const Passage *passage, Text part);

#endif
