/* Prints what inlay makes of functions in assembler text: where their values are passed, their
 * findings and their frames. Form feeds separate them, and each starts with a line `NAME TARGET ABI
 * RESULT PARAMETER...`. A type is `void`, `never`, or a class and a size: i4, p8, f8, v16, a24. */
#include <stdio.h>
#include <stdlib.h>

#include "contract/function.h"

static const char *word_of_line(Arena *arena, Text *line)
{
    Text word = text_split(line, ' ');
    return format_text(arena, "%.*s", TEXT_ARGUMENTS(word));
}

static Parameter read_type(const char *word)
{
    static const char classes[] = "ipfva"; /* in the order of TypeClass */
    const char *letter = strchr(classes, word[0]);
    return (Parameter){.type = {letter ? (TypeClass)(letter - classes) : TYPE_INTEGER,
                                .size = strtoull(word + 1, NULL, 10)}};
}

static Signature read_signature(Arena *arena, Text line)
{
    const char *result = word_of_line(arena, &line);
    Signature signature = {read_type(result), .never_returns = strcmp(result, "never") == 0};
    while (line.length)
        PUSH(arena, &signature.parameters, read_type(word_of_line(arena, &line)));
    return signature;
}

static void print_passing(const Isa *isa, const Passing *passing)
{
    printf("pass %s", passing->is_indirect ? "*" : "");
    for (size_t i = 0; i < 2 && passing->registers[i].file; i++)
        printf("%s%s", i ? "," : "", isa->register_name(passing->registers[i]));
    if (!passing->registers[0].file || passing->is_split)
        printf("%s%lld", passing->is_split ? "," : "", (long long)passing->stack_offset);
    printf("\n");
}

static void print_frame(const Isa *isa, const Frame *frame)
{
    EACH (const FrameRow, row, *frame) {
        printf("row %llu %s%+lld", (unsigned long long)row->offset,
               row->base.file ? isa->register_name(row->base) : "none", (long long)row->distance);
        EACH (const KeptRegister, kept, row->kept) {
            printf(" %s=", isa->register_name(kept->reg));
            if (kept->holder.file)
                printf("%s", isa->register_name(kept->holder));
            else
                printf("%lld", (long long)kept->offset);
        }
        printf("%s\n", row->is_signed ? " signed" : "");
    }
}

static void check(const Function *function)
{
    Frame frame;
    Findings findings = {0};
    check_function(function, &frame, &findings);
    EACH (const Finding, finding, findings) {
        Text line;
        FilePlace place = sources_file_place(function->sources, finding->span, &line);
        printf("finding %u:%u %s: %s; %s\n", place.line, place.column, rule_name(finding->rule),
               finding->message, finding->fix ? finding->fix : "");
    }
    print_frame(function->abi->target.isa, &frame);
}

static void describe(Arena *arena, Text heading, Text body)
{
    Sources sources = {.arena = arena};
    Diagnostics diagnostics = {.arena = arena};
    Target target;
    Abi abi;
    Function function = {word_of_line(arena, &heading), .abi = &abi, .sources = &sources};
    if (!target_find(arena, word_of_line(arena, &heading), &target))
        exit(EXIT_FAILURE);
    Text convention = text_split(&heading, ' ');
    AbiKind kind = ABI_C;
    while (kind < ABI_NONE && !text_is(convention, abi_kind_name(kind)))
        kind++;
    Signature signature = read_signature(arena, heading);
    const Passage *passage = sources_add(&sources, function.name, body);
    AssemblyOptions options = {.keeps_items = true, .is_fragment = true};
    function.signature = &signature;
    function.span = (Span){passage->start, passage->start + 1};

    printf("@ %s\n", function.name);
    if (abi_find(&target, kind, function.span, &signature, &abi, &diagnostics) &&
        assemble(&sources, passage, &target, &options, &diagnostics, &function.assembly)) {
        for (size_t i = 0; i < abi.parameter_count; i++)
            print_passing(target.isa, &abi.parameters[i]);
        check(&function);
        return;
    }
    EACH (const Diagnostic, diagnostic, diagnostics.list)
        printf("finding 0:0 refused: %s\n", diagnostic->message);
}

int main(void)
{
    Arena arena = {0};
    char *chunk = NULL;
    size_t capacity = 0;
    while (getdelim(&chunk, &capacity, '\f', stdin) > 0) {
        Text whole = text_of(chunk);
        Text body = text_split(&whole, '\f');
        Text heading = text_split(&body, '\n');
        Buffer padded = {.arena = &arena};
        buffer_format(&padded, "%.*s\n", TEXT_ARGUMENTS(body));
        describe(&arena, heading, buffer_text(&padded));
        arena_reset(&arena);
    }
    free(chunk);
    arena_free(&arena);
    return 0;
}
