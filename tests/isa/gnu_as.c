/* Each line gets an aligned cell of the output to itself, in which a byte of one marks its end. */
#include "gnu_as.h"

#include "commands.h"
#include "samples.h"

#include "base/file.h"

#include <cmocka.h>
#include <stdlib.h>

enum {
    CELL_SIZE = 64,
    ROUNDS = 5, /* some mistakes are only found once there are no others */
};

static void write_source(Arena *arena, const char *folder, const Variant *variant,
                         const Verdict *verdicts, size_t count)
{
    Buffer text = {.arena = arena};
    buffer_format(&text, "%s\n", variant->directives ? variant->directives : "");
    for (size_t i = 0; i < count; i++)
        buffer_format(&text, "%s\n.byte 1; .org %zu, 0\n",
                      verdicts[i].bytes ? verdicts[i].line : "", (i + 1) * CELL_SIZE);
    assert_null(file_write(arena, format_text(arena, "%s/lines.s", folder), buffer_text(&text)));
}

static void read_messages(Arena *arena, Text rest, Verdict *verdicts, size_t count)
{
    while (rest.length) {
        Text message = text_split(&rest, '\n');
        char *end = NULL;
        size_t index = text_strip_prefix(&message, "lines.s:")
                           ? strtoul(message.start, &end, 10) / 2 - 1
                           : count;
        if (index >= count)
            continue;
        message = text_after(message, (size_t)(end - message.start));
        verdicts[index].message = text_copy(arena, message);
        if (text_strip_prefix(&message, ": Error: ") ||
            strstr(verdicts[index].message, ": error: "))
            verdicts[index].bytes = NULL;
    }
}

static void read_cells(Arena *arena, Text cells, Verdict *verdicts, size_t count)
{
    assert_true(cells.length >= count * CELL_SIZE);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *cell = (const uint8_t *)cells.start + i * CELL_SIZE;
        size_t size = CELL_SIZE - 1;
        while (size && !cell[size])
            size--;
        if (verdicts[i].bytes)
            verdicts[i].bytes = in_hex(arena, cell, size);
    }
}

void ask_gnu_as(Arena *arena, const Variant *variant, Verdict *verdicts, size_t count)
{
    const char *folder = make_folder(arena);
    for (size_t i = 0; i < count; i++)
        verdicts[i].bytes = "";
    for (unsigned round = 1;; round++) {
        write_source(arena, folder, variant, verdicts, count);
        bool is_done = run_command(arena, "cd '%s' && %s lines.s -o lines.o 2>messages", folder,
                                   variant->assembler);
        Text messages = read_whole(arena, folder, "messages");
        read_messages(arena, messages, verdicts, count);
        if (is_done)
            break;
        if (round == ROUNDS)
            fail_msg("%s, in %s: %.500s", variant->assembler, folder, messages.start);
    }
    assert_true(run_command(arena, "cd '%s' && llvm-objcopy-22 -Obinary -j.text lines.o", folder));
    read_cells(arena, read_whole(arena, folder, "lines.o"), verdicts, count);
    remove_folder(arena, folder);
}
