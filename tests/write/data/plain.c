/* None of this is inlay's: asm { [x86_64] } */
#include <odd/*name.h>
#error don't read asm { [x86_64] } here
#if 0
It's prose, and asm { [broken
#  if 1
asm { [x86_64] }
#  endif
#endif
// a comment \
   that goes on: asm { [x86_64] }
const char *text = "asm { \" asm {", quote = '"', *more = "asm {";
const char *raw = R"x(
)" asm { [x86_64] }
)x";
long million = 1'000'000; const char *after = "' asm {";
struct asm { int in, out, inout, tmp, reg, clobbers, unavailable, abi, func, emit, c; } asm;
union __attribute__((packed)) asm { int x; };
#define asm {
#pragma inlays targets(none)
void f(void)
{
    asm("nop");
    asm volatile ("nop" ::: "memory");
    asm goto ("" :::: out);
    __asm { mov eax, 1 }
    _asm { mov eax, 1 }
#ifdef __BORLANDC__
    asm { mov ax, [bx] }
#endif
out:;
}
