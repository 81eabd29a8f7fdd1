/* C's tokens, with and without line splices. */
#include "c/tokens.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literals_keep_their_prefixes),
        cmocka_unit_test(a_splice_anywhere_changes_nothing),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
