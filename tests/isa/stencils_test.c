/* A template gives what the static assembler gives for the same values, or both refuse.
 *
 * A sample of each form has its registers and numbers turned into holes. `inlay expand` and the
 * compiler make a program of those, which is run with the sample's values and with others. Where a
 * `.switch` takes other forms, which have a fixed size, it is all done again in one. */
#include "commands.h"
#include "templates.h"

#include "base/file.h"

#include <cmocka.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    QUICK_FORMS = 30, /* of each variant, besides its suite's own lines */
    QUICK_TRIALS = 150,
    SWEEP_TRIALS = 300,
    CHOICE_COUNT = 3,
    BATCH_SIZE = 500,
    HEAD_LINES = 1,
    TEMPLATE_LINES = 5, /* of which the third is the instruction */
    MOST_REPORTS = 40,
};

typedef struct Run {
    Arena arena;
    const Subject *subject;
    const char *folder;
    Mode other_mode;
    bool is_in_switch;
    ARRAY(HoledLine) lines;
    size_t forms, holes, refused_holes, agreements, refusals, failures;
} Run;

typedef struct Batch {
    HoledLine *items;
    size_t count;
} Batch;

/* Adds the line with every hole, and then with some written out: the registers, which a list wants
 * all alike, or every other number. */
static void add_choices(Run *run, HoledLine line, unsigned choices)
{
    PUSH(&run->arena, &run->lines, line);
    EACH_BIT (choice, choices) {
        HoledLine fewer = line;
        size_t numbers = 0;
        fewer.gap_count = 0;
        for (const Gap *gap = line.gaps; gap < line.gaps + line.gap_count; gap++)
            if (gap->picker ? choice != 0 : choice != 1 + numbers++ % 2)
                fewer.gaps[fewer.gap_count++] = *gap;
        if (fewer.gap_count < line.gap_count)
            PUSH(&run->arena, &run->lines, fewer);
    }
}

static void add_line(Run *run, const char *text)
{
    HoledLine line;
    if (!find_gaps(&run->arena, run->subject, text, &line))
        fail_msg("'%s' does not assemble", text);
    add_choices(run, line, (unsigned)low_bits(CHOICE_COUNT));
}

static void add_sample(Run *run, const Form *form, uint64_t seed)
{
    const Subject *subject = run->subject;
    Instruction instruction;
    Encoding encoding;
    HoledLine line;
    for (unsigned attempt = 0; attempt < 8; attempt++) {
        if (sample_form(&run->arena, subject, form, &seed, &instruction, &encoding) &&
            find_gaps(&run->arena, subject,
                      printed(&run->arena, subject->isa, &subject->mode, &instruction), &line)) {
            add_choices(run, line, (unsigned)BIT(random_below(&seed, CHOICE_COUNT)));
            run->forms++;
            return;
        }
    }
}

static void write_text(Run *run, const char *name, Buffer *text)
{
    const char *path = format_text(&run->arena, "%s/%s", run->folder, name);
    assert_null(file_write(&run->arena, path, buffer_text(text)));
}

static void write_source(Run *run, Batch batch)
{
    Buffer text = {.arena = &run->arena};
    buffer_format(&text, "#include <inlay/jit.h>\n");
    EACH (HoledLine, line, batch) {
        buffer_format(&text, "static void t%td(inlay_jit *j, const int64_t *v) { asm emit(j) {\n",
                      line - batch.items);
        buffer_format(&text, "%s%s%s\n", run->subject->variant->template_head,
                      line->target.start ? "; here:" : "",
                      run->is_in_switch ? "; .switch {j != NULL}; .case 0; nop; .case 1" : "");
        holed_text(line, &text);
        buffer_format(&text, "\n%s}\n}\n", run->is_in_switch ? ".endswitch " : "");
    }
    buffer_format(&text, "void (*const templates[])(inlay_jit *, const int64_t *) = {");
    for (size_t i = 0; i < batch.count; i++)
        buffer_format(&text, "t%zu,\n", i);
    buffer_format(&text, "};\n");
    write_text(run, "source.c", &text);
}

static const char *excuse_for(Run *run, const Exception *exceptions, const char *text)
{
    return excuse(exceptions, text_copy(&run->arena, (Text){text, strcspn(text, " ")}), text);
}

/* Fills the hole at or before a column, or else the first. False if the line has none. */
static bool close_gap(HoledLine *line, size_t column, const char *reason)
{
    Gap *culprit = NULL;
    for (Gap *gap = line->gaps; gap < line->gaps + line->gap_count; gap++)
        if (!gap->refusal && (!culprit || gap->column <= column))
            culprit = gap;
    if (culprit)
        culprit->refusal = reason;
    return culprit;
}

