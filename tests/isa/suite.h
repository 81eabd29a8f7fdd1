/* What the tests of every table need to know about one instruction set. Each has a NAME_suite.c,
 * and suites.c lists them. INLAY_ONLY=riscv, or the name of a target or a variant, runs a part. */
#ifndef INLAY_TESTS_ISA_SUITE_H
#define INLAY_TESTS_ISA_SUITE_H

#include "runner/protocol.h"

#include "isa/pattern.h"
#include "isa/stencil.h"

/* Instructions that a test passes over. `lines` are shell patterns with `|` between them, each for
 * a mnemonic of the table or for a whole printed line: "adrp|ldra?|mrs *, midr_el1". A list of
 * these ends with an empty one. */
typedef struct Exception {
    const char *lines;
    const char *reason;
} Exception;

/* One mode of an assembler. A list of these ends with an empty one. */
typedef struct Variant {
    const char *name;       /* also that of its files: cases/NAME.s and cases/NAME-*.s */
    const char *target;     /* for target_find */
    const char *directives; /* that both assemblers read first, on one line */
    const char *assembler;  /* the command for GNU as */
    const char *context;    /* an instruction that comes before each sample: `it eq` */
    bool has_halfwords;     /* a long instruction is stored as its high half, then its low */
    /* The command that builds runner/, and the one that runs it, which is empty for the host. A
     * variant with no compiler is not executed. */
    const char *compiler;
    const char *emulator;
    const char *llvm_triple; /* if its privileged forms are compared with LLVM's */
    const char *llvm_features;
    const char *template_head; /* what starts its templates, on one line; NULL if it has none */
} Variant;

typedef struct Suite {
    const char *name;
    const Table *table;
    const Variant *variants;

    /* One of these two makes samples; the second is as sample_form. */
    const PatternSet *patterns;
    bool (*sample)(Arena *arena, const Mode *mode, const Form *form, uint64_t *seed,
                   Instruction *instruction, Encoding *encoding);

    /* The word that stands for a pattern's word, where the two can differ. May be NULL. */
    uint32_t (*stored_word)(const Mode *mode, const Form *form, uint32_t word);

    /* What must follow a line for it to be whole, such as the rest of an IT block. It may be NULL,
     * and so may its result. */
    const char *(*sequel)(Arena *arena, const char *line);

    const Exception *beyond_gnu_as; /* which refuses them, or gives other bytes */
    const Exception *never_chosen;  /* forms whose text always assembles as another form */

    /* For the prover. */
    uint8_t areas[MAX_REGISTER_FILES]; /* the Area of each file that the runner has */
    uint64_t flag_bits[16];            /* in State.status, by lane */
    uint8_t lenient_file;              /* any write to it may leave some bits as they were */
    /* Instructions to run before a line, which change nothing that a State holds. It may be NULL,
     * and so may its result. */
    const char *(*prologue)(Arena *arena, const char *line, uint64_t *seed);
    const Exception *not_executed;

    uint64_t constant_registers; /* general ones that are never a use: zero, the program counter */
    const Exception *unlike_llvm;

    /* For templates. Each may be NULL. */
    const char *const *template_lines; /* tried on every run, besides samples; ends with NULL */
    const char *like_templates; /* directives that make the static assembler choose as they do */
    const Exception *without_holes;       /* lines with an operand that cannot be a hole */
    const Exception *refused_at_run_time; /* though the static assembler takes them */
    /* Whether the form leaves no choice of the registers in an operand. */
    bool (*is_fixed)(const Instruction *instruction, size_t position);
    /* The register that a picker gives; NULL for the usual name of that view, if there is one. */
    const char *(*picked_name)(Arena *arena, const Picker *picker, int64_t number);
    /* Whether bytes that decode otherwise do what the line says. `is_static` tells whether the
     * static assembler takes it. */
    bool (*same_at_run_time)(Arena *arena, const Mode *mode, const char *line, bool is_static,
                             const uint8_t *bytes, size_t size);
    /* Whether a `.switch` may refuse the line. NULL if instructions have the same forms there. */
    bool (*is_refused_in_switch)(Arena *arena, const Mode *mode, const char *line);
} Suite;

/* A variant, ready for use. */
typedef struct Subject {
    const Suite *suite;
    const Variant *variant;
    const Isa *isa;
    const char *target; /* its bare name */
    Mode outer_mode;    /* after the directives */
    Mode mode;          /* after the context too */
    Text context;       /* its bytes */
} Subject;

/* Ends with NULL. */
extern const Suite *const suites[];
extern const Suite x86_suite;
extern const Suite aarch64_suite;
extern const Suite arm_suite;
extern const Suite riscv_suite;

/* The variants of a suite that INLAY_ONLY allows. Returns how many they are. */
size_t find_subjects(Arena *arena, const Suite *suite, Subject **subjects);

/* The mode after some text, which may be NULL, and its bytes. A mistake in it fails the test. */
Mode mode_after(Arena *arena, const Isa *isa, Mode mode, const char *text, Text *bytes);

/* The reason that a list, which may be NULL, gives for an instruction; NULL if it gives none. */
const char *excuse(const Exception *exceptions, const char *mnemonic, const char *line);

/* The mnemonic and the types of the operands. */
const char *form_name(Arena *arena, const Table *table, const Form *form);

/* Whether INLAY_SWEEP asks for the tests at full size. */
bool is_sweep(void);

#endif
