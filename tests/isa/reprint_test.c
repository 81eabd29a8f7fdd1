/* What reprint makes of a bare line means the same to GNU as and to LLVM, for every form. Each
 * register and number of a sample is a blank, which is filled with what it held. */
#include "gnu_as.h"
#include "samples.h"

#include "isa/aarch64/forms.h"

#include <cmocka.h>
#include <stdlib.h>

#define LLVM_MC "llvm-mc-22 -filetype=obj "
#define ARM_EXTENSIONS " -mattr=+crypto,+crc,+fp-armv8,+virtualization,+trustzone"
#define RISCV_EXTENSIONS                                                                       \
    " -mattr=+m,+a,+d,+c,+v,+h,+zfh,+zba,+zbb,+zbc,+zbs,+zicbom,+zicbop,+zicboz,+zihintpause," \
    "+zawrs,+svinval,-relax"

enum {
    SWEEP_SAMPLES = 16,
    QUICK_SAMPLES = 1,
};

static const struct {
    const char *variant;
    const char *llvm;
} oracles[] = {
    {"intel_64", LLVM_MC "-triple=x86_64"},
    {"intel_32", LLVM_MC "-triple=i686"},
    {"aarch64", LLVM_MC "-triple=aarch64 -mattr=+all"},
    {"arm", LLVM_MC "-triple=armv8a" ARM_EXTENSIONS},
    {"thumb", LLVM_MC "-triple=thumbv8a" ARM_EXTENSIONS},
    {"thumb_it", NULL}, /* after one refusal in an IT block, LLVM refuses the next line too */
    {"thumbv6m", LLVM_MC "-triple=thumbv6m"},
    {"thumbv8m_main", LLVM_MC "-triple=thumbv8m.main -mattr=+fp-armv8d16sp,+8msecext"},
    {"riscv64c", LLVM_MC "-triple=riscv64" RISCV_EXTENSIONS},
    {"riscv32c", LLVM_MC "-triple=riscv32" RISCV_EXTENSIONS},
};

/* Lines as they are reprinted. Unless the reason says otherwise, it refuses them with an error. */
static const Exception beyond_llvm[] = {
    {"enterw*|leavew|jmpw*|callw*|jmp [*]%*[wxpi]|call [*]%*[wxpi]|loop*[lw] *|mov[sz]ww "
     "*|mov[sz]x %*|movsxd *",
     "it lacks these sizes"},
    {"int1|ud0|f*eni|f*disi|f*setpm|*pcmpestr?q *|mcommit|vmgexit|bnd*|cpy|vorn.i* *|uret|hret",
     "it lacks them"},
    {"monitor* %*|mwait* %*|clzero %*|vmrun %*|vmload %*|vmsave %*|invlpga %*|umwait *, *|tpause "
     "*, *",
     "it takes fewer of their implicit operands"},
    {"sldt %r*|str %r*|mov %?s, %r*|mov %r*, %?s|vp2intersect?|uxtw x*|lsl*, #0",
     "it chooses another encoding with the same effect"},
    {"* .[+-]*|*[[]pc*|*, pc, *|*, =*", "the distance depends on where the line stands"},
    {"mrc*|mcr*|mrrc*|cdp*|ldc*|stc*", "Armv8 keeps few coprocessors"},
    {"f??m??x", "it misreads a register past d15 in these withdrawn instructions"},
    {"uxtw w*|movi *.*b, *, lsl #0|v*shr*, #0|?sr*, #0|ror*, #0|vmvn.i8 *|vext.64 d*",
     "GNU as makes another instruction of them"},
    {"v[abo][nir][dcr].i* *|vmvn.i64 *|mov* *, #0x????????",
     "it does not look for another form of a constant"},
    {"mov *, #0x*|add* *, #-*|add* *, #0xffff*|sub* *, #-*|sub* *, #0xffff*|ldm* sp!, *|nop",
     "it chooses another Thumb encoding with the same effect, if it has one"},
    {"??m* *, {r?}|??m* *, {r1?}|??m* *, {[ilp][prc]}|movs r?, r?, [la]s[lr] *|movs r?, r?, ror *",
     "GNU as makes another Thumb instruction of them"},
    {"mv zero, *|mv *, zero|add *, zero|add *, zero, *|add *, 0|sext.w *, zero|addw *, zero, *|jr "
     "0(*|jalr ra, *|jalr zero, *|jr *, 0|jalr 0(*|jalr *, 0|jalr *, 0(*",
     "it compresses them"},
    {"vmsge*.vx *, v0.t, *", "it expands them in another way"},
    {"vl[248]re*|vs[248]r.v|vmv[248]r.v", "it wants the group aligned"},
    {"m?? *_ns*|m?? *splim*|m?? *basepri*|m?? *faultmask*", "it knows which processors have them"},
    {"m?[vn]* pc, #*|cm[pn]* pc, #*|*!, {*}^|vmsr* mvfr*", "they are unpredictable"},
    {0},
};

