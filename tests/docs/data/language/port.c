#include <stdint.h>

struct device {
    uint16_t base;
};

uint8_t line_status(const struct device *device)
{
    uint8_t value;
// EXAMPLE
    return value;
}
