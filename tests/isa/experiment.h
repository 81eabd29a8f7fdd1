/* One instruction and one state to run it on, with the place of each of its lanes in an Image. */
#ifndef INLAY_TESTS_ISA_EXPERIMENT_H
#define INLAY_TESTS_ISA_EXPERIMENT_H

#include "machine.h"

#include "isa/uses.h"

enum {
    MOST_ACCESSES = 32,
    UNSEEN = -1, /* a lane that is in no Image, or a value that is not known */
};

/* The part of Image.memory in which an access lies. */
typedef struct Footprint {
    size_t offset;
    size_t size;
    bool is_exact; /* it is all of that part, so its lanes have places */
} Footprint;

typedef struct Experiment {
    const Machine *machine;
    const Effects *effects;
    const Operand *label; /* the operand that is a distance from the instruction, if one is */
    uint64_t address;     /* of the instruction */
    uint64_t *seed;
    State before;
    Footprint footprints[MOST_ACCESSES];
} Experiment;

/* A register of a stack has another name after the instruction than before. */
typedef enum Moment {
    MOMENT_BEFORE,
    MOMENT_AFTER,
} Moment;

static inline uint8_t *bytes_of(const Image *image)
{
    return (uint8_t *)image;
}

/* Eight lanes at once. Images are compared and mixed in these. */
static inline uint64_t word_of(const Image *image, size_t place)
{
    uint64_t word;
    memcpy(&word, bytes_of(image) + place, sizeof word);
    return word;
}

#define EACH_WORD(place) for (size_t place = 0; place < sizeof(Image); place += sizeof(uint64_t))

/* experiment.c */

/* An index into an Image, or UNSEEN. */
int place_of(const Experiment *experiment, Slice slice, unsigned lane, Moment moment);

/* Says what is at an index, for a message. */
const char *place_name(Arena *arena, const Experiment *experiment, size_t place);

/* These set the bytes of a mask to all ones. The second takes what it can of `size` lanes. */
void mark_register(const Experiment *experiment, Image *mask, const RegisterUse *use,
                   Moment moment);
void mark_slice(const Experiment *experiment, Image *mask, Slice slice, unsigned first,
                unsigned size, Moment moment);
void mark_access(const Experiment *experiment, Image *mask, size_t access);

/* A lane of a slice before the run; zero past its end. It may be UNSEEN. */
int lane_before(const Experiment *experiment, Slice slice, unsigned lane);

/* Up to eight lanes, from `first` on. */
uint64_t number_before(const Experiment *experiment, Slice slice, unsigned first, unsigned size);
uint64_t address_before(const Experiment *experiment, const Address *address);

/* states.c */

/* Draws the state, in a style that depends on `round`, and aims each access into its memory. False
 * if they cannot be aimed. */
bool draw_state(Experiment *experiment, unsigned round);

/* A state that agrees with the experiment's only in the bytes of a mask. */
void vary_state(const Experiment *experiment, const Image *kept, State *state);

/* predictions.c */

/* What a lane of a transfer must become; UNSEEN if it only says what the lane depends on. */
int predict(const Experiment *experiment, const Transfer *transfer, unsigned lane);

#endif
