/* Encoded RISC-V instructions, as text for another assembler. Older Clang has no `.insn VALUE`, so
 * a word is given in the U format, which any word fits, and a compressed instruction by name. */
#include "isa/riscv/forms.h"

#include <inttypes.h>

enum {
    OPCODE_BITS = 7
};

static size_t print(const Mode *mode, const uint8_t *bytes, size_t size, Buffer *line)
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
    riscv_print(mode, &instruction, line);
    return length;
}

static const char *select_compression(const Mode *mode)
{
    return has_feature(&mode->features, RISCV_FEATURE_C) ? ".option rvc" : ".option norvc";
}

const Verbatim riscv_verbatim = {print, select_compression, ".option push", ".option pop"};
