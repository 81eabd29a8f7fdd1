/* Reaches what is too far for an instruction. A branch goes to a veneer, which jumps on; an
 * instruction that forms an address becomes a load of it. Veneers follow the code, one for each
 * target. Those of a patch are islands, which last as long as the code that was patched.
 *
 * On AArch64 and RISC-V the farthest veneers need the register that linkers use, x16 or t1. Calls
 * and `extern` targets allow that. A jump to a label does not: it gets at most a hop. */
#include "assembler.h"

#include <stdlib.h>

enum {
    X86_LOAD = 0x8b,
    A64_LOAD_LITERAL = 0x58000000,
    RV_OPCODE_AND_FUNCTION = 0x707f,
    RV_ADDI = 0x0013,
    RV_LD = 0x3003,
    RV_JALR = 0x0067,
    REGISTER_MASK = 31
};

typedef struct Veneer {
    uint32_t words[4];
    uint8_t word_count;
    uint8_t hop_kind; /* the link in its one instruction; if zero, the target follows the words */
} Veneer;

static const Veneer veneers[JIT_VENEER_FORMS] = {
    [JIT_ADDRESS] = {{0}, 0, 0},
    /* jmp [rip + 2]; int3; int3 */
    [JIT_X86_FAR] = {{0x000225ff, 0xcccc0000}, 2, 0},
    /* b */
    [JIT_A64_HOP] = {{0x14000000, 0}, 2, INLAY_JIT_A64_JUMP26},
    /* ldr x16, .+8; br x16 */
    [JIT_A64_FAR] = {{0x58000050, 0xd61f0200}, 2, 0},
    /* j */
    [JIT_RV_HOP] = {{0x0000006f, 0}, 2, INLAY_JIT_RV_JAL},
    /* auipc t1, 0; lw or ld t1, 16(t1); jr t1 */
    [JIT_RV32_FAR] = {{0x00000317, 0x01032303, 0x00030067, 0}, 4, 0},
    [JIT_RV64_FAR] = {{0x00000317, 0x01033303, 0x00030067, 0}, 4, 0},
};

/* Returns its size, or zero if it would not reach. */
static size_t write_veneer(unsigned char *at, uint64_t address, JitVeneerForm form, uint64_t target)
{
    const Veneer *veneer = &veneers[form];
    size_t size = 0;
    for (size_t i = 0; i < veneer->word_count; i++, size += 4)
        jit_put(at + size, veneer->words[i], 4);
    if (veneer->hop_kind)
        return jit_encode(at, veneer->hop_kind, (int64_t)(target - address)) ? size : 0;
    jit_put(at + size, target, sizeof target);
    return size + sizeof target;
}

static bool append_veneer(JitPlacement *placement, JitVeneerForm form, uint64_t target,
                          uint64_t *address)
{
    inlay_jit *j = &placement->jit->head;
    if (!placement->veneers)
        placement->veneers = calloc(JIT_VENEER_FORMS, sizeof(JitTable));
    if (!placement->veneers || !jit_table_reserve(&placement->veneers[form], 1))
        return jit_out_of_memory(placement->jit, NULL);
    unsigned char *at = jit_table_find(&placement->veneers[form], target);
    if (!at) {
        while ((placement->base + jit_pending(placement->jit)) % sizeof target)
            *j->cursor++ = 0;
        at = j->cursor;
        size_t size = write_veneer(at, placement->base + jit_pending(placement->jit), form, target);
        if (!size)
            return false;
        j->cursor += size;
        jit_table_add(&placement->veneers[form], target, at);
    }
    *address = placement->base + (uint64_t)(at - j->start);
    return true;
}

void jit_forget_veneers(JitPlacement *placement)
{
    for (size_t form = 0; placement->veneers && form < JIT_VENEER_FORMS; form++)
        free(placement->veneers[form].entries);
    free(placement->veneers);
}

static JitBlock *write_island(Jit *jit, JitVeneerForm form, uint64_t target)
{
    unsigned char bytes[JIT_VENEER_SIZE];
    JitBlock *block = jit_allocate(&jit->heap, sizeof bytes);
    if (!block) {
        jit_system_failed(jit, "map executable memory");
        return NULL;
    }
    size_t size = write_veneer(bytes, (uintptr_t)block->code, form, target);
    if (size && jit_write(&jit->heap, block, block->code, bytes, size))
        return block;
    if (size)
        jit_system_failed(jit, "write executable memory");
    jit_deallocate(&jit->heap, block);
    return NULL;
}

