/* Makes each mnemonic's FormSieve (isa/table.h): the sets of its forms that take each shape of
 * operand, each number of operands, and each value of some fields. Mnemonics with equal sieves
 * share one. */
#include "tablegen.h"

#include <inttypes.h>

static void add_form(const Compiler *compiler, const Row *row, uint32_t bit, FormSieve *sieve)
{
    Slot slots[MAX_SLOTS];
    size_t count = explicit_slots(row, slots);
    if (count > MAX_OPERANDS)
        return;
    sieve->by_count[count] |= bit;
    for (size_t i = 0; i < LEADING_OPERANDS; i++) {
        sieve->by_shape[i][ANY_SHAPE] |= bit;
        for (size_t shape = 0; i < count && shape < compiler->shapes.count; shape++)
            if (slots[i].classes & compiler->shapes.items[shape])
                sieve->by_shape[i][shape + 1] |= bit;
    }
    uint32_t *by_value = sieve->by_value;
    EACH (const Field *, field, compiler->sifted) {
        by_value[field_value(*field, row->form.encoding)] |= bit;
        by_value += BIT((*field)->bits);
    }
}

static void write_sets(FILE *file, const uint32_t *sets, size_t count)
{
    while (count > 1 && !sets[count - 1])
        count--;
    for (size_t i = 0; i < count; i++)
        fprintf(file, "%c0x%" PRIx32, i ? ',' : '{', sets[i]);
    fputs("},", file);
}

static void write_sieve(FILE *file, const FormSieve *sieve)
{
    fputs("{{", file);
    for (size_t i = 0; i < LEADING_OPERANDS; i++)
        write_sets(file, sieve->by_shape[i], MAX_SHAPES);
    fputs("},", file);
    write_sets(file, sieve->by_value, COUNT_OF(sieve->by_value));
    write_sets(file, sieve->by_count, COUNT_OF(sieve->by_count));
    fputs("},\n", file);
}

const size_t *write_sieves(Compiler *compiler, FILE *file)
{
    size_t *indices = NEW_ARRAY(compiler->arena, size_t, compiler->rows.count);
    Vocabulary written = {0};
    fputs("static const FormSieve sieves[] = {\n", file);
    for (size_t mnemonic = 0; mnemonic < compiler->rows.count; mnemonic++) {
        const Rows *rows = &compiler->rows.items[mnemonic];
        FormSieve *sieve = NEW(compiler->arena, FormSieve);
        for (size_t i = 0; i < rows->count && i < SIFTED_FORMS; i++)
            add_form(compiler, &rows->items[i], (uint32_t)BIT(i), sieve);
        size_t next = written.names.count;
        indices[mnemonic] =
            vocabulary_add(compiler->arena, &written, (Text){(const char *)sieve, sizeof *sieve});
        if (indices[mnemonic] == next)
            write_sieve(file, sieve);
    }
    fputs("};\n", file);
    return indices;
}

void write_sieve_readers(const Compiler *compiler, FILE *file)
{
    uint64_t first = 0;
    EACH (const Field *, field, compiler->sifted) {
        fprintf(
            file,
            "static inline uint32_t %.*s_forms_with_%.*s(const FormSieve *sieve, unsigned value)\n"
            "{\n    return sieve->by_value[%" PRIu64 " + value];\n}\n",
            TEXT_ARGUMENTS(compiler->name), TEXT_ARGUMENTS((*field)->name), first);
        first += BIT((*field)->bits);
    }
}

const char *list_shapes(const Compiler *compiler)
{
    Buffer list = {.arena = compiler->arena};
    for (size_t number = 0; number < compiler->classes.names.count || !number; number++) {
        size_t shape = 0;
        while (shape < compiler->shapes.count && !(compiler->shapes.items[shape] & BIT(number)))
            shape++;
        buffer_format(&list, "%zu,", shape < compiler->shapes.count ? shape + 1 : ANY_SHAPE);
    }
    return buffer_text(&list).start;
}
