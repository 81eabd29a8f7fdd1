/* What COFF and Mach-O need from an instruction set, as FormatRules.details.
 *
 * Assemblers for these formats have no usable `.reloc`, so in directives a relocation comes from an
 * expression. NativeRelocation.name is the data directive that gives the field, or NULL if only the
 * instruction itself does. */
#ifndef INLAY_ISA_SYSTEM_FORMATS_H
#define INLAY_ISA_SYSTEM_FORMATS_H

#include "isa/relocations.h"
#include "isa/unwind_windows.h"

/* The instruction as Clang's assembler for the format reads it, with `symbol` in the relocated
 * operand. NULL if another operand has a symbol too. */
typedef const char *InstructionSpeller(Arena *arena, const Relocation *relocation,
                                       const Instruction *instruction, uint64_t size,
                                       const char *symbol);

typedef struct CoffRules {
    uint16_t image_relative; /* the type of a 32-bit distance from the start of the image */
    InstructionSpeller *spell;

    /* Whether it asks for the symbol's entry in a global offset table. COFF has none, so `relocate`
     * takes the symbol to be such an entry, and the writer makes one. */
    bool (*is_indirect)(const Relocation *relocation);

    bool (*unwind)(const Procedure *procedure, WindowsUnwind *unwind, Diagnostics *diagnostics);
} CoffRules;

enum {
    MACHO_UNSIGNED = 0, /* the type of a plain address, on every processor */
};

typedef struct MachoRules {
    uint32_t processor_subtype;
    uint32_t oldest_macos;   /* as the format packs a version */
    uint32_t dwarf_encoding; /* the compact unwind encoding that defers to __eh_frame */
    uint8_t addend;          /* the type of relocation that gives the next one its addend */
    bool relocates_frames;   /* __eh_frame has relocations, where otherwise addresses are enough */
    InstructionSpeller *spell;
} MachoRules;

extern const FormatRules x86_coff_rules;
extern const FormatRules x86_macho_rules;
extern const FormatRules aarch64_coff_rules;
extern const FormatRules aarch64_macho_rules;

/* A field of `size` bytes that keeps its own addend. Returns as FormatRules.relocate does. */
const char *add_field(const Relocation *relocation, NativeRelocation native, int64_t addend,
                      uint8_t *bytes, NativeRelocations *natives);

/* A datum, or a field that is no different from one. Both return as FormatRules.relocate does. */
typedef struct CoffDataTypes {
    uint16_t address_64; /* zero if there is none */
    uint16_t address_32;
    uint16_t image_relative;
    uint16_t section_relative;
    uint16_t relative;
} CoffDataTypes;

const char *relocate_coff_data(const CoffDataTypes *types, const Relocation *relocation,
                               uint8_t size, uint8_t *bytes, NativeRelocations *natives);
const char *relocate_macho_data(uint8_t subtractor, const Relocation *relocation, uint8_t size,
                                uint8_t *bytes, NativeRelocations *natives);

/* The one operand that has a symbol; NULL if there are several. */
Operand *symbolic_operand(Instruction *instruction);

/* Prints the instruction with `text` and the addend for the value of one of its operands. */
const char *print_with_value(Arena *arena, const Isa *isa, const Mode *mode,
                             Instruction *instruction, Operand *operand, const char *text,
                             int64_t addend);

#endif
