/* The whole of an assembler, of which templates see only the head, and what the library's files
 * offer one another. A function that returns false has set the assembler's error. */
#ifndef INLAY_JIT_ASSEMBLER_H
#define INLAY_JIT_ASSEMBLER_H

#include "heap.h"

#include <inlay/jit.h>

enum {
    JIT_MOST_CODE = 1 << 30,
    JIT_MOST_ALIGNMENT = 1 << 16,
    JIT_MOST_LABELS = 1 << 24, /* in one commit; a label's higher bits number its batch */
    JIT_KIND_MASK = 0xff,
    JIT_VENEER_SIZE = 24, /* at most */
    JIT_ERROR_SIZE = 1024
};

/* The definition of a label that was made before the last commit. */
typedef struct JitLate {
    struct JitLate *next;
    inlay_label label;
    struct JitCommit *commit; /* NULL while it is pending */
    int32_t offset;
} JitLate;

typedef enum JitVeneerForm {
    JIT_ADDRESS, /* to be loaded */
    JIT_X86_FAR,
    JIT_A64_HOP, /* a hop changes no register */
    JIT_A64_FAR,
    JIT_RV_HOP,
    JIT_RV32_FAR,
    JIT_RV64_FAR,
    JIT_VENEER_FORMS
} JitVeneerForm;

/* A veneer that a patch needed. It has a block of its own. */
typedef struct JitIsland {
    struct JitIsland *next;
    JitBlock *block;
    JitVeneerForm form;
    uint64_t target;
} JitIsland;

typedef struct JitCommit {
    struct JitCommit *next, **link;
    uint64_t base;
    size_t size;
    JitBlock *block; /* NULL for a buffer */
    JitLate *late;
    JitIsland *islands;
    struct JitDebugEntry *debug_entry;
    inlay_label first_label;
    uint32_t label_count;
    int32_t places[];
} JitCommit;

/* Where a template's bytes start, for the listing. */
typedef struct JitNote {
    const inlay_jit_site *site;
    int32_t offset;
} JitNote;

typedef struct Jit {
    inlay_jit head;
    unsigned char *end; /* of the buffer that holds the pending code and links */
    unsigned options;
    size_t alignment; /* that the pending code needs */

    JitLate *late;
    JitTable late_by_label;
    inlay_label oldest_label; /* since the last reset */
    size_t name_count;
    inlay_jit_named lost_name; /* stands for one that there was no memory for */

    struct JitConstant *constants, **last_constant;
    JitTable constants_by_hash;

    JitCommit *commits;
    JitTable commits_by_label;
    JitTable commits_by_address;
    JitHeap heap;

    JitBytes name; /* of the next commit */
    JitBytes notes;
    JitBytes listing;
    char error[JIT_ERROR_SIZE];
} Jit;

static inline Jit *jit_of(const inlay_jit *j)
{
    return (Jit *)j;
}

static inline bool jit_has_failed(const Jit *jit)
{
    return jit->error[0] != '\0';
}

static inline size_t jit_pending(const Jit *jit)
{
    return (size_t)(jit->head.cursor - jit->head.start);
}

static inline size_t jit_link_count(const Jit *jit)
{
    return (size_t)(jit->end - (unsigned char *)jit->head.links) / sizeof(inlay_jit_link);
}

/* In the order in which they were made. */
static inline inlay_jit_link *jit_link(const Jit *jit, size_t index)
{
    inlay_jit_link *end = (void *)jit->end;
    return end - 1 - index;
}

static inline bool jit_fits(int64_t value, unsigned bits)
{
    return (uint64_t)value + (UINT64_C(1) << (bits - 1)) < UINT64_C(1) << bits;
}

/* Little-endian, and of any alignment. */
static inline void jit_put(unsigned char *at, uint64_t value, size_t size)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    value = __builtin_bswap64(value);
#endif
    __builtin_memcpy(at, &value, size);
}

/* assembler.c. The site of an error may be NULL. */
__attribute__((cold, format(printf, 3, 4))) bool jit_fail(Jit *jit, const inlay_jit_site *site,
                                                          const char *format, ...);
__attribute__((cold)) bool jit_out_of_memory(Jit *jit, const inlay_jit_site *site);
__attribute__((cold)) bool jit_system_failed(Jit *jit, const char *action);
bool jit_make_room(Jit *jit, uint64_t size, const inlay_jit_site *site);
void jit_restart(Jit *jit); /* drops what is pending */

/* data.c */
void jit_fill(unsigned char *at, size_t size, inlay_jit_machine machine); /* with no-ops */
void jit_drop_constants(Jit *jit);

/* labels.c */
bool jit_pending_offset(const Jit *jit, inlay_label label, int32_t *offset);
bool jit_is_label(Jit *jit, inlay_label label, const inlay_jit_site *site);
void jit_drop_late(Jit *jit, JitLate *late);

/* jumps.c: gives padding its true size, and may shrink jumps. */
bool jit_compact(Jit *jit, bool shrinks);

/* Where the pending code is going. */
typedef struct JitPlacement {
    Jit *jit;
    uint64_t base;
    size_t link_count;   /* that wait for the base */
    size_t veneer_space; /* the most that they can need */
    JitCommit *patched;  /* or NULL, and veneers follow the code */
    JitTable *veneers;   /* of each form, by target; NULL until there is one */
} JitPlacement;

/* links.c: fills in what does not depend on the base, and then the rest. */
bool jit_link_inside(JitPlacement *placement);
bool jit_link_outside(JitPlacement *placement);

/* fields.c: false, with no error set, if the value is beyond the field or not a multiple of its
 * unit. The value of a relative kind counts from `at`. */
bool jit_encode(unsigned char *at, unsigned kind, int64_t value);
uint32_t jit_instruction(const unsigned char *at);

/* veneers.c: serves a link whose target is out of its reach. */
bool jit_link_far(JitPlacement *placement, const inlay_jit_link *link, uint64_t target);
void jit_forget_veneers(JitPlacement *placement);

/* commit.c */
void jit_release_all(Jit *jit);

/* describe.c: what the options ask to be told about the pending code, once it is linked. */
bool jit_list(Jit *jit, uint64_t base, size_t code_size);
bool jit_announce(Jit *jit, JitCommit *commit);

typedef struct JitSymbol {
    const char *name;
    size_t offset;
    size_t size;
} JitSymbol;

/* debugger.c */
bool jit_tell_debugger(Jit *jit, JitCommit *commit, const JitSymbol *symbols, size_t count);
void jit_untell_debugger(JitCommit *commit);

#endif
