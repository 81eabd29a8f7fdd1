/* Decides which targets a template is read for. An arm or an `.arch` says; otherwise it is the one
 * being built, and where that is not known, each one for which the template assembles. */
#include "write/expansion/writer.h"

#include "write/template/template.h"

static bool add_template(Plan *plan, const Construct *construct, const ArmTarget *target,
                         Branch branch, Branches *branches, Diagnostics *diagnostics)
{
    const Spelled *assembler = &construct->emit->assembler;
    Template template;
    if (!template_read(&plan->expansion->sources, construct, branch.arm, target, &template,
                       diagnostics))
        return false;
    if (!branches || is_settings(construct))
        return true;
    template_write(plan->arena, assembler, &template, plan->expansion->blocks + 1, &branch.code);
    branch.name = arm_target_name(plan->arena, target);
    branch.condition = branch.platform ? target_condition(plan, target) : NULL;
    add_branch(plan, branches, branch);
    return true;
}

/* `branches` is NULL just to find out whether there is any such target. */
static bool add_each_target(Plan *plan, const Construct *construct, const Arm *arm,
                            Branches *branches)
{
    bool has_any = false;
    for (const Platform *platform = platforms; platform < platforms + PLATFORM_COUNT; platform++) {
        ArmTarget target = {platform, .span = construct->span};
        Diagnostics ignored = {.arena = plan->arena};
        Branch branch = {.arm = arm, .platform = platform};
        has_any |= add_template(plan, construct, &target, branch, branches, &ignored);
    }
    return has_any;
}

static void plan_implicit(Plan *plan, const Construct *construct, const Arm *arm,
                          Branches *branches)
{
    Diagnostics *diagnostics = &plan->expansion->diagnostics;
    size_t known = diagnostics->list.count;
    const Platform *arch = template_arch(&plan->expansion->sources, construct, arm, diagnostics);
    Span keyword = {construct->span.begin, construct->span.begin + (Location)strlen("asm")};
    ArmTarget target = {arch ? arch : plan->options->platform, .span = keyword};
    if (diagnostics->list.count > known ||
        (!target.platform && add_each_target(plan, construct, arm, branches)))
        return;
    target.platform = target.platform ? target.platform : platform_find(plan->arena, NULL);
    target.platform = target.platform ? target.platform : platforms;
    if (add_template(plan, construct, &target, (Branch){.arm = arm}, branches, diagnostics))
        return;
    /* Under an #if it may be meant for another target, so only the compiler can say it is wrong. */
    if (!arch && construct->emit->is_conditional && add_each_target(plan, construct, arm, NULL))
        diagnostics->list.count = known;
}

void plan_template_lines(Plan *plan, const Construct *construct, const ArmTarget *target,
                         Branch branch, Branches *branches)
{
    if (branch.arm->is_implicit) {
        plan_implicit(plan, construct, branch.arm, branches);
        return;
    }
    Diagnostics *diagnostics = &plan->expansion->diagnostics;
    template_arch(&plan->expansion->sources, construct, branch.arm, diagnostics);
    if (!target) {
        add_branch(plan, branches, branch);
        return;
    }
    bool keeps = is_kept(plan, target);
    branch.platform = target->platform;
    add_template(plan, construct, target, branch, keeps ? branches : NULL, diagnostics);
}
