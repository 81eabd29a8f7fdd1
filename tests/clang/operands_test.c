/* What C says about operands: types, constants, addresses and later uses. */
#include "clang/fixture.h"

static void gives_types_as_written(void **state)
{
    (void)state;
    static const CType expected[] = {
        {TYPE_INTEGER, true, 1},    {TYPE_INTEGER, false, 1},    {TYPE_INTEGER, false, 4},
        {TYPE_INTEGER, false, 2},   {TYPE_VECTOR, false, 16},    {TYPE_INTEGER, true, 16},
        {TYPE_FLOAT, false, 16},    {TYPE_AGGREGATE, false, 24}, {TYPE_AGGREGATE, false, 0},
        {TYPE_AGGREGATE, false, 0}, {TYPE_POINTER, false, 8},    {TYPE_POINTER, false, 8},
        {TYPE_INTEGER, true, 8},
    };
    Result result = read_c(
        "struct s { unsigned short bits : 3; int a[6]; };\n"
        "void f(char c, _Bool b, enum { E } e, struct s *s, int v "
        "__attribute__((vector_size(16))),\n"
        "       __int128 w, long double d, int n, int decayed[4], __builtin_va_list list) {\n"
        "  asm(\"t\" :: \"r\"(c), \"r\"(b), \"r\"(e), \"r\"(s->bits), \"x\"(v), \"r\"(w), "
        "\"m\"(d), \"m\"(s->a),\n"
        "      \"m\"(*(char (*)[n])s), \"m\"(*(const char (*)[])s), \"r\"(decayed), \"i\"(f),\n"
        "      \"r\"(__builtin_va_arg(list, long)));\n"
        "}\n");
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        CType type = value_in(&result, "t", i)->type;
        if (type.class != expected[i].class || type.is_signed != expected[i].is_signed ||
            type.size != expected[i].size)
            fail_msg("operand %zu", i);
    }
}

static void turns_an_array_into_a_pointer_outside_memory(void **state)
{
    (void)state;
    Result result =
        read_c("void f(void) { char a[64];\n"
               "  asm(\"kept\" :: \"m\"(a), \"r\"(a), \"S\"(\"text\"), \"rm\"(a));\n"
               "  asm(\"dropped\" :: \"m\"(a), \"r\"(a), \"i\"(\"text\"), \"rm\"(a), \"I\"(99));\n"
               "}\n");
    EACH (const Statement, statement, result.statements) {
        assert_int_equal(statement->operands.items[0].value.type.size, 64);
        for (size_t i = 1; i < 4; i++)
            assert_int_equal(statement->operands.items[i].value.type.class, TYPE_POINTER);
        assert_int_equal(statement->operands.items[1].value.pointee.root,
                         statement->operands.items[0].value.object.root);
    }
    assert_int_equal(result.statements.count, 2);
}

static void folds_constants(void **state)
{
    (void)state;
    static const int64_t expected[] = {7, 8, 4, 5, 0x1008, -1, 0xffffffff, 3, 44};
    Result result = read_c(
        "struct s { int a, b; }; enum { FIVE = 5 };\n"
        "void f(int x) { const int seven = 7; int leaf = 3, big = 300;\n"
        "  asm(\"known\" :: \"i\"(seven), \"i\"(sizeof(long)), \"i\"(__builtin_offsetof(struct s, "
        "b)), \"i\"(FIVE),\n"
        "      \"r\"((int *)0x1000 + 2), \"i\"(-1), \"i\"(~0u), \"a\"(leaf), \"r\"((char)big));\n"
        "  if (x) leaf = 4;\n"
        "  asm(\"unknown\" : \"=r\"(big) : \"r\"(x), \"r\"(leaf), "
        "\"r\"(__builtin_constant_p(x)));\n"
        "}\n");
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_true(value_in(&result, "known", i)->is_constant);
        assert_int_equal(value_in(&result, "known", i)->constant, expected[i]);
    }
    EACH (const StatementOperand, operand, find(&result, "unknown")->operands)
        assert_false(operand->value.is_constant);
}

