/* The instruction sets that are tested, and the modes that their variants stand for. */
#include "samples.h"

#include <cmocka.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_PATTERN = 128
};

const Suite *const suites[] = {
    &x86_suite, &aarch64_suite, &arm_suite, &riscv_suite, NULL,
};

Mode mode_after(Arena *arena, const Isa *isa, Mode mode, const char *text, Text *bytes)
{
    Diagnostics diagnostics = {.arena = arena};
    Assembly assembly;
    if (!assemble_text(&diagnostics, isa, mode, text ? text : "", &assembly))
        fail_msg("%s: %s", text, diagnostics.list.items[0].message);
    *bytes = (Text){(const char *)assembly.sections.items->bytes, assembly.sections.items->size};
    return assembly.final_mode;
}

size_t find_subjects(Arena *arena, const Suite *suite, Subject **subjects)
{
    const char *only = getenv("INLAY_ONLY");
    ARRAY(Subject) found = {0};
    for (const Variant *variant = suite->variants; variant->name; variant++) {
        Target target;
        assert_true(target_find(arena, variant->target, &target));
        if (only && strcmp(only, suite->name) != 0 && strcmp(only, target.name) != 0 &&
            strcmp(only, variant->name) != 0)
            continue;
        Subject subject = {suite, variant, target.isa, .target = target.name};
        subject.outer_mode =
            mode_after(arena, target.isa, target.mode, variant->directives, &subject.context);
        subject.mode =
            mode_after(arena, target.isa, subject.outer_mode, variant->context, &subject.context);
        PUSH(arena, &found, subject);
    }
    *subjects = found.items;
    return found.count;
}

const char *excuse(const Exception *exceptions, const char *mnemonic, const char *line)
{
    for (; exceptions && exceptions->lines; exceptions++) {
        for (Text rest = text_of(exceptions->lines); rest.length;) {
            char pattern[LONGEST_PATTERN];
            Text next = text_split(&rest, '|');
            snprintf(pattern, sizeof pattern, "%.*s", TEXT_ARGUMENTS(next));
            if (fnmatch(pattern, mnemonic, 0) == 0 || fnmatch(pattern, line, 0) == 0)
                return exceptions->reason;
        }
    }
    return NULL;
}

const char *form_name(Arena *arena, const Table *table, const Form *form)
{
    FormList operands = {.text.arena = arena};
    form_list_add(&operands, table, form, false);
    return format_text(arena, "%s %s", table_mnemonic(table, form->mnemonic),
                       buffer_text(&operands.text).start);
}

bool is_sweep(void)
{
    return getenv("INLAY_SWEEP");
}
