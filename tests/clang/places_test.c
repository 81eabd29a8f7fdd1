/* Each byte of a template leads back to where it is spelled. */
#include "clang/fixture.h"

#include <unistd.h>

/* The place of `part`, which lies within one run. */
static FilePlace place_of(const Statement *statement, const char *part)
{
    const char *found = strstr(statement->template.text.start, part);
    assert_non_null(found);
    uint32_t offset = (uint32_t)(found - statement->template.text.start);
    const LiteralRun *holder = statement->template.runs.items;
    EACH (const LiteralRun, piece, statement->template.runs)
        if (piece->offset <= offset)
            holder = piece;
    FilePlace place = holder->place;
    place.column += offset - holder->offset;
    place.length -= offset - holder->offset;
    if (strlen(part) > 1 && place.length > strlen(part))
        place.length = (uint32_t)strlen(part);
    return place;
}

static void assert_part(const Statement *statement, const char *file, unsigned line,
                        const char *part)
{
    assert_spelled(place_of(statement, part), file, line, part);
}

static void follows_pieces_escapes_and_splices(void **state)
{
    (void)state;
    Result result = read_c("void f(int x) { __asm__(\"one\\n\\x74\" /* \"no\" */\n"
                           "  \"two\\101\\u00e9 thr\\\n"
                           "ee\" : \"=\" \"r\"(x)\n"
                           "  :: \"rax\", \"cc\"); }\n");
    const Statement *statement = find(&result, "one\nttwoA\xc3\xa9 three");
    assert_spelled(statement->place, "a.c", 1, "__asm__");
    assert_null(statement->use.file);
    assert_part(statement, "a.c", 1, "one");
    assert_spelled(place_of(statement, "\n"), "a.c", 1, "\\n");
    assert_part(statement, "a.c", 2, "wo");
    assert_spelled(place_of(statement, "A"), "a.c", 2, "\\101");
    assert_part(statement, "a.c", 2, "thr");
    assert_part(statement, "a.c", 3, "ee");
    assert_string_equal(statement->operands.items[0].constraint, "=r");
    assert_spelled(statement->operands.items[0].place, "a.c", 3, "\"=\"");
    assert_spelled(statement->clobbers.items[1].place, "a.c", 4, "\"cc\"");
}

static void follows_raw_strings(void **state)
{
    (void)state;
    Result result = read_cxx("void f() { asm(R\"x(one\\n)\"\n"
                             "  two)x\" \"three\"); }\n");
    const Statement *statement = find(&result, "one\\n)\"\n  twothree");
    assert_part(statement, "a.cc", 1, "one\\n");
    assert_part(statement, "a.cc", 2, "two");
    assert_part(statement, "a.cc", 2, "three");
}

static void follows_macros_arguments_and_stringification(void **state)
{
    (void)state;
    put("inc/h.h", "#define LOCK \"lock; \"\n"
                   "#define TEXT(...) #__VA_ARGS__\n"
                   "#define VALUE(x) TEXT(x)\n"
                   "#define OP(op, size, rest, x) \\\n"
                   "    asm(LOCK op VALUE(in##size) \" \" TEXT(rest, \"q\") VALUE(N) \\\n"
                   "        : \"+m\"(x))\n");
    Result result = read_c("#include \"inc/h.h\"\n"
                           "#define N 42\n"
                           "void f(int x) {\n"
                           "  OP(\"xadd\",\n"
                           "     cl, mov   $1, x);\n"
                           "}\n");
    const Statement *statement = find(&result, "lock; xaddincl mov $1, \"q\"42");
    assert_spelled(statement->place, "inc/h.h", 5, "asm");
    assert_spelled(statement->use, "a.c", 4, "OP");
    assert_part(statement, "inc/h.h", 1, "lock");
    assert_part(statement, "a.c", 4, "xadd");
    assert_part(statement, "inc/h.h", 5, "in");
    assert_part(statement, "a.c", 5, "cl");
    assert_part(statement, "a.c", 5, "mov");
    assert_part(statement, "a.c", 5, "$1");
    assert_part(statement, "a.c", 2, "42");
    assert_spelled(statement->operands.items[0].place, "inc/h.h", 6, "\"+m\"");
}

static void expands_as_the_preprocessor_does(void **state)
{
    (void)state;
    Result result = read_c(
        "#define TEXT(...) #__VA_ARGS__\n"
        "#define VALUE(...) TEXT(__VA_ARGS__)\n"
        "#define GNU(a, rest...) VALUE(a, ##rest)\n"
        "#define OPTION(a, ...) VALUE(a __VA_OPT__(+ __VA_ARGS__))\n"
        "#define JOIN(a, b, c) a##b##c\n"
        "#define self self + other\n"
        "#define other self\n"
        "#define LATE TEXT\n"
        "void f(int x) { asm(GNU(a) \";\" GNU(b, c) \";\" OPTION(d) \";\" OPTION(e, f) \";\"\n"
        "  VALUE(JOIN(, g, 1) JOIN(,,) self TEXT) \";\" LATE(h) VALUE(__LINE__) : [kept] "
        "\"=r\"(x)); }\n");
    const Statement *statement = find(&result, "a;b, c;d;e + f;g1 self + self TEXT;h10");
    assert_string_equal(statement->operands.items[0].name, "kept");
}

