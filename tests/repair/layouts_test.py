"""Statements in random layouts: each is repaired, keeps its comments and computes its sum."""
import json
import os
import random
import re
import tempfile
import unittest
from pathlib import Path

import toolchains

COUNT = 1500 if toolchains.SWEEP else 120


class Function:
    """Adds up its arguments, and spoils some of them and a register on the way."""

    def __init__(self, number, chance):
        self.number, self.chance, self.comments = number, chance, []
        self.in_macro = chance.random() < 0.3
        self.arguments = [f"a{i}" for i in range(chance.randint(1, 4))]

    def gap(self):
        kind = self.chance.choice(["", " ", " ", " ", "\t", "\n", "\n", "block", "line"])
        newline = (" \\\n" if self.in_macro else "\n") + self.chance.choice(["", "    ", "\t"])
        if kind not in ("block", "line"):
            return newline if kind == "\n" else kind
        self.comments.append(f"note {self.number}.{len(self.comments)};")
        if kind == "line" and not self.in_macro:
            return f" // {self.comments[-1]}{newline}"
        return f" /* {self.comments[-1]} */" + self.chance.choice([" ", newline])

    def statement(self):
        chance = self.chance
        lines, inputs = ["xor %0, %0"], []
        for index, name in enumerate(self.arguments, 1):
            is_named = chance.random() < 0.3
            reference = f"%[{name}_in]" if is_named else f"%{index}"
            lines += [f"add {reference}, %0"] + [f"not {reference}"] * chance.randint(0, 1)
            inputs += [f"[{name}_in]"] * is_named + ['"r"', f"({name})", ","]
        lines += ["mov %0, %%r11"] * chance.randint(0, 1)
        lines += ["push %0", "pop %0"] * (chance.random() < 0.2)
        tokens = ["__asm__", "(", *(f'"{line}\\n"' for line in lines), ":", '"=r"', "(sum)", ":",
                  *inputs[:-1], *chance.choice([[], [], [":"], [":", '"cc"']]), ")"]
        return "".join(token + self.gap() for token in tokens[:-1]) + ")"

    def text(self):
        statement, macro = self.statement(), ""
        if self.in_macro:
            use = f"ADD{self.number}({', '.join(self.arguments)})"
            statement, macro = use, f"#define {use} {statement}\n"
        lead = self.chance.choice(["", "sum = 1;\n    ", "if (a0)\n        ", "if (a0) "])
        parameters = ", ".join(f"long {name}" for name in self.arguments)
        return (f"{macro}static long f{self.number}({parameters})\n{{\n    long sum;\n"
                f"    {lead}{statement};\n    return sum * 100 + {self.arguments[-1]};\n}}\n")

    def test(self):
        values = range(1, len(self.arguments) + 1)
        call = f"f{self.number}({', '.join(map(str, values))})"
        return f'if ({call} != {sum(values) * 100 + values[-1]}) puts("{call}");\n'


class Layouts(unittest.TestCase):
    def test_every_layout_is_repaired(self):
        chance = random.Random(8)
        functions = [Function(number, chance) for number in range(COUNT)]
        with tempfile.TemporaryDirectory() as folder:
            source, program = Path(folder) / "sums.c", Path(folder) / "sums"
            source.write_text("int puts(const char *);\n" +
                              "".join(each.text() for each in functions) + "int main(void)\n{\n" +
                              "".join(each.test() for each in functions) + "return 0;\n}\n")
            run = toolchains.attempt(os.environ["INLAY"], "check", "--target", "x86_64", "--fix",
                                     "--format", "json", source)
            report, text = json.loads(run.stdout), source.read_text()
            left = ["\n".join([each["not_repaired"],
                               *text.splitlines()[max(each["line"] - 4, 0):each["line"] + 12]])
                    for each in report["findings"]]
            self.assertFalse(left, f"{len(left)} are left\n" + "\n\n".join(left[:4]))
            self.assertGreater(report["repaired"], COUNT)
            self.assertEqual(sorted(re.findall(r"note [\d.]+;", text)),
                             sorted(note for each in functions for note in each.comments))
            for build in toolchains.builds(["x86_64"]):
                build.link(program, source)
                self.assertEqual(build.run(program), "")


if __name__ == "__main__":
    unittest.main()
