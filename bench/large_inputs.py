"""Sources of any size, for measuring how the cost of a command grows. All are for x86-64."""
import random
import re
from typing import Callable

# Lines in Intel syntax, in which {a} and {b} are C values.
Body = Callable[[int], list[str]]

REGISTERS = ["rax", "rcx", "rdx", "r8", "r9", "r10", "r11"]
RED_ZONE = 128
GROUP_SIZE = 10  # instructions in one branch or loop


def arithmetic(chooser: random.Random, count: int) -> list[str]:
    return [f"{chooser.choice(['add', 'sub', 'xor', 'and', 'or'])} "
            f"{chooser.choice([*REGISTERS, '{a}'])}, "
            f"{chooser.choice([*REGISTERS, '{a}', '{b}', str(chooser.randrange(1 << 20))])}"
            for _ in range(count)]


def straight(count: int) -> list[str]:
    return [*(f"mov {name}, {{b}}" for name in REGISTERS), *arithmetic(random.Random(1), count)]


def branching(count: int) -> list[str]:
    """One loop around many small loops and forward branches, which push and pop."""
    chooser = random.Random(2)
    lines = [*straight(0), "outer:"]
    for group in range(count // GROUP_SIZE):
        saved = chooser.choice(REGISTERS)
        lines += [f"top{group}:", f"push {saved}", *arithmetic(chooser, 3), f"jz skip{group}",
                  *arithmetic(chooser, 2), f"skip{group}:", f"pop {saved}", "dec {a}",
                  f"jnz top{group}"]
    return [*lines, "js outer"]


def named_labels(count: int) -> list[str]:
    """Each label has a branch to another, about half of which must be widened."""
    chooser = random.Random(3)
    lines = ["test {a}, {b}"]
    for label in range(count):
        target = min(max(label + chooser.randrange(-60, 60), 0), count - 1)
        lines += [f"label{label}:", f"jz label{target}"]
    return lines


def numeric_labels(count: int) -> list[str]:
    chooser = random.Random(4)
    numbers = range(2, 62)
    every = [f"{number}:" for number in numbers]
    lines = ["test {a}, {b}", *every]
    for label in range(count):
        lines += [f"{numbers[label % len(numbers)]}:",
                  f"jz {chooser.choice(numbers)}{chooser.choice('fb')}"]
    return [*lines, *every]


def interpreter(count: int) -> list[str]:
    """Each handler ends with a jump through the table of them all."""
    chooser = random.Random(5)
    dispatch = ["lea rcx, [rip + table]", "movzx eax, byte ptr [{b}]", "jmp [rcx + rax*8]"]
    lines = [*straight(0), *dispatch, "table:",
             *(f".quad label{each}" for each in range(count + 1))]
    for label in range(count):
        lines += [f"label{label}:", *arithmetic(chooser, 2), *dispatch]
    return [*lines, f"label{count}:"]


def with_registers(lines: list[str]) -> str:
    return "\n".join(lines).format(a="rdi", b="rsi")


def plain_text(lines: list[str]) -> str:
    return f".intel_syntax noprefix\n{with_registers(lines)}\n"


def gnu_line(line: str) -> str:
    name, _, operands = line.partition(" ")
    if name.startswith("j") or not operands:
        return re.sub(r"\b(outer|(top|skip|label)\d+)", r".L\1_%=", line)
    names = {"{a}": "%0", "{b}": "%1", **{each: f"%%{each}" for each in [*REGISTERS, "rsp"]}}
    return f"{name} " + ", ".join(names.get(each, f"${each}")
                                  for each in reversed(operands.split(", ")))


def gnu_function(lines: list[str], name: str = "f", is_right: bool = True) -> str:
    """One that is not right lacks its clobbers."""
    if any(line.startswith("push") for line in lines):
        lines = [f"sub rsp, {RED_ZONE}", *lines, f"add rsp, {RED_ZONE}"]
    template = "".join(f'        "{gnu_line(line)}\\n"\n' for line in lines)
    clobbers = ", ".join(f'"{each}"' for each in REGISTERS if is_right)
    return (f"long {name}(long a, long b)\n{{\n    __asm__ volatile(\n{template}"
            f'        : "+&r"(a) : "r"(b) : {clobbers});\n    return a;\n}}\n')


def block_function(lines: list[str], name: str = "f") -> str:
    body = "\n".join(lines)
    return (f"long {name}(long a, long b)\n{{\n    asm {{\n[x86_64]\n{body}\n"
            '[else] unavailable "x86-64 only"\n    }\n    return a;\n}\n')


def whole_function(lines: list[str], name: str = "f") -> str:
    return (f"asm func long {name}(long a, long b)\n{{\n[x86_64]\n{with_registers(lines)}\n"
            'mov rax, rdi\nret\n[else] unavailable "x86-64 only"\n}\n')


def emitting_function(lines: list[str], name: str = "f") -> str:
    body = re.sub(r"(j\w+) (outer|top)", r"\1 <\2", with_registers(lines))
    body = body.replace("jz skip", "jz >skip")
    body = re.sub(r", \d+$", ", {step}", body, flags=re.MULTILINE)
    return (f"void {name}(inlay_jit *j, int step)\n{{\n    asm emit(j) {{\n.arch x86_64\n"
            f"{body}\n    }}\n}}\n")


def many(function: Callable[[list[str], str], str], count: int) -> str:
    """Small functions, no two alike."""
    return "".join(function(["mov rax, {b}", f"add rax, {index}", "xor {a}, rax"], f"f{index}")
                   for index in range(count))


def many_operands(count: int) -> str:
    """A hundred statements, in which every operand has alternatives. Most inputs are constants, so
    that there are registers enough. An operand that is read and written counts twice."""
    outputs = [f'"+&rm,m,&r"(p[{index}])' for index in range(max(count // 6, 1))]
    values = [f"{index}L" if index % 4 else f"q[{index}]"
              for index in range(count - 2 * len(outputs))]
    lines = ["xorl %%eax, %%eax",
             *(f"addq %{len(outputs) + index}, %%rax" for index in range(len(values))),
             *(f"addq %%rax, %{index}" for index in range(len(outputs)))]
    inputs = ", ".join(f'"rme,re,erm"({value})' for value in values)
    return "".join(f'void f{index}(long *p, long *q) {{ __asm__("{"; ".join(lines)}; '
                   f'subq ${index}, %%rax" : {", ".join(outputs)} : {inputs} : "rax"); }}\n'
                   for index in range(100))


def long_text(size: int) -> str:
    """Instructions that come to `size` bytes, eleven to a line."""
    return "".join(f"movq ${index},{index + 128}(%rdi)\n" for index in range(size // 11))