static const Exception unportable[] = {
    {"mov[sz]x ??, word *|mov[sz]x r*w, word *|bnd*|vmovw *r[0-9a-ds]*",
     "GNU as lacks some of their sizes"},
    {"addgt.w r?, r?, #*|subgt.w r?, r?, #*",
     "in an IT block GNU as wants addw for a wide constant"},
    {0},
};

/* Parts of LLVM's messages about rules of RISC-V that GNU as and inlay leave to the processor. */
static const char *const stricter_rules[] = {"cannot overlap", "cannot be", "RV64I",
                                             "system register"};

static const Exception without_blanks[] = {
    {"*{*, *}*", "the compiler cannot put the registers of a list in order"},
    {"* #*, [0-9]*", "a constant with its own rotation is two numbers"},
    {"*], {*}", "a coprocessor's option is in braces"},
    {0},
};

static const Exception without_reprint[] = {
    {"xlat|*v* *[[]b[xp][]+-]*|*v* *[[][sd]i[]+-]*", "LLVM misreads some of their addresses"},
    {0},
};

typedef struct Line {
    const char *bare;
    const char *mnemonic;
    const char *meaning;
    const char *reprinted;
} Line;

typedef struct Trial {
    Arena arena;
    const Subject *subject;
    ARRAY(Line) lines;
    unsigned failures;
} Trial;

typedef ARRAY(Blank) Blanks;

static void report(Trial *trial, const char *bare, const char *what)
{
    print_error("%s: %s: %s\n", trial->subject->variant->name, bare, what);
    trial->failures++;
}

/* The instructions that some bytes hold, less what only chooses among their encodings. */
static const char *meaning_of(Trial *trial, const char *hex)
{
    Arena *arena = &trial->arena;
    const Isa *isa = trial->subject->isa;
    ARRAY(uint8_t) bytes = {0};
    for (char *rest = (char *)hex; *rest;) {
        uint8_t byte = (uint8_t)strtoul(rest, &rest, 16);
        PUSH(arena, &bytes, byte);
    }
    Buffer meaning = {.arena = arena};
    Mode mode = trial->subject->outer_mode;
    for (size_t at = 0, size; at < bytes.count; at += size) {
        Instruction instruction;
        Mode before = mode;
        size = isa->decode(&mode, bytes.items + at, bytes.count - at, &instruction);
        if (!size)
            return hex;
        const char *text = printed(arena, isa, &before, &instruction);
        const char *width = strstr(text, ".w ");
        if (width && trial->subject->variant->has_halfwords)
            text = format_text(arena, "%.*s%s", (int)(width - text), text, width + strlen(".w"));
        while (*text == '{')
            text = strchr(text, ' ') + 1;
        buffer_format(&meaning, "%s; ", text);
    }
    return buffer_text(&meaning).start;
}

static bool has_register_at(const Instruction *instruction, Location location)
{
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if ((operand->reg.file && operand->reg.at == location) ||
            (operand->index.file && operand->index.at == location))
            return true;
    }
    return false;
}

