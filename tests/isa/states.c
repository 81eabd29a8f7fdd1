/* Random states. Uniform bits alone would make most divisions fault, most comparisons fail and most
 * floating-point numbers absurd, so each round draws its words in another style. */
#include "experiment.h"
#include "samples.h"

enum {
    SMALL_LIMIT = 64,
    ACCESS_SPACING = MEMORY_SIZE / 4,
    MOST_REPEATS = 4,
    EXTENDED_BIAS = 0x3fff,
};

typedef enum Style {
    STYLE_BITS,
    STYLE_FLOATS, /* near one, in any format */
    STYLE_SMALL,  /* counts and indices */
    STYLE_POINTERS,
    STYLE_TWINS, /* most words are equal */
    STYLE_EDGES, /* runs of zeros and ones, which carry, saturate and box NaNs */
    STYLE_ZEROS,
    STYLE_COUNT,
} Style;

static uint64_t random_word(Style style, uint64_t twin, uint64_t *seed)
{
    uint64_t bits = next_random(seed);
    switch (style) {
    case STYLE_FLOATS:
        return (bits & 0x80ff80ff80ff80ff) | 0x3f003f003f003f00;
    case STYLE_SMALL:
        return bits >> 62 ? bits % SMALL_LIMIT : next_random(seed);
    case STYLE_POINTERS:
        return MEMORY_ADDRESS + ACCESS_SPACING + bits % SMALL_LIMIT * 8;
    case STYLE_TWINS:
        return bits >> 61 ? twin : bits;
    case STYLE_EDGES:
        return bits >> 62 ? next_random(seed) | UINT64_MAX << bits % 4 * 16
                          : BIT(bits % 64) - (bits >> 8 & 1);
    case STYLE_ZEROS:
        return 0;
    default:
        return bits;
    }
}

/* The stack's registers hold normal numbers, as no others are computed with. */
static void fill_image(const Machine *machine, Style style, Image *image, uint64_t *seed)
{
    bool is_narrow = machine->subject->mode.address_size < sizeof(uint64_t);
    uint64_t twin = (uint32_t)next_random(seed) * (BIT(32) + 1);
    EACH_WORD (i) {
        uint64_t word = random_word(style, twin, seed);
        if (style == STYLE_POINTERS && is_narrow)
            word |= word << 32;
        memcpy(bytes_of(image) + i, &word, sizeof word);
    }
    /* A signal cannot be delivered while the stack pointer is at the end of the handler's stack. */
    for (size_t i = 0; i < COUNT_OF(image->general); i++)
        image->general[i][3] += image->general[i][3] == RUNNER_ADDRESS >> 24;
    for (size_t i = 0; i < COUNT_OF(image->stack); i++) {
        unsigned exponent = EXTENDED_BIAS - 2 + random_below(seed, 6);
        image->stack[i][7] |= 0x80;
        image->stack[i][8] = (uint8_t)exponent;
        image->stack[i][9] = (uint8_t)(exponent >> 8 | random_below(seed, 2) << 7);
    }
    const uint64_t *flag_bits = machine->subject->suite->flag_bits;
    for (size_t lane = 0; flag_bits[lane]; lane++)
        image->flags[0][lane] = (uint8_t)random_below(seed, BIT(count_bits(flag_bits[lane])));
}

static void set_lanes(Experiment *experiment, Register reg, Lanes lanes, uint64_t word)
{
    reg.offset = 0;
    EACH_BIT (lane, lanes) {
        int place = place_of(experiment, register_slice(reg), (unsigned)lane, MOMENT_BEFORE);
        if (place != UNSEEN)
            bytes_of(&experiment->before.image)[place] = (uint8_t)(word >> lane % 8 * 8);
    }
}

/* An inexact address has a further offset, from the other registers that choose addresses. These
 * become `offset`. Returns how many they are, or UNSEEN if the address's own are among them. */
static int set_offsets(Experiment *experiment, const Address *address, uint64_t offset)
{
    int own = (address->base.file != 0) + (address->index.file != 0);
    int others = 0;
    EACH (const RegisterUse, use, experiment->effects->reads) {
        if (!use->is_control)
            continue;
        if (same_register(use->reg, address->base) || same_register(use->reg, address->index)) {
            own--;
            continue;
        }
        bool is_flags = experiment->machine->subject->isa->files[use->reg.file].role == ROLE_FLAGS;
        set_lanes(experiment, use->reg, use->lanes, is_flags ? 0 : offset);
        others++;
    }
    return own < 0 ? UNSEEN : others;
}

