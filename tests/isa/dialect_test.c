/* What the platforms and dialects say about compilers, held against GCC and Clang. */
#include "commands.h"
#include "isa/extensions.h"
#include "samples.h"

#include "base/file.h"
#include "isa/dialect.h"
#include "isa/platform.h"

#include <cmocka.h>
#include <stdlib.h>

#define ARM "arm-linux-gnueabihf"

typedef struct Toolchain {
    const char *platform;
    const char *gnu_triple;
    const char *clang_triple;
    const char *plain;  /* flags for a build with few extensions */
    const char *bare;   /* and for one with only general registers */
    const char *rich;   /* and for one with every register */
    const char *adding; /* what precedes an extension's name in a flag; NULL if no one rule holds */
    const char *unknown; /* extensions for which one of the compilers has no such flag or macro */
    const char *emulator;
} Toolchain;

static const Toolchain toolchains[] = {
    {"x86_64", "x86_64-linux-gnu", "x86_64-linux-gnu", "", "-mno-sse -mno-mmx -mno-80387",
     "-mavx512bw", "-m", "3dnow avx512er avx512pf avx5124fmaps avx5124vnniw prefetchwt1",
     "qemu-x86_64"},
    {"x86", "i686-linux-gnu", "i686-linux-gnu", "-march=i686", "-march=i686 -mno-80387",
     "-mavx512bw", .emulator = "qemu-i386"},
    {"aarch64", "aarch64-linux-gnu", "aarch64-linux-gnu", "", "-mgeneral-regs-only", "",
     "-march=armv8-a+", "neon tme rdma rcpc rcpc2 pauth jscvt fcma frintts memtag mops sme",
     "qemu-aarch64"},
    {"thumb", ARM, ARM, "-mthumb -march=armv7-a -mfpu=vfpv3-d16",
     "-mthumb -mcpu=cortex-m0 -mfloat-abi=soft", "-mthumb -march=armv7-a -mfpu=neon",
     .emulator = "qemu-arm"},
    {"arm", ARM, ARM, "-marm -march=armv7-a -mfpu=vfpv3-d16",
     "-marm -march=armv7-a -mfloat-abi=soft", "-marm -march=armv7-a -mfpu=neon",
     .emulator = "qemu-arm"},
    {"riscv64", "riscv64-linux-gnu", "riscv64-linux-gnu", "-march=rv64gc",
     "-march=rv64imac -mabi=lp64", "-march=rv64gc", "-mabi=lp64 -march=rv64i_",
     "q h zmmul zfhmin zfh zfa zicond zicbom zicboz zicbop zihintpause zihintntl zawrs zacas zabha "
     "svinval",
     "qemu-riscv64"},
    {"riscv32", "riscv64-linux-gnu", "riscv32-unknown-elf", "-march=rv32gc -mabi=ilp32d",
     "-march=rv32imac -mabi=ilp32", .rich = "-march=rv32gc -mabi=ilp32d"},
};

/* One toolchain's compiler, and a source file to give it. */
typedef struct Session {
    Arena *arena;
    const char *folder;
    const Toolchain *toolchain;
    bool is_clang;
    const char *compiler;
    Target target;
    FeatureSet baseline;
    const Dialect *dialect;
    Buffer source;
} Session;

static void compile(Session *session, const char *flags, const char *action)
{
    Arena *arena = session->arena;
    assert_null(file_write(arena, format_text(arena, "%s/in.c", session->folder),
                           buffer_text(&session->source)));
    if (!run_command(arena, "cd '%s' && %s %s -O1 -Werror -Wundef %s in.c -o out", session->folder,
                     session->compiler, flags, action))
        fail_msg("%s %s failed in %s", session->compiler, flags, session->folder);
    session->source = (Buffer){.arena = arena};
}

static void with_each_compiler(void (*check)(Session *session))
{
    Arena arena = test_arena();
    const char *folder = make_folder(&arena);
    for (size_t i = 0; i < 2 * COUNT_OF(toolchains); i++) {
        const Toolchain *toolchain = &toolchains[i / 2];
        Session session = {&arena, folder, toolchain, i % 2, .source.arena = &arena};
        session.compiler =
            i % 2 ? format_text(&arena, "clang-22 --target=%s", toolchain->clang_triple)
                  : format_text(&arena, "%s-gcc", toolchain->gnu_triple);
        assert_true(target_find(&arena, toolchain->platform, &session.target));
        session.dialect = session.target.isa->dialect;
        session.dialect->generalise(&session.target, &session.baseline);
        check(&session);
    }
    remove_folder(&arena, folder);
    arena_free(&arena);
}

static void require(Session *session, const char *condition, bool is_true, const char *what)
{
    buffer_format(&session->source, "#if %s(%s)\n#error %s\n#endif\n", is_true ? "!" : "",
                  condition, what);
}