static void find_blanks(Trial *trial, const Sources *sources, const Instruction *instruction,
                        Span span, Blanks *blanks)
{
    const char *prefix = trial->subject->isa->dialect->quoted_syntax ? "%%" : "";
    Text text = sources_text(sources, span);
    for (size_t at = 0, length; at < text.length; at += length ? length : 1) {
        const char *start = text.start + at;
        for (length = 0; character_is(start[length], CHARACTER_NAME);)
            length++;
        Text word = {start, length};
        Text name = text_split(&word, '.');
        Location begin = span.begin + (Location)at;
        Blank blank = {{begin, begin + (Location)name.length},
                       CHOICE_CONSTANT,
                       .text = text_copy(&trial->arena, name)};
        if (has_register_at(instruction, begin)) {
            if (text_is(name, "st"))
                return;
            blank.kind = CHOICE_REGISTER;
            blank.text = format_text(&trial->arena, "%s%s", prefix, blank.text);
        } else if (!character_is(*start, CHARACTER_DIGIT) || name.length != length) {
            if (character_is(*start, CHARACTER_DIGIT))
                return; /* floating point */
            continue;
        }
        PUSH(&trial->arena, blanks, blank);
    }
}

static const char *unescaped(Arena *arena, Text template)
{
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < template.length; i++)
        buffer_add_char(&text, template.start[i += template.start[i] == '%']);
    return buffer_text(&text).start;
}

static void try_line(Trial *trial, const char *bare, const char *mnemonic)
{
    static const AssemblyOptions options = {.keeps_items = true, .is_fragment = true};
    Arena *arena = &trial->arena;
    const Subject *subject = trial->subject;
    Diagnostics diagnostics = {.arena = arena};
    Sources sources = {.arena = arena};
    Buffer text = {.arena = arena};
    buffer_add(&text, text_of(whole_line(arena, subject, bare)));
    const Target target = {.isa = subject->isa, .mode = subject->outer_mode};
    Assembly assembly;
    Instruction instruction;
    Encoding encoding;
    assemble(&sources, sources_add(&sources, "line", buffer_text(&text)), &target, &options,
             &diagnostics, &assembly);
    if (diagnostics.list.count || excuse(unportable, mnemonic, bare) ||
        excuse(subject->suite->beyond_gnu_as, mnemonic, text.bytes.items) ||
        !instruction_at(&assembly, subject->context.length, &instruction, &encoding))
        return;
    Blanks blanks = {0};
    for (size_t i = 0; i < instruction.operand_count && !excuse(without_blanks, mnemonic, bare);
         i++)
        find_blanks(trial, &sources, &instruction, instruction.operands[i].span, &blanks);
    Buffer template = {.arena = arena};
    if (!subject->isa->dialect->reprint(&sources, &subject->mode, &instruction, blanks.items,
                                        blanks.count, &template, &diagnostics)) {
        if (!excuse(without_reprint, mnemonic, bare))
            report(trial, bare, diagnostics.list.items->message);
        return;
    }
    const char *line = unescaped(arena, buffer_text(&template));
    const char *meaning = meaning_of(trial, assembly_in_hex(arena, &assembly));
    PUSH(arena, &trial->lines, (Line){bare, mnemonic, meaning, whole_line(arena, subject, line)});
}

static void try_instruction(Trial *trial, const Instruction *instruction)
{
    const Subject *subject = trial->subject;
    try_line(trial, printed(&trial->arena, subject->isa, &subject->mode, instruction),
             subject->isa->mnemonic(instruction));
}

static bool is_stricter(const Verdict *verdict)
{
    for (size_t i = 0; !verdict->bytes && i < COUNT_OF(stricter_rules); i++)
        if (strstr(verdict->message, stricter_rules[i]))
            return true;
    return false;
}

