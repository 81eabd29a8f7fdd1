/* Encoded Arm and Thumb instructions, as text for another assembler. */
#include "isa/arm/codecs.h"

#include <inttypes.h>

static size_t print(const Mode *mode, const uint8_t *bytes, size_t size, const char *label,
                    Buffer *line)
{
    (void)label;
    bool in_thumb = is_thumb(mode);
    size_t length = arm_instruction_size(mode, bytes, size);
    if (size < length)
        return 0;
    const char *width = length == NARROW_SIZE ? ".n" : ".w";
    buffer_format(line, ".inst%s 0x%0*" PRIx32, in_thumb ? width : "", 2 * (int)length,
                  arm_load_word(bytes, length, in_thumb));
    return length;
}

static const char *select_state(const Mode *mode)
{
    return is_thumb(mode) ? ".thumb" : ".arm";
}

const Verbatim arm_verbatim = {.print = print, .select = select_state};