static void require_platform(Session *session, const char *name, const char *flags)
{
    for (size_t i = 0; i < PLATFORM_COUNT; i++)
        require(session, platforms[i].condition, strcmp(platforms[i].name, name) == 0,
                platforms[i].name);
    compile(session, flags, "-E");
}

static void check_platform(Session *session)
{
    static const char *const others[][2] = {
        {"x86_64", "--target=x86_64-windows-msvc"},
        {"x86", "--target=i686-windows-msvc"},
        {"aarch64", "--target=aarch64-windows-msvc"},
        {"thumb", "--target=thumbv7-windows-msvc"},
        {"aarch64", "--target=arm64-apple-darwin"},
        {"wasm32", "--target=wasm32"},
        {"", "--target=arm64ec-windows-msvc"},
        {"", "--target=arm64ec-windows-gnu"},
        {"", "--target=wasm64"},
        {"craft", "--target=msp430 -D__craft__"},
    };
    require_platform(session, session->toolchain->platform, session->toolchain->plain);
    for (size_t i = 0;
         session->is_clang && session->toolchain == toolchains && i < COUNT_OF(others); i++)
        require_platform(session, others[i][0], others[i][1]);
}

static void each_build_is_of_one_platform(void **state)
{
    (void)state;
    with_each_compiler(check_platform);
}

static bool has_word(const char *words, const char *word)
{
    for (Text rest = text_of(words); rest.length;)
        if (text_is(text_split(&rest, ' '), word))
            return true;
    return false;
}

/* The extension and all that it implies. */
static void require_extension(Session *session, Text name)
{
    const ExtensionRow *row = extension_named(session->target.isa, name);
    if (!row)
        return;
    require(session, row->condition, true, row->name);
    for (Text rest = text_of(row->implies); rest.length;)
        require_extension(session, text_split(&rest, ' '));
}

static void check_arm_extensions(Session *session)
{
    static const char *const builds[][2] = {
        {"-mcpu=cortex-m0 -mfloat-abi=soft", "mprofile"},
        {"-mcpu=cortex-m4 -mfpu=fpv4-sp-d16", "mprofile thumb2 dsp idiv fp fp16 vfpv4"},
        {"-march=armv7-r -mfpu=vfpv3-d16", "rprofile thumb2 dsp idiv fp fp.dp"},
        {"-march=armv7-a -mfpu=neon", "aprofile thumb2 dsp fp fp.dp neon simd"},
        {"-march=armv8-a+crc -mfpu=crypto-neon-fp-armv8",
         "aprofile thumb2 v8 dsp idiv crc fp fp.dp fp16 vfpv4 fpv5 neon simd crypto"},
        {"-march=armv8.1-m.main+nofp+mve -mfloat-abi=softfp",
         "mprofile thumb2 v8 dsp idiv cmse mve"},
    };
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        for (const ExtensionRow *row = session->target.isa->extensions; row->name; row++)
            require(session, row->condition, has_word(builds[i][1], row->name), row->name);
        compile(session, format_text(session->arena, "-mthumb %s", builds[i][0]), "-E");
    }
}

static void check_extensions(Session *session)
{
    enum {
        QUICK_STRIDE = 8
    };
    const Toolchain *toolchain = session->toolchain;
    const ExtensionRow *rows = session->target.isa->extensions;
    if (strcmp(toolchain->platform, "thumb") == 0)
        check_arm_extensions(session);
    for (const ExtensionRow *row = rows; toolchain->adding && row->name; row++) {
        if (has_word(toolchain->unknown, row->name) || (!is_sweep() && (row - rows) % QUICK_STRIDE))
            continue;
        require_extension(session, text_of(row->name));
        compile(session, format_text(session->arena, "%s%s", toolchain->adding, row->name), "-E");
    }
}

static void a_flag_makes_its_extensions_condition_hold(void **state)
{
    (void)state;
    with_each_compiler(check_extensions);
}

static bool is_usable(const Session *session, const View *view)
{
    const Target *target = &session->target;
    bool is_scalable = view->registers[0] == 'v' && view->registers[1]; /* no C type has its size */
    return !is_scalable && (view->size <= target->used_lanes[view->file] || !view->modifier);
}

