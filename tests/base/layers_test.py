"""A folder includes only those above it, and only isa/ knows an architecture's own headers."""
import re
import unittest
from collections import defaultdict
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "src"
LAYERS = "jit base syntax isa assemble block contract c clang read repair write launch cli".split()
SUBFOLDERS = {
    "read": "gnu lowering msvc inlay scope portable function template".split(),
    "write": "report object portable template expansion msvc translation llvm rust".split(),
}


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

    def test_includes_among_subfolders(self):
        for layer, order in SUBFOLDERS.items():
            self.assertEqual({path.name for path in (SOURCE / layer).glob("*/") if path.is_dir()},
                             set(order))
            for path in (SOURCE / layer).glob("*/*.[ch]"):
                for folder in re.findall(f'^#include "{layer}/(.+)/', path.read_text(), re.M):
                    self.assertIn(folder, order[:order.index(path.parent.name) + 1], path)

    def test_any_two_headers_can_meet(self):
        """Only different instruction sets may give one name to different types."""
        homes = defaultdict(list)
        for path in SOURCE.rglob("*.h"):
            for name in re.findall(r"^(?:} |typedef ARRAY.* )(\w+);", path.read_text(), re.M):
                homes[name].append(path.relative_to(SOURCE))
        for name, paths in homes.items():
            sets = {path.parts[1] for path in paths if path.match("isa/*/*")}
            self.assertTrue(len(paths) in (1, len(sets)), f"{name} is defined in {paths}")


if __name__ == "__main__":
    unittest.main()
