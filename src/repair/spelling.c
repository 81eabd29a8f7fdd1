/* A macro may have users that this run does not see, in other files and behind other conditions. An
 * edit that only makes a contract stronger is safe for them. One that changes what the template's
 * text means is made only in text that belongs to the statement alone. */
#include "repair/spelling.h"

#include "base/bits.h"
#include "base/c_string.h"
#include "read/gnu/gnu.h"
#include "repair/copies.h"
#include "repair/layout.h"
#include "repair/template.h"

static const char not_spelled[] = "the text to change is made by the preprocessor";

typedef struct Spot {
    const Manuscript *file;
    size_t offset;
    const SourceToken *token; /* NULL if there is no such place */
} Spot;

static Spot find_spot(const Speller *speller, FilePlace place)
{
    Spot spot = {.file = manuscript_open(speller->manuscripts, place.file)};
    if (spot.file) {
        spot.offset = manuscript_offset(spot.file, place);
        spot.token = manuscript_token(spot.file, spot.offset);
    }
    return spot;
}

static void replace(Speller *speller, const Manuscript *file, size_t offset, size_t length,
                    const char *text)
{
    manuscript_edit(speller->arena, &speller->edits, file, offset, offset + length, text);
}

static bool has_text(const Spot *spot, Text text)
{
    return spot->token && text.length <= spot->file->text.length - spot->offset &&
           text_equal((Text){spot->file->text.start + spot->offset, text.length}, text);
}

/* Whether a token is in the statement, or in a macro that nothing else in the file names. */
static bool is_own(const Written *written, const Manuscript *file, const SourceToken *token,
                   unsigned depth)
{
    enum {
        DEEPEST_MACRO = 8
    };
    if (written_holds(written, file, token->begin))
        return true;
    const SourceToken *hash = token->directive;
    if (file != written->file || !hash || !is_spelled(hash + 1, "define") || depth > DEEPEST_MACRO)
        return false;
    SourceTokens mentions = manuscript_mentions(file, hash[2].text);
    EACH (const SourceToken *, mention, mentions)
        if (*mention != hash + 2 && !is_spelled(*mention - 1, "undef") &&
            !is_own(written, file, *mention, depth + 1))
            return false;
    return true;
}

static const char *spell_template_edit(Speller *speller, const Edit *edit)
{
    const Literal *template = &speller->revision->original->template;
    Spot spot =
        find_spot(speller, literal_place(template, (uint32_t)edit->offset, (uint32_t)edit->length));
    if (!has_text(&spot, (Text){template->text.start + edit->offset, edit->length}))
        return not_spelled;
    if (!is_own(&speller->written, spot.file, spot.token, 0))
        return "its template would have to change, and other code may share that text";
    replace(speller, spot.file, spot.offset, edit->length, edit->text);
    return NULL;
}

/* C can reach a label by declaring it. */
static bool is_declared(const Manuscript *file, const char *label)
{
    SourceTokens mentions = manuscript_mentions(file, text_of(label));
    EACH (const SourceToken *, mention, mentions)
        for (const SourceToken *token = *mention; token->text.length && !is_spelled(token, "; { }");
             token--)
            if (is_spelled(token, "extern") || is_spelled(*mention + 1, "("))
                return true;
    return false;
}

static const char *quoted(Arena *arena, const char *text)
{
    Buffer literal = {.arena = arena};
    buffer_add_c_string(&literal, text_of(text));
    return buffer_text(&literal).start;
}

static const char *spell_template(Speller *speller)
{
    const Revision *revision = speller->revision;
    const WrittenList *template = speller->written.parts;
    EACH (const char *, label, revision->labels)
        if (is_declared(template->file, *label))
            return format_text(speller->arena, "C also names '%s'", *label);
    EACH (const Edit, edit, revision->template) {
        const char *obstacle = spell_template_edit(speller, edit);
        if (obstacle)
            return obstacle;
    }
    if (!revision->opening)
        return NULL;
    if (!speller->written.file || template->items.count != 1)
        return "its template is not written in one place";
    lists_extend_template(speller->arena, template, quoted(speller->arena, revision->opening), true,
                          &speller->edits);
    const char *closing = revision->closing;
    const SourceToken *last = template->items.items->last;
    size_t line_end = strspn(closing, "\n\t");
    if (line_end && *last->text.start == '"') {
        const char *literal =
            quoted(speller->arena, text_copy(speller->arena, (Text){closing, line_end}));
        replace(speller, template->file, last->end - 1, 1, literal + 1);
        closing += line_end;
    }
    lists_extend_template(speller->arena, template, quoted(speller->arena, closing), false,
                          &speller->edits);
    return NULL;
}

/* A constraint may be made of several strings, so only the start that differs is replaced. */
static const char *spell_constraint(Speller *speller, const StatementOperand *before,
                                    const char *after)
{
    Text old = text_of(before->constraint);
    Text new = text_of(after);
    while (old.length && new.length && old.start[old.length - 1] == new.start[new.length - 1]) {
        old.length--;
        new.length--;
    }
    if (!old.length && !new.length)
        return NULL;
    Spot spot = find_spot(speller, before->place);
    /* An argument that `#` has made a string has no quotes. */
    spot.offset += spot.token && spot.token->is_string;
    if (!has_text(&spot, old))
        return not_spelled;
    replace(speller, spot.file, spot.offset, old.length, text_copy(speller->arena, new));
    return NULL;
}

