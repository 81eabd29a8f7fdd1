/* Writes the model as C: a header of constants and field readers, and the arrays of a Table. */
#include "tablegen.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct Writer {
    Compiler *compiler;
    FILE *file;
    Map slot_lists; /* from the C text of a list to its index, so that equal lists are shared */
    Buffer slots;
    size_t slot_count;
} Writer;

static const char notice[] = "/* Written by tablegen. Edit the table, not this file. */\n";

/* The C name of a table's word, such as X86_CLASS_R32. */
static const char *constant_name(Compiler *compiler, Text group, Text name)
{
    char *text = format_text(compiler->arena, "%.*s_%.*s%s%.*s", TEXT_ARGUMENTS(compiler->name),
                             TEXT_ARGUMENTS(group), group.length ? "_" : "", TEXT_ARGUMENTS(name));
    for (char *c = text; *c; c++)
        *c = isalnum((unsigned char)*c) ? (char)toupper((unsigned char)*c) : '_';
    return text;
}

static void write_enum(Compiler *compiler, FILE *file, Text group, const Vocabulary *vocabulary)
{
    if (!vocabulary->names.count)
        return;
    fputs("enum {\n", file);
    EACH (Text, name, vocabulary->names)
        fprintf(file, "    %s,\n", constant_name(compiler, group, *name));
    fputs("};\n", file);
}

static void write_layout(Compiler *compiler, FILE *file, const Layout *layout, const char *type,
                         const char *member)
{
    for (size_t i = 0; i < layout->fields.count; i++) {
        const Field *field = layout->fields.items[i];
        write_enum(compiler, file, field->name, &field->values);
        fprintf(file,
                "static inline unsigned %.*s_%.*s(const %s *from)\n"
                "{\n    return from->%s >> %u & 0x%" PRIx64 ";\n}\n",
                TEXT_ARGUMENTS(compiler->name), TEXT_ARGUMENTS(field->name), type, member,
                field->shift, low_bits(field->bits));
    }
}

static void write_field_masks(Compiler *compiler, FILE *file)
{
    EACH (Field *, field, compiler->form_layout.fields)
        fprintf(file, "#define %s UINT64_C(0x%" PRIx64 ")\n",
                constant_name(compiler, text_of("field"), (*field)->name),
                bit_run((*field)->shift, (*field)->bits));
}

static void write_key_function(Compiler *compiler, FILE *file)
{
    fprintf(file, "static inline uint32_t %.*s_key(", TEXT_ARGUMENTS(compiler->name));
    for (size_t i = 0; i < compiler->key.count; i++)
        fprintf(file, "%suint32_t %.*s", i ? ", " : "",
                TEXT_ARGUMENTS(compiler->key.items[i]->name));
    fprintf(file, "%s)\n{\n    uint32_t key = 0;\n", compiler->key.count ? "" : "void");
    for (size_t i = 0; i < compiler->key.count; i++)
        fprintf(file, "    key = key << %u | %.*s;\n", compiler->key.items[i]->bits,
                TEXT_ARGUMENTS(compiler->key.items[i]->name));
    fputs("    return key;\n}\n", file);
}

void write_header(Compiler *compiler, FILE *file)
{
    const char *guard = constant_name(compiler, text_of("table"), text_of("h"));
    fprintf(file, "%s#ifndef %s\n#define %s\n#include \"isa/table.h\"\n#include \"%.*s\"\n", notice,
            guard, guard, TEXT_ARGUMENTS(compiler->header));
    fprintf(file, "extern const Table %.*s_table;\n", TEXT_ARGUMENTS(compiler->name));
    write_enum(compiler, file, text_of("class"), &compiler->classes);
    write_enum(compiler, file, text_of("place"), &compiler->places);
    write_enum(compiler, file, text_of("codec"), &compiler->codecs);
    write_enum(compiler, file, text_of("operation"), &compiler->operations);
    write_enum(compiler, file, text_of("feature"), &compiler->features);
    write_enum(compiler, file, text_of("keywords"), &compiler->keyword_groups);
    write_enum(compiler, file, text_of("mnemonic"), &compiler->mnemonics);
    write_layout(compiler, file, &compiler->form_layout, "Form", "encoding");
    write_layout(compiler, file, &compiler->alias_layout, "Spelling", "fields");
    write_key_function(compiler, file);
    write_field_masks(compiler, file);
    write_sieve_readers(compiler, file);
    fputs("#endif\n", file);
}

const char *file_name(Compiler *compiler, unsigned file)
{
    return file ? constant_name(compiler, text_of(""), compiler->files.names.items[file]) : "0";
}

