/* Binary search. */
#ifndef INLAY_BASE_SEARCH_H
#define INLAY_BASE_SEARCH_H

#include <stddef.h>

/* Sets `index` to the number of indices below `count` for which `condition`, an expression in
 * `index`, holds. Those for which it does come first. */
#define COUNT_WHILE(index, count, condition)       \
    do {                                           \
        size_t low = 0;                            \
        for (size_t high = (count); low < high;) { \
            (index) = low + (high - low) / 2;      \
            if (condition)                         \
                low = (index) + 1;                 \
            else                                   \
                high = (index);                    \
        }                                          \
        (index) = low;                             \
    } while (0)

#endif
