/* The macro expander, on the standard's examples and on random programs. Wherever it is sure of a
 * program, Clang must accept that, and it and GCC must give the same tokens. */
#include "c/lexemes.h"
#include "c/tracer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    BUDGET = 10000,
    PROGRAM_COUNT = 20000,
    SWEEP_FACTOR = 20,
    MOST_SHOWN = 5,
};

static Arena arena;

typedef struct TextSource {
    TokenSource source;
    CLexer lexer;
} TextSource;

static CToken take(TokenSource *source)
{
    return c_lexer_next(&((TextSource *)source)->lexer);
}

static CToken peek(const TokenSource *source)
{
    CLexer ahead = ((const TextSource *)source)->lexer;
    return c_lexer_next(&ahead);
}

typedef struct Expanded {
    CTokens tokens;
    bool is_sure;
} Expanded;

/* A program is some `#define`s, and then text, or an `#if` between the texts `1` and `0`. */
static Expanded expand_program(Arena *memory, const char *program)
{
    Tracer *tracer = tracer_new(memory);
    tracer->expander.budget = BUDGET;
    TextSource text = {{tracer, .take = take, .peek = peek},
                       c_lexer_of_file(memory, text_of(program), 1)};
    CTokens tokens = {0};
    for (CToken token; token = peek(&text.source), token_is(&token, "#");) {
        take(&text.source);
        token = take(&text.source);
        CTokens line = c_lexer_rest_of_line(&text.lexer);
        if (token_is(&token, "if"))
            text.lexer = c_lexer_of(memory, traced_condition_holds(&text.source, line) ? "1" : "0");
        else
            tracer_define(tracer, line.items->text, 0)->line = line;
    }
    for (CToken token = {.kind = C_NAME}; token.kind != C_END;)
        if (traced_step(&text.source, &token) && token.kind != C_END)
            PUSH(memory, &tokens, token);
    return (Expanded){tokens, !tracer->expander.is_unsure};
}

