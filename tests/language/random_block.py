"""Makes a random block twice over: as inlay's, inside a C function that is short of registers, and
as a function for GNU as in which each operand has a register of its own.

The instructions come from a subclass for each machine. Both copies work on the slots that
data/random_driver.c describes.
"""
from dataclasses import dataclass
from typing import NamedTuple

POINTER_SLOT, FIRST_CELL, CELL_COUNT, MEMORY_SLOT, FLAG_SLOT, EDGE_SLOT = 7, 8, 4, 12, 13, 14
MAX_DEPTH = 2


class Both(NamedTuple):
    """A piece of an instruction, in the block and in isolation."""
    block: str
    isolated: str


@dataclass(eq=False)
class Value:
    name: str  # empty for a register that the block names
    register: str
    size: int
    is_signed: bool = False
    slot: int = -1  # of a C variable
    source: int = -1  # the slot that it starts from, which another variable may share
    widest_view: int = 0  # none if it is unused

    @property
    def type(self):
        return f"{'' if self.is_signed else 'u'}int{8 * self.size}_t"


class RandomBlock:
    """A subclass gives the attributes that are declared here, and the methods for instructions."""
    word: int
    registers: list  # all general ones that may be used
    most_registers: int  # that one block may take
    views = {}  # size: the name of that view
    flag_conditions = ()
    has_room_for_a_frame = True

    def __init__(self, random, number):
        self.random, self.number = random, number
        self.lines, self.declarations = [], []
        self.locked, self.label_count, self.is_pushed = [], 0, False
        self.has_goto = self.has_vector = False
        self.choose_values()
        self.defined = list(self.variables)
        self.sequence(random.randint(2, 7), 0)
        if self.flag:
            self.compare()
        self.declare()
        self.name_mixed_views()

    def chance(self, probability):
        return self.random.random() < probability

    def choose_scratch(self):
        return self.random.sample(self.registers, self.random.randint(0, 3))

    def sizes_in(self, register):
        return [size for size in (1, 2, 4, 8) if size <= self.word]

    def choose_values(self):
        random = self.random
        self.scratch = [Value("", register, self.word) for register in self.choose_scratch()]
        free = [register for register in self.registers
                if all(value.register != register for value in self.scratch)]
        random.shuffle(free)
        self.base = free.pop()
        free = free[:self.most_registers - len(self.scratch)]

        def take_if(probability, size=self.word):
            if len(free) > 1 and size in self.sizes_in(free[-1]) and self.chance(probability):
                return free.pop()
            return None

        register = take_if(0.3)
        self.pointer = register and Value("pointer", register, self.word, slot=POINTER_SLOT)
        self.has_memory = bool(take_if(0.25))
        self.flag = self.flag_conditions and take_if(0.25, 1) and random.choice(
            self.flag_conditions)
        register = take_if(0.3)
        self.scratch += [Value("spare", register, self.word)] if register else []
        self.variables = []
        for slot, register in enumerate(free[:random.randint(2, 6)]):
            size = random.choice([*self.sizes_in(register), self.word, self.word])
            source = random.randint(0, slot) if self.chance(0.3) else slot
            self.variables.append(Value("abcdef"[slot], register, size, self.chance(0.5), slot,
                                        source))
        output_count = random.randint(1, len(self.variables) // 2 + 1)
        self.outputs = random.sample(self.variables, output_count)

    def declare(self):
        for value in [*self.variables, *self.scratch]:
            if value.name and value.widest_view and value.slot < 0:
                self.declarations.append(f"tmp {value.name} : reg")
            elif value.name and value.widest_view and self.chance(0.1):
                direction = "inout" if value in self.outputs else "in"
                self.declarations.append(f'{direction} {value.name} : "{value.register}"')
        if self.has_memory:
            self.declarations.append("inout memory : mem")
        if self.flag:
            self.declarations.append(f"out flag : flag({self.flag})")

    def name_mixed_views(self):
        """inlay wants every view named of an output that is also used beyond its type."""
        for value in self.outputs:
            if value.widest_view > self.natural_size(value):
                named = f"{{{value.name}:{self.views[self.natural_size(value)]}}}"
                self.lines = [line._replace(block=line.block.replace(f"{{{value.name}}}", named))
                              for line in self.lines]

    # Operands

    def natural_size(self, value):
        """That of the register which `{name}` stands for."""
        return self.word

    def view(self, value, size=None):
        size = size or self.word
        value.widest_view = max(value.widest_view, size)
        register = self.register_name(value.register, size)
        if not value.name:
            return Both(register, register)
        suffix = "" if size == self.natural_size(value) else f":{self.views[size]}"
        return Both(f"{{{value.name}{suffix}}}", register)

    def register_name(self, register, size):
        return register

    def read(self, size=None):
        """A view of something that has a value, or None."""
        fitting = [value for value in self.defined
                   if (size or self.word) in self.sizes_in(value.register)]
        return self.view(self.random.choice(fitting), size) if fitting else None

    def writable(self):
        return [value for value in [*self.outputs, *self.scratch] if value not in self.locked]

    def to_update(self):
        return self.random.choice([value for value in self.writable() if value in self.defined])

    def to_write(self):
        """Call it after the instruction's reads have been chosen, and write the whole word."""
        return self.define(self.random.choice(self.writable()))

    def define(self, value):
        if value not in self.defined:
            self.defined = [*self.defined, value]
        return value

    def emit(self, template, *operands):
        pairs = [item if isinstance(item, Both) else Both(item, item) for item in operands]
        self.lines.append(Both(template.format(*(pair.block for pair in pairs)),
                               template.format(*(pair.isolated for pair in pairs))))

    def new_label(self):
        self.label_count += 1
        return Both(f"label{self.label_count}", f".L{self.number}_{self.label_count}")

    # Control flow

    def sequence(self, count, depth):
        for _ in range(count):
            kinds = [self.arithmetic] * 4 + [self.move] * 3 + [self.special] * 3
            kinds += [self.touch_cell] * 3 * bool(self.pointer)
            kinds += [self.touch_memory] * 3 * self.has_memory
            kinds += [self.through_vector] * self.chance(0.4)
            kinds += [self.leave] * (not self.is_pushed and self.chance(0.6))
            structures = [self.skip, self.loop, self.push_and_pop] * (depth < MAX_DEPTH)
            kind = self.random.choice(kinds + structures)
            if kind in structures:
                kind(lambda: self.sequence(self.random.randint(1, 3), depth + 1))
            else:
                kind()

    def skip(self, body):
        label, defined = self.new_label(), self.defined
        self.branch_sometimes(label)
        body()
        self.emit("{}:", label)
        self.defined = defined

    def loop(self, body):
        counters = [value for value in self.scratch if value not in self.locked]
        if not counters:
            return body()
        counter, label = self.define(self.random.choice(counters)), self.new_label()
        self.set_constant(self.view(counter), self.random.randint(2, 4))
        self.emit("{}:", label)
        self.locked.append(counter)
        body()
        self.locked.pop()
        return self.count_down(self.view(counter), label)

    def push_and_pop(self, body):
        was_pushed, self.is_pushed = self.is_pushed, True
        self.push(self.read())
        body()
        self.pop(self.view(self.to_write()))
        self.is_pushed = was_pushed

    def leave(self):
        self.has_goto = True
        self.branch_sometimes(Both("{goto taken}", f".L{self.number}_taken"))

    def through_vector(self):
        self.has_vector = True
        register = self.random.choice(self.vectors)
        self.emit(self.to_vector, register, self.read())
        self.emit(self.from_vector, self.view(self.to_write()), register)

    def cell_offset(self):
        return self.word * self.random.randrange(CELL_COUNT)

    # The two functions

    def observed(self):
        """Inputs mostly die at the block, which lets the compiler use their registers again."""
        return [value for value in self.variables
                if (self.number + value.slot) % 5 < (4 if value in self.outputs else 1)]

    def c_function(self, target):
        held = [f"held{i}" for i in range(len(self.registers))]
        reals = [f"real{i}" for i in range(32 * self.has_vector)]
        has_frame = self.has_room_for_a_frame and self.number % 4 == 0
        cells = range(FIRST_CELL, FIRST_CELL + CELL_COUNT)
        before = [
            *(["volatile Word array[frame_size];", "array[0] = 0;"] * has_frame),
            *(f"Word {name} = words[{i}];" for i, name in enumerate(held)),
            *(f"double {name} = reals[{i}];" for i, name in enumerate(reals)),
            *(f"Word raw{slot} = given[{slot}];"
              for slot in sorted({value.source for value in self.variables})),
            *(f"{v.type} {v.name} = ({v.type})raw{v.source};" for v in self.variables),
            f"Word cells[] = {{{', '.join(f'given[{slot}]' for slot in cells)}}};",
            f"Word *pointer = cells, memory = given[{MEMORY_SLOT}], edge = 0;",
            "bool flag = false;"]
        after = [
            *(["goto done;", "taken: edge = 1;", "done:"] * self.has_goto),
            *(f"found[{value.slot}] = (Word){value.name};" for value in self.observed()),
            *(f"found[{slot}] = cells[{slot - FIRST_CELL}];" for slot in cells),
            f"found[{MEMORY_SLOT}] = memory;", f"found[{FLAG_SLOT}] = flag;",
            f"found[{EDGE_SLOT}] = edge{' + array[0]' * has_frame};",
            *(f"words[{i}] = {name};" for i, name in enumerate(held)),
            *(f"reals[{i}] = {name};" for i, name in enumerate(reals))]
        return (f"static void block{self.number}(void)\n{{\n    {' '.join(before)}\n"
                f"{self.text(target)}    {' '.join(after)}\n}}\n")

    def text(self, target):
        lines = [*self.declarations, *(line.block for line in self.lines)]
        return "".join([f"    asm {{\n        [{target}]\n",
                        *(f"            {line}\n" for line in lines), "    }\n"])

    def c_description(self):
        observed = self.observed()
        variables = ", ".join(f"{{{v.size}, {v.is_signed:d}, {v.source}, {v in observed:d}}}"
                              for v in self.variables)
        return f"{{block{self.number}, isolated{self.number}, {{{variables}}}}},"

    def isolated_function(self):
        loaded = [*self.variables, *filter(None, [self.pointer])]
        lines = [f".globl isolated{self.number}", f".type isolated{self.number}, %function",
                 f"isolated{self.number}:", *self.prologue(),
                 *(self.load_slot(value.register, value.slot) for value in loaded),
                 *(line.isolated for line in self.lines)]
        for edge in range(2):
            lines += [f".L{self.number}_taken:"] * edge
            lines += [self.store_slot(value.register, value.slot) for value in self.variables]
            spare = self.variables[0].register
            lines += self.store_flag(spare) if self.flag else []
            lines += [self.load_constant.format(spare, edge), self.store_slot(spare, EDGE_SLOT),
                      *self.epilogue()]
        return "\n".join(lines) + "\n"

    def set_constant(self, view, value):
        self.emit(self.load_constant, view, value)
