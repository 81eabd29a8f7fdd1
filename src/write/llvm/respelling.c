/* LLVM's assembler takes fewer spellings than GNU as. The dialect says which mnemonics to write
 * otherwise. Operands are only added to, so the result is right in whatever registers they get. */
#include "base/map.h"
#include "isa/dialect.h"
#include "write/llvm/assembler.h"
#include "write/translation/translation.h"

#include <ctype.h>

typedef struct Respelling {
    Text written;
    const char *wanted; /* NULL if it stays */
} Respelling;

typedef struct Respeller {
    Arena *arena;
    Lowered *lowered;
    const Sources *sources;
    const Passage *passage;
    Map guessed;       /* where a doubt starts */
    Map mended;        /* the same, of those that a new mnemonic settles */
    Respelling *edits; /* for each byte of the text; set where a mnemonic or an ending goes */
} Respeller;

static Text key_of(const Span *span)
{
    return (Text){(const char *)&span->begin, sizeof span->begin};
}

static void refuse_in_macro(const Respeller *respeller, Text written)
{
    respeller->lowered->refusal =
        format_text(respeller->arena,
                    "LLVM does not take '%.*s' as it stands, and a macro makes it, so it "
                    "cannot be rewritten",
                    TEXT_ARGUMENTS(written));
}

/* The whole instruction must be spelled in one piece, from `offset` on. */
static void note_ending(Respeller *respeller, const Instruction *instruction, size_t offset,
                        const char *ending)
{
    Span last = instruction->operands[instruction->operand_count - 1].span;
    Text whole = sources_text(respeller->sources, (Span){instruction->span.begin, last.end});
    Text text = respeller->passage->text;
    if (offset < text.length && strncmp(text.start + offset, whole.start, whole.length) == 0)
        respeller->edits[offset + whole.length].wanted = ending;
    else
        refuse_in_macro(respeller, whole);
}

/* A mnemonic in a macro is written once and may be assembled many times. */
static void note_instruction(Respeller *respeller, const Item *item)
{
    const Span *span = &item->instruction->span;
    Text written = sources_text(respeller->sources, *span);
    Respelled respelled = respeller->lowered->target->isa->dialect->respell(
        respeller->arena, &item->mode, item->instruction, written,
        map_find(&respeller->guessed, key_of(span)) != NULL);
    const char *wanted = respelled.mnemonic;
    Span place = sources_spelling(respeller->sources, *span);
    size_t offset = place.begin - respeller->passage->start;
    bool is_spelled = offset < respeller->passage->text.length &&
                      text_equal(sources_text(respeller->sources, place), written);
    Respelling *edit = is_spelled ? &respeller->edits[offset] : &(Respelling){written, NULL};
    if (edit->written.length && strcmp(edit->wanted ? edit->wanted : "", wanted ? wanted : "") != 0)
        refuse_in_macro(respeller, written);
    if (respelled.ending)
        note_ending(respeller, item->instruction, offset, respelled.ending);
    *edit = (Respelling){written, wanted};
    if (wanted)
        set_add(respeller->arena, &respeller->mended, key_of(span));
}

static void rewrite_pieces(const Respeller *respeller)
{
    const Respelling *edits = respeller->edits;
    EACH (LoweredPiece, piece, respeller->lowered->pieces) {
        Text old = llvm_plain_piece(respeller->lowered, piece);
        Buffer text = {.arena = respeller->arena};
        size_t done = 0;
        for (size_t at = 0; at < old.length; at++) {
            if (!edits[at].wanted)
                continue;
            if (piece->kind != PIECE_TEXT || at + edits[at].written.length > old.length) {
                respeller->lowered->refusal = "an operand makes a mnemonic that LLVM does not take";
                return;
            }
            buffer_add(&text, (Text){old.start + done, at - done});
            buffer_add(&text, text_of(edits[at].wanted));
            done = at + edits[at].written.length;
        }
        if (text.bytes.count) {
            buffer_add(&text, text_after(old, done));
            piece->text = buffer_text(&text).start;
        }
        edits += old.length;
    }
    if (edits->wanted)
        PUSH(respeller->arena, &respeller->lowered->pieces,
             (LoweredPiece){PIECE_TEXT, .text = edits->wanted});
}

static void respell(Arena *arena, Lowered *lowered, const AssembledTemplate *template)
{
    Respeller respeller = {arena, lowered, &template->sources, template->passage,
                           .edits =
                               NEW_ARRAY(arena, Respelling, template->passage->text.length + 1)};
    EACH (const Diagnostic, doubt, template->diagnostics.list)
        set_add(arena, &respeller.guessed, key_of(&doubt->span));
    EACH (const Section, section, template->assembly.sections)
        EACH (const Item, item, section->items)
            if (lowered->target->isa->dialect->respell && item->instruction &&
                item->instruction->form)
                note_instruction(&respeller, item);
    EACH (const Diagnostic, doubt, template->diagnostics.list)
        if (!map_find(&respeller.mended, key_of(&doubt->span)))
            lowered->refusal =
                format_text(arena, "LLVM may not read this as GNU as does: %s", doubt->message);
    if (!lowered->refusal)
        rewrite_pieces(&respeller);
}

/* GNU as takes the first syntax's `%` before a register in the second too. */
static bool mixes_syntaxes(const AssembledTemplate *template)
{
    EACH (const Section, section, template->assembly.sections) {
        EACH (const Item, item, section->items) {
            Text text = sources_text(&template->sources, item->statement);
            const char *mark = item->instruction && item->mode.syntax
                                   ? memchr(text.start, '%', text.length)
                                   : NULL;
            if (mark && isalpha((unsigned char)mark[1]))
                return true;
        }
    }
    return false;
}

static bool keeps_mode(const Mode *first, const Mode *last)
{
    return last->syntax == first->syntax && last->state == first->state &&
           last->address_size == first->address_size;
}

void respell_for_llvm(Arena *arena, Translation *translation)
{
    bool is_mode_known = true; /* file-scope asm inherits it from the asm before */
    size_t count = 0;
    for (size_t i = 0; i < translation->lowered.count; i++) {
        Lowered *lowered = translation->lowered.items[i];
        bool is_file_scope = lowered->kind == LOWERED_FILE_SCOPE;
        AssembledTemplate template;
        bool is_read = llvm_assemble(arena, lowered, &template);
        if (!template.passage)
            lowered->refusal = "its template is too long";
        else if (mixes_syntaxes(&template))
            lowered->refusal = "LLVM takes no '%' before a register in Intel syntax";
        else if (is_read && (is_mode_known || !is_file_scope))
            respell(arena, lowered, &template);
        if (is_file_scope)
            is_mode_known &=
                is_read && keeps_mode(&lowered->target->mode, &template.assembly.final_mode);
        if (!lowered->refusal)
            translation->lowered.items[count++] = lowered;
    }
    translation->lowered.count = count;
}
