/* Reads a table's files line by line. A line with a bar in it is a row; any other is a declaration,
 * named by its first word. */
#include "tablegen.h"

#include <ctype.h>

enum {
    WORD_BITS = 64,
    ALIAS_BITS = 32,
    FLAG_LIMIT = 16,
};

static bool add_names(Compiler *compiler, Vocabulary *vocabulary, Text names, size_t limit)
{
    for (Text name = take_word(&names); name.length; name = take_word(&names)) {
        if (vocabulary_find(vocabulary, name) != NO_NAME)
            return mistake(compiler, "'%.*s' is declared twice", TEXT_ARGUMENTS(name));
        if (vocabulary_add(compiler->arena, vocabulary, name) >= limit)
            return mistake(compiler, "there is room for only %zu of these", limit);
    }
    return true;
}

static bool add_field(Compiler *compiler, Layout *layout, unsigned room, Text rest)
{
    Field *field = NEW(compiler->arena, Field);
    uint64_t bits;
    field->name = take_word(&rest);
    if (!read_number(compiler, take_word(&rest), room - layout->bits, &bits))
        return false;
    field->shift = layout->bits;
    field->bits = (unsigned)bits;
    layout->bits += field->bits;
    PUSH(compiler->arena, &layout->fields, field);
    return add_names(compiler, &field->values, rest, low_bits(field->bits) + 1);
}

static bool name_field(Compiler *compiler, Text name, const Field **field)
{
    *field = find_field(&compiler->form_layout, name);
    return *field || mistake(compiler, "unknown field '%.*s'", TEXT_ARGUMENTS(name));
}

static bool declare_key(Compiler *compiler, Text rest)
{
    for (Text name = take_word(&rest); name.length; name = take_word(&rest)) {
        const Field *field;
        if (!name_field(compiler, name, &field))
            return false;
        PUSH(compiler->arena, &compiler->key, field);
    }
    return true;
}

static bool define(Compiler *compiler, Map *map, Text name, const void *value, size_t size)
{
    void **slot = map_slot(compiler->arena, map, name);
    if (*slot)
        return mistake(compiler, "'%.*s' is declared twice", TEXT_ARGUMENTS(name));
    *slot = arena_copy(compiler->arena, value, 1, size);
    return true;
}

static bool declare_sifted(Compiler *compiler, Text rest)
{
    for (Text name = take_word(&rest); name.length; name = take_word(&rest)) {
        const Field *field;
        if (!name_field(compiler, name, &field))
            return false;
        uint64_t last_value = low_bits(field->bits);
        if (last_value >= MAX_SIFTED_VALUES - compiler->sifted_values)
            return mistake(compiler, "there is room for only %d values", MAX_SIFTED_VALUES);
        compiler->sifted_values += last_value + 1;
        PUSH(compiler->arena, &compiler->sifted, field);
    }
    return true;
}

static bool declare_word(Compiler *compiler, Text rest)
{
    Text name = take_word(&rest);
    return define(compiler, &compiler->words, name, &rest, sizeof rest);
}

/* `xmm0..31` stands for 32 names, and `counter3..31h` for 29. */
static bool add_run(Compiler *compiler, Vocabulary *vocabulary, Text run)
{
    Text stem = text_split(&run, '.');
    Text first = {stem.start + stem.length, 0};
    for (; stem.length && isdigit((unsigned char)first.start[-1]); stem.length--)
        first = (Text){first.start - 1, first.length + 1};
    if (!first.length || !text_strip_prefix(&run, "."))
        return mistake(compiler, "a run of names is written NAME0..LAST");
    Text last = {run.start, 0};
    while (last.length < run.length && isdigit((unsigned char)run.start[last.length]))
        last.length++;
    Text suffix = text_after(run, last.length);
    uint8_t from = 0;
    uint8_t to = 0;
    bool is_added = read_byte(compiler, first, &from) && read_byte(compiler, last, &to);
    for (unsigned i = from; is_added && i <= to; i++) {
        const char *name = format_text(compiler->arena, "%.*s%u%.*s", TEXT_ARGUMENTS(stem), i,
                                       TEXT_ARGUMENTS(suffix));
        is_added = add_names(compiler, vocabulary, text_of(name), UINT16_MAX);
    }
    return is_added;
}

static bool add_names_and_runs(Compiler *compiler, Vocabulary *vocabulary, Text names)
{
    bool is_added = true;
    for (Text name = take_word(&names); is_added && name.length; name = take_word(&names))
        is_added = has_character(name, '.') ? add_run(compiler, vocabulary, name)
                                            : add_names(compiler, vocabulary, name, UINT16_MAX);
    return is_added;
}

static bool declare_registers(Compiler *compiler, Text rest)
{
    Register next = {.file = vocabulary_add(compiler->arena, &compiler->files, take_word(&rest))};
    bool is_added = read_byte(compiler, take_word(&rest), &next.size) &&
                    read_byte(compiler, take_word(&rest), &next.offset) &&
                    read_byte(compiler, take_word(&rest), &next.number) &&
                    add_names_and_runs(compiler, &compiler->register_names, rest);
    for (; compiler->registers.count < compiler->register_names.names.count; next.number++)
        PUSH(compiler->arena, &compiler->registers, next);
    return is_added;
}

