/* usage: jit_growth labels|bytes COUNT
 * Emits and commits one function with that many dynamic labels, or that many bytes of code. */
#include <inlay/jit.h>

#include <stdlib.h>
#include <string.h>

/* Each label has a branch to another, which may lie before it or after it. */
static void emit_labels(inlay_jit *j, int count)
{
    inlay_label *labels = malloc((size_t)count * sizeof *labels);
    for (int i = 0; i < count; i++)
        labels[i] = inlay_jit_label(j);
    for (int i = 0; i < count; i++) {
        asm emit(j) {
            .arch x86_64
          =>{labels[i]}:
            jz =>{labels[rand() % count]}
        }
    }
    free(labels);
}

static void emit_bytes(inlay_jit *j, int count)
{
    for (int i = 0; i < count; i += 11) {
        asm emit(j) {
            .arch x86_64
            mov qword [rdi + {i + 128}], {i}
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    inlay_jit *j = inlay_jit_new();
    (strcmp(argv[1], "labels") == 0 ? emit_labels : emit_bytes)(j, atoi(argv[2]));
    return inlay_jit_commit(j) == NULL;
}