static const char *spell_cast(Speller *speller, const StatementOperand *operand, const char *type)
{
    Spot spot = find_spot(speller, operand->place);
    const SourceToken *open = spot.token;
    while (open && open->is_string)
        open++;
    const SourceToken *close = open && is_spelled(open, "(") ? closing_parenthesis(open) : NULL;
    if (!close)
        return not_spelled;
    bool is_simple = close == open + 2 && !open->directive;
    replace(speller, spot.file, open->end, 0,
            format_text(speller->arena, "(%s)%s", type, is_simple ? "" : "("));
    if (!is_simple)
        replace(speller, spot.file, close->begin, 0, ")");
    return NULL;
}

static const char *spell_operands(Speller *speller, ListChanges *inputs)
{
    const Revision *revision = speller->revision;
    const char *obstacle = NULL;
    for (size_t i = 0; i < revision->operands.count && !obstacle; i++) {
        const RevisedOperand *revised = &revision->operands.items[i];
        const StatementOperand *before = &revision->original->operands.items[revised->origin];
        const char *constraint = revision->statement.operands.items[i].constraint;
        if (revised->zero)
            PUSH(speller->arena, &inputs->added,
                 (ListEntry){
                     .text = format_text(speller->arena, "\"%s\"(%s)", constraint, revised->zero)});
        if (revised->zero || revised->is_moved)
            continue;
        obstacle = spell_constraint(speller, before, constraint);
        if (!obstacle && revised->cast)
            obstacle = spell_cast(speller, before, revised->cast);
    }
    return obstacle;
}

/* A clobber is needless only if no user can bring instructions of its own. */
static bool is_all_written_out(const Written *written)
{
    if (!written->file)
        return false;
    const WrittenList *template = written->parts;
    for (const SourceToken *token = template->opener + 1; token < template->end; token++)
        if (!token->is_string)
            return false;
    return true;
}

static const char *spell_clobbers(Speller *speller, ListChanges *clobbers)
{
    const Revision *revision = speller->revision;
    const Statement *original = revision->original;
    const WrittenList *list = &speller->written.parts[PART_CLOBBERS];
    bool has_percent = false;
    EACH (const Clobber, clobber, original->clobbers)
        has_percent |= *clobber->name == '%';
    EACH (const char *, name, revision->added_clobbers) {
        bool is_register = !text_is_among(text_of(*name), "cc memory");
        PUSH(speller->arena, &clobbers->added,
             (ListEntry){.text = format_text(speller->arena, "\"%s%s\"",
                                             has_percent && is_register ? "%" : "", *name)});
    }
    EACH (const Clobber *const, dropped, revision->dropped_clobbers) {
        size_t index = (size_t)(*dropped - original->clobbers.items);
        if (!is_all_written_out(&speller->written) || index >= 64 ||
            list->items.count != original->clobbers.count ||
            !list->items.items[index].first->is_string)
            return "a macro or a condition may give it instructions that need the clobber";
        if (clobbers->added.count ||
            list_comments(speller->arena, list, &list->items.items[index]).comment)
            return "the clobber is not all that would be removed";
        clobbers->removed |= BIT(index);
    }
    return NULL;
}

static const char *spell_volatile(Speller *speller)
{
    Spot spot = find_spot(speller, speller->revision->original->place);
    if (!spot.token || !spot.token->is_name)
        return not_spelled;
    replace(speller, spot.file, spot.token->end, 0,
            format_text(speller->arena, " %s", spot.file->volatile_word));
    return NULL;
}

/* Comments that give the numbers of operands are kept true. Those of moved inputs go with them. */
static void renumber_comments(Speller *speller)
{
    const Written *written = &speller->written;
    const Revision *revision = speller->revision;
    const WrittenList *inputs = &written->parts[PART_INPUTS];
    for (const SourceToken *token = written->first; token <= written->last; token++) {
        size_t begin = token->end;
        EACH (const RevisedOperand, operand, revision->operands) {
            size_t position = operand->origin - revision->original->output_count;
            if (!operand->is_moved || position >= inputs->items.count)
                continue;
            const WrittenItem *moved = &inputs->items.items[position];
            if (token >= moved->first && begin < list_item_end(inputs, moved))
                begin = list_item_end(inputs, moved);
        }
        if (begin >= token[1].begin)
            continue;
        Text gap = manuscript_text(written->file, begin, token[1].begin);
        Edits numbers = template_renumber(speller->arena, revision, gap);
        EACH (const Edit, edit, numbers)
            replace(speller, written->file, begin + edit->offset, edit->length, edit->text);
    }
}

const char *spell_revision(Arena *arena, Manuscripts *manuscripts, const Uses *uses,
                           const Revision *revision, Edits *edits)
{
    const Statement *original = revision->original;
    Speller speller = {arena, manuscripts, uses, .revision = revision};
    if (!written_find(arena, manuscripts, original, &speller.written))
        return not_spelled;
    ListChanges changes[PART_COUNT] = {
        [PART_OUTPUTS].is_empty = !original->output_count,
        [PART_INPUTS].is_empty = original->operands.count == original->output_count,
        [PART_CLOBBERS].is_empty = !original->clobbers.count,
    };
    const char *obstacle = spell_template(&speller);
    if (!obstacle && revision->statement.is_volatile != original->is_volatile)
        obstacle = spell_volatile(&speller);
    obstacle = obstacle ? obstacle : spell_operands(&speller, &changes[PART_INPUTS]);
    obstacle = obstacle ? obstacle : spell_clobbers(&speller, &changes[PART_CLOBBERS]);
    if (!obstacle && speller.written.file && original->kind != STATEMENT_BASIC)
        renumber_comments(&speller);
    obstacle = obstacle ? obstacle : spell_lists(&speller, changes);
    edits_sort(arena, &speller.edits);
    edits_join(arena, &speller.edits);
    APPEND(arena, edits, speller.edits);
    return obstacle;
}
