#include "isa/numbers.h"

#include "isa/effects.h"

size_t named_registers(Instruction *instruction, Register *found[MAX_NAMED_REGISTERS])
{
    size_t count = 0;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_REGISTER && operand->kind != OPERAND_MEMORY)
            continue;
        if (operand->reg.file)
            found[count++] = &operand->reg;
        if (operand->index.file)
            found[count++] = &operand->index;
    }
    if (instruction->predicate.file)
        found[count++] = &instruction->predicate;
    return count;
}

void move_register(Instruction *instruction, Register moved, unsigned number)
{
    Register *registers[MAX_NAMED_REGISTERS];
    for (size_t i = named_registers(instruction, registers); i--;) {
        if (same_register(*registers[i], moved))
            registers[i]->number = (uint8_t)number;
        else if (registers[i]->file == moved.file && registers[i]->number == number)
            registers[i]->number = moved.number;
    }
}

static uint64_t lowest_of(uint64_t numbers)
{
    return numbers & (0 - numbers);
}

static bool has_list(const Instruction *instruction)
{
    for (size_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_LIST)
            return true;
    return false;
}

/* A field takes a range of numbers, or the even or odd ones of a range. Beyond that, a register may
 * have to differ from the unnamed half of a pair, and one that it changes places with has a field
 * of its own. Any number may clash with a list, or take a byte that a long instruction has no room
 * for. */
uint64_t telling_numbers(Instruction *instruction, size_t size, Register moved, uint64_t numbers)
{
    const size_t nearly_longest = MAX_INSTRUCTION_SIZE - 4;
    const uint64_t even = EACH_BYTE(0x55);
    if (!numbers || size >= nearly_longest || has_list(instruction))
        return numbers;
    uint64_t telling = lowest_of(numbers) | BIT(bit_length(numbers) - 1);
    uint64_t other_parity = moved.number % 2 ? even : ~even;
    if (!(telling & other_parity))
        telling |= lowest_of(numbers & other_parity);
    Register *registers[MAX_NAMED_REGISTERS];
    for (size_t i = named_registers(instruction, registers); i--;)
        if (registers[i]->file == moved.file && !same_register(*registers[i], moved))
            telling |= bit_run(registers[i]->number, 2);
    return telling & numbers;
}
