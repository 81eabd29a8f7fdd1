/* The effects that no oracle gives: what is optional, what cancels, addresses, flow and traits.
 * Each expectation is a list of phrases that the description of the effects must hold or, after
 * `!`, must lack. Lanes are sets in hex, with `?` if optional and `c` for a control read. */
#include "x86_samples.h"

#include <cmocka.h>

static const char *const in_64_bit_mode[][2] = {
    {"mov eax, ecx", "reads ecx:f;writes eax:ff;copy eax+0:4 ecx+0:4;copy eax+4:4 0"},
    {"mov ah, cl", "reads cl:1;writes ah:2"},
    {"xor eax, eax", "!reads;copy eax+0:4 0;writes flags:3f"},
    {"xor al, ah", "reads al:1;reads ah:2"},
    {"sbb eax, eax", "!reads eax;reads flags:1;carrying eax+0:4 flags+0:1"},
    {"pcmpeqd xmm1, xmm1", "!reads;writes xmm1:ffff;copy xmm1+0:16 -1"},
    {"vpxor xmm0, xmm1, xmm1", "!reads;writes xmm0:ffffffffffffffff"},
    {"kxnorw k1, k0, k0", "!reads;copy k1+0:2 -1;copy k1+2:6 0"},
    {"vpternlogd zmm0, zmm1, zmm2, 0xff", "!reads;copy zmm0+0:64 -1"},
    {"vpternlogd zmm0, zmm1, zmm2, 0x55", "!reads zmm0;!reads zmm1;reads zmm2"},
    {"cmovz eax, ecx", "writes eax:f?;writes eax:f0;select eax+0:4 ecx+0:4 eax+0:4 flags+3:1"},
    {"cmpxchg [rdi], ecx", "writes eax:ff?;reads rdi:ffc;load store [rdi+0] 4"},
    {"shl eax, cl", "reads cl:1;writes flags:3f?"},
    {"shl eax, 32", "!writes flags"},
    {"ror eax, 8", "rotate eax+0:4 eax+0:4 24"},
    {"shlx rax, rbx, rcx", "reads rcx:1 "},
    {"movss xmm0, xmm1", "reads xmm1:f ;writes xmm0:f ;!reads xmm0"},
    {"cvtsi2sd xmm0, eax", "writes xmm0:ff ;!reads xmm0"},
    {"vsqrtsd xmm0, xmm1, xmm2", "reads xmm1:ff00;reads xmm2:ff ;copy xmm0+8:8 xmm1+8:8"},
    {"pinsrw xmm0, eax, 3", "reads eax:3;writes xmm0:c0;!reads xmm0"},
    {"pinsrw xmm0, eax, 0 # hole", "reads xmm0:ffff?;writes xmm0:ffff;!copy"},
    {"punpckhbw mm0, mm1", "reads mm0:f0;reads mm1:f0;permute"},
    {"vaddps xmm0{k1}, xmm1, xmm2", "writes xmm0:ffff?;writes xmm0:ffffffffffff0000;reads k1:1 "},
    {"vaddps zmm0{k1}{z}, zmm1, zmm2", "writes zmm0:ffffffffffffffff ;reads k1:3 "},
    {"vzeroupper", "writes zmm15:ffffffffffff0000;!zmm16"},
    {"lea eax, [rdi+rsi*2]", "reads rdi:f ;reads rsi:f ;address eax+0:4;!load"},
    {"nop dword ptr [rax]", "!reads;!load"},
    {"prefetcht0 [rax]", "reads rax:ff?;!load;traits 0"},
    {"mov eax, fs:[8]", "load [+8] 4 distinct"},
    {"bt [rdi], eax", "load [rdi+0] 4 inexact"},
    {"bt dword ptr [rdi], 3", "!inexact"},
    {"vpgatherdd ymm0, [rdi+ymm1*4], ymm2", "reads ymm1:ffffffffc;load [rdi+0] 4 inexact"},
    {"push rbx", "store [rsp-8] 8;copy memory+0:8 rbx+0:8;add rsp+0:8 rsp+0:8 -8"},
    {"pop qword ptr [rsp]", "store [rsp+8] 8;load [rsp+0] 8"},
    {"pop rsp", "copy rsp+0:8 memory+0:8;!add"},
    {"ret 16", "flow 4;add rsp+0:8 rsp+0:8 24"},
    {"call rax", "flow 3;reads rax:ffc;store [rsp-8] 8"},
    {"enter 32, 0", "add rsp+0:8 rsp+0:8 -40;add rbp+0:8 rsp+0:8 -8;copy memory+0:8 rbp+0:8"},
    {"leave", "!reads rsp;load [rbp+0] 8;add rsp+0:8 rbp+0:8 8"},
    {"pushfq", "reads flags:7f?"},
    {"jbe .", "flow 2;reads flags:9c"},
    {"std", "copy flags+6:1 1"},
    {"rep stosd", "store [rdi+0] 4 times rcx;add rdi+0:8 rdi+0:8 ;copy rcx+0:8 0;reads flags:40"},
    {"repne scasb", "writes flags:3f?;!copy rcx"},
    {"fs movsb", "store [rdi+0] 1 ;load [rsi+0] 1 distinct"},
    {"xsave [rdi]", "store [rdi+0] 0;reads zmm31:ffffffffffffffff?"},
    {"cpuid", "reads eax:f ;reads ecx:f?;traits 2080"},
    {"lock add [rdi], eax", "traits 800"},
    {"int 0x80", "flow 5"},
    {"int 3", "flow 0;traits 8"},
    {"fld st(1)", "reads st(1);writes st:3ff;pushes 1"},
    {"fstp st", "!reads;!writes;pops 1"},
};

