/* How the results of floating-point and vector instructions follow from their inputs. */
#include "isa/arm/codecs.h"
#include "isa/arm/usage.h"

static const Slice nothing = {0};

static Slice source(const Usage *usage, size_t index)
{
    return usage->slices[index].kind == SLICE_REGISTER ? usage->slices[index] : nothing;
}

static Slice accumulator(const Usage *usage)
{
    return slots_of(usage->form)->access & ACCESS_READ ? usage->slices[0] : nothing;
}

static void add_elements(const Usage *usage, unsigned element, Slice to, Slice a, Slice b, Slice c)
{
    effects_transfer(usage->effects, (Transfer){TRANSFER_ELEMENTS, (uint8_t)element, to, a, b, c});
}

static void add_elementwise(const Usage *usage, unsigned element)
{
    add_elements(usage, element, usage->slices[0], source(usage, 1), source(usage, 2),
                 accumulator(usage));
}

/* The `index`th of `count` equal parts; nothing of nothing. */
static Slice share(Slice slice, unsigned index, unsigned count)
{
    return slice.kind ? part_of(slice, index * slice.size / count, slice.size / count) : nothing;
}

/* Elements that grow or shrink, or that all meet one lane. An input that is wider than the result
 * counts as two, so there is no room to say this of two such inputs. */
static void add_resizing(const Usage *usage)
{
    Slice to = usage->slices[0];
    Slice a = source(usage, 1);
    Slice b = source(usage, 2);
    bool narrows = a.size > to.size;
    bool by_lane = b.kind && usage->operands[2].detail & HAS_LANE;
    unsigned count = (b.kind && !by_lane ? b.size : a.size) / element_bytes(usage->form);
    for (unsigned i = 0; i < count && !(narrows && b.kind); i++) {
        if (narrows)
            add_elements(usage, 0, share(to, i, count), share(a, 2 * i, 2 * count),
                         share(a, 2 * i + 1, 2 * count), nothing);
        else
            add_elements(usage, 0, share(to, i, count), share(a, i, count),
                         by_lane ? b : share(b, i, count), share(accumulator(usage), i, count));
    }
}

static void add_pairwise(const Usage *usage)
{
    unsigned count = ARM_D_SIZE / element_bytes(usage->form);
    for (unsigned i = 0; i < count; i++) {
        Slice from = source(usage, 2 * i < count ? 1 : 2);
        add_elements(usage, 0, share(usage->slices[0], i, count), share(from, 2 * i % count, count),
                     share(from, 2 * i % count + 1, count), nothing);
    }
}

/* As copies of elements, since an instruction may have two results and Effects one permutation. */
static void add_shuffle(const Usage *usage, Slice to, NeonShuffle shuffle, Slice a, Slice b)
{
    shuffle.size = to.size;
    for (unsigned lane = 0; lane < to.size; lane += shuffle.element) {
        unsigned origin = neon_origin(shuffle, lane);
        add_copy(usage, part_of(to, lane, shuffle.element),
                 part_of(origin >= PERMUTE_B ? b : a, origin % PERMUTE_B, shuffle.element));
    }
}

static void add_interleaving(const Usage *usage, ShuffleKind kind)
{
    for (unsigned i = 0; i < 2; i++)
        add_shuffle(usage, usage->slices[i],
                    (NeonShuffle){kind, .element = element_bytes(usage->form), .control = i},
                    usage->slices[0], usage->slices[1]);
}

static void add_constant(const Usage *usage)
{
    Slice to = usage->slices[0];
    uint64_t bits = arm_vector_bits(usage->form, &slots_of(usage->form)[1], &usage->operands[1]);
    unsigned count = to.size == ARM_Q_SIZE ? 2 : 1;
    for (unsigned i = 0; i < count; i++)
        add_copy(usage, share(to, i, count), constant_slice((int64_t)bits));
}

