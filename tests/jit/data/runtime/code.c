/* Makes code and runs it, on any machine. */
#include "check.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void labels(unsigned options)
{
    inlay_jit *j = inlay_jit_new_with(options);
    inlay_label later = inlay_jit_label(j);
    for (unsigned value = 1; value <= 2; value++) {
        JUMP(j, 0, inlay_jit_next(j, key("again", false)));
        VALUE(j, 99);
        RETURN(j);
        inlay_jit_align(j, 256, MACHINE, &site);
        inlay_jit_define_local(j, j->cursor, key("again", false), &site);
        VALUE(j, value);
        inlay_jit_align(j, 32, MACHINE, &site);
        RETURN(j);
    }
    global(j, "again");
    BRANCH(j, 0, inlay_jit_last(j, key("again", false)));
    void *first = inlay_jit_commit(j);
    CHECK(call(first) == 1 && call(inlay_jit_global(j, "again")) == 2);
    CHECK((uintptr_t)inlay_jit_address(j, inlay_jit_last(j, key("again", false))) % 256 == 0);
    CHECK(!inlay_jit_address(j, later) && !inlay_jit_global(j, "other"));

    here(j, later);
    BRANCH(j, 0, inlay_jit_next(j, key("again", true)));
    void *second = inlay_jit_commit(j);
    CHECK(call(second) == 2 && inlay_jit_address(j, later) == second);
    inlay_jit_release(j, second);
    inlay_jit_release(j, first);
    CHECK(!inlay_jit_address(j, later) && !inlay_jit_global(j, "again"));

    global(j, "again");
    uint64_t bits = 0x0123456789abcdef;
    inlay_label constant = inlay_jit_constant(j, &bits, sizeof bits, 8);
    CHECK(inlay_jit_constant(j, &bits, 4, 4) != constant);
    CHECK(inlay_jit_constant(j, &bits, sizeof bits, 32) == constant);
    ADDRESS(j, 0, constant);
    RETURN(j);
    uintptr_t address = call(inlay_jit_commit(j));
    CHECK(address == call(inlay_jit_global(j, "again")) && address % 32 == 0);
    CHECK(memcmp(inlay_jit_address(j, constant), &bits, sizeof bits) == 0);
    inlay_jit_reset(j);
    CHECK(!inlay_jit_global(j, "again") && call(commit_value(j, 3)) == 3);
    inlay_jit_free(j);
}

