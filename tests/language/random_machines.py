"""The instructions of random blocks, for each machine that the tests can run."""
from random_block import FLAG_SLOT, MEMORY_SLOT, Both, RandomBlock


class X86_64(RandomBlock):
    word, most_registers = 8, 9
    registers = "rax rcx rdx rbx rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15".split()
    views = {1: "b", 2: "w", 4: "d", 8: "q"}
    flag_conditions = ("z", "b", "l", "ge", "s")
    vectors = ("xmm0", "xmm3", "xmm7")
    to_vector = from_vector = "movq {}, {}"
    load_constant = "mov {}, {}"
    header = ".intel_syntax noprefix"

    def choose_scratch(self):
        a, c, d = self.registers[:3]
        return self.random.choice([[a, d], [c], [a], super().choose_scratch()[:2],
                                   super().choose_scratch()[:2]])

    def natural_size(self, value):
        return value.size

    def register_name(self, register, size):
        stem = register[1:]
        if stem.isdigit():
            return register + {1: "b", 2: "w", 4: "d", 8: ""}[size]
        return {1: stem.rstrip("x") + "l", 2: stem, 4: "e" + stem, 8: "r" + stem}[size]

    def pair(self, smallest=1):
        """Views of one size: something to update, and something to read."""
        value = self.to_update()
        sizes = [size for size in self.sizes_in(value.register) if size >= smallest]
        size = value.size if value.size in sizes and self.chance(0.7) else self.random.choice(sizes)
        return self.view(value, size), self.read(size), size

    def named(self, index):
        """The scratch register of that number, if the block may write it now."""
        return next((value for value in self.writable()
                     if not value.name and value.register == self.registers[index]), None)

    def arithmetic(self):
        to, source, _ = self.pair()
        self.emit("{} {}, {}", self.random.choice(["add", "sub", "xor", "or", "and"]), to,
                  source if self.chance(0.8) else self.random.randint(1, 100))

    def move(self):
        if self.chance(0.4):
            self.emit("mov {}, {}", *self.pair()[:2])
        elif self.chance(0.6):
            first, second = self.read(), self.read()
            self.emit("lea {}, [{} + {}*2 + 5]", self.view(self.to_write()), first, second)
        else:
            source = self.read(self.random.choice([1, 2])) or self.read(2)
            self.emit("{} {}, {}", self.random.choice(["movzx", "movsx"]),
                      self.view(self.to_write()), source)

    def special(self):
        a, c, d = (self.named(index) for index in range(3))
        to, source, size = self.pair(2)
        if a and d and self.chance(0.7):
            self.emit("mov {}, {}", self.view(a), self.read())
            self.emit("mul {}", self.read())
            self.emit("xor {}, {}", to, self.view(self.define(a), size))
            self.define(d)
        elif a and self.chance(0.7):
            self.emit("mov {}, {}", self.view(a), self.read())
            self.emit("cmpxchg {}, {}", to, source)
            self.define(a)
        elif c and self.chance(0.7):
            self.emit("mov {}, {}", self.view(c), self.read())
            self.emit("rol {}, cl", to)
            self.define(c)
        else:
            self.compare()
            self.emit("{} {}, {}", self.random.choice(["adc", "sbb", "cmovl", "cmovae", "imul"]),
                      to, source)

    def touch_cell(self):
        to, source, _ = self.pair()
        offset = self.cell_offset()
        memory = Both(*(f"[{base} + {offset}]" for base in self.view(self.pointer)))
        self.emit(*self.random.choice([("add {}, {}", to, memory), ("mov {}, {}", to, memory),
                                       ("xor {}, {}", memory, source), ("xchg {}, {}", memory, to),
                                       ("mov {}, {}", memory, source)]))

    def touch_memory(self):
        memory = Both("{memory}", self.slot(MEMORY_SLOT))
        if self.chance(0.5):
            self.emit("add {}, {}", memory, self.read())
        else:
            self.emit("mov {}, {}", self.view(self.to_write()), memory)

    def compare(self):
        self.emit("cmp {}, {}", *self.pair()[:2])

    def branch_sometimes(self, label):
        self.compare()
        self.emit("j{} {}", self.random.choice(self.flag_conditions), label)

    def count_down(self, counter, label):
        self.emit("dec {}", counter)
        self.emit("jnz {}", label)

    def push(self, view):
        self.emit("push {}", view)

    def pop(self, view):
        self.emit("pop {}", view)

    def slot(self, slot):
        return f"[state + {slot * self.word}]"

    def load_slot(self, register, slot):
        return f"mov {register}, {self.slot(slot)}"

    def store_slot(self, register, slot):
        return f"mov {self.slot(slot)}, {register}"

    def store_flag(self, spare):
        return [f"set{self.flag} {self.slot(FLAG_SLOT)}"]

    def prologue(self):
        return [f"push {register}" for register in self.registers]

    def epilogue(self):
        return [*(f"pop {register}" for register in reversed(self.registers)), "ret"]


