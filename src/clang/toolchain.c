/* Code chooses its asm by macros such as __GNUC__ and __clang__, so libclang gets the real
 * compiler's macros on top of its own, and the real compiler's header directories. Only the headers
 * that belong to the compiler itself stay Clang's, as GCC's call built-ins that Clang lacks. */
#include "clang/toolchain.h"

#include "clang/libclang.h"
#include "clang/own_headers.h"

#include <stdlib.h>
#include <unistd.h>

/* For when there is no GCC to ask. */
#define ASSUMED_GCC_VERSION "12.2.0"

/* Macros of Clang's that GCC does not have, or has only under flags that Clang sees otherwise. */
static const char clang_macros[] =
    "__clang__ __clang_major__ __clang_minor__ __clang_patchlevel__ __clang_version__ __llvm__";
static const char default_macros[] = "__PIC__ __pic__ __PIE__ __pie__ __GCC_ASM_FLAG_OUTPUTS__";

/* These describe parts of the language, which only libclang can speak for. */
static const char language_macros[] =
    "__cpp_* __STDC__=* __STDC_VERSION__=* __cplusplus=* __STDCPP_* __has_* __FLT16_* __BFLT16_* "
    "__FLT_* __DBL_* __LDBL_* __DEC*";

/* Clang can read GCC's own copies of these, which hold other asm, limits and types than its own. */
static const char *const portable_headers[] = {"cpuid.h", "limits.h", "stdint.h"};

/* Clang's <stdatomic.h> hands over to any that comes after it, and cannot read GCC's. */
static const char back_to_clang_atomics[] = "#undef __CLANG_STDATOMIC_H\n"
                                            "#pragma push_macro(\"__STDC_HOSTED__\")\n"
                                            "#undef __STDC_HOSTED__\n"
                                            "#include <stdatomic.h>\n"
                                            "#pragma pop_macro(\"__STDC_HOSTED__\")\n";

/* What headers expect of a GCC, in terms that Clang has. */
static const char *const gcc_builtins[] = {
    "-D__builtin_va_arg_pack()=0",
    "-D__builtin_va_arg_pack_len()=0",
    "-D__builtin_has_attribute(...)=0",
    "-D__float80=long double",
};
static const char *const gcc_float_types[] = {
    "-D_Float32=float",
    "-D_Float64=double",
    "-D_Float32x=double",
    "-D_Float64x=long double",
};

enum {
    FIRST_GCC_WITH_CXX_FLOAT_TYPES = 13,
    MOST_INQUIRIES = 8, /* at a time */
};

/* A toolchain whose compiler may not have answered yet. */
typedef struct Inquiry {
    Toolchain *toolchain;
    Command command;
    bool is_own_target;
    CompilerRun run;
    const char *fallback; /* the compiler to ask, with these flags, if that one fails */
    Words flags;
} Inquiry;

/* The least value of __STDC_VERSION__ or __cplusplus for each standard. */
static const struct {
    Language language;
    long version;
    const char *flag;
} standards[] = {
    {LANGUAGE_C, 202000, "-std=gnu23"},     {LANGUAGE_C, 201710, "-std=gnu17"},
    {LANGUAGE_C, 201112, "-std=gnu11"},     {LANGUAGE_C, 0, "-std=gnu89"},
    {LANGUAGE_CXX, 202002, "-std=gnu++20"}, {LANGUAGE_CXX, 201703, "-std=gnu++17"},
    {LANGUAGE_CXX, 201402, "-std=gnu++14"}, {LANGUAGE_CXX, 0, "-std=gnu++98"},
};

const char *unknown_target(Arena *arena, const char *name)
{
    return format_text(arena, "unknown target '%s'; the targets are %s", name, target_names(arena));
}

static bool find_command_target(Arena *arena, const Command *command, Target *target)
{
    if (!target_find(arena, command->target, target))
        return false;
    const Compilers *compilers = target->isa->compilers;
    const char *triple = command->width && compilers->triple_with
                             ? compilers->triple_with(arena, target, command->width)
                             : NULL;
    return !triple || target_find(arena, triple, target);
}

static bool is_clang(const Command *command)
{
    return command->is_cl || (command->compiler && strstr(command->compiler, "clang"));
}

/* The command's own compiler is asked if it builds for the target, else the target's GCC. */
static void ask_compiler(Arena *arena, Inquiry *inquiry)
{
    const Command *command = &inquiry->command;
    const Toolchain *toolchain = inquiry->toolchain;
    Words *flags = &inquiry->flags;
    words_add(arena, flags, &toolchain->dialect);
    PUSH(arena, flags, command->language == LANGUAGE_CXX ? "-xc++" : "-xc");
    const char *triple = toolchain->target.triple;
    if (is_clang(command)) {
        PUSH(arena, flags, format_text(arena, "--target=%s", triple));
        inquiry->run = compiler_ask(arena, command->compiler, flags);
        return;
    }
    const char *cross = toolchain->target.compiler ? toolchain->target.compiler
                                                   : format_text(arena, "%s-gcc", triple);
    if (!inquiry->is_own_target) {
        inquiry->run = compiler_ask(arena, cross, flags);
        return;
    }
    const char *own = command->compiler ? command->compiler : command->target ? cross : "gcc";
    /* A GCC with no prefix builds for the host, whatever --target the command gives it. */
    if (command->target && !strstr(own, command->target))
        own = cross;
    Words own_flags = {0};
    words_add(arena, &own_flags, flags);
    if (command->width)
        PUSH(arena, &own_flags, command->width);
    inquiry->run = compiler_ask(arena, own, &own_flags);
    inquiry->fallback = strcmp(own, cross) != 0 ? cross : NULL;
}

