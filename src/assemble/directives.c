/* The table of directives, and those few that need no file of their own. */
#include "assemble/directives.h"

#include "base/spelling.h"

enum {
    MESSAGE_ERROR,
    MESSAGE_WARNING,
    MESSAGE_NOTE,
};

enum {
    REFUSAL_FILE,
    REFUSAL_ALTERNATE,
};

/* For what only a linker or a debugger would use. */
static bool ignore(Assembler *assembler, int variant)
{
    (void)variant;
    scanner_skip_statement(&assembler->scanner);
    return true;
}

static bool read_refused(Assembler *assembler, int variant)
{
    return diagnose_as(assembler->diagnostics, DIAGNOSTIC_UNSUPPORTED, statement_span(assembler),
                       "'%.*s' is not supported: %s", TEXT_ARGUMENTS(name_at(assembler->statement)),
                       variant == REFUSAL_FILE ? "inlay's assembler reads no other files"
                                               : "macros have only their usual syntax");
}

static bool read_stray_end(Assembler *assembler, int variant)
{
    (void)variant;
    return diagnose_as(assembler->diagnostics, unmatched_kind(assembler), statement_span(assembler),
                       "'%.*s' has nothing to close",
                       TEXT_ARGUMENTS(name_at(assembler->statement)));
}

static bool read_message(Assembler *assembler, int variant)
{
    Scanner *scanner = &assembler->scanner;
    Buffer text = {.arena = assembler->arena};
    if (!scanner_at_statement_end(scanner) && !scanner_take_string(scanner, &text))
        return false;
    Remark remark = {variant == MESSAGE_WARNING, statement_span(assembler),
                     buffer_text(&text).start};
    if (!*remark.message && (variant == MESSAGE_ERROR || remark.is_warning))
        remark.message = format_text(assembler->arena, "'%.*s' was reached",
                                     TEXT_ARGUMENTS(name_at(assembler->statement)));
    if (variant == MESSAGE_ERROR)
        return diagnose(assembler->diagnostics, remark.span, "%s", remark.message);
    PUSH(assembler->arena, &assembler->assembly->remarks, remark);
    return true;
}

static bool read_end(Assembler *assembler, int variant)
{
    assembler->has_stopped = true;
    return ignore(assembler, variant);
}

