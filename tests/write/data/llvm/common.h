/* Each program ends with the number of the first line whose check fails. */
#include <stdint.h>

#define CHECK(condition) \
    if (!(condition))    \
    return __LINE__

typedef int32_t Four __attribute__((vector_size(16)));
typedef int32_t Two __attribute__((vector_size(8)));

int32_t counter = 77;