static bool aim_access(Experiment *experiment, size_t access)
{
    const MemoryUse *use = &experiment->effects->memory.items[access];
    const Address *address = &use->address;
    Footprint *footprint = &experiment->footprints[access];
    footprint->is_exact = use->size && !use->repeats.file;
    if (address->is_inexact && address->base.file) {
        uint64_t offset =
            random_below(experiment->seed, 2) * (uint64_t)random_below(experiment->seed, 8) * 8;
        int others = set_offsets(experiment, address, offset);
        if (others == UNSEEN)
            return false;
        footprint->is_exact &= others && !offset;
    }
    if (use->repeats.file)
        set_lanes(experiment, use->repeats, register_lanes(use->repeats),
                  random_below(experiment->seed, MOST_REPEATS));
    uint64_t wanted = MEMORY_ADDRESS + ACCESS_SPACING * (1 + access % 2);
    set_lanes(experiment, address->base, register_lanes(address->base),
              number_before(experiment, register_slice(address->base), 0, sizeof wanted) + wanted -
                  address_before(experiment, address));
    return address->base.file || !address->is_inexact || experiment->label;
}

/* Aiming one access may have moved another, so this comes after all of them. */
static bool find_footprint(Experiment *experiment, size_t access)
{
    const MemoryUse *use = &experiment->effects->memory.items[access];
    Footprint *footprint = &experiment->footprints[access];
    uint64_t offset = address_before(experiment, &use->address) - MEMORY_ADDRESS;
    if (offset >= MEMORY_SIZE || offset + use->size > MEMORY_SIZE)
        return false;
    if (footprint->is_exact) {
        *footprint = (Footprint){offset, use->size, true};
    } else if (use->repeats.file) {
        /* In either direction. */
        uint64_t count = number_before(experiment, register_slice(use->repeats), 0, sizeof count);
        if (count >= MOST_REPEATS)
            return false;
        *footprint = count ? (Footprint){offset - (count - 1) * use->size,
                                         (2 * count - 1) * use->size, false}
                           : (Footprint){0};
    } else {
        offset = use->address.is_inexact ? 0 : offset;
        *footprint = (Footprint){offset, MEMORY_SIZE - offset, false};
    }
    return true;
}

/* Chooses the view of the stack's registers. False if one that must be empty is read. */
static bool prepare_stack(Experiment *experiment)
{
    const Effects *effects = experiment->effects;
    const uint8_t *areas = experiment->machine->subject->suite->areas;
    State *state = &experiment->before;
    state->stack_room = effects->pushes;
    state->has_stack = effects->pushes || effects->pops;
    EACH (const RegisterUse, use, effects->writes)
        state->has_stack |= areas[use->reg.file] == AREA_STACK;
    EACH (const RegisterUse, use, effects->reads) {
        if (areas[use->reg.file] != AREA_STACK)
            continue;
        state->has_stack = true;
        if (use->reg.number + effects->pushes >= (int)COUNT_OF(state->image.stack))
            return false;
    }
    return true;
}

bool draw_state(Experiment *experiment, unsigned round)
{
    size_t accesses = experiment->effects->memory.count;
    fill_image(experiment->machine, round % STYLE_COUNT, &experiment->before.image,
               experiment->seed);
    experiment->before.rounding = (uint8_t)random_below(experiment->seed, 4);
    bool is_drawn = accesses <= MOST_ACCESSES && prepare_stack(experiment);
    for (size_t i = accesses; is_drawn && i--;)
        is_drawn = aim_access(experiment, i);
    for (size_t i = 0; is_drawn && i < accesses; i++)
        is_drawn = find_footprint(experiment, i);
    return is_drawn;
}

void vary_state(const Experiment *experiment, const Image *kept, State *state)
{
    const Image *before = &experiment->before.image;
    Image other;
    fill_image(experiment->machine, random_below(experiment->seed, 3) ? STYLE_BITS : STYLE_FLOATS,
               &other, experiment->seed);
    /* A flag has too few values to leave the change to chance. */
    if (random_below(experiment->seed, 4))
        for (size_t lane = 0; lane < sizeof other.flags; lane++)
            other.flags[0][lane] = before->flags[0][lane] ^ 1;
    *state = experiment->before;
    EACH_WORD (i) {
        uint64_t word =
            (word_of(before, i) & word_of(kept, i)) | (word_of(&other, i) & ~word_of(kept, i));
        memcpy(bytes_of(&state->image) + i, &word, sizeof word);
    }
}
