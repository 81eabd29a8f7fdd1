"""libinlay serves C and C++, needs only libc, and keeps to itself."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
LIBRARY = os.environ["INLAY_LIBRARY"]
SANITIZED = os.environ["INLAY_SANITIZED"] == "1"


def symbols(*options):
    listing = subprocess.run(["nm", "-P", *options, LIBRARY], check=True, capture_output=True,
                             text=True).stdout
    return {line.split()[0] for line in listing.splitlines() if not line.endswith(":")}


class Library(unittest.TestCase):
    def test_clients(self):
        for language, standard in (("c", "c99"), ("c++", "c++11")):
            with self.subTest(language), tempfile.TemporaryDirectory() as folder:
                client = Path(folder, "client")
                libraries = ["-fsanitize=address,undefined"] if SANITIZED else \
                    ["-nodefaultlibs", "-lc"]
                subprocess.run(["gcc", f"-std={standard}", "-pedantic", "-Wall", "-Wextra",
                                "-Werror", f"-I{HERE.parents[1]}/include", "-x", language,
                                HERE / "data/client.c", "-x", "none", LIBRARY, *libraries,
                                "-o", client], check=True)
                # AddressSanitizer cannot run under a limit on address space.
                command = [client] if SANITIZED else [client, "starve"]
                result = subprocess.run(command, capture_output=True)
                self.assertEqual((result.returncode, result.stdout, result.stderr), (0, b"", b""))

    def test_only_public_names_are_global(self):
        headers = "".join(path.read_text() for path in HERE.parents[1].glob("include/inlay/*.h"))
        declared = re.findall(r"^INLAY_(?:PUBLIC|JIT_COLD) [^(]*?(\w+)\(", headers, re.MULTILINE)
        self.assertIn("inlay_assemble", declared)
        self.assertEqual(symbols("-g", "--defined-only"),
                         {*declared, "__jit_debug_descriptor", "__jit_debug_register_code"})

    def test_never_prints_or_exits(self):
        self.assertFalse(symbols("-u") & {"exit", "_exit", "stdout", "stderr", "printf", "puts"})


if __name__ == "__main__":
    unittest.main()
