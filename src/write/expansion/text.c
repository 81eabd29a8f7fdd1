/* Writes an expanded file: the user's text, with each construct replaced by its branches.
 *
 * Where directives can stand, the branches are an #if ladder, and #line keeps the compiler's idea
 * of each line the user's. In a macro or its arguments, each branch is the argument of a selector
 * macro, and the construct keeps its number of lines. */
#include "write/expansion/writer.h"

#include "base/c_string.h"
#include "base/search.h"
#include "c/lexer.h"

#include <stdlib.h>

enum {
    WIDEST_PADDING = 400, /* beyond it, columns are not kept, so that output stays linear */
};

/* From `start` on, the compiler takes lines to be `shift` further on, and in `file`. */
typedef struct Numbering {
    Location start;
    uint32_t shift;
    Text file;
} Numbering;

typedef struct Writer {
    Arena *arena;
    const Sources *sources;
    Plan *plan;
    const char *newline;
    ARRAY(Numbering) numberings;
    size_t next_mark;
    size_t next_insertion;
    bool is_flat; /* what is copied goes on one line */
    Derivation out;
} Writer;

static void write_range(Writer *writer, Span span);

static uint32_t line_of(const Writer *writer, Location location)
{
    return sources_file_place(writer->sources, (Span){location, location}, NULL).line;
}

static void copy_flat(Writer *writer, Span span)
{
    const Passage *joined =
        join_spliced_lines(&writer->plan->expansion->sources,
                           &(Passage){sources_text(writer->sources, span), .start = span.begin});
    if (!joined)
        return;
    for (Lexer lexer = lexer_start(writer->sources, joined); lexer.next.kind != LEXEME_END;) {
        Lexeme lexeme = lexer_take(&lexer);
        Span from = lexer_span(&lexer, lexeme.text);
        if (lexeme.kind != LEXEME_NEWLINE)
            derivation_add_spelled(&writer->out, lexeme.text, from);
        if (lexeme.kind == LEXEME_NEWLINE || lexeme_end(lexeme) != lexer.next.text.start)
            derivation_substitute(&writer->out, text_of(" "), from);
    }
}

/* With what is to be inserted there, each thing once. */
static void copy(Writer *writer, Location begin, Location end)
{
    const Plan *plan = writer->plan;
    if (writer->is_flat) {
        copy_flat(writer, (Span){begin, end});
        return;
    }
    while (writer->next_insertion < plan->insertions.count &&
           plan->insertions.items[writer->next_insertion].at <= end) {
        const Insertion *insertion = &plan->insertions.items[writer->next_insertion++];
        if (insertion->at <= begin)
            continue;
        derivation_copy(&writer->out, sources_text(writer->sources, (Span){begin, insertion->at}),
                        begin);
        begin = insertion->at;
        derivation_substitute(&writer->out, text_of(insertion->text), (Span){begin - 1, begin});
    }
    derivation_copy(&writer->out, sources_text(writer->sources, (Span){begin, end}), begin);
}

/* Adds text that the user did not write, with the file's own line endings. */
static void add(Writer *writer, Location origin, const char *text)
{
    Span from = {origin, origin + 1};
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        derivation_substitute(&writer->out, text_between(text, end), from);
        derivation_substitute(&writer->out, text_of(writer->newline), from);
    }
    derivation_substitute(&writer->out, text_of(text), from);
}

static void add_line_directive(Writer *writer, Location location)
{
    size_t begun;
    COUNT_WHILE(begun, writer->numberings.count, writer->numberings.items[begun].start <= location);
    const Numbering *numbering = &writer->numberings.items[begun - 1];
    uint32_t line = line_of(writer, location) + numbering->shift;
    add(writer, location, "#line ");
    buffer_add_number(&writer->out.buffer, line);
    if (numbering->file.length)
        buffer_add_char(&writer->out.buffer, ' ');
    buffer_add(&writer->out.buffer, numbering->file);
    add(writer, location, "\n");
}

/* Blanks that reach the column of `location`, or at most that of its line's first token. */
static const char *padding(const Writer *writer, Location location, bool stops_at_token)
{
    Text line;
    size_t width =
        sources_file_place(writer->sources, (Span){location, location}, &line).column - 1;
    if (stops_at_token || width > WIDEST_PADDING)
        width = strspn(line.start, " \t");
    char *blanks = text_copy(writer->arena, (Text){line.start, width});
    for (size_t i = 0; i < width; i++)
        blanks[i] = blanks[i] == '\t' ? '\t' : ' ';
    return blanks;
}

