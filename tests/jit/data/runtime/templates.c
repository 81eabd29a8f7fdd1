/* The library as templates use it: a far call, a pool, labels across blocks, and a patch. */
#include "check.h"

static void templates(unsigned options)
{
    inlay_jit *j = inlay_jit_new_with(options);
    inlay_label cache = inlay_jit_label(j);
    int64_t negative = -1000;
    inlay_label constant = inlay_jit_constant(j, &negative, sizeof negative, sizeof negative);
    /* clang-format off */
    asm emit(j) {
        jmp >over
        ud2
    }
    asm emit(j) {
        .align 8
      over:
      =>{cache}:
        mov edi, {1:i32}
        add rdi, [=>{constant}]
      ->absolute:
        jmp extern {labs}
    }
    void *code = inlay_jit_commit(j);
    CHECK(call(code) == 999 && inlay_jit_global(j, "absolute"));
    asm emit(j) { mov edi, {400:i32} }
    CHECK(inlay_jit_patch(j, inlay_jit_address(j, cache), 5) && call(code) == 600);
    asm emit(j) { jmp >nowhere } int line = __LINE__;
    /* clang-format on */
    char expected[64];
    snprintf(expected, sizeof expected, "templates.c:%d: label '>nowhere' is not defined", line);
    CHECK(!inlay_jit_commit(j));
    check(strstr(inlay_jit_error(j), expected), inlay_jit_error(j), __FILE__, __LINE__);
    inlay_jit_free(j);
}

int main(int count, char **arguments)
{
    static const Case cases[] = {{"templates", templates}};
    CHECK(count > 2);
    return run_cases(cases, COUNT(cases), arguments);
}
