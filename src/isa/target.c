/* Finds a target by name. Each instruction set recognises its own architectures. */
#include "isa/target.h"

#include "isa/aarch64/aarch64.h"
#include "isa/arm/arm.h"
#include "isa/compilers.h"
#include "isa/riscv/riscv.h"
#include "isa/x86/x86.h"

const Isa *const instruction_sets[INSTRUCTION_SET_COUNT] = {&x86_isa, &aarch64_isa, &arm_isa,
                                                            &riscv_isa};

#ifdef __x86_64__
#define HOST "x86_64"
#elif defined(__i386__)
#define HOST "x86"
#elif defined(__aarch64__)
#define HOST "aarch64"
#elif defined(__riscv) && __riscv_xlen == 64
#define HOST "riscv64"
#else
#define HOST "unknown"
#endif

static const struct {
    const char *prefix;
    System system;
} system_names[] = {
    {"linux", SYSTEM_LINUX},   {"android", SYSTEM_LINUX}, {"windows", SYSTEM_WINDOWS},
    {"mingw", SYSTEM_WINDOWS}, {"win32", SYSTEM_WINDOWS}, {"cygwin", SYSTEM_WINDOWS},
    {"uefi", SYSTEM_WINDOWS},  {"darwin", SYSTEM_DARWIN}, {"macos", SYSTEM_DARWIN},
    {"ios", SYSTEM_DARWIN},    {"freebsd", SYSTEM_BSD},   {"netbsd", SYSTEM_BSD},
    {"openbsd", SYSTEM_BSD},   {"dragonfly", SYSTEM_BSD}, {"none", SYSTEM_NONE},
    {"elf", SYSTEM_NONE},      {"eabi", SYSTEM_NONE},
};

/* A triple may name more than one (`arm-none-linux-gnueabi`), so the list's order decides. */
static bool find_system(Text parts, System *system)
{
    for (size_t i = 0; i < COUNT_OF(system_names); i++) {
        for (Text rest = parts; rest.length;) {
            Text part = text_split(&rest, '-');
            if (text_strip_prefix(&part, system_names[i].prefix)) {
                *system = system_names[i].system;
                return true;
            }
        }
    }
    return false;
}

bool target_find(Arena *arena, const char *name, Target *target)
{
    name = name ? name : HOST;
    Text rest = text_of(name);
    /* A triple becomes part of a compiler's name, of flags and of comments. */
    if (!text_is_plain(rest, "-_.+"))
        return false;
    Text architecture = text_split(&rest, '-');
    System system = SYSTEM_LINUX;
    if (strchr(name, '-') && !find_system(rest, &system))
        return false;
    for (size_t i = 0; i < COUNT_OF(instruction_sets); i++) {
        *target = (Target){.isa = instruction_sets[i], .system = system};
        const Compilers *compilers = target->isa->compilers;
        if (!compilers->find_target(architecture, rest, target))
            continue;
        if (compilers->flags_for)
            target->flags = compilers->flags_for(arena, target, architecture);
        /* The instruction set gave its triple for Linux. Clang does not know every bare name. */
        Text linux_triple = text_of(target->triple);
        if (text_is(architecture, target->name) || compilers->flags_for)
            architecture = text_split(&linux_triple, '-');
        if (rest.length)
            target->triple =
                format_text(arena, "%.*s-%.*s", TEXT_ARGUMENTS(architecture), TEXT_ARGUMENTS(rest));
        return true;
    }
    return false;
}

const char *target_names(Arena *arena)
{
    Buffer names = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(instruction_sets); i++)
        for (const char *const *name = instruction_sets[i]->compilers->target_names; *name; name++)
            buffer_format(&names, "%s%s", names.bytes.count ? ", " : "", *name);
    return buffer_text(&names).start;
}

const char *target_complaint(Arena *arena, const char *name)
{
    if (!name)
        return format_text(arena, "inlay has no table for this machine; choose a target from %s",
                           target_names(arena));
    return format_text(arena,
                       "unknown target '%s'; the targets are %s, or a triple for one of them", name,
                       target_names(arena));
}

bool target_set_syntax(Target *target, const char *name)
{
    for (uint8_t i = 0; target->isa->syntaxes[i]; i++) {
        if (strcmp(target->isa->syntaxes[i], name) == 0) {
            target->mode.syntax = i;
            return true;
        }
    }
    return false;
}

static void reserve_register(Target *target, Text name)
{
    Choice choice;
    CType word = {.size = target->pointer_size};
    if (target->isa->compilers->named_register(target, name, word, &choice))
        target->fixed.numbers[choice.file] |= choice.numbers;
}

void target_configure(Target *target, const Setting *settings, size_t count)
{
    target->isa->compilers->configure(target, settings, count);
    for (size_t i = 0; i < count; i++) {
        Text flag = text_of(settings[i].text);
        if (settings[i].kind == SETTING_FLAG && text_strip_prefix(&flag, "-ffixed-"))
            reserve_register(target, flag);
    }
    for (size_t file = 0; file < MAX_REGISTER_FILES; file++)
        target->allocatable.numbers[file] &= ~target->fixed.numbers[file];
}
