/* Writes the hash tables by which names are found (isa/table.h). Each gets the multiplier that
 * serves its names best. */
#include "tablegen.h"

#include <inttypes.h>

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

enum {
    MOST_BUCKET_BITS = 14,
    MULTIPLIERS_TRIED = 256,
    SHORT_MULTIPLIERS_TRIED = 4096,
};

/* Probes never wrap: spare buckets follow the last. Returns a cost, in which a collision counts for
 * more the earlier its name is declared, as common names come first. */
static size_t fill_buckets(const Text *names, const Names *shape, uint16_t *buckets)
{
    size_t cost = 0;
    memset(buckets, 0, (BIT(shape->bits) + shape->count) * sizeof *buckets);
    for (size_t i = 0; i < shape->count; i++) {
        size_t at = name_bucket(names[i], shape->multiplier, shape->bits);
        for (; buckets[at]; at++)
            cost += shape->count / (i + 1);
        buckets[at] = (uint16_t)(i + 1);
    }
    return cost;
}

static void choose_multiplier(const Text *names, Names *shape, uint16_t *buckets)
{
    Names trial = *shape;
    size_t least_cost = SIZE_MAX;
    trial.multiplier = 1;
    for (size_t i = 0; i < MULTIPLIERS_TRIED && least_cost; i++) {
        trial.multiplier *= GOLDEN_RATIO;
        size_t cost = fill_buckets(names, &trial, buckets);
        if (cost < least_cost) {
            least_cost = cost;
            *shape = trial;
        }
    }
    fill_buckets(names, shape, buckets);
}

const char *write_names(Compiler *compiler, FILE *file, const char *label,
                        const Vocabulary *vocabulary)
{
    size_t count = vocabulary->names.count;
    Text *names = NEW_ARRAY(compiler->arena, Text, count);
    fprintf(file, "static const Name %s_names[] = {\n", label);
    for (size_t i = 0; i < count; i++) {
        Buffer padded = {.arena = compiler->arena};
        buffer_add(&padded, vocabulary->names.items[i]);
        names[i] = buffer_text(&padded);
        fprintf(file, "{0x%" PRIx64 ",%u},\n", name_word(names[i].start, names[i].length),
                intern(compiler, names[i]));
    }
    /* With this many buckets, some multiplier gives a small set no collision at all. */
    unsigned bits = bit_length(count * count / 8 + 1);
    Names shape = {.count = (uint16_t)count,
                   .bits = bits < MOST_BUCKET_BITS ? bits : MOST_BUCKET_BITS};
    size_t end = BIT(shape.bits) + count;
    uint16_t *buckets = NEW_ARRAY(compiler->arena, uint16_t, end);
    choose_multiplier(names, &shape, buckets);
    fprintf(file, "};\nstatic const uint16_t %s_buckets[%zu] = {\n", label, end + 1);
    for (size_t at = 0; at < end; at++)
        if (buckets[at])
            fprintf(file, "[%zu]=%u,\n", at, buckets[at]);
    fputs("};\n", file);
    return format_text(compiler->arena, "{%s_names, %s_buckets, 0x%" PRIx64 ", %zu, %u}", label,
                       label, shape.multiplier, count, shape.bits);
}

/* Zero if the name is too long to have one. */
static uint32_t short_word(Text name)
{
    char padded[NAME_WORD_SIZE] = {0};
    if (name.length <= sizeof(uint32_t))
        memcpy(padded, name.start, name.length);
    return (uint32_t)load_characters(padded);
}

/* Gives each place the index, plus one, of the first name that wants it. Returns a cost, as above.
 */
static size_t place_short_names(const Vocabulary *vocabulary, uint32_t multiplier, size_t *holders)
{
    size_t cost = 0;
    memset(holders, 0, BIT(SHORT_PLACE_BITS) * sizeof *holders);
    for (size_t i = 0; i < vocabulary->names.count; i++) {
        uint32_t word = short_word(vocabulary->names.items[i]);
        size_t *holder = &holders[short_register_place(word, multiplier)];
        if (word && *holder)
            cost += vocabulary->names.count / (i + 1);
        else if (word)
            *holder = i + 1;
    }
    return cost;
}

uint32_t write_short_registers(Compiler *compiler, FILE *file)
{
    const Vocabulary *vocabulary = &compiler->register_names;
    size_t holders[BIT(SHORT_PLACE_BITS)];
    size_t least_cost = SIZE_MAX;
    uint32_t best = 0;
    for (uint64_t i = 1; i <= SHORT_MULTIPLIERS_TRIED && least_cost; i++) {
        uint32_t multiplier = (uint32_t)(i * GOLDEN_RATIO >> 32);
        size_t cost = place_short_names(vocabulary, multiplier, holders);
        best = cost < least_cost ? multiplier : best;
        least_cost = cost < least_cost ? cost : least_cost;
    }
    place_short_names(vocabulary, best, holders);
    fputs("static const ShortRegister short_registers[] = {\n", file);
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        Register reg = holders[i] ? compiler->registers.items[holders[i] - 1] : (Register){0};
        fprintf(file, "{0x%" PRIx32 ",{%s,%u,%u,%u}},\n",
                holders[i] ? short_word(vocabulary->names.items[holders[i] - 1]) : 0,
                file_name(compiler, reg.file), reg.number, reg.offset, reg.size);
    }
    fputs("};\n", file);
    return best;
}
