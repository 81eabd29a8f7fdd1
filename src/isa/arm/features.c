/* Which features each architecture, processor, floating-point unit and extension has, by the names
 * that triples and the assembler's directives give them. */
#include "isa/arm/forms.h"

#define HAS(name) (1 << ARM_FEATURE_##name)

enum {
    THUMB2 = HAS(THUMB2) | HAS(BASELINE),
    V6_M = HAS(MICROCONTROLLER),
    V7_M = V6_M | THUMB2 | HAS(IDIV),
    V8_M = V6_M | HAS(BASELINE) | HAS(IDIV) | HAS(V8) | HAS(CMSE),
    V6 = HAS(APPLICATION) | HAS(DSP) | HAS(SEC),
    V7_A = V6 | THUMB2,
    V7_VE = V7_A | HAS(IDIV) | HAS(MP) | HAS(VIRT),
    V8_A = V7_VE | HAS(V8),

    VFP2 = HAS(VFP) | HAS(DOUBLE),
    VFP4_SINGLE = HAS(VFP) | HAS(FP16) | HAS(VFPV4),
    NEON = VFP2 | HAS(D32) | HAS(NEON),
    UNITS = NEON | VFP4_SINGLE | HAS(FPV5) | HAS(CRYPTO),
};

/* `prefixes` are how names start, with blanks between. In each list the first match wins. */
typedef struct Named {
    const char *prefixes;
    uint64_t features;
} Named;

/* After `arm` or `thumb`. */
static const Named architectures[] = {
    {"v6m v6-m v6sm v6s-m", V6_M},
    {"v7m v7-m", V7_M},
    {"v7em v7e-m", V7_M | HAS(DSP)},
    {"v8m.base v8-m.base", V8_M},
    {"v8m.main v8-m.main v8.1m.main v8.1-m.main", V8_M | THUMB2},
    {"v8 v9", V8_A},
    {"v7ve v7s v7k", V7_VE},
    {"v7r v7-r", V7_A | HAS(IDIV)},
    {"v7 v6t2 v6kt2 v6zt2 v6zkt2", V7_A},
    {"v4 v5 v6", V6},
    {0},
};

static const Named processors[] = {
    {"cortex-m23", V8_M},
    {"cortex-m33 cortex-m35 cortex-m5 cortex-m85", V8_M | THUMB2 | HAS(DSP)},
    {"cortex-m0 cortex-m1", V6_M},
    {"cortex-m3", V7_M},
    {"cortex-m4 cortex-m7", V7_M | HAS(DSP)},
    {"cortex-a3 cortex-a53 cortex-a55 cortex-a57 cortex-a72 cortex-a73 cortex-a75 cortex-a76",
     V8_A | HAS(CRC)},
    {"cortex-a7 cortex-a1 generic", V7_VE},
    {"cortex-a5 cortex-a9", V7_A | HAS(MP)},
    {"cortex-a8 arm1156", V7_A},
    {"cortex-r", V7_A | HAS(IDIV)},
    {"arm7 arm9 arm10 arm11 mpcore xscale", V6},
    {0},
};

static const Named units[] = {
    {"softvfp", 0},
    {"crypto-neon-fp-armv8", UNITS},
    {"neon-fp-armv8", UNITS & ~HAS(CRYPTO)},
    {"neon-vfpv4", NEON | VFP4_SINGLE},
    {"neon-fp16", NEON | HAS(FP16)},
    {"neon", NEON},
    {"fp-armv8", VFP2 | VFP4_SINGLE | HAS(FPV5) | HAS(D32)},
    {"fpv5-d16", VFP2 | VFP4_SINGLE | HAS(FPV5)},
    {"fpv5-sp-d16", VFP4_SINGLE | HAS(FPV5)},
    {"fpv4-sp-d16", VFP4_SINGLE},
    {"vfpv4-d16", VFP2 | VFP4_SINGLE},
    {"vfpv4", VFP2 | VFP4_SINGLE | HAS(D32)},
    {"vfpv3-d16-fp16", VFP2 | HAS(FP16)},
    {"vfpv3-d16", VFP2},
    {"vfpv3-fp16", VFP2 | HAS(D32) | HAS(FP16)},
    {"vfpv3xd-fp16", HAS(VFP) | HAS(FP16)},
    {"vfpv3xd vfpxd", HAS(VFP)},
    {"vfpv3 vfp3", VFP2 | HAS(D32)},
    {"vfp", VFP2},
    {0},
};

/* What an extension brings beyond the feature of its own name. */
static const Named extensions[] = {
    {"simd", NEON},  {"crypto", UNITS}, {"virt", HAS(VIRT) | HAS(IDIV)},
    {"fp.dp", VFP2}, {"os", 0},         {0},
};

static const Named *find_named(const Named *list, Text name)
{
    for (; list->prefixes; list++) {
        for (Text rest = text_of(list->prefixes); rest.length;) {
            Text prefix = text_split(&rest, ' ');
            if (prefix.length <= name.length &&
                text_equal(prefix, (Text){name.start, prefix.length}))
                return list;
        }
    }
    return NULL;
}

/* The floating-point unit is chosen apart, so it stays. */
static bool select_core(const Named *list, Text name, Mode *mode)
{
    const Named *found = find_named(list, text_split(&name, '+'));
    if (!found)
        return false;
    mode->features.words[0] = (mode->features.words[0] & UNITS) | found->features;
    while (name.length)
        if (!arm_select_extension(text_split(&name, '+'), mode))
            return false;
    return true;
}

bool arm_select_architecture(Text name, Mode *mode)
{
    /* This processor's name is also that of its architecture. */
    if (text_is(name, "xscale"))
        return arm_select_processor(name, mode);
    return (text_strip_prefix(&name, "arm") || text_strip_prefix(&name, "thumb")) &&
           select_core(architectures, name, mode);
}

bool arm_select_processor(Text name, Mode *mode)
{
    return select_core(processors, name, mode);
}

bool arm_select_unit(Text name, Mode *mode)
{
    const Named *found = find_named(units, name);
    if (found)
        mode->features.words[0] = (mode->features.words[0] & ~UNITS) | found->features;
    return found;
}

bool arm_select_extension(Text name, Mode *mode)
{
    bool is_off = text_strip_prefix(&name, "no");
    unsigned feature =
        text_is(name, "simd") ? ARM_FEATURE_NEON : table_find_feature(&arm_table, name);
    const Named *found = find_named(extensions, name);
    uint64_t *features = mode->features.words;
    if (text_is(name, "fp")) {
        uint64_t unit = *features & HAS(MICROCONTROLLER) ? VFP4_SINGLE : VFP2;
        *features =
            is_off ? *features & ~UNITS : *features | unit | (*features & HAS(V8) ? HAS(FPV5) : 0);
        return true;
    }
    if (is_off)
        *features &= ~BIT(feature);
    else
        *features |= found ? found->features : BIT(feature);
    return found || feature;
}

void arm_allow_extensions(Mode *mode)
{
    uint64_t deciding = HAS(THUMB2) | HAS(BASELINE) | HAS(MICROCONTROLLER) | HAS(APPLICATION);
    mode->features.words[0] |= low_bits((unsigned)arm_table.feature_count) & ~deciding;
}
