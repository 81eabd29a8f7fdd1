/* The table against Zydis: it has the same mnemonics, each form is the instruction that Zydis says
 * it is and touches what Zydis says it touches, and both decoders agree on random bytes. */
#include "x86_samples.h"

#include <Zydis/Zydis.h>
#include <cmocka.h>

enum {
    SAMPLES_PER_FORM = 6,
    RANDOM_STRINGS = 400000,
    LEAST_COVERAGE_PER_MILLE = 995,
};

/* Zydis's names, and ours. */
static const char *const other_names[][2] = {
    {"pfsqrt", "pfrsqrt"},        {"pfcpit1", "pfrcpit1"},     {"xcrypt_ecb", "xcryptecb"},
    {"xcrypt_cbc", "xcryptcbc"},  {"xcrypt_ctr", "xcryptctr"}, {"xcrypt_cfb", "xcryptcfb"},
    {"xcrypt_ofb", "xcryptofb"},  {"feni8087_nop", "fneni"},   {"fdisi8087_nop", "fndisi"},
    {"fsetpm287_nop", "fnsetpm"}, {"fstpnce", "fstp"},
};

/* Mnemonics with a form that Zydis knows under the name of another. */
static const char merged_names[] =
    " movabs ljmp lcall retf wbnoinvd vmgexit wrmsrns movsx movd vmovd int xchg fadd fsub "
    "fsubr fmul fdiv fdivr ";

/* Knights Corner's mnemonics, which Zydis does not set apart from the rest. */
static const char knights_corner[] =
    " clevict0 clevict1 delay jknzd jkzd kand kandn kandnr kconcath kconcatl kextract "
    "kmerge2l1h kmerge2l1l kmov knot kor kortest kxnor kxor spflt tzcnti vaddnpd vaddnps "
    "vaddsetsps vcvtfxpntdq2ps vcvtfxpntpd2dq vcvtfxpntpd2udq vcvtfxpntps2dq vcvtfxpntps2udq "
    "vcvtfxpntudq2ps vexp223ps vfixupnanpd vfixupnanps vfmadd233ps vgatherpf0hintdpd "
    "vgatherpf0hintdps vgmaxabsps vgmaxpd vgmaxps vgminpd vgminps vloadunpackhd "
    "vloadunpackhpd vloadunpackhps vloadunpackhq vloadunpackld vloadunpacklpd vloadunpacklps "
    "vloadunpacklq vlog2ps vmovnrapd vmovnraps vmovnrngoapd vmovnrngoaps vpackstorehd "
    "vpackstorehpd vpackstorehps vpackstorehq vpackstoreld vpackstorelpd vpackstorelps "
    "vpackstorelq vpadcd vpaddsetcd vpaddsetsd vpermf32x4 vpmadd231d vpmadd233d vpmulhd "
    "vpmulhud vprefetch0 vprefetch1 vprefetch2 vprefetche0 vprefetche1 vprefetche2 "
    "vprefetchenta vprefetchnta vpsbbd vpsbbrd vpsubrd vpsubrsetbd vpsubsetbd vrcp23ps "
    "vrndfxpntpd vrndfxpntps vrsqrt23ps vscaleps vscatterpf0hintdpd vscatterpf0hintdps "
    "vsubrpd vsubrps ";

typedef enum Aspect {
    READS = 1 << 0,
    WRITES = 1 << 1,
    CERTAINTY = 1 << 2, /* whether a write always happens */
    FLAGS = 1 << 3,
    MEMORY = 1 << 4,
    ALL_ASPECTS = (1 << 5) - 1,
} Aspect;