static void names_symbols_and_registers(void **state)
{
    (void)state;
    Result result =
        read_c("long table[4]; __thread int own; void g(void) asm(\"real\");\n"
               "register long kept asm(\"rbx\");\n"
               "void f(long x) { register long arg asm(\"r10\") = x;\n"
               "  asm(\"s\" :: \"i\"(&table[2]), \"i\"(g), \"i\"(\"text\"), \"r\"(&x), "
               "\"r\"(&own), \"r\"(table + x));\n"
               "  asm(\"r\" :: \"r\"(arg), \"r\"(kept), \"r\"(x), \"r\"(arg + 1));\n"
               "  asm(\"o\" :: \"m\"(table[1]), \"m\"(x), \"m\"(*(long *)x), \"r\"((long)table));\n"
               "}\n");
    assert_string_equal(value_in(&result, "s", 0)->symbol, "table");
    assert_int_equal(value_in(&result, "s", 0)->constant, 16);
    assert_false(value_in(&result, "s", 0)->is_constant);
    assert_string_equal(value_in(&result, "s", 1)->symbol, "real");
    assert_non_null(value_in(&result, "s", 2)->symbol);
    for (size_t i = 3; i < 6; i++)
        assert_null(value_in(&result, "s", i)->symbol);
    const StatementOperand *operands = find(&result, "r")->operands.items;
    assert_string_equal(operands[0].register_name, "r10");
    assert_string_equal(operands[1].register_name, "rbx");
    assert_null(operands[2].register_name);
    assert_null(operands[3].register_name);
    assert_int_equal(value_in(&result, "o", 0)->storage, STORAGE_STATIC);
    assert_int_equal(value_in(&result, "o", 1)->storage, STORAGE_AUTOMATIC);
    assert_int_equal(value_in(&result, "o", 2)->storage, STORAGE_UNKNOWN);
    assert_true(value_in(&result, "o", 3)->is_pointer);
    assert_false(value_in(&result, "o", 3)->is_lvalue);
}

/* Each template starts with "yes" or "no". */
static void assert_verdicts(const Result *result, size_t count,
                            bool (*verdict)(const StatementOperand *operands))
{
    assert_int_equal(result->statements.count, count);
    EACH (const Statement, statement, result->statements)
        if (statement->operands.count &&
            verdict(statement->operands.items) != (*statement->template.text.start == 'y'))
            fail_msg("line %u", statement->place.line);
}

static bool first_is_discarded(const StatementOperand *operands)
{
    return operands[0].value.is_discarded;
}

static void knows_which_outputs_are_discarded(void **state)
{
    (void)state;
    Result result = read_c(
        "int global; void use(int); void take(int *);\n"
        "void a(int x) { use(x); asm(\"yes\" : \"+r\"(x)); (void)x; asm(\"yes\" : \"=r\"(x)); x = "
        "sizeof x; }\n"
        "void b(void) { int x; asm(\"no\" : \"=r\"(x)); use(x); }\n"
        "void c(void) { int x; take(&x); asm(\"no\" : \"=r\"(x)); }\n"
        "void d(void) { volatile int x; asm(\"no\" : \"=r\"(x)); asm(\"no\" : \"=r\"(global)); }\n"
        "void e(int x) { for (;;) { use(x); asm(\"no\" : \"=r\"(x)); } }\n"
        "void f(int x) { while (global) asm(\"no\" : \"+r\"(x)); }\n"
        "void g(void) { for (;;) { int x = 1; asm(\"yes\" : \"+r\"(x)); } }\n"
        "void h(int x) { do { asm(\"yes\" : \"+r\"(x)); } while (0); __typeof__(x) y; }\n"
        "void i(int x) { again: use(x); asm(\"no\" : \"=r\"(x)); goto again; }\n"
        "void j(int x) { use(x); asm(\"yes\" : \"=r\"(x)); goto out; out:; }\n"
        "void k(int *p) { asm(\"no\" : \"=r\"(*p)); static int s; asm(\"no\" : \"=r\"(s)); }\n"
        "void l(void) { int x __attribute__((cleanup(take))); asm(\"no\" : \"=r\"(x)); }\n"
        "void m(void) { for (int x = 0; x < 9;) asm(\"no\" : \"=r\"(x)); }\n"
        "void n(int x) { asm(\"no\" : \"=r\"(x)); asm(\"yes\" : \"+r\"(x)); }\n"
        "int o(void) { struct { int a; } s, t; asm(\"no\" : \"=r\"(s.a)); t = s; return t.a; }\n"
        "int p(void) { int x; asm(\"no\" : \"=r\"(x)); return ({ x; }); }\n"
        "void q(int x) { void *l = &&again; again: use(x); asm(\"no\" : \"=r\"(x)); goto *l; }\n"
        "void r(int x) { again: use(x); asm goto(\"no\" : \"=r\"(x) ::: again); }\n");
    assert_verdicts(&result, 22, first_is_discarded);
    result = read_cxx(
        "void keep(const int &);\n"
        "void a(int &x) { asm(\"no\" : \"=r\"(x)); }\n"
        "void b(int x) { keep(x); asm(\"no\" : \"=r\"(x)); }\n"
        "int c(int x) { auto f = [&] { return x; }; asm(\"no\" : \"=r\"(x)); return f(); }\n"
        "int d(int x) { int &r = x; asm(\"no\" : \"=r\"(x)); return r; }\n"
        "int e(int x) { int y = x; asm(\"yes\" : \"=r\"(x)); (void)x; return y; }\n"
        "template <class T> int f(int x) { asm(\"no\" : \"=r\"(x)); T y = x; return y; }\n");
    assert_verdicts(&result, 6, first_is_discarded);
}

