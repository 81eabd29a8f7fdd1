/* Each line gets a cell of the output to itself, which starts with the instruction's length. */
#include "gnu_as.h"

#include "samples.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CELL_SIZE = 32,
    LONGEST_MESSAGE = 1024,
    ROUNDS = 4, /* some mistakes are only found once there are no others */
};

extern char **environ; /* NOLINT(readability-redundant-declaration): not in every unistd.h */

typedef struct Files {
    char *source;
    char *object;
    char *messages;
} Files;

static bool run(char *const *command, const char *messages)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, messages,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    int status = -1;
    if (posix_spawnp(&child, command[0], &actions, NULL, command, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}

static bool write_source(const Files *files, const Mode *mode, const Verdict *verdicts,
                         size_t count)
{
    FILE *file = fopen(files->source, "w");
    if (!file)
        return false;
    fprintf(file, ".code%u; %s\n", 8 * mode->address_size,
            mode->syntax == X86_INTEL ? ".intel_syntax noprefix" : "");
    for (size_t i = 0; i < count; i++)
        fprintf(file, ".byte .Le%zu-.Ls%zu; .Ls%zu: %s; .Le%zu: .org %zu\n", i, i, i,
                verdicts[i].bytes ? verdicts[i].line : "", i, (i + 1) * CELL_SIZE);
    return fclose(file) == 0;
}

static void read_messages(const Files *files, Verdict *verdicts, size_t count)
{
    FILE *file = fopen(files->messages, "r");
    char message[LONGEST_MESSAGE];
    while (file && fgets(message, sizeof message, file)) {
        const char *place = strstr(message, ".s:");
        size_t index = place ? strtoul(place + 3, NULL, 10) - 2 : count;
        if (index < count && strstr(message, ": Error: "))
            verdicts[index].bytes = NULL;
        else if (index < count)
            verdicts[index].has_warning = true;
    }
    if (file)
        fclose(file);
}

static bool read_cells(Arena *arena, const Files *files, Verdict *verdicts, size_t count)
{
    FILE *file = fopen(files->object, "rb");
    uint8_t cell[CELL_SIZE];
    size_t done = 0;
    for (; file && done < count && fread(cell, sizeof cell, 1, file) == 1; done++)
        if (verdicts[done].bytes)
            verdicts[done].bytes = in_hex(arena, cell + 1, cell[0] % CELL_SIZE);
    if (file)
        fclose(file);
    return done == count;
}

bool ask_gnu_as(Arena *arena, const Mode *mode, Verdict *verdicts, size_t count)
{
    const char *temporary = getenv("TMPDIR");
    char *folder = format_text(arena, "%s/inlay-as-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(folder))
        return false;
    Files files = {format_text(arena, "%s/lines.s", folder),
                   format_text(arena, "%s/lines.o", folder),
                   format_text(arena, "%s/messages", folder)};
    char *assemble[] = {"x86_64-linux-gnu-as", is_long_mode(mode) ? "--64" : "--32",
                        files.source,          "-o",
                        files.object,          NULL};
    char *extract[] = {"x86_64-linux-gnu-objcopy", "-Obinary", "-j.text", files.object, NULL};
    for (size_t i = 0; i < count; i++)
        verdicts[i].bytes = "";
    bool is_done = false;
    for (unsigned round = 0; round < ROUNDS && !is_done; round++) {
        is_done = write_source(&files, mode, verdicts, count) && run(assemble, files.messages);
        read_messages(&files, verdicts, count);
    }
    is_done = is_done && run(extract, files.messages) && read_cells(arena, &files, verdicts, count);
    unlink(files.source);
    unlink(files.object);
    unlink(files.messages);
    rmdir(folder);
    return is_done;
}
