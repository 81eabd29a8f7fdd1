/* The assembler's working state, which only this folder sees.
 *
 * Reading leaves a draft of each section: the bytes whose length is known, the gaps between them
 * whose length is not (a branch, an alignment), and the fields that wait for a symbol. Layout then
 * settles the size of each gap, and resolving writes the gaps and the fields. */
#ifndef INLAY_ASSEMBLE_ASSEMBLER_H
#define INLAY_ASSEMBLE_ASSEMBLER_H

#include "assemble/assembly.h"
#include "assemble/memo.h"
#include "base/binary.h"

typedef enum GapKind {
    GAP_START,  /* of a section or subsection; always empty */
    GAP_BRANCH, /* an instruction that has longer forms */
    GAP_ALIGN,  /* up to a multiple of `amount` */
    GAP_FILL,   /* `amount` copies of the filler */
    GAP_ORG,    /* up to the place `amount` */
    GAP_ULEB,   /* `amount` in LEB128 */
    GAP_SLEB,
} GapKind;

typedef struct Filler {
    uint64_t pattern;
    uint8_t size; /* of the pattern */
    bool is_nops; /* instructions that do nothing take the pattern's place */
} Filler;

enum {
    KEPT_CODE_SIZE = 8
};

/* The last test of whether a branch reaches its target. */
typedef struct ReachTrial {
    int32_t value;
    uint8_t phase; /* of its address */
    uint8_t reach;
    bool is_made;
} ReachTrial;

/* Of the fixup that a branch had before it last widened. */
typedef struct ShorterField {
    uint8_t kind;
    uint8_t offset;
} ShorterField;

typedef struct Gap {
    Anchor after; /* first, so that a label's anchor leads to the gap before it */
    GapKind kind;
    uint32_t at;     /* how many of the draft's bytes come before it */
    uint32_t size;   /* as layout last found it */
    uint32_t index;  /* in its draft */
    uint32_t region; /* gaps in one region have nothing between them that absorbs growth */
    Span span;
    bool has_code; /* `code` and `fixup` are the whole of a branch's encoding */
    ShorterField shorter;
    const Mode *mode;
    union {
        struct {
            Instruction *instruction; /* may be cut off after its last operand */
            Fixup fixup;              /* the one that can widen, or that could */
            uint8_t code[KEPT_CODE_SIZE];
            ReachTrial trial;
            Position target; /* if that is a label plus a number; else it has no anchor */
        };
        struct {
            Expression amount;
            Filler filler;
            uint32_t most; /* bytes that an alignment may skip, or of one no-op; zero for any */
        };
    };
} Gap;

/* A field of an instruction, or a whole integer of data. */
typedef struct Patch {
    Position position; /* of the instruction or the integer */
    Fixup fixup;
    uint8_t data_size; /* zero for an instruction */
} Patch;

/* Until layout, an item's offset counts from an anchor, and its size may be that of a gap. */
typedef struct ItemPlace {
    const Anchor *anchor;
    const Gap *gap;
} ItemPlace;

typedef struct PoolEntry {
    Expression value;
    Symbol *label;
    uint8_t size;
} PoolEntry;

typedef struct SectionDraft {
    Section section;
    uint32_t index;
    Span span;     /* where it was first named */
    bool is_blank; /* holds only zeros, as .bss does */
    uint64_t alignment;
    struct SectionDraft *first;           /* of those with its name */
    struct SectionDraft *next_subsection; /* in a list from `first` */
    ARRAY(uint8_t) bytes;
    ARRAY(Gap *) gaps; /* the first is a GAP_START */
    Gap *last_gap;
    ARRAY(Patch) patches;
    ARRAY(ItemPlace) item_places;
    ARRAY(PoolEntry) pool;
} SectionDraft;

typedef struct SectionChoice {
    SectionDraft *current;
    SectionDraft *previous;
} SectionChoice;

/* An `.if` whose `.endif` is still to come. */
typedef struct OpenCondition {
    Span span;
    bool has_else;
    bool is_guard; /* the branch being read needs a symbol to be undefined */
} OpenCondition;

typedef struct Assembler {
    Arena *arena;
    Sources *sources;
    Diagnostics *diagnostics;
    const Isa *isa;
    const AssemblyOptions *options;
    Assembly *assembly;

    Scanner scanner;
    const char *end;       /* of the text being read: a passage, or the body of a `.rept` */
    const char *statement; /* where the current one starts */
    Mode mode;
    ARRAY(FeatureSet) pushed_features;
    const Mode *kept_mode;         /* the last copy that a gap needed */
    Memo memo;                     /* empty for a small text, and when items are kept */
    uint8_t recent_directives[61]; /* by a name's remainder, so the count is prime */
    Buffer scratch;                /* for text that is needed only briefly */

    ARRAY(SectionDraft *) drafts;
    Map drafts_by_name;
    Map subsections; /* all but the first of each name */
    SectionChoice section;
    ARRAY(SectionChoice) pushed_sections;

    ARRAY(OpenCondition) conditions;
    size_t outer_conditions; /* how many of them belong to the texts around this one */
    size_t guards;           /* how many of them are guards */

    Map macros; /* by name in lower case */

    size_t label_count;
    unsigned macro_calls;
    unsigned depth;
    bool is_leaving; /* the innermost macro or repeat, after `.exitm` */
    bool has_stopped;

    /* What counts towards the limits. */
    uint64_t expanded;
    uint64_t filled;
    size_t item_count;
    size_t first_diagnostic;
} Assembler;

