/* Turns a row into forms: one for each size that it lists, with and without the operands that may
 * be left out. */
#include "tablegen.h"

#include "base/words.h"

#include <ctype.h>

typedef enum Column {
    COLUMN_OPERANDS,
    COLUMN_ENCODING,
    COLUMN_IMPLICIT,
    COLUMN_FLAGS,
    COLUMN_MEANING,
    COLUMN_COUNT,
} Column;

enum {
    WORD_DEPTH_LIMIT = 16
};

/* One form while it is being read. */
typedef struct Draft {
    Compiler *compiler;
    Row row;
    Map renames; /* from a general type to the Text of the one that it stands for here */
    unsigned optional_slots;
    Pattern pattern;
} Draft;

static const struct {
    const char *word;
    unsigned traits;
    Flow flow;
    Cancellation cancellation;
} meanings[] = {
    {"fence", .traits = TRAIT_FENCE},
    {"masks_interrupts", .traits = TRAIT_MASKS_INTERRUPTS},
    {"varying", .traits = TRAIT_VARYING},
    {"side_effect", .traits = TRAIT_SIDE_EFFECT},
    {"may_trap", .traits = TRAIT_MAY_TRAP},
    {"float", .traits = TRAIT_FLOAT_ENVIRONMENT},
    {"privileged", .traits = TRAIT_PRIVILEGED},
    {"depends_on_values", .traits = TRAIT_DEPENDS_ON_VALUES},
    {"empties_stack", .traits = TRAIT_EMPTIES_STACK},
    {"distinct", .traits = TRAIT_DISTINCT_REGISTERS},
    {"switches_bank", .traits = TRAIT_SWITCHES_BANK},
    {"orders_memory", .traits = TRAIT_ORDERS_MEMORY},
    {"may_keep", .traits = TRAIT_MAY_KEEP_RESULT},
    {"per_processor", .traits = TRAIT_PER_PROCESSOR},
    {"zero_if_written", .traits = TRAIT_ZERO_IF_WRITTEN},
    {"jump", .flow = FLOW_JUMP},
    {"branch", .flow = FLOW_BRANCH},
    {"call", .flow = FLOW_CALL},
    {"return", .flow = FLOW_RETURN},
    {"system_call", .flow = FLOW_SYSTEM_CALL},
    {"stop", .flow = FLOW_STOP},
    {"cancels", .cancellation = CANCELS_INPUTS},
    {"cancels=0", .cancellation = CANCELS_TO_ZERO},
    {"cancels=-1", .cancellation = CANCELS_TO_ONES},
};

static bool add_feature(Draft *draft, unsigned feature)
{
    uint8_t *features = draft->row.form.features;
    size_t i = 0;
    while (i < MAX_FORM_FEATURES && features[i] && features[i] != feature)
        i++;
    if (i == MAX_FORM_FEATURES || feature >= MAX_FEATURES)
        return mistake(draft->compiler, "too many features");
    features[i] = (uint8_t)feature;
    return true;
}

static bool apply_setting(Draft *draft, Text value)
{
    Compiler *compiler = draft->compiler;
    Form *form = &draft->row.form;
    Text key = text_split(&value, '=');
    const Field *field = find_field(&compiler->form_layout, key);
    if (field)
        return set_field(compiler, field, value, &form->encoding);
    if (key.length == 1 && draft->pattern.length && value.length &&
        isdigit((unsigned char)value.start[0]))
        return fix_letter(compiler, &draft->pattern, (char)(key.start[0] & INT8_MAX), value);
    if (text_is(key, "needs"))
        return add_feature(draft, vocabulary_add(compiler->arena, &compiler->features, value));
    if (text_is(key, "pushes"))
        return read_byte(compiler, value, &form->pushes);
    if (text_is(key, "pops"))
        return read_byte(compiler, value, &form->pops);
    if (!map_find(&compiler->types, value) &&
        vocabulary_find(&compiler->register_names, value) == NO_NAME)
        return mistake(compiler, "unknown field '%.*s'", TEXT_ARGUMENTS(key));
    *map_slot(compiler->arena, &draft->renames, key) =
        arena_copy(compiler->arena, &value, 1, sizeof value);
    return true;
}

static bool apply_meaning(Form *form, Text word)
{
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        if (text_is(word, meanings[i].word)) {
            form->traits |= meanings[i].traits;
            form->flow = meanings[i].flow ? meanings[i].flow : form->flow;
            if (meanings[i].cancellation)
                form->cancellation = meanings[i].cancellation;
            return true;
        }
    }
    return false;
}

static bool apply_plain_word(Draft *draft, Text word)
{
    Compiler *compiler = draft->compiler;
    Form *form = &draft->row.form;
    if (apply_meaning(form, word))
        return true;
    if (text_is(word, "pseudo")) {
        form->is_pseudo = true;
        return true;
    }
    if (has_character(word, '='))
        return apply_setting(draft, word);
    if (compiler->literal && word.length > 2 && word.start[0] == '0' && word.start[1] == 'x')
        return set_field(compiler, compiler->literal, word, &form->encoding);
    const Field *field = find_field(&compiler->form_layout, word);
    if (field && field->bits == 1)
        return set_field(compiler, field, text_of("1"), &form->encoding);
    unsigned operation;
    if (!look_up(compiler, &compiler->operations, "word", text_split(&word, '.'), &operation))
        return false;
    form->operation = (uint8_t)operation;
    return !word.length || read_byte(compiler, word, &form->element);
}