static bool has_only_blanks_after(const Writer *writer, Location location)
{
    const char *at = writer->plan->passage->text.start + (location - writer->plan->passage->start);
    at += strspn(at, " \t\r");
    return *at == '\n' || !*at;
}

/* Each branch has its own copy of a statement, so the marks in it are visited again. */
static void write_statement(Writer *writer, Span span)
{
    size_t next_mark = writer->next_mark;
    write_range(writer, span);
    writer->next_mark = next_mark;
}

static void write_code_lines(Writer *writer, const Branch *branch, const char *indent)
{
    uint32_t next_line = 0;
    EACH (const CodeLine, line, branch->code) {
        Location origin = line->origin ? line->origin : branch->arm->span.begin;
        uint32_t wanted = line_of(writer, origin);
        if (line->origin && wanted != next_line)
            add_line_directive(writer, origin);
        next_line = line->origin ? wanted + 1 : next_line + (next_line != 0);
        if (line->statement.begin) {
            add(writer, origin, padding(writer, origin, false));
            write_statement(writer, line->statement);
            add(writer, origin, "\n");
            next_line = 0;
            continue;
        }
        add(writer, origin, indent);
        for (unsigned depth = line->depth; depth; depth--)
            add(writer, origin, "    ");
        add(writer, origin, line->text);
        add(writer, origin, "\n");
    }
}

static void write_rung(Writer *writer, const Construct *construct, const Branch *branch)
{
    Location origin = branch->arm ? branch->arm->span.begin : construct->span.begin;
    if (!branch->arm) {
        add_line_directive(writer, origin);
        add(writer, origin,
            format_text(writer->arena, "#error \"%s\"\n", no_branch_message(construct)));
        return;
    }
    write_code_lines(writer, branch, padding(writer, construct->span.begin, true));
    if (branch->arm->kind == ARM_C) {
        Span code = branch->arm->code;
        add_line_directive(writer, code.begin);
        add(writer, origin, padding(writer, code.begin, false));
        write_range(writer, code);
        add(writer, origin, "\n");
    }
}

/* The braces keep a compiler from finding the indentation misleading. */
static void write_ladder(Writer *writer, const Construct *construct, const Branches *branches)
{
    Location origin = construct->span.begin;
    add(writer, origin, construct->head ? "\n" : "{\n");
    EACH (const Branch, branch, *branches) {
        if (branch->condition)
            add(writer, origin,
                format_text(writer->arena, "#%s %s\n", branch == branches->items ? "if" : "elif",
                            branch->condition));
        else if (branches->count > 1)
            add(writer, origin, "#else\n");
        write_rung(writer, construct, branch);
    }
    Location last = construct->end - 1;
    add(writer, last, branches->count > 1 ? "#endif\n" : "");
    add_line_directive(writer, last);
    add(writer, last, padding(writer, last, has_only_blanks_after(writer, construct->end)));
    add(writer, last, construct->head ? "" : "}");
}

/* Where a construct that must keep its number of lines has got to. */
typedef struct Cursor {
    const char *line_end;
    uint32_t line;
    uint32_t limit; /* no code goes further down than this line */
} Cursor;

static void advance_to(Writer *writer, Cursor *cursor, Location location)
{
    uint32_t line = line_of(writer, location);
    if (writer->is_flat || line <= cursor->line || line > cursor->limit) {
        add(writer, location, " ");
        return;
    }
    for (; cursor->line < line; cursor->line++)
        add(writer, location, cursor->line_end);
    add(writer, location, padding(writer, location, true));
}

static void write_selected(Writer *writer, Cursor *cursor, const Branch *branch)
{
    EACH (const CodeLine, line, branch->code) {
        Location origin = line->origin ? line->origin : branch->arm->span.begin;
        advance_to(writer, cursor, origin);
        add(writer, origin, line->text);
        bool was_flat = writer->is_flat;
        writer->is_flat = true;
        if (line->statement.begin)
            write_statement(writer, line->statement);
        writer->is_flat = was_flat;
    }
    if (branch->arm && branch->arm->kind == ARM_C) {
        Span code = branch->arm->code;
        advance_to(writer, cursor, code.begin);
        write_range(writer, code);
        cursor->line = line_of(writer, code.end - 1);
    }
}