static bool declare_keywords(Compiler *compiler, Text rest)
{
    unsigned group = vocabulary_add(compiler->arena, &compiler->keyword_groups, take_word(&rest));
    uint64_t next = 0;
    bool is_added = read_number(compiler, take_word(&rest), UINT32_MAX, &next) &&
                    add_names_and_runs(compiler, &compiler->keyword_names, rest);
    for (; compiler->keywords.count < compiler->keyword_names.names.count; next++)
        PUSH(compiler->arena, &compiler->keywords, (Keyword){(uint32_t)next, (uint8_t)group});
    return is_added;
}

/* Each name is a class, or else a type that stands for its classes. */
static bool read_classes(Compiler *compiler, Text names, uint64_t *classes)
{
    while (names.length) {
        Text name = text_split(&names, '+');
        const Slot *type = map_find(&compiler->types, name);
        unsigned class;
        if (type && vocabulary_find(&compiler->classes, name) == NO_NAME)
            *classes |= type->classes;
        else if (look_up(compiler, &compiler->classes, "class", name, &class))
            *classes |= BIT(class);
        else
            return false;
    }
    return true;
}

static bool declare_shapes(Compiler *compiler, Text rest)
{
    for (Text names = take_word(&rest); names.length; names = take_word(&rest)) {
        uint64_t classes = 0;
        if (!read_classes(compiler, names, &classes))
            return false;
        if (compiler->shapes.count == MAX_SHAPES - 1)
            return mistake(compiler, "there is room for only %d of these", MAX_SHAPES - 1);
        /* An operand that is absent has every class, and must have any shape. */
        if (classes & BIT(WORD_BITS - 1))
            return mistake(compiler, "the last of %d classes can have no shape", WORD_BITS);
        PUSH(compiler->arena, &compiler->shapes, classes);
    }
    return true;
}

static bool read_property(Compiler *compiler, Text property, Slot *slot)
{
    Text key = text_split(&property, '=');
    unsigned number = 0;
    if (text_is(key, "accepts"))
        return read_classes(compiler, property, &slot->classes);
    if (text_is(key, "count"))
        return read_byte(compiler, property, &slot->count);
    if (text_is(key, "width"))
        return read_byte(compiler, property, &slot->width);
    if (text_is(key, "element"))
        return read_byte(compiler, property, &slot->element);
    if (text_is(key, "at")) {
        bool is_known = look_up(compiler, &compiler->places, "place", property, &number);
        slot->place = (uint8_t)number;
        return is_known;
    }
    if (text_is(key, "codec")) {
        slot->codec = (uint8_t)vocabulary_add(compiler->arena, &compiler->codecs, property);
        return true;
    }
    if (text_is(key, "argument")) {
        bool is_negative = text_strip_prefix(&property, "-");
        uint64_t magnitude = 0;
        bool is_read = read_number(compiler, property, INT16_MAX, &magnitude);
        slot->argument = (int16_t)(is_negative ? 0 - magnitude : magnitude);
        return is_read;
    }
    if (text_is(key, "like"))
        return set_slot_register(compiler, property, slot) ||
               mistake(compiler, "unknown register '%.*s'", TEXT_ARGUMENTS(property));
    if (!text_is(key, "memory") && !text_is(key, "bytes"))
        return mistake(compiler, "a type has no property '%.*s'", TEXT_ARGUMENTS(key));
    uint64_t size;
    bool is_read = read_number(compiler, property, UINT16_MAX, &size);
    slot->size = (uint16_t)size;
    slot->takes_memory = text_is(key, "memory");
    return is_read;
}

static bool declare_type(Compiler *compiler, Text rest)
{
    Text name = take_word(&rest);
    Slot type = {0};
    for (Text property = take_word(&rest); property.length; property = take_word(&rest))
        if (!read_property(compiler, property, &type))
            return false;
    return define(compiler, &compiler->types, name, &type, sizeof type);
}

static bool declare_description(Compiler *compiler, Text rest)
{
    Buffer patterns = {.arena = compiler->arena};
    Buffer text = {.arena = compiler->arena};
    for (Text word = take_word(&rest); word.length && !text_is(word, "as"); word = take_word(&rest))
        buffer_format(&patterns, "%.*s ", TEXT_ARGUMENTS(word));
    for (Text word = take_word(&rest); word.length; word = take_word(&rest))
        buffer_format(&text, "%s%.*s", text.bytes.count ? " " : "", TEXT_ARGUMENTS(word));
    if (!patterns.bytes.count || !text.bytes.count)
        return mistake(compiler, "expected 'show TYPES... as TEXT'");
    PUSH(compiler->arena, &compiler->descriptions,
         (Description){buffer_text(&patterns).start, buffer_text(&text)});
    return true;
}