/* statements.c */

/* Reads the statements of `text`, a part of `passage`, and leaves the scanner as it was. */
void read_statements(Assembler *assembler, const Passage *passage, Text text);

/* Moves from the end of one statement to the start of the next. False at the end of the text. */
bool next_statement(Assembler *assembler);

/* Reads what a directive gives DIRECTIVE_INSTRUCTION for. */
bool read_instruction_directive(Assembler *assembler, Text name);

/* From the start of the statement to the last token taken. */
Span statement_span(const Assembler *assembler);

/* Reports a limit that was passed, and stops reading. Returns false. */
bool refuse(Assembler *assembler, Span span, const char *what, long limit);

/* The kind of a mistake that the text around a fragment could put right. */
DiagnosticKind unmatched_kind(const Assembler *assembler);

static inline long output_limit(const Assembler *assembler)
{
    return assembler->options->is_fragment ? FRAGMENT_OUTPUT_LIMIT : OUTPUT_LIMIT;
}

/* emit.c */

static inline Position current_position(const Assembler *assembler)
{
    const SectionDraft *draft = assembler->section.current;
    return (Position){&draft->last_gap->after, draft->bytes.count - draft->last_gap->at};
}

/* Only the bytes of an instruction. MAX_INSTRUCTION_SIZE of them must be readable. */
static inline void emit_encoded(Assembler *assembler, const void *bytes, size_t size)
{
    SectionDraft *draft = assembler->section.current;
    RESERVE(assembler->arena, &draft->bytes, MAX_INSTRUCTION_SIZE);
    memcpy(draft->bytes.items + draft->bytes.count, bytes, MAX_INSTRUCTION_SIZE);
    draft->bytes.count += size;
}

/* Adds an empty section, which is not yet the current one. */
SectionDraft *add_draft(Assembler *assembler, Section section);

/* For an instruction of which more than its bytes must be kept. */
void record_instruction(Assembler *assembler, const Mode *mode, const Instruction *instruction,
                        Encoding *encoding);
void emit_integer(Assembler *assembler, Expression value, uint8_t size, Span span);
void emit_bytes(Assembler *assembler, const void *bytes, size_t size, Span span);

/* Writes the gap at once if its size is known. */
void emit_gap(Assembler *assembler, Gap gap);

/* Copies as many operands as there are. */
Instruction *copy_instruction(Instruction *to, const Instruction *from);

/* Gives a branch its encoding at its present reach. */
void set_branch_encoding(Gap *gap, const Encoding *encoding);

/* bytes.c */

/* Reports a value that does not fit, as doubtful. */
void check_integer(Assembler *assembler, int64_t value, size_t size, Span span);

/* The size that a gap other than a branch has at `offset`, given the value of its amount. Negative
 * if it would go backwards; above OUTPUT_LIMIT, not exact. */
int64_t gap_size(const Gap *gap, uint64_t offset, int64_t amount);

/* Reports a size that is negative or past the limit, and counts any other towards the limit. */
bool accept_gap_size(Assembler *assembler, const Gap *gap, int64_t size);
void write_gap(Assembler *assembler, const Gap *gap, int64_t amount, uint8_t *bytes);

/* sections.c */

/* Drops all sections, and starts in an empty .text. */
void start_sections(Assembler *assembler);
void join_subsections(Assembler *assembler);

/* literals.c */

/* The address that a fixup's value will have in the current section's next pool. */
Expression add_literal(Assembler *assembler, const Fixup *fixup);

/* Ends each section with the literals that still wait. */
void emit_pools(Assembler *assembler);

/* layout.c */

/* Settles the size of every gap. False, after a report, if they do not settle. */
bool lay_out(Assembler *assembler);

/* The amount of a gap that is not a branch, with the labels where they are now. Returns NULL, or
 * why there is none. */
const char *evaluate_amount(const Gap *gap, Value *amount);

/* Encodes a branch at its present reach. */
bool encode_branch(Assembler *assembler, const Gap *gap, Encoding *encoding);

/* Whether only a linker could find the value: `x@got`, but not `x@plt`. */
bool needs_linker(const Value *value);

/* relocations.c */

/* Lists a field whose value only a linker can find, or reports that none could. */
void keep_relocation(Assembler *assembler, SectionDraft *draft, Relocation relocation);

/* Once the section's items are placed, puts its relocations in order and gives each its mode. */
void finish_relocations(SectionDraft *draft);

/* resolve.c */

/* Gives each section its address, and writes its gaps and fields. False past a limit. */
bool resolve(Assembler *assembler);

#endif
