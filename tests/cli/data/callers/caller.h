// What the callers share. Each includes the sample of its own name, and its main returns 1 if a
// value is wrong. One that says "unrepaired:" also shows what the fault does.
#pragma once
#include <stdint.h>
#include <unistd.h>

// The sample is inlined into such a function, and the function into nothing.
#define CALLER __attribute__((flatten, noinline))

// Hides a value from the optimiser.
#define HIDE(value) __asm__ volatile("" : "+r"(value))

// Leaves a value in a certain register, where a compiler keeps it unless a contract says not to.
#define PLACE(value, name)                                          \
    do {                                                            \
        register __typeof__(value) placed __asm__(name) = (value);  \
        __asm__ volatile("" : "+r"(placed));                        \
        (value) = placed;                                           \
    } while (0)

#define PATTERN ((uintptr_t)0x0123456789abcdefu)
