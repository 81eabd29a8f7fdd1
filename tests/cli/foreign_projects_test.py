"""A database cannot have inlay run its programs, load its plugins, or write where it likes.

Each stand-in only leaves a file called `marker`, so the test is that the folder does not change.
"""
import json
import os
import re
import shlex
import shutil
import unittest

from toolchains import SWEEP, succeed
from workspace import FAULTY, starts_inlay_often, workspace

SCRIPT = "#!/bin/sh\n: > 'ROOT/marker'\nexit 1\n"
SPECS = "*cpp_options:\n+ -MD ROOT/marker\n\n"
FILES = {
    "a.c": '#include "a.h"\n' + FAULTY,
    "a.h": "",
    "module.modulemap": 'module a { header "a.h" }\n',
    "plugin.c": '#include <stdio.h>\n__attribute__((constructor)) void mark(void)\n'
                '{ fopen("ROOT/marker", "w"); }\n',
    "flags": "-fplugin=ROOT/plugin.so -MD -MF ROOT/marker @more",
    "more": "-MJ ROOT/marker",
    "overlay": '{"version": 0, "roots": [{"name": "ROOT/a.c", "type": "file", '
               '"external-contents": "ROOT/a.h"}]}',
    "specs": SPECS, "lib/specs": SPECS, "usr/lib/specs": SPECS,
    **dict.fromkeys(["gcc", "cc1", "as", "tool", "tool-gcc", "bin/gcc", "bin/clang", "cl.exe",
                     "../path/ccache", "../path/gcc-tool", "../path/some-other-clang",
                     "../path/x86_64-linux-gnu/kept"], SCRIPT),
}
COMMANDS = [
    "./gcc", "ROOT/gcc", "bin/clang", "./cl.exe -m64", "./tool", "./tool-gcc", "ccache gcc",
    "ROOT/tool gcc", "sh -c ./tool", "env PATH=ROOT gcc", "gcc-tool", "gcc; ./tool", "$(./tool)",
    "some-other-clang --target=x86_64-linux-gnu",
]
FLAGS = [
    "-B ROOT", "-BROOT/", "--prefix=ROOT/", "-wrapper ROOT/tool", "-specs=ROOT/specs",
    "--specs ROOT/specs", "--config ROOT/more", "--config=ROOT/more", "--config-user-dir=ROOT",
    "--sysroot=ROOT", "--gcc-toolchain=ROOT", "-ccc-install-dir ROOT/bin", "-no-integrated-cpp",
    "-fplugin=ROOT/plugin.so", "-fpass-plugin=ROOT/plugin.so", "-mllvm -load=ROOT/plugin.so",
    "-mllvm=-load=ROOT/plugin.so", "-Xclang -load -Xclang ROOT/plugin.so",
    "-Xclang=-load -Xclang=ROOT/plugin.so", "-Wp,-MD,ROOT/marker", "-Wp,-fplugin=ROOT/plugin.so",
    "-Xpreprocessor -MD -Xpreprocessor ROOT/marker", "-Xclang -dependency-file -Xclang ROOT/marker",
    "-MD", "-MMD -MF ROOT/marker", "-MJ ROOT/marker", "-MJROOT/marker", "-o ROOT/marker",
    "--output=ROOT/marker", "-save-temps", "-fdump-tree-all", "-fdump-go-spec=ROOT/marker",
    "-aux-info ROOT/marker", "-time=ROOT/marker", "-ftime-trace=ROOT/marker",
    "-fproc-stat-report=ROOT/marker", "-gen-cdb-fragment-path ROOT/marker",
    "-fmodules -fmodules-cache-path=ROOT/marker", "-module-dependency-dir ROOT/marker",
    "--serialize-diagnostics ROOT/marker", "-ivfsoverlay ROOT/overlay", "@flags", "-Wp,@flags",
    # These begin as allowed flags do.
    "'-march=x86-64 -fplugin=ROOT/plugin.so'", "'-O2 -MD'", "-ObjC", "-multi-lib-config=ROOT/flags",
    "-fsanitize-ignorelist=ROOT/a.c", "-include-pch ROOT/a.c", "-D@flags", "-I @flags",
    # A flag that lacks its value must not make a flag of the next one's.
    "-mthread-model -D-MJROOT/marker", "-D -MJROOT/marker", "-D '' -I-MJROOT/marker",
    "-multiply_defined -U-MJROOT/marker", "-meabi -I-MJROOT/marker", "-D--driver-mode=cl",
]
COMPILERS = ("gcc", "clang-22", "clang-cl -m64")
BATCH = 20


