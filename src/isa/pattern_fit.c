#include "isa/pattern_fit.h"

enum {
    REGISTER_COUNT = 32,
    SCANNED_BELOW = 64, /* every number is tried from minus this, to past a full turn in degrees */
    SCANNED_ABOVE = 360,
    WORD_BITS = 32,
    SAMPLE_COUNT = 64,
};

static bool takes(Trial trial, int64_t value)
{
    uint32_t word;
    return trial.encode(trial.context, value, &word);
}

/* The furthest value from `end` in a direction, where the values have no more gaps. */
static int64_t stretch(Trial trial, int64_t end, int64_t direction, unsigned zero_bits)
{
    for (unsigned bit = WORD_BITS; bit-- > zero_bits;)
        if (takes(trial, end + direction * (int64_t)BIT(bit)))
            end += direction * (int64_t)BIT(bit);
    return end;
}

static bool find_domain(Arena *arena, Trial trial, Domain *domain)
{
    int64_t last = trial.is_register ? REGISTER_COUNT - 1 : SCANNED_ABOVE;
    uint64_t ones = 0;
    for (int64_t value = trial.is_register ? 0 : -SCANNED_BELOW; value <= last; value++) {
        if (takes(trial, value)) {
            PUSH(arena, &domain->members, value);
            ones |= (uint64_t)value;
        }
    }
    if (!domain->members.count)
        return false;
    domain->least = domain->members.items[0];
    domain->most = domain->members.items[domain->members.count - 1];
    domain->zero_bits = domain->least < domain->most ? first_bit(ones) : 0;
    const int64_t *member = domain->members.items;
    for (int64_t value = domain->least; value < domain->most;
         value += (int64_t)BIT(domain->zero_bits)) {
        if (value == *member)
            member++;
        else
            PUSH(arena, &domain->gaps, value);
    }
    if (!trial.is_register) {
        domain->least = stretch(trial, domain->least, -1, domain->zero_bits);
        domain->most = stretch(trial, domain->most, 1, domain->zero_bits);
    }
    return true;
}

/* For each bit of the value, of the value less one and of the word, the samples in which it differs
 * from that of the first sample. */
typedef struct Changes {
    uint64_t sources[2][WORD_BITS];
    uint64_t word[WORD_BITS];
} Changes;

static int64_t sample_of(const Domain *domain, unsigned index)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t steps = (uint64_t)(domain->most - domain->least) >> domain->zero_bits;
    if (domain->members.count <= SAMPLE_COUNT && steps < domain->members.count + domain->gaps.count)
        return domain->members.items[index % domain->members.count];
    uint64_t step = index < WORD_BITS ? BIT(index) >> 1 : (index * golden_ratio) >> WORD_BITS;
    return domain->least + (int64_t)(step % (steps + 1) << domain->zero_bits);
}

static void note_changes(uint64_t *changes, uint32_t difference, unsigned sample)
{
    EACH_BIT (bit, difference)
        changes[bit] |= BIT(sample);
}

static Changes find_changes(Trial trial, const Domain *domain)
{
    Changes changes = {0};
    uint32_t first_word = 0;
    trial.encode(trial.context, domain->least, &first_word);
    for (unsigned i = 0; i < SAMPLE_COUNT; i++) {
        int64_t value = sample_of(domain, i);
        uint32_t word;
        if (!trial.encode(trial.context, value, &word))
            continue;
        note_changes(changes.sources[0], (uint32_t)(value ^ domain->least), i);
        note_changes(changes.sources[1], (uint32_t)((value - 1) ^ (domain->least - 1)), i);
        note_changes(changes.word, word ^ first_word, i);
    }
    return changes;
}

static bool extend_run(BitRun *run, const Changes *changes, unsigned bit)
{
    unsigned next = run->from + run->count;
    if (run->to + run->count != bit || next >= WORD_BITS ||
        changes->sources[run->is_less_one][next] != changes->word[bit])
        return false;
    run->count++;
    return true;
}

/* Takes the longest run that starts at a bit of the word. Its count is zero if there is none. */
static BitRun find_run(const Changes *changes, unsigned bit)
{
    BitRun best = {0};
    for (unsigned source = 0; source < 2 * WORD_BITS; source++) {
        BitRun run = {source >= WORD_BITS, source % WORD_BITS, 0, (uint8_t)bit};
        for (unsigned to = bit; to < WORD_BITS && changes->word[to]; to++)
            extend_run(&run, changes, to);
        if (run.count > best.count)
            best = run;
    }
    return best;
}

bool fit_trial(Arena *arena, Trial trial, Fit *fit)
{
    *fit = (Fit){0};
    if (!find_domain(arena, trial, &fit->domain))
        return false;
    Changes changes = find_changes(trial, &fit->domain);
    for (unsigned bit = 0; bit < WORD_BITS; bit++) {
        if (!changes.word[bit])
            continue;
        BitRun run = find_run(&changes, bit);
        if (!run.count)
            return false;
        PUSH(arena, &fit->runs, run);
        bit += run.count - 1U;
    }
    return true;
}

uint32_t fit_bits(const Fit *fit, int64_t value)
{
    uint64_t word = 0;
    EACH (const BitRun, run, fit->runs)
        word ^= (((uint64_t)value - run->is_less_one) >> run->from & low_bits(run->count))
                << run->to;
    return (uint32_t)word;
}