const Directive directives[] = {
    {".2byte", read_integers, 2, NESTING_NONE},
    {".4byte", read_integers, 4, NESTING_NONE},
    {".8byte", read_integers, 8, NESTING_NONE},
    {".addrsig", ignore, 0, NESTING_NONE},
    {".addrsig_sym", ignore, 0, NESTING_NONE},
    {".align", read_align, 0, NESTING_NONE},
    {".altmacro", read_refused, REFUSAL_ALTERNATE, NESTING_NONE},
    {".ascii", read_strings, 0, NESTING_NONE},
    {".asciz", read_strings, 1, NESTING_NONE},
    {".balign", read_byte_align, 1, NESTING_NONE},
    {".balignl", read_byte_align, 4, NESTING_NONE},
    {".balignw", read_byte_align, 2, NESTING_NONE},
    {".bss", read_named_section, 0, NESTING_NONE},
    {".build_version", ignore, 0, NESTING_NONE},
    {".byte", read_integers, 1, NESTING_NONE},
    {".comm", ignore, 0, NESTING_NONE},
    {".data", read_named_section, 0, NESTING_NONE},
    {".dc", read_integers, 2, NESTING_NONE},
    {".dc.a", read_integers, SIZE_OF_ADDRESS, NESTING_NONE},
    {".dc.b", read_integers, 1, NESTING_NONE},
    {".dc.d", read_floats, 8, NESTING_NONE},
    {".dc.l", read_integers, 4, NESTING_NONE},
    {".dc.s", read_floats, 4, NESTING_NONE},
    {".dc.w", read_integers, 2, NESTING_NONE},
    {".dcb", read_skip, 2, NESTING_NONE},
    {".dcb.b", read_skip, 1, NESTING_NONE},
    {".dcb.l", read_skip, 4, NESTING_NONE},
    {".dcb.w", read_skip, 2, NESTING_NONE},
    {".def", ignore, 0, NESTING_NONE},
    {".double", read_floats, 8, NESTING_NONE},
    {".ds", read_skip, 2, NESTING_NONE},
    {".ds.b", read_skip, 1, NESTING_NONE},
    {".ds.l", read_skip, 4, NESTING_NONE},
    {".ds.w", read_skip, 2, NESTING_NONE},
    {".dword", read_integers, 8, NESTING_NONE},
    {".eject", ignore, 0, NESTING_NONE},
    {".else", read_else, false, NESTING_ELSE},
    {".elseif", read_else, true, NESTING_ELSE},
    {".end", read_end, 0, NESTING_NONE},
    {".endef", ignore, 0, NESTING_NONE},
    {".endfunc", ignore, 0, NESTING_NONE},
    {".endif", read_end_if, 0, NESTING_END_IF},
    {".endm", read_stray_end, 0, NESTING_END_MACRO},
    {".endr", read_stray_end, 0, NESTING_END_REPEAT},
    {".equ", read_set, EQUATE_VARIABLE, NESTING_NONE},
    {".equiv", read_set, EQUATE_FINAL, NESTING_NONE},
    {".eqv", read_set, EQUATE_FORMULA, NESTING_NONE},
    {".err", read_message, MESSAGE_ERROR, NESTING_NONE},
    {".error", read_message, MESSAGE_ERROR, NESTING_NONE},
    {".exitm", read_exit_macro, 0, NESTING_NONE},
    {".extern", ignore, 0, NESTING_NONE},
    {".file", ignore, 0, NESTING_NONE},
    {".fill", read_fill, 0, NESTING_NONE},
    {".float", read_floats, 4, NESTING_NONE},
    {".func", ignore, 0, NESTING_NONE},
    {".global", ignore, 0, NESTING_NONE},
    {".globl", ignore, 0, NESTING_NONE},
    {".gnu_attribute", ignore, 0, NESTING_NONE},
    {".half", read_integers, 2, NESTING_NONE},
    {".hidden", ignore, 0, NESTING_NONE},
    {".hword", read_integers, 2, NESTING_NONE},
    {".ident", ignore, 0, NESTING_NONE},
    {".if", read_if, TEST_NONZERO, NESTING_IF},
    {".ifb", read_if, TEST_BLANK, NESTING_IF},
    {".ifc", read_if, TEST_SAME_TEXT, NESTING_IF},
    {".ifdef", read_if, TEST_DEFINED, NESTING_IF},
    {".ifeq", read_if, TEST_NOT | TEST_NONZERO, NESTING_IF},
    {".ifeqs", read_if, TEST_SAME_STRING, NESTING_IF},
    {".ifge", read_if, TEST_NOT | TEST_NEGATIVE, NESTING_IF},
    {".ifgt", read_if, TEST_POSITIVE, NESTING_IF},
    {".ifle", read_if, TEST_NOT | TEST_POSITIVE, NESTING_IF},
    {".iflt", read_if, TEST_NEGATIVE, NESTING_IF},
    {".ifnb", read_if, TEST_NOT | TEST_BLANK, NESTING_IF},
    {".ifnc", read_if, TEST_NOT | TEST_SAME_TEXT, NESTING_IF},
    {".ifndef", read_if, TEST_NOT | TEST_DEFINED, NESTING_IF},
    {".ifne", read_if, TEST_NONZERO, NESTING_IF},
    {".ifnes", read_if, TEST_NOT | TEST_SAME_STRING, NESTING_IF},
    {".ifnotdef", read_if, TEST_NOT | TEST_DEFINED, NESTING_IF},
    {".incbin", read_refused, REFUSAL_FILE, NESTING_NONE},
    {".include", read_refused, REFUSAL_FILE, NESTING_NONE},
    {".int", read_integers, 4, NESTING_NONE},
    {".internal", ignore, 0, NESTING_NONE},
    {".irp", read_repeat_for_each, false, NESTING_REPEAT},
    {".irpc", read_repeat_for_each, true, NESTING_REPEAT},
    {".lcomm", ignore, 0, NESTING_NONE},
    {".line", ignore, 0, NESTING_NONE},
    {".linkonce", ignore, 0, NESTING_NONE},
    {".list", ignore, 0, NESTING_NONE},
    {".loc", ignore, 0, NESTING_NONE},
    {".local", ignore, 0, NESTING_NONE},
    {".long", read_integers, 4, NESTING_NONE},
    {".ltorg", read_pool, 0, NESTING_NONE},
    {".macro", read_macro, 0, NESTING_MACRO},
    {".no_dead_strip", ignore, 0, NESTING_NONE},
    {".noaltmacro", ignore, 0, NESTING_NONE},
    {".nolist", ignore, 0, NESTING_NONE},
    {".nops", read_nops, 0, NESTING_NONE},
    {".octa", read_wide_integers, 0, NESTING_NONE},
    {".org", read_org, 0, NESTING_NONE},
    {".p2align", read_power_align, 1, NESTING_NONE},
    {".p2alignl", read_power_align, 4, NESTING_NONE},
    {".p2alignw", read_power_align, 2, NESTING_NONE},
    {".pool", read_pool, 0, NESTING_NONE},
    {".popsection", read_pop_section, 0, NESTING_NONE},
    {".previous", read_previous, 0, NESTING_NONE},
    {".print", read_message, MESSAGE_NOTE, NESTING_NONE},
    {".private_extern", ignore, 0, NESTING_NONE},
    {".protected", ignore, 0, NESTING_NONE},
    {".psize", ignore, 0, NESTING_NONE},
    {".purgem", read_purge_macro, 0, NESTING_NONE},
    {".pushsection", read_section, true, NESTING_NONE},
    {".quad", read_integers, 8, NESTING_NONE},
    {".reloc", ignore, 0, NESTING_NONE},
    {".rep", read_repeat, 0, NESTING_REPEAT},
    {".rept", read_repeat, 0, NESTING_REPEAT},
    {".sbttl", ignore, 0, NESTING_NONE},
    {".scl", ignore, 0, NESTING_NONE},
    {".section", read_section, false, NESTING_NONE},
    {".set", read_set, EQUATE_VARIABLE, NESTING_NONE},
    {".short", read_integers, 2, NESTING_NONE},
    {".single", read_floats, 4, NESTING_NONE},
    {".size", ignore, 0, NESTING_NONE},
    {".skip", read_skip, 1, NESTING_NONE},
    {".sleb128", read_leb, GAP_SLEB, NESTING_NONE},
    {".space", read_skip, 1, NESTING_NONE},
    {".stabd", ignore, 0, NESTING_NONE},
    {".stabn", ignore, 0, NESTING_NONE},
    {".stabs", ignore, 0, NESTING_NONE},
    {".string", read_strings, 1, NESTING_NONE},
    {".string16", read_strings, 2, NESTING_NONE},
    {".string32", read_strings, 4, NESTING_NONE},
    {".string64", read_strings, 8, NESTING_NONE},
    {".string8", read_strings, 1, NESTING_NONE},
    {".subsection", read_subsection, 0, NESTING_NONE},
    {".symver", ignore, 0, NESTING_NONE},
    {".text", read_named_section, 0, NESTING_NONE},
    {".title", ignore, 0, NESTING_NONE},
    {".type", ignore, 0, NESTING_NONE},
    {".uleb128", read_leb, GAP_ULEB, NESTING_NONE},
    {".unreq", read_unalias, 0, NESTING_NONE},
    {".value", read_integers, 2, NESTING_NONE},
    {".warning", read_message, MESSAGE_WARNING, NESTING_NONE},
    {".weak", ignore, 0, NESTING_NONE},
    {".weak_reference", ignore, 0, NESTING_NONE},
    {".weakref", ignore, 0, NESTING_NONE},
    {".word", read_integers, SIZE_OF_WORD, NESTING_NONE},
    {".xword", read_integers, 8, NESTING_NONE},
    {".zero", read_skip, 1, NESTING_NONE},
};

