/* The macros that stand before an expanded file. A macro's name decides its meaning, so any
 * number of files in one translation unit can define it. */
#include "write/expansion/writer.h"

#include "base/c_string.h"
#include "c/lexemes.h"

const char gnu_condition[] = "INLAY_GNU_ASM";

const char *define_once(Definitions *definitions, const char *name, const char *parameters,
                        const char *condition, const char *then, const char *otherwise)
{
    void **slot = map_slot(definitions->text.arena, &definitions->names, text_of(name));
    if (!*slot)
        buffer_format(&definitions->text,
                      "#ifndef %s\n#  if %s\n#    define %s%s%s\n#  else\n#    define %s%s%s\n"
                      "#  endif\n#endif\n",
                      name, condition, name, parameters, then, name, parameters, otherwise);
    *slot = definitions;
    return name;
}

Definitions start_definitions(Arena *arena)
{
    Definitions definitions = {.text = {.arena = arena}};
    define_once(&definitions, gnu_condition, "", "defined(__GNUC__) || defined(__clang__)", " 1",
                " 0");
    return definitions;
}

const char *define_platform(Definitions *definitions, const Platform *platform)
{
    const char *name = format_text(definitions->text.arena, "INLAY_FOR_%s", platform->name);
    return define_once(definitions, name, "", platform->condition, " 1", " 0");
}

static bool may_both_hold(const Branch *a, const Branch *b)
{
    return !a->platform || !b->platform || a->platform == b->platform;
}

const char *define_selector(Definitions *definitions, const Branches *branches,
                            const Branch *branch)
{
    Arena *arena = definitions->text.arena;
    Buffer condition = {.arena = arena};
    buffer_format(&condition, "(%s)", branch->condition ? branch->condition : "1");
    for (const Branch *earlier = branches->items; earlier < branch; earlier++)
        if (may_both_hold(earlier, branch))
            buffer_format(&condition, " \\\n      && !(%s)", earlier->condition);
    Text text = buffer_text(&condition);
    char *name =
        format_text(arena, "INLAY_%s_%08x", branch->name, (unsigned)(text_hash(text) >> 32));
    for (char *c = name; *c; c++)
        *c = (char)(is_word_character(*c) ? *c : '_');
    return define_once(definitions, name, "(...)", text.start, " __VA_ARGS__", "");
}

/* The message passes through a template and then through one of the assembler's strings. */
static Text error_directive(Arena *arena, Text message)
{
    Buffer directive = {.arena = arena};
    buffer_add(&directive, text_of(".error \""));
    for (size_t i = 0; i < message.length; i++) {
        char c = message.start[i];
        if (c == '"' || c == '\\')
            buffer_add_char(&directive, '\\');
        buffer_add_char(&directive, (char)((unsigned char)c < ' ' ? ' ' : c));
    }
    buffer_add_char(&directive, '"');
    return buffer_text(&directive);
}

/* Basic asm gives no character a meaning. Without GNU asm, it is the linker that fails. */
const char *failing_statement(Definitions *definitions, Text message)
{
    Buffer statement = {.arena = definitions->text.arena};
    buffer_format(&statement, "%s(",
                  define_once(definitions, "INLAY_UNAVAILABLE", "(error)", gnu_condition,
                              " __asm__(error); __builtin_trap()",
                              " extern void inlay_block_needs_gnu_asm(void); \\\n"
                              "        for (;;) inlay_block_needs_gnu_asm()"));
    buffer_add_c_string(&statement, error_directive(statement.arena, message));
    buffer_add(&statement, text_of(");"));
    return buffer_text(&statement).start;
}
