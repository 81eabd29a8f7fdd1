/* Reads a file's allowances line by line, without preprocessing it. An allowance in a branch of
 * #if or in a macro may serve another build, so the file is cut into stretches at those directives,
 * and one in such a stretch counts as unused only if a statement there was checked. */
#include "cli/allowances.h"

#include "base/bits.h"
#include "base/file.h"
#include "base/spelling.h"

#include <ctype.h>

typedef struct AllowingComment {
    FilePlace place;
    Rule rule;
} AllowingComment;

typedef struct LineFacts {
    uint64_t allowed; /* sets of rules */
    uint64_t used;
    size_t stretch;
    bool covers_next; /* it has no code of its own for an allowance to speak of */
} LineFacts;

typedef struct CommentedFile {
    ARRAY(AllowingComment) allowances;
    ARRAY(LineFacts) lines;  /* from line 1; none if the file has no allowance */
    ARRAY(bool) is_compiled; /* for each stretch */
    unsigned depth;          /* of #if, while reading */
    bool is_in_macro;
} CommentedFile;

Rule find_rule(Arena *arena, Text name, const char **complaint)
{
    Suggestion suggestion = {.written = name};
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        if (text_is(name, rule_name(rule)))
            return rule;
        suggestion_offer(&suggestion, rule_name(rule));
    }
    *complaint = format_text(arena, "unknown rule '%.*s'%s", TEXT_ARGUMENTS(name),
                             suggestion_phrase(arena, &suggestion));
    return RULE_COUNT;
}

static Text trimmed(Text text)
{
    while (text.length && isspace((unsigned char)*text.start))
        text = text_after(text, 1);
    while (text.length && isspace((unsigned char)text.start[text.length - 1]))
        text.length--;
    return text;
}

/* Takes a word, and the blanks before it, off the front if it is there. */
static bool take(Text *text, const char *word)
{
    *text = trimmed(*text);
    return text_strip_prefix(text, word);
}

/* A semicolon starts a comment in an MSVC block. In C, no `inlay: allow(` would follow one. */
static bool take_comment_start(Text *text)
{
    return text_strip_prefix(text, "//") || text_strip_prefix(text, "/*") ||
           text_strip_prefix(text, ";");
}

/* Skips to what follows the next `inlay:` that opens a comment, outside any literal. */
static bool find_marker(Text *rest)
{
    char quote = 0;
    while (rest->length) {
        if (!quote && take_comment_start(rest)) {
            if (take(rest, "inlay:"))
                return true;
            continue;
        }
        char c = *rest->start;
        if (c == quote)
            quote = 0;
        else if (!quote && (c == '"' || c == '\''))
            quote = c;
        *rest = text_after(*rest, c == '\\' && rest->length > 1 ? 2 : 1);
    }
    return false;
}

static FilePlace place_within(FilePlace place, Text line, Text part)
{
    place.column = (uint32_t)(part.start - line.start) + 1;
    place.length = (uint32_t)part.length;
    return place;
}

static void read_comments(Report *report, CommentedFile *file, FilePlace place, Text line)
{
    for (Text rest = line; find_marker(&rest);) {
        if (!take(&rest, "allow"))
            continue;
        if (!take(&rest, "(") || !memchr(rest.start, ')', rest.length) || *rest.start == ')') {
            report_add_warning(report, place_within(place, line, rest),
                               "an allowance is written 'inlay: allow(RULE)'");
            return;
        }
        for (Text names = text_split(&rest, ')'); names.length;) {
            Text name = trimmed(text_split(&names, ','));
            const char *complaint = NULL;
            AllowingComment allowance = {place_within(place, line, name),
                                         find_rule(report->arena, name, &complaint)};
            if (complaint) {
                report_add_warning(report, allowance.place, complaint);
                continue;
            }
            PUSH(report->arena, &file->allowances, allowance);
            file->lines.items[place.line - 1].allowed |= BIT(allowance.rule);
        }
    }
}

