/* The registers that an instruction names, and which others could stand in their places. */
#ifndef INLAY_ISA_NUMBERS_H
#define INLAY_ISA_NUMBERS_H

#include "isa/instruction.h"

enum {
    MAX_NAMED_REGISTERS = 2 * MAX_OPERANDS + 1
};

/* Lists the registers that an instruction names, and returns how many there are. */
size_t named_registers(Instruction *instruction, Register *found[MAX_NAMED_REGISTERS]);

/* Moves a register to `number`, and whichever had that number to the one set free. */
void move_register(Instruction *instruction, Register moved, unsigned number);

/* A few of some allocatable numbers: if an instruction of `size` bytes can be encoded with its
 * register moved to each of these, it can with any of the rest. A test holds that for every form.
 */
uint64_t telling_numbers(Instruction *instruction, size_t size, Register moved, uint64_t numbers);

#endif
