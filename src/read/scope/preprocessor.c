/* Obeys the directives of a file and of the headers that can be found. */
#include "read/scope/preprocessor.h"

#include "base/file.h"
#include "c/directives.h"

#include <sys/stat.h>

enum {
    HEADER_SIZE_LIMIT = 1 << 24,
    DEEPEST_INCLUDE = 64,
};

const char c_packing_token[] = "#pragma pack";

typedef enum GroupState {
    GROUP_TAKEN,
    GROUP_WAITING, /* a later group of its conditional may be taken */
    GROUP_OVER,
} GroupState;

typedef struct Reader {
    Preprocessor *preprocessor;
    const char *path;
    unsigned depth; /* of includes */
    CLexer lexer;
    ARRAY(GroupState) groups;
    CTokens pending; /* since the last directive */
    size_t next_mark;
} Reader;

static void read_passage(Preprocessor *preprocessor, const Passage *passage, const char *path,
                         unsigned depth);

static bool is_skipping(const Reader *reader)
{
    return reader->groups.count && reader->groups.items[reader->groups.count - 1] != GROUP_TAKEN;
}

static GroupState test_group(Reader *reader, CDirective directive, CTokens line)
{
    bool holds = directive == C_ELSE;
    if (directive == C_IF || directive == C_ELIF)
        holds = holds_now(reader->preprocessor, line);
    else if (directive != C_ELSE && line.count)
        holds = is_macro(reader->preprocessor, line.items[0].text) ==
                (directive == C_IFDEF || directive == C_ELIFDEF);
    return holds ? GROUP_TAKEN : GROUP_WAITING;
}

static bool obey_conditional(Reader *reader, CDirective directive, CTokens line)
{
    if (opens_conditional(directive)) {
        GroupState state = is_skipping(reader) ? GROUP_OVER : test_group(reader, directive, line);
        PUSH(reader->preprocessor->arena, &reader->groups, state);
        return true;
    }
    if (!ends_branch(directive) || !reader->groups.count)
        return false;
    GroupState *group = &reader->groups.items[reader->groups.count - 1];
    if (directive == C_ENDIF)
        reader->groups.count--;
    else
        *group = *group == GROUP_WAITING ? test_group(reader, directive, line) : GROUP_OVER;
    return true;
}

