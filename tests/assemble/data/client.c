/* A user of the library, in the common part of C and C++. */
#define _DEFAULT_SOURCE 1
#include <inlay/assemble.h>

#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* The library has a function of this name inside it. */
const inlay_assembly *assemble(const char *text, const char *target, const char *syntax)
{
    inlay_options options = {target, syntax, INLAY_EFFECTS, 0x1000};
    return inlay_assemble(text, strlen(text), &options);
}

/* The text ends where its memory does. Every length of the last comment moves the place from which
 * the library works on a copy. */
static void read_in_place(const char *body, size_t size)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages =
        (char *)mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    inlay_options options = {"x86_64", NULL, INLAY_LABELS, 0};
    for (size_t comment = 0; comment < 100; comment++) {
        size_t length = strlen(body) + comment;
        char *text = pages + page - length;
        memset(text, '#', length);
        memcpy(text, body, strlen(body));
        const inlay_assembly *code = inlay_assemble(text, length, &options);
        memset(text, 0, length);
        assert(code->status == INLAY_OK && code->size == size);
        assert(code->label_count == 1 && strcmp(code->labels[0].name, "start") == 0);
        inlay_assembly_free(code);
    }
    munmap(pages, 2 * page);
}

int main(int argc, char **argv)
{
    const inlay_assembly *code = assemble("nop\nf: mul ecx\n.long f", "x86", "intel");
    assert(code->status == INLAY_OK && code->size == 7);
    assert(memcmp(code->bytes, "\x90\xf7\xe1\x01\x10\0\0", 7) == 0);
    assert(code->label_count == 1 && code->labels[0].offset == 1);
    assert(code->entries[1].line == 2 && code->entries[1].column == 4);
    assert(code->entries[1].effects->read_count == 2);
    inlay_assembly_free(code);

    code = assemble("nop\n  frob\n.byte 256", "x86_64", NULL);
    assert(code->status == INLAY_BAD_TEXT && code->size == 0 && code->error_count == 2);
    assert(code->errors[0].line == 2 && code->errors[0].column == 3);
    inlay_assembly_free(code);

    code = assemble("nop", "vax", NULL);
    assert(code->status == INLAY_BAD_OPTIONS && strstr(code->errors[0].text, "vax"));
    inlay_assembly_free(code);

    code = inlay_assemble(".byte 12", 7, NULL);
    assert(code->size == 1 && code->bytes[0] == 1);
    inlay_assembly_free(code);

    read_in_place("jmp start\nmov %rax, %rbx\nstart:\nret\n", 6);
    read_in_place("start:\n.rept 3\nnop\nnop\n.endr\n", 6);
    read_in_place("start:\n.macro m\nnop\n.endm\n.if 0\nnop\n.else\nm\n.endif\n", 1);
    read_in_place("start: nop /* a\nnop\nnop\n# */\n", 1);
    read_in_place("start: .ascii \"a\\\nnop # \"\n", 8);

    if (argc > 1 && strcmp(argv[1], "starve") == 0) {
        struct rlimit limit = {100 << 20, 100 << 20};
        assert(setrlimit(RLIMIT_AS, &limit) == 0);
        code = assemble(".skip 200 << 20", "x86_64", NULL);
        assert(code->status == INLAY_OUT_OF_MEMORY && code->error_count == 1);
        inlay_assembly_free(code);
    }
    return 0;
}
