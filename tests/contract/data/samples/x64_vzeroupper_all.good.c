// target: x86_64
// correct code: no findings
// Every register whose top half vzeroupper wipes is listed.

__attribute__((target("avx"))) void square8(float (*v)[8])
{
    __asm__ volatile("vmovups %0, %%ymm0\n\t"
                     "vmulps %%ymm0, %%ymm0, %%ymm0\n\t"
                     "vmovups %%ymm0, %0\n\t"
                     "vzeroupper"
                     : "+m"(*v)
                     :
                     : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                       "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
}
