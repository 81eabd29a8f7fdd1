/* The host processor has the last word on effects. Each form that is safe to run is run on random
 * registers and memory, and must keep three promises: it changes only the lanes that it lists; each
 * transfer of a value gives that value; and a lane of the result stays the same when every lane
 * that it is said not to depend on is changed. */
#include "processor.h"

#include "isa/uses.h"

#include <cmocka.h>

enum {
    SAMPLES_PER_FORM = 6,
    LEAST_FORMS_RUN = 1500, /* what a host with AVX alone can run */
    UNSAFE_TRAITS = TRAIT_SIDE_EFFECT | TRAIT_VARYING | TRAIT_PRIVILEGED | TRAIT_DEPENDS_ON_VALUES,
};

/* popf can set the trap flag and pushf stores it; enter can read a chain of frames; bsf and bsr
 * keep their destination for a source of zero, which the manuals leave undefined. */
static const char not_run[] = " popf pushf enter bsf bsr ";

typedef struct Run {
    const Processor *processor;
    Effects effects;
    uint64_t *seed;
    State before;
    State after;
    size_t offsets[MAX_SLOTS]; /* of each access in State.memory */
} Run;

static uint8_t *lanes_of(const Run *run, const State *state, Slice slice)
{
    const uint8_t *start = slice.kind == SLICE_MEMORY
                               ? state->memory + run->offsets[slice.access]
                               : state->registers[slice.reg.file][slice.reg.number];
    return (uint8_t *)start + slice.offset;
}

static uint8_t lane_of(const Run *run, Slice slice, unsigned lane)
{
    if (slice.kind == SLICE_CONSTANT)
        return (uint8_t)(lane < 8             ? (uint64_t)slice.constant >> 8 * lane
                         : slice.constant < 0 ? UINT8_MAX
                                              : 0);
    return lane < slice.size ? lanes_of(run, &run->before, slice)[lane] : 0;
}

/* Up to eight lanes, from `first` on. */
static uint64_t number_of(const Run *run, Slice slice, unsigned first, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size && i < 8; i++)
        value |= (uint64_t)lane_of(run, slice, first + i) << 8 * i;
    return value;
}

static uint64_t address_of(const Run *run, const Address *address)
{
    uint64_t value = (uint64_t)address->displacement.constant +
                     number_of(run, register_slice(address->base), 0, 8) +
                     number_of(run, register_slice(address->index), 0, 8) * address->scale;
    return address->base.size == 4 ? (uint32_t)value : value;
}

/* Small numbers are common, as they are the interesting counts and indices. */
static void fill_randomly(State *state, uint64_t *seed)
{
    uint8_t *bytes = (uint8_t *)state;
    for (size_t i = 0; i < sizeof *state; i += 8) {
        uint64_t word = next_random(seed) << 8 ^ next_random(seed);
        word &= word % 4 ? UINT64_MAX : 63;
        memcpy(bytes + i, &word, sizeof word);
    }
    for (size_t flag = 0; flag < X86_FLAG_COUNT; flag++)
        state->registers[X86_FLAGS][0][flag] = next_random(seed) & 1;
}

/* Sets the base registers so that each access falls in State.memory. */
static bool aim_accesses(Run *run)
{
    for (size_t i = 0; i < run->effects.memory.count; i++) {
        const MemoryUse *use = &run->effects.memory.items[i];
        Register base = use->address.base;
        if (!base.file || !use->size || use->repeats.file || use->address.is_distinct ||
            use->address.is_inexact)
            return false;
        run->offsets[i] = MEMORY_SIZE / 4 * (i + 1);
        uint64_t value = number_of(run, register_slice(base), 0, 8) + run->processor->memory +
                         run->offsets[i] - address_of(run, &use->address);
        memcpy(run->before.registers[X86_GENERAL][base.number], &value, base.size);
    }
    for (size_t i = 0; i < run->effects.memory.count; i++)
        if (address_of(run, &run->effects.memory.items[i].address) !=
            run->processor->memory + run->offsets[i])
            return false;
    return true;
}

static void copy_register_lanes(State *to, const State *from, const RegisterUse *use)
{
    EACH_BIT (lane, use->lanes)
        to->registers[use->reg.file][use->reg.number][lane] =
            from->registers[use->reg.file][use->reg.number][lane];
}

static bool changes_only_what_it_lists(const Run *run)
{
    State expected = run->before;
    EACH (RegisterUse, use, run->effects.writes)
        copy_register_lanes(&expected, &run->after, use);
    for (size_t i = 0; i < run->effects.memory.count; i++)
        if (run->effects.memory.items[i].writes)
            memcpy(expected.memory + run->offsets[i], run->after.memory + run->offsets[i],
                   run->effects.memory.items[i].size);
    return memcmp(&expected, &run->after, sizeof expected) == 0;
}