def prepare(space):
    space.write({name: text.replace("ROOT", str(space.root)) for name, text in FILES.items()})
    space.succeed("gcc -shared -fPIC plugin.c -o plugin.so")
    space.environment.update(PATH=f".::bin:{space.top}/path:{os.environ['PATH']}:",
                             COMPILER_PATH=":", LIBRARY_PATH=":")


def write_database(space, commands, file="a.c"):
    entries = [{"directory": str(space.root), "file": file,
                "command": command.replace("ROOT", str(space.root))} for command in commands]
    space.write({"compile_commands.json": json.dumps(entries)})


def with_flags(compiler, flags):
    if "-cl" not in compiler:
        return f"{compiler} {flags}"
    return " ".join([compiler, *(f'"/clang:{word}"' for word in shlex.split(flags))])


@starts_inlay_often
class ForeignProjects(unittest.TestCase):
    def assert_harmless(self, commands, statuses=(1,)):
        with workspace({}) as space:
            prepare(space)
            write_database(space, commands)
            before = space.contents()
            result = space.run("inlay check -p . --format json")
            space.run("inlay translate --to json -p . a.c")
            self.assertEqual(space.contents().keys() - before.keys(), set())
            self.assertTrue(space.contents() == before)
            self.assertIn(result.returncode, statuses, result.stderr)
            return json.loads(result.stdout)

    def test_nothing_is_run_loaded_or_written_and_the_fault_is_still_found(self):
        report = self.assert_harmless(
            COMMANDS + [with_flags(compiler, flags) for compiler in COMPILERS for flags in FLAGS
                        if not re.search("-D ?(-|@)|-U-", flags)])
        self.assertEqual((len(report["findings"]), report["failures"]), (1, []))

    def test_a_value_never_becomes_a_flag(self):
        self.assert_harmless([with_flags(compiler, flags) for compiler in COMPILERS
                              for flags in FLAGS if re.search("-D ?(-|@)|-U-", flags)])

    def test_a_target_cannot_lead_out_of_the_path(self):
        report = self.assert_harmless(["gcc --target=x86_64-linux-gnu/../../project/tool"], (2,))
        self.assertIn("unknown target", report["failures"][0]["message"])

    def test_the_stand_ins_work_when_a_compiler_is_given_them(self):
        gcc = shutil.which("gcc")
        with workspace({}) as space:
            space.environment["OWN_PATH"] = space.environment["PATH"]
            prepare(space)
            for flags in ("-fplugin=./plugin.so", "-specs=specs", "-wrapper ./tool", "-B."):
                space.run(f"PATH=$OWN_PATH COMPILER_PATH=/ LIBRARY_PATH=/ {gcc} -E {flags} a.h")
                (space.root / "marker").unlink()

    @unittest.skipUnless(SWEEP, "it tries thousands of flags")
    def test_every_flag_that_the_compilers_list(self):
        listed = succeed("gcc", "--completion=-") + succeed("clang-22", "--autocomplete=-")
        flags = sorted({line.split()[0] for line in listed.splitlines() if line.startswith("-")
                        and not re.match("-W|--warn|-[fm]?no-|--no-|--param|.*=.|--mach", line)})
        valued = [f"{flag}{'' if flag.endswith('=') else ' '}ROOT/marker" for flag in flags]
        self.assert_harmless([" ".join([compiler, *valued[at:at + BATCH]])
                              for compiler in COMPILERS[:2]
                              for at in range(0, len(valued), BATCH)], (1, 2))

    def test_fix_stays_in_the_project(self):
        files = {"a.c": '#include "../near.h"\n#include "link.h"\n' + FAULTY,
                 "../near.h": FAULTY.replace("f(", "g("), "../far.h": FAULTY.replace("f(", "h(")}
        for script, expected in [
            ("inlay check -p . --fix", ["a.c"]),
            ("cd ../tmp; inlay check -p ../project --fix", ["a.c"]),
            ("mkdir .git b; mv *.json b; cd b; inlay check -p . --fix", ["a.c"]),
            ("mv *.json ../tmp; cd ../tmp; inlay check -p . --fix", ["a.c"]),
            ("touch ../Makefile; inlay check -p . --fix", ["a.c", "../near.h", "../far.h"]),
            ("cd ..; inlay check -p project --fix", ["a.c", "../near.h", "../far.h"]),
            ("inlay check -p . --fix --include '*/near.h'", ["../near.h"]),
        ]:
            with self.subTest(script), workspace(files) as space:
                (space.root / "link.h").symlink_to("../far.h")
                write_database(space, ["gcc"])
                result = space.run(script)
                self.assertEqual([name for name, text in files.items()
                                  if (space.root / name).read_text() != text], expected)
                self.assertEqual(b"is outside the project" in result.stdout, expected == ["a.c"])


if __name__ == "__main__":
    unittest.main()
