"""Branches, alignment and fills settle where GNU as puts them."""
import os
import random
import unittest

from encoding import EncodingTest

SWEEP = bool(os.environ.get("INLAY_SWEEP"))
ROUNDS = 1000 if SWEEP else 40


def random_layout(chance, count):
    lines = []
    for n in range(count):
        near = min(max(n + chance.randint(-14, 14), 0), count - 1)
        lines.append(f"l{n}: " + chance.choice([
            f"jmp l{near}", f"jne l{near}", f"jmp l{near}", f"jb l{near} + 1", f"call l{near}",
            f".skip {chance.randint(1, 60)}", f".skip {chance.randint(1, 60)}",
            f".p2align {chance.randint(1, 5)}", f".p2align 4,,{chance.randint(1, 12)}",
            f".long l{near} - .",
        ]))
    return "\n".join(lines)


class Layout(EncodingTest):
    def test_edges_of_reach(self):
        for size in range(123, 131):
            self.assert_like_gnu(f"jmp 1f; .skip {size}; 1: .skip {size}; je 1b")

    def test_random_layouts(self):
        for seed in range(ROUNDS):
            with self.subTest(seed=seed):
                text = random_layout(random.Random(seed), 500)
                self.assert_like_gnu(text, "x86" if seed % 4 == 0 else "x86_64")

    def test_many_branches(self):
        self.assert_like_gnu(random_layout(random.Random(1), 100_000 if SWEEP else 20_000))

    def test_chain_in_which_each_branch_pushes_the_one_before(self):
        def chain(count):
            links = "".join(f"jmp l{n + 1}; l{n}: .skip 125\n" for n in range(count))
            return f"{links}.skip 3; l{count}:"
        self.assert_like_gnu(chain(300))
        self.assertEqual(len(self.encode(chain(100_000))), 100_000 * 130 + 3)

    def test_fill_that_depends_on_later_code(self):
        self.assert_like_gnu("""1: jmp 5f
                                2: .skip -(((4f-3f)-(2b-1b)) > 0) * ((4f-3f)-(2b-1b)), 0x90
                                5: .subsection 1; 3: call 5b; ret; 4:""")


if __name__ == "__main__":
    unittest.main()
