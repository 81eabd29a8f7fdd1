/* Fills in the links of the pending code. Most are distances within it, and are done in one quick
 * pass. The others are gathered, and done once the code has an address. */
#include "assembler.h"

#include <inttypes.h>

enum {
    A64_PAGE = 4096
};

static bool is_absolute(unsigned kind)
{
    return kind <= INLAY_JIT_MINUS || kind == INLAY_JIT_A64_LOW12;
}

static bool is_in_32_bit_code(unsigned kind)
{
    unsigned plain = kind & JIT_KIND_MASK;
    return kind & INLAY_JIT_RV32 ||
           (plain >= INLAY_JIT_X86_JUMP32 && plain <= INLAY_JIT_X86_CALL32);
}

static bool link_one_inside(Jit *jit, const inlay_jit_link *link)
{
    unsigned kind = link->kind & JIT_KIND_MASK;
    int32_t offset;
    return !(link->kind & INLAY_JIT_EXTERN) && !is_absolute(kind) && kind != INLAY_JIT_A64_ADRP &&
           jit_pending_offset(jit, link->target, &offset) &&
           jit_encode(jit->head.start + link->offset, link->kind,
                      (int64_t)((uint64_t)link->addend + (uint64_t)offset - link->offset));
}

bool jit_link_inside(JitPlacement *placement)
{
    Jit *jit = placement->jit;
    const inlay_jit j = jit->head;
    for (const inlay_jit_link *link = (void *)jit->end; link != j.links;) {
        link--;
        /* The commonest case by far, on x86: 32 bits always reach within one commit. */
        uint64_t index = link->target - j.first_label;
        if (link->kind - INLAY_JIT_X86_JUMP <= INLAY_JIT_X86_CALL32 - INLAY_JIT_X86_JUMP &&
            !link->addend && index < j.label_count && j.places[index] != INLAY_JIT_UNPLACED) {
            jit_put(j.start + link->offset, (uint32_t)j.places[index] - link->offset - 4, 4);
        } else if (link->kind != INLAY_JIT_PADDING && !link_one_inside(jit, link)) {
            *jit_link(jit, placement->link_count++) = *link;
            if (!is_absolute(link->kind & JIT_KIND_MASK))
                placement->veneer_space += JIT_VENEER_SIZE;
        }
    }
    if (!placement->veneer_space)
        return true;
    placement->veneer_space += sizeof(uint64_t); /* to align the first */
    return jit_make_room(jit, placement->veneer_space, NULL);
}

static bool find_target(const JitPlacement *placement, const inlay_jit_link *link, uint64_t *target)
{
    Jit *jit = placement->jit;
    int32_t offset;
    if (link->kind & INLAY_JIT_EXTERN) {
        /* A 32-bit pointer may have been extended by its sign. */
        bool is_narrow = is_in_32_bit_code(link->kind) ||
                         (sizeof(void *) == 4 && (link->kind & JIT_KIND_MASK) == INLAY_JIT_U32);
        bool was_extended = is_narrow && jit_fits((int64_t)link->target, 32);
        *target = was_extended ? (uint32_t)link->target : link->target;
    } else if (jit_pending_offset(jit, link->target, &offset)) {
        *target = placement->base + (uint64_t)offset;
    } else if (!inlay_jit_locate(&jit->head, link->target, target)) {
        if (!link->target || jit_is_label(jit, link->target, link->site))
            jit_fail(jit, link->site, "label '%s' is not defined", link->site->what);
        return false;
    }
    *target += (uint64_t)link->addend;
    return true;
}

static bool link_distance(JitPlacement *placement, const inlay_jit_link *link, uint64_t target)
{
    Jit *jit = placement->jit;
    uint64_t place = placement->base + link->offset;
    int64_t distance = (int64_t)(target - place);
    if ((link->kind & JIT_KIND_MASK) == INLAY_JIT_A64_ADRP) {
        target -= target % A64_PAGE;
        distance = (int64_t)(target - (place - place % A64_PAGE));
    }
    int32_t offset;
    bool is_inside =
        !(link->kind & INLAY_JIT_EXTERN) && jit_pending_offset(jit, link->target, &offset);
    if (is_in_32_bit_code(link->kind)) {
        if (!is_inside && (target | place) > UINT32_MAX)
            return jit_fail(jit, link->site,
                            "32-bit code at 0x%" PRIx64 " cannot reach '%s' at 0x%" PRIx64, place,
                            link->site->what, target);
        distance = (int32_t)distance;
    }
    if (jit_encode(jit->head.start + link->offset, link->kind, distance) ||
        (!is_inside && jit_link_far(placement, link, target)))
        return true;
    /* Whether a distance is aligned can be tried on its low bits alone. */
    unsigned kind = link->kind & JIT_KIND_MASK;
    bool is_aligned = kind == INLAY_JIT_A64_ADRP ||
                      jit_encode(jit->head.start + link->offset, link->kind, distance & 3);
    return jit_fail(jit, link->site, "'%s' is %s for this instruction, %" PRId64 " bytes away",
                    link->site->what, is_aligned ? "out of range" : "not aligned", distance);
}

static bool link_value(Jit *jit, const inlay_jit_link *link, uint64_t value)
{
    if (jit_encode(jit->head.start + link->offset, link->kind, (int64_t)value))
        return true;
    bool is_low = (link->kind & JIT_KIND_MASK) == INLAY_JIT_A64_LOW12;
    return jit_fail(jit, link->site, "'%s' is %s for its field, being %" PRId64, link->site->what,
                    is_low ? "not aligned" : "out of range", (int64_t)value);
}

static bool link_each_outside(JitPlacement *placement)
{
    uint64_t subtrahend = 0;
    for (size_t i = 0; i < placement->link_count; i++) {
        const inlay_jit_link *link = jit_link(placement->jit, i);
        unsigned kind = link->kind & JIT_KIND_MASK;
        uint64_t target;
        if (!find_target(placement, link, &target))
            return false;
        if (kind == INLAY_JIT_MINUS) {
            subtrahend = target;
            continue;
        }
        if (is_absolute(kind) ? !link_value(placement->jit, link, target - subtrahend)
                              : !link_distance(placement, link, target))
            return false;
        subtrahend = 0;
    }
    return true;
}

bool jit_link_outside(JitPlacement *placement)
{
    bool is_linked = link_each_outside(placement);
    jit_forget_veneers(placement);
    return is_linked;
}
