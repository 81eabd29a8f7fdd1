/* Each error's text, and a failure of each allocation and mapping in turn. The linker's --wrap
 * sends the library's calls here. */
#include "check.h"

#include <errno.h>
#include <sys/mman.h>

static long countdown = -1;
static long live_blocks;
static long live_bytes;

static bool must_fail(void)
{
    errno = ENOMEM;
    return countdown-- == 0;
}

#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size)
{
    return must_fail() ? NULL : (live_blocks++, __real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size)
{
    return must_fail() ? NULL : (live_blocks++, __real_calloc(count, size));
}

WRAP(void *, realloc, void *old, size_t size)
{
    return must_fail() ? NULL : (live_blocks += !old, __real_realloc(old, size));
}

WRAP(void, free, void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}

WRAP(void *, mmap, void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    CHECK(!(protection & PROT_WRITE && protection & PROT_EXEC));
    if (must_fail())
        return MAP_FAILED;
    live_bytes += flags & MAP_FIXED ? 0 : (long)size;
    return __real_mmap(address, size, protection, flags, file, offset);
}

WRAP(void *, mremap, void *old, size_t old_size, size_t size, int flags, void *address)
{
    if (must_fail())
        return MAP_FAILED;
    live_bytes -= (long)old_size;
    return __real_mremap(old, old_size, size, flags, address);
}

WRAP(int, mprotect, void *address, size_t size, int protection)
{
    CHECK(!(protection & PROT_WRITE && protection & PROT_EXEC));
    return must_fail() ? -1 : __real_mprotect(address, size, protection);
}

WRAP(int, munmap, void *address, size_t size)
{
    live_bytes -= (long)size;
    return __real_munmap(address, size);
}

static void use_everything(inlay_jit *j)
{
    inlay_label late = inlay_jit_label(j);
    void *first = commit_value(j, 1);
    inlay_jit_name(j, "everything");
    global(j, "entry");
    here(j, late);
    for (uint64_t i = 0; i < 600; i++) {
        JUMP(j, 0, inlay_jit_next(j, i % 40 + 1));
        if (i % 200 == 0) {
            JUMP(j, INLAY_JIT_EXTERN, 64 + i);
            ADDRESS(j, 0, inlay_jit_constant(j, &i, sizeof i, sizeof i));
        }
        inlay_jit_define_local(j, j->cursor, i % 40 + 1, &site);
    }
    void *second = commit_value(j, 2);
    CHECK(second ? call(second) == 2 : inlay_jit_error(j) != NULL);
    JUMP(j, 0, late);
    JUMP(j, INLAY_JIT_EXTERN, 64);
    bool is_patched = inlay_jit_patch(j, second ? (char *)second + 16 : NULL, 10);
    CHECK(is_patched == !inlay_jit_error(j));
    CHECK(!first || call(first) == 1);
}

static void starve(unsigned options)
{
    long errors = 0;
    for (long point = 0;; point++) {
        countdown = point;
        inlay_jit *j = inlay_jit_new_with(options);
        if (j)
            use_everything(j);
        bool was_starved = countdown < 0;
        countdown = -1;
        if (j && inlay_jit_error(j)) {
            CHECK(was_starved && strstr(inlay_jit_error(j), "out of memory"));
            errors++;
            inlay_jit_discard(j);
            CHECK(call(commit_value(j, 7)) == 7);
        }
        inlay_jit_free(j);
        CHECK(live_blocks == 0 && live_bytes == 0);
        if (!was_starved)
            break;
    }
    CHECK(errors > 20);
}

static void expect(inlay_jit *j, const char *text)
{
    CHECK(!inlay_jit_commit(j));
    inlay_jit_fail(j, &site, -1);
    CHECK(!commit_value(j, 1));
    if (!strstr(inlay_jit_error(j), text))
        check(false, inlay_jit_error(j), text, 0);
    inlay_jit_discard(j);
}

static void label_errors(unsigned options)
{
    inlay_jit *j = inlay_jit_new_with(options);
    JUMP(j, 0, inlay_jit_label(j));
    expect(j, "vm.c:7: label 'x' is not defined");
    JUMP(j, 0, inlay_jit_last(j, key("none", false)));
    expect(j, "vm.c:7: label 'x' is not defined");
    here(j, here(j, inlay_jit_label(j)));
    expect(j, "vm.c:7: label 'x' is defined twice");
    global(j, "once");
    inlay_label label = here(j, inlay_jit_label(j));
    void *code = commit_value(j, 1);
    global(j, "once");
    expect(j, "vm.c:7: label 'x' is defined twice");
    inlay_jit_release(j, code);
    JUMP(j, 0, label);
    expect(j, "vm.c:7: label 'x' is not defined");
    inlay_jit_reset(j);
    here(j, label);
    expect(j, "vm.c:7: 'x' was not made by this assembler since its last reset");
    inlay_jit_free(j);
}

static void other_errors(unsigned options)
{
    static const inlay_jit_site range = {"vm.c", 9, "{n} must be from 0 to 7"};
    char buffer[4] = "abc";
    inlay_jit *j = inlay_jit_new_with(options);
    char *code = commit_value(j, 1);
    inlay_jit_fail(j, &range, 8);
    expect(j, "vm.c:9: {n} must be from 0 to 7, not 8");
    put_link(j, 0, 1, 0, INLAY_JIT_U8 | INLAY_JIT_EXTERN, 256);
    expect(j, "vm.c:7: 'x' is out of range for its field, being 256");
    inlay_label label = here(j, inlay_jit_label(j));
    put(j, 0, 2);
    put_link(j, 0x14000000, 4, 0, INLAY_JIT_A64_JUMP26, label);
    expect(j, "vm.c:7: 'x' is not aligned for this instruction, -2 bytes away");
    inlay_jit_align(j, 24, MACHINE, &site);
    expect(j, "vm.c:7: an alignment must be a power of two up to 65536, not 24");
    inlay_jit_bytes(j, buffer, -1, &site);
    expect(j, "vm.c:7: a length must be zero or more, not -1");
    inlay_jit_bytes(j, buffer, INT64_MAX, &site);
    expect(j, "vm.c:7: one commit's code and links cannot pass 1 GiB");
    VALUE(j, 2);
    CHECK(!inlay_jit_commit_to(j, buffer, sizeof buffer, 0) && strcmp(buffer, "abc") == 0);
    expect(j, "the code has 5 bytes, and the buffer only 4");
    inlay_jit_align(j, 16, MACHINE, &site);
    CHECK(!inlay_jit_commit_to(j, buffer, sizeof buffer, 8));
    expect(j, "the code must be aligned to 16 bytes, and 0x8 is not");
    VALUE(j, 2);
    CHECK(!inlay_jit_patch(j, code, 4));
    expect(j, "the patch has 5 bytes, and room for only 4");
    CHECK(!inlay_jit_patch(j, code + 2, 5));
    expect(j, "are not within one commit's code");
    inlay_jit_release(j, code + 1);
    expect(j, "is not the start of committed code");
    CHECK(call(code) == 1);
    inlay_jit_free(j);
}

int main(int count, char **arguments)
{
    static const Case cases[] = {
        {"starve", starve}, {"labels", label_errors}, {"others", other_errors}};
    CHECK(count > 2);
    return run_cases(cases, COUNT(cases), arguments);
}