/* Reads lines of the form `FILE:LINE:COLUMN: error: REASON`. */
static void close_gaps(Run *run, Batch batch, Text errors)
{
    size_t last = SIZE_MAX;
    for (Text rest = errors; rest.length;) {
        const char *error = text_copy(&run->arena, text_split(&rest, '\n'));
        const char *place = strstr(error, "source.c:");
        const char *reason = strstr(error, "error: ");
        if (!place || !reason)
            continue;
        char *end;
        size_t index =
            (strtoul(strchr(place, ':') + 1, &end, 10) - 1 - HEAD_LINES) / TEMPLATE_LINES;
        assert_in_range(index, 0, batch.count - 1);
        HoledLine *line = &batch.items[index];
        if (index != last &&
            !close_gap(line, strtoul(end + 1, NULL, 10), strchr(reason, ' ') + 1)) {
            if (!excuse_for(run, run->subject->suite->without_holes, line->text)) {
                print_error("'%s' cannot be in a template: %s\n", line->text, reason);
                run->failures++;
            }
            assert_true(find_gaps(&run->arena, run->subject, "nop", line));
        }
        last = index;
    }
    if (last == SIZE_MAX)
        fail_msg("%s", errors.start);
}

static void build_program(Run *run, Batch batch)
{
    Arena *arena = &run->arena;
    const char *sanitized = getenv("INLAY_SANITIZED");
    write_source(run, batch);
    while (!run_command(arena, "cd '%s' && \"$INLAY\" expand source.c -o expanded.c 2> errors",
                        run->folder)) {
        close_gaps(run, batch, read_whole(arena, run->folder, "errors"));
        write_source(run, batch);
    }
    assert_true(run_command(arena,
                            "cd '%s' && cc -O1 -Wall -Werror %s -I '%s/include' expanded.c "
                            "'%s/tests/isa/runner/templates.c' \"$INLAY_LIBRARY\" -o program",
                            run->folder,
                            sanitized && *sanitized == '1'
                                ? "-O0 -fsanitize=address,undefined -fno-sanitize-recover=all"
                                : "",
                            INLAY_SOURCE_DIRECTORY, INLAY_SOURCE_DIRECTORY));
}

static void count_holes(Run *run, const HoledLine *line)
{
    for (const Gap *gap = line->gaps; gap < line->gaps + line->gap_count; gap++) {
        run->holes += !gap->refusal;
        if (!gap->refusal)
            continue;
        const char *reason = excuse_for(run, run->subject->suite->without_holes, line->text);
        run->refused_holes++;
        run->failures += !reason;
        if (!reason || is_sweep())
            print_message("%s: no hole for %.*s in '%s': %s\n", reason ? "known" : "failure",
                          TEXT_ARGUMENTS(gap->text), line->text, reason ? reason : gap->refusal);
    }
}

/* NULL if the static assembler refuses the line, or has doubts. */
static const char *static_bytes(Arena *arena, const Isa *isa, Mode mode, const char *text)
{
    Diagnostics diagnostics = {.arena = arena};
    Assembly assembly;
    return text && assemble_text(&diagnostics, isa, mode, text, &assembly) &&
                   !diagnostics.list.count
               ? assembly_in_hex(arena, &assembly)
               : NULL;
}

static size_t from_hex(const char *hex, uint8_t *bytes)
{
    size_t size = 0;
    for (char *end; *hex && size < MAX_ENCODING_SIZE; hex = end)
        bytes[size++] = (uint8_t)strtoul(hex, &end, 16);
    return size;
}

/* The text of the one instruction that the bytes are, or else the bytes again. */
static const char *decoded(Arena *arena, const Subject *subject, const char *hex)
{
    uint8_t bytes[MAX_ENCODING_SIZE];
    size_t size = from_hex(hex, bytes);
    Mode mode = subject->mode;
    Instruction instruction;
    return size && subject->isa->decode(&mode, bytes, size, &instruction) == size
               ? printed(arena, subject->isa, &mode, &instruction)
               : hex;
}

static bool agrees(Run *run, Arena *arena, const char *text, const char *expected,
                   const char *emitted)
{
    const Subject *subject = run->subject;
    const Suite *suite = subject->suite;
    if (*emitted == '!')
        return !expected || excuse_for(run, suite->refused_at_run_time, text);
    const char *other = static_bytes(arena, subject->isa, run->other_mode, text);
    if (expected &&
        ((other && strcmp(other, emitted) == 0) ||
         strcmp(decoded(arena, subject, expected), decoded(arena, subject, emitted)) == 0))
        return true;
    uint8_t bytes[MAX_ENCODING_SIZE];
    size_t size = from_hex(emitted, bytes);
    return text && suite->same_at_run_time &&
           suite->same_at_run_time(arena, &subject->mode, text, expected != NULL, bytes, size);
}

