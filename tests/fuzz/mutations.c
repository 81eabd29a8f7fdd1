/* Mutations that keep text close to valid, so that it gets past the first stage of a parser: they
 * exchange whole words, numbers and lines. libFuzzer's own mutations of bytes take turns with them.
 * Neither touches the line that names the machine. */
#include "fuzz.h"

#include "base/file.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    WORDS_SIZE_LIMIT = 1 << 24,
    NEARBY_WORDS = 16,
    SMALL_NUMBERS = 34,
    NUMBER_BITS = 64,
};

typedef enum Mutation {
    MUTATE_NUMBER,
    MUTATE_TO_WORD,
    MUTATE_TO_NEARBY_WORD,
    MUTATE_TO_OWN_TOKEN,
    MUTATE_ADD_WORD,
    MUTATE_DROP_TOKEN,
    MUTATE_REPEAT_LINE,
    MUTATE_DROP_LINE,
    MUTATE_BYTES, /* and so are the numbers up to the count */
    MUTATION_COUNT = MUTATE_BYTES + 3,
} Mutation;

static Arena lasting;
static Arena scratch;
static ARRAY(Text) words; /* sorted */

void read_words(const char *path)
{
    Text rest;
    REQUIRE(!file_read(&lasting, path, WORDS_SIZE_LIMIT, &rest));
    while (rest.length) {
        Text line = text_split(&rest, '\n');
        PUSH(&lasting, &words, (Text){line.start + 1, line.length - strlen("\"\"")});
    }
}

static size_t below(unsigned *seed, size_t limit)
{
    return (size_t)rand_r(seed) % limit;
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.';
}

static bool is_in_number(char c)
{
    return isdigit((unsigned char)c);
}

static bool is_in_line(char c)
{
    return c != '\n';
}

/* The first run of such bytes from a random place on; empty, at the end, if there is none. */
static Text some_run(Text text, bool (*belongs)(char c), unsigned *seed)
{
    size_t begin = below(seed, text.length + 1);
    while (begin < text.length && !belongs(text.start[begin]))
        begin++;
    size_t end = begin;
    while (end < text.length && belongs(text.start[end]))
        end++;
    while (begin && belongs(text.start[begin - 1]))
        begin--;
    return (Text){text.start + begin, end - begin};
}

static Text some_token(Text text, unsigned *seed)
{
    if (text.length && below(seed, 3) == 0)
        return (Text){text.start + below(seed, text.length), 1};
    return some_run(text, is_in_word, seed);
}

/* A register's number, or one beside a power of two. */
static Text some_number(unsigned *seed)
{
    if (below(seed, 2))
        return text_of(format_text(&scratch, "%zu", below(seed, SMALL_NUMBERS)));
    uint64_t number = (UINT64_C(1) << below(seed, NUMBER_BITS)) - 1;
    number += below(seed, 3);
    return text_of(format_text(&scratch, "%s%" PRIu64, below(seed, 3) ? "" : "-", number));
}

/* Mnemonics that start alike tend to take like operands. */
static Text nearby_word(Text word, unsigned *seed)
{
    const char *string = text_copy(&scratch, word);
    size_t low = 0;
    for (size_t high = words.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strncmp(words.items[middle].start, string, word.length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    size_t near = low + below(seed, NEARBY_WORDS) - NEARBY_WORDS / 2;
    return near < words.count ? words.items[near] : word;
}

/* Writes `whole` with its `part` replaced. Returns the size. */
static size_t replace(Text whole, Text part, Text with, uint8_t *result, size_t limit)
{
    Buffer joined = {.arena = &scratch};
    buffer_add(&joined, text_between(whole.start, part.start));
    buffer_add(&joined, with);
    buffer_add(&joined, text_between(part.start + part.length, whole.start + whole.length));
    size_t size = joined.bytes.count < limit ? joined.bytes.count : limit;
    memcpy(result, buffer_text(&joined).start, size);
    arena_reset(&scratch);
    return size;
}

static Text body_of(const uint8_t *bytes, size_t size)
{
    Text body = {(const char *)bytes, size};
    text_split(&body, '\n');
    return body;
}

static Text before(Text part)
{
    return (Text){part.start, 0};
}

static Text some_line(Text text, unsigned *seed)
{
    Text line = some_run(text, is_in_line, seed);
    return text_of(format_text(&scratch, "%.*s\n", TEXT_ARGUMENTS(line)));
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t limit, unsigned seed)
{
    Text whole = {(const char *)bytes, size};
    Text body = body_of(bytes, size);
    Text token = some_token(body, &seed);
    Text word = some_run(body, is_in_word, &seed);
    Text line = some_run(body, is_in_line, &seed);
    Text number = some_run(body, is_in_number, &seed);
    switch (words.count ? below(&seed, MUTATION_COUNT) : MUTATE_BYTES) {
    case MUTATE_NUMBER:
        return replace(whole, number, some_number(&seed), bytes, limit);
    case MUTATE_TO_WORD:
        return replace(whole, word, words.items[below(&seed, words.count)], bytes, limit);
    case MUTATE_TO_NEARBY_WORD:
        return replace(whole, word, nearby_word(word, &seed), bytes, limit);
    case MUTATE_TO_OWN_TOKEN:
        return replace(whole, token, some_token(body, &seed), bytes, limit);
    case MUTATE_ADD_WORD:
        return replace(whole, before(token), words.items[below(&seed, words.count)], bytes, limit);
    case MUTATE_DROP_TOKEN:
        return replace(whole, token, text_of(""), bytes, limit);
    case MUTATE_REPEAT_LINE:
        return replace(whole, before(line), some_line(body, &seed), bytes, limit);
    case MUTATE_DROP_LINE:
        return replace(whole, line, text_of(""), bytes, limit);
    default: {
        size_t kept = size - body.length < limit ? size - body.length : 0;
        return kept + LLVMFuzzerMutate(bytes + kept, size - kept, limit - kept);
    }
    }
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *result, size_t limit, unsigned seed)
{
    Text whole = {(const char *)first, first_size};
    Text body = body_of(first, first_size);
    Text other = body_of(second, second_size);
    Text token = some_token(body, &seed);
    Text line = some_run(body, is_in_line, &seed);
    if (below(&seed, 2))
        return replace(whole, token, some_token(other, &seed), result, limit);
    return replace(whole, before(line), some_line(other, &seed), result, limit);
}
