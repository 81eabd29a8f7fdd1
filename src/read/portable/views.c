/* Decides where each value lives. Line by line, a new value takes the first place that lets the
 * line assemble: a general register, then another file's, then a register that the instruction
 * insists on, and last of all memory. If a later line disagrees, the value is kept to the places
 * which that line allows, and the search starts again. */
#include "read/portable/stages.h"

#include "syntax/scanner.h"

typedef enum Reach {
    REACH_REGISTERS,
    REACH_SPECIAL_REGISTERS,
    REACH_MEMORY,
} Reach;

typedef struct Placer {
    Portable *portable;
    Row *row;
    Reach reach;
    Binding *values[ROW_USE_LIMIT]; /* the row's, each once */
    size_t first_uses[ROW_USE_LIMIT];
    size_t count;
    uint32_t *allowed; /* if not NULL, receives every file that each could be in */
    Mode after;
} Placer;

static Outcome place_from(Placer *placer, size_t index);

/* Whether there is no point in trying a value anywhere else. */
static bool is_settled(const Placer *placer, size_t index, Outcome outcome)
{
    return outcome == FOUND || outcome <= placer->first_uses[index];
}

static Outcome place_in_file(Placer *placer, size_t index, uint8_t file)
{
    const Dialect *dialect = placer->portable->dialect;
    Binding *binding = placer->values[index];
    binding->file = file;
    Outcome outcome = place_from(placer, index + 1);
    if (is_settled(placer, index, outcome) || placer->reach == REACH_REGISTERS ||
        binding->special || binding->pin.file)
        return outcome;
    uint64_t specials = 0;
    for (size_t i = 0; i < dialect->view_count; i++)
        specials |= dialect->views[i].file == file ? dialect->views[i].special_numbers : 0;
    EACH_BIT (number, specials) {
        binding->special = BIT(number);
        outcome = furthest(outcome, place_from(placer, index + 1));
        if (outcome == FOUND)
            return FOUND;
    }
    binding->special = 0;
    return outcome;
}

static Outcome try_places(Placer *placer)
{
    Outcome outcome = find_readings(placer->portable, placer->row, false, &placer->after);
    if (outcome != FOUND || !placer->allowed)
        return outcome;
    for (size_t i = 0; i < placer->count; i++)
        placer->allowed[i] |= (uint32_t)BIT(placer->values[i]->file);
    return placer->row->uses.count;
}

static Outcome place_from(Placer *placer, size_t index)
{
    const Dialect *dialect = placer->portable->dialect;
    if (!take_step(placer->portable))
        return 0;
    if (index == placer->count)
        return try_places(placer);
    Binding *binding = placer->values[index];
    if (binding->file)
        return place_in_file(placer, index, binding->file);
    Outcome outcome = 0;
    for (size_t i = 0; i <= dialect->view_count; i++) {
        uint8_t file = i < dialect->view_count ? dialect->views[i].file : FILE_MEMORY;
        bool is_in_reach =
            file != FILE_MEMORY || placer->reach == REACH_MEMORY || binding->files == BIT(file);
        if (file == binding->file || !is_in_reach || !(binding->files & BIT(file)))
            continue;
        outcome = furthest(outcome, place_in_file(placer, index, file));
        if (is_settled(placer, index, outcome))
            break;
    }
    binding->file = outcome == FOUND ? binding->file : 0;
    return outcome;
}

static void list_values(Placer *placer)
{
    placer->count = 0;
    EACH (const BindingUse, use, placer->row->uses) {
        size_t known = 0;
        while (known < placer->count && placer->values[known] != use->binding)
            known++;
        if (!has_view(use) || known < placer->count)
            continue;
        placer->first_uses[placer->count] = (size_t)(use - placer->row->uses.items);
        placer->values[placer->count++] = use->binding;
    }
}

