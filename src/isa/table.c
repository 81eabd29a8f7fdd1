/* Look-ups in a compiled table that are not on the assembler's fast path. */
#include "isa/table.h"

#include "base/search.h"
#include "base/spelling.h"

enum {
    LONGEST_NAME = 32
};

int table_probe(const Table *table, const Names *names, Text token)
{
    uint64_t head = name_word(token.start, token.length);
    for (size_t at = name_bucket(token, names->multiplier, names->bits); names->buckets[at]; at++) {
        int index = names->buckets[at] - 1;
        const Name *name = &names->names[index];
        if (name->head == head &&
            (token.length < NAME_WORD_SIZE || text_is_any_case(token, table->text + name->text)))
            return index;
    }
    return NO_NAME;
}

/* As table_find_token, for any text. */
static int find_name(const Table *table, const Names *names, Text name)
{
    char padded[LONGEST_NAME] = {0};
    if (!name.length || name.length > sizeof padded)
        return NO_NAME;
    memcpy(padded, name.start, name.length);
    int index = table_find_token(table, names, (Text){padded, name.length});
    /* Folding case is only exact for the characters of a token. */
    return index != NO_NAME && text_is_any_case(name, table->text + names->names[index].text)
               ? index
               : NO_NAME;
}

bool table_find_register(const Table *table, Text name, Register *reg)
{
    int index = find_name(table, &table->register_names, name);
    if (index != NO_NAME)
        *reg = table->registers[index];
    return index != NO_NAME;
}

bool table_take_register(const Table *table, Scanner *scanner, Register *reg)
{
    Text name = scanner_peek_name(scanner);
    if (!name.length)
        return false;
    Location at = scanner_location(scanner, name.start);
    int index = table_find_token(table, &table->register_names, name);
    const RegisterAlias *alias =
        index == NO_NAME ? symbols_register_alias(scanner->symbols, name) : NULL;
    if (alias) {
        index = table_find_token(table, &table->register_names, alias->name);
        at = alias->at;
    }
    if (index == NO_NAME)
        return false;
    *reg = table->registers[index];
    reg->at = at;
    scanner_advance_to(scanner, name.start + name.length);
    return true;
}

/* The first of those with the key, or where it would be. */
static size_t find_key(const KeyedIndex *entries, size_t count, uint32_t key)
{
    size_t first;
    COUNT_WHILE(first, count, entries[first].key < key);
    return first;
}

const char *table_register_name(const Table *table, Register reg)
{
    const KeyedIndex *entries = table->by_number;
    size_t count = table->register_names.count;
    for (size_t i = find_key(entries, count, reg.number); i < count && entries[i].key == reg.number;
         i++) {
        Register known = table->registers[entries[i].index];
        if (known.file == reg.file && known.offset == reg.offset && known.size == reg.size)
            return table->text + table->register_names.names[entries[i].index].text;
    }
    return NULL;
}

const char *table_keyword_name(const Table *table, Keyword keyword)
{
    for (size_t i = 0; i < table->keyword_names.count; i++)
        if (table->keywords[i].value == keyword.value && table->keywords[i].group == keyword.group)
            return table->text + table->keyword_names.names[i].text;
    return NULL;
}

unsigned table_find_feature(const Table *table, Text name)
{
    for (unsigned feature = 1; feature < table->feature_count; feature++)
        if (text_is_any_case(name, table->text + table->features[feature]))
            return feature;
    return 0;
}

size_t table_forms_with_key(const Table *table, uint32_t key, const KeyedIndex **first)
{
    size_t low = find_key(table->by_key, table->form_count, key);
    size_t end = low;
    while (end < table->form_count && table->by_key[end].key == key)
        end++;
    *first = table->by_key + low;
    return end - low;
}

const char *table_suggest(Arena *arena, const Table *table, const Names *names, Text written)
{
    Suggestion suggestion = {.written = written};
    for (size_t i = 0; i < names->count; i++)
        suggestion_offer(&suggestion, table->text + names->names[i].text);
    return suggestion_phrase(arena, &suggestion);
}

static void describe_operands(const Table *table, const Form *form, bool reversed, Buffer *text)
{
    if (!form->operand_count)
        buffer_add(text, text_of("no operands"));
    for (size_t i = 0; i < form->operand_count; i++) {
        size_t position = reversed ? form->operand_count - 1 - i : i;
        const char *type = table->text + table->slots[form->operands + position].text;
        buffer_format(text, "%s%s", i ? ", " : "", type);
    }
}

void form_list_add(FormList *list, const Table *table, const Form *form, bool reversed)
{
    enum {
        MOST_FORMS_LISTED = 16
    };
    Buffer operands = {.arena = list->text.arena};
    describe_operands(table, form, reversed, &operands);
    Text text = buffer_text(&operands);
    size_t count = list->seen.count;
    if (count > MOST_FORMS_LISTED || map_find(&list->seen, text))
        return;
    *map_slot(list->text.arena, &list->seen, text) = list;
    buffer_format(&list->text, "%s%s", count ? "; " : "",
                  count < MOST_FORMS_LISTED ? text.start : "and more");
}
