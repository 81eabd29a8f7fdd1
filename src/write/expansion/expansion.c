/* Checks every arm of every construct in a file, and decides what each construct can become. */
#include "write/expansion/writer.h"

#include "write/expansion/definition.h"

static bool has_no_arms(const Construct *construct)
{
    return construct->arms.count && construct->arms.items->is_implicit;
}

const char *no_branch_message(const Construct *construct)
{
    return has_no_arms(construct)
               ? "this template does not assemble for this target; give it arms, or an .arch"
               : "this asm block has no arm for this target and compiler";
}

const char *target_condition(Plan *plan, const ArmTarget *target)
{
    Buffer condition = {.arena = plan->arena};
    if (!plan->options->platform)
        buffer_add(&condition, text_of(define_platform(&plan->definitions, target->platform)));
    EACH (const Extension, extension, target->extensions)
        buffer_format(&condition, "%s%s", condition.bytes.count ? " && " : "",
                      extension->condition);
    return condition.bytes.count ? buffer_text(&condition).start : NULL;
}

const char *lines_condition(Plan *plan, const ArmTarget *target)
{
    const char *condition = target ? target_condition(plan, target) : NULL;
    return condition ? format_text(plan->arena, "%s && %s", gnu_condition, condition)
                     : gnu_condition;
}

bool is_kept(const Plan *plan, const ArmTarget *target)
{
    return !plan->options->platform || plan->options->platform == target->platform;
}

void add_branch(Plan *plan, Branches *branches, Branch branch)
{
    if (!branches->count || branches->items[branches->count - 1].condition)
        PUSH(plan->arena, branches, branch);
}

/* Keeps a compiler from calling unused what only the other arms use. */
static Branch start_branch(Plan *plan, const Arm *arm)
{
    Branch branch = {"else", .arm = arm};
    Buffer values = {.arena = plan->arena};
    Buffer line = {.arena = plan->arena};
    EACH (const ForeignName, name, arm->foreign_names)
        buffer_format(name->is_label ? &line : &values,
                      name->is_label ? "if (0) { goto %.*s; } " : "(void)(%.*s); ",
                      TEXT_ARGUMENTS(name->name));
    if (values.bytes.count)
        buffer_format(&line, "if (0) { %s} ", buffer_text(&values).start);
    buffer_add(&line, text_of("/* other arms use these */"));
    if (arm->foreign_names.count)
        PUSH(plan->arena, &branch.code,
             (CodeLine){buffer_text(&line).start, 1, .origin = arm->span.begin});
    return branch;
}

static void add_failure(Plan *plan, Branch *branch, Text message, Location origin)
{
    const char *statement = failing_statement(&plan->definitions, message);
    PUSH(plan->arena, &branch->code, (CodeLine){statement, 1, .origin = origin});
}

static void add_block_branch(Plan *plan, const Arm *arm, const ArmTarget *target,
                             const Workspace *work, Branches *branches)
{
    Branch branch = start_branch(plan, arm);
    branch.condition = lines_condition(plan, target);
    size_t first = branch.code.count;
    keep_code(plan, work, &branch.code);
    Location origin = arm->span.begin;
    for (size_t i = first; i < branch.code.count; i++) {
        CodeLine *line = &branch.code.items[i];
        line->origin = origin = line->origin ? line->origin : origin;
        line->depth++;
    }
    if (target) {
        branch.name = arm_target_name(plan->arena, target);
        branch.platform = target->platform;
    }
    add_branch(plan, branches, branch);
}

static void plan_block_lines(Plan *plan, const Construct *construct, const Arm *arm,
                             const ArmTarget *target, Branches *branches)
{
    bool keeps = !target || is_kept(plan, target);
    Workspace work;
    start_workspace(plan, &work, false);
    Prelude dropped = {.arena = work.arena};
    gnu_write_arm(work.sources, construct, arm, target, keeps ? &plan->prelude : &dropped,
                  &work.code, &work.diagnostics, &work.findings);
    keep_messages(plan, &work, &plan->expansion->diagnostics);
    if (keeps)
        add_block_branch(plan, arm, target, &work, branches);
    end_workspace(&work);
}

/* Instructions are written for each target apart, even one that is not kept, to check them. */
static void plan_lines(Plan *plan, const Construct *construct, const Arm *arm,
                       const ArmTarget *target, Branches *branches)
{
    if (construct->head)
        plan_function_lines(plan, construct, arm, target, branches);
    else if (construct->emit)
        plan_template_lines(plan, construct, target, start_branch(plan, arm), branches);
    else
        plan_block_lines(plan, construct, arm, target, branches);
}

/* An arm that is the same for all its targets is one branch. */
static void plan_shared(Plan *plan, const Construct *construct, const Arm *arm, Branches *branches)
{
    Branch branch = start_branch(plan, arm);
    Buffer any = {.arena = plan->arena};
    bool is_certain = !arm->targets.count;
    EACH (const ArmTarget, target, arm->targets) {
        if (!is_kept(plan, target))
            continue;
        const char *condition = target_condition(plan, target);
        branch.name = arm_target_name(plan->arena, target);
        is_certain |= !condition;
        if (condition)
            buffer_format(&any, target->extensions.count ? "%s(%s)" : "%s%s",
                          any.bytes.count ? " || " : "", condition);
    }
    if (!is_certain && !any.bytes.count)
        return;
    branch.condition = is_certain ? NULL : buffer_text(&any).start;
    if (construct->head)
        plan_function_head(plan, construct, &branch);
    else if (arm->kind == ARM_UNAVAILABLE)
        add_failure(plan, &branch, arm->reason.text, arm->reason.span.begin);
    add_branch(plan, branches, branch);
}

