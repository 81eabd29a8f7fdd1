/* Runs the templates of stencils_test.c. Each line of the input is a template's number and its
 * values; each line of the output is the bytes, or `!` and the error. */
#include <inlay/jit.h>
#include <inttypes.h>
#include <stdio.h>

extern void (*const templates[])(inlay_jit *j, const int64_t *v);

enum {
    MOST_VALUES = 16,
    MOST_BYTES = 64,
    BASE = 0x100000,
};

static void emit(inlay_jit *j, size_t index, const int64_t *values)
{
    unsigned char bytes[MOST_BYTES];
    templates[index](j, values);
    size_t size = inlay_jit_commit_to(j, bytes, sizeof bytes, BASE);
    if (inlay_jit_error(j))
        printf("!%s", inlay_jit_error(j));
    for (size_t i = 0; i < size; i++)
        printf("%s%02x", i ? " " : "", bytes[i]);
    putchar('\n');
    inlay_jit_reset(j);
}

int main(void)
{
    inlay_jit *j = inlay_jit_new();
    size_t index;
    size_t count;
    while (j && scanf("%zu %zu", &index, &count) == 2 && count <= MOST_VALUES) {
        int64_t values[MOST_VALUES];
        for (size_t i = 0; i < count; i++)
            if (scanf("%" SCNd64, &values[i]) != 1)
                return 1;
        emit(j, index, values);
    }
    inlay_jit_free(j);
    return !feof(stdin);
}
