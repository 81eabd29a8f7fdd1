#include "repair/template.h"

#include "isa/dialect.h"
#include "syntax/scanner.h"

#include <ctype.h>
#include <stdlib.h>

Edits template_renumber(Arena *arena, const Revision *revision, Text text)
{
    Edits edits = {0};
    for (size_t i = 0; i + 1 < text.length; i++) {
        if (text.start[i] != '%')
            continue;
        i++;
        size_t first = i + (isalpha((unsigned char)text.start[i]) != 0);
        if (first >= text.length || !isdigit((unsigned char)text.start[first]))
            continue;
        char *end;
        size_t number = strtoul(text.start + first, &end, 10);
        size_t revised = revision_renumber(revision, number);
        if (revised != number)
            PUSH(arena, &edits,
                 (Edit){"", first, (size_t)(end - text.start) - first,
                        format_text(arena, "%zu", revised)});
    }
    return edits;
}

static bool is_followed_by(const char *end, const char *characters)
{
    end += strspn(end, " \t");
    return *end && strchr(characters, *end);
}

typedef ARRAY(Text) Mentions;

/* The names that are symbols: not operands' names, mnemonics, strings, or already private. */
static Mentions find_mentions(Arena *arena, const char *at)
{
    Mentions mentions = {0};
    for (bool starts_statement = true; *at;) {
        Text name = *at == '$' ? (Text){at, 0} : name_at(at);
        bool is_mnemonic = starts_statement && !is_followed_by(at + name.length, ":");
        if (name.length && !is_mnemonic && strncmp(at + name.length, "%=", 2) != 0)
            PUSH(arena, &mentions, name);
        if (name.length) {
            starts_statement &= !is_mnemonic;
            at += name.length;
        } else if (*at == '"') {
            at += 1 + strcspn(at + 1, "\"\n");
            at += *at == '"';
        } else if (*at == '%' && at[1]) {
            at += 1 + (at[1] == '%');
            at += name_at(at).length;
            at += *at == '[' ? strcspn(at, "]") : 0;
        } else {
            starts_statement |= *at == '\n' || *at == ';';
            at += isdigit((unsigned char)*at) ? strspn(at, "0123456789abcdefxABCDEF") : 1;
        }
    }
    return mentions;
}

void template_add_foreign_symbols(Arena *arena, const char *text, Map *symbols)
{
    Mentions mentions = find_mentions(arena, text);
    Map defined = {0};
    EACH (Text, name, mentions)
        if (is_followed_by(name->start + name->length, ":"))
            *map_slot(arena, &defined, *name) = name;
    EACH (Text, name, mentions)
        if (!map_find(&defined, *name))
            *map_slot(arena, symbols, *name) = name;
}

/* Without the underscore, copy 11 of `l1` and copy 1 of `l11` would be one name. */
static void make_local(Arena *arena, Revision *revision, const Map *labels)
{
    const char *text = revision->original->template.text.start;
    Mentions mentions = find_mentions(arena, text);
    EACH (const Text, name, mentions) {
        const char *last = name->start + name->length - 1;
        const char *joint = isdigit((unsigned char)*last) ? "_" : "";
        if (map_find(labels, *name))
            PUSH(arena, &revision->template,
                 (Edit){"", (size_t)(last - text), 1, format_text(arena, "%c%s%%=", *last, joint)});
    }
}

static void escape(Arena *arena, Revision *revision)
{
    Text text = revision->original->template.text;
    for (size_t i = 0; i < text.length; i++) {
        Buffer escaped = {.arena = arena};
        template_add_escaped(revision->target, (Text){text.start + i, 1}, &escaped);
        if (escaped.bytes.count > 1)
            PUSH(arena, &revision->template, (Edit){"", i, 1, buffer_text(&escaped).start});
    }
}

static const char *join_lines(Arena *arena, const TemplateLines *lines, const char *before,
                              const char *after)
{
    Buffer text = {.arena = arena};
    EACH (const char *const, line, *lines)
        buffer_format(&text, "%s%s%s", before, *line, after);
    return buffer_text(&text).start;
}

static void skip_red_zone(Arena *arena, Revision *revision)
{
    const Target *target = revision->target;
    const char *text = revision->original->template.text.start;
    TemplateLines entering = {0};
    TemplateLines leaving = {0};
    target->isa->dialect->enter(arena, target, &(Guard){.uses_stack = true}, &entering);
    target->isa->dialect->leave(arena, target, &(Guard){.uses_stack = true}, &leaving);
    const char *last_break = strrchr(text, '\n');
    const char *line_end = !last_break || strstr(text, "\n\t") ? "\n\t" : "\n";
    bool is_ended = last_break && !last_break[strspn(last_break, "\n\t ")];
    revision->opening = join_lines(arena, &entering, "", line_end);
    revision->closing =
        join_lines(arena, &leaving, is_ended ? "" : line_end, is_ended ? line_end : "");
}

void template_revise(Arena *arena, Revision *revision, const Repair *repair)
{
    Text text = revision->original->template.text;
    if (revision->original->kind != STATEMENT_BASIC)
        revision->template = template_renumber(arena, revision, text);
    else if (revision->statement.kind != STATEMENT_BASIC)
        escape(arena, revision);
    Map labels = {0};
    EACH (const Change, change, *repair) {
        if (change->kind == REMEDY_LOCAL_LABEL) {
            *map_slot(arena, &labels, text_of(change->name)) = revision;
            PUSH(arena, &revision->labels, change->name);
        } else if (change->kind == REMEDY_RED_ZONE) {
            skip_red_zone(arena, revision);
        }
    }
    if (labels.count)
        make_local(arena, revision, &labels);
    edits_sort(arena, &revision->template);
    Buffer whole = {.arena = arena};
    buffer_add(&whole, text_of(revision->opening ? revision->opening : ""));
    buffer_add(&whole, edits_apply(arena, text, &revision->template));
    buffer_add(&whole, text_of(revision->closing ? revision->closing : ""));
    revision->statement.template.text = buffer_text(&whole);
}