static const char *const in_32_bit_mode[][2] = {
    {"mov eax, ecx", "writes eax:f "},
    {"push ax", "store [esp-2] 2;add esp+0:4 esp+0:4 -2"},
    {"pushad", "reads ebx:f?;copy memory+28:4 eax+0:4;add esp+0:4 esp+0:4 -32"},
    {"popad", "copy edi+0:4 memory+0:4;add esp+0:4 esp+0:4 32"},
    {"vzeroall", "writes zmm7;!zmm8"},
};

static const char *name_of(Register reg)
{
    return reg.file ? x86_isa.register_name(reg) : "";
}

static void describe_slice(Buffer *text, Slice slice)
{
    if (slice.kind == SLICE_CONSTANT)
        buffer_format(text, "%lld ", (long long)slice.constant);
    else if (slice.kind)
        buffer_format(text, "%s+%u:%u ", slice.kind == SLICE_MEMORY ? "memory" : name_of(slice.reg),
                      slice.offset, slice.size);
}

static void describe_use(Buffer *text, const char *verb, const RegisterUse *use)
{
    buffer_format(text, "%s %s:%llx%s%s \n", verb, name_of(use->reg),
                  (unsigned long long)use->lanes, use->is_optional ? "?" : "",
                  use->is_control ? "c" : "");
}

static const char *describe(const Effects *effects)
{
    static const char *const kinds[] = {
        "copy",     "extend",   "add",     "subtract", "and",     "or",     "xor",
        "left",     "right",    "signed",  "rotate",   "address", "select", "swap_if_equal",
        "carrying", "elements", "permute", "pick",     "pack",    "unpack"};
    Buffer text = {.arena = effects->arena};
    EACH (RegisterUse, use, effects->reads)
        describe_use(&text, "reads", use);
    EACH (RegisterUse, use, effects->writes)
        describe_use(&text, "writes", use);
    EACH (MemoryUse, use, effects->memory)
        buffer_format(&text, "%s%s[%s%+lld] %u %s%s%s%s\n", use->reads ? "load " : "",
                      use->writes ? "store " : "", name_of(use->address.base),
                      (long long)use->address.displacement.constant, use->size,
                      use->address.is_inexact ? "inexact" : "",
                      use->address.is_distinct ? "distinct" : "", use->repeats.file ? "times " : "",
                      name_of(use->repeats));
    EACH (Transfer, transfer, effects->transfers) {
        const Slice slices[] = {transfer->to, transfer->a, transfer->b, transfer->c};
        buffer_format(&text, "%s ", kinds[transfer->kind]);
        for (size_t i = 0; i < COUNT_OF(slices); i++)
            describe_slice(&text, slices[i]);
        buffer_add_char(&text, '\n');
    }
    buffer_format(&text, "flow %d traits %x pushes %u pops %u\n", effects->flow, effects->traits,
                  effects->pushes, effects->pops);
    return buffer_text(&text).start;
}

