/* Every statement is found, whatever holds it, with its parts as they were written. */
#include "clang/fixture.h"

static void finds_each_kind_in_c(void **state)
{
    (void)state;
    Result result = read_c("asm(\"scope\");\n"
                           "int named(void) asm(\"label\");\n"
                           "static inline void unused(void) { asm(\"basic %eax\"); }\n"
                           "__attribute__((naked)) void bare(void) { asm(\"naked\"); }\n"
                           "int f(int x) { return ({ asm volatile(\"inner\" :); x; }); }\n");
    assert_string_equal(templates(&result), "scope basic %eax naked inner ");
    assert_int_equal(find(&result, "scope")->kind, STATEMENT_FILE_SCOPE);
    assert_int_equal(find(&result, "basic")->kind, STATEMENT_BASIC);
    assert_int_equal(find(&result, "naked")->kind, STATEMENT_NAKED);
    assert_int_equal(find(&result, "inner")->kind, STATEMENT_EXTENDED);
    assert_true(find(&result, "inner")->is_volatile);
    assert_false(find(&result, "basic")->is_volatile);
}

static void keeps_names_and_escapes(void **state)
{
    (void)state;
    Result result = read_c("int f(int x, int y) {\n"
                           "  asm inline goto(\"{a|b} %k[x] %= %% $1 %l[out]\" : [x] \"+r\"(x) : "
                           "\"r\"(y) : \"cc\" : in, out);\n"
                           "in: out: return x; }\n");
    const Statement *statement = find(&result, "{a|b} %k[x] %= %% $1 %l[out]");
    assert_true(statement->is_goto);
    assert_int_equal(statement->output_count, 1);
    assert_int_equal(statement->operands.count, 2);
    assert_string_equal(statement->operands.items[0].name, "x");
    assert_string_equal(statement->operands.items[0].constraint, "+r");
    assert_null(statement->operands.items[1].name);
    assert_string_equal(statement->clobbers.items[0].name, "cc");
    assert_int_equal(statement->labels.count, 2);
    assert_string_equal(statement->labels.items[1], "out");
}

static void finds_them_in_cxx(void **state)
{
    (void)state;
    Result result = read_cxx("namespace n { struct S {\n"
                             "  S() { asm(\"made\"); }\n"
                             "  ~S();\n"
                             "  friend void g(S) { asm(\"friend\"); }\n"
                             "  int x = [] { asm(\"field\"); return 1; }();\n"
                             "};\n"
                             "S::~S() { asm(\"gone\" ::: \"memory\"); } }\n"
                             "extern \"C\" { void f() { [] { asm(\"lambda\"); }(); } }\n"
                             "auto global = [](int x) { asm(\"global\" :: \"r\"(x)); };\n");
    assert_string_equal(templates(&result), "made friend field gone lambda global ");
}

static void reads_each_instantiation(void **state)
{
    (void)state;
    Result result = read_cxx(
        "template <class T> struct S { ~S() { T x; asm(\"size\" : \"=r\"(x)); } };\n"
        "template <int N> void f() { asm(\"value\" :: \"i\"(N)); }\n"
        "template void f<3>();\n"
        "void g() { S<char> a; S<long> b; [](auto x) { asm(\"auto\" :: \"r\"(x)); }(1.0); }\n");
    assert_int_equal(result.statements.count, 4);
    uint64_t sizes = 0;
    EACH (const Statement, statement, result.statements)
        if (text_is(statement->template.text, "size"))
            sizes += statement->operands.items[0].value.type.size;
    assert_int_equal(sizes, 9);
    assert_int_equal(value_in(&result, "value", 0)->constant, 3);
    assert_int_equal(value_in(&result, "auto", 0)->type.class, TYPE_FLOAT);
}

static void reads_an_unused_template_if_its_types_are_known(void **state)
{
    (void)state;
    Result result = read_cxx("template <class T> void f(T x, short y, T *p) {\n"
                             "  asm(\"known\" :: \"r\"(y), \"r\"(p));\n"
                             "  asm(\"unknown\" :: \"r\"(x), \"r\"(y));\n"
                             "}\n");
    assert_int_equal(find(&result, "known")->kind, STATEMENT_EXTENDED);
    assert_int_equal(value_in(&result, "known", 0)->type.size, 2);
    assert_int_equal(find(&result, "unknown")->kind, STATEMENT_UNREADABLE);
    assert_non_null(strstr(find(&result, "unknown")->obstacle, "template"));
    assert_true(value_in(&result, "unknown", 0)->is_dependent);
    assert_false(value_in(&result, "unknown", 1)->is_dependent);
}

static void sends_a_shared_statement_once_but_each_variant(void **state)
{
    (void)state;
    put("h.h", "static inline void f(T x) { asm(\"shared\" :: \"r\"(x)); }\n");
    put("a.c", "#define T int\n#include \"h.h\"\n");
    put("b.c", "#define T int\n#include \"h.h\"\n");
    put("c.c", "#define T long\n#include \"h.h\"\n");
    Result result = run("x86_64", NULL, "a.c b.c c.c", "");
    assert_int_equal(result.parsed, 3);
    assert_int_equal(result.statements.count, 2);
    assert_int_equal(result.statements.items[0].operands.items[0].value.type.size, 4);
    assert_int_equal(result.statements.items[1].operands.items[0].value.type.size, 8);
}

static void sends_each_spelling_of_a_contract_whichever_worker_meets_it(void **state)
{
    (void)state;
    Buffer files = {.arena = fixture_arena()};
    put("h.h", "static inline void f(int x) { asm(\"shared\" :: IN(x)); }\n");
    for (int i = 0; i < 12; i++) {
        const char *name = format_text(files.arena, "%d.c", i);
        put(name, "#define IN \"r\"\n#include \"h.h\"\n");
        buffer_format(&files, "%s%s", i ? " " : "", name);
    }
    assert_int_equal(run("x86_64", NULL, buffer_text(&files).start, "").statements.count, 12);
}

