"""All that the compiler prints and writes under `inlay cc` names the user's files and lines."""
import re
import unittest

from launching import COMPILERS, Project, header

FILES = {
    "lib/f.h": header("f") + "#ifdef FAULTY\nint g(void) { return missing; }\n#endif\n",
    "lib/outer.h": '\n#include "f.h"\n',
    "top.h": "\n",
    "src/main.c": "#include <stddef.h>\n#include <outer.h>\n#include <top.h>\n" + header("h") +
                  "const char *names[] = {__FILE__, __BASE_FILE__};\n"
                  "int main(void) { return f() - h(); }\n",
}
COMPILE = "$CC -Ilib -I. src/main.c"


def words(text):
    return text.replace("\\\n", " ").split()


def places(text):
    return re.findall(r"^(?:In file| +from|\S+:\d+:).*", text, re.MULTILINE)


class Naming(Project):
    def setUp(self):
        super().setUp()
        self.write(FILES)

    def test_messages_and_include_stacks(self):
        self.assert_invisible(f"! {COMPILE} -DFAULTY -c 2>&1", essence=places)

    def test_a_cxx_source_is_not_taken_for_a_header(self):
        self.write({"a.cc": header("f") + "namespace { struct A {}; }\nstruct B { A a; };\n"})
        self.succeed("$CC -c a.cc", "g++")

    def test_a_missing_header(self):
        self.assert_invisible("! $CC -Ilib -c src/main.c 2>&1", essence=places)

    def test_depfiles(self):
        self.assert_invisible(f"""
            show() {{ cat $1; rm $1; }}
            {COMPILE} -M
            {COMPILE} -MM -MP -MT other -o listed; show listed
            {COMPILE} -c -MD; show main.d
            {COMPILE} -c -MMD -MP -o src/x.o; show src/x.d
            {COMPILE} -c -MD -MF named -MQ 'a$b'; show named
            {COMPILE} -c -Wp,-MMD,.kbuild.d; show .kbuild.d
            {COMPILE} -MMD; show *.d
            $CC -I$PWD/lib -I$PWD $PWD/src/main.c -c -MMD -MF -""", essence=words)

    def test_preprocessed_text_compiles_alone(self):
        def names(text):
            return set(re.findall(r'^# \d+ (".*")|names\[\] = (.*)', text, re.MULTILINE))
        self.assert_invisible(f"{COMPILE} -E; {COMPILE} -E -o main.i; cat main.i; gcc -c main.i",
                              essence=names)

    def test_debug_information_and_prefix_maps(self):
        self.assert_invisible("""
            show() {
                llvm-dwarfdump-22 main.o | grep -E 'DW_AT_(name|comp_dir|decl_file).*[./]'
                readelf -p .rodata -p .rodata.str1.1 main.o 2>/dev/null | grep main.c
            }
            for map in -O0 -ffile-prefix-map=$PWD=/x -fmacro-prefix-map=$PWD=. \
                -fdebug-prefix-map=/=/y/
            do $CC -g -c -Ilib -I$PWD $PWD/src/main.c $map; show; done
            $CC -g -c -Ilib -I. src/main.c -ffile-prefix-map=src=z; show""")

    def test_objects_do_not_depend_on_the_temporary_directory(self):
        for compiler in COMPILERS:
            self.succeed(f"""
                {COMPILE} -g3 -c -o one.o
                mkdir -p other; TMPDIR=$PWD/other {COMPILE} -g3 -c -o two.o
                cmp one.o two.o""", compiler)


if __name__ == "__main__":
    unittest.main()
