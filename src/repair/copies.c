#include "repair/copies.h"

#include "base/bits.h"
#include "repair/layout.h"
#include "repair/template.h"

typedef struct Mover {
    Speller *speller;
    Arena *arena;
    const Written *written;
    const Manuscript *file;
    bool is_in_macro;
    Words names;
    Words declarations;
} Mover;

/* An operand that is written out: its name and constraint, and its expression in parentheses. */
typedef struct WrittenOperand {
    const SourceToken *first;
    const SourceToken *constraint;
    const SourceToken *open;
    const SourceToken *close;
} WrittenOperand;

static bool parse_operand(const WrittenItem *item, WrittenOperand *operand)
{
    const SourceToken *token = item->first;
    if (is_spelled(token, "[") && item->last - token > 3)
        token += 3;
    *operand = (WrittenOperand){item->first, token, token + 1, item->last};
    return token->is_string && is_spelled(operand->open, "(") &&
           closing_parenthesis(operand->open) == operand->close;
}

/* The tokens on one line, with no comments. */
static const char *one_line(Arena *arena, const SourceToken *first, const SourceToken *last)
{
    Buffer text = {.arena = arena};
    for (const SourceToken *token = first; token <= last; token++)
        buffer_format(&text, "%s%.*s", token > first && token[-1].end < token->begin ? " " : "",
                      TEXT_ARGUMENTS(token->text));
    return buffer_text(&text).start;
}

/* The text alone does not tell where a function ends, but a brace in the first column is a sure
 * sign. */
static bool ends_function(const Manuscript *file, const SourceToken *token)
{
    return !token->text.length ||
           (is_spelled(token, "}") && layout_line_start(file, token->begin) == token->begin);
}

/* Whether the rest of the function, before or after the statement, has one of some words. Code that
 * this build leaves out counts too. */
static bool has_word_before(const Mover *mover, const char *words)
{
    const SourceToken *token = mover->written->first - 1;
    while (!ends_function(mover->file, token) && !is_spelled(token, words))
        token--;
    return !ends_function(mover->file, token);
}

static bool has_word_after(const Mover *mover, const char *words)
{
    const SourceToken *token = mover->written->last;
    while (!ends_function(mover->file, token) && !is_spelled(token, words))
        token++;
    return !ends_function(mover->file, token);
}

static bool is_in_another_operand(const Mover *mover, const SourceToken *name)
{
    for (const SourceToken *token = mover->written->parts[PART_OUTPUTS].opener;
         token < mover->written->last; token++)
        if (token != name && text_equal(token->text, name->text) &&
            !(is_spelled(token - 1, "[") && token[2].is_string))
            return true;
    return false;
}

/* What a macro's other users pass is unknown, except that it declares its own register variables.
 */
static bool can_change_variable(const Mover *mover, size_t origin, const WrittenOperand *operand)
{
    const SourceToken *name = operand->open + 1;
    bool is_pinned = true;
    EACH (const Statement *const, use, *mover->speller->uses) {
        if (!(*use)->operands.items[origin].value.is_spent)
            return false;
        is_pinned &= (*use)->operands.items[origin].register_name != NULL;
    }
    return name + 1 == operand->close &&
           (is_pinned ||
            (!mover->is_in_macro && !has_word_after(mover, text_copy(mover->arena, name->text)) &&
             !is_in_another_operand(mover, name)));
}

static const char *choose_name(Mover *mover, const WrittenOperand *operand)
{
    Text stem = text_of("input");
    for (const SourceToken *token = operand->open; token < operand->close; token++)
        if (token->is_name && !is_spelled(token - 1, "[ + - * / << >>"))
            stem = token->text;
    if (operand->first != operand->constraint)
        stem = operand->first[1].text;
    const char *ending = mover->is_in_macro ? "_" : "";
    const char *name = format_text(mover->arena, "%.*s_copy%s", TEXT_ARGUMENTS(stem), ending);
    for (int n = 2;
         manuscript_mentions(mover->file, text_of(name)).count || words_have(&mover->names, name);
         n++)
        name = format_text(mover->arena, "%.*s_copy%d%s", TEXT_ARGUMENTS(stem), n, ending);
    PUSH(mover->arena, &mover->names, name);
    return name;
}

