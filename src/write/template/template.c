/* Writes a template's steps as C. Each run of stencils and labels evaluates its values, tests them
 * all with one branch, reserves room once, and stores its bytes eight at a time. A store may run
 * past its bytes, as the next one covers that. */
#include "write/template/writer.h"

#include "base/bits.h"
#include "base/c_string.h"
#include "base/map.h"
#include "c/lexemes.h"

#include <inlay/jit.h>

static const char derived_type[] = "const uint64_t ";
static const char value_type[] = "const int64_t ";

void write_derived(TemplateWriter *writer, const Derived *derived)
{
    write_line(&writer->out, 0, "%s%s = (uint64_t)(%s);", derived_type, derived->name,
               derived->expression);
}

/* The bytes since `inlay_at` last moved. */
typedef struct Stretch {
    TemplateWriter *writer;
    size_t stored;  /* how many have been */
    uint64_t bytes; /* of the word that is being filled */
    unsigned size;
    StencilFields fields;
} Stretch;

static const char *cursor_plus(Arena *arena, size_t offset)
{
    return offset ? format_text(arena, "inlay_at + %zu", offset) : "inlay_at";
}

static void store_word(Stretch *stretch)
{
    Arena *arena = stretch->writer->arena;
    Buffer word = {.arena = arena};
    if (!stretch->size)
        return;
    buffer_add(&word, text_of(unsigned_literal(arena, stretch->bytes)));
    EACH (StencilField, field, stretch->fields) {
        if (spread_length(stretch->fields, field->value)) {
            if (is_first_of_its_value(stretch->fields, (size_t)(field - stretch->fields.items)))
                buffer_format(&word, " ^ %s",
                              write_spread(stretch->writer, stretch->fields, field->value));
            continue;
        }
        /* Bits above the last field are overwritten or unused. */
        field->is_clean |= field->to + field->count == stretch->size * 8;
        buffer_format(&word, field->to ? " ^ (%s << %u)" : " ^ %s", field_bits(arena, field),
                      field->to);
    }
    write_line(&stretch->writer->out, 0, "inlay_jit_store(%s, %s);",
               cursor_plus(arena, stretch->stored), buffer_text(&word).start);
    *stretch = (Stretch){stretch->writer, .stored = stretch->stored + stretch->size};
}

/* The most of a chunk's bytes, up to `room`, that cut no field in two. */
static unsigned bytes_that_fit(const Chunk *chunk, unsigned room)
{
    for (unsigned size = room < chunk->size ? room : chunk->size; size; size--) {
        bool is_cut = false;
        EACH (const StencilField, field, chunk->fields)
            is_cut |= field->to < size * 8 && field->to + field->count > size * 8;
        if (!is_cut || size == chunk->size)
            return size;
    }
    return 0;
}

static void add_bytes(Stretch *stretch, const Chunk *chunk, unsigned first, unsigned end)
{
    if (first == end)
        return;
    stretch->bytes |= (chunk->bytes & low_bits(end * 8)) >> first * 8 << stretch->size * 8;
    EACH (const StencilField, whole, chunk->fields) {
        StencilField field = field_between(*whole, first * 8, end * 8);
        field.to = (uint8_t)(field.to - first * 8 + stretch->size * 8);
        if (field.count)
            PUSH(stretch->writer->arena, &stretch->fields, field);
    }
    stretch->size += end - first;
}

static const char *cursor_now(const Stretch *stretch, size_t further)
{
    return cursor_plus(stretch->writer->arena, stretch->stored + stretch->size + further);
}

