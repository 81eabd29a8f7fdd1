/* Statements that Clang rejects are delivered, and only true errors are reported. */
#include "clang/fixture.h"

static void reads_what_only_gcc_accepts(void **state)
{
    (void)state;
    Result result =
        read_c("struct s { int bits : 3; }; struct opaque;\n"
               "void f(int x, long y, double d, struct s *s) { register int r asm(\"eax\") = 1;\n"
               "  asm(\"constraint\" :: \"Yq\"(x));\n"
               "  asm(\"mark %* %[x]\" :: [x] \"r\"(x));\n"
               "  asm(\"tied\" : \"=r\"(x) : \"0\"(d));\n"
               "  asm(\"cast\" : \"=r\"((unsigned)x));\n"
               "  asm(\"clobber\" ::: \"nothing\");\n"
               "  asm(\"conflict\" :: \"r\"(r) : \"eax\");\n"
               "  asm(\"range\" :: \"I\"(99));\n"
               "  asm(\"rvalue\" :: \"m\"(x + 1));\n"
               "  asm(\"bits\" :: \"m\"(s->bits));\n"
               "  asm(\"void\" :: \"m\"(*(void *)s));\n"
               "  asm(\"number %5\" :: \"r\"(y));\n"
               "}\n");
    assert_string_equal(
        templates(&result),
        "constraint mark %* %[x] tied cast clobber conflict range rvalue bits void number %5 ");
    EACH (const Statement, statement, result.statements)
        assert_int_equal(statement->kind, STATEMENT_EXTENDED);
    assert_string_equal(find(&result, "constraint")->operands.items[0].constraint, "Yq");
    assert_string_equal(find(&result, "range")->operands.items[0].constraint, "I");
    assert_int_equal(value_in(&result, "range", 0)->constant, 99);
    assert_int_equal(value_in(&result, "tied", 1)->type.class, TYPE_FLOAT);
    assert_false(value_in(&result, "rvalue", 0)->is_lvalue);
}

static void recovers_within_macros_and_headers(void **state)
{
    (void)state;
    put("inc/h.h", "#define SHIFT(x, n) do { asm(\"other\"); asm goto(\"shl\" : [v] \"+r\"(x) : "
                   "\"I\"(n) : \"cc\" : l); } while (0)\n"
                   "static inline int f(int x) { asm(\"before\" : \"=r\"(x)); SHIFT(x,\n"
                   "#if 1\n"
                   "  40\n"
                   "#endif\n"
                   "  ); asm(\"after\"); l: return 0; }\n");
    put("a.c", "#include <h.h>\n");
    Result result = run("x86_64", NULL, "a.c", "-Iinc");
    assert_no_complaint(&result);
    assert_string_equal(templates(&result), "before other shl after ");
    const Statement *statement = find(&result, "shl");
    assert_int_equal(statement->kind, STATEMENT_EXTENDED);
    assert_int_equal(statement->output_count, 1);
    assert_int_equal(value_in(&result, "shl", 1)->constant, 40);
    assert_spelled(statement->operands.items[1].place, "inc/h.h", 1, "\"I\"");
    assert_spelled(statement->use, "inc/h.h", 2, "SHIFT");
    assert_spelled(find(&result, "other")->place, "inc/h.h", 1, "asm");
    assert_spelled(find(&result, "after")->place, "inc/h.h", 6, "asm");
    assert_false(value_in(&result, "before", 0)->is_discarded);
    assert_true(value_in(&result, "shl", 0)->is_discarded);
}

static void recovers_an_instantiation(void **state)
{
    (void)state;
    Result result = read_cxx("template <int N> void f() { asm(\"range\" :: \"I\"(N)); }\n"
                             "void g() { f<99>(); }\n");
    assert_int_equal(result.statements.count, 1);
    assert_int_equal(value_in(&result, "range", 0)->constant, 99);
}