static unsigned count_failures(unsigned address_size, const char *const (*cases)[2], size_t count)
{
    Arena arena = test_arena();
    Mode mode = x86_test_mode(address_size, X86_INTEL);
    unsigned failures = 0;
    for (size_t i = 0; i < count; i++) {
        Diagnostics diagnostics = {.arena = &arena};
        Instruction instruction;
        Encoding encoding;
        Effects effects = {.arena = &arena};
        const char *line = cases[i][0];
        assert_true(assemble_line(&diagnostics, &x86_isa, mode, line, &instruction, &encoding));
        instruction.operands[2].is_hole = strstr(line, "# hole");
        x86_isa.effects(&mode, &instruction, &effects);
        const char *text = describe(&effects);
        for (Text phrases = text_of(cases[i][1]); phrases.length;) {
            Text phrase = text_split(&phrases, ';');
            bool is_wanted = !text_strip_prefix(&phrase, "!");
            if ((strstr(text, text_copy(&arena, phrase)) != NULL) == is_wanted)
                continue;
            print_error("%s: wrong about '%.*s':\n%s", line, TEXT_ARGUMENTS(phrase), text);
            failures++;
        }
    }
    arena_free(&arena);
    return failures;
}

static void instructions_have_their_effects(void **state)
{
    (void)state;
    assert_int_equal(count_failures(8, in_64_bit_mode, COUNT_OF(in_64_bit_mode)) +
                         count_failures(4, in_32_bit_mode, COUNT_OF(in_32_bit_mode)),
                     0);
}

static Instruction parsed(Arena *arena, const Mode *mode, const char *line)
{
    Diagnostics diagnostics = {.arena = arena};
    Instruction instruction;
    Encoding encoding;
    assert_true(assemble_line(&diagnostics, &x86_isa, *mode, line, &instruction, &encoding));
    return instruction;
}

static void symbolic_registers_stay_symbolic(void **state)
{
    (void)state;
    Arena arena = test_arena();
    Mode mode = x86_test_mode(8, X86_INTEL);
    Instruction instruction = parsed(&arena, &mode, "add eax, 1000");
    Effects sum = {.arena = &arena};
    instruction.operands[0].reg.symbol = 1;
    x86_isa.effects(&mode, &instruction, &sum);
    assert_int_equal(sum.writes.items[0].reg.symbol, 1);
    assert_int_not_equal(sum.writes.items[0].reg.at, 0);

    /* Two operands with one witness are not one register. */
    instruction = parsed(&arena, &mode, "xor eax, eax");
    Effects difference = {.arena = &arena};
    instruction.operands[0].reg.symbol = 1;
    instruction.operands[1].reg.symbol = 2;
    x86_isa.effects(&mode, &instruction, &difference);
    assert_int_equal(difference.reads.count, 2);
    arena_free(&arena);
}

static void the_encoder_refuses_registers_put_in_after_parsing(void **state)
{
    (void)state;
    static const struct {
        const char *line;
        uint8_t address_size;
        uint8_t allowed;
        uint8_t refused;
    } cases[] = {
        {"mov al, bl", 4, X86_DX, X86_SI},    {"mov eax, ebx", 4, X86_DI, X86_R8},
        {"mov al, bh", 8, X86_DX, X86_SI},    {"mov ah, bl", 8, X86_DX, X86_SI},
        {"mov ah, [rbx]", 8, X86_SI, X86_R8}, {"vptest xmm0, xmm1", 8, 15, 16},
        {"shl eax, cl", 8, X86_CX, X86_DX},   {"kmovw k0, k1", 8, 7, 8},
    };
    Arena arena = test_arena();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Mode mode = x86_test_mode(cases[i].address_size, X86_INTEL);
        Instruction instruction = parsed(&arena, &mode, cases[i].line);
        Diagnostics diagnostics = {.arena = &arena};
        Encoding encoding;
        instruction.operands[1].reg.number = cases[i].refused;
        assert_false(x86_isa.encode(&mode, &instruction, &encoding, &diagnostics));
        assert_int_equal(diagnostics.list.count, 1);
        instruction.operands[1].reg.number = cases[i].allowed;
        assert_true(x86_isa.encode(&mode, &instruction, &encoding, &diagnostics));
    }
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_have_their_effects),
        cmocka_unit_test(symbolic_registers_stay_symbolic),
        cmocka_unit_test(the_encoder_refuses_registers_put_in_after_parsing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