static size_t add_slot_list(Writer *writer, const Slot *slots, size_t count)
{
    Compiler *compiler = writer->compiler;
    Buffer list = {.arena = compiler->arena};
    for (const Slot *slot = slots; slot < slots + count; slot++)
        buffer_format(&list,
                      "{0x%" PRIx64 ",%u,%u,%u,%u,%u,%u,%u,%s,%u,%u,%u,%u,%u,%u,"
                      "%u,%d,{%u,%u,%u,%u},{%u,%u,%u,%u}},\n",
                      slot->classes, slot->text, slot->size, slot->element, slot->place,
                      slot->access, slot->is_implicit, slot->takes_memory,
                      file_name(compiler, slot->file), slot->number, slot->offset, slot->width,
                      slot->count, slot->first_lane, slot->lane_count, slot->codec, slot->argument,
                      slot->fields[0], slot->fields[1], slot->fields[2], slot->fields[3],
                      count_bits(slot->fields[0]), count_bits(slot->fields[1]),
                      count_bits(slot->fields[2]), count_bits(slot->fields[3]));
    void **index = map_slot(compiler->arena, &writer->slot_lists, buffer_text(&list));
    if (!*index) {
        *index = arena_copy(compiler->arena, &writer->slot_count, 1, sizeof writer->slot_count);
        buffer_add(&writer->slots, buffer_text(&list));
        writer->slot_count += count;
    }
    return *(size_t *)*index;
}

/* Text that does not give the size of its memory operand could mean either. */
static bool are_rivals(const Field *rivalry, const Row *a, const Row *b)
{
    Slot first[MAX_SLOTS];
    Slot second[MAX_SLOTS];
    size_t count = explicit_slots(a, first);
    if (count != explicit_slots(b, second))
        return false;
    bool differ =
        rivalry && field_value(rivalry, a->form.encoding) != field_value(rivalry, b->form.encoding);
    for (size_t i = 0; i < count; i++) {
        bool both_memory = first[i].takes_memory && second[i].takes_memory;
        bool both_constant =
            !first[i].takes_memory && !second[i].takes_memory && !first[i].file && !second[i].file;
        if (!both_memory && !both_constant && !(first[i].classes & second[i].classes))
            return false;
        differ |= both_memory && first[i].size != second[i].size;
    }
    return differ;
}

static void write_form(Writer *writer, const Row *row, const Rows *siblings)
{
    const Form *form = &row->form;
    Slot operands[MAX_SLOTS];
    size_t operand_count = explicit_slots(row, operands);
    size_t first_operand = add_slot_list(writer, operands, operand_count);
    size_t first_slot = add_slot_list(writer, row->slots, form->slot_count);
    unsigned written = 0;
    for (size_t i = 0; i < operand_count; i++)
        written |= operands[i].access & ACCESS_WRITE ? 1U << i : 0;
    bool has_rival = false;
    EACH (Row, sibling, *siblings)
        has_rival |= are_rivals(writer->compiler->rivalry, row, sibling);
    fprintf(writer->file,
            "{0x%" PRIx64 ",{0x%" PRIx64 ",0x%" PRIx64 ",0x%" PRIx64 "},"
            "%u,%zu,%zu,%u,%u,%u,%u,%u,%zu,%u,{%u,%u,%u},%u,%u,%u,%u,%u,%u,%u,"
            "%u,%u,%u,%u,%u,{%u,%u}},\n",
            form->encoding, operand_count > 0 ? operands[0].classes : UINT64_MAX,
            operand_count > 1 ? operands[1].classes : UINT64_MAX,
            operand_count > 2 ? operands[2].classes : UINT64_MAX, form->mnemonic, first_operand,
            first_slot, form->traits, form->flags_read, form->flags_written,
            form->flags_optionally_read, form->flags_optionally_written, operand_count,
            form->slot_count, form->features[0], form->features[1], form->features[2], form->flow,
            form->operation, form->element, form->cancellation, form->pushes, form->pops, written,
            has_rival, form->is_pseudo, form->pattern_size, form->pattern, form->pattern_mask,
            form->modifier_fields[0], form->modifier_fields[1]);
}

static int compare_keys(const void *left, const void *right)
{
    const KeyedIndex *a = left;
    const KeyedIndex *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->index - b->index;
}

static void write_index(FILE *file, const char *name, KeyedIndex *entries, size_t count)
{
    if (count)
        qsort(entries, count, sizeof *entries, compare_keys);
    fprintf(file, "static const KeyedIndex %s[] = {\n", name);
    for (size_t i = 0; i < count; i++)
        fprintf(file, "{%" PRIu32 ",%u},\n", entries[i].key, entries[i].index);
    fputs("};\n", file);
}

static uint32_t key_of(const Compiler *compiler, const Form *form)
{
    uint64_t key = 0;
    for (size_t i = 0; i < compiler->key.count; i++) {
        const Field *field = compiler->key.items[i];
        key = key << field->bits | field_value(field, form->encoding);
    }
    return (uint32_t)key;
}

static size_t write_forms(Writer *writer)
{
    Compiler *compiler = writer->compiler;
    ARRAY(KeyedIndex) keyed = {0};
    fputs("static const Form forms[] = {\n", writer->file);
    EACH (Rows, rows, compiler->rows) {
        EACH (Row, row, *rows) {
            KeyedIndex entry = {key_of(compiler, &row->form), (uint16_t)keyed.count};
            PUSH(compiler->arena, &keyed, entry);
            write_form(writer, row, rows);
        }
    }
    fprintf(writer->file, "};\nstatic const Slot slots[] = {\n%s};\n",
            buffer_text(&writer->slots).start);
    write_index(writer->file, "by_key", keyed.items, keyed.count);
    return keyed.count;
}