/* A word with commas is a list of sizes, of which `size` stands in for the one being made. */
static bool apply_words(Draft *draft, Text words, Text size, unsigned depth)
{
    if (depth > WORD_DEPTH_LIMIT)
        return mistake(draft->compiler, "a word is defined in terms of itself");
    for (Text word = take_word(&words); word.length; word = take_word(&words)) {
        word = has_character(word, ',') ? size : word;
        const Text *definition = map_find(&draft->compiler->words, word);
        if (!(definition ? apply_words(draft, *definition, size, depth + 1)
                         : apply_plain_word(draft, word)))
            return false;
    }
    return true;
}

static bool read_access(Compiler *compiler, Text letters, uint8_t *access)
{
    Text rest = letters;
    if (text_strip_prefix(&rest, "c"))
        *access = ACCESS_READ | ACCESS_CONTROL;
    else if (text_strip_prefix(&rest, "r"))
        *access = ACCESS_READ | (text_strip_prefix(&rest, "?") ? ACCESS_OPTIONAL_READ : 0);
    if (text_strip_prefix(&rest, "w"))
        *access |= ACCESS_WRITE | (text_strip_prefix(&rest, "?") ? ACCESS_OPTIONAL_WRITE : 0);
    return !rest.length || mistake(compiler, "unknown access '%.*s'", TEXT_ARGUMENTS(letters));
}

bool set_slot_register(const Compiler *compiler, Text name, Slot *slot)
{
    int index = vocabulary_find(&compiler->register_names, name);
    if (index == NO_NAME)
        return false;
    Register reg = compiler->registers.items[index];
    slot->file = reg.file;
    slot->number = reg.number;
    slot->offset = reg.offset;
    slot->width = reg.size;
    slot->count = 1;
    return true;
}

/* The first type of a union gives the register, and the later ones all else. */
static bool add_type(Compiler *compiler, Text name, Slot *slot)
{
    const Slot *declared = map_find(&compiler->types, name);
    Slot type = declared ? *declared : (Slot){0};
    if (!declared) {
        if (!set_slot_register(compiler, name, &type))
            return mistake(compiler, "unknown operand type '%.*s'", TEXT_ARGUMENTS(name));
        int class = vocabulary_find(&compiler->classes, name);
        type.classes = class == NO_NAME ? 0 : BIT(class);
    }
    if (!slot->classes) {
        *slot = type;
        return true;
    }
    slot->classes |= type.classes;
    slot->element |= type.element;
    if (type.takes_memory) {
        slot->takes_memory = true;
        slot->size = type.size;
        slot->place = type.place;
    }
    return true;
}

static Text shown_name(const Compiler *compiler, Text type)
{
    EACH (const Description, description, compiler->descriptions)
        if (word_matches(type, description->patterns))
            return description->text;
    return type;
}

static bool read_types(Draft *draft, Text names, Slot *slot)
{
    Compiler *compiler = draft->compiler;
    Buffer spelling = {.arena = compiler->arena};
    do {
        Text name = text_split(&names, '/');
        const Text *renamed = map_find(&draft->renames, name);
        name = renamed ? *renamed : name;
        if (!add_type(compiler, name, slot))
            return false;
        Text shown = shown_name(compiler, name);
        buffer_format(&spelling, "%.*s%s", TEXT_ARGUMENTS(shown), names.length ? "/" : "");
    } while (names.length);
    slot->text = intern(compiler, buffer_text(&spelling));
    return true;
}

/* `COUNT]` or `FIRST..END]` */
static bool read_lanes(Compiler *compiler, Text text, Slot *slot)
{
    Text end = text_split(&text, ']');
    if (has_character(end, '.')) {
        if (!read_byte(compiler, text_split(&end, '.'), &slot->first_lane))
            return false;
        text_strip_prefix(&end, ".");
    }
    uint8_t last;
    if (!read_byte(compiler, end, &last))
        return false;
    slot->lane_count = last - slot->first_lane;
    return (!text.length && slot->first_lane < last && last <= slot->width) ||
           mistake(compiler, "these lanes are not in the register");
}