static void add_line(Arena *arena, CommentedFile *file, Text line)
{
    Text rest = trimmed(line);
    bool is_comment = take_comment_start(&rest);
    bool is_directive = !is_comment && take(&rest, "#");
    bool is_continued = rest.length && rest.start[rest.length - 1] == '\\';
    bool opens_macro = is_directive && take(&rest, "define");
    bool opens = is_directive && !opens_macro && take(&rest, "if");
    bool closes = is_directive && !opens_macro && take(&rest, "endif") && file->depth;
    file->depth = file->depth + opens - closes;
    file->is_in_macro |= opens_macro;
    if (is_directive)
        PUSH(arena, &file->is_compiled, !file->depth && !file->is_in_macro);
    PUSH(arena, &file->lines,
         (LineFacts){.stretch = file->is_compiled.count - 1,
                     .covers_next = is_comment || (opens_macro && is_continued)});
    if (file->is_in_macro && !is_continued) {
        file->is_in_macro = false;
        PUSH(arena, &file->is_compiled, !file->depth);
    }
}

static CommentedFile *commented_file(Allowances *allowances, const char *name)
{
    Arena *arena = allowances->report->arena;
    CommentedFile *file = map_find(&allowances->by_file, text_of(name));
    if (file)
        return file;
    file = NEW(arena, CommentedFile);
    FilePlace place = {.file = text_copy(arena, text_of(name))};
    *map_slot(arena, &allowances->by_file, text_of(place.file)) = file;
    PUSH(arena, &allowances->files, file);
    Text text;
    if (file_read(arena, name, SOURCES_SIZE_LIMIT, &text))
        return file;
    const char *problem = text_line_end_problem(text);
    if (problem)
        report_add_warning(allowances->report, place, problem);
    if (problem || !strstr(text.start, "inlay:"))
        return file;
    text = text_after_byte_order_mark(text);
    PUSH(arena, &file->is_compiled, true);
    while (text.length) {
        Text line = text_split(&text, '\n');
        place.line++;
        add_line(arena, file, line);
        read_comments(allowances->report, file, place, line);
    }
    return file;
}

static LineFacts *facts_of(const CommentedFile *file, uint32_t line)
{
    return line && line <= file->lines.count ? &file->lines.items[line - 1] : NULL;
}

void allowances_note_statement(Allowances *allowances, FilePlace place)
{
    if (!place.file)
        return;
    CommentedFile *file = commented_file(allowances, place.file);
    const LineFacts *facts = facts_of(file, place.line);
    if (facts)
        file->is_compiled.items[facts->stretch] = true;
}

bool allowances_use(Allowances *allowances, FilePlace place, Rule rule)
{
    if (!place.file)
        return false;
    const CommentedFile *file = commented_file(allowances, place.file);
    LineFacts *facts = facts_of(file, place.line);
    if (facts && !(facts->allowed & BIT(rule))) {
        facts = facts_of(file, place.line - 1);
        if (facts && !facts->covers_next)
            return false;
    }
    if (!facts || !(facts->allowed & BIT(rule)))
        return false;
    facts->used |= BIT(rule);
    return true;
}

static bool is_unused(const CommentedFile *file, const AllowingComment *allowance)
{
    size_t index = allowance->place.line - 1;
    const LineFacts *facts = &file->lines.items[index];
    const LineFacts *covered = facts + (facts->covers_next && index + 1 < file->lines.count);
    return !(facts->used & BIT(allowance->rule)) && file->is_compiled.items[covered->stretch];
}

void allowances_report_unused(Allowances *allowances, uint64_t idle)
{
    Report *report = allowances->report;
    EACH (CommentedFile *const, file, allowances->files)
        EACH (const AllowingComment, allowance, (*file)->allowances)
            if (!(idle & BIT(allowance->rule)) && is_unused(*file, allowance))
                report_add_warning(report, allowance->place,
                                   format_text(report->arena,
                                               "unused allowance: there is no %s finding here",
                                               rule_name(allowance->rule)));
}
