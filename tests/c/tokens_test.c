/* C's tokens, with and without line splices, and the standard's own examples of macros. */
#include "c/macros.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Arena arena;

static const char *const cuts[][2] = {
    {"a+++b<<=c->*d::e...", "a ++ + b <<= c ->* d :: e ..."},
    {"0xe+1 1e-5f .5e+3.x 1'000+2", "0xe+1 1e-5f .5e+3.x 1'000 + 2"},
    {"a/**/b/*/ * */c// d\ne/f", "a b c e / f"},
    {"\"a\\\"//\"'\\''x\"\\\\\"y", "\"a\\\"//\" '\\'' x \"\\\\\" y"},
    {"'a\\'\"b c\"\n'd e'", "' a \\ ' \"b c\" 'd e'"},
    {"don't /* end */ here\nx", "don ' t here x"},
};

static const char *tokens_of(const char *text)
{
    Buffer joined = {.arena = &arena};
    CLexer lexer = c_lexer_of(&arena, text);
    for (CToken token; (token = c_lexer_next(&lexer)).kind != C_END;)
        buffer_format(&joined, "%s%.*s", joined.bytes.count ? " " : "", TEXT_ARGUMENTS(token.text));
    return buffer_text(&joined).start;
}

static void literals_keep_their_prefixes(void **state)
{
    (void)state;
    assert_string_equal(tokens_of("u8\"a\"L'b'x\"c\"R\"z()\"\\\n)z\"d"),
                        "u8\"a\" L'b' x \"c\" R\"z()\"\\\n)z\" d");
}

static void a_splice_anywhere_changes_nothing(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        const char *text = cuts[i][0];
        assert_string_equal(tokens_of(text), cuts[i][1]);
        for (int at = 0; at <= (int)strlen(text); at++)
            assert_string_equal(tokens_of(format_text(&arena, "%.*s\\\r\n%s", at, text, text + at)),
                                cuts[i][1]);
    }
}

typedef struct TextExpander {
    MacroExpander macros;
    CLexer lexer;
    Map definitions;
} TextExpander;

static CToken take(MacroExpander *macros)
{
    return c_lexer_next(&((TextExpander *)macros)->lexer);
}

static CToken peek(const MacroExpander *macros)
{
    CLexer ahead = ((const TextExpander *)macros)->lexer;
    return c_lexer_next(&ahead);
}

static CMacro *find(MacroExpander *macros, Text name)
{
    return macro_before(&((TextExpander *)macros)->definitions, name, 1);
}

/* Each line of `definitions` is what follows a `#define`. */
static const char *expand(const char *definitions, const char *text)
{
    static const MacroHost host = {take, peek, find, NULL};
    TextExpander expander = {{&host, &arena, &arena, .budget = 10000},
                             .lexer = c_lexer_of(&arena, text)};
    for (Text rest = text_of(definitions); rest.length;) {
        CLexer lexer = c_lexer_of(&arena, text_copy(&arena, text_split(&rest, '\n')));
        CTokens line = c_lexer_rest_of_line(&lexer);
        macro_define(&arena, macro_add(&arena, &expander.definitions, line.items->text, 0), line);
    }
    Buffer joined = {.arena = &arena};
    for (CToken token = {.kind = C_NAME}; token.kind != C_END;)
        if (macros_step(&expander.macros, &token))
            buffer_add(&joined, token.text);
    return buffer_text(&joined).start;
}

static void replacements_are_scanned_again(void **state)
{
    (void)state;
    assert_string_equal(
        expand("f(a) f(x*(a))\nx 2\ng f\nz z[0]\nt(a) a", "f(f(z))%t(t(g)(0)+t)(1)"),
        "f(2*(f(2*(z[0]))))%f(2*(0))+t(1)");
    assert_string_equal(expand("s(a) #a\nglue(a, b) a ## b\nxy 1", "s( a \"\\n\" )glue(x, y)"),
                        "\"a \\\"\\\\n\\\"\"1");
}

static void a_budget_ends_any_expansion(void **state)
{
    (void)state;
    Buffer call = {.arena = &arena};
    for (int i = 0; i < 128; i++)
        buffer_add(&call, text_of(i < 64 ? "d(" : i == 64 ? "1)" : ")"));
    assert_in_range(strlen(expand("d(a) a a", buffer_text(&call).start)), 0, 100000);
    Buffer hashes = {.arena = &arena};
    for (int i = 0; i < 66; i++)
        buffer_add(&hashes, text_of(!i ? "d(a)" : i < 65 ? " #" : " a"));
    assert_in_range(strlen(expand(buffer_text(&hashes).start, "d(1)")), 0, 100000);
    assert_in_range(strlen(expand("d(a) p(a)\np(a) a ## a", buffer_text(&call).start)), 0, 100000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literals_keep_their_prefixes),
        cmocka_unit_test(a_splice_anywhere_changes_nothing),
        cmocka_unit_test(replacements_are_scanned_again),
        cmocka_unit_test(a_budget_ends_any_expansion),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
