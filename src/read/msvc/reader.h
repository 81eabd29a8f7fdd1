/* The stages of reading an MSVC block. Its text becomes lines whose operands are evaluated; a copy
 * of those in Intel syntax is analysed; and they are then printed as a template, each C name being
 * reached in a way that the analysis shows to be safe. That template is assembled in its turn. */
#ifndef INLAY_READ_MSVC_READER_H
#define INLAY_READ_MSVC_READER_H

#include "base/map.h"
#include "contract/needs.h"
#include "read/gnu/gnu.h"
#include "read/msvc/msvc.h"

enum {
    MSVC_WORD = 4, /* the size of an address, and of what `push` stores */
};

/* Tokens are slices of the block's text; the last is empty. */
typedef ARRAY(Text) MsvcTokens;

/* A variable, a function or a label, once for each block. */
typedef struct MsvcSymbol {
    MsvcName name; /* its spelling is always set */
    bool is_own;   /* a label that the block defines */
    size_t line;   /* which defines it */
    size_t slot;   /* in the table of addresses or the list of C labels, plus one */
} MsvcSymbol;

/* A register; or segment:[symbol + base + index * scale + constant], or that address itself. */
typedef struct MsvcOperand {
    Text text;
    const char *reg;
    const char *segment;
    const char *base;
    const char *index;
    int64_t scale;
    int64_t constant;
    MsvcSymbol *symbol;
    bool is_memory;
    bool is_sized_by_type;
    uint64_t size;
    const MsvcName *type; /* of what it names, if C knows that */
} MsvcOperand;

/* How the block's frame can be found at some point. */
typedef struct MsvcPosition {
    bool has_lost_base; /* ebp may not be as it was on entry */
    bool is_exact;
    int64_t depth; /* of the stack, if that is exact */
} MsvcPosition;

typedef enum MsvcLineKind {
    MSVC_LINE_LABEL,
    MSVC_LINE_DIRECTIVE,
    MSVC_LINE_INSTRUCTION,
    MSVC_LINE_UNKNOWN, /* an instruction with no table row */
} MsvcLineKind;

typedef struct MsvcLine {
    MsvcLineKind kind;
    Text token;
    const char *words; /* the directive, or the prefixes and mnemonic, as GNU as has them */
    ARRAY(MsvcOperand) operands;
    Effects effects; /* of the instruction alone */
    bool is_reached;
    bool calls_out;
    MsvcPosition before;
    MsvcPosition after;
    size_t gnu_operand; /* the number of its variable, in a block with no frame */
} MsvcLine;

typedef struct MsvcReader {
    Arena *arena;
    const MsvcBlock *block;
    MsvcTranslation *translation;
    Target target; /* reads Intel syntax */
    Sources sources;
    const Text *next; /* token */
    unsigned depth;   /* of the expression */
    ARRAY(MsvcLine) lines;
    Map labels; /* the block's own, in lower case */
    Map symbols;
    ARRAY(MsvcSymbol *) addresses; /* variables and functions */
    bool has_failed;

    Needs needs;
    bool has_unknown_instruction;
    bool has_unknown_handler;
    bool has_unknown_callee; /* which may remove its arguments */
    bool touches_other_memory;
    const char *result_constraint; /* if the block sets the result */
    MsvcPosition fall_through;
    MsvcPosition goto_exit;
    bool has_frame;
} MsvcReader;

static inline bool msvc_is_naked(const MsvcReader *reader)
{
    return reader->block->origin.kind == STATEMENT_NAKED;
}

static inline bool msvc_may_change_any_register(const MsvcReader *reader)
{
    return reader->has_unknown_instruction || reader->has_unknown_handler;
}

static inline bool msvc_names_object(const MsvcOperand *operand)
{
    return operand->symbol && operand->symbol->name.kind != MSVC_LABEL;
}

/* msvc.c */
FilePlace msvc_place(const MsvcReader *reader, Text token);
void msvc_report(MsvcReader *reader, Text token, Finding finding);

/* Reports a mistake, and returns false. */
bool msvc_refuse(MsvcReader *reader, Text token, const char *format, ...) PRINTF_LIKE(3);

/* tokens.c */
MsvcTokens msvc_tokens(Arena *arena, Text text);
bool msvc_is_name(Text token);
bool msvc_ends_line(Text token);
bool msvc_number(Text token, int64_t *value);

/* Takes the next token if it is that one, in any letter case. */
bool msvc_take(MsvcReader *reader, const char *token);
bool msvc_expected(MsvcReader *reader, const char *what);

/* lines.c */
bool msvc_read_lines(MsvcReader *reader);

/* operands.c */
bool msvc_read_operand(MsvcReader *reader, MsvcOperand *operand);

/* names.c */
MsvcSymbol *msvc_symbol(MsvcReader *reader, Text token, MsvcName name);
const char *msvc_size_word(uint64_t size);
uint64_t msvc_size_of_word(Text token);
uint64_t msvc_element_size(const MsvcName *name);
bool msvc_read_name(MsvcReader *reader, MsvcOperand *operand);
bool msvc_read_field(MsvcReader *reader, MsvcOperand *operand);

/* spelling.c */

/* The line in Intel syntax. Each operand's symbol is its entry in `symbols`, or if that is NULL,
 * a blank for msvc_print. */
const char *msvc_spell(const MsvcReader *reader, const MsvcLine *line, const char *const *symbols);

/* Checks that an instruction can be assembled, and finds its effects. */
bool msvc_match(MsvcReader *reader, MsvcLine *line);

bool msvc_assembles(MsvcReader *reader, const MsvcLine *line);

/* An instruction as a line of a template, with its operands' symbols as they are given. */
const char *msvc_print(MsvcReader *reader, const MsvcLine *line, const char *const *symbols);

/* A numeric label for a line, and the text that refers to one of the block's own from a line. */
size_t msvc_label_number(size_t line);
const char *msvc_label_reference(const MsvcReader *reader, const MsvcLine *from,
                                 const MsvcSymbol *label);
Register msvc_register(const MsvcReader *reader, const char *name);

/* reading.c */

/* One that lacks only a template and operands, and allows every register. */
Statement msvc_statement_to_read(const MsvcReader *reader);

/* Reads the template that has been written, with its operands. */
const GnuReading *msvc_read_back(const MsvcReader *reader);

/* The run of the template that spells a span, or NULL. */
const LiteralRun *msvc_run_at(const GnuReading *reading, Span span);

void msvc_pass_on(MsvcReader *reader, const GnuReading *reading, Finding finding);

/* Reports all that an assembler would refuse or warn of. False if there is any. */
bool msvc_accept_reading(MsvcReader *reader, const GnuReading *reading);

/* effects.c */
bool msvc_analyse(MsvcReader *reader);

/* contract.c */
void msvc_declare(MsvcReader *reader);

/* template.c: with `lengthens_branches`, those that have no long form go by way of a jump. */
void msvc_write_template(MsvcReader *reader, bool lengthens_branches);

#endif