static Branches plan_construct(Plan *plan, const Construct *construct)
{
    Branches branches = {0};
    EACH (const Arm, arm, construct->arms) {
        if (arm->has_mistake || (construct->head && construct->has_mistake))
            continue;
        if (arm->kind != ARM_LINES)
            plan_shared(plan, construct, arm, &branches);
        else if (!arm->targets.count)
            plan_lines(plan, construct, arm, NULL, &branches);
        else
            EACH (const ArmTarget, target, arm->targets)
                plan_lines(plan, construct, arm, target, &branches);
    }
    Branch none = {.name = "none"};
    if (is_settings(construct))
        return (Branches){0};
    if (construct->head)
        plan_function_head(plan, construct, &none);
    else if (construct->in_macro || construct->in_arguments)
        add_failure(plan, &none, text_of(no_branch_message(construct)), construct->span.begin);
    add_branch(plan, &branches, none);
    return branches;
}

/* Some of the usual targets have no templates, so a template answers only to a list that is given.
 */
static PlatformSet required_platforms(Arena *arena, const InlayFile *file,
                                      const ExpansionOptions *options, bool is_template)
{
    PlatformSet required = file->targets;
    if (!file->has_targets && options->required)
        read_platform_list(arena, options->required, &required);
    else if (!file->has_targets && !is_template)
        for (size_t i = 0; i < PLATFORM_COUNT; i++)
            required |= platforms[i].is_required ? platform_bit(&platforms[i]) : 0;
    return options->platform ? required | platform_bit(options->platform) : required;
}

static bool is_unread_since(const Findings *findings, size_t first)
{
    for (size_t i = first; i < findings->count; i++)
        if (findings->items[i].rule == RULE_NOT_ANALYSED)
            return true;
    return false;
}

/* A block with a mistake has no branches. */
static Branches check_construct(Plan *plan, const Construct *construct)
{
    Expansion *expansion = plan->expansion;
    size_t diagnostics = expansion->diagnostics.list.count;
    size_t findings = expansion->findings.count;
    PlatformSet required =
        required_platforms(plan->arena, &plan->file, plan->options, construct->emit);
    if (!is_settings(construct))
        check_arm_coverage(&expansion->sources, construct, required, &expansion->diagnostics);
    Branches branches = plan_construct(plan, construct);
    bool is_read = !construct->has_mistake && expansion->diagnostics.list.count == diagnostics;
    EACH (const Arm, arm, construct->arms)
        is_read &= !arm->has_mistake;
    while (expansion->constructs.count < expansion->findings.count)
        PUSH(plan->arena, &expansion->constructs, construct->span);
    expansion->blocks++;
    expansion->analysed_blocks += is_read && !is_unread_since(&expansion->findings, findings);
    return is_read && !has_error_since(&expansion->findings, findings) ? branches : (Branches){0};
}

static void plan_file(Plan *plan)
{
    plan->branches = NEW_ARRAY(plan->arena, Branches, plan->file.marks.count);
    EACH (const Mark, mark, plan->file.marks) {
        plan->expansion->has_function |= mark->construct && mark->construct->head;
        plan->expansion->is_changed |= mark->kind == MARK_CONSTRUCT || mark->kind == MARK_PRAGMA;
        plan->mark = (size_t)(mark - plan->file.marks.items);
        if (mark->kind == MARK_CONSTRUCT)
            plan->branches[plan->mark] = check_construct(plan, mark->construct);
    }
    if (plan->expansion->has_function)
        buffer_add(&plan->definitions.text, text_of(assertion_definition));
}

bool plan_expansion(Arena *arena, const char *path, Text text, const ExpansionOptions *options,
                    Expansion *expansion, Plan *plan)
{
    *expansion = (Expansion){
        .sources = {.arena = arena}, .diagnostics = {.arena = arena}, .warnings = {.arena = arena}};
    Sources *sources = &expansion->sources;
    Diagnostics *diagnostics = &expansion->diagnostics;
    const Passage *passage = sources_add(sources, path, text);
    if (!passage)
        return diagnose(diagnostics, (Span){0}, "the file is too large");
    *plan = (Plan){arena,
                   expansion,
                   options,
                   passage,
                   .prelude = {.arena = arena},
                   .definitions = start_definitions(arena),
                   .is_for_object = plan->is_for_object};
    bool may_have_constructs = may_need_expansion(text);
    const char *problem = may_have_constructs ? text_line_end_problem(text) : NULL;
    if (problem) {
        expansion->is_changed = true; /* so that `inlay check` asks what became of it */
        expansion->passage = passage;
        return diagnose(diagnostics, (Span){passage->start, passage->start}, "%s", problem);
    }
    if (may_have_constructs)
        plan->file = read_inlay_file(sources, passage, diagnostics);
    plan_file(plan);
    return true;
}

bool has_error(const Expansion *expansion)
{
    return expansion->diagnostics.list.count || has_error_since(&expansion->findings, 0);
}

bool expand_file(Arena *arena, const char *path, Text text, const ExpansionOptions *options,
                 Expansion *expansion)
{
    Plan plan = {0};
    if (!plan_expansion(arena, path, text, options, expansion, &plan))
        return false;
    expansion->passage = expansion->is_changed ? write_expanded_file(&plan) : plan.passage;
    if (!expansion->passage)
        return diagnose(&expansion->diagnostics, (Span){0}, "the file is too large");
    if (has_error(expansion))
        return false;
    expansion->text = expansion->passage->text;
    return true;
}

const char *required_targets_complaint(Arena *arena, const char *required)
{
    PlatformSet set;
    return read_platform_list(arena, required, &set);
}
