/* What the programs that test the run-time library share. They run on each machine, so they need
 * only libc, and they make their few instructions by hand, apart from inlay's encoders. */
#ifndef INLAY_TESTS_JIT_CHECK_H
#define INLAY_TESTS_JIT_CHECK_H

#include <inlay/jit.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct Case {
    const char *name;
    void (*run)(unsigned options);
} Case;

static const inlay_jit_site site = {"vm.c", 7, "x"};

static inline void check(bool holds, const char *condition, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: %s\n", file, line, condition);
    _Exit(1);
}

/* Takes the options of the assemblers, then the names of cases. */
static inline int run_cases(const Case *cases, size_t count, char **arguments)
{
    for (char **name = arguments + 2; *name; name++) {
        size_t i = 0;
        while (strcmp(cases[i].name, *name) != 0)
            CHECK(++i < count);
        cases[i].run((unsigned)strtoul(arguments[1], NULL, 10));
    }
    return 0;
}

static inline void put(inlay_jit *j, uint64_t bytes, size_t size)
{
    unsigned char *at = inlay_jit_reserve(j, size, 0, &site);
    inlay_jit_store(at, bytes);
    inlay_jit_advance(j, at + size);
}

static inline void put_link(inlay_jit *j, uint64_t bytes, size_t size, size_t offset, unsigned kind,
                            uint64_t target)
{
    unsigned char *at = inlay_jit_reserve(j, size, 1, &site);
    inlay_jit_store(at, bytes);
    inlay_jit_refer(j, at + offset, kind, target, 0, &site);
    inlay_jit_advance(j, at + size);
}

static inline inlay_label here(inlay_jit *j, inlay_label label)
{
    inlay_jit_define(j, j->cursor, label, &site);
    return label;
}

static inline uint64_t key(const char *name, bool is_global)
{
    return inlay_jit_key(name, strlen(name), is_global);
}

static inline void global(inlay_jit *j, const char *name)
{
    inlay_jit_define_global(j, j->cursor, key(name, true), name, &site);
}

static inline uintptr_t call(const void *code)
{
    uintptr_t (*function)(void);
    CHECK(code);
    memcpy(&function, &code, sizeof function);
    return function();
}

/* A return, a value to return that is below 2048, a jump, a branch that is taken, and an address
 * to return. `how` is zero or INLAY_JIT_EXTERN. */
/* clang-format off */
#if defined(__x86_64__)
#define MACHINE INLAY_JIT_X86
#define RETURN(j) put(j, 0xc3, 1)
#define VALUE(j, n) put(j, 0xb8 | (uint64_t)(n) << 8, 5)
#define JUMP(j, how, to) put_link(j, 0xe9, 5, 1, INLAY_JIT_X86_JUMP | (how), to)
#define BRANCH(j, how, to) put_link(j, 0x840fc031, 8, 4, INLAY_JIT_X86_BRANCH | (how), to)
#define ADDRESS(j, how, to) put_link(j, 0x058d48, 7, 3, INLAY_JIT_X86_LEA | (how), to)
#elif defined(__i386__)
#define MACHINE INLAY_JIT_X86
#define RETURN(j) put(j, 0xc3, 1)
#define VALUE(j, n) put(j, 0xb8 | (uint64_t)(n) << 8, 5)
#define JUMP(j, how, to) put_link(j, 0xe9, 5, 1, INLAY_JIT_X86_JUMP32 | (how), to)
#define BRANCH(j, how, to) put_link(j, 0x840fc031, 8, 4, INLAY_JIT_X86_BRANCH32 | (how), to)
#define ADDRESS(j, how, to) put_link(j, 0xb8, 5, 1, INLAY_JIT_U32 | (how), to)
#elif defined(__aarch64__)
#define MACHINE INLAY_JIT_AARCH64
#define RETURN(j) put(j, 0xd65f03c0, 4)
#define VALUE(j, n) put(j, 0xd2800000 | (uint64_t)(n) << 5, 4)
#define JUMP(j, how, to) put_link(j, 0x14000000, 4, 0, INLAY_JIT_A64_JUMP26 | (how), to)
#define BRANCH(j, how, to) put_link(j, 0xb400001f, 4, 0, INLAY_JIT_A64_BRANCH19 | (how), to)
#define ADDRESS(j, how, to) put_link(j, 0x10000000, 4, 0, INLAY_JIT_A64_ADR | (how), to)
#else
#define MACHINE INLAY_JIT_RISCV
#define RETURN(j) put(j, 0x00008067, 4)
#define VALUE(j, n) put(j, 0x00000513 | (uint64_t)(n) << 20, 4)
#define JUMP(j, how, to) put_link(j, 0x0000006f, 4, 0, INLAY_JIT_RV_JAL | (how), to)
#define BRANCH(j, how, to) put_link(j, 0x00000063, 4, 0, INLAY_JIT_RV_BRANCH | (how), to)
#define ADDRESS(j, how, to) put_link(j, 0x0005051300000517, 8, 0, INLAY_JIT_RV_PAIR | (how), to)
#endif
/* clang-format on */

#define VALUE_SIZE (MACHINE == INLAY_JIT_X86 ? 5 : 4) /* of a jump too */

static inline void *commit_value(inlay_jit *j, unsigned value)
{
    VALUE(j, value);
    RETURN(j);
    return inlay_jit_commit(j);
}

static inline unsigned next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*state >> 33);
}

#endif
