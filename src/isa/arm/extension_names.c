/* The profiles and extensions of 32-bit Arm, with the macros of Arm's C Language Extensions. */
#include "isa/arm/arm.h"

const ExtensionRow arm_extensions[] = {
    {"thumb2", "(defined(__ARM_ARCH_ISA_THUMB) && __ARM_ARCH_ISA_THUMB >= 2)", "baseline"},
    {"mprofile", "(defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M')", "microcontroller"},
    {"aprofile", "(defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'A')",
     "application thumb2 dsp"},
    {"rprofile", "(defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'R')",
     "application thumb2 dsp"},
    {"v8", "(defined(__ARM_ARCH) && __ARM_ARCH >= 8)", "baseline idiv"},
    {"dsp", "defined(__ARM_FEATURE_SIMD32)", ""},
    {"idiv", "defined(__ARM_FEATURE_IDIV)", ""},
    {"crc", "defined(__ARM_FEATURE_CRC32)", "v8"},
    {"cmse", "defined(__ARM_FEATURE_CMSE)", "mprofile v8"},
    {"fp", "defined(__ARM_FP)", "vfp"},
    {"fp.dp", "(defined(__ARM_FP) && (__ARM_FP & 8))", "fp double"},
    {"fp16", "(defined(__ARM_FP) && ((__ARM_FP & 2) || defined(__ARM_FEATURE_FMA)))", "fp"},
    {"vfpv4", "defined(__ARM_FEATURE_FMA)", "fp16"},
    {"fpv5",
     "(defined(__ARM_FP) && (defined(__ARM_FEATURE_DIRECTED_ROUNDING) || "
     "defined(__ARM_FEATURE_NUMERIC_MAXMIN)))",
     "vfpv4"},
    {"neon", "defined(__ARM_NEON)", "fp.dp d32 application thumb2"},
    {"simd", "defined(__ARM_NEON)", "neon"},
    {"crypto", "defined(__ARM_FEATURE_CRYPTO)", "neon fpv5 v8"},
    {"mve", "defined(__ARM_FEATURE_MVE)", "mprofile thumb2 v8 dsp"},
    {0},
};

const Unsupported arm_unsupported[] = {
    {"MVE",
     "vabav vadc* vaddlv* vaddv* vbrsr vcmul vctp vddup vdwdup vfmas vhcadd vidup viwdup vld20 "
     "vld21 vld40 vld41 vld42 vld43 vldrb vldrd vldrh vldrw vmaxa* vmaxnma* vmaxnmv vmaxv vmina* "
     "vminnma* vminnmv vminv vmladav* vmlaldav* vmlalv* vmlas vmlav* vmlsdav* vmlsldav* vmovlb "
     "vmovnb vmovnt vmulh vmullb vmullt vpnot vpsel vpst* vpt* vqdmladh* vqdmlah vqdmlash "
     "vqdmlsdh* vqdmullb vqdmullt vqmovnb vqmovnt vqmovunb vqmovunt vqrdmladh* vqrdmlash "
     "vqrdmlsdh* vrmlaldavh* vrmlalvh* vrmlsldavh* vrmulh vsbc* vshlc vshllb vshllt vshrnb vshrnt "
     "vst20 vst21 vst40 vst41 vst42 vst43 vstrb vstrd vstrh vstrw asrl lsll lsrl sqrshr* sqshll "
     "srshrl uqrshll uqshll urshrl dlstp wlstp letp lctp"},
    {"Armv8.1-M", "dls wls le csel csinc csinv csneg cset csetm cinc cinv cneg clrm vscclrm pac "
                  "pacg pacbti aut autg bxaut bti"},
    {"a later Advanced SIMD", "vsdot vudot vusdot vsudot vcmla vcadd vfmal vfmsl vqrdmlah vqrdmlsh "
                              "vjcvt vdot vmmla vsmmla vummla vusmmla"},
    {0},
};
