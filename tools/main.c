/* tablegen: compiles an instruction set's table from text to C during the build. */
#include "tablegen.h"

enum {
    EXIT_MISTAKE = 1,
    EXIT_TROUBLE = 2,
};

static bool write_file(Compiler *compiler, const char *path, void (*write)(Compiler *, FILE *))
{
    FILE *file = fopen(path, "w");
    bool is_written = file;
    if (file) {
        write(compiler, file);
        is_written = !ferror(file);
        is_written &= fclose(file) == 0;
    }
    if (!is_written)
        perror(path);
    return is_written;
}

static int compile(Arena *arena, const char *table, const char *source, const char *header)
{
    Compiler compiler = {.arena = arena, .text.arena = arena};
    /* Zero means no register, and no feature to ask for. */
    vocabulary_add(arena, &compiler.files, text_of("none"));
    vocabulary_add(arena, &compiler.features, text_of("base"));
    if (!read_table_file(&compiler, table)) {
        perror(table);
        return EXIT_TROUBLE;
    }
    if (!compiler.name.length || !compiler.header.length || !compiler.rows.count)
        mistake(&compiler, "a table needs a name, a header and a row");
    if (!compiler.mistakes && !(write_file(&compiler, header, write_header) &&
                                write_file(&compiler, source, write_source)))
        return EXIT_TROUBLE;
    return compiler.mistakes ? EXIT_MISTAKE : 0;
}

int main(int count, char **arguments)
{
    static jmp_buf out_of_memory;
    static Arena arena = {.out_of_memory = &out_of_memory};
    if (count != 4) {
        fputs("usage: tablegen TABLE.txt NAME_table.c NAME_table.h\n", stderr);
        return EXIT_TROUBLE;
    }
    if (setjmp(out_of_memory)) {
        fputs("tablegen: out of memory\n", stderr);
        return EXIT_TROUBLE;
    }
    int status = compile(&arena, arguments[1], arguments[2], arguments[3]);
    arena_free(&arena);
    return status;
}