static void add_chunk(Stretch *stretch, const Chunk *chunk)
{
    TemplateWriter *writer = stretch->writer;
    if (chunk->link) {
        const char *site = write_site(writer, chunk->link->origin, chunk->link->spelling);
        write_line(&writer->out, 0, "inlay_jit_refer(inlay_j, %s, %s, %s, %s, %s);",
                   cursor_now(stretch, chunk->link_offset), link_kind(writer->arena, chunk),
                   chunk->link->target, signed_literal(writer->arena, chunk->link_addend), site);
    }
    size_t start = stretch->stored + stretch->size;
    unsigned fitting = bytes_that_fit(chunk, WORD_BYTES - stretch->size);
    add_bytes(stretch, chunk, 0, fitting);
    if (fitting < chunk->size)
        store_word(stretch);
    add_bytes(stretch, chunk, fitting, chunk->size);
    if (!chunk->varying_size)
        return;
    store_word(stretch);
    write_line(&writer->out, 0, "inlay_at = %s + %s;", cursor_plus(writer->arena, start),
               chunk->varying_size);
    stretch->stored = 0;
}

static void write_definition(const Stretch *stretch, const TemplateStep *step)
{
    TemplateWriter *writer = stretch->writer;
    const char *site = write_site(writer, step->span.begin, step->text);
    const char *at = cursor_now(stretch, 0);
    if (step->label == LABEL_DYNAMIC) {
        write_line(&writer->out, 0, "inlay_jit_define(inlay_j, %s, (inlay_label)%s, %s);", at,
                   step->arguments[0], site);
        return;
    }
    Buffer name = {.arena = writer->arena};
    bool is_global = step->label == LABEL_GLOBAL;
    if (is_global)
        buffer_add_c_string(&name, step->name);
    write_line(&writer->out, 0, "inlay_jit_define_%s(inlay_j, %s, %s, %s%s%s);",
               is_global ? "global" : "local", at,
               label_key(writer->arena, step->label, step->name), buffer_text(&name).start,
               is_global ? ", " : "", site);
}

typedef struct StepRun {
    const TemplateStep *items;
    size_t count;
} StepRun;

static void write_stores(TemplateWriter *writer, StepRun run)
{
    Extent extent = {0};
    Buffer text = {.arena = writer->arena};
    EACH (const TemplateStep, step, run) {
        extent_add(&extent, &step->stencil);
        buffer_format(&text, "%s%s%s", step == run.items ? "" : "\n", step->text,
                      step->kind == STEP_LABEL ? ":" : "");
    }
    const char *site = write_site(writer, run.items->span.begin, buffer_text(&text).start);
    write_line(&writer->out, 0,
               "unsigned char *inlay_at = inlay_jit_reserve(inlay_j, %zu, %zu, %s);", extent.bytes,
               extent.links, site);
    Stretch stretch = {.writer = writer};
    EACH (const TemplateStep, step, run) {
        if (step->kind == STEP_LABEL)
            write_definition(&stretch, step);
        EACH (const Chunk, chunk, step->stencil.chunks)
            add_chunk(&stretch, chunk);
    }
    store_word(&stretch);
    write_line(&writer->out, 0, "inlay_jit_advance(inlay_j, %s);", cursor_now(&stretch, 0));
}

static void write_run(TemplateWriter *writer, StepRun run)
{
    EACH (const TemplateStep, step, run)
        EACH (const Derived, derived, step->stencil.derived)
            write_derived(writer, derived);
    size_t untested = writer->out.code->count;
    write_line(&writer->out, 0, "uint64_t inlay_wrong = 0;");
    EACH (const TemplateStep, step, run)
        write_tests(writer, &step->stencil);
    if (writer->out.code->count == untested + 1) {
        writer->out.code->count = untested;
        write_stores(writer, run);
        return;
    }
    open_brace(&writer->out, "if (INLAY_JIT_RARELY(inlay_wrong))");
    EACH (const TemplateStep, step, run)
        write_complaints(writer, &step->stencil);
    write_else(&writer->out);
    write_stores(writer, run);
    close_brace(&writer->out);
}

static void write_call(TemplateWriter *writer, const Template *template, const TemplateStep *step)
{
    const char *site = write_site(writer, step->span.begin, step->text);
    if (step->kind == STEP_ALIGN)
        write_line(&writer->out, 0, "inlay_jit_align(inlay_j, %s, %s, %s);", step->arguments[0],
                   template->stencils->machine, site);
    else
        write_line(&writer->out, 0,
                   "inlay_jit_bytes(inlay_j, (const void *)(uintptr_t)%s, %s, %s);",
                   step->arguments[0], step->arguments[1], site);
}