static bool hear_compiler(Arena *arena, const Inquiry *inquiry)
{
    CompilerFacts *facts = &inquiry->toolchain->facts;
    return compiler_hear(arena, inquiry->run, facts) ||
           (inquiry->fallback &&
            compiler_hear(arena, compiler_ask(arena, inquiry->fallback, &inquiry->flags), facts));
}

static long macro_number(const Toolchain *toolchain, const char *name)
{
    const char *value = map_find(&toolchain->facts.macros, text_of(name));
    return value ? strtol(value, NULL, 10) : 0;
}

static void undefine(Arena *arena, Toolchain *toolchain, const char *names)
{
    for (Text rest = text_of(names); rest.length;) {
        Text name = text_split(&rest, ' ');
        PUSH(arena, &toolchain->macros, format_text(arena, "-U%.*s", TEXT_ARGUMENTS(name)));
    }
}

static void pose_as_gcc(Arena *arena, Language language, Toolchain *toolchain)
{
    PUSH(arena, &toolchain->base, "-fgnuc-version=" ASSUMED_GCC_VERSION);
    undefine(arena, toolchain, clang_macros);
    for (size_t i = 0; i < COUNT_OF(gcc_builtins); i++)
        PUSH(arena, &toolchain->macros, gcc_builtins[i]);
    /* Clang's <stddef.h> would otherwise redefine the type for code that is given _MSC_VER. */
    if (language == LANGUAGE_CXX)
        PUSH(arena, &toolchain->macros, "-D_WCHAR_T");
    if (language == LANGUAGE_CXX &&
        macro_number(toolchain, "__GNUC__") < FIRST_GCC_WITH_CXX_FLOAT_TYPES)
        return;
    for (size_t i = 0; i < COUNT_OF(gcc_float_types); i++)
        PUSH(arena, &toolchain->macros, gcc_float_types[i]);
    PUSH(arena, &toolchain->macros,
         macro_number(toolchain, "__SIZEOF_FLOAT128__") ? "-D_Float128=__float128"
                                                        : "-D_Float128=long double");
}

static void copy_macros(Arena *arena, Toolchain *toolchain)
{
    undefine(arena, toolchain, default_macros);
    for (const char *const *name = toolchain->target.isa->compilers->macros; *name; name++) {
        if (map_find(&toolchain->facts.macros, text_of(*name)))
            PUSH(arena, &toolchain->features, *name);
        else
            undefine(arena, toolchain, *name);
    }
    EACH (const char *, definition, toolchain->facts.definitions)
        if (!word_matches(text_of(*definition), language_macros))
            PUSH(arena, &toolchain->macros, format_text(arena, "-D%s", *definition));
}

/* It comes before the command's flags, so a -std among them wins. */
static void copy_standard(Arena *arena, Language language, Toolchain *toolchain)
{
    long version =
        macro_number(toolchain, language == LANGUAGE_C ? "__STDC_VERSION__" : "__cplusplus");
    size_t i = 0;
    while (standards[i].language != language || standards[i].version > version)
        i++;
    PUSH(arena, &toolchain->base, standards[i].flag);
}

static bool has_header(Arena *arena, const char *directory, const char *name)
{
    return access(path_join(arena, directory, name), F_OK) == 0;
}

static void add_overlays(Arena *arena, const char *gcc_directory, Toolchain *toolchain)
{
    for (size_t i = 0; i < COUNT_OF(portable_headers); i++) {
        const char *name = portable_headers[i];
        if (has_header(arena, gcc_directory, name))
            PUSH(arena, &toolchain->overlays,
                 (Overlay){format_text(arena, "%s/include/%s", libclang_resources(), name),
                           format_text(arena, "#include_next <%s>\n", name)});
    }
    PUSH(arena, &toolchain->overlays,
         (Overlay){path_join(arena, gcc_directory, "stdatomic.h"), back_to_clang_atomics});
}

static void copy_directories(Arena *arena, Toolchain *toolchain)
{
    bool has_own_headers = false;
    PUSH(arena, &toolchain->headers, "-nostdinc");
    /* This spares libclang a search for GCC before each file. */
    PUSH(arena, &toolchain->headers, "--gcc-toolchain=/dev/null");
    EACH (const char *, directory, toolchain->facts.directories) {
        if (!has_own_headers && has_header(arena, *directory, "stdarg.h")) {
            has_own_headers = true;
            PUSH(arena, &toolchain->headers,
                 format_text(arena, "-isystem%s/include", libclang_resources()));
            if (!toolchain->is_gcc)
                continue;
            add_overlays(arena, *directory, toolchain);
        }
        PUSH(arena, &toolchain->headers, format_text(arena, "-isystem%s", *directory));
    }
}

