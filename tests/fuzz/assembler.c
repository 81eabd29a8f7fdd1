/* Assembler text, both as a whole program with its effects and as a fragment of a larger file. */
#include "fuzz.h"

#include "assemble/flat.h"

static void check_message(const Input *input, const inlay_message *message)
{
    for (; message; message = message->call) {
        touch(message->text);
        REQUIRE(message->line <= input->text.length + 1);
        text_hash((Text){message->source_line.start, message->source_line.length});
    }
}

/* With no listing the assembler keeps less, and can read the text where it lies. */
static void check_without_listing(const Input *input, const inlay_assembly *listed)
{
    inlay_options options = {0};
    Text bytes = {(const char *)listed->bytes, listed->size};
    inlay_assembly result =
        assemble_flat(input->arena, (FileView){.text = input->text}, &input->target, &options);
    bool is_too_long =
        listed->error_count && strstr(listed->errors[listed->error_count - 1].text, "to list");
    REQUIRE(is_too_long || (result.error_count == listed->error_count &&
                            text_equal((Text){(const char *)result.bytes, result.size}, bytes)));
    Text unpadded = {arena_copy(input->arena, input->text.start, input->text.length, 1),
                     input->text.length};
    if (!is_too_long &&
        assemble_in_place(input->arena, unpadded, &input->target, &options, &result))
        REQUIRE(listed->status == INLAY_OK &&
                text_equal((Text){(const char *)result.bytes, result.size}, bytes));
}

static void check_program(const Input *input)
{
    inlay_options options = {.detail = INLAY_EFFECTS};
    inlay_assembly result =
        assemble_flat(input->arena, (FileView){.text = input->text}, &input->target, &options);
    REQUIRE((result.status == INLAY_OK) == (result.error_count == 0));
    REQUIRE(result.status == INLAY_OK || result.size == 0);
    REQUIRE(result.size <= (size_t)OUTPUT_LIMIT + (size_t)EXPANSION_LIMIT * MAX_ENCODING_SIZE);
    for (size_t i = 0; i < result.error_count; i++)
        check_message(input, &result.errors[i]);
    for (size_t i = 0; i < result.remark_count; i++)
        check_message(input, &result.remarks[i]);
    for (size_t i = 0; i < result.label_count; i++)
        REQUIRE(result.labels[i].offset <= result.size);
    size_t end = 0;
    for (size_t i = 0; i < result.entry_count; i++) {
        REQUIRE(result.entries[i].offset >= end);
        end = result.entries[i].offset + result.entries[i].size;
    }
    REQUIRE(end <= result.size);
    check_without_listing(input, &result);
}

static void check_fragment(const Input *input)
{
    Sources sources = {.arena = input->arena};
    Diagnostics diagnostics = {.arena = input->arena};
    AssemblyOptions options = {.keeps_items = true, .is_fragment = true, .keeps_relocations = true};
    Assembly assembly;
    const Passage *passage = sources_add(&sources, "input", input->text);
    bool is_good = assemble(&sources, passage, &input->target, &options, &diagnostics, &assembly);
    REQUIRE(is_good != has_mistake_since(&diagnostics, 0));
    require_places(&sources, &diagnostics);
    if (!is_good)
        return;
    Buffer printed = {.arena = input->arena};
    EACH (const Section, section, assembly.sections)
        EACH (const Item, item, section->items) {
            REQUIRE(item->size && item->offset + item->size <= section->size);
            printed.bytes.count = 0;
            if (item->kind == ITEM_INSTRUCTION)
                input->target.isa->print(&item->mode, item->instruction, &printed);
        }
}

void fuzz_assembler(const Input *input)
{
    check_program(input);
    check_fragment(input);
}
