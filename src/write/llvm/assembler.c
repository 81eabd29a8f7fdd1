#include "write/llvm/assembler.h"

#include "isa/table.h"

Text llvm_plain_piece(const Lowered *lowered, const LoweredPiece *piece)
{
    const char *symbol =
        piece->kind == PIECE_OPERAND ? lowered->operands.items[piece->index].symbol : NULL;
    return text_of(piece->kind == PIECE_LABEL ? "." : symbol ? symbol : piece->text);
}

bool llvm_assemble(Arena *arena, const Lowered *lowered, AssembledTemplate *template)
{
    Buffer text = {.arena = arena};
    EACH (const LoweredPiece, piece, lowered->pieces)
        buffer_add(&text, llvm_plain_piece(lowered, piece));
    AssemblyOptions options = {.keeps_items = true, .is_fragment = true};
    *template = (AssembledTemplate){.sources.arena = arena, .diagnostics.arena = arena};
    template->passage = sources_add(&template->sources, lowered->name, buffer_text(&text));
    return template->passage && assemble(&template->sources, template->passage, lowered->target,
                                         &options, &template->diagnostics, &template->assembly);
}

static void add_used_features(const Item *item, FeatureSet *used)
{
    const Form *form = item->instruction ? item->instruction->form : NULL;
    for (size_t i = 0; form && i < MAX_FORM_FEATURES && form->features[i]; i++)
        set_feature(used, form->features[i], true);
}

LlvmNeeds llvm_find_needs(Arena *arena, const Lowered *lowered)
{
    LlvmNeeds needs = {lowered->target, .is_file_scope = lowered->kind == LOWERED_FILE_SCOPE};
    AssembledTemplate template;
    /* What inlay cannot read is still LLVM's to judge. */
    llvm_assemble(arena, lowered, &template);
    EACH (const Section, section, template.assembly.sections)
        EACH (const Item, item, section->items)
            add_used_features(item, &needs.used);
    return needs;
}
