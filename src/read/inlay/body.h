/* The constructs of inlay's language in one C or C++ file, as they are written. The file is not
 * preprocessed: a construct in a macro or under an #if is read like any other. */
#ifndef INLAY_READ_INLAY_BODY_H
#define INLAY_READ_INLAY_BODY_H

#include "base/diagnostics.h"
#include "isa/abi.h"
#include "isa/platform.h"

/* Text in which comments and line splices are gone, and newlines are blanks. It is a byte-for-byte
 * copy of `span` if the two are of one length. No text at all means that it is absent. */
typedef struct Spelled {
    Text text;
    Span span;
} Spelled;

/* Where a piece of it is, as nearly as that is known. */
static inline Span spelled_part(const Spelled *whole, Text piece)
{
    if (whole->span.end - whole->span.begin != whole->text.length)
        return whole->span;
    Location begin = whole->span.begin + (Location)(piece.start - whole->text.start);
    return (Span){begin, begin + (Location)piece.length};
}

typedef enum PartKind {
    PART_TEXT,      /* with the escapes of a quoted line undone */
    PART_NAME,      /* {name} or {name:view}; in a bare line these may be the machine's braces */
    PART_CONSTANT,  /* {const EXPR} */
    PART_PARAMETER, /* {#param} */
    PART_GOTO,      /* {goto label} */
} PartKind;

typedef struct Part {
    PartKind kind;
    Spelled content; /* the text, name, expression or label */
    Spelled view;
    Span span; /* with its braces */
} Part;

typedef enum LineKind {
    LINE_LABEL, /* its one part is the name or number, without the colon */
    LINE_BARE,
    LINE_QUOTED,
    LINE_C, /* the statement after `;;`; its one part has only a span */
} LineKind;

/* One statement: labels are lines of their own, and a string is split where the assembler would
 * split it. It has no comment, no blanks at its ends, and at least one part. */
typedef struct Line {
    LineKind kind;
    Span span;
    ARRAY(Part) parts;
    /* In a template, what braces mean depends on the target. A line there is one part, which is
     * all of this passage, and a quoted one keeps its braces doubled. */
    const Passage *passage;
} Line;

typedef enum Direction {
    DIRECTION_IN,
    DIRECTION_OUT,
    DIRECTION_INOUT,
    DIRECTION_TMP,
} Direction;

typedef enum PlaceKind {
    PLACE_REG = 1 << 0,
    PLACE_FREG = 1 << 1,
    PLACE_MEM = 1 << 2,
    PLACE_CONST = 1 << 3,
    PLACE_FLAG = 1 << 4,    /* this and the next are never part of a choice */
    PLACE_MACHINE = 1 << 5, /* a quoted register */
} PlaceKind;

/* Within an arm no name is declared twice. Only an `in` may be `const`, only an `out` a flag, and a
 * `tmp` is only in a register. */
typedef struct Declaration {
    Direction direction;
    Spelled name;
    Spelled expression;
    unsigned places; /* PlaceKinds */
    Spelled detail;  /* the condition of a flag, or the register's name */
    Span span;
} Declaration;

typedef struct ArmTarget {
    const Platform *platform;
    ARRAY(Extension) extensions;
    Span span;
} ArmTarget;

typedef enum ArmKind {
    ARM_LINES, /* perhaps none */
    ARM_C,
    ARM_UNAVAILABLE,
} ArmKind;

/* A variable or a C label that other arms of the construct use. */
typedef struct ForeignName {
    Text name;
    bool is_label;
} ForeignName;

typedef ARRAY(ForeignName) ForeignNames;

typedef struct Arm {
    ArmKind kind;
    Span span;                /* of its heading */
    ARRAY(ArmTarget) targets; /* none for [else], which then has no lines */
    AbiKind abi;
    Span abi_span; /* nowhere if it has no abi(...) */
    ARRAY(Line) lines;
    ARRAY(Declaration) declarations;
    ARRAY(Text) unset_names; /* variables that surely have no value yet */
    bool has_clobbers;       /* though the list may be empty */
    ARRAY(Spelled) clobbers;
    ARRAY(Spelled) sets;
    Span code;      /* of a C arm, with its braces */
    Spelled reason; /* of an unavailable one */
    ForeignNames foreign_names;
    bool is_implicit; /* the lines of a template with no heading */
    bool has_mistake; /* which has been reported; the arm may lack parts */
} Arm;

/* All that comes before a function's opening brace. Each text is on one line. */
typedef struct FunctionHead {
    Span keyword; /* its `asm` */
    bool is_static;
    const Passage *attributes; /* each with a blank after it */
    const Passage *signature;  /* the rest */
} FunctionHead;

/* What comes before the brace of an `asm emit`. */
typedef struct TemplateHead {
    Spelled assembler; /* absent if it only makes settings for the rest of the file */
    const struct TemplateSettings *settings; /* those in force; NULL if there are none */
    bool is_conditional;                     /* under an #if, other than an include guard */
} TemplateHead;

typedef struct Construct {
    const TemplateHead *emit; /* NULL unless it is a template */
    const FunctionHead *head; /* NULL for a block */
    Span span;                /* from its first word to the closing brace */
    bool is_volatile;
    bool in_macro;     /* in a #define */
    bool in_arguments; /* within parentheses, which may be those of a macro's call */
    Location end;      /* after the brace, or after a semicolon that follows it */
    bool has_mistake;  /* outside its arms or in a heading, so it may lack arms or targets */
    ARRAY(Arm) arms;
} Construct;

static inline bool is_settings(const Construct *construct)
{
    return construct->emit && !construct->emit->assembler.text.start;
}

/* A file-scope `asm emit { }`. It lasts to the end of its #if group, or of the file. */
typedef struct TemplateSettings {
    const Construct *construct;
    const struct TemplateSettings *earlier;
    const bool *is_over; /* NULL outside any #if */
    size_t templates;    /* how many came before it */
} TemplateSettings;

#endif
