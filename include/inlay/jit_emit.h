/* What the C that inlay writes for a template calls. Programs include <inlay/jit.h> and use only
 * what is declared there. A template becomes:
 *
 *     unsigned char *at = inlay_jit_reserve(j, 6, 1, &site);
 *     inlay_jit_store(at, 0x840f);
 *     inlay_jit_refer(j, at + 2, INLAY_JIT_X86_BRANCH, label, 0, &label_site);
 *     inlay_jit_advance(j, at + 6);
 *
 * Nothing here returns an error. After one, templates still have room, and commits fail. */
#ifndef INLAY_JIT_EMIT_H
#define INLAY_JIT_EMIT_H

#ifndef INLAY_JIT_H
#error "include <inlay/jit.h>, which includes this"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define INLAY_JIT_INLINE static inline __attribute__((always_inline, unused))
#define INLAY_JIT_COLD INLAY_PUBLIC __attribute__((cold))
#define INLAY_JIT_RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#define INLAY_JIT_INLINE static inline
#define INLAY_JIT_COLD
#define INLAY_JIT_RARELY(condition) (condition)
#endif

enum {
    INLAY_JIT_SLACK = 64,        /* stores may run this far past what was reserved */
    INLAY_JIT_MOST_BYTES = 4096, /* in one reservation */
    INLAY_JIT_MOST_LINKS = 256,  /* in one reservation */
    INLAY_JIT_UNPLACED = -1
};

/* A place in a template, in static storage. `what` is the template's text for a reservation, the
 * label as it was written for a link or a definition, and the complaint for a failure. */
typedef struct inlay_jit_site {
    const char *file;
    unsigned line;
    const char *what;
} inlay_jit_site;

typedef enum inlay_jit_machine {
    INLAY_JIT_X86, /* of either width */
    INLAY_JIT_AARCH64,
    INLAY_JIT_RISCV
} inlay_jit_machine;

/* How a label's address goes into the code. The field's bits are replaced. */
typedef enum inlay_jit_link_kind {
    /* Data: the address, or a difference of two. */
    INLAY_JIT_U8,
    INLAY_JIT_U16,
    INLAY_JIT_U32, /* also an address in a 32-bit x86 instruction */
    INLAY_JIT_U64,
    INLAY_JIT_I8,
    INLAY_JIT_I16,
    INLAY_JIT_I32,   /* also an address that x86-64 extends by its sign */
    INLAY_JIT_MINUS, /* subtracts its target from that of the next link, which is data */

    /* x86: the link is at the field, and the distance counts from the field's end. If an immediate
     * follows, its size is taken off the addend. */
    INLAY_JIT_X86_REL8,
    INLAY_JIT_X86_JUMP,   /* e9, which may be shrunk */
    INLAY_JIT_X86_BRANCH, /* 0f 8x, which may be shrunk */
    INLAY_JIT_X86_CALL,   /* any other transfer with 32 bits, and a jump that must stay long */
    INLAY_JIT_X86_LEA,    /* lea r, [rip + x], which becomes a load if x is far */
    INLAY_JIT_X86_RIP,    /* any other [rip + x] */
    INLAY_JIT_X86_JUMP32, /* the first three again in 32-bit code, where distances wrap */
    INLAY_JIT_X86_BRANCH32,
    INLAY_JIT_X86_CALL32,

    /* The rest are at the instruction, or at the first of a pair. */
    INLAY_JIT_A64_JUMP26,   /* b, bl */
    INLAY_JIT_A64_BRANCH19, /* b.cond, cbz, cbnz */
    INLAY_JIT_A64_BRANCH14, /* tbz, tbnz */
    INLAY_JIT_A64_LOAD19,   /* ldr, ldrsw, prfm */
    INLAY_JIT_A64_ADR,      /* becomes a load if the target is far */
    INLAY_JIT_A64_ADRP,     /* likewise */
    INLAY_JIT_A64_LOW12,    /* add, load or store with :lo12:, scaled as the instruction says */

    INLAY_JIT_RV_BRANCH,
    INLAY_JIT_RV_JAL,
    INLAY_JIT_RV_PAIR,       /* auipc and jalr, addi or a load; the first two reach anywhere */
    INLAY_JIT_RV_STORE_PAIR, /* auipc and a store */
    INLAY_JIT_RV_C_BRANCH,
    INLAY_JIT_RV_C_JUMP,

    INLAY_JIT_PADDING, /* the library's own */

    /* To be ORed in. */
    INLAY_JIT_EXTERN = 0x100, /* the target is an address, not a label */
    INLAY_JIT_RV32 = 0x200    /* on every RISC-V link in 32-bit code */
} inlay_jit_link_kind;