class X86(X86_64):
    word, most_registers = 4, 5
    registers = "eax ecx edx ebx ebp esi edi".split()
    to_vector = from_vector = "movd {}, {}"
    has_room_for_a_frame = False

    def sizes_in(self, register):
        return [1, 2, 4] if register.endswith("x") else [2, 4]


class LoadStore(RandomBlock):
    """What the three machines with loads and stores have in common."""

    def arithmetic(self):
        size = self.random.choice(self.sizes)
        first, second = self.read(size), self.read(size)
        self.emit("{} {}, {}, {}", self.random.choice(self.operations),
                  self.view(self.to_write(), size), first, second)

    def move(self):
        size = self.random.choice(self.sizes)
        source = self.read(size)
        self.emit(self.random.choice(self.moves), self.view(self.to_write(), size), source)

    def touch(self, address):
        if self.chance(0.5):
            self.emit("{} {}, {}", self.store, self.read(), address)
        else:
            self.emit("{} {}, {}", self.load, self.view(self.to_write()), address)

    def touch_cell(self):
        offset = self.cell_offset()
        self.touch(Both(*(self.address.format(base, offset) for base in self.view(self.pointer))))

    def touch_memory(self):
        self.touch(Both("{memory}", self.slot(MEMORY_SLOT)))

    def slot(self, slot):
        return self.address.format(self.base, slot * self.word)

    def load_slot(self, register, slot):
        return f"{self.load} {register}, {self.slot(slot)}"

    def store_slot(self, register, slot):
        return f"{self.store} {register}, {self.slot(slot)}"


class ArmFamily(LoadStore):
    load, store, address = "ldr", "str", "[{}, #{}]"
    flag_conditions = ("eq", "cc", "lt", "ge", "mi")
    load_constant = "mov {}, #{}"

    def compare(self):
        size = self.random.choice(self.sizes)
        self.emit("cmp {}, {}", self.read(size), self.read(size))

    def branch_sometimes(self, label):
        self.compare()
        self.emit("{}{} {}", self.branch, self.random.choice(self.flag_conditions), label)

    def count_down(self, counter, label):
        self.emit("subs {0}, {0}, #1", counter)
        self.emit("{}ne {}", self.branch, label)

    def push(self, view):
        self.emit("str {}, [sp, #-16]!", view)

    def pop(self, view):
        self.emit("ldr {}, [sp], #16", view)


class AArch64(ArmFamily):
    word, most_registers, sizes = 8, 12, (4, 8)
    registers = [f"x{number}" for number in range(31)]
    views = {4: "w", 8: "x"}
    operations = ("add", "sub", "eor", "orr", "mul", "adds", "ror")
    moves = ("mov {}, {}", "lsr {}, {}, #3", "asr {}, {}, #9", "rev {}, {}")
    vectors = ("d0", "d8", "d31")
    to_vector = from_vector = "fmov {}, {}"
    branch, header = "b.", ""

    def choose_scratch(self):
        reserved = self.random.sample(["x18", "x19", "x29", "x30"], self.chance(0.4))
        return sorted({*super().choose_scratch(), *reserved})

    def natural_size(self, value):
        return max(value.size, 4)

    def register_name(self, register, size):
        return self.views[size] + register[1:]

    def special(self):
        size = self.random.choice(self.sizes)
        to, source = self.view(self.to_update(), size), self.read(size)
        self.compare()
        self.emit(self.random.choice(["movk {0}, #77, lsl #16", "bfi {0}, {1}, #4, #8",
                                      "csel {0}, {1}, {0}, lt", "adc {0}, {1}, {1}"]), to, source)

    def store_flag(self, spare):
        return [f"cset {spare}, {self.flag}", self.store_slot(spare, FLAG_SLOT)]

    def prologue(self):
        return [*(f"str {name}, [sp, #-16]!" for name in [*self.registers[18:], "d8"]),
                f"adrp {self.base}, state", f"add {self.base}, {self.base}, :lo12:state"]

    def epilogue(self):
        return [*(f"ldr {name}, [sp], #16" for name in reversed([*self.registers[18:], "d8"])),
                "ret"]


