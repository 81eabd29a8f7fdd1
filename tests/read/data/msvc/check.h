#include <stdio.h>

static int failures;

#define CHECK(value, expected)                                                        \
    do {                                                                              \
        long long found = (long long)(value);                                         \
        if (found != (long long)(expected))                                           \
            failures += printf("line %d: %s is %lld\n", __LINE__, #value, found) > 0; \
    } while (0)