static void takes_macros_from_flags_as_a_compiler_does(void **state)
{
    (void)state;
    put("a.c", "#define S(...) #__VA_ARGS__\n#define T(...) S(__VA_ARGS__)\n"
               "asm(T(ONE EMPTY GONE TWICE CUT F(2) AFTER));\n");
    Result result = run("x86_64", NULL, "a.c",
                        "-DONE -DEMPTY= -DGONE -UGONE -DTWICE=a -DTWICE=b=c -DCUT=d\n#error "
                        "-DF(x)=-x -DOPEN=\\ -DAFTER=e");
    assert_no_complaint(&result);
    assert_string_equal(templates(&result), "1 GONE b=c d -2 e ");
}

static void keeps_the_order_of_the_files(void **state)
{
    (void)state;
    Buffer files = {.arena = fixture_arena()};
    Buffer expected = {.arena = fixture_arena()};
    for (int i = 0; i < 12; i++) {
        const char *name = format_text(files.arena, "%d.c", i);
        put(name,
            format_text(files.arena, "%s\nasm(\"%d\");", i % 4 ? "" : "#include <stdlib.h>", i));
        buffer_format(&files, "%s ", name);
        buffer_format(&expected, "%d ", i);
    }
    Result result = run("x86_64", NULL, buffer_text(&files).start, "");
    assert_string_equal(templates(&result), buffer_text(&expected).start);
}

static void carries_earlier_definitions_as_a_prelude(void **state)
{
    (void)state;
    Result result = read_c("void f(void) { asm(\"before\"); }\n"
                           "asm(\".macro m\\n.endm\");\n"
                           "asm(\".text\");\n"
                           "void g(void) { asm(\"after\"); }\n");
    assert_null(find(&result, "before")->prelude);
    assert_string_equal(find(&result, "after")->prelude, ".macro m\n.endm\n");
}

static void knows_what_never_returns(void **state)
{
    (void)state;
    Result result = read_c("#define NEVER() do { __builtin_unreachable(); } while (0)\n"
                           "void a(void) { asm(\"plain\"); __builtin_unreachable(); }\n"
                           "void b(void) { do { asm(\"wrapped\"); } while (0); ; NEVER(); }\n"
                           "void c(int x) { asm(\"maybe\"); if (x) NEVER(); }\n"
                           "void d(int x) { while (x) asm(\"loops\"); NEVER(); }\n");
    assert_true(find(&result, "plain")->precedes_unreachable);
    assert_true(find(&result, "wrapped")->precedes_unreachable);
    assert_false(find(&result, "maybe")->precedes_unreachable);
    assert_false(find(&result, "loops")->precedes_unreachable);
}

static void knows_what_a_constant_rules_out(void **state)
{
    (void)state;
    Result result =
        read_c("void f(int x) {\n"
               "  switch (sizeof x) {\n"
               "  case 1: asm(\"dead1\"); break;\n"
               "  case 2: case 4: asm(\"live1\");\n"
               "  case 5 ... 7: asm(\"live2\"); break;\n"
               "  default: asm(\"dead2\");\n"
               "  }\n"
               "  switch (9) { case 1: asm(\"dead3\"); default: asm(\"live3\"); }\n"
               "  if (sizeof x == 8) asm(\"dead4\"); else asm(\"live4\");\n"
               "  if (__builtin_constant_p(x)) asm(\"live5\");\n"
               "  if (0) { again: asm(\"live6\"); }\n"
               "  __builtin_choose_expr(1, ({ asm(\"live7\"); }), ({ asm(\"dead5\"); }));\n"
               "  if (x + sizeof ({ asm(\"dead6\"); x; })) goto again;\n"
               "}\n");
    assert_int_equal(result.statements.count, 13);
    EACH (const Statement, statement, result.statements)
        if (statement->is_dead != (*statement->template.text.start == 'd'))
            fail_msg("%s", statement->template.text.start);
}

static void copes_with_thousands_in_one_function(void **state)
{
    (void)state;
    enum {
        COUNT = 5000
    };
    Buffer source = {.arena = fixture_arena()};
    buffer_add(&source, text_of("void f(long *p) { long *q = p, t;\n"));
    for (int i = 0; i < COUNT; i++)
        buffer_format(&source, "asm(\"%d\" : \"=r\"(t) : \"r\"(q), \"m\"(p[%d]));\n", i, i);
    buffer_add_char(&source, '}');
    Result result = read_c(buffer_text(&source).start);
    assert_int_equal(result.statements.count, COUNT);
    assert_int_equal(value_in(&result, "4999", 2)->object.offset, 4999 * 8);
    assert_int_equal(value_in(&result, "4999", 2)->object.root,
                     value_in(&result, "4999", 1)->pointee.root);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(finds_each_kind_in_c),
        TEST(keeps_names_and_escapes),
        TEST(finds_them_in_cxx),
        TEST(reads_each_instantiation),
        TEST(reads_an_unused_template_if_its_types_are_known),
        TEST(sends_a_shared_statement_once_but_each_variant),
        TEST(sends_each_spelling_of_a_contract_whichever_worker_meets_it),
        TEST(takes_macros_from_flags_as_a_compiler_does),
        TEST(keeps_the_order_of_the_files),
        TEST(carries_earlier_definitions_as_a_prelude),
        TEST(knows_what_never_returns),
        TEST(knows_what_a_constant_rules_out),
        TEST(copes_with_thousands_in_one_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