static bool uses_cxx11(const Manuscript *file)
{
    return manuscript_mentions(file, text_of("auto")).count ||
           manuscript_mentions(file, text_of("nullptr")).count ||
           manuscript_mentions(file, text_of("constexpr")).count;
}

/* In C the comma makes a value of an lvalue: without qualifiers, and a pointer in place of an
 * array. In C++ only `auto` does, which the file's other builds may not have. */
static const char *choose_type(const Mover *mover, const RevisedOperand *revised, const char *value)
{
    bool has_auto = true;
    bool is_plain = true;
    EACH (const Statement *const, use, *mover->speller->uses) {
        has_auto &= (*use)->has_auto;
        is_plain &= (*use)->operands.items[revised->origin].value.is_plain;
    }
    if (revised->cast)
        return revised->cast;
    if (has_auto && (!is_plain || uses_cxx11(mover->file)))
        return "auto";
    return format_text(mover->arena, "__typeof__(%s%s)",
                       is_plain && !mover->is_in_macro ? "" : "(void)0, ", value);
}

static const char *move_input(Mover *mover, size_t index, ListChanges changes[PART_COUNT])
{
    Arena *arena = mover->arena;
    const Revision *revision = mover->speller->revision;
    const RevisedOperand *revised = &revision->operands.items[index];
    const StatementOperand *source = &revision->statement.operands.items[index];
    const WrittenList *inputs = &mover->written->parts[PART_INPUTS];
    size_t position = revised->origin - revision->original->output_count;
    WrittenOperand operand;
    if (!parse_operand(&inputs->items.items[position], &operand))
        return "the input is not written as a string and an expression";
    const char *value = one_line(arena, operand.open + 1, operand.close - 1);
    if (revised->is_copied &&
        (revised->cast || !can_change_variable(mover, revised->origin, &operand))) {
        if (source->register_name)
            return "the input is a register variable whose value is still needed";
        const char *name = choose_name(mover, &operand);
        value = mover->is_in_macro ? format_text(arena, "(%s)", value) : value;
        PUSH(arena, &mover->declarations,
             format_text(arena, "%s %s = %s;", choose_type(mover, revised, value), name, value));
        value = name;
    }
    ListEntry entry = list_comments(arena, inputs, &inputs->items.items[position]);
    if (entry.comment) {
        Edits numbers = template_renumber(arena, revision, text_of(entry.comment));
        entry.comment = edits_apply(arena, text_of(entry.comment), &numbers).start;
    }
    const SourceToken *constraint = operand.constraint;
    entry.text =
        format_text(arena, "%s%s\"%s\"%s(%s)", one_line(arena, operand.first, constraint - 1),
                    operand.first < constraint && constraint[-1].end < constraint->begin ? " " : "",
                    source->constraint, constraint->end < operand.open->begin ? " " : "", value);
    PUSH(arena, &changes[PART_OUTPUTS].added, entry);
    changes[PART_INPUTS].removed |= BIT(position);
    return NULL;
}

static void insert(Mover *mover, size_t offset, const char *text)
{
    manuscript_edit(mover->arena, &mover->speller->edits, mover->file, offset, offset, text);
}

/* Moves each later line of the statement a step to the right, those that are being added too. */
static void indent_lines(Mover *mover, const char *step)
{
    const Manuscript *file = mover->file;
    Edits *edits = &mover->speller->edits;
    size_t count = edits->count;
    size_t end = mover->written->last->end;
    for (size_t at = mover->written->first->begin; at < end; at++) {
        size_t start = at + 1;
        if (file->text.start[at] != '\n' || manuscript_token(file, at) ||
            layout_line_end(file, start) == start)
            continue;
        bool is_replaced = false;
        for (size_t i = 0; i < count; i++)
            is_replaced |= edits->items[i].offset < start && start < edit_end(&edits->items[i]);
        if (!is_replaced)
            insert(mover, start + (*step == ' ' ? strspn(file->text.start + start, "\t") : 0),
                   step);
    }
    for (size_t i = 0; i < count; i++) {
        Buffer text = {.arena = mover->arena};
        for (const char *at = edits->items[i].text; *at; at++) {
            buffer_add_char(&text, *at);
            if (*at == '\n')
                buffer_add(&text, text_of(step));
        }
        edits->items[i].text = buffer_text(&text).start;
    }
}