_Static_assert(COUNT_OF(directives) <= UINT8_MAX, "Assembler.recent_directives holds indices");
const size_t directive_count = COUNT_OF(directives);

/* Families of directives that describe frames and sources to a debugger. */
static const char ignored_prefixes[][sizeof(uint64_t)] = {".cfi_", ".seh_", ".cv_"};

/* The word of a name of padded text that starts at `offset`, in lower case, and then zeros. */
static uint64_t lowered_word(Text name, size_t offset)
{
    if (name.length <= offset)
        return 0;
    size_t length =
        name.length - offset < sizeof(uint64_t) ? name.length - offset : sizeof(uint64_t);
    uint64_t word = load_characters(name.start + offset);
    uint64_t ascii = word & EACH_BYTE(0x7f);
    uint64_t capitals = bytes_not_below(ascii, 'A') & ~bytes_not_below(ascii, 'Z' + 1) & ~word;
    return (word | capitals >> 2) & low_bits(8 * (unsigned)length);
}

/* The search has no branch to mispredict until it meets names whose first words are the same.
 * Swapped words compare as the characters in them do. */
const Directive *find_directive(Text name)
{
    if (name.length >= DIRECTIVE_NAME_SIZE)
        return NULL;
    uint64_t head = lowered_word(name, 0);
    const Directive *found = directives;
    for (size_t left = COUNT_OF(directives); left > 1; left -= left / 2) {
        uint64_t middle = load_characters(found[left / 2 - 1].name);
        found += __builtin_bswap64(middle) < __builtin_bswap64(head) ? left / 2 : 0;
    }
    for (; found < directives + COUNT_OF(directives) && load_characters(found->name) == head;
         found++)
        if (load_characters(found->name + sizeof head) == lowered_word(name, sizeof head))
            return found;
    return NULL;
}

