/* Bad input gets one clear message, and the other files are still read. */
#include "clang/fixture.h"

#include <stdlib.h>

static const char good[] = "asm(\"good\");\n";

static void goes_on_after_each_kind_of_bad_file(void **state)
{
    (void)state;
    put("folder.c/x", "");
    put("a.S", "nop");
    put("junk.c", "\177ELF\2\1\1 \3\4\5 \377\376{{{");
    put("crash.c", "#pragma clang __debug crash\n");
    put("good.c", good);
    Result result = run("x86_64", NULL, "none.c folder.c a.S crash.c crash.c junk.c good.c", "");
    assert_int_equal(result.complaints.count, 6);
    assert_complaint(&result, 0, FAILURE_OF_TOOL, "none.c", "No such file");
    assert_complaint(&result, 1, FAILURE_OF_TOOL, "folder.c", "Is a directory");
    assert_complaint(&result, 2, FAILURE_OF_TOOL, "a.S", "not a C or C++ file");
    assert_complaint(&result, 3, FAILURE_OF_TOOL, "crash.c", "crashed");
    assert_complaint(&result, 4, FAILURE_OF_TOOL, "crash.c", "crashed");
    assert_complaint(&result, 5, FAILURE_OF_INPUT, "junk.c", "binary");
    assert_string_equal(templates(&result), "good ");
    assert_int_equal(result.parsed, 1);
}

static void reports_only_the_first_errors(void **state)
{
    (void)state;
    put("a.c", "int x = a + b + c + d + e + f + g + h;\n");
    Result result = run("x86_64", NULL, "a.c", "");
    assert_int_equal(result.complaints.count, 6);
    assert_complaint(&result, 5, FAILURE_OF_INPUT, "a.c", "further errors in this file: 3");
    put("a.c", "#include \"none.h\"\nthing x;\nasm(\"good\");");
    result = run("x86_64", NULL, "a.c", "");
    assert_int_equal(result.complaints.count, 1);
    assert_complaint(&result, 0, FAILURE_OF_INPUT, "a.c", "'none.h' file not found");
    assert_string_equal(templates(&result), "good ");
}

static void reports_a_file_that_stops_short(void **state)
{
    (void)state;
    static const char *const sources[] = {"void f(void) { asm(\"nop\" :",
                                          "void f(void) { asm(\"nop",
                                          "#if 1\n",
                                          "/* open",
                                          "#define M(x) asm(x)\nvoid f(void) { M(\"a\"",
                                          "void f(void) { asm(); }",
                                          "void f(void) { asm(1); }"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        put("a.c", sources[i]);
        Result result = run("x86_64", NULL, "a.c", "");
        assert_complaint(&result, 0, FAILURE_OF_INPUT, "a.c", "");
    }
}

static void names_an_unknown_target(void **state)
{
    (void)state;
    put("a.c", good);
    Result result = run("vax", NULL, "a.c", "");
    assert_complaint(&result, 0, FAILURE_OF_TOOL, "",
                     "unknown target 'vax'; the targets are x86_64");
    result = run_command("s390x-linux-gnu-gcc a.c");
    assert_complaint(&result, 0, FAILURE_OF_TOOL, "a.c", "unknown target 's390x-linux-gnu'");
    assert_int_equal(result.parsed, 0);
}

static void places_the_fault_in_a_database(void **state)
{
    (void)state;
    Result result = run(NULL, ".", "", "");
    assert_complaint(&result, 0, FAILURE_OF_TOOL, "compile_commands.json", "No such file");
    put("compile_commands.json", "[\n  {\"file\" 1}]");
    result = run(NULL, ".", "", "");
    assert_complaint(&result, 0, FAILURE_OF_TOOL, "compile_commands.json", "not JSON");
    assert_int_equal(result.complaints.items[0].place.line, 2);
    assert_int_equal(result.complaints.items[0].place.column, 11);
    put("compile_commands.json", "{}");
    result = run(NULL, ".", "", "");
    assert_complaint(&result, 0, FAILURE_OF_TOOL, "compile_commands.json", "not a list");
}

static void goes_on_after_a_bad_entry(void **state)
{
    (void)state;
    put("a.c", good);
    put("loop.rsp", "@loop.rsp");
    put("compile_commands.json",
        "[7, {\"directory\": \".\", \"file\": \"a.c\"},\n"
        " {\"directory\": \".\", \"file\": \"a.c\", \"command\": \"gcc 'open\"},\n"
        " {\"directory\": \".\", \"file\": \"a.c\", \"command\": \"gcc @loop.rsp\"},\n"
        " {\"directory\": \".\", \"file\": \"a.c\", \"command\": \"gcc -I\"}]\n");
    Result result = run("x86_64", ".", "", "");
    assert_int_equal(result.complaints.count, 4);
    assert_complaint(&result, 0, FAILURE_OF_TOOL, "compile_commands.json",
                     "entry 1 has no \"file\"");
    assert_complaint(&result, 1, FAILURE_OF_TOOL, "compile_commands.json", "entry 2 has no");
    assert_complaint(&result, 2, FAILURE_OF_TOOL, "compile_commands.json", "quote");
    assert_complaint(&result, 3, FAILURE_OF_TOOL, "a.c", "too many response files");
    assert_string_equal(templates(&result), "good ");
}

static void says_when_libclang_is_missing(void **state)
{
    (void)state;
    put("a.c", good);
    setenv("INLAY_LIBCLANG", "./none.so", true);
    Result result = run("x86_64", NULL, "a.c", "");
    unsetenv("INLAY_LIBCLANG");
    assert_complaint(&result, 0, FAILURE_OF_TOOL, "", "install libclang 22");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(goes_on_after_each_kind_of_bad_file), TEST(reports_only_the_first_errors),
        TEST(reports_a_file_that_stops_short),     TEST(names_an_unknown_target),
        TEST(places_the_fault_in_a_database),      TEST(goes_on_after_a_bad_entry),
        TEST(says_when_libclang_is_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