/* A function that returns 42, beyond any branch from `code`. */
static uintptr_t far_function(inlay_jit *j, const void *code)
{
    uintptr_t distance = (uintptr_t)(sizeof(void *) == 8 ? 1ULL << 35 : 1ULL << 30);
    void *wanted = (void *)(((uintptr_t)code + distance) & -(uintptr_t)65536); /* NOLINT */
    char *page = mmap(wanted, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(sizeof(void *) == 4 || page == wanted);
    VALUE(j, 42);
    RETURN(j);
    CHECK(inlay_jit_commit_to(j, page, 4096, (uintptr_t)page));
    __builtin___clear_cache(page, page + 4096);
    CHECK(mprotect(page, 4096, PROT_READ | PROT_EXEC) == 0);
    return (uintptr_t)page;
}

static void far(unsigned options)
{
    inlay_jit *j = inlay_jit_new_with(options);
    void *patched = commit_value(j, 1);
    uintptr_t target = far_function(j, patched);
    JUMP(j, INLAY_JIT_EXTERN, target);
    CHECK(call(inlay_jit_commit(j)) == 42);
    for (int i = 0; i < 50; i++)
        BRANCH(j, INLAY_JIT_EXTERN, target);
    size_t size = inlay_jit_pending(j);
    void *code = inlay_jit_commit(j);
    CHECK(call(code) == 42 && inlay_jit_size(j, code) < size + 32);
    ADDRESS(j, INLAY_JIT_EXTERN, target + 1);
    RETURN(j);
    CHECK(call(inlay_jit_commit(j)) == target + 1);
    CHECK(call(patched) == 1);
    JUMP(j, INLAY_JIT_EXTERN, target);
    CHECK(inlay_jit_patch(j, patched, VALUE_SIZE) && call(patched) == 42);
    inlay_jit_free(j);
}

static void check_mappings(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[4096];
    CHECK(maps);
    while (fgets(line, sizeof line, maps))
        CHECK(!strstr(line, " rwx") && !strstr(line, " -wx"));
    fclose(maps);
}

/* Functions of many sizes come, change and go, and none disturbs another. */
static void churn(unsigned options)
{
    inlay_jit *j = inlay_jit_new_with(options);
    struct {
        void *code;
        inlay_label end;
        unsigned value;
    } slots[64] = {{0}};
    uint64_t state = 1;
    for (int round = 0; round < 600; round++) {
        size_t i = next_random(&state) % COUNT(slots);
        CHECK(!slots[i].code || call(slots[i].code) == slots[i].value);
        slots[i].value = next_random(&state) % 2048;
        if (slots[i].code && round % 3 == 0) {
            VALUE(j, slots[i].value);
            CHECK(inlay_jit_patch(j, inlay_jit_address(j, slots[i].end), 2 * (size_t)VALUE_SIZE));
        } else {
            static const char filling[40000];
            inlay_jit_release(j, slots[i].code);
            slots[i].end = inlay_jit_label(j);
            JUMP(j, 0, slots[i].end);
            inlay_jit_bytes(j, filling, next_random(&state) % (round % 4 ? 40 : 10000) * 4, &site);
            here(j, slots[i].end);
            VALUE(j, 0);
            slots[i].code = commit_value(j, slots[i].value);
        }
        CHECK(call(slots[i].code) == slots[i].value);
        if (round % 100 == 0)
            check_mappings();
    }
    inlay_jit_free(j);
}

static void change(inlay_jit *j, void *kept, void *replaced, unsigned value)
{
    VALUE(j, value);
    CHECK(inlay_jit_patch(j, kept, VALUE_SIZE) && call(kept) == value);
    inlay_jit_release(j, replaced);
    CHECK(commit_value(j, value) == replaced && call(replaced) == value);
    check_mappings();
}

static void forks(unsigned options)
{
    for (int child_changes = 0; child_changes <= 1; child_changes++) {
        inlay_jit *j = inlay_jit_new_with(options);
        void *kept = commit_value(j, 1);
        void *replaced = commit_value(j, 2);
        int ends[2];
        char byte = 0;
        CHECK(pipe(ends) == 0);
        pid_t child = fork();
        if ((child == 0) == child_changes) {
            change(j, kept, replaced, 3);
            CHECK(write(ends[1], &byte, 1) == 1);
        } else {
            close(ends[1]);
            CHECK(read(ends[0], &byte, 1) == 1 && call(kept) == 1 && call(replaced) == 2);
            change(j, kept, replaced, 4);
        }
        if (child == 0)
            _exit(0);
        int status;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
        CHECK(call(kept) == (child_changes ? 4U : 3U));
        inlay_jit_free(j);
    }
}

/* With no room for a file, there is no second mapping. */
static void refused(unsigned options)
{
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}) == 0);
    churn(options);
}

static long resident_pages(void)
{
    char line[256];
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fgets(line, sizeof line, file));
    fclose(file);
    return strtol(strchr(line, ' '), NULL, 10);
}

static void cycles(unsigned options)
{
    inlay_jit *j = inlay_jit_new_with(options);
    void *code = NULL;
    long settled = 0;
    for (unsigned i = 0; i < 1000000; i++) {
        inlay_jit_label(j); /* never defined */
        inlay_label label = here(j, inlay_jit_label(j));
        inlay_jit_define_local(j, j->cursor, key("top", false), &site);
        void *old = code;
        code = commit_value(j, i % 2048);
        CHECK(code && inlay_jit_address(j, label) == code);
        CHECK(i % 64 || call(code) == i % 2048);
        inlay_jit_release(j, old);
        if (i == 1000)
            settled = resident_pages();
    }
    CHECK(resident_pages() - settled < 128);
    inlay_jit_free(j);
}

static void named(unsigned options)
{
    inlay_jit *j = inlay_jit_new_with(options);
    inlay_jit_name(j, "released");
    inlay_jit_release(j, commit_value(j, 1));
    inlay_jit_name(j, "hot\nloop");
    inlay_label inner = inlay_jit_label(j);
    JUMP(j, 0, inner);
    global(j, "inner");
    here(j, inner);
    void *code = commit_value(j, 5);
    CHECK(call(code) == 5);
    printf("%ld %p\n%s", (long)getpid(), code, inlay_jit_listing(j));
    inlay_jit_free(j);
}

int main(int count, char **arguments)
{
    static const Case cases[] = {
        {"labels", labels},   {"far", far},       {"churn", churn}, {"forks", forks},
        {"refused", refused}, {"cycles", cycles}, {"named", named},
    };
    CHECK(count > 2);
    return run_cases(cases, COUNT(cases), arguments);
}
