"""A folder includes only those above it, and only isa/ knows an architecture's own headers."""
import re
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "src"
LAYERS = "jit base syntax isa assemble block contract c clang read repair write launch cli".split()


class Layers(unittest.TestCase):
    def test_includes(self):
        self.assertEqual({path.name for path in SOURCE.iterdir()}, set(LAYERS))
        for path in SOURCE.rglob("*.[ch]"):
            layer = path.relative_to(SOURCE).parts[0]
            for header in re.findall(r'^#include "(.+/.+)"', path.read_text(), re.MULTILINE):
                with self.subTest(f"{path} includes {header}"):
                    parts = header.split("/")
                    self.assertIn(parts[0], LAYERS[:LAYERS.index(layer) + 1])
                    self.assertFalse(parts[0] == "isa" != layer and len(parts) > 2)


if __name__ == "__main__":
    unittest.main()
