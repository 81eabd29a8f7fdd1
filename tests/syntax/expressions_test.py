"""Random expressions have the values that GNU as gives them, now or after layout."""
import random
import unittest

from encoding import EncodingTest

OPERATORS = "+ - * | & ^ ! == != <> < <= > >= && ||".split()


def factor(chance, depth, names):
    kind = chance.randrange(8 if depth else 5)
    if kind == 0 and names:
        return chance.choice(names)
    if kind < 5:
        number = chance.getrandbits(chance.choice([1, 3, 8, 31, 40]))
        return chance.choice(["{}", "0x{:x}", "0X{:X}", "0{:o}", "0b{:b}"]).format(number)
    return chance.choice(["", "-", "~", "!", "+"]) + f"({expression(chance, depth - 1, names)})"


def expression(chance, depth, names):
    text = factor(chance, depth, names)
    for _ in range(chance.randrange(4)):
        if chance.randrange(4):
            # GNU as reads two exclamation marks as one operator, even with a blank between.
            right = factor(chance, depth, names)
            text += f" {chance.choice(OPERATORS)} {f'({right})' if right[0] == '!' else right}"
        else:
            text += f" {chance.choice(['/', '%', '<<', '>>'])} {chance.randint(1, 63)}"
    return text


class Expressions(EncodingTest):
    def test_constants(self):
        chance = random.Random(1)
        self.assert_like_gnu("\n".join(f".quad {expression(chance, 3, [])}" for _ in range(5000)))

    def test_lone_numbers_of_every_length(self):
        chance = random.Random(3)
        forms = ["{}", "-{}", "0x{:x}", "-0x{:X}", "0x00{:x}", "0{:o}"]
        self.assert_like_gnu("\n".join(f".quad {form.format(chance.getrandbits(bits))}"
                                       for bits in range(1, 64) for form in forms * 4))
        for text in "12a", "0x1g", "0x1p", "0xz", "0x", "09", "1_", "1.":
            with self.subTest(text):
                self.assertIn("is not a number", self.errors(f".long {text}")[0][2])

    def test_symbols_that_are_defined_later(self):
        chance = random.Random(2)
        lines = [f".quad {expression(chance, 2, ['x', 'y', '(b - a)'])}" for _ in range(3000)]
        self.assert_like_gnu("\n".join(lines) + "\nx = 5; y = -77; a: jmp a; b:")


if __name__ == "__main__":
    unittest.main()