/* Like GNU as, the static assembler drops the top of some numbers, which a template must not. */
static bool is_cut_short(Arena *arena, const HoledLine *line, const int64_t *values,
                         const char *expected)
{
    const Subject *subject = line->subject;
    for (size_t i = 0; i < line->gap_count; i++) {
        for (unsigned bits = 8; bits < 64 && line->gaps[i].kind == GAP_INTEGER; bits *= 2) {
            if (fits_signed(values[i], bits) || fits_unsigned(values[i], bits))
                continue;
            int64_t *cut = arena_copy(arena, values, line->gap_count, sizeof *values);
            cut[i] = sign_extend((uint64_t)values[i], bits);
            const char *bytes =
                static_bytes(arena, subject->isa, subject->mode, filled_text(arena, line, cut));
            if (bytes &&
                strcmp(decoded(arena, subject, bytes), decoded(arena, subject, expected)) == 0)
                return true;
        }
    }
    return false;
}

static void judge(Run *run, const HoledLine *line, const int64_t *values, Text output)
{
    Arena arena = test_arena();
    const char *emitted = text_copy(&arena, output);
    const char *text = filled_text(&arena, line, values);
    const char *expected = static_bytes(&arena, run->subject->isa, run->subject->mode, text);
    if (agrees(run, &arena, text, expected, emitted) ||
        (*emitted == '!' && run->is_in_switch &&
         run->subject->suite->is_refused_in_switch(&arena, &run->subject->mode, text)) ||
        (*emitted == '!' && is_cut_short(&arena, line, values, expected)))
        ++*(*emitted == '!' ? &run->refusals : &run->agreements);
    else if (run->failures++ < MOST_REPORTS)
        print_error("'%s', from '%s': %s, but at run time %s (%s)\n", text ? text : "no register",
                    line->text, expected ? expected : "refused", emitted,
                    *emitted == '!' ? "" : decoded(&arena, run->subject, emitted));
    arena_free(&arena);
}

static void try_batch(Run *run, Batch batch)
{
    typedef int64_t Values[MOST_GAPS];
    size_t trials = is_sweep() ? SWEEP_TRIALS : QUICK_TRIALS;
    Values *values = NEW_ARRAY(&run->arena, Values, batch.count * trials);
    Buffer input = {.arena = &run->arena};
    build_program(run, batch);
    for (size_t i = 0; i < batch.count * trials; i++) {
        const HoledLine *line = &batch.items[i / trials];
        uint64_t seed = text_hash(text_of(line->text)) + i % trials;
        vary_gaps(line, &seed, values[i]);
        buffer_format(&input, "\n%zu %zu", i / trials, line->gap_count);
        for (size_t k = 0; k < line->gap_count; k++) {
            values[i][k] = i % trials ? values[i][k] : line->gaps[k].value;
            buffer_format(&input, " %" PRId64, values[i][k]);
        }
    }
    write_text(run, "input", &input);
    assert_true(run_command(&run->arena, "cd '%s' && ./program < input > output", run->folder));
    Text output = read_whole(&run->arena, run->folder, "output");
    for (size_t i = 0; i < batch.count * trials; i++)
        judge(run, &batch.items[i / trials], values[i], text_split(&output, '\n'));
    EACH (const HoledLine, line, batch)
        count_holes(run, line);
}

static size_t try_subject(const Subject *subject, bool is_in_switch)
{
    Run run = {test_arena(), .subject = subject, .is_in_switch = is_in_switch};
    const Table *table = subject->suite->table;
    Text ignored;
    run.folder = make_folder(&run.arena);
    run.other_mode = mode_after(&run.arena, subject->isa, subject->mode,
                                subject->suite->like_templates, &ignored);
    for (const char *const *text = subject->suite->template_lines; text && *text; text++)
        add_line(&run, *text);
    for (size_t i = 0; i < table->form_count; i += is_sweep() ? 1 : table->form_count / QUICK_FORMS)
        add_sample(&run, &table->forms[i], text_hash(text_of(subject->variant->name)) + i);
    for (size_t done = 0; done < run.lines.count; done += BATCH_SIZE) {
        size_t left = run.lines.count - done;
        try_batch(&run, (Batch){run.lines.items + done, left < BATCH_SIZE ? left : BATCH_SIZE});
    }
    print_message(
        "%s%s: %zu of %zu forms, %zu holes, %zu operands with none; %zu equal, %zu refused, %zu "
        "failures\n",
        subject->variant->name, is_in_switch ? " in a switch" : "", run.forms, table->form_count,
        run.holes, run.refused_holes, run.agreements, run.refusals, run.failures);
    assert_true(run.agreements > run.lines.count);
    remove_folder(&run.arena, run.folder);
    arena_free(&run.arena);
    return run.failures;
}

static void templates_match_the_static_assembler(void **state)
{
    (void)state;
    Arena arena = test_arena();
    size_t failures = 0;
    for (const Suite *const *suite = suites; *suite; suite++) {
        Subject *subjects;
        size_t count = find_subjects(&arena, *suite, &subjects);
        for (size_t i = 0; i < count; i++) {
            if (!subjects[i].variant->template_head)
                continue;
            failures += try_subject(&subjects[i], false);
            if ((*suite)->is_refused_in_switch)
                failures += try_subject(&subjects[i], true);
        }
    }
    arena_free(&arena);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(templates_match_the_static_assembler)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