static uint64_t shifted(const Run *run, const Transfer *transfer, unsigned first, unsigned size)
{
    uint64_t value = number_of(run, transfer->a, first, size);
    uint64_t count = number_of(run, transfer->b, 0, 8);
    unsigned bits = 8 * size;
    if (transfer->b.kind == SLICE_REGISTER && transfer->b.reg.file == X86_GENERAL)
        count &= size == 8 ? 63 : 31;
    if (transfer->kind == TRANSFER_ROTATE_LEFT)
        return count % bits ? value << count % bits | value >> (bits - count % bits) : value;
    if (transfer->kind == TRANSFER_SHIFT_RIGHT_SIGNED)
        return count >= bits ? 0 - (value >> (bits - 1))
                             : (uint64_t)sign_extend(value >> count, bits - (unsigned)count);
    return count >= bits                           ? 0
           : transfer->kind == TRANSFER_SHIFT_LEFT ? value << count
                                                   : value >> count;
}

/* What a lane must become; -1 if the transfer only says what it depends on. */
static int predict(const Run *run, const Transfer *transfer, unsigned lane)
{
    Slice a = transfer->a;
    Slice b = transfer->b;
    unsigned element = transfer->element ? transfer->element : transfer->to.size;
    unsigned from = transfer->kind == TRANSFER_PERMUTE ? run->effects.permutation[lane] : 0;
    switch (transfer->kind) {
    case TRANSFER_COPY:
        return lane_of(run, a, lane);
    case TRANSFER_SIGN_EXTEND:
        return lane < a.size                      ? lane_of(run, a, lane)
               : lane_of(run, a, a.size - 1) >> 7 ? UINT8_MAX
                                                  : 0;
    case TRANSFER_ADD:
        return !b.kind ? -1
                       : (uint8_t)((number_of(run, a, 0, 8) + number_of(run, b, 0, 8)) >> 8 * lane);
    case TRANSFER_SUBTRACT:
        return (uint8_t)((number_of(run, a, 0, 8) - number_of(run, b, 0, 8)) >> 8 * lane);
    case TRANSFER_AND:
        return lane_of(run, a, lane) & lane_of(run, b, lane);
    case TRANSFER_OR:
        return lane_of(run, a, lane) | lane_of(run, b, lane);
    case TRANSFER_XOR:
        return lane_of(run, a, lane) ^ lane_of(run, b, lane);
    case TRANSFER_SHIFT_LEFT:
    case TRANSFER_SHIFT_RIGHT:
    case TRANSFER_SHIFT_RIGHT_SIGNED:
    case TRANSFER_ROTATE_LEFT:
        return (uint8_t)(shifted(run, transfer, lane - lane % element, element) >>
                         8 * (lane % element));
    case TRANSFER_ADDRESS:
        return !run->effects.address.base.file
                   ? -1
                   : (uint8_t)(address_of(run, &run->effects.address) >> 8 * lane);
    case TRANSFER_PERMUTE:
        return from == PERMUTE_ZERO ? 0 : lane_of(run, from < PERMUTE_B ? a : b, from % PERMUTE_B);
    default:
        return -1;
    }
}

static unsigned visible_size(const Run *run, Slice slice)
{
    unsigned end = slice.kind == SLICE_REGISTER ? run->processor->lanes[slice.reg.file] : MAX_LANES;
    return slice.offset >= end               ? 0
           : slice.offset + slice.size > end ? end - slice.offset
                                             : slice.size;
}

static bool transfers_give_their_values(const Run *run)
{
    EACH (Transfer, transfer, run->effects.transfers) {
        for (unsigned lane = 0; lane < visible_size(run, transfer->to); lane++) {
            int value = predict(run, transfer, lane);
            if (value >= 0 && value != lanes_of(run, &run->after, transfer->to)[lane])
                return false;
        }
    }
    return true;
}

static void keep_slice(const Run *run, State *state, Slice slice, unsigned first, unsigned size)
{
    if (slice.kind == SLICE_REGISTER || slice.kind == SLICE_MEMORY)
        memcpy(lanes_of(run, state, slice) + first, lanes_of(run, &run->before, slice) + first,
               size ? size : slice.size);
}

/* A state that agrees with the first run only in the registers that choose addresses. */
static void start_over(const Run *run, State *state)
{
    fill_randomly(state, run->seed);
    EACH (RegisterUse, use, run->effects.reads)
        if (use->is_control)
            copy_register_lanes(state, &run->before, use);
}

