/* How a body is cut into arms, lines, parts and declarations, and that no text can upset that. */
#include "read/inlay/inlay.h"
#include "write/expansion/expansion.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static Text padded(Arena *arena, Text text)
{
    Buffer buffer = {.arena = arena};
    buffer_add(&buffer, text);
    return buffer_text(&buffer);
}

/* Also holds the promise that text as long as its span is a copy of it. */
static void show_spelled(Buffer *shown, const Sources *sources, const char *before, Spelled spelled)
{
    if (!spelled.text.start)
        return;
    Text spelling = sources_text(sources, spelled.span);
    assert_true(spelling.length >= spelled.text.length);
    for (size_t i = 0; spelling.length == spelled.text.length && i < spelling.length; i++)
        assert_int_equal(spelled.text.start[i],
                         spelling.start[i] == '\n' ? ' ' : spelling.start[i]);
    buffer_format(shown, "%s%.*s", before, TEXT_ARGUMENTS(spelled.text));
}

static void show_line(Buffer *shown, const Sources *sources, const Line *line)
{
    static const char *const lines[] = {" label(", " bare(", " quoted("};
    static const char *const parts[] = {"", "<", "<const ", "<#", "<goto "};
    buffer_add(shown, text_of(lines[line->kind]));
    EACH (const Part, part, line->parts) {
        show_spelled(shown, sources, parts[part->kind], part->content);
        show_spelled(shown, sources, ":", part->view);
        buffer_add(shown, text_of(part->kind == PART_TEXT ? "" : ">"));
    }
    buffer_add_char(shown, ')');
}

static void show_arm(Buffer *shown, const Sources *sources, const Arm *arm)
{
    static const char *const directions[] = {" in ", " out ", " inout ", " tmp "};
    EACH (const ArmTarget, target, arm->targets)
        buffer_format(shown, "[%s]", arm_target_name(shown->arena, target));
    EACH (const Line, line, arm->lines)
        show_line(shown, sources, line);
    EACH (const Declaration, declaration, arm->declarations) {
        show_spelled(shown, sources, directions[declaration->direction], declaration->name);
        show_spelled(shown, sources, "=", declaration->expression);
        buffer_format(shown, "@%u", declaration->places);
        show_spelled(shown, sources, ",", declaration->detail);
    }
    buffer_add(shown, text_of(arm->has_clobbers ? " clobbers" : ""));
    EACH (const Spelled, name, arm->clobbers)
        show_spelled(shown, sources, " ", *name);
    EACH (const Spelled, name, arm->sets)
        show_spelled(shown, sources, " sets ", *name);
    EACH (const ForeignName, name, arm->foreign_names)
        buffer_format(shown, " %s%.*s", name->is_label ? "~:" : "~", TEXT_ARGUMENTS(name->name));
}

static void assert_reads(const char *source, const char *expected)
{
    Arena arena = {0};
    Sources sources = {.arena = &arena};
    Diagnostics diagnostics = {.arena = &arena};
    const Passage *passage = sources_add(&sources, "test.c", padded(&arena, text_of(source)));
    InlayFile file = read_inlay_file(&sources, passage, &diagnostics);
    Buffer shown = {.arena = &arena};
    EACH (const Diagnostic, diagnostic, diagnostics.list)
        buffer_format(&shown, "error: %s\n", diagnostic->message);
    EACH (const Mark, mark, file.marks) {
        if (!mark->construct)
            continue;
        assert_true(may_need_expansion(passage->text));
        EACH (const Arm, arm, mark->construct->arms)
            show_arm(&shown, &sources, arm);
    }
    assert_string_equal(buffer_text(&shown).start, expected);
    arena_free(&arena);
}

static void bare_lines_end_at_a_newline_or_a_semicolon(void **state)
{
    (void)state;
    assert_reads("asm { [x86_64] again: add {x:w},/* } */{const N * (1 + 2)}; jo {goto out} // ;\n"
                 " 1: .byte ';', '}'; .ascii \"{a};\" }",
                 "[x86_64] label(again) bare(add <x:w>, <const N * (1 + 2)>) bare(jo <goto out>)"
                 " label(1) bare(.byte ';', '}') bare(.ascii \"{a};\")");
    assert_reads("#define F(r) asm { [aarch64] mrs {x},\\\n {#r}; mov x0, #1 \\\n [arm] nop }",
                 "[aarch64] bare(mrs <x>, <#r>) bare(mov x0, #1)[arm] bare(nop)");
}

static void the_machines_braces_and_brackets_are_text(void **state)
{
    (void)state;
    assert_reads("asm { [thumb] push {r4, lr} [aarch64] ld1 {{v}.16b}, [{p}]\n"
                 "[x86_64+avx512f] vaddps zmm0 {k1}{z}, zmm1, [arm]{1to16} }",
                 "[thumb] bare(push {r4, lr})[aarch64] bare(ld1 {<v>.16b}, [<p>])"
                 "[x86_64+avx512f] bare(vaddps zmm0 <k1><z>, zmm1, [arm]{1to16})");
}