/* `inlay cc` supplies this header to a command that lacks it, so such a command must parse. Its own
 * directory may hold the host's headers too, so it is reached through one that holds none. */
static void offer_jit_header(Arena *arena, Toolchain *toolchain)
{
    const char *own = own_headers_directory(arena);
    if (!own)
        return;
    PUSH(arena, &toolchain->headers, format_text(arena, "-idirafter%s", libclang_resources()));
    PUSH(arena, &toolchain->overlays,
         (Overlay){path_join(arena, libclang_resources(), JIT_HEADER),
                   format_text(arena, "#include \"%s/" JIT_HEADER "\"\n", own)});
}

static void finish_oldest(Toolchains *toolchains)
{
    Arena *arena = toolchains->arena;
    const Inquiry *inquiry = &toolchains->inquiries.items[toolchains->finished_count++];
    Toolchain *toolchain = inquiry->toolchain;
    if (toolchains->facts)
        toolchain->facts = *toolchains->facts;
    toolchain->was_asked = toolchains->facts || hear_compiler(arena, inquiry);
    if (toolchain->was_asked)
        toolchain->is_gcc = !macro_number(toolchain, "__clang__");
    if (toolchain->is_gcc)
        pose_as_gcc(arena, inquiry->command.language, toolchain);
    if (toolchain->was_asked) {
        copy_standard(arena, inquiry->command.language, toolchain);
        copy_macros(arena, toolchain);
        copy_directories(arena, toolchain);
    }
    offer_jit_header(arena, toolchain);
}

static void ask_ahead(Toolchains *toolchains)
{
    while (toolchains->asked_count < toolchains->inquiries.count &&
           toolchains->asked_count < toolchains->finished_count + MOST_INQUIRIES) {
        Inquiry *inquiry = &toolchains->inquiries.items[toolchains->asked_count++];
        if (!toolchains->facts && !inquiry->command.is_cl)
            ask_compiler(toolchains->arena, inquiry);
    }
}

const char *toolchains_prepare(Toolchains *toolchains)
{
    ask_ahead(toolchains);
    /* The compilers are at work meanwhile. */
    const char *problem = libclang_load(toolchains->arena);
    while (toolchains->finished_count < toolchains->inquiries.count) {
        finish_oldest(toolchains);
        ask_ahead(toolchains);
    }
    return problem;
}

static Toolchain *start_toolchain(Toolchains *toolchains, const Command *command, Target target,
                                  bool is_own_target)
{
    Arena *arena = toolchains->arena;
    Toolchain *toolchain = NEW(arena, Toolchain);
    toolchain->target = target;
    toolchain->is_gcc = !is_clang(command);
    /* A command that builds for the target has its compiler's defaults. */
    for (Text rest =
             text_of(target.flags && !(is_own_target && command->compiler) ? target.flags : "");
         rest.length;)
        PUSH(arena, &toolchain->dialect, text_copy(arena, text_split(&rest, ' ')));
    words_add(arena, &toolchain->dialect, &command->dialect);
    PUSH(arena, &toolchain->base, command->language == LANGUAGE_CXX ? "-xc++" : "-xc");
    PUSH(arena, &toolchain->base, format_text(arena, "--target=%s", target.triple));
    PUSH(arena, &toolchain->base, format_text(arena, "-resource-dir=%s", libclang_resources()));
    PUSH(arena, &toolchains->inquiries,
         (Inquiry){toolchain, *command, .is_own_target = is_own_target});
    return toolchain;
}

static Text toolchain_key(Arena *arena, const Command *command)
{
    const char *names[] = {command->compiler, command->target, command->width};
    Buffer key = {.arena = arena};
    buffer_format(&key, "%d %d\n", command->language, command->is_cl);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        buffer_format(&key, "%s\n", names[i] ? names[i] : "");
    EACH (const char *, flag, command->dialect)
        buffer_format(&key, "%s\n", *flag);
    return buffer_text(&key);
}

Toolchain *toolchain_for(Toolchains *toolchains, const Command *command, const char **problem)
{
    Arena *arena = toolchains->arena;
    void **slot = map_slot(arena, &toolchains->known, toolchain_key(arena, command));
    if (*slot)
        return *slot;
    Target target;
    bool is_own_target = find_command_target(arena, command, &target);
    Target chosen;
    if (toolchains->target && target_find(arena, toolchains->target, &chosen)) {
        is_own_target = is_own_target && chosen.pointer_size == target.pointer_size;
        /* A compiler's name may tell more than its macros do, such as that it has no system. */
        if (!(is_own_target && toolchains->facts && command->target && chosen.isa == target.isa)) {
            is_own_target = is_own_target && strcmp(chosen.name, target.name) == 0 &&
                            chosen.system == target.system;
            target = chosen;
        }
    } else if (!is_own_target) {
        *problem = unknown_target(arena, command->target ? command->target : "host");
        return NULL;
    }
    return *slot = start_toolchain(toolchains, command, target, is_own_target);
}