static void add_view(Session *session, const View *view, Text constraint)
{
    unsigned lanes = session->target.used_lanes[view->file];
    unsigned size = view->type_size ? view->type_size : view->size < lanes ? view->size : lanes;
    bool is_float = view->file == session->dialect->float_file;
    const char *type = size > sizeof(double) || text_is(constraint, "y") ? "int"
                       : is_float && size == sizeof(double)              ? "double"
                       : is_float                                        ? "float"
                       : size == sizeof(double)                          ? "long long"
                       : size == 1                                       ? "char"
                                                                         : "int";
    const char *attribute =
        size > sizeof(double) || text_is(constraint, "y")
            ? format_text(session->arena, "__attribute__((vector_size(%u)))", size)
            : "";
    buffer_format(&session->source,
                  "{ %s %s v; __asm__ volatile(\"/* view %td %%%.1s0 */\" : \"=%.*s\"(v)); }\n",
                  type, attribute, view - session->dialect->views, &view->modifier,
                  TEXT_ARGUMENTS(constraint));
}

static void check_printed_view(const Session *session, Text line)
{
    const Isa *isa = session->target.isa;
    const View *view = &session->dialect->views[strtoul(text_split(&line, ' ').start, NULL, 10)];
    Register reg = {0};
    text_strip_prefix(&line, "%");
    Text name = text_split(&line, ' ');
    if (!isa->find_register(name, &reg) || reg.file != view->file || reg.size != view->size ||
        (view->is_explicit && reg.offset != view->offset))
        fail_msg("%s prints view '%s' as %.*s", session->compiler, view->names,
                 TEXT_ARGUMENTS(name));
}

static void check_views(Session *session)
{
    const Dialect *dialect = session->dialect;
    size_t unseen = 0;
    buffer_format(&session->source, "void f(void) {\n");
    for (const View *view = dialect->views; view < dialect->views + dialect->view_count; view++)
        for (Text rest = text_of(view->registers); rest.length && is_usable(session, view);
             unseen++)
            add_view(session, view, text_split(&rest, ' '));
    buffer_format(&session->source, "}\n");
    compile(session, session->toolchain->rich, session->is_clang ? "-S -fno-integrated-as" : "-S");
    for (Text rest = read_whole(session->arena, session->folder, "out"); rest.length;) {
        Text line = text_split(&rest, '\n');
        if (text_strip_prefix(&line, "\t/* view ")) {
            check_printed_view(session, line);
            unseen--;
        }
    }
    assert_int_equal(unseen, 0);
}

static void each_view_prints_its_register(void **state)
{
    (void)state;
    with_each_compiler(check_views);
}

static void add_lines(Session *session, TemplateLines lines)
{
    for (const char *const *line = session->dialect->opening; *line; line++)
        PUSH(session->arena, &lines, *line);
    EACH (const char *, line, lines) {
        buffer_add_char(&session->source, '"');
        for (const char *at = *line; *at; at++)
            buffer_format(&session->source, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
        buffer_format(&session->source, "\\n\"\n");
    }
}

static void check_clobbers(Session *session)
{
    const Target *target = &session->target;
    uint64_t may_pin;
    uint64_t reserved = session->dialect->reserved(target, &may_pin);
    const char *const builds[] = {session->toolchain->bare, session->toolchain->plain,
                                  session->toolchain->rich};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        buffer_format(&session->source, "void f(void) { __asm__ volatile(\"\" ::: \"memory\"\n");
        for (uint8_t file = 1; file < target->isa->file_count; file++) {
            EACH_BIT (number, target->allocatable.numbers[file] &
                                  ~(file == target->stack_pointer.file ? reserved : 0)) {
                Register reg = {file, .number = (uint8_t)number};
                const char *condition = session->dialect->clobber_condition(target, reg);
                buffer_format(&session->source, "#if %s\n, \"%s\"\n#endif\n",
                              condition ? condition : "1",
                              target->isa->compilers->clobber_name(target, reg));
            }
        }
        buffer_format(&session->source, "); }\n");
        compile(session, builds[i], "-c");
    }
}

static void each_build_takes_the_clobbers_that_it_is_given(void **state)
{
    (void)state;
    with_each_compiler(check_clobbers);
}

/* An assembler ties some extensions to the version of the architecture that brought them. */
static const char *version_for(const Session *session, const char *extension)
{
    if (strstr(session->compiler, ARM))
        return has_word("crc", extension) ? "-march=armv8-a" : "";
    return !session->is_clang && has_word("dotprod fp16fml sha3 sm4", extension)
               ? "-march=armv8.2-a"
               : "";
}

/* One statement a run, as an extension that has been allowed may stay so. */
static void check_allowed(Session *session, const Subject *subject, const Form *form, Map *seen)
{
    Arena *arena = session->arena;
    uint64_t seed = 1;
    Instruction instruction = {.form = form};
    Encoding encoding;
    const char *name = extension_missing(session->target.isa, &instruction, &session->baseline);
    TemplateLines lines = {0};
    TemplateLines after = {0};
    if (!name || map_find(seen, text_of(name)))
        return;
    session->dialect->allow_extension(arena, &session->target, name, &lines, &after);
    if (!lines.count || form->flow ||
        !sample_form(arena, subject, form, &seed, &instruction, &encoding))
        return;
    *map_slot(arena, seen, text_of(name)) = seen;
    PUSH(arena, &lines, printed(arena, subject->isa, &subject->mode, &instruction));
    APPEND(arena, &lines, after);
    buffer_format(&session->source, "void f(void) { __asm__ volatile(\n");
    add_lines(session, lines);
    buffer_format(&session->source, ":); }\n");
    compile(session,
            format_text(arena, "%s %s", session->toolchain->plain, version_for(session, name)),
            "-c");
}