static bool is_in_runs(const TemplateStep *step)
{
    return step->kind == STEP_STENCIL || step->kind == STEP_LABEL;
}

/* As many steps as one reservation has room for. */
static StepRun run_at(const TemplateStep *first, const TemplateStep *end)
{
    StepRun run = {first, 1};
    Extent extent = {0};
    extent_add(&extent, &first->stencil);
    for (const TemplateStep *step = first + 1; step < end && is_in_runs(first) && is_in_runs(step);
         step++) {
        extent_add(&extent, &step->stencil);
        if (extent.bytes > INLAY_JIT_MOST_BYTES || extent.links > INLAY_JIT_MOST_LINKS)
            break;
        run.count++;
    }
    return run;
}

static void note_words(Arena *arena, const char *text, Map *words)
{
    for (const char *at = text; (at = strstr(at, "inlay_"));) {
        Text word = {at, 0};
        while (is_word_character(*at))
            at++;
        *map_slot(arena, words, text_between(word.start, at)) = words;
    }
}

/* An instruction set may derive more than it needs. A value is evaluated in any case. */
static void drop_unused(TemplateWriter *writer, size_t first)
{
    Code *code = writer->out.code;
    Map used = {0};
    size_t kept = code->count;
    for (size_t i = code->count; i-- > first;) {
        CodeLine line = code->items[i];
        Text rest = text_of(line.text);
        bool is_derived = text_strip_prefix(&rest, derived_type);
        bool is_declaration = is_derived || text_strip_prefix(&rest, value_type);
        Text name = text_split(&rest, ' ');
        if (is_declaration && !map_find(&used, name)) {
            if (is_derived)
                continue;
            line.text =
                format_text(writer->arena, "%s (void)%.*s;", line.text, TEXT_ARGUMENTS(name));
        }
        note_words(writer->arena, line.text, &used);
        code->items[--kept] = line;
    }
    memmove(code->items + first, code->items + kept, (code->count - kept) * sizeof *code->items);
    code->count -= kept - first;
}

static void write_steps(TemplateWriter *writer, const Template *template, StepRun run,
                        size_t number)
{
    size_t first = writer->out.code->count;
    open_brace(&writer->out, "");
    write_line(&writer->out, 0, "inlay_jit *const inlay_j = inlay_j%zu;", number);
    EACH (const TemplateStep, step, run)
        EACH (const TemplateValue, value, step->values)
            write_line(&writer->out, value->origin, "%s%s = %s;", value_type, value->name,
                       value->expression);
    if (is_in_runs(run.items))
        write_run(writer, run);
    else if (run.items->kind == STEP_SWITCH)
        write_switch(writer, run.items);
    else
        write_call(writer, template, run.items);
    close_brace(&writer->out);
    drop_unused(writer, first);
}

void template_write(Arena *arena, const Spelled *assembler, const Template *template, size_t number,
                    Code *code)
{
    TemplateWriter writer = {arena, .out = {arena, code, .depth = 1}};
    write_line(&writer.out, assembler->span.begin, "inlay_jit *const inlay_j%zu = (%.*s);", number,
               TEXT_ARGUMENTS(assembler->text));
    bool is_used = false;
    for (size_t i = 0; i < template->steps.count;) {
        StepRun run =
            run_at(&template->steps.items[i], template->steps.items + template->steps.count);
        Span span = run.items->span;
        if (run.items->kind == STEP_C)
            PUSH(arena, code, (CodeLine){"", writer.out.depth, span.begin, .statement = span});
        else
            write_steps(&writer, template, run, number);
        is_used |= run.items->kind != STEP_C;
        i += run.count;
    }
    if (!is_used)
        write_line(&writer.out, 0, "(void)inlay_j%zu;", number);
}
