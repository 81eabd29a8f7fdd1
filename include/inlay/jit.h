/* The run-time library for `asm emit`. Link with -linlay.
 *
 *     inlay_jit *j = inlay_jit_new();
 *     asm emit(j) { lea eax, [rdi + {step}]; ret }
 *     void *code = inlay_jit_commit(j);
 *     if (!code)
 *         fprintf(stderr, "%s\n", inlay_jit_error(j));
 *     ...
 *     inlay_jit_free(j);
 *
 * Templates add to the assembler's pending code. A commit fills in its labels and copies it to
 * where it will run. An assembler belongs to one thread at a time; any thread may run its code.
 * The library needs only libc, and never prints or exits. See docs/jit-runtime.md. */
#ifndef INLAY_JIT_H
#define INLAY_JIT_H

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

typedef struct inlay_jit inlay_jit;

/* Never zero, and never handed out twice by one assembler. */
typedef uint64_t inlay_label;

typedef enum inlay_jit_option {
    INLAY_JIT_SHORT_JUMPS = 1,     /* shrink the x86 jumps that can do with two bytes */
    INLAY_JIT_LISTING = 2,         /* keep what inlay_jit_listing returns */
    INLAY_JIT_PERF_MAP = 4,        /* name the code in /tmp/perf-PID.map */
    INLAY_JIT_GDB = 8,             /* name the code for debuggers */
    INLAY_JIT_PAGE_PROTECTION = 16 /* do not try to map memory twice */
} inlay_jit_option;

/* These return NULL if there is no memory. */
INLAY_PUBLIC inlay_jit *inlay_jit_new(void);
INLAY_PUBLIC inlay_jit *inlay_jit_new_with(unsigned options);

/* Frees the assembler and all its code. Takes NULL. */
INLAY_PUBLIC void inlay_jit_free(inlay_jit *j);

/* Drops all code, labels and errors, and keeps the memory for reuse. */
INLAY_PUBLIC void inlay_jit_reset(inlay_jit *j);

/* Drops the pending code and the error. Committed code and its labels stay. */
INLAY_PUBLIC void inlay_jit_discard(inlay_jit *j);

/* The first error, or NULL. Until a reset or a discard, every commit and patch fails. */
INLAY_PUBLIC const char *inlay_jit_error(const inlay_jit *j);

/* A label for `=>{label}`, to be defined once, in this commit or a later one. */
static inline inlay_label inlay_jit_label(inlay_jit *j);

/* The label of a copy of these bytes in the constant pool, where equal constants are kept once.
 * The pool follows the code, unless inlay_jit_pool places it earlier. */
INLAY_PUBLIC inlay_label inlay_jit_constant(inlay_jit *j, const void *bytes, size_t size,
                                            size_t alignment);

/* Emits the constants that are waiting. Execution must not run into them. */
INLAY_PUBLIC void inlay_jit_pool(inlay_jit *j);

/* Names the next commit for profilers and debuggers. The name is copied. */
INLAY_PUBLIC void inlay_jit_name(inlay_jit *j, const char *name);

/* The number of bytes pending. */
INLAY_PUBLIC size_t inlay_jit_pending(const inlay_jit *j);

/* Makes the pending code executable and returns its start, or NULL after an error. */
INLAY_PUBLIC void *inlay_jit_commit(inlay_jit *j);

/* Commits to a plain buffer, as code that will run at `base`. Returns the number of bytes. After
 * an error it returns zero and leaves the buffer as it was. */
INLAY_PUBLIC size_t inlay_jit_commit_to(inlay_jit *j, void *buffer, size_t capacity, uint64_t base);

/* Writes the pending code over `size` bytes of committed code, and fills what is left of them with
 * no-ops. Returns false and writes nothing after an error, as when the code is longer than that.
 * A running thread sees the patch whole if all bytes that change lie in one aligned word;
 * docs/jit-runtime.md has the rule for each processor. */
INLAY_PUBLIC bool inlay_jit_patch(inlay_jit *j, void *address, size_t size);

/* Returns once no thread of the process can still see code as it was before a commit or a patch.
 * False if the system has no way to do that. */
INLAY_PUBLIC bool inlay_jit_synchronize(void);

/* Frees what one commit returned, which no thread may be running. The labels that it defined
 * become undefined. Takes NULL. */
INLAY_PUBLIC void inlay_jit_release(inlay_jit *j, void *code);

/* The size of what a commit returned, with its constants and veneers; zero for anything else. */
INLAY_PUBLIC size_t inlay_jit_size(const inlay_jit *j, const void *code);

/* Where a label is in committed code, or NULL if it is in none. */
INLAY_PUBLIC void *inlay_jit_address(const inlay_jit *j, inlay_label label);
INLAY_PUBLIC void *inlay_jit_global(const inlay_jit *j, const char *name);

/* The same for code in a buffer, whose address may be zero or too wide for a pointer. */
INLAY_PUBLIC bool inlay_jit_locate(const inlay_jit *j, inlay_label label, uint64_t *address);
INLAY_PUBLIC bool inlay_jit_locate_global(const inlay_jit *j, const char *name, uint64_t *address);

/* With INLAY_JIT_LISTING, the addresses, bytes and templates of the last commit or patch. */
INLAY_PUBLIC const char *inlay_jit_listing(const inlay_jit *j);

#ifdef __cplusplus
}
#endif

#include "jit_emit.h"

#endif
