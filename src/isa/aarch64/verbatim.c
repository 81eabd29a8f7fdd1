/* Encoded AArch64 instructions, as text for another assembler. */
#include "isa/aarch64/forms.h"

#include <inttypes.h>

static size_t print(const Mode *mode, const uint8_t *bytes, size_t size, const char *label,
                    Buffer *line)
{
    (void)label;
    (void)mode;
    if (size < AARCH64_INSTRUCTION_SIZE)
        return 0;
    buffer_format(line, ".inst 0x%08" PRIx32, load_word(bytes));
    return AARCH64_INSTRUCTION_SIZE;
}

const Verbatim aarch64_verbatim = {.print = print};