static void relates_addresses(void **state)
{
    (void)state;
    static const int64_t offsets[] = {0, 16, 3, 8, 24, 12};
    Result result = read_c("struct s { long a; union { int b[2]; }; };\n"
                           "void f(struct s *p, int i) { struct s x;\n"
                           "  asm(\"p\" :: \"m\"(*p), \"r\"(p), \"r\"(p + 1), \"r\"((long)p + 3), "
                           "\"r\"(p->b), \"r\"(&p[1].b),\n"
                           "      \"r\"(&1[p->b]), \"r\"(&p[i]), \"r\"(&x));\n"
                           "  asm(\"x\" :: \"r\"(&x), \"m\"(x.b[1]));\n"
                           "}\n");
    uint32_t root = value_in(&result, "p", 0)->object.root;
    assert_int_not_equal(root, 0);
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        CAddress pointee = value_in(&result, "p", i + 1)->pointee;
        assert_int_equal(pointee.root, root);
        assert_true(pointee.is_exact);
        assert_int_equal(pointee.offset, offsets[i]);
    }
    assert_int_equal(value_in(&result, "p", 7)->pointee.root, root);
    assert_false(value_in(&result, "p", 7)->pointee.is_exact);
    assert_int_not_equal(value_in(&result, "p", 8)->pointee.root, root);
    assert_int_equal(value_in(&result, "x", 0)->pointee.root,
                     value_in(&result, "x", 1)->object.root);
    assert_int_equal(value_in(&result, "x", 1)->object.offset, 12);
}

static bool first_two_are_equal(const StatementOperand *operands)
{
    CAddress a = operands[0].value.pointee;
    CAddress b = operands[1].value.pointee;
    return a.root && a.root == b.root && a.is_exact && b.is_exact && a.offset == b.offset;
}

static void follows_a_copy_only_while_it_holds(void **state)
{
    (void)state;
    Result result = read_c(
        "#define SAME(verdict, a, b) asm(verdict :: \"r\"(a), \"r\"(b))\n"
        "struct s { char *buf, *end; }; char *make(void); void take(char **);\n"
        "void a(char *p) { char *q = p, *r; r = q; make(); SAME(\"yes\", r, p); }\n"
        "void b(char *p) { char *q = p; p++; SAME(\"no\", q, p); }\n"
        "void c(char *p) { char *q = p; q += 1; SAME(\"no\", q, p); }\n"
        "void d(char *p) { char *q = p; for (;; p++) SAME(\"no\", q, p); }\n"
        "void e(char *p) { for (;; p++) { char *q = p; SAME(\"yes\", q, p); } }\n"
        "void f(char *p, char *q) { if (p) q = p; SAME(\"no\", q, p); }\n"
        "void g(char *p) { char *q = p; again: SAME(\"no\", q, p); q++; goto again; }\n"
        "void h(char *p) { char *q = p; take(&p); SAME(\"no\", q, p); }\n"
        "void i(struct s *s) { char *q = s->buf; SAME(\"yes\", q, s->buf); }\n"
        "void j(struct s *s) { char *q = s->buf; make(); SAME(\"no\", q, s->buf); }\n"
        "void k(struct s *s) { SAME(\"no\", s->buf, s->end); SAME(\"no\", make(), make()); }\n"
        "void l(char **p, int n) { SAME(\"yes\", p[n], p[n]); SAME(\"no\", p[n], p[n + 1]); }\n"
        "void m(int x, int y) { SAME(\"yes\", x * y + 1, x * y + 1); SAME(\"no\", x + y, x - y); "
        "}\n"
        "void n(int x) { SAME(\"no\", (long)x, (long)(unsigned)x); SAME(\"no\", x, (char)x); }\n"
        "void o(char *p) { char *q = make(), *r = q; SAME(\"yes\", r, q); }\n"
        "void p(char *p) { char *q = p; p = p + 1; SAME(\"no\", q + 1, p + 1); }\n"
        "void q(char *p) { char *q = p; for (;;) asm(\"no\" : \"+r\"(q) : \"r\"(p)); }\n"
        "void r(volatile int *p) { SAME(\"no\", *p, *p); }\n"
        "void s(char *p, char *q, int x) { switch (x) { case 0: q = p; case 1: SAME(\"no\", q, p); "
        "} }\n");
    assert_verdicts(&result, 23, first_two_are_equal);
}

static void relates_members_in_cxx(void **state)
{
    (void)state;
    Result result = read_cxx("struct A { long a; }; struct B { long b; };\n"
                             "struct S : A, B { char *p;\n"
                             "  void f() { asm(\"yes\" :: \"r\"(p), \"r\"(this->p)); asm(\"no\" :: "
                             "\"r\"(&a), \"r\"(&b)); } };\n"
                             "void g(long &x) { long *p = &x; asm(\"yes\" :: \"r\"(p), "
                             "\"r\"(reinterpret_cast<char *>(&x))); }\n");
    assert_verdicts(&result, 3, first_two_are_equal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(gives_types_as_written),
        TEST(turns_an_array_into_a_pointer_outside_memory),
        TEST(folds_constants),
        TEST(names_symbols_and_registers),
        TEST(knows_which_outputs_are_discarded),
        TEST(relates_addresses),
        TEST(follows_a_copy_only_while_it_holds),
        TEST(relates_members_in_cxx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