/* Each header is read once, however it is spelled. False if there is none at `path`. */
static bool include_path(const Reader *reader, const char *path)
{
    Preprocessor *preprocessor = reader->preprocessor;
    Arena *arena = preprocessor->arena;
    CFile *file = preprocessor->file;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    Text identity =
        text_of(format_text(arena, "%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino));
    const Passage *passage = map_find(file->headers, identity);
    Text text;
    const char *reason = passage ? NULL : file_read_text(arena, path, HEADER_SIZE_LIMIT, &text);
    if (!passage && !reason)
        reason = text_line_end_problem(text);
    if (reason)
        preprocessor->unread = format_text(arena, " (cannot read '%s': %s)", path, reason);
    else if (!passage)
        passage = sources_add(file->sources, path, text);
    *map_slot(arena, file->headers, identity) = (void *)passage;
    if (passage && !map_find(&preprocessor->included, identity)) {
        *map_slot(arena, &preprocessor->included, identity) = (void *)passage;
        read_passage(preprocessor, passage, path, reader->depth + 1);
    }
    return true;
}

static void include(const Reader *reader, CTokens line)
{
    Arena *arena = reader->preprocessor->arena;
    if (!line.count || reader->depth == DEEPEST_INCLUDE || !strchr("\"<", *line.items->text.start))
        return;
    const char *start = line.items->text.start + 1;
    const char *name = text_copy(arena, (Text){start, strcspn(start, "\">\n")});
    const char *slash = *name == '/' ? NULL : strrchr(reader->path, '/');
    Text beside = {reader->path, slash ? (size_t)(slash + 1 - reader->path) : 0};
    if (line.items->kind == C_STRING &&
        include_path(reader, format_text(arena, "%.*s%s", TEXT_ARGUMENTS(beside), name)))
        return;
    EACH (const char *, directory, reader->preprocessor->file->settings->directories)
        if (include_path(reader, format_text(arena, "%s/%s", *directory, name)))
            return;
}

static void flush(Reader *reader)
{
    expand_macros(reader->preprocessor, reader->pending, &reader->preprocessor->tokens);
    reader->pending.count = 0;
}

static void obey_directive(Reader *reader, const CToken *hash)
{
    Preprocessor *preprocessor = reader->preprocessor;
    flush(reader);
    CTokens line = c_lexer_rest_of_line(&reader->lexer);
    if (!line.count)
        return;
    CExcerpt excerpt = {.span = {hash->span.begin, line.items[line.count - 1].span.end}};
    CDirective directive = c_directive_named(line.items[0].text);
    line = (CTokens){.items = line.items + 1, .count = line.count - 1};
    if (!reader->depth)
        preprocessor->now = excerpt.span.begin;
    if (obey_conditional(reader, directive, line) || is_skipping(reader) || !line.count)
        return;
    if (directive == C_DEFINE || directive == C_UNDEF) {
        define_macro(preprocessor, line, directive == C_DEFINE);
        PUSH(preprocessor->arena, &excerpt.names, line.items[0].text);
    } else if (directive == C_INCLUDE) {
        include(reader, line);
    } else {
        /* It changes layouts, so from here on none is known. */
        if (directive == C_PRAGMA && text_is(line.items[0].text, "pack"))
            PUSH(preprocessor->arena, &preprocessor->tokens,
                 (CToken){text_of(c_packing_token), .span = excerpt.span, .kind = C_NAME});
        return;
    }
    if (!reader->depth)
        PUSH(preprocessor->arena, &preprocessor->excerpts, excerpt);
}

/* Passes over a construct of the file's that starts here, and notes that it is compiled. */
static bool skip_construct(Reader *reader, Location here)
{
    const InlayFile *file = reader->preprocessor->file->inlay;
    const Mark *mark = NULL;
    while (!mark && reader->next_mark < file->marks.count &&
           file->marks.items[reader->next_mark].span.begin <= here) {
        mark = &file->marks.items[reader->next_mark++];
        mark = mark->construct && mark->span.begin == here ? mark : NULL;
    }
    if (!mark)
        return false;
    reader->preprocessor->is_reached[mark - file->marks.items] = !is_skipping(reader);
    reader->lexer.offset = mark->span.end - reader->lexer.start;
    return true;
}

static void read_passage(Preprocessor *preprocessor, const Passage *passage, const char *path,
                         unsigned depth)
{
    Reader reader = {preprocessor, path, depth,
                     .lexer = c_lexer_of_file(preprocessor->arena, passage->text, passage->start)};
    MacroExpander *expander = &preprocessor->tracer->expander;
    if (expander->budget)
        expander->budget += passage->text.length;
    for (CToken token; (token = c_lexer_next(&reader.lexer)).kind != C_END;) {
        if (token.starts_line && token_is(&token, "#"))
            obey_directive(&reader, &token);
        else if ((depth || !skip_construct(&reader, token.span.begin)) && !is_skipping(&reader))
            PUSH(preprocessor->arena, &reader.pending, token);
    }
    flush(&reader);
}

static CTokens first_line(const Sources *sources, const Passage *passage)
{
    CLexer lexer = c_lexer_at(sources->arena, sources, passage->start);
    return c_lexer_rest_of_line(&lexer);
}

static CTokens tokens_of(Sources *sources, const char *string)
{
    Buffer text = {.arena = sources->arena};
    buffer_add(&text, text_of(string));
    const Passage *passage = sources_add(sources, "<command line>", buffer_text(&text));
    if (!passage)
        return (CTokens){0};
    return first_line(sources, passage);
}

static void predefine(Preprocessor *preprocessor, Sources *sources, Text definition)
{
    bool has_value = memchr(definition.start, '=', definition.length) != NULL;
    Text name = text_split(&definition, '=');
    const char *line = format_text(sources->arena, "%.*s %.*s", TEXT_ARGUMENTS(name),
                                   TEXT_ARGUMENTS(has_value ? definition : text_of("1")));
    define_macro(preprocessor, tokens_of(sources, line), true);
}

void preprocess(CFile *file, const Target *target, Preprocessor *preprocessor)
{
    Arena *arena = file->sources->arena;
    *preprocessor = (Preprocessor){arena, file, target, .tracer = start_macros(arena),
                                   .is_reached = NEW_ARRAY(arena, bool, file->inlay->marks.count)};
    for (Text rest = text_of(usual_macros(arena, target)); rest.length;)
        predefine(preprocessor, file->sources, text_split(&rest, ' '));
    EACH (const char *, definition, file->settings->definitions)
        predefine(preprocessor, file->sources, text_of(*definition));
    read_passage(preprocessor, file->passage, file->path, 0);
}

CTokens preprocess_text(Preprocessor *preprocessor, const Passage *text, Location at)
{
    CTokens expanded = {0};
    preprocessor->now = at;
    expand_macros(preprocessor, first_line(preprocessor->file->sources, text), &expanded);
    return expanded;
}

bool holds_in_build(Sources *sources, const CSettings *settings, const char *condition)
{
    Preprocessor preprocessor = {sources->arena, .tracer = start_macros(sources->arena)};
    EACH (const char *, definition, settings->definitions)
        predefine(&preprocessor, sources, text_of(*definition));
    return holds_now(&preprocessor, tokens_of(sources, condition));
}
