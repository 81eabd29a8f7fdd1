/* Runs the files in cases/, each in the variant that it is named after. A line is some statements,
 * then after `//` their bytes, or the kind and a part of the message that they get, or both:
 *
 *     add w0, w1, #1      // 20 04 00 11
 *     add w0, w1, x2      // ERROR "does not take these operands"
 *     ldp x0, x0, [x1]    // DOUBTFUL "unpredictable" 20 00 40 a9
 *
 * GNU as must agree on each, unless the line ends with `// unlike GNU as:` and a reason. */
#include "commands.h"
#include "gnu_as.h"
#include "samples.h"

#include <cmocka.h>
#include <glob.h>

enum {
    DAMAGED_LINES = 4000, /* for each variant */
    COMMON_FORMS = 900,   /* the general-purpose ones come first */
};

typedef struct Cases {
    Arena *arena;
    const Subject *subject;
    ARRAY(Verdict) ours;
    ARRAY(Verdict) theirs;
    unsigned failures;
} Cases;

/* Takes the text before the next `//`, without its last blanks. */
static Text take_column(const char **rest)
{
    const char *slashes = strstr(*rest, "//");
    Text column = slashes ? text_between(*rest, slashes) : text_of(*rest);
    *rest += column.length + (slashes ? 2 : 0);
    while (column.length && column.start[column.length - 1] == ' ')
        column.length--;
    return column;
}

static void try_line(Cases *cases, const char *rest)
{
    static const char *const kinds[] = {[DIAGNOSTIC_INVALID] = " ERROR ",
                                        [DIAGNOSTIC_UNSUPPORTED] = " UNSUPPORTED ",
                                        [DIAGNOSTIC_DOUBTFUL] = " DOUBTFUL "};
    Arena *arena = cases->arena;
    const Subject *subject = cases->subject;
    const char *line = text_copy(arena, take_column(&rest));
    Text expected = take_column(&rest);
    if (!*line)
        return;
    Diagnostics diagnostics = {.arena = arena};
    Assembly assembly;
    bool is_taken = assemble_text(&diagnostics, subject->isa, subject->outer_mode, line, &assembly);
    const char *bytes = is_taken ? assembly_in_hex(arena, &assembly) : NULL;
    const Diagnostic *last =
        diagnostics.list.count ? &diagnostics.list.items[diagnostics.list.count - 1] : NULL;
    bool is_right = !last || (text_is(text_split(&expected, '"'), kinds[last->kind]) &&
                              strstr(last->message, text_copy(arena, text_split(&expected, '"'))));
    if (!is_right || !text_is(expected, bytes ? format_text(arena, " %s", bytes) : "")) {
        print_error("%s: %s gives %s%s%s\n", subject->variant->name, line, bytes ? bytes : "",
                    last ? kinds[last->kind] : "", last ? last->message : "");
        cases->failures++;
    }
    if (strstr(rest, "unlike GNU as: "))
        return;
    PUSH(arena, &cases->theirs, (Verdict){.line = line});
    PUSH(arena, &cases->ours, (Verdict){line, bytes, last ? last->message : NULL});
}

static unsigned try_file(Arena *arena, const Subject *subject, Text text)
{
    Cases cases = {arena, .subject = subject};
    while (text.length)
        try_line(&cases, text_copy(arena, text_split(&text, '\n')));
    assert_true(cases.ours.count > 0);
    ask_gnu_as(arena, subject->variant, cases.theirs.items, cases.theirs.count);
    for (size_t i = 0; i < cases.ours.count; i++) {
        const Verdict *theirs = &cases.theirs.items[i];
        const Verdict *ours = &cases.ours.items[i];
        if (ours->bytes && theirs->bytes
                ? strcmp(ours->bytes, theirs->bytes) == 0 && !ours->message == !theirs->message
                : ours->bytes == theirs->bytes)
            continue;
        print_error("%s: %s: GNU as gives %s%s\n", subject->variant->name, ours->line,
                    theirs->bytes ? theirs->bytes : "", theirs->message ? theirs->message : "");
        cases.failures++;
    }
    return cases.failures;
}

