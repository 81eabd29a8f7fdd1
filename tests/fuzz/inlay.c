/* A C file with `asm { }`, `asm func` and `asm emit`, through its expansion. */
#include "fuzz.h"

#include "write/expansion/expansion.h"

#include <sys/stat.h>

/* The linker sends every stat through here, so that no #include finds a file and the input alone
 * decides a run. */
/* NOLINTNEXTLINE(misc-use-internal-linkage) */
int wrapped_stat(const char *path, struct stat *status) __asm__("__wrap_stat");
int real_stat(const char *path, struct stat *status) __asm__("__real_stat");

static bool is_expanding;

int wrapped_stat(const char *path, struct stat *status)
{
    return is_expanding ? -1 : real_stat(path, status);
}

void fuzz_inlay(const Input *input)
{
    Arena *arena = input->arena;
    ExpansionOptions options = {0};
    if (input->machine)
        options =
            (ExpansionOptions){platform_find(arena, input->machine), .target = &input->target};
    Expansion expansion;
    is_expanding = true;
    bool is_right = expand_file(arena, "input.c", input->text, &options, &expansion);
    is_expanding = false;
    REQUIRE(expansion.passage);
    REQUIRE(is_right || expansion.diagnostics.list.count || expansion.findings.count);
    REQUIRE(!expansion.is_changed || may_need_expansion(input->text));
    REQUIRE(expansion.is_changed || !is_right || text_equal(expansion.text, input->text));
    ExpansionMessages messages = expansion_messages(&expansion);
    EACH (const ExpansionMessage, message, messages) {
        if (!message->place.line)
            broken("no place for: %s", message->text);
        if (message->finding)
            require_finding(message->finding);
        touch(message->text);
    }
}
