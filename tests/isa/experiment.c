#include "experiment.h"

#define LAYOUT(member) {offsetof(Image, member), sizeof *((Image *)0)->member, #member}

static const struct {
    size_t offset;
    size_t stride;
    const char *name;
} layouts[AREA_COUNT] = {
    [AREA_GENERAL] = LAYOUT(general), [AREA_VECTOR] = LAYOUT(vectors),
    [AREA_SCALAR] = LAYOUT(scalars),  [AREA_STACK] = LAYOUT(stack),
    [AREA_MMX] = LAYOUT(mmx),         [AREA_FLAGS] = LAYOUT(flags),
};

static int place_in_register(const Experiment *experiment, Register reg, unsigned lane,
                             Moment moment)
{
    Area area = experiment->machine->subject->suite->areas[reg.file];
    Extent extent = experiment->machine->extents[area];
    if (reg.number >= extent.count || lane >= extent.size ||
        area == (experiment->before.has_stack ? AREA_MMX : AREA_STACK))
        return UNSEEN;
    unsigned number = reg.number;
    if (area == AREA_STACK && moment == MOMENT_AFTER)
        number = (number + extent.count - experiment->effects->pushes) % extent.count;
    return (int)(layouts[area].offset + number * layouts[area].stride + lane);
}

int place_of(const Experiment *experiment, Slice slice, unsigned lane, Moment moment)
{
    lane += slice.offset;
    if (slice.kind == SLICE_REGISTER)
        return place_in_register(experiment, slice.reg, lane, moment);
    const Footprint *footprint = &experiment->footprints[slice.access];
    return slice.kind == SLICE_MEMORY && footprint->is_exact && lane < footprint->size
               ? (int)(offsetof(Image, memory) + footprint->offset + lane)
               : UNSEEN;
}

const char *place_name(Arena *arena, const Experiment *experiment, size_t place)
{
    if (place >= offsetof(Image, memory))
        return format_text(arena, "byte %d of memory",
                           (int)(place - offsetof(Image, memory) - experiment->footprints->offset));
    size_t area = AREA_FLAGS;
    while (layouts[area].offset > place)
        area--;
    place -= layouts[area].offset;
    return format_text(arena, "lane %zu of %s[%zu]", place % layouts[area].stride,
                       layouts[area].name, place / layouts[area].stride);
}

static void mark(Image *mask, int place)
{
    if (place != UNSEEN)
        bytes_of(mask)[place] = UINT8_MAX;
}

void mark_register(const Experiment *experiment, Image *mask, const RegisterUse *use, Moment moment)
{
    EACH_BIT (lane, use->lanes)
        mark(mask, place_in_register(experiment, use->reg, (unsigned)lane, moment));
}

void mark_access(const Experiment *experiment, Image *mask, size_t access)
{
    const Footprint *footprint = &experiment->footprints[access];
    memset(mask->memory + footprint->offset, UINT8_MAX, footprint->size);
}

void mark_slice(const Experiment *experiment, Image *mask, Slice slice, unsigned first,
                unsigned size, Moment moment)
{
    if (slice.kind == SLICE_MEMORY && moment == MOMENT_BEFORE &&
        (!slice.size || !experiment->footprints[slice.access].is_exact))
        mark_access(experiment, mask, slice.access);
    for (unsigned lane = first; lane < first + size && lane < slice.size; lane++)
        mark(mask, place_of(experiment, slice, lane, moment));
}

int lane_before(const Experiment *experiment, Slice slice, unsigned lane)
{
    if (slice.kind == SLICE_CONSTANT)
        return lane < sizeof slice.constant ? (uint8_t)((uint64_t)slice.constant >> 8 * lane)
               : slice.constant < 0         ? UINT8_MAX
                                            : 0;
    if (lane >= slice.size)
        return 0;
    int place = place_of(experiment, slice, lane, MOMENT_BEFORE);
    return place == UNSEEN ? UNSEEN : bytes_of(&experiment->before.image)[place];
}

uint64_t number_before(const Experiment *experiment, Slice slice, unsigned first, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size && i < sizeof value; i++)
        value |= (uint64_t)(uint8_t)lane_before(experiment, slice, first + i) << 8 * i;
    return value;
}

uint64_t address_before(const Experiment *experiment, const Address *address)
{
    unsigned size = experiment->machine->subject->mode.address_size;
    uint64_t value =
        (uint64_t)address->displacement.constant +
        number_before(experiment, register_slice(address->base), 0, size) +
        number_before(experiment, register_slice(address->index), 0, size) * address->scale;
    if (address->base.file)
        size = address->base.size;
    else if (address->index.file)
        size = address->index.size;
    else if (experiment->label)
        value = experiment->address + (uint64_t)experiment->label->value.constant;
    return value & low_bits(8 * size);
}