static void each_case_gives_its_bytes_or_its_message(void **state)
{
    (void)state;
    Arena arena = test_arena();
    const char *folder = INLAY_SOURCE_DIRECTORY "/tests/isa/cases";
    glob_t files;
    assert_int_equal(glob(format_text(&arena, "%s/*.s", folder), 0, NULL, &files), 0);
    unsigned failures = 0;
    size_t tried = 0;
    bool is_whole = true;
    for (const Suite *const *suite = suites; *suite; suite++) {
        Subject *subjects;
        size_t count = find_subjects(&arena, *suite, &subjects);
        is_whole &= !(*suite)->variants[count].name;
        for (size_t i = 0; i < count * files.gl_pathc; i++) {
            const char *name = strrchr(files.gl_pathv[i / count], '/') + 1;
            if (!text_is((Text){name, strcspn(name, "-.")}, subjects[i % count].variant->name))
                continue;
            failures += try_file(&arena, &subjects[i % count], read_whole(&arena, folder, name));
            tried++;
        }
    }
    assert_true(!is_whole || tried == files.gl_pathc);
    globfree(&files);
    arena_free(&arena);
    assert_int_equal(failures, 0);
}

static const char *random_line(Arena *arena, const Subject *subject, uint64_t *seed)
{
    const Table *table = subject->suite->table;
    bool is_common = random_below(seed, 5) && table->form_count > COMMON_FORMS;
    const Form *form =
        &table->forms[random_below(seed, is_common ? COMMON_FORMS : table->form_count)];
    Instruction instruction;
    Encoding encoding;
    return sample_form(arena, subject, form, seed, &instruction, &encoding)
               ? printed(arena, subject->isa, &subject->mode, &instruction)
               : "";
}

static bool survives_damage(Arena *arena, const Subject *subject, uint64_t *seed)
{
    const char *head = random_line(arena, subject, seed);
    const char *tail = random_line(arena, subject, seed);
    tail += random_below(seed, strlen(tail) + 1);
    const char *line =
        format_text(arena, "%.*s%s", (int)random_below(seed, strlen(head) + 1), head, tail);
    Diagnostics diagnostics = {.arena = arena};
    Assembly assembly;
    Instruction instruction;
    Encoding first;
    Encoding second;
    if (!assemble_text(&diagnostics, subject->isa, subject->mode, line, &assembly))
        return diagnostics.list.count > 0;
    if (!instruction_at(&assembly, 0, &instruction, &first))
        return true;
    Effects effects = {.arena = arena};
    subject->isa->effects(&subject->mode, &instruction, &effects);
    const char *again = printed(arena, subject->isa, &subject->mode, &instruction);
    if (assemble_line(&diagnostics, subject->isa, subject->mode, again, &instruction, &second) &&
        first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0)
        return true;
    print_error("%s: %s is printed as %s\n", subject->variant->name, line, again);
    return false;
}

/* Lines with pieces of other lines in them are refused with a message, or else are instructions
 * that print as text with the same bytes. */
static void damaged_lines_are_refused_or_understood(void **state)
{
    (void)state;
    Arena lasting = test_arena();
    Arena arena = test_arena();
    unsigned failures = 0;
    for (const Suite *const *suite = suites; *suite; suite++) {
        Subject *subjects;
        size_t count = find_subjects(&lasting, *suite, &subjects);
        uint64_t seed = 0;
        for (size_t i = 0; i < count * DAMAGED_LINES; i++, arena_reset(&arena))
            failures += !survives_damage(&arena, &subjects[i % count], &seed);
    }
    arena_free(&arena);
    arena_free(&lasting);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_gives_its_bytes_or_its_message),
        cmocka_unit_test(damaged_lines_are_refused_or_understood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
