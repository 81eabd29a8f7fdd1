/* Runs each random block and its isolated copy on the same inputs, and prints the number of every
 * block for which they differ. The file that includes this one defines the blocks. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

typedef uintptr_t Word;

/* The slots before the pointer are variables. It points to the cells, which are followed by the
 * memory operand, the flag output and the edge that was taken. */
enum { POINTER_SLOT = 7, FIRST_CELL, FLAG_SLOT = 13, EDGE_SLOT, SLOT_COUNT };
enum { HELD_COUNT = 32, TRIALS = 60, PATIENCE_IN_MICROSECONDS = 500000 };

typedef struct Variable {
    unsigned char size, is_signed, source, is_observed;
} Variable;

typedef struct Block {
    void (*in_c)(void);
    void (*isolated)(void);
    Variable variables[POINTER_SLOT];
} Block;

Word state[SLOT_COUNT]; /* the isolated copy's inputs and outputs */
static volatile Word given[SLOT_COUNT], found[SLOT_COUNT], frame_size = 3;

/* What the C function holds across the block, and then writes back. */
static volatile Word words[HELD_COUNT];
static volatile double reals[HELD_COUNT];

static Word next_random(void)
{
    static uint64_t seed = 1;
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return seed >> 61 ? (Word)(seed ^ seed >> 32) : (Word)(seed >> 40 & 3) - 1;
}

static Word convert(Word value, Variable variable)
{
    unsigned spare = 8 * (sizeof(Word) - variable.size);
    return variable.is_signed ? (Word)((intptr_t)(value << spare) >> spare)
                              : value << spare >> spare;
}

static bool agrees_once(const Block *block)
{
    Word first = next_random();
    for (int i = 0; i < HELD_COUNT; i++) {
        words[i] = first + 1000 * i;
        reals[i] = i + 0.25;
    }
    for (int i = 0; i < SLOT_COUNT; i++)
        given[i] = state[i] = i < FLAG_SLOT ? next_random() : 0;
    for (int i = 0; block->variables[i].size; i++)
        state[i] = convert(given[block->variables[i].source], block->variables[i]);
    state[POINTER_SLOT] = (Word)&state[FIRST_CELL];
    block->isolated();
    block->in_c();

    bool agrees = true;
    for (int i = 0; block->variables[i].size; i++)
        if (block->variables[i].is_observed)
            agrees &= found[i] == convert(state[i], block->variables[i]);
    for (int i = FIRST_CELL; i < SLOT_COUNT; i++)
        agrees &= found[i] == state[i];
    for (int i = 0; i < HELD_COUNT; i++)
        agrees &= words[i] == first + 1000 * i && reals[i] == i + 0.25;
    return agrees;
}

/* A wrong contract may crash or never end, so each block has a process of its own. */
static bool agrees(const Block *block)
{
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        const struct itimerval limit = {{0, 0}, {0, PATIENCE_IN_MICROSECONDS}};
        setitimer(ITIMER_VIRTUAL, &limit, NULL);
        close(STDERR_FILENO);
        for (int trial = 0; trial < TRIALS; trial++)
            if (!agrees_once(block))
                _exit(1);
        _exit(0);
    }
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static int compare_all(const Block *blocks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!agrees(&blocks[i]))
            printf("%zu\n", i);
    printf("of %zu\n", count);
    return 0;
}
