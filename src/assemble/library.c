/* The functions of <inlay/assemble.h>. Each result has an arena of its own. */
#include "assemble/flat.h"

#include <stdlib.h>

typedef struct AssemblyJob {
    inlay_assembly result; /* first, so that it leads back to its job */
    Arena arena;
} AssemblyJob;

static const inlay_message no_memory_error = {.text = "out of memory"};
static const inlay_assembly no_memory = {INLAY_OUT_OF_MEMORY, .errors = &no_memory_error,
                                         .error_count = 1};

static inlay_assembly failure(Arena *arena, inlay_status status, const char *message)
{
    inlay_message *error = NEW(arena, inlay_message);
    error->text = message;
    return (inlay_assembly){status, .errors = error, .error_count = 1};
}

static inlay_assembly assemble_text(Arena *arena, Text text, const inlay_options *options)
{
    Target target;
    const char *complaint = flat_target(arena, options, &target);
    if (complaint)
        return failure(arena, INLAY_BAD_OPTIONS, complaint);
    if (text.length > FLAT_TEXT_LIMIT)
        return failure(
            arena, INLAY_BAD_TEXT,
            format_text(arena, "the text has too many bytes (the limit is %d)", FLAT_TEXT_LIMIT));
    inlay_assembly result;
    if (assemble_in_place(arena, text, &target, options, &result))
        return result;
    arena_reset(arena);
    flat_target(arena, options, &target); /* its names were in the arena */
    return assemble_flat(arena, (FileView){.text = text_copy_padded(arena, text)}, &target,
                         options);
}

static bool run_within_memory(AssemblyJob *job, Text text, const inlay_options *options)
{
    if (setjmp(*job->arena.out_of_memory))
        return false;
    job->result = assemble_text(&job->arena, text, options);
    return true;
}

const inlay_assembly *inlay_assemble(const char *text, size_t length, const inlay_options *options)
{
    jmp_buf out_of_memory;
    AssemblyJob *job = malloc(sizeof *job);
    if (!job)
        return &no_memory;
    job->arena = (Arena){.out_of_memory = &out_of_memory};
    bool is_done =
        run_within_memory(job, (Text){text, length}, options ? options : &(inlay_options){0});
    job->arena.out_of_memory = NULL;
    if (is_done)
        return &job->result;
    inlay_assembly_free(&job->result);
    return &no_memory;
}

void inlay_assembly_free(const inlay_assembly *assembly)
{
    if (!assembly || assembly == &no_memory)
        return;
    AssemblyJob *job = (AssemblyJob *)assembly;
    arena_free(&job->arena);
    free(job);
}
