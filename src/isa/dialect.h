/* What inlay's language needs to know about an instruction set in order to turn bare instructions
 * into GNU asm that GCC and Clang both take: the views of a register, the constraints that hold a
 * value, the code that keeps the compiler's registers and stack safe, and how a line is printed. */
#ifndef INLAY_ISA_DIALECT_H
#define INLAY_ISA_DIALECT_H

#include "base/words.h"
#include "isa/compilers.h"

/* One way to name the register that holds a value. */
typedef struct View {
    const char *names; /* what picks it in `{x:w}`, with blanks between */
    uint8_t file;
    uint8_t size; /* Target.used_lanes may cut it short where one name serves every size */
    uint8_t offset;
    char modifier;    /* prints it in a GNU template, whatever the operand's type; zero for none */
    bool is_explicit; /* never inferred: a high byte */
    bool is_before_dot;    /* used where, and only where, a dot follows: `{v}.4s` */
    bool is_default;       /* an operand of this size is printed so with no modifier */
    bool needs_exact_type; /* GCC refuses the modifier for an operand of another size */
    uint8_t type_size; /* the size that it needs, if that is not its own: the half of a vector */
    const char *registers; /* constraints for it, with blanks between, the roomiest first */
    /* Registers that some instruction insists on, to try if no other will do: x86's cl. */
    uint64_t special_numbers;
} View;

/* A witness in the text of a line, and what stands for it in a template. */
typedef struct Blank {
    Span span;
    ChoiceKind kind; /* a constant may also be a label, or the name of a system register */
    /* Copied as it is. It takes the place of a register's name (`%w[x]`), of a whole address, or of
     * a number or name without any `$` or `#` (`%c[n]`). */
    const char *text;
    /* A constant that may turn out to be a register: `text` brings its own `$` or `#`. */
    bool has_prefix;
} Blank;

/* What is put around a block's instructions. The entering code may change the flags; the leaving
 * code may not. */
typedef struct Guard {
    bool uses_stack; /* the instructions do, so any red zone of any system is stepped over */
    uint64_t saved;  /* general registers, kept on the stack */
    /* If not NULL, the instructions make a call, when they have lowered the stack pointer by
     * `call_depth`. This is the text of a general register that they keep, in which the stack
     * pointer can be saved while it is aligned. It is set after `saved` are pushed. */
    const char *stack_copy;
    int64_t call_depth;
} Guard;

/* Lines for a GNU template: in the system assembler's syntax, with `%` doubled. */
typedef Words TemplateLines;

/* A jump to C, which goes by way of a label in the template. */
typedef struct TemplateDetour {
    const char *label;
    const char *destination; /* as the template names C's label */
} TemplateDetour;

/* The ways out of a template, and what has to run on each. */
typedef struct TemplateExits {
    TemplateLines on_fall_through;
    TemplateLines on_jump;
    ARRAY(TemplateDetour) detours;
    const char *end; /* a free numeric label; NULL if nothing falls through */
} TemplateExits;

/* A part that is NULL will do as it is. */
typedef struct Respelled {
    const char *mnemonic;
    const char *ending; /* to follow the last operand */
} Respelled;

