/* Runs two programs both ways, and fails unless the results agree. */
#include "vm.h"

#include <inttypes.h>
#include <stdio.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

enum { WIDTH, HEIGHT };
enum { HALF, OBJECT_AT };

static const struct object objects[] = {{1, {3, 4, 0}}, {1, {5, 6, 0}}, {2, {0, 8, 7}}};

int find_slot(const struct object *object, int name)
{
    static const int slots[][2] = {[1] = {0, 1}, [2] = {2, 1}};
    return slots[object->shape][name];
}

static uint64_t half(uint64_t value)
{
    return value / 2;
}

/* Each object comes up 100 times in a row. */
static uint64_t object_at(uint64_t index)
{
    return (uintptr_t)&objects[index / 100 % LENGTH(objects)];
}

uint64_t (*const builtins[])(uint64_t) = {half, object_at};

/* Counts the steps in which halving even numbers, and taking 3n + 1 of odd ones, brings r0 to 1. */
static const struct instruction collatz[] = {
    {OP_CONSTANT, 1, 0, 1},  {OP_CONSTANT, 2, 0, 3},
    /* 2 */ {OP_IF_LESS, 1, 0, 4},   {OP_RETURN, 7, 0, 0},
    /* 4 */ {OP_ADD, 7, 1, 0},       {OP_MOVE, 3, 0, 0},     {OP_AND, 3, 1, 0},
    /* 7 */ {OP_SWITCH, 3, 0, 2},    {OP_JUMP, 0, 0, 10},    {OP_JUMP, 0, 0, 12},
    /* 10 */ {OP_CALL, 0, 0, HALF},  {OP_JUMP, 0, 0, 2},
    /* 12 */ {OP_MULTIPLY, 0, 2, 0}, {OP_ADD, 0, 1, 0},      {OP_JUMP, 0, 0, 2},
};

/* Adds up the areas of r0 objects. */
static const struct instruction areas[] = {
    {OP_CONSTANT, 1, 0, 1},
    /* 1 */ {OP_SUBTRACT, 0, 1, 0},
    {OP_CALL, 2, 0, OBJECT_AT},
    {OP_FIELD, 3, 2, WIDTH},
    {OP_FIELD, 4, 2, HEIGHT},
    {OP_MULTIPLY, 3, 4, 0},
    {OP_ADD, 7, 3, 0},
    {OP_IF_LESS, 6, 0, 1},
    {OP_RETURN, 7, 0, 0},
};

static bool agrees(inlay_jit *j, const char *name, struct program program, uint64_t argument)
{
    struct cache caches[LONGEST_PROGRAM] = {{0}};
    compiled *code = compile(j, program, caches);
    uint64_t result = code ? code(&(struct vm){{argument}}) : 0;
    if (inlay_jit_error(j)) {
        fprintf(stderr, "%s\n", inlay_jit_error(j));
        return false;
    }
    int misses = 0;
    for (int i = 0; i < program.length; i++)
        misses += caches[i].misses;
    printf("%s(%" PRIu64 ") = %" PRIu64 ", with %d cache misses\n", name, argument, result, misses);
    return result == interpret(program, &(struct vm){{argument}});
}

int main(void)
{
    inlay_jit *j = inlay_jit_new();
    bool is_right = j && agrees(j, "collatz", (struct program){collatz, LENGTH(collatz)}, 27) &&
                    agrees(j, "areas", (struct program){areas, LENGTH(areas)}, 600);
    inlay_jit_free(j);
    return !is_right;
}