/* The first half of the operands' bytes is written with the second half. */
static void add_regrouping(const Usage *usage)
{
    Slice words[4];
    size_t count = 0;
    for (size_t i = 0; i < usage->form->operand_count; i++)
        for (unsigned lane = 0; lane < usage->slices[i].size && count < COUNT_OF(words);
             lane += ARM_WORD)
            words[count++] = part_of(usage->slices[i], lane, ARM_WORD);
    for (size_t i = 0; i + 2 < count; i++)
        add_copy(usage, words[i], words[i + 2]);
}

static void add_permutation(const Usage *usage)
{
    const Slice *slices = usage->slices;
    unsigned element = element_bytes(usage->form);
    switch (usage->form->operation) {
    case ARM_OPERATION_EXCHANGE:
        add_copy(usage, slices[0], slices[1]);
        add_copy(usage, slices[1], slices[0]);
        break;
    case ARM_OPERATION_TRANSPOSE:
        add_interleaving(usage, SHUFFLE_TRANSPOSE);
        break;
    case ARM_OPERATION_ZIP:
        add_interleaving(usage, SHUFFLE_ZIP);
        break;
    case ARM_OPERATION_UNZIP:
        add_interleaving(usage, SHUFFLE_UNZIP);
        break;
    case ARM_OPERATION_REVERSE:
        add_shuffle(usage, slices[0],
                    (NeonShuffle){SHUFFLE_REVERSE, 0, element, usage->form->element}, slices[1],
                    nothing);
        break;
    case ARM_OPERATION_CONCATENATE:
        if (slices[3].kind)
            add_shuffle(
                usage, slices[0],
                (NeonShuffle){SHUFFLE_EXTRACT, 0, element, (unsigned)slices[3].constant * element},
                slices[1], slices[2]);
        break;
    case ARM_OPERATION_DUPLICATE:
        add_shuffle(usage, slices[0], (NeonShuffle){SHUFFLE_DUPLICATE, .element = element},
                    slices[1], nothing);
        break;
    case ARM_OPERATION_NARROW_COPY:
        add_shuffle(usage, slices[0], (NeonShuffle){SHUFFLE_NARROW, .element = element / 2},
                    slices[1], nothing);
        break;
    default:
        break;
    }
}

void arm_add_vector_transfers(const Usage *usage)
{
    const Form *form = usage->form;
    const Slice *slices = usage->slices;
    bool is_signed = arm_type(form) == ARM_TYPE_S8 || arm_type(form) == ARM_TYPE_S16;
    bool is_move =
        form->operation == ARM_OPERATION_COPY || form->operation == ARM_OPERATION_DUPLICATE;
    if (is_move && slices[1].kind == SLICE_CONSTANT)
        add_constant(usage);
    else if (form->operation == ARM_OPERATION_COPY)
        add_transfer(usage, is_signed ? TRANSFER_SIGN_EXTEND : TRANSFER_COPY, slices[0], slices[1],
                     nothing);
    else if (form->operation == ARM_OPERATION_AND_NOT || form->operation == ARM_OPERATION_OR_NOT)
        add_elementwise(usage, 1);
    else if (form->operation == ARM_OPERATION_OR && same_register(slices[1].reg, slices[2].reg) &&
             slices[1].offset == slices[2].offset)
        add_copy(usage, slices[0], slices[1]);
    else if (form->operation <= ARM_OPERATION_XOR)
        arm_add_transfers(usage);
    else if (form->operation == ARM_OPERATION_ELEMENTS)
        add_elementwise(usage, form->element ? form->element : element_bytes(form));
    else if (form->operation == ARM_OPERATION_LONG_PAIRS)
        add_elementwise(usage, 2 * element_bytes(form));
    else if (form->operation == ARM_OPERATION_RESIZING)
        add_resizing(usage);
    else if (form->operation == ARM_OPERATION_PAIRWISE)
        add_pairwise(usage);
    else if (form->operation == ARM_OPERATION_REGROUP)
        add_regrouping(usage);
    else
        add_permutation(usage);
}