static const struct {
    unsigned aspects;
    const char *mnemonics;
} exceptions[] = {
    /* Zydis lists none of the registers that are saved, loaded or cleared together. */
    {READS | WRITES | MEMORY,
     " fnsave fsave frstor fxsave fxsave64 fxrstor fxrstor64 xsave xsave64 xsavec xsavec64 "
     "xsaveopt xsaveopt64 xsaves xsaves64 xrstor xrstor64 xrstors xrstors64 vzeroall "
     "vzeroupper ldtilecfg tilerelease "},
    /* It leaves out the frame pointers that a nesting level copies. */
    {MEMORY, " enter "},
    /* It lists one register of a group. */
    {READS | WRITES,
     " v4fmaddps v4fmaddss v4fnmaddps v4fnmaddss vp4dpwssd vp4dpwssds vp2intersectd "
     "vp2intersectq "},
    /* It omits the step of these pointers, and the comparison that ends a repeat is internal. */
    {WRITES | FLAGS | CERTAINTY, " cmps scas ins outs "},
    /* A pointer that may move by zero, or a value shifted by zero, is still written. */
    {CERTAINTY, " movs stos lods shld shrd "},
    /* A gather's old destination need not hold anything, as its mask is usually full. */
    {CERTAINTY,
     " vgatherdpd vgatherdps vgatherqpd vgatherqps vpgatherdd vpgatherdq vpgatherqd vpgatherqq "},
    /* It has operands read or written that are not: inlay follows the vendors' manuals. */
    {READS | WRITES | MEMORY | CERTAINTY,
     " nop ud0 ud1 ffree ffreep ftst fxam leave llwpcb lwpins lwpval lsl vcmpph vcmpsh "
     "vfpclassph vfpclasssh xabort vgatherpf0dpd vgatherpf0dps vgatherpf0qpd vgatherpf0qps "
     "vgatherpf1dpd vgatherpf1dps vgatherpf1qpd vgatherpf1qps vscatterpf0dpd vscatterpf0dps "
     "vscatterpf0qpd vscatterpf0qps vscatterpf1dpd vscatterpf1dps vscatterpf1qpd "
     "vscatterpf1qps "},
    /* It leaves out an input, or a store through a register. */
    {READS | MEMORY, " extrq insertq mwaitx xlat clzero enqcmd enqcmds "},
    /* These do nothing while shadow stacks are off. */
    {CERTAINTY, " rdsspd rdsspq "},
    /* It leaves out flags that are cleared. */
    {FLAGS,
     " clrssbsy rstorssp mcommit psmash rmpadjust rmpupdate rdpru testui vptest vtestps vtestpd "},
    /* What a kernel, a hypervisor or a leaf function does is not the instruction's own effect. */
    {ALL_ASPECTS,
     " syscall sysenter sysexit sysret iret uiret vmcall vmlaunch vmresume vmfunc tdcall "
     "seamcall encls enclu enclv getsec pconfig lmsw smsw "},
    /* PadLock works on buffers of a length that is in a register. */
    {WRITES | MEMORY | CERTAINTY,
     " montmul xcryptecb xcryptcbc xcryptctr xcryptcfb xcryptofb xsha1 xsha256 "},
};

typedef struct Summary {
    uint64_t reads[X86_FILE_COUNT];
    uint64_t writes[X86_FILE_COUNT];
    uint64_t certain_writes[X86_FILE_COUNT];
    Lanes flags_read;
    Lanes flags_written;
    uint32_t bytes_read; /* one for an access of unknown size */
    uint32_t bytes_written;
} Summary;

typedef struct Opinion {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Opinion;

/* Whether a name is in a list that has a blank before and after each. */
static bool is_listed(Arena *arena, const char *list, const char *name)
{
    return strstr(list, format_text(arena, " %s ", name));
}

static bool ask_zydis(const Mode *mode, const uint8_t *bytes, size_t size, Opinion *opinion)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder,
                     is_long_mode(mode) ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32,
                     is_long_mode(mode) ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
    return ZYAN_SUCCESS(
        ZydisDecoderDecodeFull(&decoder, bytes, size, &opinion->instruction, opinion->operands));
}

/* The spelling that a name of Zydis's is; NO_NAME if the table lacks it. */
static int spelling_of(Arena *arena, ZydisMnemonic mnemonic)
{
    const char *name = ZydisMnemonicGetString(mnemonic);
    for (size_t i = 0; i < COUNT_OF(other_names); i++)
        name = strcmp(name, other_names[i][0]) == 0 ? other_names[i][1] : name;
    Buffer padded = {.arena = arena};
    buffer_add(&padded, text_of(name));
    Text token = buffer_text(&padded);
    int index = table_find_token(&x86_table, &x86_table.spelling_names, token);
    if (index != NO_NAME || !strchr("bwq", token.start[--token.length]))
        return index;
    /* Zydis puts sizes into the names of string and stack instructions. */
    return table_find_token(&x86_table, &x86_table.spelling_names, token);
}

static bool is_same_mnemonic(Arena *arena, const Instruction *ours, const Opinion *opinion)
{
    int index = spelling_of(arena, opinion->instruction.mnemonic);
    if (index == NO_NAME)
        return false;
    const Spelling *spelling = &x86_table.spellings[index];
    return index == ours->mnemonic ||
           (spelling->mnemonic == ours->mnemonic && x86_when(spelling) != X86_WHEN_REVERSED) ||
           is_listed(arena, merged_names, mnemonic_name(ours));
}