/* `{r4}` and `{z}` are the machine's where the line assembles so, and variables otherwise. */
static bool place_with_braces(Placer *placer)
{
    enum {
        MOST_MIXED = 5
    };
    BindingUse *doubtful[ROW_USE_LIMIT];
    unsigned count = 0;
    EACH (BindingUse, use, placer->row->uses)
        if (use->may_be_machines)
            doubtful[count++] = use;
    unsigned all = (unsigned)low_bits(count);
    for (unsigned machines = all;; machines = count > MOST_MIXED ? 0 : machines - 1) {
        for (unsigned i = 0; i < count; i++)
            doubtful[i]->is_machines = machines >> i & 1;
        list_values(placer);
        if (place_from(placer, 0) == FOUND || (placer->allowed && placer->allowed[0]))
            return true;
        if (!machines)
            return false;
    }
}

static bool place_row(Placer *placer)
{
    start_search(placer->portable);
    for (placer->reach = REACH_REGISTERS; placer->reach <= REACH_MEMORY; placer->reach++)
        if (place_with_braces(placer))
            return !is_cut_short(placer->portable);
    return false;
}

static uint8_t first_file(const Portable *portable, const Binding *binding)
{
    uint8_t general = portable->target->stack_pointer.file;
    uint8_t floating = portable->dialect->float_file;
    return binding->files & BIT(general)    ? general
           : binding->files & BIT(floating) ? floating
                                            : (uint8_t)first_bit(binding->files);
}

/* The view that suits a use in a file, if only one does or one is the compilers' own choice. */
static const View *plain_view(const Portable *portable, const BindingUse *use, uint8_t file)
{
    const Dialect *dialect = portable->dialect;
    const View *suitable = NULL;
    const View *usual = NULL;
    unsigned suitable_count = 0;
    unsigned usual_count = 0;
    for (const View *view = dialect->views; view < dialect->views + dialect->view_count; view++) {
        if (view->file != file || !view_suits(view, use))
            continue;
        if (use->binding->pin.file && view->size == use->binding->pin.size)
            return view;
        suitable = view;
        suitable_count++;
        usual = view->is_default ? view : usual;
        usual_count += view->is_default;
    }
    return suitable_count == 1 ? suitable : usual_count == 1 ? usual : NULL;
}

/* Keeps the row's values to the files that it allows. False if that rules nothing out. */
static bool narrow_files(Placer *placer)
{
    Portable *portable = placer->portable;
    uint32_t allowed[ROW_USE_LIMIT] = {0};
    Binding settled[ROW_USE_LIMIT];
    Binding *values[ROW_USE_LIMIT];
    size_t count = placer->count;
    for (size_t i = 0; i < count; i++) {
        values[i] = placer->values[i];
        settled[i] = *values[i];
        values[i]->file = 0;
        values[i]->special = 0;
    }
    placer->allowed = allowed;
    bool is_possible = count && place_row(placer);
    placer->allowed = NULL;
    for (size_t i = 0; i < count; i++)
        *values[i] = settled[i];

    bool is_narrowed = false;
    for (size_t i = 0; is_possible && i < placer->count; i++) {
        bool loses_some = placer->values[i]->files & ~allowed[i];
        placer->values[i]->is_narrowed |=
            loses_some && !(allowed[i] & BIT(placer->values[i]->file));
        is_narrowed |= loses_some;
        placer->values[i]->files &= allowed[i];
    }
    if (!is_narrowed)
        report_row(portable, placer->row);
    return is_narrowed;
}

const char *syntax_between(const Portable *portable, const Row *previous, const Row *row)
{
    if ((previous && is_bare(previous)) == is_bare(row))
        return NULL;
    return is_bare(row) ? portable->dialect->bare_syntax : portable->dialect->quoted_syntax;
}

/* A wrong line takes the longest, so an arm of many is not read to its end. */
static bool is_abandoned(const Portable *portable, size_t first_diagnostic)
{
    return portable->steps > SEARCH_STEP_LIMIT &&
           has_mistake_since(portable->diagnostics, first_diagnostic);
}

/* False if the search must start again. */
static bool place_rows(Portable *portable, size_t first_diagnostic)
{
    EACH (Binding *, binding, portable->bindings) {
        (*binding)->file = 0;
        (*binding)->special = 0;
    }
    Mode mode = portable->target->mode;
    EACH (Row, row, portable->rows) {
        const char *syntax =
            syntax_between(portable, row == portable->rows.items ? NULL : row - 1, row);
        mode = mode_in_syntax(portable->arena, portable->target->isa, mode, syntax);
        row->mode = mode;
        if ((row->kind != ROW_INSTRUCTION && row->kind != ROW_DIRECTIVE) ||
            is_abandoned(portable, first_diagnostic))
            continue;
        Placer placer = {portable, row, .after = mode};
        row->assembles = place_row(&placer);
        if (row->assembles)
            mode = placer.after;
        else if (!is_bare(row) && !row->uses.count)
            row->kind = ROW_DIRECTIVE; /* it may use a macro or an alias from an earlier line */
        else if (narrow_files(&placer))
            return false;
    }
    return true;
}

