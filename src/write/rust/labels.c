/* Rust wants a template's labels to be numbers with some digit above 1. This renames the others
 * where the text alone shows that to be safe: nothing outside can see them, and no macro can put
 * their names together. */
#include "base/map.h"
#include "write/rust/writer.h"

#include <ctype.h>

enum {
    BASE = 10
};

typedef struct Label {
    const char *definition; /* the last */
    unsigned definition_count;
    bool is_used;
    bool must_stay;
    unsigned number;
} Label;

typedef struct TemplateWord {
    Text text;
    bool is_definition;
    bool is_mnemonic;
    bool is_exposed; /* as the operand of a directive about symbols, or with a relocation suffix */
} TemplateWord;

typedef ARRAY(TemplateWord) TemplateWords;

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.';
}

static bool is_made_of(Text text, const char *characters)
{
    return text.length && strspn(text.start, characters) >= text.length;
}

static bool is_number(Text text)
{
    return is_made_of(text, "0123456789");
}

/* An operand in braces is part of the word that it touches. */
static const char *word_end(const char *at)
{
    for (const char *start = at;; at++) {
        if (at[0] == '{' && at[1] != '{' && strchr(at, '}'))
            at = strchr(at, '}');
        else if (!is_word_character(*at) && (*at != '$' || at == start))
            return at;
    }
}

static const char *after_string(const char *at)
{
    for (at++; *at && *at != '"' && *at != '\n'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at == '"');
}

static TemplateWords words_of(Arena *arena, const char *text)
{
    static const char exposing[] = ".globl .global .weak .type .size .hidden .protected .set .equ "
                                   ".thumb_func .ifdef .ifndef .ifc .ifnc .def .local";
    TemplateWords words = {0};
    bool is_first = true;
    bool is_exposed = false;
    for (const char *at = text; *at;) {
        const char *end = word_end(at);
        if (end == at) {
            is_first |= *at == '\n' || *at == ';';
            is_exposed &= !is_first;
            at = *at == '"' ? after_string(at) : at + 1 + (*at == '{' && at[1] == '{');
            continue;
        }
        TemplateWord word = {.text = text_between(at, end),
                             .is_exposed = is_exposed || *end == '@'};
        word.is_exposed |= at > text && at[-1] == '%';
        word.is_definition = is_first && end[strspn(end, " \t")] == ':';
        word.is_mnemonic = is_first && !word.is_definition;
        is_exposed |= word.is_mnemonic && text_is_among(word.text, exposing);
        is_first = word.is_definition;
        PUSH(arena, &words, word);
        at = end;
    }
    return words;
}

unsigned rust_highest_label(const char *text, unsigned last)
{
    for (const char *at = text; *at; at++) {
        unsigned number = 0;
        for (; isdigit((unsigned char)*at); at++)
            number = number * BASE + (unsigned)(*at - '0');
        bool is_label = at[strspn(at, " \t")] == ':' ||
                        ((*at == 'f' || *at == 'b') && !is_word_character(at[1]));
        if (is_label && number > last && number < INT32_MAX / 2)
            last = number;
        if (!*at)
            break;
    }
    return last;
}

unsigned rust_next_label(unsigned last)
{
    do
        last++;
    while (last % BASE < 2);
    return last;
}

/* The label that a word defines or refers to, or NULL. */
static Label *label_of(const Map *labels, const TemplateWord *word)
{
    Text name = word->text;
    if (word->is_mnemonic || (is_number(name) && !word->is_definition))
        return NULL;
    Text stem = {name.start, name.length - 1};
    if (is_number(stem) && strchr("fb", name.start[stem.length]))
        name = stem;
    return map_find(labels, name);
}

/* False if no label can be renamed. */
static bool find_labels(RustWriter *writer, const TemplateWords *words, Map *labels)
{
    const Isa *isa = writer->target->isa;
    bool is_plain = true;
    EACH (const TemplateWord, word, *words) {
        Register reg;
        is_plain &= !text_is_any_case(word->text, ".macro");
        if (!word->is_definition || (is_number(word->text) && !is_made_of(word->text, "01")))
            continue;
        void **slot = map_slot(writer->arena, labels, word->text);
        Label *label = *slot = *slot ? *slot : NEW(writer->arena, Label);
        label->definition = word->text.start;
        label->definition_count++;
        label->must_stay |= isa->find_register(word->text, &reg);
        is_plain &= !memchr(word->text.start, '{', word->text.length);
    }
    EACH (const TemplateWord, word, *words) {
        Label *label = label_of(labels, word);
        if (label) {
            label->is_used |= !word->is_definition;
            label->must_stay |= word->is_exposed;
        }
    }
    return is_plain;
}

static bool may_rename(const Label *label)
{
    bool is_local = isdigit((unsigned char)*label->definition);
    return !label->must_stay && (is_local || (label->is_used && label->definition_count == 1));
}

/* rustc looks for labels after every semicolon, even in a string. */
static bool may_seem_to_have_label(const char *text)
{
    const char *quote = strchr(text, '"');
    const char *semicolon = quote ? strchr(quote, ';') : NULL;
    return semicolon && strchr(semicolon, ':');
}

const char *rust_rename_labels(RustWriter *writer, const char *text, unsigned last)
{
    TemplateWords words = words_of(writer->arena, text);
    Map labels = {0};
    bool is_plain = find_labels(writer, &words, &labels) && !strchr(text, '\\') &&
                    writer->lowered->kind == LOWERED_STATEMENT;
    writer->keeps_labels |= may_seem_to_have_label(text);
    Buffer result = {.arena = writer->arena};
    const char *copied = text;
    EACH (const TemplateWord, word, words) {
        Label *label = label_of(&labels, word);
        if (!label)
            continue;
        if (!is_plain || !may_rename(label)) {
            writer->keeps_labels = true;
            continue;
        }
        if (!label->number)
            label->number = last = rust_next_label(last);
        const char *name = word->text.start;
        buffer_add(&result, text_between(copied, name));
        buffer_format(&result, "%u", label->number);
        copied = name + word->text.length;
        if (!word->is_definition && isdigit((unsigned char)*name))
            copied--;
        else if (!word->is_definition)
            buffer_add_char(&result, name < label->definition ? 'f' : 'b');
    }
    buffer_add(&result, text_of(copied));
    return buffer_text(&result).start;
}
