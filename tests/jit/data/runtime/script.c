/* Assembles the scripts on its input, and prints the bytes of each or its error. A line is a letter
 * and up to five numbers:
 *
 *     p BYTES SIZE                   l BYTES SIZE OFFSET KIND LABEL     d LABEL
 *     z COUNT_OF_ZEROS               a ALIGNMENT MACHINE                c BASE */
#include "check.h"

enum {
    LABELS = 64
};

static unsigned char buffer[1 << 22];
static unsigned char zeros[1 << 21];

static void start(inlay_jit *j, inlay_label *labels)
{
    inlay_jit_reset(j);
    for (size_t i = 0; i < LABELS; i++)
        labels[i] = inlay_jit_label(j);
}

static void commit(inlay_jit *j, uint64_t base, inlay_label *labels)
{
    size_t size = inlay_jit_commit_to(j, buffer, sizeof buffer, base);
    for (size_t i = 0; i < size; i++)
        printf("%02x", buffer[i]);
    puts(size ? "" : inlay_jit_error(j));
    start(j, labels);
}

int main(int count, char **arguments)
{
    CHECK(count == 3 && freopen(arguments[2], "r", stdin));
    inlay_jit *j = inlay_jit_new_with((unsigned)strtoul(arguments[1], NULL, 10));
    inlay_label labels[LABELS];
    start(j, labels);
    char line[256];
    while (fgets(line, sizeof line, stdin)) {
        uint64_t n[5];
        char *rest = line + 1;
        for (size_t i = 0; i < COUNT(n); i++)
            n[i] = strtoull(rest, &rest, 10);
        if (line[0] == 'p')
            put(j, n[0], n[1]);
        else if (line[0] == 'l')
            put_link(j, n[0], n[1], n[2], n[3], n[3] & INLAY_JIT_EXTERN ? n[4] : labels[n[4]]);
        else if (line[0] == 'd')
            here(j, labels[n[0]]);
        else if (line[0] == 'z')
            inlay_jit_bytes(j, zeros, (int64_t)n[0], &site);
        else if (line[0] == 'a')
            inlay_jit_align(j, (int64_t)n[0], (inlay_jit_machine)n[1], &site);
        else
            commit(j, n[0], labels);
    }
    inlay_jit_free(j);
    return 0;
}