typedef struct inlay_jit_link {
    uint64_t target;
    int64_t addend;
    const inlay_jit_site *site;
    uint32_t offset;
    uint32_t kind;
} inlay_jit_link;

/* What a local or a global label's name stands for at present. */
typedef struct inlay_jit_named {
    uint64_t key;
    inlay_label last;
    inlay_label next; /* a global's only label */
    const char *name; /* a global's */
} inlay_jit_named;

/* The head of an assembler. Code grows up from `start` and links grow down towards it, so that one
 * comparison finds room for both. */
struct inlay_jit {
    unsigned char *cursor;
    uintptr_t limit;
    inlay_jit_link *links;
    unsigned char *start;

    /* The offsets of the labels that were made since the last commit. */
    int32_t *places;
    inlay_label first_label;
    uint32_t label_count;
    uint32_t label_capacity;

    inlay_jit_named *names;
    size_t name_mask;
};

INLAY_JIT_COLD unsigned char *inlay_jit_make_room(inlay_jit *j, size_t size,
                                                  const inlay_jit_site *site);
INLAY_JIT_COLD inlay_label inlay_jit_make_label(inlay_jit *j);
INLAY_PUBLIC void inlay_jit_define_older(inlay_jit *j, int32_t offset, inlay_label label,
                                         const inlay_jit_site *site);
INLAY_PUBLIC inlay_jit_named *inlay_jit_find_name(inlay_jit *j, uint64_t key);

/* Sets the error "FILE:LINE: WHAT, not VALUE". */
INLAY_JIT_COLD void inlay_jit_fail(inlay_jit *j, const inlay_jit_site *site, int64_t value);

/* These two find their own room, and so go between an advance and the next reservation. */
INLAY_PUBLIC void inlay_jit_align(inlay_jit *j, int64_t alignment, inlay_jit_machine machine,
                                  const inlay_jit_site *site);
INLAY_PUBLIC void inlay_jit_bytes(inlay_jit *j, const void *bytes, int64_t size,
                                  const inlay_jit_site *site);

/* Returns the cursor, with room for so many bytes and links. Nothing else below moves the code. */
INLAY_JIT_INLINE unsigned char *inlay_jit_reserve(inlay_jit *j, size_t bytes, size_t links,
                                                  const inlay_jit_site *site)
{
    size_t size = bytes + links * sizeof(inlay_jit_link);
    unsigned char *at = j->cursor;
    if (INLAY_JIT_RARELY((uintptr_t)at + size >= j->limit))
        at = inlay_jit_make_room(j, size, site);
    return at;
}

INLAY_JIT_INLINE void inlay_jit_advance(inlay_jit *j, unsigned char *at)
{
    j->cursor = at;
}

/* Stores eight bytes, the low ones first. Their type aliases nothing else, so the compiler may keep
 * the assembler's head in registers; stores that overlap stay in order as they all have it. */
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
typedef struct __attribute__((packed)) inlay_jit_word {
    unsigned long long bits;
} inlay_jit_word;