/* These mean the same to every assembler, and to inlay whatever their constants are. */
static void check_directive(Portable *portable, Row *row)
{
    static const char plain[] =
        ".2byte .4byte .8byte .align .ascii .asciz .balign .byte .double .dword .endr .fill .float "
        ".hword .inst .inst.n .inst.w .int .long .ltorg .nops .octa .p2align .quad .rept .short "
        ".single .skip .space .string .word .xword .zero";
    Text name = directive_name(row);
    char *lower = text_copy_lower(portable->arena, name);
    bool has_value = false;
    EACH (const BindingUse, use, row->uses)
        has_value |= has_view(use);
    bool is_plain = text_is_among(text_of(lower), plain) && !has_value;
    portable->is_uncertain |= row->uses.count && strcmp(lower, ".rept") == 0;
    if (is_plain || (!is_bare(row) && !row->uses.count))
        return;
    row->kind = ROW_UNREADABLE;
    if (!is_bare(row))
        allow_unreadable(portable, row->line->span, "what it does depends on its operands");
    else if (has_value)
        diagnose(portable->diagnostics, row->line->span, "'%s' takes constants, as in {const N}",
                 lower);
    else
        diagnose(portable->diagnostics, row->line->span,
                 "'%s' is for the system's assembler, so it must be in a quoted line", lower);
}

static void read_row(Portable *portable, Row *row)
{
    Reading plain = {0};
    Mode after;
    if (row->kind == ROW_DIRECTIVE)
        check_directive(portable, row);
    bool has_no_choice = row->assembles && !row->uses.count;
    start_search(portable);
    if (row->kind == ROW_INSTRUCTION && !has_no_choice &&
        (find_readings(portable, row, true, &after) != FOUND || has_too_many_ways(portable, row)))
        report_row(portable, row);
    for (size_t i = 0; i < row->uses.count; i++) {
        const BindingUse *use = &row->uses.items[i];
        if (row->kind == ROW_UNREADABLE && has_view(use))
            plain.views[i] = plain_view(portable, use, use->binding->file);
        if (use->is_in_list && !use->binding->pin.file)
            diagnose(portable->diagnostics, use->part->span,
                     "the compiler may give '%s' any register, which a list of several cannot "
                     "take; declare it in one",
                     use->binding->name);
    }
    if (!row->readings.count)
        PUSH(portable->arena, &row->readings, plain);
}

static void drop_machine_words(Portable *portable)
{
    size_t kept = 0;
    EACH (Row, row, portable->rows)
        EACH (BindingUse, use, row->uses)
            use->binding->is_mentioned |= !use->is_machines;
    EACH (Binding *, binding, portable->bindings)
        if ((*binding)->is_mentioned || (*binding)->declaration)
            portable->bindings.items[kept++] = *binding;
    portable->bindings.count = kept;
}

bool find_views(Portable *portable)
{
    size_t first = portable->diagnostics->list.count;
    portable->scratch = arena_within(portable->arena);
    while (!place_rows(portable, first))
        continue;
    drop_machine_words(portable);
    EACH (Binding *, binding, portable->bindings)
        if (!(*binding)->file)
            (*binding)->file = first_file(portable, *binding);
    EACH (Row, row, portable->rows)
        if (!is_abandoned(portable, first))
            read_row(portable, row);
    arena_free(&portable->scratch);
    if (portable->bindings.count > GCC_OPERAND_LIMIT && !portable->machine)
        diagnose(portable->diagnostics, portable->bindings.items[GCC_OPERAND_LIMIT]->span,
                 "an arm can have at most %d operands", GCC_OPERAND_LIMIT);
    return !has_mistake_since(portable->diagnostics, first);
}
