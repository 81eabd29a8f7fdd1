/* The names of extensions and architectures, and the directives that choose among them. */
#include "isa/riscv/forms.h"

/* What else an extension turns on. A name that ends in `*` stands for all that start so. The
 * subsets of A, C and V count as the whole. */
static const struct {
    const char *name;
    const char *implied;
} implications[] = {
    {"g", "m zmmul a f d zicsr zifencei"},
    {"m", "zmmul"},
    {"f", "zicsr"},
    {"d", "f zicsr"},
    {"q", "f d zicsr"},
    {"v", "f d zicsr"},
    {"b", "zba named_zba zbb named_zbb zbs"},
    {"zba", "named_zba"},
    {"zbb", "named_zbb"},
    {"zfh", "zfhmin f zicsr"},
    {"zfhmin", "f zicsr"},
    {"zaamo", "a"},
    {"zalrsc", "a"},
    {"zca", "c"},
    {"zve*", "v zicsr"},
    {"zve32f", "f"},
    {"zve64f", "f"},
    {"zve64d", "f d"},
};

void riscv_allow_extensions(FeatureSet *features)
{
    for (unsigned feature = 0; feature < riscv_table.feature_count; feature++)
        if (feature != RISCV_FEATURE_C && feature != RISCV_FEATURE_E &&
            feature != RISCV_FEATURE_PIC && feature != RISCV_FEATURE_NAMED_ZBA &&
            feature != RISCV_FEATURE_NAMED_ZBB)
            set_feature(features, feature, true);
}

static bool matches(Text name, const char *pattern)
{
    Text rest = text_of(pattern);
    Text stem = text_split(&rest, '*');
    if (pattern[stem.length] && name.length > stem.length)
        name.length = stem.length;
    return text_equal(name, stem);
}

void riscv_set_extension(FeatureSet *features, Text name, bool is_on)
{
    unsigned feature = table_find_feature(&riscv_table, name);
    if (feature)
        set_feature(features, feature, is_on);
    for (size_t i = 0; i < COUNT_OF(implications); i++) {
        Text rest = text_of(implications[i].implied);
        while (rest.length && matches(name, implications[i].name)) {
            Text implied = text_split(&rest, ' ');
            if (is_on || matches(implied, "named_*"))
                set_feature(features, table_find_feature(&riscv_table, implied), is_on);
        }
    }
}

static bool is_digit(char c)
{
    return character_is(c, CHARACTER_DIGIT);
}

/* Drops a version, such as `2` or `2p1`, from the end. */
static Text without_version(Text name)
{
    for (int part = 0; part < 2; part++) {
        size_t length = name.length;
        while (name.length && is_digit(name.start[name.length - 1]))
            name.length--;
        if (part || name.length == length || name.length < 2 ||
            name.start[name.length - 1] != 'p' || !is_digit(name.start[name.length - 2]))
            break;
        name.length--;
    }
    return name;
}

/* Letters, each perhaps with a version, and then perhaps one long name. */
static bool add_extensions(FeatureSet *features, Text part)
{
    for (size_t i = 0; i < part.length; i++) {
        char letter = part.start[i];
        if (is_digit(letter) || (letter == 'p' && i && is_digit(part.start[i - 1])))
            continue;
        if (letter == 'z' || letter == 's' || letter == 'x') {
            riscv_set_extension(features, without_version(text_after(part, i)), true);
            return true;
        }
        if (!letter || !strchr("iegmafdqcbvh", letter))
            return false;
        riscv_set_extension(features, (Text){part.start + i, 1}, true);
    }
    return true;
}

bool riscv_set_architecture(FeatureSet *features, Text extensions)
{
    if (!extensions.length || !extensions.start[0] || !strchr("ieg", extensions.start[0]))
        return false;
    /* These two were part of the base until 2019, and many names still take them for granted. */
    FeatureSet chosen = {0};
    set_feature(&chosen, RISCV_FEATURE_ZICSR, true);
    set_feature(&chosen, RISCV_FEATURE_ZIFENCEI, true);
    set_feature(&chosen, RISCV_FEATURE_PIC, has_feature(features, RISCV_FEATURE_PIC));
    while (extensions.length)
        if (!add_extensions(&chosen, text_split(&extensions, '_')))
            return false;
    *features = chosen;
    return true;
}