typedef struct Dialect {
    const View *views; /* general registers first; within a file, narrow before wide */
    size_t view_count;
    uint8_t float_file; /* what `freg` means */
    uint8_t brace_file; /* the only one that stands in the machine's braces; zero if several do */

    /* An #if condition for builds in which most instructions take only the last constraint of a
     * general register's view; NULL if there are none. */
    const char *cramped_condition;

    /* An #if condition for the compilers that lose an output in a reserved register which can hold
     * an input; NULL if there is no such register. */
    const char *base_pointer_condition;

    /* Directives that select the syntax of bare and of quoted lines; NULL where they are one. */
    const char *bare_syntax;
    const char *quoted_syntax;

    const char *memory_constraint;    /* every instruction that takes an address takes these */
    const char *constant_constraints; /* those to try for `reg|const`, the roomiest first */
    char bare_modifier;               /* prints any constant with no prefix; zero for none */
    const char *constant_prefix;      /* in the system assembler's syntax: "$", "#" or "" */
    const char *brace_words; /* other than registers, what stands alone in the machine's braces */
    const char *system_registers; /* witnesses for `{#param}`: of each kind, one with most effect */
    const char *const *opening;   /* lines that start every template; ends with NULL */
    bool is_stack_aligned;        /* for a call, at all times, so Guard.stack_copy may be empty */
    bool spills_stack_copy;       /* so the instructions need not keep Guard.stack_copy */

    /* Makes `target`, from target_find, describe every build for its platform at once: it takes
     * every instruction, and each register that some build allocates is allocatable. `baseline`
     * receives what every processor of the platform has, and what the system assembler takes only
     * in a build that has it. */
    void (*generalise)(Target *target, FeatureSet *baseline);

    /* Frame, base and platform registers: those that some compiler will not give up in some
     * function. `may_pin` receives those of them that can still hold an input. */
    uint64_t (*reserved)(const Target *target, uint64_t *may_pin);

    /* Adds lines that make the system assembler take an extension, and lines that undo that. */
    void (*allow_extension)(Arena *arena, const Target *target, const char *extension,
                            TemplateLines *before, TemplateLines *after);

    /* A constraint that means just this register, or NULL if it takes a register variable. */
    const char *(*pinning_constraint)(const Target *target, Register reg);

    /* An #if condition for builds in which the compiler takes a clobber of this register; NULL if
     * all do. */
    const char *(*clobber_condition)(const Target *target, Register reg);

    /* A function's `target` attribute can give it registers that such a condition knows nothing
     * of. This gives a statement that fails to build in that function, or NULL. It may be NULL. */
    const char *(*absence_check)(const char *condition);

    /* The arguments are a template's text for whole general registers. No flag changes. */
    void (*move)(Arena *arena, const Target *target, const char *to, const char *from,
                 TemplateLines *lines);
    /* May be NULL. */
    void (*swap)(Arena *arena, const char *a, const char *b, TemplateLines *lines);
    void (*jump)(Arena *arena, const char *label, TemplateLines *lines);
    void (*enter)(Arena *arena, const Target *target, const Guard *guard, TemplateLines *lines);
    void (*leave)(Arena *arena, const Target *target, const Guard *guard, TemplateLines *lines);

    /* Sets the operand `[name]`, which is a byte, to whether a condition holds, and keeps the
     * flags. `flag_constraint` holds that byte. Both are NULL where there are no flags. */
    void (*set_if)(Arena *arena, const Target *target, Text condition, const char *name,
                   TemplateLines *lines);
    const char *flag_constraint;

    /* A template's text for the memory that a general register, given as text, points to. */
    const char *(*address)(Arena *arena, const char *base);

    /* Plain text for `size` bytes at an offset from a named register, in a bare or quoted line. */
    const char *(*slot)(Arena *arena, const char *base, int64_t offset, unsigned size,
                        bool is_bare);

    /* How a bare line spells the memory at an offset, `?`, from a base, `@`. */
    const char *offset_address;

    /* Prints an instruction that was parsed in `mode` from a bare line of `sources`, and encoded,
     * as one line of a template. The result stays right when the blanks are filled in with other
     * registers and constants, and on x86 with registers of another size: it has a size suffix only
     * where no register gives the size. False, with a diagnostic, if there is no such line. */
    bool (*reprint)(const Sources *sources, const Mode *mode, const Instruction *instruction,
                    const Blank *blanks, size_t blank_count, Buffer *text,
                    Diagnostics *diagnostics);

    /* The first operand in the text that no form takes, whatever the others are; NULL if there is
     * none. It shortens the search for views, so it may be NULL where registers have few. */
    const Operand *(*find_misfit)(const Mode *mode, const Instruction *instruction);

    /* What LLVM must be given for an instruction whose mnemonic is `written`. `is_guessed` is
     * whether GNU as has a doubt about it. NULL where there is never a need. */
    Respelled (*respell)(Arena *arena, const Mode *mode, const Instruction *instruction,
                         Text written, bool is_guessed);
} Dialect;

/* Adds literal text to a GNU template. */
void template_add_escaped(const Target *target, Text literal, Buffer *template);

/* For one line that is read outside an assembly. It stands at the passage's first token. */
Scanner line_scanner(const Isa *isa, const Passage *line, Symbols *symbols,
                     Diagnostics *diagnostics);

/* The mode after a dialect's `bare_syntax` or `quoted_syntax`, which may be NULL. */
Mode mode_in_syntax(Arena *arena, const Isa *isa, Mode mode, const char *syntax);

/* Adds the lines that end a template. */
void template_add_exits(Arena *arena, const Dialect *dialect, const TemplateExits *exits,
                        TemplateLines *lines);

/* Dialect.slot for those who write `[base, #offset]`. */
const char *bracketed_slot(Arena *arena, const char *base, int64_t offset, unsigned size,
                           bool is_bare);

bool guard_needs_stack(const Guard *guard);

/* By how much to lower an aligned stack pointer so that it is aligned again at the call. */
unsigned guard_padding(const Guard *guard, unsigned alignment);

#endif