static void tells_apart_the_statements_of_one_macro(void **state)
{
    (void)state;
    Result result = read_c("#define ONE(text, x) asm(text :: \"r\"(x))\n"
                           "#define BOTH ONE(\"same\", (char)1); \\\n"
                           "             ONE(\"same\", 1L)\n"
                           "void f(void) { BOTH; }\n");
    assert_int_equal(result.statements.count, 2);
    assert_part(&result.statements.items[0], "a.c", 2, "same");
    assert_part(&result.statements.items[1], "a.c", 3, "same");
    assert_int_equal(result.statements.items[1].operands.items[0].value.type.size, 8);
}

static void sees_through_a_renamed_keyword(void **state)
{
    (void)state;
    Result result = read_c("#define ASM __asm__ __volatile__\n"
                           "void f(void) { ASM(\"nop\"); }\n");
    assert_spelled(find(&result, "nop")->place, "a.c", 2, "ASM");
    assert_null(find(&result, "nop")->use.file);
}

static void follows_conditions_in_a_file_included_twice(void **state)
{
    (void)state;
    put("t.h", "void NAME(void) { asm(OP\n"
               "#if WIDE\n"
               "  \"wide\"\n"
               "#else\n"
               "  \"narrow\"\n"
               "#endif\n"
               "); }\n"
               "#undef NAME\n"
               "#undef OP\n");
    Result result = read_c("#define NAME f\n"
                           "#define OP \"add\"\n"
                           "#include \"t.h\"\n"
                           "#define NAME g\n"
                           "#define OP \"sub\"\n"
                           "#define WIDE 1\n"
                           "#include \"t.h\"\n");
    assert_part(find(&result, "addnarrow"), "t.h", 5, "narrow");
    assert_part(find(&result, "subwide"), "t.h", 3, "wide");
    assert_part(find(&result, "subwide"), "a.c", 5, "sub");
}

static void places_text_from_the_command_line_at_the_statement(void **state)
{
    (void)state;
    put("a.c", "void f(void) { asm(OP(x) \"rest\"); }");
    Result result = run("x86_64", NULL, "a.c", "-DOP(a)=\"op\"#a");
    assert_spelled(find(&result, "opxrest")->template.runs.items[0].place, "a.c", 1, "asm");
    assert_part(find(&result, "opxrest"), "a.c", 1, "rest");
}

static void has_the_right_text_where_it_cannot_tell_the_places(void **state)
{
    (void)state;
    Result result = read_c("#define OP \"right\"\n"
                           "#pragma push_macro(\"OP\")\n"
                           "#undef OP\n"
                           "#define OP \"wrong\"\n"
                           "#pragma pop_macro(\"OP\")\n"
                           "void f(int x) { asm goto(OP \" $1 %%eax %k[x] %= {a|b} %l[l]\" :: [x] "
                           "\"r\"(x) :: l); l:; }\n");
    const Statement *statement = find(&result, "right $1 %%eax %k0 %= {a|b} %l1");
    assert_spelled(statement->template.runs.items[0].place, "a.c", 6, "asm");
    assert_string_equal(statement->labels.items[0], "l");
}

static void takes_a_bom_crlf_latin1_and_spaces(void **state)
{
    (void)state;
    put("my dir/h \xe9.h", "\xef\xbb\xbf"
                           "asm(\"first\");\r\n"
                           "#define M \\\r\n  asm(\"caf\xe9 sec\\\r\nond\")\r\n");
    Result result = read_c("#include \"my dir/h \xe9.h\"\r\nvoid f(void) { /* \xe9 */ M; }\r\n");
    assert_part(find(&result, "first"), "my dir/h \xe9.h", 1, "first");
    assert_part(find(&result, "caf\xe9 second"), "my dir/h \xe9.h", 3, "sec");
    assert_part(find(&result, "caf\xe9 second"), "my dir/h \xe9.h", 4, "ond");
    assert_spelled(find(&result, "caf")->use, "a.c", 2, "M");
}

static void gives_each_file_one_short_name(void **state)
{
    (void)state;
    put("inc/h.h", "asm(\"header\");");
    put("src/a.c", "#include \"../src/../inc/h.h\"\nasm(\"a\");");
    put("src/b.c", "#include <h.h>\n");
    assert_int_equal(symlink("inc", "link"), 0);
    Result result = run("x86_64", NULL, "./src/a.c src/b.c", "-Ilink");
    assert_string_equal(templates(&result), "header a ");
    assert_string_equal(find(&result, "header")->place.file, "inc/h.h");
    assert_string_equal(find(&result, "a")->place.file, "src/a.c");
    assert_int_equal(chdir("inc"), 0);
    result = run("x86_64", NULL, "../src/a.c", "");
    assert_string_equal(find(&result, "header")->place.file, "h.h");
    assert_string_equal(find(&result, "a")->place.file, "../src/a.c");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(follows_pieces_escapes_and_splices),
        TEST(follows_raw_strings),
        TEST(follows_macros_arguments_and_stringification),
        TEST(expands_as_the_preprocessor_does),
        TEST(tells_apart_the_statements_of_one_macro),
        TEST(sees_through_a_renamed_keyword),
        TEST(follows_conditions_in_a_file_included_twice),
        TEST(places_text_from_the_command_line_at_the_statement),
        TEST(has_the_right_text_where_it_cannot_tell_the_places),
        TEST(takes_a_bom_crlf_latin1_and_spaces),
        TEST(gives_each_file_one_short_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