static bool read_operand(Draft *draft, Text access, bool is_implicit)
{
    Compiler *compiler = draft->compiler;
    Form *form = &draft->row.form;
    if (form->slot_count == MAX_SLOTS || (!is_implicit && form->slot_count == MAX_OPERANDS))
        return mistake(compiler, "too many operands");
    if (access.start[0] == '(' && access.start[access.length - 1] == ')') {
        access = (Text){access.start + 1, access.length - 2};
        draft->optional_slots |= BIT(form->slot_count);
    }
    Text place = text_split(&access, ':');
    Text lanes = text_split(&place, '@');
    Text types = text_split(&lanes, '[');
    Slot *slot = &draft->row.slots[form->slot_count++];
    if (!read_types(draft, types, slot) || (lanes.length && !read_lanes(compiler, lanes, slot)))
        return false;
    unsigned number = slot->place;
    if (draft->pattern.length
            ? !take_fields(compiler, &draft->pattern, place, slot)
            : place.length && !look_up(compiler, &compiler->places, "place", place, &number))
        return false;
    slot->place = (uint8_t)number;
    slot->is_implicit = is_implicit;
    if (!is_implicit && !slot->classes)
        return mistake(compiler, "'%.*s' can only be implicit", TEXT_ARGUMENTS(types));
    return read_access(compiler, access, &slot->access);
}

static bool read_operands(Draft *draft, Text column, bool is_implicit)
{
    for (Text word = take_word(&column); word.length; word = take_word(&column))
        if (!read_operand(draft, word, is_implicit))
            return false;
    return true;
}

static bool read_flags(Compiler *compiler, Text column, Form *form)
{
    for (Text word = take_word(&column); word.length; word = take_word(&column)) {
        Text letters = text_split(&word, ':');
        uint16_t flags = 0;
        uint8_t access = 0;
        for (size_t i = 0; i < letters.length; i++) {
            unsigned flag;
            if (!look_up(compiler, &compiler->flags, "flag", (Text){letters.start + i, 1}, &flag))
                return false;
            flags |= BIT(flag);
        }
        if (!read_access(compiler, word, &access))
            return false;
        if (!access)
            return mistake(compiler, "flags need an access");
        if (access & ACCESS_READ)
            *(access & ACCESS_OPTIONAL_READ ? &form->flags_optionally_read : &form->flags_read) |=
                flags;
        if (access & ACCESS_WRITE)
            *(access & ACCESS_OPTIONAL_WRITE ? &form->flags_optionally_written
                                             : &form->flags_written) |= flags;
    }
    return true;
}

static bool add_forms(Compiler *compiler, unsigned mnemonic, const Text *columns, Text size)
{
    Draft draft = {.compiler = compiler, .row.form.mnemonic = (uint16_t)mnemonic};
    Text encoding = columns[COLUMN_ENCODING];
    if (!take_pattern(compiler, &encoding, &draft.pattern) ||
        !add_feature(&draft, compiler->extension) || !apply_words(&draft, encoding, size, 0) ||
        !apply_words(&draft, columns[COLUMN_MEANING], size, 0) ||
        !read_operands(&draft, columns[COLUMN_OPERANDS], false) ||
        !read_operands(&draft, columns[COLUMN_IMPLICIT], true) ||
        !read_flags(compiler, columns[COLUMN_FLAGS], &draft.row.form) ||
        !finish_pattern(compiler, &draft.pattern, &draft.row.form))
        return false;
    Rows *rows = &compiler->rows.items[mnemonic];
    PUSH(compiler->arena, rows, draft.row);
    if (draft.optional_slots) {
        EACH_BIT (position, draft.optional_slots)
            draft.row.slots[position].is_implicit = true;
        PUSH(compiler->arena, rows, draft.row);
    }
    return true;
}

bool read_row(Compiler *compiler, Text line)
{
    Text columns[COLUMN_COUNT];
    size_t bars = 0;
    for (size_t i = 0; i < line.length; i++)
        bars += line.start[i] == '|';
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        columns[i] = text_split(&line, '|');
    Text name = take_word(&columns[COLUMN_OPERANDS]);
    if (bars != COLUMN_COUNT - 1 || !name.length)
        return mistake(compiler, "a row is: mnemonic operands | encoding | implicit operands | "
                                 "flags | meaning");
    unsigned mnemonic = vocabulary_add(compiler->arena, &compiler->mnemonics, name);
    if (mnemonic == compiler->rows.count)
        PUSH(compiler->arena, &compiler->rows, (Rows){0});

    Text sizes = text_of("");
    Text encoding = columns[COLUMN_ENCODING];
    for (Text word = take_word(&encoding); word.length; word = take_word(&encoding)) {
        const Text *definition = map_find(&compiler->words, word);
        for (Text rest = definition ? *definition : (Text){0}; rest.length;) {
            Text part = take_word(&rest);
            word = has_character(part, ',') ? part : word;
        }
        if (has_character(word, ',') && sizes.length)
            return mistake(compiler, "a row has at most one list of sizes");
        sizes = has_character(word, ',') ? word : sizes;
    }
    do {
        if (!add_forms(compiler, mnemonic, columns, text_split(&sizes, ',')))
            return false;
    } while (sizes.length);
    return true;
}

size_t explicit_slots(const Row *row, Slot *slots)
{
    size_t count = 0;
    for (size_t i = 0; i < row->form.slot_count; i++)
        if (!row->slots[i].is_implicit)
            slots[count++] = row->slots[i];
    return count;
}