static void strings_are_split_as_their_assembler_would(void **state)
{
    (void)state;
    assert_reads("asm { [x86] \"1: inc\\t{x} # a; b\\n\\tdec\" \" %eax; .ascii \\\"#;\\\"\" }",
                 "[x86] label(1) quoted(inc\t<x>) quoted(dec %eax) quoted(.ascii \"#;\")");
    assert_reads(
        "asm { [arm] \"push {{r4}} @ a\"\n \"/* b */ mov r0, #1 // c\" [craft] \"a; {x}\" }",
        "[arm] quoted(push {r4}) quoted(mov r0, #1)[craft] quoted(a; <x>)");
    assert_reads("#define F(r) asm { [x86] \"mov %{#r}, {x}\" \\\n \"nop\" }",
                 "[x86] quoted(mov %<#r>, <x>) quoted(nop)");
}

static void declarations_are_told_from_instructions(void **state)
{
    (void)state;
    assert_reads("asm { [x86] in al, dx; out dx, al; sets al; in: tmp t : freg\n"
                 " in x = a ? b::c : f(1,\n2) : reg|const; out z : flag(c); inout p : \"esi\"\n"
                 " clobbers \"eax\",\n \"edx\"; sets \"ebp\" [x86_64] clobbers }",
                 "[x86] bare(in al, dx) bare(out dx, al) bare(sets al) label(in) tmp t@2"
                 " in x=a ? b::c : f(1, 2)@9 out z@16,c inout p@32,esi clobbers eax edx sets ebp"
                 "[x86_64] clobbers");
}

static void only_certain_variables_are_foreign_names(void **state)
{
    (void)state;
    assert_reads("static int helper(void); void g(int gone);\n"
                 "void f(int a, char *const b) { typedef int T; int c, d[2]; { int inner; }\n"
                 "#ifdef X\n int maybe;\n#endif\n"
                 "asm { [x86] c { T t = a + *b + c + s.d + inner + maybe + gone + helper(); }\n"
                 "[arm] b {goto out}; mov r0, {a} }",
                 "[x86] ~:out[arm] bare(b <goto out>) bare(mov r0, <a>) ~b ~c ~helper");
    assert_reads("static inline int g(void) { } static int h(void) { } static align(8) int i;\n"
                 "void f(void) { int j UNUSED; tuple<int, T, int> k;\n"
                 "asm { [x86] c { align(8) T l UNUSED = g() + h() + i + k; } [arm] } }",
                 "[x86][arm] ~h ~i ~k");
    assert_reads("int f(int a) {\n#define F(x, y, T) asm { [x86] add {x}, {a}; "
                 "in v = (y) : reg; in n = sizeof(T) : const [arm] }",
                 "[x86] bare(add <x>, <a>) in v=(y)@1 in n=sizeof(T)@8[arm] ~y ~x");
}

static void ordinary_files_do_not_pass_the_sieve(void **state)
{
    (void)state;
    Arena arena = {0};
    assert_false(may_need_expansion(padded(
        &arena, text_of("#include <asm/types.h>\n#pragma once\n/* inline asm */ struct wasm { };\n"
                        "void inlay(void) { asm(\"\"); asm volatile (\"\"); __asm { nop } }"))));
    static const char after_zero[] = "\0 asm\\\n{";
    assert_true(may_need_expansion(padded(&arena, (Text){after_zero, sizeof after_zero - 1})));
    arena_free(&arena);
}

static void any_sequence_of_words_gives_text_or_a_message(void **state)
{
    (void)state;
    static const char *const words[] = {
        "asm {",
        "asm { [else] c {",
        "[x86_64]",
        "[else]",
        "[arm+",
        "{",
        "}",
        "}",
        "\n",
        "\n",
        "\\\n",
        "\"",
        "'",
        "/*",
        "*/",
        "//",
        ";",
        ":",
        "=",
        "(",
        ")",
        "[",
        ",",
        "in x",
        "reg",
        "clobbers",
        "nop",
        "{const ",
        "{#",
        "R\"(",
        "\\",
        "\"a\\x\"",
        "\n#if ",
        "\n#endif\n",
        "\n#define ",
        "\n#line 7 ",
        "0",
        "unavailable ",
        "\n#pragma inlay ",
    };
    uint32_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        Arena arena = {0};
        Buffer text = {.arena = &arena};
        for (int i = 0; i < round % 24; i++) {
            seed = seed * 1664525 + 1013904223;
            buffer_add(&text, text_of(words[(seed >> 16) % (i ? COUNT_OF(words) : 2)]));
        }
        Expansion expansion;
        bool is_right =
            expand_file(&arena, "test.c", buffer_text(&text), &(ExpansionOptions){0}, &expansion);
        ExpansionMessages messages = expansion_messages(&expansion);
        assert_true(is_right ? expansion.text.start != NULL : messages.count > 0);
        EACH (const ExpansionMessage, message, messages)
            assert_int_not_equal(message->place.line, 0);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bare_lines_end_at_a_newline_or_a_semicolon),
        cmocka_unit_test(the_machines_braces_and_brackets_are_text),
        cmocka_unit_test(strings_are_split_as_their_assembler_would),
        cmocka_unit_test(declarations_are_told_from_instructions),
        cmocka_unit_test(only_certain_variables_are_foreign_names),
        cmocka_unit_test(ordinary_files_do_not_pass_the_sieve),
        cmocka_unit_test(any_sequence_of_words_gives_text_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