static bool choose_architecture(Scanner *scanner, Mode *mode, Text name, Span span)
{
    Text rest = name;
    if (text_strip_prefix(&rest, is_rv32(mode) ? "rv32" : "rv64") &&
        riscv_set_architecture(&mode->features, rest))
        return true;
    return diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED, span,
                       "'%.*s' is not an architecture of this target, such as rv%dimac",
                       TEXT_ARGUMENTS(name), 8 * mode->address_size);
}

/* `, +zba, -c` or `, rv64gc` */
static bool read_architecture(Scanner *scanner, Mode *mode)
{
    if (!scanner_expect(scanner, ','))
        return false;
    do {
        bool is_on = scanner_take(scanner, '+');
        bool is_change = is_on || scanner_take(scanner, '-');
        Text name = scanner_take_name(scanner);
        if (!name.length)
            return scanner_expected(scanner, "an extension");
        if (is_change)
            riscv_set_extension(&mode->features, without_version(name), is_on);
        else if (!choose_architecture(scanner, mode, name, scanner_span_of(scanner, name)))
            return false;
    } while (scanner_take(scanner, ','));
    return true;
}

static DirectiveResult result_of(bool is_done)
{
    return is_done ? DIRECTIVE_DONE : DIRECTIVE_FAILED;
}

static DirectiveResult read_option(Scanner *scanner, Mode *mode)
{
    Text name = scanner_take_name(scanner);
    if (!name.length)
        return result_of(scanner_expected(scanner, "an option"));
    if (text_is(name, "push"))
        return DIRECTIVE_PUSH_FEATURES;
    if (text_is(name, "pop"))
        return DIRECTIVE_POP_FEATURES;
    if (text_is(name, "arch"))
        return result_of(read_architecture(scanner, mode));
    if (text_is(name, "csr") || text_is(name, "no")) {
        if (text_is(name, "no") && scanner_take(scanner, '-'))
            scanner_take_name(scanner);
        bool is_check = scanner_take(scanner, '-') && text_is(scanner_take_name(scanner), "check");
        return result_of(is_check || scanner_expected(scanner, "'csr-check' or 'no-csr-check'"));
    }
    Text subject = name;
    bool is_on = !text_strip_prefix(&subject, "no");
    if (text_is(subject, "rvc"))
        set_feature(&mode->features, RISCV_FEATURE_C, is_on);
    else if (text_is(subject, "pic"))
        set_feature(&mode->features, RISCV_FEATURE_PIC, is_on);
    else if (!text_is(subject, "relax")) /* inlay never leaves code for a linker to shorten */
        return result_of(diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED,
                                     scanner_span_of(scanner, name), "unknown option '%.*s'",
                                     TEXT_ARGUMENTS(name)));
    return DIRECTIVE_DONE;
}

/* Of the attributes of an object file, only the architecture changes any bytes. */
static bool read_attribute(Scanner *scanner, Mode *mode)
{
    enum {
        TAG_ARCHITECTURE = 5
    };
    Text name = scanner_take_name(scanner);
    int64_t tag = text_is(name, "arch") || text_is(name, "Tag_RISCV_arch") ? TAG_ARCHITECTURE : 0;
    if ((!name.length && !expression_parse_constant(scanner, &tag)) ||
        !scanner_expect(scanner, ','))
        return false;
    if (tag != TAG_ARCHITECTURE) {
        scanner_skip_statement(scanner);
        return true;
    }
    const char *start = scanner->at;
    Buffer value = {.arena = scanner->diagnostics->arena};
    return scanner_take_string(scanner, &value) &&
           choose_architecture(scanner, mode, buffer_text(&value),
                               scanner_span_from(scanner, start));
}

DirectiveResult riscv_directive(Scanner *scanner, Mode *mode, Text name)
{
    if (text_is_any_case(name, ".insn"))
        return DIRECTIVE_INSTRUCTION;
    if (text_is_any_case(name, ".option"))
        return read_option(scanner, mode);
    if (text_is_any_case(name, ".attribute"))
        return result_of(read_attribute(scanner, mode));
    if (!text_is_any_case(name, ".variant_cc"))
        return DIRECTIVE_UNKNOWN;
    scanner_skip_statement(scanner);
    return DIRECTIVE_DONE;
}