static bool has_ignored_prefix(Text name)
{
    uint64_t head = lowered_word(name, 0);
    for (size_t i = 0; i < COUNT_OF(ignored_prefixes); i++) {
        uint64_t prefix = load_characters(ignored_prefixes[i]);
        unsigned length = (bit_length(prefix) + 7) / 8;
        if ((head & low_bits(8 * length)) == prefix && name.length > length)
            return true;
    }
    return false;
}

static bool report_unknown(Assembler *assembler, Text name)
{
    Suggestion suggestion = {.written = name};
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        suggestion_offer(&suggestion, directives[i].name);
    return diagnose_as(assembler->diagnostics, DIAGNOSTIC_UNSUPPORTED,
                       scanner_span_of(&assembler->scanner, name), "unknown directive '%.*s'%s",
                       TEXT_ARGUMENTS(name), suggestion_phrase(assembler->arena, &suggestion));
}

static bool push_features(Assembler *assembler)
{
    PUSH(assembler->arena, &assembler->pushed_features, assembler->mode.features);
    return true;
}

static bool pop_features(Assembler *assembler)
{
    if (!assembler->pushed_features.count)
        return read_stray_end(assembler, 0);
    assembler->mode.features = assembler->pushed_features.items[--assembler->pushed_features.count];
    memo_follow(&assembler->memo, &assembler->mode);
    return true;
}

/* A text uses few directives, and each of them often. */
static const Directive *recall_directive(Assembler *assembler, Text name)
{
    uint64_t head = lowered_word(name, 0);
    uint8_t *recent = &assembler->recent_directives[head % COUNT_OF(assembler->recent_directives)];
    if (name.length < sizeof head ? load_characters(directives[*recent].name) == head
                                  : text_is(name, directives[*recent].name))
        return &directives[*recent];
    const Directive *found = find_directive(name);
    if (found)
        *recent = (uint8_t)(found - directives);
    return found;
}

bool read_directive(Assembler *assembler, Text name)
{
    if (has_ignored_prefix(name))
        return ignore(assembler, 0);
    const Directive *directive = recall_directive(assembler, name);
    if (directive)
        return directive->read(assembler, directive->variant);
    DirectiveResult result = assembler->isa->directive(&assembler->scanner, &assembler->mode, name);
    memo_follow(&assembler->memo, &assembler->mode);
    if (result == DIRECTIVE_INSTRUCTION)
        return read_instruction_directive(assembler, name);
    if (result == DIRECTIVE_PUSH_FEATURES)
        return push_features(assembler);
    if (result == DIRECTIVE_POP_FEATURES)
        return pop_features(assembler);
    if (result == DIRECTIVE_ALIGN_WORD)
        return align_to_word(assembler);
    if (result != DIRECTIVE_UNKNOWN)
        return result == DIRECTIVE_DONE;
    const Macro *macro = find_macro(assembler, name);
    return macro ? call_macro(assembler, macro) : report_unknown(assembler, name);
}

/* In a body, a label may still hold parameters: `.L\name\()_\@:`. */
static bool skip_label(Scanner *scanner)
{
    const char *end = scanner->at;
    while (character_is(*end, CHARACTER_NAME) || (*end && strchr("\\@()", *end)))
        end++;
    if (*end != ':')
        return false;
    scanner_advance_to(scanner, end + 1);
    return true;
}

const Directive *skip_to_closer(Assembler *assembler, Nesting opener, Nesting closer)
{
    Scanner *scanner = &assembler->scanner;
    size_t depth = 0;
    scanner_skip_statement(scanner);
    while (next_statement(assembler)) {
        if (skip_label(scanner))
            continue;
        Text name = scanner_take_name(scanner);
        const Directive *directive = name.start[0] == '.' ? find_directive(name) : NULL;
        Nesting nesting = directive ? directive->nesting : NESTING_NONE;
        if (!depth && (nesting == closer || (nesting == NESTING_ELSE && opener == NESTING_IF))) {
            assembler->statement = name.start;
            return directive;
        }
        depth += nesting == opener;
        depth -= nesting == closer;
        scanner_skip_statement(scanner);
    }
    return NULL;
}