class Thumb(ArmFamily):
    word, most_registers, sizes = 4, 9, (4,)
    registers = [*(f"r{number}" for number in range(13)), "lr"]
    operations = ("add", "sub", "eor", "orr", "mul", "adds", "ror")
    moves = ("mov {}, {}", "lsr {}, {}, #3", "asrs {}, {}, #9", "rev {}, {}", "sxtb {}, {}")
    vectors = ("s0", "s17", "s15")
    to_vector = from_vector = "vmov {}, {}"
    branch, header = "b", ".syntax unified\n.thumb"

    def special(self):
        value, source = self.to_update(), self.read()
        others = [other for other in self.writable() if other is not value]
        if others and self.chance(0.3):
            second, high = self.read(), self.define(self.random.choice(others))
            self.emit("umull {}, {}, {}, {}", self.view(value), self.view(high), source, second)
            return
        self.compare()
        choice = self.random.choice(["movt {0}, #77", "bfi {0}, {1}, #4, #8", "movlt {0}, {1}",
                                     "adc {0}, {1}, {1}"])
        if choice.startswith("movlt"):
            self.emit("it lt")
        self.emit(choice, self.view(value), source)

    def store_flag(self, spare):
        return [f"mov {spare}, #0", f"it {self.flag}", f"mov{self.flag} {spare}, #1",
                self.store_slot(spare, FLAG_SLOT)]

    def prologue(self):
        return ["push {r4-r11, lr}", "vpush {d8}", f"movw {self.base}, #:lower16:state",
                f"movt {self.base}, #:upper16:state"]

    def epilogue(self):
        return ["vpop {d8}", "pop {r4-r11, pc}"]


class RiscV64(LoadStore):
    word, most_registers, sizes = 8, 12, (8,)
    preserved = ["ra", *(f"s{number}" for number in range(12))]
    registers = [*preserved, *(f"a{n}" for n in range(8)), *(f"t{n}" for n in range(7))]
    operations = ("add", "sub", "xor", "or", "mul", "addw", "sltu", "srl")
    moves = ("mv {}, {}", "srli {}, {}, 3", "srai {}, {}, 9", "sext.w {}, {}")
    vectors = ("ft0", "fs0", "fa5")
    to_vector, from_vector = "fmv.d.x {}, {}", "fmv.x.d {}, {}"
    load, store, address, load_constant, header = "ld", "sd", "{1}({0})", "li {}, {}", ""

    def choose_scratch(self):
        reserved = self.random.sample(["s0", "s1", "ra"], self.chance(0.4))
        return sorted({*super().choose_scratch(), *reserved})

    def special(self):
        to, source = self.view(self.to_update()), self.read()
        if self.pointer:
            self.emit("amoadd.d {}, {}, ({})", to, source, self.view(self.pointer))
        else:
            self.emit("mulhu {0}, {0}, {1}", to, source)

    def branch_sometimes(self, label):
        self.emit("{} {}, {}, {}", self.random.choice(["beq", "blt", "bgeu"]), self.read(),
                  self.read(), label)

    def count_down(self, counter, label):
        self.emit("addi {0}, {0}, -1", counter)
        self.emit("bnez {}, {}", counter, label)

    def push(self, view):
        self.emit("addi sp, sp, -16")
        self.emit("sd {}, 0(sp)", view)

    def pop(self, view):
        self.emit("ld {}, 0(sp)", view)
        self.emit("addi sp, sp, 16")

    def preserve(self, general, floating):
        return [*(f"{general} {name}, {8 * i}(sp)" for i, name in enumerate(self.preserved)),
                f"{floating} fs0, 104(sp)"]

    def prologue(self):
        return ["addi sp, sp, -112", *self.preserve("sd", "fsd"), f"lla {self.base}, state"]

    def epilogue(self):
        return [*self.preserve("ld", "fld"), "addi sp, sp, 112", "ret"]


GENERATORS = {"x86_64": X86_64, "x86": X86, "aarch64": AArch64, "thumb": Thumb, "riscv64": RiscV64}
