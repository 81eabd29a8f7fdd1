/* Times each contender on each workload, and prints `workload contender nanoseconds bytes` for one
 * function. Contenders take turns and each keeps its best round, so that other load hits all alike.
 * The first function of each is written to the current folder, for its instructions to be compared.
 */
#include "workloads.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    ROUNDS = 25,
    TINY_ROUNDS = 200,
    FRAME_SLOTS = 32,
    STACK_POINTER = 4
};

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static const struct {
    const char *name;
    Assemble *stencil;
    Assemble *regalloc;
    RunTiny *tiny;
} contenders[] = {
    {"inlay", inlay_stencil, inlay_regalloc, inlay_tiny},
    {"indexed", indexed_stencil, indexed_regalloc, NULL},
    {"ideal", ideal_stencil, ideal_regalloc, NULL},
    {"AsmJit", asmjit_stencil, asmjit_regalloc, asmjit_tiny},
    {"Xbyak", xbyak_stencil, xbyak_regalloc, xbyak_tiny},
};

static Operation operations[FUNCTIONS][OPERATIONS];
static unsigned char code[CAPACITY];

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static uint8_t random_register(void)
{
    long number = random() % 15;
    return (uint8_t)(number + (number >= STACK_POINTER));
}

/* Half of the offsets and of the numbers fit in a byte. */
static void make_operations(unsigned opcodes, bool is_random)
{
    srandom(1);
    for (size_t f = 0; f < FUNCTIONS; f++) {
        for (size_t i = 0; i < OPERATIONS; i++) {
            Operation *operation = &operations[f][i];
            operation->opcode = (uint8_t)((is_random ? (size_t)random() : i) % opcodes);
            operation->a = random_register();
            operation->b = random_register();
            operation->c = random_register();
            operation->x = (int32_t)(8 * (random() % FRAME_SLOTS));
            operation->y = (int32_t)(8 * (random() % FRAME_SLOTS));
            int32_t range = random() % 2 ? 100 : 100000;
            operation->number = (int32_t)(random() % (2L * range)) - range;
        }
    }
}

static void save(const char *workload, const char *contender, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "%s.%s", workload, contender);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(code, 1, size, file) != size || fclose(file)) {
        perror(path);
        exit(1);
    }
}

static void time_workload(const char *name, bool is_stencil, bool is_random)
{
    double best[COUNT_OF(contenders)];
    make_operations(is_stencil ? STENCIL_OPCODES : REGALLOC_OPCODES, is_random);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < COUNT_OF(contenders); i++) {
            Assemble *assemble = is_stencil ? contenders[i].stencil : contenders[i].regalloc;
            double start = now();
            for (size_t f = 0; f < FUNCTIONS; f++)
                assemble(operations[f], code);
            double time = (now() - start) / FUNCTIONS;
            best[i] = !round || time < best[i] ? time : best[i];
        }
    }
    for (size_t i = 0; i < COUNT_OF(contenders); i++) {
        Assemble *assemble = is_stencil ? contenders[i].stencil : contenders[i].regalloc;
        size_t size = assemble(operations[0], code);
        save(name, contenders[i].name, size);
        printf("%s %s %f %zu\n", name, contenders[i].name, best[i], size);
    }
}

static uint64_t expected_sum(void)
{
    uint64_t sum = 0;
    for (size_t f = 0; f < FUNCTIONS; f++) {
        uint64_t value = f;
        for (size_t i = 0; i < TINY_STEPS; i++)
            value = (value + (uint64_t)operations[0][f + i].number) ^ f;
        sum += value;
    }
    return sum;
}

static void time_tiny(void)
{
    double best[COUNT_OF(contenders)] = {0};
    uint64_t expected = expected_sum();
    for (int round = 0; round < TINY_ROUNDS; round++) {
        for (size_t i = 0; i < COUNT_OF(contenders); i++) {
            double start = now();
            if (contenders[i].tiny && contenders[i].tiny(operations[0]) != expected) {
                fprintf(stderr, "%s's functions gave a wrong result\n", contenders[i].name);
                exit(1);
            }
            double time = (now() - start) / FUNCTIONS;
            best[i] = !round || time < best[i] ? time : best[i];
        }
    }
    for (size_t i = 0; i < COUNT_OF(contenders); i++)
        if (contenders[i].tiny)
            printf("tiny %s %f 0\n", contenders[i].name, best[i]);
}

int main(void)
{
    time_workload("stencil-random", true, true);
    time_workload("stencil-repeating", true, false);
    time_workload("regalloc-random", false, true);
    time_workload("regalloc-repeating", false, false);
    time_tiny();
    return 0;
}
