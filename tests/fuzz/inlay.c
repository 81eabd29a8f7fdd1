/* A C file with `asm { }`, `asm func` and `asm emit`, through its expansion. */
#include "fuzz.h"

#include "write/expansion/expansion.h"

void fuzz_inlay(const Input *input)
{
    Arena *arena = input->arena;
    ExpansionOptions options = {0};
    if (input->machine)
        options =
            (ExpansionOptions){platform_find(arena, input->machine), .target = &input->target};
    Expansion expansion;
    pretend_files(&(PretendFiles){0});
    bool is_right = expand_file(arena, "input.c", input->text, &options, &expansion);
    pretend_files(NULL);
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