static void write_mnemonics(Compiler *compiler, FILE *file)
{
    const size_t *sieve = write_sieves(compiler, file);
    size_t first_form = 0;
    fputs("static const Mnemonic mnemonics[] = {\n", file);
    EACH (Rows, rows, compiler->rows) {
        uint64_t classes = 0;
        EACH (Row, row, *rows)
            for (size_t i = 0; i < row->form.slot_count; i++)
                classes |= row->slots[i].is_implicit ? 0 : row->slots[i].classes;
        fprintf(file, "{0x%" PRIx64 ",%zu,%zu,%zu},\n", classes, first_form, rows->count, *sieve++);
        first_form += rows->count;
    }
    fputs("};\n", file);
}

static const char *write_spellings(Compiler *compiler, FILE *file)
{
    Vocabulary names = {0};
    EACH (Text, name, compiler->mnemonics.names)
        vocabulary_add(compiler->arena, &names, *name);
    EACH (Text, name, compiler->alias_names.names)
        vocabulary_add(compiler->arena, &names, *name);
    fputs("static const Spelling spellings[] = {\n", file);
    for (size_t i = 0; i < names.names.count; i++) {
        int alias = vocabulary_find(&compiler->alias_names, names.names.items[i]);
        Spelling spelling =
            alias == NO_NAME ? (Spelling){0, (uint16_t)i} : compiler->aliases.items[alias];
        fprintf(file, "{%" PRIu32 ",%u},\n", spelling.fields, spelling.mnemonic);
    }
    fputs("};\n", file);
    return write_names(compiler, file, "spelling", &names);
}

static const char *write_registers(Compiler *compiler, FILE *file)
{
    fputs("static const Register registers[] = {\n", file);
    EACH (Register, reg, compiler->registers)
        fprintf(file, "{%s,%u,%u,%u,0,0},\n", file_name(compiler, reg->file), reg->number,
                reg->offset, reg->size);
    fputs("};\n", file);
    size_t count = compiler->registers.count;
    KeyedIndex *keyed = NEW_ARRAY(compiler->arena, KeyedIndex, count);
    for (size_t i = 0; i < count; i++)
        keyed[i] = (KeyedIndex){compiler->registers.items[i].number, (uint16_t)i};
    write_index(file, "by_number", keyed, count);
    return write_names(compiler, file, "register", &compiler->register_names);
}

/* Returns the initialisers of Table.keyword_names and Table.keywords. */
static const char *write_keywords(Compiler *compiler, FILE *file)
{
    if (!compiler->keywords.count)
        return "{0}, NULL";
    fputs("static const Keyword keywords[] = {\n", file);
    EACH (Keyword, keyword, compiler->keywords)
        fprintf(file, "{%" PRIu32 ",%u},\n", keyword->value, keyword->group);
    fputs("};\n", file);
    return format_text(compiler->arena, "%s, keywords",
                       write_names(compiler, file, "keyword", &compiler->keyword_names));
}

static void write_text(Compiler *compiler, FILE *file)
{
    fputs("static const uint16_t features[] = {\n", file);
    EACH (Text, name, compiler->features.names)
        fprintf(file, "%u,\n", intern(compiler, *name));
    fputs("};\nstatic const char text[] = {\n", file);
    EACH (char, c, compiler->text.bytes)
        fprintf(file, *c ? "%d," : "%d,\n", *c);
    fputs("};\n", file);
}

void write_source(Compiler *compiler, FILE *file)
{
    Writer writer = {compiler, file, .slots.arena = compiler->arena};
    fprintf(file, "%s#include \"%.*s_table.h\"\n", notice, TEXT_ARGUMENTS(compiler->name));
    size_t form_count = write_forms(&writer);
    write_mnemonics(compiler, file);
    const char *spelling_names = write_spellings(compiler, file);
    const char *register_names = write_registers(compiler, file);
    const char *keywords = write_keywords(compiler, file);
    uint32_t short_multiplier = write_short_registers(compiler, file);
    write_text(compiler, file);
    fprintf(file,
            "const Table %.*s_table = {text, slots, forms, by_key, %zu, mnemonics, %zu,\n"
            "    %s, spellings,\n    %s, registers, by_number, features, %zu,\n"
            "    %s, short_registers, 0x%" PRIx32 ", sieves, {%s}};\n",
            TEXT_ARGUMENTS(compiler->name), form_count, compiler->mnemonics.names.count,
            spelling_names, register_names, compiler->features.names.count, keywords,
            short_multiplier, list_shapes(compiler));
    if (form_count > UINT16_MAX || writer.slot_count > UINT16_MAX ||
        compiler->text.bytes.count > UINT16_MAX || compiler->features.names.count > MAX_FEATURES)
        mistake(compiler, "the table has outgrown its indices");
}
