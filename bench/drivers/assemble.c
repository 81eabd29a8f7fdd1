/* usage: assemble TARGET FILE [CALLS]
 * Assembles a file through <inlay/assemble.h>, once or CALLS times. */
#include <inlay/assemble.h>

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

int main(int argc, char **argv)
{
    struct stat status;
    int file = argc > 2 ? open(argv[2], O_RDONLY) : -1;
    if (file < 0 || fstat(file, &status))
        return 2;
    const char *text = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (text == MAP_FAILED)
        return 2;
    inlay_options options = {.target = argv[1]};
    for (long calls = argc > 3 ? atol(argv[3]) : 1; calls > 0; calls--) {
        const inlay_assembly *code = inlay_assemble(text, (size_t)status.st_size, &options);
        if (code->status != INLAY_OK)
            return 1;
        inlay_assembly_free(code);
    }
    return 0;
}