static void the_table_has_the_mnemonics_of_zydis(void **state)
{
    (void)state;
    Arena arena = test_arena();
    unsigned total = 0;
    unsigned held = 0;
    for (int mnemonic = ZYDIS_MNEMONIC_INVALID + 1; mnemonic <= ZYDIS_MNEMONIC_MAX_VALUE;
         mnemonic++) {
        const char *name = ZydisMnemonicGetString((ZydisMnemonic)mnemonic);
        if (is_listed(&arena, knights_corner, name))
            continue;
        total++;
        if (spelling_of(&arena, (ZydisMnemonic)mnemonic) != NO_NAME)
            held++;
        else
            print_message("missing: %s\n", name);
    }
    arena_free(&arena);
    print_message("%u of %u mnemonics\n", held, total);
    assert_true(1000 * held >= LEAST_COVERAGE_PER_MILLE * total);
}

static void note_register(Summary *summary, Register reg, bool reads, bool writes, bool is_certain)
{
    if (reg.file == X86_IP || reg.file == X86_FLAGS || !reg.file)
        return;
    summary->reads[reg.file] |= (uint64_t)reads << reg.number;
    summary->writes[reg.file] |= (uint64_t)writes << reg.number;
    summary->certain_writes[reg.file] |= (uint64_t)(writes && is_certain) << reg.number;
}

/* No register for those that inlay does not follow, such as mxcsr. */
static Register register_of(ZydisRegister value)
{
    Register reg = {0};
    if (value >= ZYDIS_REGISTER_ST0 && value <= ZYDIS_REGISTER_ST7)
        return (Register){X86_X87, .number = (uint8_t)(value - ZYDIS_REGISTER_ST0)};
    x86_isa.find_register(text_of(ZydisRegisterGetString(value)), &reg);
    return reg;
}

static Lanes flags_of(ZydisAccessedFlagsMask mask)
{
    static const ZydisAccessedFlagsMask bits[X86_FLAG_COUNT] = {
        ZYDIS_CPUFLAG_CF, ZYDIS_CPUFLAG_PF, ZYDIS_CPUFLAG_AF, ZYDIS_CPUFLAG_ZF,
        ZYDIS_CPUFLAG_SF, ZYDIS_CPUFLAG_OF, ZYDIS_CPUFLAG_DF};
    Lanes lanes = 0;
    for (size_t flag = 0; flag < X86_FLAG_COUNT; flag++)
        lanes |= mask & bits[flag] ? BIT(flag) : 0;
    return lanes;
}

static void summarise_operand(Summary *summary, const ZydisDecodedOperand *operand)
{
    bool reads = operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ;
    bool writes = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        bool is_unmasked = operand->encoding == ZYDIS_OPERAND_ENCODING_MASK &&
                           operand->reg.value == ZYDIS_REGISTER_K0;
        if (!is_unmasked)
            note_register(summary, register_of(operand->reg.value), reads, writes,
                          operand->actions & ZYDIS_OPERAND_ACTION_WRITE);
    } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
        note_register(summary, register_of(operand->mem.base), true, false, false);
        note_register(summary, register_of(operand->mem.index), true, false, false);
        uint32_t size = operand->size ? operand->size / 8 : 1;
        summary->bytes_read += reads ? size : 0;
        summary->bytes_written += writes ? size : 0;
    }
}

static Summary summarise_opinion(const Opinion *opinion)
{
    const ZydisAccessedFlags *flags = opinion->instruction.cpu_flags;
    Summary summary = {.flags_read = flags_of(flags->tested),
                       .flags_written = flags_of(flags->modified | flags->set_0 | flags->set_1 |
                                                 flags->undefined)};
    for (size_t i = 0; i < opinion->instruction.operand_count; i++)
        summarise_operand(&summary, &opinion->operands[i]);
    return summary;
}