/* Either may swap interchangeable operands. GNU as vouches for their order under VEX. */
static bool is_commuted(const char *a, const char *b, bool is_llvm)
{
    int counts[UINT8_MAX + 1] = {0};
    bool may_commute = strncmp(a, "xchg", strlen("xchg")) == 0 ||
                       strncmp(a, "test", strlen("test")) == 0 || strstr(a, "; mulgt ") ||
                       (is_llvm && *a == 'v' && strstr(a, "mm"));
    for (; *a && *b; a++, b++) {
        counts[(uint8_t)*a]++;
        counts[(uint8_t)*b]--;
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        may_commute &= !counts[i];
    return may_commute && *a == *b;
}

static void compare(Trial *trial, const char *assembler, const Exception *refusals)
{
    Arena *arena = &trial->arena;
    Variant variant = *trial->subject->variant;
    variant.assembler = assembler;
    if (trial->subject->isa->dialect->quoted_syntax)
        variant.directives = NULL;
    Verdict *verdicts = NEW_ARRAY(arena, Verdict, trial->lines.count);
    for (size_t i = 0; i < trial->lines.count; i++) {
        const Line *line = &trial->lines.items[i];
        verdicts[i].line = excuse(refusals, line->mnemonic, line->reprinted) ? "" : line->reprinted;
    }
    ask_gnu_as(arena, &variant, verdicts, trial->lines.count);
    for (size_t i = 0; i < trial->lines.count; i++) {
        const Line *line = &trial->lines.items[i];
        const Verdict *verdict = &verdicts[i];
        const char *meaning = verdict->bytes ? meaning_of(trial, verdict->bytes) : verdict->message;
        if (*verdict->line && strcmp(meaning, line->meaning) != 0 &&
            !is_commuted(meaning, line->meaning, refusals) && !(refusals && is_stricter(verdict)))
            report(trial, line->bare,
                   format_text(arena, "%.4s reads '%s' as %s", assembler, verdict->line, meaning));
    }
}

/* The language tries each view of a register, so one that inlay takes must suit the assemblers. */
static void try_other_view(Trial *trial, Instruction instruction, uint64_t *seed)
{
    const Isa *isa = trial->subject->isa;
    if (!instruction.operand_count)
        return;
    Operand *operand = &instruction.operands[random_below(seed, instruction.operand_count)];
    Register *reg = operand->index.file && random_below(seed, 2) ? &operand->index : &operand->reg;
    const Register first = *reg;
    for (const View *view = isa->dialect->views;
         view < isa->dialect->views + isa->dialect->view_count; view++) {
        reg->size = view->size;
        reg->offset = view->offset;
        if (view->file == first.file && view->size != first.size && operand->kind != OPERAND_LIST &&
            isa->register_name(*reg))
            try_instruction(trial, &instruction);
    }
}

static unsigned try_subject(Subject *subject, const char *llvm)
{
    if (subject->isa == &aarch64_isa)
        subject->outer_mode.state = STRICT_WIDTHS;
    Trial trial = {test_arena(), .subject = subject};
    const Table *table = subject->suite->table;
    for (size_t i = 0; i < table->form_count; i++) {
        uint64_t seed = text_hash(text_of(subject->variant->name)) + i;
        Instruction instruction;
        Encoding encoding;
        for (unsigned n = is_sweep() ? SWEEP_SAMPLES : QUICK_SAMPLES;
             n-- && sample_form(&trial.arena, subject, &table->forms[i], &seed, &instruction,
                                &encoding);) {
            try_instruction(&trial, &instruction);
            try_other_view(&trial, instruction, &seed);
        }
    }
    assert_true(trial.lines.count > 0);
    compare(&trial, subject->variant->assembler, NULL);
    if (llvm)
        compare(&trial, llvm, beyond_llvm);
    print_message("%s: %zu lines\n", subject->variant->name, trial.lines.count);
    arena_free(&trial.arena);
    return trial.failures;
}

static void both_assemblers_read_every_reprinted_form(void **state)
{
    (void)state;
    Arena arena = test_arena();
    unsigned failures = 0;
    for (const Suite *const *suite = suites; *suite; suite++) {
        Subject *subjects;
        size_t count = find_subjects(&arena, *suite, &subjects);
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < COUNT_OF(oracles); j++)
                if (strcmp(oracles[j].variant, subjects[i].variant->name) == 0)
                    failures += try_subject(&subjects[i], oracles[j].llvm);
    }
    arena_free(&arena);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_assemblers_read_every_reprinted_form)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
