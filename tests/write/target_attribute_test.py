"""GCC refuses a clobber of a register that the build lacks, and a `target` attribute can give one
function such registers. A value there must then survive a block, or the build must fail."""
import unittest

from toolchains import Build, attempt, check_all
from workspace import workspace

CALLER = """
void callee(void);
static inline __attribute__((always_inline)) void block(void) { BLOCK }
void plain(void) { block(); }
#ifdef GIVEN
__attribute__((target(GIVEN))) void given(void) { block(); }
#endif
"""
CALL = "asm { [x86_64, x86] call callee\n[else] }"
CASES = [
    ("x86_64", CALL, "avx512f", "-mavx512f"),
    ("x86", CALL, "sse2", "-msse"),
    ("x86", "__asm pxor mm0, mm0 __asm emms\n", "mmx", "-mmmx"),
    ("x86", "__asm call callee\n", "sse2", "-msse"),
    ("x86", "__asm xorps xmm0, xmm0\n", "sse2", "-msse"),
]
OWN = """
typedef float Lanes __attribute__((vector_size(16)));
__attribute__((target("sse2"), noinline)) void wipe(void)
{
    __asm { xorps xmm0, xmm0
            xorps xmm1, xmm1 }
}
__attribute__((target("sse2"), noinline)) int keep(float x)
{
    Lanes lanes = {x, x, x, x};
    __asm__ volatile("" : "+x"(lanes));
    __asm { xorps xmm0, xmm0
            call wipe }
    __asm__ volatile("" : "+x"(lanes));
    return (int)lanes[3];
}
int main(void) { return keep(7) != 7; }
"""
PREFIXES = {"x86_64": "x86_64", "x86": "i686"}


class TargetAttribute(unittest.TestCase):
    def check_case(self, case):
        machine, block, given, flag = case
        with workspace({"a.c": CALLER.replace("BLOCK", block)}) as space:
            command = f"inlay cc {PREFIXES[machine]}-linux-gnu-gcc -Wall -Werror -fno-pic -c a.c"
            space.succeed(command)
            result = space.run(f"{command} -O2 '-DGIVEN=\"{given}\"'")
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(f"build the file with {flag}", result.stderr.decode())
            space.succeed(f"{command} -O2 '-DGIVEN=\"{given}\"' {flag}")

    def test_a_block_that_is_inlined_there_fails_and_names_the_flag(self):
        check_all(self.check_case, CASES)

    def test_an_msvc_block_clobbers_what_its_own_function_is_given(self):
        with workspace({"a.c": OWN}) as space:
            space.succeed("inlay cc i686-linux-gnu-gcc -O2 -fno-pic -static a.c -o a")
            self.assertEqual(attempt(*Build("x86").runner(), space.root / "a").returncode, 0)


if __name__ == "__main__":
    unittest.main()
