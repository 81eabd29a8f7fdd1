/* x86 in its three modes and two syntaxes. */
#include "x86_samples.h"

#define GNU_AS "x86_64-linux-gnu-as"
#define INTEL ".intel_syntax noprefix"

static const Variant variants[] = {
    {"att_64", "x86_64", .assembler = GNU_AS},
    {"att_32", "x86", .assembler = GNU_AS " --32"},
    {"att_16", "x86", ".code16", .assembler = GNU_AS " --32"},
    {"intel_64", "x86_64", INTEL, GNU_AS, .compiler = "x86_64-linux-gnu-gcc", .emulator = ""},
    {"intel_32", "x86", INTEL, GNU_AS " --32", .compiler = "i686-linux-gnu-gcc", .emulator = ""},
    {"intel_16", "x86", ".code16; " INTEL, .assembler = GNU_AS " --32"},
    {0},
};

/* The comparison with Zydis covers these. */
static const Exception beyond_gnu_as[] = {
    {"movzww *|movsww *|salc", "it has no name for them"},
    {"es|ss", "it refuses these prefixes in 64-bit mode"},
    {"encodekey128|encodekey256", "it adds a 66 prefix in 16-bit mode"},
    {0},
};

const Suite x86_suite = {
    .name = "x86",
    .table = &x86_table,
    .variants = variants,
    .sample = x86_sample,
    .beyond_gnu_as = beyond_gnu_as,
};
