/* `.inst`, and the directives that choose which extensions the assembler accepts. */
#include "isa/aarch64/forms.h"

/* What each version of Armv8 adds to those before it. Armv9.N includes Armv8.N+5. */
static const char *const versions[] = {
    "fp simd",
    "crc lse rdma lor",
    "",
    "rcpc pauth jscvt fcma",
    "dotprod flagm rcpc2",
    "sb predres flagm2 frintts",
};

enum {
    ARMV9_START = 5
};

/* An extension that is switched on brings those that it needs, and one that is switched off takes
 * with it those that need it. */
static const struct {
    const char *name;
    const char *needs;
} dependencies[] = {
    {"simd", "fp"},      {"fp16", "fp"},   {"jscvt", "fp"},     {"frintts", "fp"},
    {"fp16fml", "fp16"}, {"aes", "simd"},  {"sha2", "simd"},    {"sha3", "sha2"},
    {"sm4", "simd"},     {"rdma", "simd"}, {"dotprod", "simd"}, {"fcma", "simd"},
    {"rcpc2", "rcpc"},   {"sve", "fp16"},  {"sve", "simd"},     {"sve", "fcma"},
};

/* Other names, and extensions that have no rows of their own. */
static const struct {
    const char *name;
    const char *features;
} synonyms[] = {
    {"crypto", "aes sha2"},
    {"rdm", "rdma"},
    {"compnum", "fcma"},
    {"sve2", "sve"},
};

static const char without_rows[] =
    "bf16 cssc f32mm f64mm hbc i8mm ls64 mops pan profile ras rng sme "
    "sme-f64 sme-i64 ssbs sve sve2-aes sve2-bitperm sve2-sha3 "
    "sve2-sm4 tme";

static void switch_features(FeatureSet *features, Text names, bool is_on)
{
    while (names.length) {
        Text name = text_split(&names, ' ');
        set_feature(features, table_find_feature(&aarch64_table, name), is_on);
        for (size_t i = 0; i < COUNT_OF(dependencies); i++) {
            const char *from = is_on ? dependencies[i].name : dependencies[i].needs;
            const char *to = is_on ? dependencies[i].needs : dependencies[i].name;
            if (text_is_any_case(name, from))
                switch_features(features, text_of(to), is_on);
        }
    }
}

static bool switch_extension(Scanner *scanner, Mode *mode, Text written)
{
    Text name = written;
    bool is_on = !text_strip_prefix(&name, "no");
    bool is_known = table_find_feature(&aarch64_table, name);
    for (Text rest = text_of(without_rows); rest.length;)
        is_known |= text_equal(text_split(&rest, ' '), name);
    for (size_t i = 0; !is_known && i < COUNT_OF(synonyms); i++) {
        is_known = text_is(name, synonyms[i].name);
        name = is_known ? text_of(synonyms[i].features) : name;
    }
    if (!is_known)
        return diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED,
                           scanner_span_of(scanner, written), "unknown extension '%.*s'",
                           TEXT_ARGUMENTS(written));
    switch_features(&mode->features, name, is_on);
    return true;
}

/* `armv8-a`, `armv8.2-a`, `armv9-a` or `armv8-r` */
static bool set_version(Text name, Mode *mode)
{
    bool is_nine = text_strip_prefix(&name, "armv9");
    size_t version = is_nine ? ARMV9_START : 0;
    if (!is_nine && !text_strip_prefix(&name, "armv8"))
        return false;
    if (text_strip_prefix(&name, ".") && name.length &&
        character_is(*name.start, CHARACTER_DIGIT)) {
        version += (size_t)(*name.start - '0');
        name = text_after(name, 1);
    }
    if (text_is(name, "-r"))
        version = 4;
    else if (!text_is(name, "-a"))
        return false;
    mode->features = (FeatureSet){0};
    for (size_t i = 0; i <= version && i < COUNT_OF(versions); i++)
        switch_features(&mode->features, text_of(versions[i]), true);
    return true;
}

/* Names here have `-` and `+` in them. */
static Text take_long_name(Scanner *scanner)
{
    const char *start = scanner->at;
    const char *end = start;
    while (character_is(*end, CHARACTER_NAME) || *end == '-' || *end == '+')
        end++;
    scanner_advance_to(scanner, end);
    return text_between(start, end);
}

typedef enum Base {
    BASE_NONE,
    BASE_VERSION,
    BASE_PROCESSOR, /* which extensions each has is not recorded, so its name allows them all */
} Base;

static DirectiveResult set_features(Scanner *scanner, Mode *mode, Base base)
{
    Text rest = take_long_name(scanner);
    bool is_done = rest.length || scanner_expected(scanner, "a name");
    Text name = base == BASE_NONE ? (Text){0} : text_split(&rest, '+');
    if (is_done && base == BASE_PROCESSOR)
        memset(&mode->features, UINT8_MAX, sizeof mode->features);
    if (is_done && base == BASE_VERSION && !set_version(name, mode))
        is_done = diagnose(scanner->diagnostics, scanner_span_of(scanner, name),
                           "unknown architecture '%.*s'", TEXT_ARGUMENTS(name));
    while (is_done && rest.length)
        is_done = switch_extension(scanner, mode, text_split(&rest, '+'));
    return is_done ? DIRECTIVE_DONE : DIRECTIVE_FAILED;
}

DirectiveResult aarch64_directive(Scanner *scanner, Mode *mode, Text name)
{
    if (text_is_any_case(name, ".inst"))
        return DIRECTIVE_INSTRUCTION;
    if (text_is_any_case(name, ".arch"))
        return set_features(scanner, mode, BASE_VERSION);
    if (text_is_any_case(name, ".arch_extension"))
        return set_features(scanner, mode, BASE_NONE);
    if (text_is_any_case(name, ".cpu"))
        return set_features(scanner, mode, BASE_PROCESSOR);
    /* These only leave notes for a linker. */
    if (!text_is_any_case(name, ".tlsdesccall") && !text_is_any_case(name, ".variant_pcs"))
        return DIRECTIVE_UNKNOWN;
    scanner_skip_statement(scanner);
    return DIRECTIVE_DONE;
}
