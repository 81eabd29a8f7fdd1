/* inlay's assembler, for a program that has text and wants bytes. Link with -linlay.
 *
 *     const char *text = "lea (%rdi,%rsi), %eax; ret";
 *     const inlay_assembly *code = inlay_assemble(text, strlen(text), NULL);
 *     for (size_t i = 0; i < code->error_count; i++)
 *         fprintf(stderr, "%u:%u: %s\n", code->errors[i].line, code->errors[i].column,
 *                 code->errors[i].text);
 *     if (code->status == INLAY_OK)
 *         fwrite(code->bytes, 1, code->size, stdout);
 *     inlay_assembly_free(code);
 *
 * The library needs only libc. It keeps no global state, so any number of threads may use it, and
 * it never prints, exits or opens a file. */
#ifndef INLAY_ASSEMBLE_H
#define INLAY_ASSEMBLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define INLAY_PUBLIC __attribute__((visibility("default")))
#else
#define INLAY_PUBLIC
#endif

/* How much the result holds. Each level includes those before it. */
typedef enum inlay_detail {
    INLAY_BYTES,
    INLAY_LABELS,
    INLAY_LISTING,
    INLAY_EFFECTS
} inlay_detail;

/* All zeros gives the defaults. */
typedef struct inlay_options {
    const char *target; /* a name such as "x86_64", or a triple; NULL for the host */
    const char *syntax; /* "att" or "intel" on x86; NULL for that of the system assembler */
    inlay_detail detail;
    uint64_t address; /* where the first byte will be when the code runs */
} inlay_options;

typedef enum inlay_status {
    INLAY_OK,
    INLAY_BAD_TEXT,    /* the text has mistakes, or is past a limit */
    INLAY_BAD_OPTIONS, /* an unknown target or syntax */
    INLAY_OUT_OF_MEMORY
} inlay_status;

/* A piece of text with no terminator. */
typedef struct inlay_text {
    const char *start;
    size_t length;
} inlay_text;

/* Lines and columns count from 1, columns in bytes. Both are 0 if the message has no place. */
typedef struct inlay_message {
    const char *text;
    bool is_warning; /* of a remark: it is from `.warning`, not from `.print` */
    uint32_t line;
    uint32_t column;
    uint32_t length;        /* of the token */
    inlay_text source_line; /* without its ending */
    /* If the place is in the body of a macro, the call that led there; otherwise NULL. */
    const struct inlay_message *call;
} inlay_message;

/* A register, by the name of the part that is used ("al", "rax", "xmm1[8..15]"), or one flag. */
typedef struct inlay_register_use {
    const char *name;
    bool is_flag;
    bool is_optional; /* a write that some runs leave out, or a read that needs no value there */
} inlay_register_use;

typedef struct inlay_memory_use {
    const char *address; /* such as "[rdi+rcx*4+8]"; NULL if it may be anywhere */
    const char *repeats; /* the register that holds how many times, or NULL */
    uint32_t size;       /* in bytes; 0 if unknown */
    bool reads;
    bool writes;
    bool is_optional;
} inlay_memory_use;

typedef enum inlay_flow {
    INLAY_FLOW_NEXT,
    INLAY_FLOW_JUMP,
    INLAY_FLOW_BRANCH, /* to the target or to the next instruction */
    INLAY_FLOW_CALL,
    INLAY_FLOW_RETURN,
    INLAY_FLOW_SYSTEM_CALL,
    INLAY_FLOW_STOP /* always traps */
} inlay_flow;

/* What the instruction itself does, without what a callee or a kernel goes on to do. */
typedef struct inlay_effects {
    const inlay_register_use *reads;
    size_t read_count;
    const inlay_register_use *writes;
    size_t write_count;
    const inlay_memory_use *memory;
    size_t memory_count;
    inlay_flow flow;
    unsigned pushes;           /* onto the register stack (x87), before the writes */
    unsigned pops;             /* off it, after them */
    const char *const *traits; /* such as "fence", "privileged" and "may-trap" */
    size_t trait_count;
} inlay_effects;

typedef enum inlay_entry_kind {
    INLAY_INSTRUCTION,
    INLAY_DATA,
    INLAY_PADDING
} inlay_entry_kind;

/* One statement that made bytes. With INLAY_EFFECTS, data in code is decoded where it can be, and
 * gives one entry for each instruction that it holds. */
typedef struct inlay_entry {
    inlay_entry_kind kind;
    uint32_t line;
    uint32_t column;
    size_t offset; /* in the bytes */
    size_t size;
    inlay_text source;            /* with the arguments of a macro filled in */
    const char *decoded;          /* the instruction, if it came from data; otherwise NULL */
    const inlay_effects *effects; /* of an instruction, with INLAY_EFFECTS; otherwise NULL */
} inlay_entry;

typedef struct inlay_symbol {
    const char *name;
    size_t offset;
} inlay_symbol;

/* Unless the status is INLAY_OK there is at least one error, and there are no bytes. */
typedef struct inlay_assembly {
    inlay_status status;
    const uint8_t *bytes; /* every section, in order of first mention */
    size_t size;
    const inlay_message *errors; /* in source order */
    size_t error_count;
    const inlay_message *remarks;
    size_t remark_count;
    const inlay_symbol *labels; /* by offset */
    size_t label_count;
    const inlay_entry *entries; /* by offset */
    size_t entry_count;
} inlay_assembly;

/* Assembles text in the syntax of GNU as. `options` may be NULL. The result is never NULL, and owns
 * everything that it points to. */
INLAY_PUBLIC const inlay_assembly *inlay_assemble(const char *text, size_t length,
                                                  const inlay_options *options);

/* Does nothing for NULL. */
INLAY_PUBLIC void inlay_assembly_free(const inlay_assembly *assembly);

#ifdef __cplusplus
}
#endif

#endif
