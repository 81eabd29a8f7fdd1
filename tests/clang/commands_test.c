/* Compile commands: databases, flags, targets, and posing as the real compiler. */
#include "clang/fixture.h"

#include "base/file.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char plain[] = "void f(void) { asm(\"nop\"); }\n";

static void reads_both_forms_of_database(void **state)
{
    (void)state;
    put("src/a.c", "#include <h.h>\nasm(TEXT);");
    put("src/b.S", "not C");
    put("inc/h.h", "");
    put("build/flags.rsp", "-I ../inc '-DTEXT=\"from file\"'");
    put("build/compile_commands.json",
        "[{\"directory\": \".\", \"file\": \"../src/a.c\",\n"
        "  \"arguments\": [\"ccache\", \"gcc\", \"@flags.rsp\", \"-c\", \"../src/a.c\"]},\n"
        " {\"directory\": \"../src\", \"file\": \"a.c\",\n"
        "  \"command\": \"/no/such/cc -I../inc -Wp,-DTEXT=\\\\\\\"a\\\\ b\\\\\\\" a.c a.c\"},\n"
        " {\"directory\": \"..\", \"file\": \"src/b.S\", \"command\": \"gcc -c src/b.S\"}]\n");
    static const char *const locations[] = {"build", "build/compile_commands.json"};
    for (size_t i = 0; i < COUNT_OF(locations); i++) {
        Result result = run("x86_64", locations[i], "", "");
        assert_no_complaint(&result);
        assert_int_equal(result.parsed, 2);
        assert_string_equal(templates(&result), "from file a b ");
        assert_string_equal(find(&result, "a b")->place.file, "src/a.c");
    }
}

static void selects_entries_and_adds_flags(void **state)
{
    (void)state;
    put("a.c", "asm(TEXT);");
    put("b.c", "asm(\"b\");");
    put("c.c", plain);
    put("compile_commands.json",
        "[{\"directory\": \".\", \"file\": \"a.c\", \"command\": \"gcc a.c\"},\n"
        " {\"directory\": \".\", \"file\": \"b.c\", \"command\": \"gcc b.c\"}]\n");
    Result result = run("x86_64", ".", "c.c ./a.c", "-DTEXT=\"a\"");
    assert_string_equal(templates(&result), "a ");
    assert_complaint(&result, 0, FAILURE_OF_TOOL, "c.c", "no C or C++ command");
}

static void takes_the_target_from_the_command(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"i686-linux-gnu-gcc-12", "i686-linux-gnu"},
        {"distcc /opt/bin/x86_64-linux-gnu-gcc -m32", "i686-linux-gnu"},
        {"i686-linux-gnu-gcc -m64", "x86_64-linux-gnu"},
        {"x86_64-linux-gnu-gcc -mx32", "x86_64-linux-gnux32"},
        {"clang-22 -target i686-linux-gnu", "i686-linux-gnu"},
        {"clang --target=x86_64-w64-mingw32", "x86_64-w64-mingw32"},
    };
    put("a.c", "void f(long *p) { asm(\"nop\" :: \"r\"(p)); }");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Result result = run_command(cases[i][0]);
        assert_no_complaint(&result);
        assert_string_equal(find(&result, "nop")->triple, cases[i][1]);
        bool is_narrow = *cases[i][1] == 'i' || strstr(cases[i][1], "gnux32");
        assert_int_equal(value_in(&result, "nop", 0)->type.size, is_narrow ? 4 : 8);
    }
    Result result = run("x86", ".", "", "");
    assert_string_equal(find(&result, "nop")->triple, "i686-linux-gnu");
}

