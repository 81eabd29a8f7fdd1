/* Writes the header of a built object. It repeats the file's includes, and those of its types and
 * macros that the prototypes and the assertions need. */
#include "write/expansion/build.h"

#include "c/lexer.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct Header {
    Arena *arena;
    const Sources *sources;
    Map wanted; /* every word that it holds */
} Header;

/* Returns the text as it may stand in C++ and before MSVC. */
static Text want_words(Header *header, Text text)
{
    Buffer padded = {.arena = header->arena};
    Buffer result = {.arena = header->arena};
    buffer_add(&padded, text);
    Passage passage = {.text = buffer_text(&padded)};
    Lexer lexer = lexer_start(header->sources, &passage);
    while (lexer.next.kind != LEXEME_END) {
        buffer_add(&result, text_between(lexeme_end(lexer.last), lexer.next.text.start));
        Text word = lexer_take(&lexer).text;
        *map_slot(header->arena, &header->wanted, word) = header;
        buffer_add(&result, text_is_among(word, "restrict __restrict__") ? text_of("__restrict")
                            : text_is(word, "_Bool")                     ? text_of("bool")
                                                                         : word);
    }
    Text portable = buffer_text(&result);
    while (portable.length && isspace((unsigned char)portable.start[portable.length - 1]))
        portable.length--;
    return portable;
}

static bool is_wanted(const Header *header, const CExcerpt *excerpt)
{
    EACH (const Text, name, excerpt->names)
        if (map_find(&header->wanted, *name))
            return true;
    return !excerpt->names.count;
}

static int compare_excerpts(const void *left, const void *right)
{
    const CExcerpt *a = left;
    const CExcerpt *b = right;
    return (a->span.begin > b->span.begin) - (a->span.begin < b->span.begin);
}

/* Most needs point backwards. The second pass finds a tag that is completed after its typedef. */
static void add_excerpts(Header *header, const Preprocessor *preprocessor, Buffer *text)
{
    size_t count = preprocessor->excerpts.count;
    CExcerpt *excerpts = preprocessor->excerpts.items;
    Text *texts = NEW_ARRAY(header->arena, Text, count);
    if (count)
        qsort(excerpts, count, sizeof *excerpts, compare_excerpts);
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = count; i--;)
            if (!texts[i].start && is_wanted(header, &excerpts[i]))
                texts[i] = want_words(header, sources_text(header->sources, excerpts[i].span));
    for (size_t i = 0; i < count; i++)
        if (texts[i].start)
            buffer_format(text, "%.*s\n", TEXT_ARGUMENTS(texts[i]));
}

static const char *guard_name(Arena *arena, const char *path, Text contents)
{
    const char *slash = strrchr(path, '/');
    char *name = format_text(arena, "INLAY_%s_%08X", slash ? slash + 1 : path,
                             (unsigned)text_hash(contents));
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? (char)toupper((unsigned char)*at) : '_';
    return name;
}

Text build_header(const Build *build, const char *path)
{
    static const char never_returns[] = "#if defined(__GNUC__) || defined(__clang__)\n"
                                        "__attribute__((__noreturn__))\n"
                                        "#elif defined(_MSC_VER)\n__declspec(noreturn)\n#endif\n";
    const Preprocessor *preprocessor = &build->scope->preprocessor;
    Arena *arena = preprocessor->arena;
    Header header = {arena, .sources = &build->expansion.sources};
    Assumptions assumptions = {0};
    Buffer body = {.arena = arena};
    Buffer text = {.arena = arena};
    buffer_add(&body, text_of("\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"));
    EACH (const Export, export, build->exports) {
        Text signature = want_words(&header, export->head->signature->text);
        buffer_format(&body, "%s%.*s;\n",
                      export->reading->prototype.signature.never_returns ? never_returns : "",
                      TEXT_ARGUMENTS(signature));
        EACH (const Assumption, assumption, export->reading->assumptions)
            assume(arena, &assumptions, *assumption);
    }
    buffer_format(&body, "\n#ifdef __cplusplus\n}\n#endif\n\n%s", assertion_definition);
    EACH (const Assumption, assumption, assumptions) {
        Text line = want_words(&header, text_of(assertion_text(arena, assumption, false)));
        buffer_format(&body, "%.*s\n", TEXT_ARGUMENTS(line));
    }
    const char *guard = guard_name(arena, path, buffer_text(&body));
    buffer_format(&text,
                  "/* Written by inlay: the functions of an object for %s. */\n"
                  "#ifndef %s\n#define %s\n\n#include <stdbool.h>\n#include <stddef.h>\n",
                  preprocessor->target->triple, guard, guard);
    add_excerpts(&header, preprocessor, &text);
    buffer_format(&text, "%s\n#endif\n", buffer_text(&body).start);
    return buffer_text(&text);
}
