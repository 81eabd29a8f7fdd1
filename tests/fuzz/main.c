/* libFuzzer's entry points. One program holds every parser's target, and the environment names the
 * one to run. tests/support/fuzzing.py sets that, and makes the seeds and the dictionaries. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    LEAVE_OUT_OF_CORPUS = -1,
    SLOW_CLOCKS = CLOCKS_PER_SEC / 8,
};

static const struct {
    const char *name;
    void (*run)(const Input *input);
} parsers[] = {
    {"assembler", fuzz_assembler}, {"decoder", fuzz_decoder}, {"gnu", fuzz_gnu},
    {"inlay", fuzz_inlay},         {"msvc", fuzz_msvc},       {"skim", fuzz_skim},
};

static void (*run)(const Input *input);
static const char *machines;   /* the first lines that are allowed, with commas between */
static bool drops_slow_inputs; /* whose mutants would spend the run on reaching the same limit */

void broken(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("broken promise: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

void touch(const char *string)
{
    volatile size_t length = string ? strlen(string) : 0;
    (void)length;
}

void require_places(const Sources *sources, const Diagnostics *diagnostics)
{
    EACH (const Diagnostic, diagnostic, diagnostics->list) {
        REQUIRE(strlen(diagnostic->message) > 0);
        Text line;
        FilePlace place = sources_file_place(sources, diagnostic->span, &line);
        if (!place.line)
            broken("no place for: %s", diagnostic->message);
    }
}

void require_finding(const Finding *finding)
{
    REQUIRE(finding->rule < RULE_COUNT && strlen(finding->message) > 0);
    touch(finding->subject);
    touch(finding->consequence);
    touch(finding->fix);
}

static bool choose_machine(Text line, Input *input)
{
    Arena *arena = input->arena;
    Text rest = text_of(machines);
    while (!text_equal(text_split(&rest, ','), line))
        if (!rest.length)
            return false;
    if (text_is(line, "any"))
        return true;
    input->machine = text_copy(arena, text_split(&line, ' '));
    REQUIRE(target_find(arena, input->machine, &input->target));
    REQUIRE(!line.length || target_set_syntax(&input->target, text_copy(arena, line)));
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libFuzzer's */
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    const char *name = getenv("INLAY_FUZZ_PARSER");
    const char *words = getenv("INLAY_FUZZ_WORDS");
    machines = getenv("INLAY_FUZZ_MACHINES");
    drops_slow_inputs = getenv("INLAY_FUZZ_DROPS_SLOW") != NULL;
    for (size_t i = 0; name && i < COUNT_OF(parsers); i++)
        if (strcmp(parsers[i].name, name) == 0)
            run = parsers[i].run;
    if (!run || !machines) {
        fputs("run this through ./dev fuzz\n", stderr);
        exit(EXIT_FAILURE);
    }
    if (words)
        read_words(words);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static Arena arena;
    clock_t start = clock();
    Input input = {.arena = &arena};
    Text rest = {(const char *)bytes, size};
    bool is_usable = size && choose_machine(text_split(&rest, '\n'), &input);
    if (is_usable) {
        char *padded = NEW_ARRAY(&arena, char, rest.length + TEXT_PADDING);
        input.text = (Text){memcpy(padded, rest.start, rest.length), rest.length};
        run(&input);
    }
    arena_reset(&arena);
    bool is_dropped = drops_slow_inputs && clock() - start > SLOW_CLOCKS;
    return is_usable && !is_dropped ? 0 : LEAVE_OUT_OF_CORPUS;
}