static Summary summarise_effects(const Effects *effects)
{
    Summary summary = {0};
    EACH (RegisterUse, use, effects->reads) {
        note_register(&summary, use->reg, true, false, false);
        summary.flags_read |= use->reg.file == X86_FLAGS ? use->lanes : 0;
    }
    EACH (RegisterUse, use, effects->writes) {
        note_register(&summary, use->reg, false, true, !use->is_optional);
        summary.flags_written |= use->reg.file == X86_FLAGS ? use->lanes : 0;
    }
    /* Zydis does not count the lanes that a conditional write clears. */
    EACH (RegisterUse, use, effects->writes)
        if (use->is_optional)
            summary.certain_writes[use->reg.file] &= ~BIT(use->reg.number);
    EACH (MemoryUse, use, effects->memory) {
        summary.bytes_read += use->reads ? use->size + !use->size : 0;
        summary.bytes_written += use->writes ? use->size + !use->size : 0;
    }
    return summary;
}

static unsigned differences(const Form *form, const Summary *ours, const Summary *theirs)
{
    /* A constant can make these ignore a source or leave the flags, which Zydis does not see. */
    bool is_narrowed =
        form->operation >= X86_OPERATION_SWAP_BYTES || form->operation == X86_OPERATION_TERNARY;
    bool is_shift =
        form->operation >= X86_OPERATION_SHIFT_LEFT && form->operation <= X86_OPERATION_SHIFT_OTHER;
    unsigned aspects = 0;
    for (size_t file = 0; file < X86_FILE_COUNT; file++) {
        /* Zydis counts the rest of a register that is kept as read; inlay, as not written. */
        uint64_t excused =
            is_narrowed ? UINT64_MAX : ours->writes[file] & ~ours->certain_writes[file];
        if (form->operation == X86_OPERATION_INSERT ||
            (file == X86_VECTOR && x86_table.slots[form->slots].lane_count))
            excused |= ours->writes[file];
        if (ours->reads[file] & ~theirs->reads[file] ||
            theirs->reads[file] & ~ours->reads[file] & ~excused)
            aspects |= READS;
        aspects |= ours->writes[file] != theirs->writes[file] ? WRITES : 0;
        aspects |= (ours->certain_writes[file] ^ theirs->certain_writes[file]) &
                           ours->writes[file] & theirs->writes[file]
                       ? CERTAINTY
                       : 0;
    }
    if (ours->flags_read != theirs->flags_read ||
        (ours->flags_written != theirs->flags_written && !(is_shift && !ours->flags_written)))
        aspects |= FLAGS;
    if (ours->bytes_read != theirs->bytes_read || ours->bytes_written != theirs->bytes_written)
        aspects |= MEMORY;
    return aspects;
}

/* Equal inputs cancel, which Zydis does not see either. */
static bool repeats_a_register(const Instruction *instruction)
{
    uint64_t seen[X86_FILE_COUNT] = {[X86_X87] = 1};
    seen[X86_MASK] = instruction->predicate.file ? BIT(instruction->predicate.number) : 0;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        Register reg = instruction->operands[i].reg;
        if (instruction->operands[i].kind != OPERAND_REGISTER ||
            !operand_slots(instruction->form)[i].place)
            continue;
        if (seen[reg.file] & BIT(reg.number))
            return true;
        seen[reg.file] |= BIT(reg.number);
    }
    return false;
}

/* In 64-bit mode Intel ignores a 66 prefix on a branch. GNU as and inlay follow AMD. */
static bool vendors_differ(const Mode *mode, const Instruction *instruction)
{
    return is_long_mode(mode) && instruction->form->flow &&
           (needs_data_prefix(mode, instruction->form) || instruction->modifiers & WITH_DATA_SIZE);
}

static bool agrees(Arena *arena, const Mode *mode, const Instruction *instruction,
                   const Encoding *encoding)
{
    size_t skipped = x86_wait(instruction->form);
    Opinion opinion;
    const char *text = printed(arena, &x86_isa, mode, instruction);
    if (vendors_differ(mode, instruction))
        return true;
    if (!ask_zydis(mode, encoding->bytes + skipped, encoding->size - skipped, &opinion)) {
        /* The processor refuses the first, and the second is newer than Zydis. */
        bool is_refused = strstr(text, "mov cs,") || strstr(text, "wrmsrns");
        if (!is_refused)
            print_error("%s: Zydis cannot decode it\n", text);
        return is_refused;
    }
    if (opinion.instruction.mnemonic == ZYDIS_MNEMONIC_NOP &&
        instruction->mnemonic == X86_MNEMONIC_XCHG)
        return true;
    if (opinion.instruction.length + skipped != encoding->size ||
        !(skipped || is_same_mnemonic(arena, instruction, &opinion))) {
        print_error("%s: Zydis reads %s\n", text,
                    ZydisMnemonicGetString(opinion.instruction.mnemonic));
        return false;
    }
    Effects effects = {.arena = arena};
    x86_isa.effects(mode, instruction, &effects);
    Summary ours = summarise_effects(&effects);
    Summary theirs = summarise_opinion(&opinion);
    unsigned aspects =
        repeats_a_register(instruction) ? 0 : differences(instruction->form, &ours, &theirs);
    if (instruction->form->operation == X86_OPERATION_HINT)
        aspects &= ~MEMORY;
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        if (is_listed(arena, exceptions[i].mnemonics, mnemonic_name(instruction)))
            aspects &= ~exceptions[i].aspects;
    if (aspects)
        print_error("%s: differs in aspects 0x%x\n", text, aspects);
    return !aspects;
}

