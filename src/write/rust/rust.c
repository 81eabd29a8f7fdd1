/* Prints a translation as stable Rust: a function around an `asm!` for each statement,
 * `global_asm!` for file-scope asm and `naked_asm!` for a naked function. The file has no inner
 * attribute and names nothing but `core`, so it serves as a module of any crate. */
#include "write/object/object.h"
#include "write/rust/writer.h"

/* rustc warns of the directives that do so. */
static bool switches_syntax(const RustWriter *writer)
{
    EACH (const char *, line, writer->lines)
        if (strstr(*line, ".intel_syntax") || strstr(*line, ".att_syntax"))
            return true;
    return false;
}

static void add_item(RustWriter *writer, size_t index, Buffer *out)
{
    const Lowered *lowered = writer->lowered;
    bool is_function = lowered->kind != LOWERED_FILE_SCOPE;
    rust_add_line(out, 0, "\n%s From `%s`, line %u.", is_function ? "///" : "//",
                  rust_escaped(writer->arena, lowered->place.file ? lowered->place.file : ""),
                  lowered->place.line);
    EACH (const char *, remark, lowered->remarks)
        rust_add_line(out, 0, "/// %s", *remark);
    bool is_nested = is_function || switches_syntax(writer);
    if (switches_syntax(writer))
        rust_add_line(out, 0, "#[allow(bad_asm_style)]");
    if (is_function) {
        rust_add_attributes(writer, out);
        rust_add_signature(writer, index, out);
    } else if (is_nested) {
        rust_add_line(out, 0, "mod file_scope_%zu {", index);
    }
    if (lowered->kind == LOWERED_STATEMENT) {
        rust_add_statement(writer, out);
    } else {
        rust_open_macro(writer, is_nested, is_function ? "naked_asm" : "global_asm", out);
        rust_add_options(writer, is_nested + 1U, out);
        rust_add_line(out, is_nested, ");");
    }
    if (is_nested)
        rust_add_line(out, 0, "}");
}

/* Joins the run of file-scope statements that starts at `*index`, and leaves that at its last. */
static Lowered *join_file_scope(Arena *arena, const Translation *translation, size_t *index)
{
    Lowered *whole = arena_copy(arena, translation->lowered.items[*index], 1, sizeof *whole);
    memset(&whole->pieces, 0, sizeof whole->pieces);
    for (size_t i = *index; i < translation->lowered.count; i++) {
        const Lowered *next = translation->lowered.items[i];
        FunctionRun run;
        if (next->kind != LOWERED_FILE_SCOPE || rust_find_function(translation, i, &run) ||
            next->target->mode.syntax != whole->target->mode.syntax)
            break;
        APPEND(arena, &whole->pieces, next->pieces);
        PUSH(arena, &whole->pieces, (LoweredPiece){.kind = PIECE_TEXT, "\n"});
        *index = i;
    }
    return whole;
}

Text translate_to_rust(Arena *arena, const Translation *translation)
{
    Buffer out = {.arena = arena};
    const Target *target =
        translation->lowered.count ? translation->lowered.items[0]->target : translation->target;
    const RustRules *rules = target->isa->rust;
    const char *triple = rules->triple(target);
    rust_add_line(&out, 0, "// The assembly of `%s`, translated by inlay.",
                  rust_escaped(arena, translation->file));
    rust_add_line(&out, 0, "// Target: %s", triple);
    for (size_t i = 0; i < translation->lowered.count; i++) {
        Lowered *lowered = translation->lowered.items[i];
        RustWriter writer = {.arena = arena,
                             .lowered = lowered,
                             .target = lowered->target,
                             .rules = rules,
                             .general = rules->classes[0].file};
        FunctionRun run;
        writer.function = rust_find_function(translation, i, &run);
        if (strcmp(rules->triple(lowered->target), triple) != 0) {
            rust_refuse(&writer, "it needs rustc's target %s, and the rest of the file needs %s",
                        rules->triple(lowered->target), triple);
        } else if (writer.function) {
            writer.lowered = rust_function_body(arena, translation, writer.function, run);
            i = run.last;
        } else if (lowered->kind == LOWERED_FILE_SCOPE) {
            writer.lowered = join_file_scope(arena, translation, &i);
        }
        if (!lowered->refusal && rust_plan(&writer) && rust_make_template(&writer))
            add_item(&writer, i, &out);
    }
    return buffer_text(&out);
}
