/* Checks every arm of every construct in a file, and decides what each construct can become. */
#include "write/expansion_writer.h"

#include "read/inlay_lexer.h"

const char no_arm_message[] = "this asm block has no arm for this target and compiler";

/* What must hold for a build to match a target; NULL if every build does. */
static const char *target_condition(const Plan *plan, const ArmTarget *target)
{
    Buffer condition = {.arena = plan->arena};
    if (!plan->options->platform)
        buffer_add(&condition, text_of(target->platform->condition));
    EACH (const Extension, extension, target->extensions)
        buffer_format(&condition, "%s(%s)", condition.bytes.count ? " && " : "",
                      extension->condition);
    return condition.bytes.count ? buffer_text(&condition).start : NULL;
}

static bool is_kept(const Plan *plan, const ArmTarget *target)
{
    return !plan->options->platform || plan->options->platform == target->platform;
}

static void add_branch(Plan *plan, Branches *branches, Branch branch)
{
    if (!branches->count || branches->items[branches->count - 1].condition)
        PUSH(plan->arena, branches, branch);
}

static void add_failure(Plan *plan, Branch *branch, Text message, Location origin)
{
    const char *statement = failing_statement(&plan->definitions, message);
    PUSH(plan->arena, &branch->code, (CodeLine){statement, 1, origin});
}

/* Instructions are written for each target apart, even one that is not kept, to check them. */
static void plan_lines(Plan *plan, const Construct *construct, const Arm *arm,
                       const ArmTarget *target, Branches *branches)
{
    Expansion *expansion = plan->expansion;
    Branch branch = {"else", .condition = gnu_condition, .arm = arm};
    bool keeps = !target || is_kept(plan, target);
    Prelude dropped = {.arena = plan->arena};
    gnu_write_arm(&expansion->sources, construct, arm, target, keeps ? &plan->prelude : &dropped,
                  &branch.code, &expansion->diagnostics, &expansion->findings);
    if (!keeps)
        return;
    EACH (CodeLine, line, branch.code)
        line->depth++;
    const char *condition = target ? target_condition(plan, target) : NULL;
    if (target) {
        branch.name = arm_target_name(plan->arena, target);
        branch.platform = target->platform;
    }
    if (condition)
        branch.condition = format_text(plan->arena, "%s && %s", gnu_condition, condition);
    add_branch(plan, branches, branch);
}

/* An arm that is the same for all its targets is one branch. */
static void plan_shared(Plan *plan, const Arm *arm, Branches *branches)
{
    Branch branch = {"else", .arm = arm};
    Buffer any = {.arena = plan->arena};
    bool is_certain = !arm->targets.count;
    EACH (const ArmTarget, target, arm->targets) {
        if (!is_kept(plan, target))
            continue;
        const char *condition = target_condition(plan, target);
        branch.name = arm_target_name(plan->arena, target);
        is_certain |= !condition;
        if (condition)
            buffer_format(&any, arm->targets.count > 1 ? "%s(%s)" : "%s%s",
                          any.bytes.count ? " || " : "", condition);
    }
    if (!is_certain && !any.bytes.count)
        return;
    branch.condition = is_certain ? NULL : buffer_text(&any).start;
    if (arm->kind == ARM_UNAVAILABLE)
        add_failure(plan, &branch, arm->reason.text, arm->reason.span.begin);
    add_branch(plan, branches, branch);
}

static Branches plan_construct(Plan *plan, const Construct *construct)
{
    Branches branches = {0};
    EACH (const Arm, arm, construct->arms) {
        if (arm->has_mistake)
            continue;
        if (arm->kind != ARM_LINES)
            plan_shared(plan, arm, &branches);
        else if (!arm->targets.count)
            plan_lines(plan, construct, arm, NULL, &branches);
        else
            EACH (const ArmTarget, target, arm->targets)
                plan_lines(plan, construct, arm, target, &branches);
    }
    Branch none = {.name = "none"};
    if (construct->in_macro || construct->in_arguments)
        add_failure(plan, &none, text_of(no_arm_message), 0);
    add_branch(plan, &branches, none);
    return branches;
}