static bool find_island(JitPlacement *placement, JitVeneerForm form, uint64_t target,
                        uint64_t *address)
{
    JitIsland *island = placement->patched->islands;
    while (island && (island->form != form || island->target != target))
        island = island->next;
    if (!island) {
        if (!(island = malloc(sizeof *island)))
            return jit_out_of_memory(placement->jit, NULL);
        JitBlock *block = write_island(placement->jit, form, target);
        if (!block) {
            free(island);
            return false;
        }
        *island = (JitIsland){placement->patched->islands, block, form, target};
        placement->patched->islands = island;
    }
    *address = (uintptr_t)island->block->code;
    return true;
}

/* Aims the instruction of a link, now of this kind, at a veneer for the target. */
static bool divert(JitPlacement *placement, const inlay_jit_link *link, unsigned kind,
                   JitVeneerForm form, uint64_t target)
{
    uint64_t address = 0;
    return (placement->patched ? find_island : append_veneer)(placement, form, target, &address) &&
           jit_encode(placement->jit->head.start + link->offset, kind,
                      (int64_t)(address - placement->base - link->offset));
}

static bool link_a64(JitPlacement *placement, const inlay_jit_link *link, unsigned char *at,
                     uint64_t target)
{
    unsigned kind = link->kind & JIT_KIND_MASK;
    uint32_t word = jit_instruction(at);
    if (kind == INLAY_JIT_A64_ADR || kind == INLAY_JIT_A64_ADRP) {
        jit_put(at, A64_LOAD_LITERAL | (word & REGISTER_MASK), 4);
        return divert(placement, link, INLAY_JIT_A64_LOAD19, JIT_ADDRESS, target);
    }
    if (target % 4)
        return false;
    bool is_call = kind == INLAY_JIT_A64_JUMP26 && word >> 31;
    bool may_clobber = is_call || link->kind & INLAY_JIT_EXTERN;
    return divert(placement, link, kind, may_clobber ? JIT_A64_FAR : JIT_A64_HOP, target);
}

static bool link_riscv(JitPlacement *placement, const inlay_jit_link *link, unsigned char *at,
                       uint64_t target)
{
    unsigned kind = link->kind & JIT_KIND_MASK;
    bool is_pair = kind == INLAY_JIT_RV_PAIR;
    uint32_t word = jit_instruction(is_pair ? at + 4 : at);
    uint32_t operation = word & RV_OPCODE_AND_FUNCTION;
    if (is_pair && operation == RV_ADDI) {
        jit_put(at + 4, word ^ RV_ADDI ^ RV_LD, 4);
        return divert(placement, link, link->kind, JIT_ADDRESS, target);
    }
    if ((is_pair && operation != RV_JALR) || target % 2)
        return false;
    bool is_call = (is_pair || kind == INLAY_JIT_RV_JAL) && (word >> 7 & REGISTER_MASK) == 1;
    bool may_clobber = is_call || link->kind & INLAY_JIT_EXTERN;
    JitVeneerForm far = link->kind & INLAY_JIT_RV32 ? JIT_RV32_FAR : JIT_RV64_FAR;
    return divert(placement, link, link->kind, may_clobber ? far : JIT_RV_HOP, target);
}

bool jit_link_far(JitPlacement *placement, const inlay_jit_link *link, uint64_t target)
{
    unsigned char *at = placement->jit->head.start + link->offset;
    switch (link->kind & JIT_KIND_MASK) {
    case INLAY_JIT_X86_JUMP:
    case INLAY_JIT_X86_BRANCH:
    case INLAY_JIT_X86_CALL:
        return divert(placement, link, link->kind, JIT_X86_FAR, target);
    case INLAY_JIT_X86_LEA:
        at[-2] = X86_LOAD;
        return divert(placement, link, link->kind, JIT_ADDRESS, target);
    case INLAY_JIT_A64_JUMP26:
    case INLAY_JIT_A64_BRANCH19:
    case INLAY_JIT_A64_BRANCH14:
    case INLAY_JIT_A64_ADR:
    case INLAY_JIT_A64_ADRP:
        return link_a64(placement, link, at, target);
    case INLAY_JIT_RV_BRANCH:
    case INLAY_JIT_RV_JAL:
    case INLAY_JIT_RV_PAIR:
    case INLAY_JIT_RV_C_BRANCH:
    case INLAY_JIT_RV_C_JUMP:
        return link_riscv(placement, link, at, target);
    default:
        return false;
    }
}
