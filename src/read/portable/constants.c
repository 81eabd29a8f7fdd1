/* Finds which constants a `reg|const` value may be: those of the roomiest constraint whose edge
 * cases all assemble, in every line that uses the value and at every size. */
#include "read/portable/stages.h"

/* A constant that every letter for `reg|const` allows, if it allows any so small. */
enum {
    MODEST_CONSTANT = 2
};

void make_constant(const Row *row, const Binding *binding, int64_t constant, Witness *witnesses)
{
    for (size_t i = 0; i < row->uses.count; i++)
        if (has_view(&row->uses.items[i]) &&
            (row->uses.items[i].binding == binding || row->uses.items[i].binding->constant_letter))
            witnesses[i] = (Witness){
                .is_constant = true,
                .constant = row->uses.items[i].binding == binding ? constant : MODEST_CONSTANT};
}

/* The compiler prints a constant as a signed number of its operand's size. */
static bool row_takes_constant(const Portable *portable, const Row *row, const Binding *binding,
                               size_t index, int64_t constant)
{
    EACH (const Reading, reading, row->readings) {
        unsigned size = reading->views[index]->size;
        Diagnostics ignored = {.arena = portable->arena};
        Witness witnesses[ROW_USE_LIMIT];
        Probe probe;
        choose_row_witnesses(portable, row, reading, witnesses);
        make_constant(row, binding, constant, witnesses);
        if (row->uses.items[index].is_in_address ||
            (fits_signed(constant, 8 * size) &&
             !probe_row(portable, portable->sources, row, reading, witnesses, &probe, &ignored)))
            return false;
    }
    return true;
}

static bool takes_constant(const Portable *portable, const Binding *binding, int64_t constant)
{
    EACH (const Row, row, portable->rows)
        for (size_t i = 0; i < row->uses.count; i++)
            if (row->uses.items[i].binding == binding && has_view(&row->uses.items[i]) &&
                (row->kind != ROW_INSTRUCTION ||
                 !row_takes_constant(portable, row, binding, i, constant)))
                return false;
    return true;
}

static bool takes_letter(const Portable *portable, const Binding *binding, Text letter)
{
    const Target *target = portable->target;
    Choices choices = {0};
    if (!target->isa->compilers->constraint(portable->arena, target, &letter,
                                            (CType){.size = target->pointer_size}, &choices))
        return false;
    EACH (const Choice, choice, choices) {
        const int64_t samples[] = {choice->least, choice->most, 0,      1,      -1,       127,
                                   -128,          255,          4095,   0xff00, 0xfff000, -4096,
                                   0x0ff00000,    0x01010101,   -0x100, 0x7fff};
        for (size_t i = 0; i < COUNT_OF(samples); i++)
            if (choice_allows(choice, samples[i]) && !takes_constant(portable, binding, samples[i]))
                return false;
    }
    return true;
}

void choose_constant_letters(Portable *portable)
{
    EACH (Binding *, entry, portable->bindings) {
        Binding *binding = *entry;
        if (!is_general(portable, binding) || !binding->declaration ||
            !(binding->declaration->places & PLACE_CONST) || binding->is_written ||
            !takes_constant(portable, binding, MODEST_CONSTANT))
            continue;
        for (Text rest = text_of(portable->dialect->constant_constraints);
             rest.length && !binding->constant_letter;) {
            Text letter = text_split(&rest, ' ');
            if (takes_letter(portable, binding, letter))
                binding->constant_letter = text_copy(portable->arena, letter);
        }
    }
}