static void gives_the_reason_when_it_cannot_recover(void **state)
{
    (void)state;
    put("t.h", "void NAME(void) { asm(\"twice\" :: \"I\"(N)); }\n#undef NAME\n#undef N\n");
    Result result = read_c(
        "#define NAME f\n"
        "#define N 1\n"
        "#include \"t.h\"\n"
        "#define NAME g\n"
        "#define N 99\n"
        "#include \"t.h\"\n"
        "int outer(int x) { int y asm(\"label\");\n"
        "  asm(\"captured\" : \"=r\"(x));\n"
        "  int inner(void) { if (x) asm(\"basic\"); asm(\"nested\" : \"+r\"(x)); return x; }\n"
        "  return inner();\n"
        "}\n");
    assert_string_equal(templates(&result), "twice captured twice basic nested ");
    assert_int_equal(result.statements.items[0].kind, STATEMENT_EXTENDED);
    assert_int_equal(result.statements.items[2].kind, STATEMENT_UNREADABLE);
    assert_non_null(strstr(result.statements.items[2].obstacle, "out of range"));
    assert_int_equal(find(&result, "nested")->kind, STATEMENT_UNREADABLE);
    assert_non_null(strstr(find(&result, "nested")->obstacle, "function definition"));
    assert_false(value_in(&result, "captured", 0)->is_discarded);
}

static void takes_the_loose_c_that_gcc_takes(void **state)
{
    (void)state;
    Result result =
        read_c("#pragma GCC diagnostic error \"-Wunused-variable\"\n"
               "static old(x) { int unused; int *p = x; char **q = p; undeclared(q); "
               "asm(\"loose\"); return; }\n"
               "static inline unsigned long long __rdtsc(void) { asm(\"builtin\"); return 0; }\n"
               "__attribute__((naked)) void bare(int x) { int y = x; asm(\"naked\"); }\n");
    assert_string_equal(templates(&result), "loose builtin naked ");
}

static void misses_nothing_after_an_excused_error(void **state)
{
    (void)state;
    Result result = read_c(
        "static inline long __rdtsc(void) { return 0; }\n"
        "static const _Float32 half = 0.5f32;\n"
        "void f(void) { asm(\"call\" :: \"r\"(__rdtsc())); asm(\"variable\" :: \"m\"(half)); }\n"
        "void g(int n) { struct { char a[n]; } s; asm(\"field\" :: \"m\"(s.a[0])); }\n");
    assert_int_equal(result.statements.count, 3);
}

static void reports_errors_and_still_delivers(void **state)
{
    (void)state;
    put("a.c", "void f(int x) { asm(\"good\"); x = missing;\n"
               "  asm(\"operand\" :: \"r\"(absent));\n"
               "  asm(\"output\" : \"=r\"(x + 1));\n"
               "  asm(\"syntax\" : \"=r\" x); }\n");
    Result result = run("x86_64", NULL, "a.c", "");
    assert_int_equal(result.complaints.count, 4);
    assert_complaint(&result, 0, FAILURE_OF_INPUT, "a.c", "'missing'");
    assert_spelled(result.complaints.items[0].place, "a.c", 1, "m");
    assert_complaint(&result, 1, FAILURE_OF_INPUT, "a.c", "'absent'");
    assert_complaint(&result, 2, FAILURE_OF_INPUT, "a.c", "lvalue");
    assert_complaint(&result, 3, FAILURE_OF_INPUT, "a.c", "expected");
    assert_int_equal(find(&result, "good")->kind, STATEMENT_BASIC);
    assert_int_equal(find(&result, "operand")->kind, STATEMENT_UNREADABLE);
    assert_non_null(strstr(find(&result, "operand")->obstacle, "'absent'"));
    assert_int_equal(find(&result, "output")->kind, STATEMENT_UNREADABLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(reads_what_only_gcc_accepts),       TEST(recovers_within_macros_and_headers),
        TEST(recovers_an_instantiation),         TEST(gives_the_reason_when_it_cannot_recover),
        TEST(takes_the_loose_c_that_gcc_takes),  TEST(misses_nothing_after_an_excused_error),
        TEST(reports_errors_and_still_delivers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
