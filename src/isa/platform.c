/* The platforms of inlay's language. Arm64EC defines the macros of x86-64, runs AArch64 code and
 * forbids some of its registers, so it is neither. */
#include "isa/platform.h"

#include "base/spelling.h"
#include "isa/extensions.h"

const Platform platforms[PLATFORM_COUNT] = {
    {"x86_64",
     "((defined(__x86_64__) || defined(_M_X64)) && !defined(__arm64ec__) && !defined(_M_ARM64EC))",
     LINES_ALL, true},
    {"x86", "(defined(__i386__) || defined(_M_IX86))", LINES_ALL, false},
    {"aarch64", "(defined(__aarch64__) || defined(_M_ARM64))", LINES_ALL, true},
    {"thumb", "(defined(__thumb__) || defined(_M_ARMT))", LINES_ALL, true},
    {"arm", "(defined(__arm__) && !defined(__thumb__))", LINES_ALL, false},
    {"riscv64", "(defined(__riscv) && __riscv_xlen == 64)", LINES_ALL, true},
    {"riscv32", "(defined(__riscv) && __riscv_xlen == 32)", LINES_ALL, true},
    {"wasm32", "defined(__wasm32__)", LINES_NONE, true},
    {"craft", "defined(__craft__)", LINES_QUOTED, false},
};

const Platform *platform_named(Text name)
{
    for (size_t i = 0; i < PLATFORM_COUNT; i++)
        if (text_is(name, platforms[i].name))
            return &platforms[i];
    return NULL;
}

const Platform *platform_find(Arena *arena, const char *name)
{
    Target target;
    if (target_find(arena, name, &target))
        return platform_named(text_of(target.name));
    Text rest = text_of(name ? name : "");
    const Platform *platform = platform_named(text_split(&rest, '-'));
    return platform && platform->lines != LINES_ALL ? platform : NULL;
}

bool platform_extension(Arena *arena, const Platform *platform, Text name, Extension *extension,
                        const char **nearest)
{
    Target target;
    *nearest = "";
    if (!target_find(arena, platform->name, &target))
        return false;
    const ExtensionRow *row = extension_named(target.isa, name);
    if (row) {
        *extension = (Extension){.name = row->name, .condition = row->condition};
        extensions_add(target.isa, row->name, &extension->features);
        return true;
    }
    Suggestion suggestion = {.written = name};
    for (row = target.isa->extensions; row->name; row++)
        suggestion_offer(&suggestion, row->name);
    *nearest = suggestion_phrase(arena, &suggestion);
    return false;
}