static const char *join_declarations(const Mover *mover, const char *after_each)
{
    Buffer text = {.arena = mover->arena};
    EACH (const char *, declaration, mover->declarations)
        buffer_format(&text, "%s%s", *declaration, after_each);
    return buffer_text(&text).start;
}

/* Whether what ends at a semicolon starts as a declaration does: a type, then a name or a star. */
static bool ends_declaration(const SourceToken *semicolon)
{
    const SourceToken *start = semicolon;
    while (start[-1].text.length && !start[-1].directive && !is_spelled(start - 1, "; { }"))
        start--;
    return start->is_name && !is_spelled(start, "return goto else do case asm __asm__ __asm") &&
           (start[1].is_name || is_spelled(start + 1, "*"));
}

/* C89 takes a declaration only before a block's statements, C++ takes none that a jump passes, and
 * another statement's copy might have the same name. */
static bool takes_declaration(const Mover *mover)
{
    static const char obstacles[] = "asm __asm__ __asm goto case default";
    const SourceToken *first = mover->written->first;
    if (first[-1].directive != first->directive)
        return false;
    return is_spelled(first - 1, "{") ||
           (!mover->is_in_macro && is_spelled(first - 1, ";") && ends_declaration(first - 1) &&
            !has_word_before(mover, obstacles) && !has_word_after(mover, obstacles));
}

static void declare(Mover *mover)
{
    Arena *arena = mover->arena;
    const SourceToken *first = mover->written->first;
    const SourceToken *semicolon = mover->written->last + 1;
    const char *margin = layout_indentation(arena, mover->file, first->begin);
    const char *step = strchr(margin, '\t') ? "\t" : strlen(margin) % 4 ? "  " : "    ";
    bool has_line = layout_leads_line(mover->file, first->begin);
    if (takes_declaration(mover)) {
        insert(mover, first->begin,
               join_declarations(mover, has_line ? format_text(arena, "\n%s", margin) : " "));
        return;
    }
    bool is_ended = !mover->is_in_macro && is_spelled(semicolon, ";");
    const char *outer = has_line ? format_text(arena, "\n%s", margin) : " ";
    const char *inner = has_line ? format_text(arena, "%s%s", outer, step) : " ";
    if (has_line)
        indent_lines(mover, step);
    insert(mover, first->begin,
           format_text(arena, "%s{%s%s", is_ended ? "" : "do ", inner,
                       join_declarations(mover, inner)));
    if (is_ended)
        insert(mover, has_line ? layout_comment_end(mover->file, semicolon) : semicolon->end,
               format_text(arena, "%s}", outer));
    else
        insert(mover, mover->written->last->end, format_text(arena, ";%s} while (0)", outer));
}

const char *spell_lists(Speller *speller, ListChanges changes[PART_COUNT])
{
    const Revision *revision = speller->revision;
    const Statement *original = revision->original;
    const Written *written = &speller->written;
    Mover mover = {speller, speller->arena, written, written->file,
                   .is_in_macro =
                       original->use.file || (written->file && written->first->directive)};
    size_t input_count = original->operands.count - original->output_count;
    for (size_t i = original->output_count; i < revision->statement.output_count; i++) {
        if (!written->file || written->parts[PART_INPUTS].items.count != input_count ||
            changes[PART_INPUTS].added.count)
            return "its operands are not written out together, so one cannot be moved";
        const char *obstacle = move_input(&mover, i, changes);
        if (obstacle)
            return obstacle;
    }
    lists_change(speller->arena, written, changes, &speller->edits);
    if (mover.declarations.count)
        declare(&mover);
    return NULL;
}