static PlatformSet required_platforms(Arena *arena, const InlayFile *file,
                                      const ExpansionOptions *options)
{
    PlatformSet required = file->targets;
    if (!file->has_targets && options->required)
        read_platform_list(arena, options->required, &required);
    else if (!file->has_targets)
        for (size_t i = 0; i < PLATFORM_COUNT; i++)
            required |= platforms[i].is_required ? platform_bit(&platforms[i]) : 0;
    return options->platform ? required | platform_bit(options->platform) : required;
}

static void plan_file(Plan *plan)
{
    Expansion *expansion = plan->expansion;
    PlatformSet required = required_platforms(plan->arena, &plan->file, plan->options);
    plan->branches = NEW_ARRAY(plan->arena, Branches, plan->file.marks.count);
    EACH (const Mark, mark, plan->file.marks) {
        expansion->is_changed |= mark->kind == MARK_CONSTRUCT || mark->kind == MARK_PRAGMA;
        if (mark->kind != MARK_CONSTRUCT)
            continue;
        check_arm_coverage(&expansion->sources, mark->construct, required, &expansion->diagnostics);
        plan->branches[mark - plan->file.marks.items] = plan_construct(plan, mark->construct);
    }
}

static bool has_mistake(const Expansion *expansion)
{
    EACH (const Finding, finding, expansion->findings)
        if (rule_severity(finding->rule) == SEVERITY_ERROR)
            return true;
    return expansion->diagnostics.list.count > 0;
}

bool expand_file(Arena *arena, const char *path, Text text, const ExpansionOptions *options,
                 Expansion *expansion)
{
    *expansion = (Expansion){.sources = {.arena = arena}, .diagnostics = {.arena = arena}};
    Sources *sources = &expansion->sources;
    Diagnostics *diagnostics = &expansion->diagnostics;
    const Passage *passage = sources_add(sources, path, text);
    if (!passage)
        return diagnose(diagnostics, (Span){0}, "the file is too large");
    Plan plan = {arena,
                 expansion,
                 options,
                 passage,
                 .prelude = {.arena = arena},
                 .definitions = start_definitions(arena)};
    if (may_need_expansion(text))
        plan.file = read_inlay_file(sources, passage, diagnostics);
    plan_file(&plan);
    if (has_mistake(expansion))
        return false;
    expansion->passage = expansion->is_changed ? write_expanded_file(&plan) : passage;
    if (!expansion->passage)
        return diagnose(diagnostics, (Span){0}, "the file is too large");
    expansion->text = expansion->passage->text;
    return true;
}

const char *required_targets_complaint(Arena *arena, const char *required)
{
    PlatformSet set;
    return read_platform_list(arena, required, &set);
}

static const char *after_space(const char *at)
{
    for (size_t length; (length = strspn(at, " \t\r\n\f\v")) || (length = splice_length(at));)
        at += length;
    return at;
}

/* Comments are not followed, so that time stays linear. */
static bool may_be_at(const char *at, const char *word)
{
    return strncmp(at, word, strlen(word)) == 0 || (at[0] == '/' && (at[1] == '*' || at[1] == '/'));
}

static bool may_start_block(const char *at)
{
    Text rest = {after_space(at), TEXT_PADDING};
    if (!text_strip_prefix(&rest, "volatile"))
        text_strip_prefix(&rest, "__volatile__");
    return may_be_at(after_space(rest.start), "{");
}

static bool may_name_inlay(const char *at)
{
    return may_be_at(after_space(at), "inlay");
}

/* strstr is the fastest search that libc has, but it stops at a zero byte. */
static bool has_word(Text text, const char *word, bool (*is_followed_well)(const char *at))
{
    const char *end = text.start + text.length;
    for (const char *at = text.start; at < end;) {
        const char *found = strstr(at, word);
        at = found ? found + strlen(word) : at + strlen(at) + 1;
        if (found && !is_word_character(*at) && is_followed_well(at) &&
            (found == text.start || !is_word_character(found[-1]) || found[-1] & 0x80))
            return true;
    }
    return false;
}

bool may_need_expansion(Text text)
{
    return has_word(text, "asm", may_start_block) || has_word(text, "pragma", may_name_inlay);
}