INLAY_JIT_INLINE void inlay_jit_store(unsigned char *at, uint64_t bits)
{
    void *word = at;
    ((inlay_jit_word *)word)->bits = bits;
}
#else
INLAY_JIT_INLINE void inlay_jit_store(unsigned char *at, uint64_t bits)
{
    for (int i = 0; i < 8; i++)
        at[i] = (unsigned char)(bits >> 8 * i);
}
#endif

/* Has the commit fill in the field at `at`. Links are made in the order of their fields. */
INLAY_JIT_INLINE void inlay_jit_refer(inlay_jit *j, const unsigned char *at, unsigned kind,
                                      uint64_t target, int64_t addend, const inlay_jit_site *site)
{
    inlay_jit_link *link = --j->links;
    j->limit -= sizeof *link;
    link->target = target;
    link->addend = addend;
    link->site = site;
    link->offset = (uint32_t)(at - j->start);
    link->kind = kind;
}

static inline inlay_label inlay_jit_label(inlay_jit *j)
{
    uint32_t index = j->label_count;
    if (INLAY_JIT_RARELY(index == j->label_capacity))
        return inlay_jit_make_label(j);
    j->places[index] = INLAY_JIT_UNPLACED;
    j->label_count = index + 1;
    return j->first_label + index;
}

/* `=>{label}:` */
INLAY_JIT_INLINE void inlay_jit_define(inlay_jit *j, const unsigned char *at, inlay_label label,
                                       const inlay_jit_site *site)
{
    uint64_t index = label - j->first_label;
    int32_t offset = (int32_t)(at - j->start);
    if (INLAY_JIT_RARELY(index >= j->label_count || j->places[index] != INLAY_JIT_UNPLACED))
        inlay_jit_define_older(j, offset, label, site);
    else
        j->places[index] = offset;
}

/* The key of a name, without its arrow. inlay works it out when it expands a template. */
static inline uint64_t inlay_jit_key(const char *name, size_t length, bool is_global)
{
    uint64_t key = length;
    for (size_t i = 0; i < length; i++) {
        key = (key ^ (unsigned char)name[i]) * UINT64_C(0x9e3779b97f4a7c15);
        key ^= key >> 29;
    }
    return key >> 2 | (uint64_t)(is_global ? 3 : 2) << 62;
}

INLAY_JIT_INLINE inlay_jit_named *inlay_jit_lookup(inlay_jit *j, uint64_t key)
{
    inlay_jit_named *named = &j->names[key & j->name_mask];
    return INLAY_JIT_RARELY(named->key != key) ? inlay_jit_find_name(j, key) : named;
}

/* `<name` */
INLAY_JIT_INLINE inlay_label inlay_jit_last(inlay_jit *j, uint64_t key)
{
    return inlay_jit_lookup(j, key)->last;
}

/* `>name`, and `->name` as an operand */
INLAY_JIT_INLINE inlay_label inlay_jit_next(inlay_jit *j, uint64_t key)
{
    inlay_jit_named *named = inlay_jit_lookup(j, key);
    if (!named->next)
        named->next = inlay_jit_label(j);
    return named->next;
}

/* `name:` */
INLAY_JIT_INLINE void inlay_jit_define_local(inlay_jit *j, const unsigned char *at, uint64_t key,
                                             const inlay_jit_site *site)
{
    inlay_jit_named *named = inlay_jit_lookup(j, key);
    named->last = named->next ? named->next : inlay_jit_label(j);
    named->next = 0;
    inlay_jit_define(j, at, named->last, site);
}

/* `->name:`. The name has no arrow, and is in static storage. */
INLAY_JIT_INLINE void inlay_jit_define_global(inlay_jit *j, const unsigned char *at, uint64_t key,
                                              const char *name, const inlay_jit_site *site)
{
    inlay_jit_lookup(j, key)->name = name;
    inlay_jit_define(j, at, inlay_jit_next(j, key), site);
}

#ifdef __cplusplus
}
#endif

#include "jit_aarch64.h"
#include "jit_riscv.h"
#include "jit_values.h"

#endif
