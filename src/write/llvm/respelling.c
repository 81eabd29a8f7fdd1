/* Both rustc and llc hand a template to LLVM's assembler, which takes fewer spellings than GNU as.
 * The text is assembled as GNU as would, and the dialect says which mnemonics to write otherwise.
 * Operands are only added to, so the result is right in whatever registers they get. */
#include "assemble/assembly.h"
#include "base/map.h"
#include "isa/dialect.h"
#include "write/llvm/writer.h"
#include "write/translation/translation.h"

typedef struct Respelling {
    Text written;
    const char *wanted; /* NULL if it stays */
} Respelling;

typedef struct Respeller {
    Arena *arena;
    Lowered *lowered;
    Sources sources;
    const Passage *passage;
    Diagnostics doubts;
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
    Text whole = sources_text(&respeller->sources, (Span){instruction->span.begin, last.end});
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
    Text written = sources_text(&respeller->sources, *span);
    Respelled respelled = respeller->lowered->target->isa->dialect->respell(
        respeller->arena, &item->mode, item->instruction, written,
        map_find(&respeller->guessed, key_of(span)) != NULL);
    const char *wanted = respelled.mnemonic;
    Span place = sources_spelling(&respeller->sources, *span);
    size_t offset = place.begin - respeller->passage->start;
    bool is_spelled = offset < respeller->passage->text.length &&
                      text_equal(sources_text(&respeller->sources, place), written);
    Respelling *edit = is_spelled ? &respeller->edits[offset] : &(Respelling){written, NULL};
    if (edit->written.length && strcmp(edit->wanted ? edit->wanted : "", wanted ? wanted : "") != 0)
        refuse_in_macro(respeller, written);
    if (respelled.ending)
        note_ending(respeller, item->instruction, offset, respelled.ending);
    *edit = (Respelling){written, wanted};
    if (wanted)
        *map_slot(respeller->arena, &respeller->mended, key_of(span)) = respeller;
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

/* False if the text could not be read, or leaves the assembler in another mode. */
static bool respell(Arena *arena, Lowered *lowered)
{
    const Target *target = lowered->target;
    Respeller respeller = {arena, lowered, .sources.arena = arena, .doubts.arena = arena};
    AssemblyOptions options = {.keeps_items = true, .is_fragment = true};
    Assembly assembly = {0};
    respeller.passage =
        sources_add(&respeller.sources, lowered->name, llvm_plain_text(arena, lowered));
    if (!respeller.passage || !assemble(&respeller.sources, respeller.passage, target, &options,
                                        &respeller.doubts, &assembly))
        return false;
    respeller.edits = NEW_ARRAY(arena, Respelling, respeller.passage->text.length + 1);
    EACH (const Diagnostic, doubt, respeller.doubts.list)
        *map_slot(arena, &respeller.guessed, key_of(&doubt->span)) = &respeller;
    EACH (const Section, section, assembly.sections)
        EACH (const Item, item, section->items)
            if (target->isa->dialect->respell && item->instruction && item->instruction->form)
                note_instruction(&respeller, item);
    EACH (const Diagnostic, doubt, respeller.doubts.list)
        if (!map_find(&respeller.mended, key_of(&doubt->span)))
            lowered->refusal =
                format_text(arena, "LLVM may not read this as GNU as does: %s", doubt->message);
    if (!lowered->refusal)
        rewrite_pieces(&respeller);
    return assembly.final_mode.syntax == target->mode.syntax &&
           assembly.final_mode.state == target->mode.state &&
           assembly.final_mode.address_size == target->mode.address_size;
}

void respell_for_llvm(Arena *arena, Translation *translation)
{
    bool is_mode_known = true; /* file-scope asm inherits it from the asm before */
    size_t count = 0;
    for (size_t i = 0; i < translation->lowered.count; i++) {
        Lowered *lowered = translation->lowered.items[i];
        if (lowered->kind != LOWERED_FILE_SCOPE)
            respell(arena, lowered);
        else if (is_mode_known)
            is_mode_known = respell(arena, lowered);
        if (!lowered->refusal)
            translation->lowered.items[count++] = lowered;
    }
    translation->lowered.count = count;
}