static bool declare_alias(Compiler *compiler, Text rest)
{
    Text name = take_word(&rest);
    unsigned mnemonic;
    uint64_t fields = 0;
    if (!look_up(compiler, &compiler->mnemonics, "mnemonic", take_word(&rest), &mnemonic))
        return false;
    for (Text setting = take_word(&rest); setting.length; setting = take_word(&rest)) {
        Text key = text_split(&setting, '=');
        const Field *field = find_field(&compiler->alias_layout, key);
        if (!field)
            return mistake(compiler, "unknown alias field '%.*s'", TEXT_ARGUMENTS(key));
        if (!set_field(compiler, field, setting, &fields))
            return false;
    }
    PUSH(compiler->arena, &compiler->aliases, (Spelling){(uint32_t)fields, (uint16_t)mnemonic});
    return add_names(compiler, &compiler->alias_names, name, UINT16_MAX);
}

static bool include_files(Compiler *compiler, Text names)
{
    if (compiler->is_included)
        return mistake(compiler, "only the first file may include others");
    const char *path = compiler->path;
    const char *slash = strrchr(path, '/');
    Text folder = text_between(path, slash ? slash + 1 : path);
    unsigned line = compiler->line;
    for (Text name = take_word(&names); name.length; name = take_word(&names)) {
        compiler->is_included = true;
        bool is_read =
            read_table_file(compiler, format_text(compiler->arena, "%.*s%.*s.txt",
                                                  TEXT_ARGUMENTS(folder), TEXT_ARGUMENTS(name)));
        compiler->is_included = false;
        compiler->path = path;
        compiler->line = line;
        compiler->extension = 0;
        if (!is_read)
            mistake(compiler, "cannot read '%.*s.txt'", TEXT_ARGUMENTS(name));
    }
    return true;
}

static bool declare_names(Compiler *compiler, Text keyword, Text rest)
{
    if (text_is(keyword, "classes"))
        return add_names(compiler, &compiler->classes, rest, WORD_BITS);
    if (text_is(keyword, "places"))
        return add_names(compiler, &compiler->places, rest, UINT8_MAX);
    if (text_is(keyword, "operations"))
        return add_names(compiler, &compiler->operations, rest, UINT8_MAX);
    if (text_is(keyword, "features"))
        return add_names(compiler, &compiler->features, rest, MAX_FEATURES);
    if (text_is(keyword, "flags"))
        return add_names(compiler, &compiler->flags, rest, FLAG_LIMIT);
    if (text_is(keyword, "modifiers")) {
        compiler->modifiers = take_word(&rest);
        return compiler->modifiers.length <= MAX_MODIFIER_FIELDS ||
               mistake(compiler, "there is room for only %d of these", MAX_MODIFIER_FIELDS);
    }
    if (text_is(keyword, "name"))
        compiler->name = take_word(&rest);
    else if (text_is(keyword, "header"))
        compiler->header = take_word(&rest);
    else if (text_is(keyword, "extension"))
        compiler->extension =
            vocabulary_add(compiler->arena, &compiler->features, take_word(&rest));
    else
        return mistake(compiler, "'%.*s' is no declaration, and a row has bars between its columns",
                       TEXT_ARGUMENTS(keyword));
    return true;
}

static bool read_declaration(Compiler *compiler, Text rest)
{
    static const struct {
        const char *keyword;
        bool (*read)(Compiler *compiler, Text rest);
    } readers[] = {
        {"key", declare_key},
        {"word", declare_word},
        {"registers", declare_registers},
        {"type", declare_type},
        {"alias", declare_alias},
        {"include", include_files},
        {"keywords", declare_keywords},
        {"shapes", declare_shapes},
        {"sift", declare_sifted},
        {"show", declare_description},
    };
    Text keyword = take_word(&rest);
    if (!keyword.length)
        return true;
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (text_is(keyword, readers[i].keyword))
            return readers[i].read(compiler, rest);
    if (text_is(keyword, "field"))
        return add_field(compiler, &compiler->form_layout, WORD_BITS, rest);
    if (text_is(keyword, "alias_field"))
        return add_field(compiler, &compiler->alias_layout, ALIAS_BITS, rest);
    if (text_is(keyword, "literal"))
        return name_field(compiler, take_word(&rest), &compiler->literal);
    if (text_is(keyword, "rivalry"))
        return name_field(compiler, take_word(&rest), &compiler->rivalry);
    return declare_names(compiler, keyword, rest);
}

bool read_table_file(Compiler *compiler, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    Buffer contents = {.arena = compiler->arena};
    char block[BUFSIZ];
    while (!feof(file) && !ferror(file))
        buffer_add(&contents, (Text){block, fread(block, 1, sizeof block, file)});
    bool is_read = !ferror(file);
    fclose(file);
    compiler->path = path;
    compiler->line = 0;
    for (Text rest = buffer_text(&contents); is_read && rest.length;) {
        Text line = text_split(&rest, '\n');
        line = text_split(&line, '#');
        compiler->line++;
        if (has_character(line, '|'))
            read_row(compiler, line);
        else
            read_declaration(compiler, line);
    }
    return is_read;
}