static void takes_the_flags_of_a_kernel_build(void **state)
{
    (void)state;
    put("a.c", "void f(void) { asm(NAME); }");
    put("first.h", "#define NAME \"nop\"\n");
    put("first.h.pch", "stale");
    Result result =
        run_command("x86_64-linux-gnu-gcc -Wp,-MMD,a.d -MD -MF b.d -nostdinc -include first.h "
                    "-std=gnu11 -Werror -Wimplicit-fallthrough=5 -mno-sse -mno-mmx -mno-80387 "
                    "-mpreferred-stack-boundary=3 -mskip-rax-setup -mcmodel=kernel "
                    "-mindirect-branch=thunk-extern -mfpmath=387 -fno-PIE -fconserve-stack "
                    "-fplugin=./none.so -Xclang -load -Xclang none.so -save-temps -O2 "
                    "--param=allow-store-data-races=0 -c -o a.o a.c");
    assert_no_complaint(&result);
    assert_string_equal(settings(find(&result, "nop"), SETTING_MACRO), "");
    assert_non_null(strstr(settings(find(&result, "nop"), SETTING_FLAG),
                           "-mfpmath=387 -fno-PIE -fconserve-stack -fplugin=./none.so -O2 "));
    static const char *const outputs[] = {"a.d", "b.d", "a.o", "a.i"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        assert_int_not_equal(access(outputs[i], F_OK), 0);
}

static void survives_flags_that_no_compiler_takes(void **state)
{
    (void)state;
    put("a.c", plain);
    Result result =
        run_command("x86_64-linux-gnu-gcc -mfpmath=both -march=future -std=c49 -mavx2 a.c");
    assert_no_complaint(&result);
    assert_non_null(strstr(settings(find(&result, "nop"), SETTING_MACRO), "__AVX2__"));
}

static void put_program(const char *path)
{
    put(path, "#!/bin/sh\necho \"$@\" >> \"$RAN\"\nexit 1\n");
    assert_int_equal(chmod(path, S_IRWXU), 0);
}

static void runs_only_a_compiler_on_the_path(void **state)
{
    (void)state;
    put("a.c", plain);
    put_program("gcc");
    put_program("bin/ccache");
    put_program("bin/tool");
    put_program("bin/gcc-wrapper");
    char *bin = realpath("bin", NULL);
    setenv("PATH", format_text(fixture_arena(), ".:%s", bin), true);
    setenv("RAN", format_text(fixture_arena(), "%s/../ran", bin), true);
    free(bin);
    static const char *const commands[] = {"./gcc", "ccache gcc", "tool", "gcc-wrapper"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Result result =
            run_command(format_text(fixture_arena(), "%s --target=x86_64-linux-gnu", commands[i]));
        assert_string_equal(templates(&result), "nop ");
        assert_int_not_equal(access("ran", F_OK), 0);
    }
    put_program("bin/i686-linux-gnu-gcc");
    run_command("i686-linux-gnu-gcc -O2 -B. -specs=x -wrapper tool -fplugin=x.so -mllvm -x -o out");
    Text ran;
    assert_null(file_read(fixture_arena(), "ran", SOURCES_SIZE_LIMIT, &ran));
    assert_string_equal(ran.start, "-O2 -xc -E -dM -v /dev/null\n");
}

static void sees_the_branches_of_the_real_compiler(void **state)
{
    (void)state;
    put("a.c", "#if defined __clang__\n"
               "asm(\"clang\");\n"
               "#elif __GNUC__ >= 6 && defined __OPTIMIZE__ && !defined __SSE2__\n"
               "asm(\"gcc\");\n"
               "#endif\n");
    Result result = run_command("i686-linux-gnu-gcc -O2 -mno-sse");
    assert_string_equal(templates(&result), "gcc ");
    result = run_command("clang-22 --target=i686-linux-gnu");
    assert_string_equal(templates(&result), "clang ");
    setenv("PATH", "/none", true);
    result = run("x86", NULL, "a.c", "-O2 -mno-sse");
    assert_string_equal(templates(&result), "gcc ");
}

static void reads_the_system_headers(void **state)
{
    (void)state;
    put("a.c",
        "#define _GNU_SOURCE\n"
        "#include <cpuid.h>\n"
        "#include <emmintrin.h>\n"
        "#include <error.h>\n"
        "#include <limits.h>\n"
        "#include <math.h>\n"
        "#include <stdatomic.h>\n"
        "#include <stdio.h>\n"
        "#include <sys/io.h>\n"
        "char path[PATH_MAX];\n"
        "int f(atomic_int *p) { return atomic_fetch_add(p, 1) + issignaling(1.0) + M_PIf128; }\n");
    put("b.cc", "#include <memory>\n#include <semaphore>\n");
    put("c.c", "#include <stdint.h>\nvoid f(int_fast16_t x) { asm(\"fast\" :: \"r\"(x)); }");
    Result result = run("x86", NULL, "a.c", "-O2 -msse2 -D_FORTIFY_SOURCE=2");
    assert_no_complaint(&result);
    assert_true(find(&result, "inb")->in_system_header);
    assert_non_null(strstr(find(&result, "cpuid")->place.file, "gcc"));
    result = run("x86_64", NULL, "b.cc", "-std=c++20");
    assert_no_complaint(&result);
    result = run("x86", NULL, "c.c", "-O2 -ffreestanding");
    assert_int_equal(value_in(&result, "fast", 0)->type.size, 4);
    assert_false(find(&result, "fast")->in_system_header);
}

static void reads_target_attributes_and_pragmas(void **state)
{
    (void)state;
    Result result =
        read_c("#define BEGIN _Pragma(\"GCC push_options\") _Pragma(\"GCC target(\\\"sha\\\")\")\n"
               "__attribute__((target(\"avx2,bmi\"))) void a(void);\n"
               "void a(void) { asm(\"inherited\"); }\n"
               "#pragma GCC push_options\n"
               "#pragma GCC target(\"avx\", \"fma\")\n"
               "__attribute__((__target__(\"no-mmx\"))) void b(void) { asm(\"both\"); }\n"
               "#pragma GCC pop_options\n"
               "BEGIN\n"
               "void c(void) { asm(\"operator\"); }\n"
               "_Pragma(\"GCC pop_options\")\n"
               "void d(void) { asm(\"none\"); }\n");
    assert_string_equal(settings(find(&result, "inherited"), SETTING_ATTRIBUTE), "avx2 bmi ");
    assert_string_equal(settings(find(&result, "both"), SETTING_ATTRIBUTE), "avx fma no-mmx ");
    assert_string_equal(settings(find(&result, "operator"), SETTING_ATTRIBUTE), "sha ");
    assert_string_equal(settings(find(&result, "none"), SETTING_ATTRIBUTE), "");
}

static void reads_a_target_from_any_declaration(void **state)
{
    (void)state;
    Result result = read_c("void f(void);\nvoid f(void) __attribute__((target(\"avx\")));\n"
                           "void f(void);\nvoid f(void) { asm(\"middle\"); }\n");
    assert_string_equal(settings(find(&result, "middle"), SETTING_ATTRIBUTE), "avx ");
}

static void reads_target_pragmas_whatever_warnings_are_off(void **state)
{
    (void)state;
    put("quiet.h", "#pragma GCC diagnostic ignored \"-Wunknown-pragmas\"\n");
    put("avx.h", "#pragma GCC target(\"avx\")\n");
    Result result =
        read_c("#include \"quiet.h\"\n_Pragma(\"GCC diagnostic ignored \\\"-Wall\\\"\")\n"
               "#include \"avx.h\"\nvoid f(void) { asm(\"quiet\"); }\n");
    assert_string_equal(settings(find(&result, "quiet"), SETTING_ATTRIBUTE), "avx ");
}

static void takes_the_language_from_the_command(void **state)
{
    (void)state;
    put("a.c", "#ifdef __cplusplus\nasm(\"c++\");\n#else\nasm(\"c\");\n#endif\n");
    static const char *const cases[][2] = {
        {"gcc", "c "}, {"g++", "c++ "}, {"gcc -x c++", "c++ "}, {"g++ -xc", "c "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Result result =
            run_command(format_text(fixture_arena(), "x86_64-linux-gnu-%s", cases[i][0]));
        assert_string_equal(templates(&result), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(reads_both_forms_of_database),
        TEST(selects_entries_and_adds_flags),
        TEST(takes_the_target_from_the_command),
        TEST(takes_the_flags_of_a_kernel_build),
        TEST(survives_flags_that_no_compiler_takes),
        TEST(runs_only_a_compiler_on_the_path),
        TEST(sees_the_branches_of_the_real_compiler),
        TEST(reads_the_system_headers),
        TEST(reads_target_attributes_and_pragmas),
        TEST(reads_a_target_from_any_declaration),
        TEST(reads_target_pragmas_whatever_warnings_are_off),
        TEST(takes_the_language_from_the_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
