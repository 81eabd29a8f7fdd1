/* Clang has a virtual file system, which puts one file's contents under another's name. So the
 * user's command stays as it is, with one flag more. */
#include "launch/replacing.h"

#include "clang/paths.h"

#include <stdlib.h>

static void add_yaml_string(Buffer *yaml, const char *string)
{
    buffer_add_char(yaml, '"');
    for (; *string; string++) {
        if ((unsigned char)*string < ' ' || *string == '"' || *string == '\\')
            buffer_format(yaml, "\\x%02x", *string);
        else
            buffer_add_char(yaml, *string);
    }
    buffer_add_char(yaml, '"');
}

static void add_entry(Buffer *yaml, const char *path, const char *replacement)
{
    buffer_format(yaml, "{type: file, external-contents: \"%s\", name: ", replacement);
    add_yaml_string(yaml, path);
    buffer_format(yaml, "},\n");
}

/* Clang follows no links before it looks a name up, and it prefers $PWD to getcwd. */
static void add_entries(Buffer *yaml, const Input *input, const char *replacement)
{
    Arena *arena = yaml->arena;
    const char *home = path_resolve(arena, ".");
    const char *logical = getenv("PWD");
    bool has_two_homes = logical && *logical == '/' && strcmp(logical, home) != 0 &&
                         strcmp(path_resolve(arena, logical), home) == 0;
    EACH (const char *, path, input->paths)
        add_entry(yaml, path_join(arena, has_two_homes ? logical : home, *path), replacement);
}

static const char *write_overlay(Replacing *replacing)
{
    Scratch *scratch = &replacing->scratch;
    Buffer yaml = {.arena = scratch->arena};
    buffer_format(&yaml, "{version: 0, use-external-names: false, roots: [\n");
    for (size_t i = 0; i < replacing->inputs.count; i++) {
        const Input *input = replacing->inputs.items[i];
        if (!input->replacement.start)
            continue;
        if (!input->paths.count) {
            const char *problem = replace_standard_input(scratch->arena, input->replacement);
            scratch->problem = scratch->problem ? scratch->problem : problem;
            continue;
        }
        const char *copy = format_text(scratch->arena, "%s/%zu", scratch->path, i);
        scratch_write(scratch, copy, input->replacement, input->name);
        add_entries(&yaml, input, copy);
    }
    buffer_format(&yaml, "]}\n");
    const char *path = path_join(scratch->arena, scratch->path, "overlay.yaml");
    scratch_write(scratch, path, buffer_text(&yaml), NULL);
    return path;
}

int compile_with_overlay(Replacing *replacing)
{
    Scratch *scratch = &replacing->scratch;
    if (!scratch_open(scratch, replacing->key))
        return 0;
    /* ccache refuses this flag when its value is a word apart, since it cannot see what an overlay
     * holds. Here it need not, as the path holds a hash of the replacements. */
    const char *flag = format_text(scratch->arena, "-ivfsoverlay%s", write_overlay(replacing));
    Words command = {0};
    EACH (const char *, word, replacing->compilation->invocation.words) {
        if (flag && strcmp(*word, "--") == 0) {
            PUSH(scratch->arena, &command, flag);
            flag = NULL;
        }
        PUSH(scratch->arena, &command, *word);
    }
    if (flag)
        PUSH(scratch->arena, &command, flag);
    int status = scratch_run(scratch, &command, CAPTURE_NOTHING).wait_status;
    scratch_close(scratch);
    return status;
}