static void write_selectors(Writer *writer, const Construct *construct, const Branches *branches)
{
    Location origin = construct->span.begin;
    Cursor cursor = {construct->in_macro ? " \\\n" : "\n", line_of(writer, origin), 0};
    add(writer, origin, construct->head ? "" : "{");
    EACH (const Branch, branch, *branches) {
        const Arm *arm = branch->arm;
        bool is_last = !arm || arm == &construct->arms.items[construct->arms.count - 1];
        cursor.limit = line_of(writer, is_last ? construct->end - 1 : arm[1].span.begin);
        Location heading = arm ? arm->span.begin : origin;
        advance_to(writer, &cursor, heading);
        if (branches->count > 1)
            add(writer, origin,
                format_text(writer->arena, "%s(",
                            define_selector(&writer->plan->definitions, branches, branch)));
        write_selected(writer, &cursor, branch);
        add(writer, origin, branches->count > 1 ? ")" : "");
    }
    cursor.limit = line_of(writer, construct->end - 1);
    advance_to(writer, &cursor, construct->end - 1);
    add(writer, construct->end - 1, construct->head ? "" : "}");
}

static void write_mark(Writer *writer, const Mark *mark, const Branches *branches)
{
    Location begin = mark->span.begin;
    const Construct *construct = mark->construct;
    if (mark->kind == MARK_PRAGMA || (mark->kind == MARK_CONSTRUCT && is_settings(construct)))
        for (uint32_t line = line_of(writer, begin); line < line_of(writer, mark->span.end); line++)
            add(writer, begin, "\n");
    else if (mark->kind == MARK_CONSTRUCT && (construct->in_macro || construct->in_arguments))
        write_selectors(writer, construct, branches);
    else if (mark->kind == MARK_CONSTRUCT)
        write_ladder(writer, construct, branches);
    else if (mark->kind == MARK_GROUP_END)
        add_line_directive(writer, begin);
}

/* Ranges come in the file's order. Marks in a C arm that was dropped are passed over. */
static void write_range(Writer *writer, Span span)
{
    Location copied = span.begin;
    while (writer->next_mark < writer->plan->file.marks.count) {
        const Mark *mark = &writer->plan->file.marks.items[writer->next_mark];
        if (mark->span.begin >= span.end)
            break;
        const Branches *branches = &writer->plan->branches[writer->next_mark++];
        if (mark->span.begin < copied)
            continue;
        copy(writer, copied, mark->span.begin);
        write_mark(writer, mark, branches);
        copied = mark->span.end;
    }
    copy(writer, copied, span.end);
}

static void find_numberings(Writer *writer)
{
    Buffer name = {.arena = writer->arena};
    if (!writer->plan->options->omits_file_name)
        buffer_add_c_string(&name, text_of(writer->plan->passage->name));
    Numbering numbering = {.file = buffer_text(&name)};
    PUSH(writer->arena, &writer->numberings, numbering);
    EACH (const Mark, mark, writer->plan->file.marks) {
        if (mark->kind != MARK_LINE)
            continue;
        numbering.start = mark->span.begin;
        numbering.shift = mark->line - line_of(writer, mark->span.begin);
        numbering.file = mark->file.start ? mark->file : numbering.file;
        PUSH(writer->arena, &writer->numberings, numbering);
    }
}

static int compare_insertions(const void *left, const void *right)
{
    const Insertion *a = left;
    const Insertion *b = right;
    return (a->at > b->at) - (a->at < b->at);
}

const Passage *write_expanded_file(Plan *plan)
{
    Sources *sources = &plan->expansion->sources;
    const Passage *passage = plan->passage;
    Text text = passage->text;
    const char *newline = memchr(text.start, '\n', text.length);
    bool has_returns = newline && newline > text.start && newline[-1] == '\r';
    Writer writer = {.arena = plan->arena,
                     .sources = sources,
                     .plan = plan,
                     .newline = has_returns ? "\r\n" : "\n",
                     .out = derivation_start(sources)};
    Span whole = span_within(passage, text_after_byte_order_mark(text));
    find_numberings(&writer);
    if (plan->insertions.count)
        qsort(plan->insertions.items, plan->insertions.count, sizeof(Insertion),
              compare_insertions);
    write_range(&writer, whole);

    /* Only now is it known which macros go first. */
    Derivation rest = writer.out;
    writer.out = derivation_start(sources);
    gnu_write_prelude(&plan->prelude, &plan->definitions.text);
    copy(&writer, passage->start, whole.begin);
    add(&writer, whole.begin, "/* Written by inlay from the file that #line names. */\n");
    add(&writer, whole.begin, buffer_text(&plan->definitions.text).start);
    add_line_directive(&writer, whole.begin);
    EACH (Piece, piece, rest.pieces)
        piece->offset += (uint32_t)writer.out.buffer.bytes.count;
    APPEND(writer.arena, &writer.out.pieces, rest.pieces);
    buffer_add(&writer.out.buffer, buffer_text(&rest.buffer));
    return sources_add_derived(sources, &writer.out, (Span){0});
}