/* Each line of `definitions` is what follows a `#define`. */
static const char *expand(const char *definitions, const char *text)
{
    Buffer program = {.arena = &arena};
    for (Text rest = text_of(definitions); rest.length;)
        buffer_format(&program, "#define %s\n", text_copy(&arena, text_split(&rest, '\n')));
    buffer_add(&program, text_of(text));
    CTokens tokens = expand_program(&arena, buffer_text(&program).start).tokens;
    Buffer joined = {.arena = &arena};
    EACH (const CToken, token, tokens)
        buffer_add(&joined, token->text);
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

static unsigned below(unsigned limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (unsigned)(state >> 33) % limit;
}

/* One of the choices, which have a `|` between, perhaps after a blank. */
static void add_one_of(Buffer *text, const char *choices)
{
    Text rest = text_of(choices);
    for (unsigned skipped = below((unsigned)text_count(rest, '|') + 1); skipped; skipped--)
        text_split(&rest, '|');
    Text choice = text_split(&rest, '|');
    bool would_join = choice.length && is_word_character(*choice.start) &&
                      is_word_character(text->bytes.items[text->bytes.count - 1]);
    if (would_join || below(2))
        buffer_add_char(text, ' ');
    buffer_add(text, choice);
}

static const char macro_names[] = "A|B|AB|F|G";

/* `operands` and `operators` are what the parameters of a macro allow. */
static void add_tokens(Buffer *text, const char *operands, const char *operators, unsigned depth)
{
    for (unsigned count = below(4); count; count--) {
        unsigned choice = below(16);
        if (choice < 5 && depth) {
            add_one_of(text, choice ? macro_names : operands);
            add_one_of(text, "(");
            for (unsigned commas = below(2) + !below(4); commas--; add_one_of(text, ","))
                add_tokens(text, operands, operators, depth - 1);
            add_tokens(text, operands, operators, depth - 1);
            add_one_of(text, ")");
        } else if (choice < 7 && *operators) {
            add_one_of(text, operands);
            add_one_of(text, "##");
            add_one_of(text, operands);
        } else {
            add_one_of(text, choice < 10 && *operators ? operators
                             : choice < 13             ? operands
                             : choice < 15             ? macro_names
                                                       : "(|)|,|;|;|\"s\\n\"|'\"'");
        }
    }
}

static void add_definitions(Buffer *text)
{
    static const char *const forms[][3] = {
        {" ", "A|B|x|1", "A##B"},
        {"()", "A|B|x", "x"},
        {"(p)", "p|p|A", "#p"},
        {"(p, q)", "p|q|B", "#p|# q"},
        {"(...)", "__VA_ARGS__|A", "#__VA_ARGS__|,##__VA_ARGS__|__VA_OPT__(x)"},
        {"(p, ...)", "p|__VA_ARGS__", ", ## __VA_ARGS__|__VA_OPT__(,p##p)|__VA_OPT__( p x)|#p"},
        {"(p, rest...)", "p|rest|B", ",##rest|#rest"},
    };
    for (Text rest = text_of(macro_names); rest.length;) {
        Text name = text_split(&rest, '|');
        const char *const *form = forms[below(COUNT_OF(forms))];
        buffer_format(text, "#define %.*s%s", TEXT_ARGUMENTS(name), form[0]);
        add_tokens(text, form[1], form[2], 1);
        buffer_add_char(text, '\n');
    }
    buffer_add(text, text_of("#define S(...) #__VA_ARGS__\n#define SHOW(...) S(__VA_ARGS__)\n"));
}

static void write_macro_program(Buffer *text)
{
    add_definitions(text);
    const char *outer = below(2) ? "SHOW(" : "(";
    buffer_add(text, text_of(outer));
    add_one_of(text, macro_names);
    add_one_of(text, "()|(A)|(x,)|(x, B)||");
    add_tokens(text, "A|B|x|1", "", 2);
    buffer_add(text, text_of(");\n"));
}

static void add_expression(Buffer *text, unsigned depth)
{
    if (!depth || !below(4)) {
        add_one_of(text, "0|1|2|7|3u|63|64|077|0b11|0xffffffffffffffff|9223372036854775807|1L|"
                         "'a'|'\\xff'|'\\n'|L'\\0'|x|N|defined N|defined(x)|D|TWICE(2)");
        return;
    }
    bool is_grouped = below(2);
    add_one_of(text, is_grouped ? "(|-(|~(|!(" : "| -| +|~|!|||");
    add_expression(text, depth - 1);
    if (below(6)) {
        const char *signs[] = {" ||", " |", " &&"};
        buffer_add(text, text_of(below(4) ? " " : signs[below(COUNT_OF(signs))]));
        if (text->bytes.items[text->bytes.count - 1] == ' ')
            add_one_of(text, "^|&|==|!=|<|>|<=|>=|<<|>>|+ |- |*|/|%");
    } else {
        add_one_of(text, "?");
        add_expression(text, depth - 1);
        add_one_of(text, ":");
    }
    add_expression(text, depth - 1);
    add_one_of(text, is_grouped ? ")" : "");
}

static void write_condition(Buffer *text)
{
    buffer_add(text, text_of("#define N -5\n#define D defined(N)\n#define TWICE(p) p + p\n#if ("));
    add_expression(text, 3);
    add_one_of(text, ")|) > 0|) < 0|) & 1|) & 2|) % 3");
    buffer_add(text, text_of("\n1\n#else\n0\n#endif\n"));
}

/* Only what # puts in is not a copy of a byte of the program. */
static void assert_origins(const char *program, const CToken *token)
{
    for (size_t i = 0; token->span.begin && i < token->text.length; i++)
        if (token->kind != C_STRING || !strchr("\"\\ ", token->text.start[i]))
            assert_int_equal(token->text.start[i], program[token_origin(token, i) - 1]);
}

typedef struct Batch {
    Buffer file; /* the programs, each of which ends with an `@` */
    ARRAY(const char *) programs;
    ARRAY(const char *) results;
} Batch;

/* A compiler refuses a malformed macro even if it is not used, but the forms make none. */
static Batch make_batch(void (*write_program)(Buffer *))
{
    Batch batch = {.file = {.arena = &arena}};
    size_t count = (size_t)PROGRAM_COUNT * (getenv("INLAY_SWEEP") ? SWEEP_FACTOR : 1);
    Arena scratch = {0};
    for (size_t i = 0; i < count; i++, arena_reset(&scratch)) {
        Buffer text = {.arena = &scratch};
        write_program(&text);
        const char *program = buffer_text(&text).start;
        Expanded expanded = expand_program(&scratch, program);
        if (!expanded.is_sure)
            continue;
        Buffer result = {.arena = &arena};
        EACH (const CToken, token, expanded.tokens) {
            assert_origins(program, token);
            buffer_format(&result, "%.*s ", TEXT_ARGUMENTS(token->text));
        }
        PUSH(&arena, &batch.programs, text_copy(&arena, text_of(program)));
        PUSH(&arena, &batch.results, buffer_text(&result).start);
        buffer_format(&batch.file, "%s@\n", program);
    }
    arena_free(&scratch);
    assert_in_range(batch.programs.count, count / 4, count - 1);
    return batch;
}

static const char *preprocess(const char *compiler, Text source, bool must_accept)
{
    FILE *file = tmpfile();
    if (!file || fwrite(source.start, 1, source.length, file) != source.length || fflush(file))
        abort();
    const char *command =
        format_text(&arena, "%s -E -P -w -fsigned-char -xc - </dev/fd/%d", compiler, fileno(file));
    FILE *pipe = popen(command, "r"); /* NOLINT(bugprone-command-processor,cert-env33-c) */
    if (!pipe)
        abort();
    Buffer output = {.arena = &arena};
    for (int c; (c = getc(pipe)) != EOF;)
        buffer_add_char(&output, (char)c);
    int status = pclose(pipe);
    fclose(file);
    assert_true(status == 0 || !must_accept);
    return buffer_text(&output).start;
}

static const char *without_blanks(const char *text)
{
    Buffer kept = {.arena = &arena};
    for (; *text; text++)
        if (*text != ' ')
            buffer_add_char(&kept, *text);
    return buffer_text(&kept).start;
}

static void compare(Batch *batch, const char *compiler, bool is_exact)
{
    CLexer lexer = c_lexer_of(&arena, preprocess(compiler, buffer_text(&batch->file), is_exact));
    size_t wrong = 0;
    for (size_t i = 0; i < batch->programs.count; i++) {
        Buffer tokens = {.arena = &arena};
        for (CToken token; (token = c_lexer_next(&lexer)).kind != C_END && !token_is(&token, "@");)
            buffer_format(&tokens, "%.*s ", TEXT_ARGUMENTS(token.text));
        const char *theirs = buffer_text(&tokens).start;
        const char *ours = batch->results.items[i];
        if ((is_exact ? strcmp(theirs, ours)
                      : strcmp(without_blanks(theirs), without_blanks(ours))) != 0 &&
            wrong++ < MOST_SHOWN)
            print_error("%s%s: %s\ninlay: %s\n\n", batch->programs.items[i], compiler, theirs,
                        ours);
    }
    assert_int_equal(wrong, 0);
}

/* GCC differs in the blanks that # shows, and finds errors in arguments that __VA_OPT__ drops. */
static void random_macros_expand_as_in_clang_and_gcc(void **state)
{
    (void)state;
    Batch batch = make_batch(write_macro_program);
    compare(&batch, "clang-22", true);
    compare(&batch, "gcc 2>/dev/null", false);
}

/* GCC gives another type to a division by zero that is not evaluated. */
static void random_conditions_hold_as_in_clang(void **state)
{
    (void)state;
    Batch batch = make_batch(write_condition);
    compare(&batch, "clang-22", true);
}

static void a_mistake_makes_the_expander_unsure(void **state)
{
    (void)state;
    static const char *const programs[] = {
        "#define F(p, p)\nF(1, 2)",
        "#define F(p q)\nF(1)",
        "#define F(p,)\nF(1, 2)",
        "#define F(..., p)\nF(1, 2)",
        "#define F(p\nF(1)",
        "#define F(p) #q\nF(1)",
        "#define F(p) p ##\nF(1)",
        "#define F ## x\nF",
        "#define F(...) __VA_OPT__(\nF(1)",
        "#define F(...) __VA_OPT__(## x)\nF(1)",
        "#define F(p)\nF(1, 2)",
        "#define F(p, q)\nF(1)",
        "#define F()\nF(1)",
        "#define F(p)\nF(1",
        "#define F + ## -\nF",
        "#if 1 / 0",
        "#if 1 2",
        "#if",
        "#if 1.0",
        "#if defined",
        "#if defined(x",
        "#if f(1)",
        "#if 1 << 64",
        "#if 'ab'",
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        if (expand_program(&arena, programs[i]).is_sure)
            fail_msg("%s", programs[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replacements_are_scanned_again),
        cmocka_unit_test(a_budget_ends_any_expansion),
        cmocka_unit_test(a_mistake_makes_the_expander_unsure),
        cmocka_unit_test(random_macros_expand_as_in_clang_and_gcc),
        cmocka_unit_test(random_conditions_hold_as_in_clang),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
