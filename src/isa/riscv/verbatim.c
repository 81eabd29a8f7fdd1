/* Encoded RISC-V instructions, as text for another assembler. Older Clang has no `.insn VALUE`, so
 * a word is given in the U format, which any word fits, and a compressed instruction by name. */
#include "isa/riscv/forms.h"

#include <inttypes.h>

enum {
    OPCODE_BITS = 7
};

/* Older Clang takes only a bare symbol as the target of a branch. */
static void name_target(Instruction *instruction, const char *label, Buffer *line)
{
    for (size_t i = 0; i < instruction->operand_count; i++) {
        Operand *target = &instruction->operands[i];
        if (target->kind != OPERAND_TARGET)
            continue;
        buffer_format(line, ".set %s, .%+" PRId64 "; ", label, target->value.constant);
        Symbol *symbol = NEW(line->arena, Symbol);
        symbol->name = text_of(label);
        target->value = expression_of_symbol(line->arena, symbol);
    }
}

static size_t print(const Mode *mode, const uint8_t *bytes, size_t size, const char *label,
                    Buffer *line)
{
    size_t length = instruction_length(bytes[0]);
    if (length == WORD_SIZE && size >= length) {
        uint32_t word = load_word(bytes, length);
        buffer_format(line, ".insn u 0x%02x, x%u, 0x%05" PRIx32,
                      (unsigned)(word & low_bits(OPCODE_BITS)),
                      (unsigned)(word >> OPCODE_BITS) % RISCV_REGISTER_COUNT, word >> LOW_BITS);
        return length;
    }
    Mode decoding = *mode;
    Instruction instruction = {0};
    if (length != SHORT_SIZE || !has_feature(&mode->features, RISCV_FEATURE_C) ||
        !riscv_decode(&decoding, bytes, size, &instruction))
        return 0;
    if (instruction.operand_count && instruction.operands[0].reg.file == RISCV_FLOAT) {
        /* With -flto, Clang reads file-scope asm without the floating-point extensions. */
        buffer_format(line, ".ifdef .gasversion.; ");
        riscv_print(mode, &instruction, line);
        buffer_format(line, "; .else; .2byte 0x%04" PRIx32 "; .endif", load_word(bytes, length));
    } else {
        name_target(&instruction, label, line);
        riscv_print(mode, &instruction, line);
    }
    return length;
}

static const char *select_compression(const Mode *mode)
{
    return has_feature(&mode->features, RISCV_FEATURE_C) ? ".option rvc" : ".option norvc";
}

const Verbatim riscv_verbatim = {print, select_compression, ".option push", ".option pop"};