static void check_allowing(Session *session)
{
    const Target *target = &session->target;
    const Variant variant = {0};
    Map seen = {0};
    for (const Suite *const *suite = suites; *suite; suite++) {
        Subject subject = {*suite, &variant, target->isa, .mode = target->mode};
        for (size_t i = 0; (*suite)->table == target->isa->table && i < (*suite)->table->form_count;
             i++)
            check_allowed(session, &subject, &(*suite)->table->forms[i], &seen);
    }
}

static void an_allowed_extension_assembles_in_a_plain_build(void **state)
{
    (void)state;
    with_each_compiler(check_allowing);
}

/* The stack pointer inside a guard, and a reserved register after one in which it is overwritten.
 */
static void add_guard(Session *session, int64_t call_depth)
{
    Arena *arena = session->arena;
    const Target *target = &session->target;
    const Dialect *dialect = session->dialect;
    const char *prefix = dialect->quoted_syntax ? "%%" : "";
    const char *stack =
        format_text(arena, "%s%s", prefix, target->isa->register_name(target->stack_pointer));
    const char *frame =
        format_text(arena, "%s%s", prefix, target->isa->register_name(target->frame_pointer));
    uint64_t may_pin;
    Guard guard = {true, dialect->reserved(target, &may_pin), "%[copy]", call_depth};
    guard.saved &= ~may_pin;
    TemplateLines lines = {0};
    dialect->move(arena, target, "%[before]", frame, &lines);
    dialect->enter(arena, target, &guard, &lines);
    dialect->move(arena, target, "%[inside]", stack, &lines);
    dialect->move(arena, target, frame, stack, &lines);
    dialect->leave(arena, target, &guard, &lines);
    dialect->move(arena, target, "%[copy]", frame, &lines);
    buffer_format(&session->source, "__asm__ volatile(\n");
    add_lines(session, lines);
    buffer_format(
        &session->source,
        ": [before] \"=&r\"(before), [inside] \"=&r\"(inside), [copy] \"=&r\"(copy) :: \"cc\");\n"
        "wrong |= before != copy || (inside - %d) %% __BIGGEST_ALIGNMENT__;\n",
        (int)call_depth);
}

static void check_guard(Session *session)
{
    const Toolchain *toolchain = session->toolchain;
    buffer_format(&session->source,
                  "int main(void) { unsigned long before, inside, copy; int wrong = 0;\n");
    add_guard(session, 0);
    add_guard(session, session->target.pointer_size);
    buffer_format(&session->source, "return wrong; }\n");
    compile(session, toolchain->plain,
            toolchain->emulator ? "-fno-omit-frame-pointer -static" : "-c");
    if (toolchain->emulator)
        assert_true(
            run_command(session->arena, "%s '%s/out'", toolchain->emulator, session->folder));
}

static void a_guard_aligns_the_stack_and_restores_registers(void **state)
{
    (void)state;
    with_each_compiler(check_guard);
}

static void check_escaping(Session *session)
{
    Buffer line = {.arena = session->arena};
    TemplateLines lines = {0};
    template_add_escaped(&session->target, text_of(".ascii \"<%0 $1 {a|b} |>\""), &line);
    PUSH(session->arena, &lines, buffer_text(&line).start);
    buffer_format(&session->source, "void f(void) { __asm__ volatile(\n");
    add_lines(session, lines);
    buffer_format(&session->source, ":); }\n");
    compile(session, session->toolchain->plain, "-c");
    assert_true(
        run_command(session->arena, "grep -qF '<%%0 $1 {a|b} |>' '%s/out'", session->folder));
}

static void escaped_text_reaches_the_assembler_unchanged(void **state)
{
    (void)state;
    with_each_compiler(check_escaping);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_build_is_of_one_platform),
        cmocka_unit_test(a_flag_makes_its_extensions_condition_hold),
        cmocka_unit_test(escaped_text_reaches_the_assembler_unchanged),
        cmocka_unit_test(each_view_prints_its_register),
        cmocka_unit_test(each_build_takes_the_clobbers_that_it_is_given),
        cmocka_unit_test(an_allowed_extension_assembles_in_a_plain_build),
        cmocka_unit_test(a_guard_aligns_the_stack_and_restores_registers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
