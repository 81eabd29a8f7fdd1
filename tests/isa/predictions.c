/* The values that transfers give, worked out as effects.h defines them. */
#include "experiment.h"

static bool is_seen(const Experiment *experiment, Slice slice)
{
    return slice.kind == SLICE_CONSTANT ||
           (slice.size && lane_before(experiment, slice, slice.size - 1U) != UNSEEN);
}

static int sum(const Experiment *experiment, const Transfer *transfer, unsigned first,
               unsigned lane)
{
    int sign = transfer->kind == TRANSFER_ADD ? 1 : -1;
    int total = 0;
    for (unsigned i = first; i <= lane; i++)
        total = (total < 0 ? -1 : total > UINT8_MAX) + lane_before(experiment, transfer->a, i) +
                sign * lane_before(experiment, transfer->b, i);
    return (uint8_t)total;
}

/* Machines differ on a count in a register that is as large as the element. */
static int shifted(const Experiment *experiment, const Transfer *transfer, unsigned size,
                   unsigned lane)
{
    uint64_t value = number_before(experiment, transfer->a, lane - lane % size, size);
    uint64_t count = number_before(experiment, transfer->b, 0, sizeof count);
    unsigned bits = 8 * size;
    if (size > sizeof value || (count >= bits && transfer->b.kind != SLICE_CONSTANT))
        return UNSEEN;
    if (transfer->kind == TRANSFER_ROTATE_LEFT)
        value = count % bits ? value << count % bits | value >> (bits - count % bits) : value;
    else if (transfer->kind == TRANSFER_SHIFT_RIGHT_SIGNED)
        value = count >= bits ? 0 - (value >> (bits - 1))
                              : (uint64_t)sign_extend(value >> count, bits - (unsigned)count);
    else if (count >= bits)
        value = 0;
    else
        value = transfer->kind == TRANSFER_SHIFT_LEFT ? value << count : value >> count;
    return (uint8_t)(value >> 8 * (lane % size));
}

static bool are_equal(const Experiment *experiment, Slice a, Slice b, unsigned size)
{
    for (unsigned lane = 0; lane < size; lane++)
        if (lane_before(experiment, a, lane) != lane_before(experiment, b, lane))
            return false;
    return true;
}

static int predict_from_two(const Experiment *experiment, const Transfer *transfer, unsigned lane)
{
    unsigned element = transfer->element ? transfer->element : transfer->to.size;
    int a = lane_before(experiment, transfer->a, lane);
    int b = lane_before(experiment, transfer->b, lane);
    switch (transfer->kind) {
    case TRANSFER_ADD:
    case TRANSFER_SUBTRACT:
        return sum(experiment, transfer, lane - lane % element, lane);
    case TRANSFER_AND:
        return a & b;
    case TRANSFER_OR:
        return a | b;
    case TRANSFER_XOR:
        return a ^ b;
    case TRANSFER_SHIFT_LEFT:
    case TRANSFER_SHIFT_RIGHT:
    case TRANSFER_SHIFT_RIGHT_SIGNED:
    case TRANSFER_ROTATE_LEFT:
        return shifted(experiment, transfer, element, lane);
    case TRANSFER_SWAP_IF_EQUAL:
        return are_equal(experiment, transfer->a, transfer->c, transfer->to.size) ? b : a;
    default:
        return UNSEEN;
    }
}

int predict(const Experiment *experiment, const Transfer *transfer, unsigned lane)
{
    const Effects *effects = experiment->effects;
    Slice a = transfer->a;
    if (transfer->kind == TRANSFER_ADDRESS)
        return effects->address.base.file && !effects->address.is_inexact && lane < sizeof(uint64_t)
                   ? (uint8_t)(address_before(experiment, &effects->address) >> 8 * lane)
                   : UNSEEN;
    if (transfer->kind == TRANSFER_PERMUTE) {
        unsigned from = effects->permutation[lane];
        return from == PERMUTE_ZERO
                   ? 0
                   : lane_before(experiment, from < PERMUTE_B ? a : transfer->b, from % PERMUTE_B);
    }
    if (!is_seen(experiment, a))
        return UNSEEN;
    if (transfer->kind == TRANSFER_SIGN_EXTEND && lane >= a.size)
        return lane_before(experiment, a, a.size - 1U) > INT8_MAX ? UINT8_MAX : 0;
    if (transfer->kind == TRANSFER_COPY || transfer->kind == TRANSFER_SIGN_EXTEND)
        return lane_before(experiment, a, lane);
    return is_seen(experiment, transfer->b) ? predict_from_two(experiment, transfer, lane) : UNSEEN;
}