static void every_form_has_the_effects_that_zydis_gives(void **state)
{
    (void)state;
    Arena arena = test_arena();
    unsigned failures = 0;
    uint64_t seed = 1;
    for (size_t i = 0; i < x86_table.form_count * SAMPLES_PER_FORM * 2; i++) {
        const Form *form = &x86_table.forms[i % x86_table.form_count];
        Mode mode = x86_test_mode(i / x86_table.form_count % 2 ? 4 : 8, X86_INTEL);
        Instruction instruction;
        Encoding encoding;
        if (!x86_is_prefix(form) && x86_sample(&arena, &mode, form, &seed, &instruction, &encoding))
            failures += !agrees(&arena, &mode, &instruction, &encoding);
        arena_reset(&arena);
    }
    arena_free(&arena);
    assert_int_equal(failures, 0);
}

/* Random bytes, steered towards the escapes so that every opcode map is reached. */
static void fill_randomly(uint8_t *bytes, size_t size, uint64_t *seed)
{
    static const char *const starts[] = {
        "",         "\x0f",     "\x66\x0f", "\xf3\x0f", "\xf2\x0f", "\x66\x0f\x38", "\x66\x0f\x3a",
        "\x48",     "\x66",     "\x67",     "\xc5",     "\xc4\xe2", "\xc4\xe3",     "\x62\xf1",
        "\x62\xf2", "\x62\xf5", "\x8f\xe9"};
    const char *start = starts[next_random(seed) % COUNT_OF(starts)];
    for (size_t i = 0; i < size; i++)
        bytes[i] = *start ? (uint8_t)*start++ : (uint8_t)next_random(seed);
}

static void random_bytes_decode_as_in_zydis(void **state)
{
    (void)state;
    Arena arena = test_arena();
    uint64_t seed = 2;
    unsigned failures = 0;
    unsigned both = 0;
    unsigned only_zydis = 0;
    for (size_t i = 0; i < RANDOM_STRINGS; i++, arena_reset(&arena)) {
        Mode mode = x86_test_mode(i % 2 ? 4 : 8, X86_INTEL);
        size_t size = 1 + next_random(&seed) % LONGEST_INSTRUCTION;
        uint8_t *bytes = test_malloc(size);
        fill_randomly(bytes, size, &seed);
        Instruction instruction;
        Opinion opinion;
        size_t taken = x86_isa.decode(&mode, bytes, size, &instruction);
        bool is_known = ask_zydis(&mode, bytes, size, &opinion);
        if (taken) {
            Effects effects = {.arena = &arena};
            x86_isa.effects(&mode, &instruction, &effects);
        }
        both += taken && is_known;
        only_zydis += !taken && is_known && !opinion.instruction.raw.prefix_count;
        if (taken && is_known && !x86_wait(instruction.form) &&
            !vendors_differ(&mode, &instruction) &&
            (taken != opinion.instruction.length ||
             !is_same_mnemonic(&arena, &instruction, &opinion))) {
            print_error("%s: %s is %s to Zydis\n", in_hex(&arena, bytes, taken),
                        printed(&arena, &x86_isa, &mode, &instruction),
                        ZydisMnemonicGetString(opinion.instruction.mnemonic));
            failures++;
        }
        test_free(bytes);
    }
    arena_free(&arena);
    print_message("%u decoded by both, %u without prefixes only by Zydis\n", both, only_zydis);
    assert_int_equal(failures, 0);
    assert_true(only_zydis < both / 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_has_the_mnemonics_of_zydis),
        cmocka_unit_test(every_form_has_the_effects_that_zydis_gives),
        cmocka_unit_test(random_bytes_decode_as_in_zydis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
