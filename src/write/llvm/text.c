/* Users' text on its way to LLVM: how it is quoted, and what its instructions need. */
#include "assemble/assembly.h"
#include "isa/table.h"
#include "write/llvm/writer.h"

#include <ctype.h>

void llvm_add_string(Buffer *text, Text string)
{
    buffer_add_char(text, '"');
    for (size_t i = 0; i < string.length; i++) {
        unsigned char c = (unsigned char)string.start[i];
        if (c < ' ' || c > '~' || c == '"' || c == '\\')
            buffer_format(text, "\\%02X", c);
        else
            buffer_add_char(text, (char)c);
    }
    buffer_add_char(text, '"');
}

void llvm_add_global(Buffer *text, const char *name)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.0123456789";
    buffer_add_char(text, '@');
    if (name[strspn(name, plain)] || (name[0] >= '0' && name[0] <= '9'))
        llvm_add_string(text, text_of(name));
    else
        buffer_add(text, text_of(name));
}

Text llvm_plain_piece(const Lowered *lowered, const LoweredPiece *piece)
{
    const char *symbol =
        piece->kind == PIECE_OPERAND ? lowered->operands.items[piece->index].symbol : NULL;
    return text_of(piece->kind == PIECE_LABEL ? "." : symbol ? symbol : piece->text);
}

Text llvm_plain_text(Arena *arena, const Lowered *lowered)
{
    Buffer text = {.arena = arena};
    EACH (const LoweredPiece, piece, lowered->pieces)
        buffer_add(&text, llvm_plain_piece(lowered, piece));
    return buffer_text(&text);
}

static void add_used_features(const Item *item, FeatureSet *used)
{
    const Form *form = item->instruction ? item->instruction->form : NULL;
    for (size_t i = 0; form && i < MAX_FORM_FEATURES && form->features[i]; i++)
        set_feature(used, form->features[i], true);
}

/* GNU as takes the first syntax's `%` before a register in the second too. */
static bool mixes_syntaxes(const Sources *sources, const Item *item)
{
    Text text = sources_text(sources, item->statement);
    const char *mark =
        item->instruction && item->mode.syntax ? memchr(text.start, '%', text.length) : NULL;
    return mark && isalpha((unsigned char)mark[1]);
}

const char *llvm_survey_text(Arena *arena, const Lowered *lowered, LlvmNeeds *needs)
{
    Sources sources = {.arena = arena};
    Diagnostics ignored = {.arena = arena};
    AssemblyOptions options = {.keeps_items = true, .is_fragment = true};
    Assembly assembly = {0};
    *needs = (LlvmNeeds){lowered->target, .is_file_scope = lowered->kind == LOWERED_FILE_SCOPE};
    const Passage *passage = sources_add(&sources, lowered->name, llvm_plain_text(arena, lowered));
    if (!passage)
        return "its template is too long";
    /* What inlay cannot read is still LLVM's to judge. */
    assemble(&sources, passage, lowered->target, &options, &ignored, &assembly);
    EACH (const Section, section, assembly.sections) {
        EACH (const Item, item, section->items) {
            if (mixes_syntaxes(&sources, item))
                return "LLVM takes no '%' before a register in Intel syntax";
            add_used_features(item, &needs->used);
        }
    }
    return NULL;
}