static bool depends_only_on_its_inputs(const Run *run, const Encoding *encoding,
                                       const Transfer *transfer)
{
    unsigned element = transfer->kind == TRANSFER_ELEMENTS ? transfer->element : 0;
    unsigned first =
        element ? (unsigned)(next_random(run->seed) % (transfer->to.size / element)) * element : 0;
    unsigned size = transfer->kind == TRANSFER_CARRYING
                        ? 1 + (unsigned)(next_random(run->seed) % transfer->to.size)
                        : element;
    State before;
    State after;
    start_over(run, &before);
    keep_slice(run, &before, transfer->a, first, size);
    keep_slice(run, &before, transfer->b, first, size);
    keep_slice(run, &before, transfer->c, first, element);
    return processor_run(run->processor, encoding, &before, &after) &&
           memcmp(lanes_of(run, &after, transfer->to) + first,
                  lanes_of(run, &run->after, transfer->to) + first,
                  size ? size : transfer->to.size) == 0;
}

static bool depends_only_on_what_it_reads(const Run *run, const Encoding *encoding)
{
    State before;
    State after;
    start_over(run, &before);
    EACH (RegisterUse, use, run->effects.reads)
        copy_register_lanes(&before, &run->before, use);
    EACH (RegisterUse, use, run->effects.writes)
        if (use->is_optional)
            copy_register_lanes(&before, &run->before, use);
    for (size_t i = 0; i < run->effects.memory.count; i++) {
        const MemoryUse *use = &run->effects.memory.items[i];
        if (use->reads || use->is_optional)
            memcpy(before.memory + run->offsets[i], run->before.memory + run->offsets[i],
                   use->size);
    }
    if (!processor_run(run->processor, encoding, &before, &after))
        return false;
    State expected = after;
    /* A flag that is undefined may be left as it was. */
    EACH (RegisterUse, use, run->effects.writes)
        if (use->reg.file != X86_FLAGS)
            copy_register_lanes(
                &expected, &run->after,
                &(RegisterUse){use->reg, .lanes = use->lanes &
                                                  low_bits(run->processor->lanes[use->reg.file])});
    for (size_t i = 0; i < run->effects.memory.count; i++)
        if (run->effects.memory.items[i].writes)
            memcpy(expected.memory + run->offsets[i], run->after.memory + run->offsets[i],
                   run->effects.memory.items[i].size);
    return memcmp(&expected, &after, sizeof expected) == 0;
}

static const char *broken_promise(const Run *run, const Encoding *encoding)
{
    if (!changes_only_what_it_lists(run))
        return "changes a lane that it does not list";
    if (!transfers_give_their_values(run))
        return "has a transfer that gives another value";
    if (!depends_only_on_what_it_reads(run, encoding))
        return "depends on a lane that it does not read";
    EACH (Transfer, transfer, run->effects.transfers)
        if (transfer->kind >= TRANSFER_SELECT && transfer->kind != TRANSFER_PERMUTE &&
            !depends_only_on_its_inputs(run, encoding, transfer))
            return "has a transfer that lacks an input";
    return NULL;
}

static bool is_safe(Arena *arena, const Form *form)
{
    for (const Slot *slot = &x86_table.slots[form->slots];
         slot < &x86_table.slots[form->slots + form->slot_count]; slot++)
        if (slot->file > X86_MMX)
            return false;
    return !form->flow && !(form->traits & UNSAFE_TRAITS) && !form->pushes && !form->pops &&
           !x86_is_prefix(form) &&
           !is_listed(arena, not_run, table_mnemonic(&x86_table, form->mnemonic));
}

static void the_processor_does_what_the_effects_say(void **state)
{
    (void)state;
    Arena lasting = test_arena();
    Arena arena = test_arena();
    Processor processor;
    if (!processor_start(&lasting, &processor))
        fail_msg("this test needs an x86-64 host with AVX");
    Mode mode = test_mode(8, X86_INTEL);
    uint64_t seed = 3;
    unsigned failures = 0;
    unsigned forms_run = 0;
    for (const Form *form = x86_table.forms; form < x86_table.forms + x86_table.form_count;
         form++) {
        bool has_run = false;
        for (unsigned sample = 0; sample < SAMPLES_PER_FORM && is_safe(&arena, form); sample++) {
            Instruction instruction;
            Encoding encoding;
            Run run = {&processor, .effects.arena = &arena, .seed = &seed};
            if (!sample_form(&arena, &mode, form, &seed, &instruction, &encoding))
                continue;
            x86_isa.effects(&mode, &instruction, &run.effects);
            fill_randomly(&run.before, &seed);
            if (!aim_accesses(&run) ||
                !processor_run(&processor, &encoding, &run.before, &run.after))
                continue;
            has_run = true;
            const char *promise = broken_promise(&run, &encoding);
            if (promise)
                print_error("%s: %s\n", printed(&arena, &mode, &instruction), promise);
            failures += promise != NULL;
        }
        forms_run += has_run;
        arena_reset(&arena);
    }
    arena_free(&arena);
    arena_free(&lasting);
    print_message("%u of %zu forms were run\n", forms_run, x86_table.form_count);
    assert_int_equal(failures, 0);
    assert_true(forms_run >= LEAST_FORMS_RUN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_processor_does_what_the_effects_say)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
