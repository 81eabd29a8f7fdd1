/* Decides what an `asm func` can become. An arm of instructions is a prototype, assertions of what
 * inlay assumed, and file-scope asm that holds the bytes. Where the build is not known, it is
 * assembled for each variant of its platform, and those that differ get a branch. */
#include "write/expansion/writer.h"

#include "base/c_string.h"
#include "write/expansion/definition.h"

/* One arm, for one target. */
typedef struct FunctionAttempt {
    Workspace work;
    FunctionReading *reading;
    ObjectFunctions functions;
    bool is_right;
} FunctionAttempt;

static void add_code(Arena *arena, Code *code, Location origin, const char *text)
{
    PUSH(arena, code, (CodeLine){text, 0, .origin = origin});
}

/* `more` comes between the user's attributes and the signature. */
static const char *declaration(Plan *plan, const FunctionHead *head, bool has_c_linkage,
                               const char *more, const char *ending)
{
    const char *linkage = has_c_linkage ? define_once(&plan->definitions, "INLAY_EXTERN", "",
                                                      "defined(__cplusplus)", " extern \"C\"", "")
                                        : "";
    return format_text(plan->arena, "%s%s%s%s%s%s", linkage, has_c_linkage ? " " : "",
                       head->attributes->text.start, more, head->signature->text.start, ending);
}

/* The compiler is not told that it is static, as it would then look for a definition. */
static const char *prototype_of(Plan *plan, const FunctionReading *reading)
{
    const FunctionHead *head = reading->construct->head;
    if (!head->is_static)
        return declaration(plan, head, true, "", ";");
    const char *convention = !has_foreign_convention(reading) ? ""
                             : reading->arm->abi == ABI_SYSV  ? "__attribute__((__sysv_abi__)) "
                                                              : "__attribute__((__ms_abi__)) ";
    const char *local = define_once(&plan->definitions, "INLAY_LOCAL", "", "defined(__ELF__)",
                                    " __attribute__((__visibility__(\"hidden\")))", "");
    return declaration(plan, head, true, format_text(plan->arena, "%s %s", local, convention), ";");
}

/* COFF's directives cannot go back to the section that they found, and GCC without optimisation
 * would go on as if they had. After a variable in a section of its own, it names the next one. */
static const char *section_mark(Plan *plan, const ObjectFunction *function)
{
    const char *mark = define_once(
        &plan->definitions, "INLAY_LEAVE_SECTION", "(name)",
        "defined(__GNUC__) && !defined(__clang__)",
        " static const char name __attribute__((__used__, __section__(\".rdata$inlay\"))) = 0;",
        "");
    return format_text(plan->arena, "%s(inlay_before_%s)", mark, function->function.name);
}

/* The body is the last; an adapter comes before it. */
static void record_functions(Plan *plan, const FunctionReading *reading,
                             const ObjectFunctions *functions)
{
    for (size_t i = 0; i < functions->count; i++)
        PUSH(plan->arena, &plan->expansion->functions,
             (DefinedFunction){functions->items[i], reading->prototype.signature,
                               reading->scope->preprocessor.target, reading->arm->abi,
                               i + 1 == functions->count && has_foreign_convention(reading)});
}

/* One statement a line, as compilers warn of long strings. */
static void write_attempt(Plan *plan, FunctionAttempt *attempt, DirectiveLines lines)
{
    const FunctionReading *reading = attempt->reading;
    Arena *arena = attempt->work.arena;
    Code *code = &attempt->work.code;
    add_code(arena, code, reading->construct->span.begin, prototype_of(plan, reading));
    EACH (const Assumption, assumption, reading->assumptions)
        add_code(arena, code, assumption->origin, assertion_text(arena, assumption, true));
    if (reading->scope->preprocessor.target->system == SYSTEM_WINDOWS)
        add_code(arena, code, 0, section_mark(plan, attempt->functions.items));
    EACH (const char *, line, lines)
        add_code(arena, code, 0,
                 format_text(arena, "__asm__(%s);", c_string_literal(arena, text_of(*line))));
}

/* `triple` is NULL for the build's own target. The attempt must not move, and its workspace is to
 * be ended. */
static void make_attempt(Plan *plan, const FunctionReading *given, const char *triple,
                         FunctionAttempt *attempt)
{
    const TargetScope *scope = plan_scope(plan, triple);
    const Target *target = scope->c->preprocessor.target;
    Workspace *work = &attempt->work;
    *attempt = (FunctionAttempt){0};
    start_workspace(plan, work, plan->options->keeps_functions || (plan->is_for_object && !triple));
    attempt->reading = NEW(work->arena, FunctionReading);
    *attempt->reading = (FunctionReading){
        scope->c,           given->construct, given->arm,    given->heading,
        &work->diagnostics, &work->findings,  work->sources, .head = scope->heads[plan->mark]};
    if (!define_function(attempt->reading, &attempt->functions))
        return;
    bool is_written = !plan->is_for_object && is_kept(plan, given->heading);
    DirectiveLines lines = {0};
    EACH (const ObjectFunction, function, attempt->functions)
        if (!write_directives(target, function, is_written ? &lines : NULL, &work->diagnostics))
            return;
    attempt->is_right = true;
    if (plan->options->keeps_functions)
        record_functions(plan, attempt->reading, &attempt->functions);
    if (is_written)
        write_attempt(plan, attempt, lines);
}

static void report(Plan *plan, const FunctionAttempt *attempt)
{
    Expansion *expansion = plan->expansion;
    keep_messages(plan, &attempt->work,
                  attempt->is_right ? &expansion->warnings : &expansion->diagnostics);
}

static const char *first_error(const Workspace *work)
{
    if (work->diagnostics.list.count)
        return work->diagnostics.list.items->message;
    EACH (const Finding, finding, work->findings)
        if (finding_severity(finding) == SEVERITY_ERROR)
            return finding->message;
    return "inlay cannot assemble for it";
}

static Code failing_code(Plan *plan, const Construct *construct, Location origin, const char *why)
{
    Code code = {0};
    bool is_inline = construct->in_macro || construct->in_arguments;
    add_code(plan->arena, &code, origin,
             format_text(plan->arena, is_inline ? "INLAY_ASSUME(0, %s);" : "#error %s",
                         c_message_literal(plan->arena, text_of(why))));
    return code;
}

static bool is_same_code(const Code *a, const Code *b)
{
    for (size_t i = 0; i < a->count && i < b->count; i++)
        if (strcmp(a->items[i].text, b->items[i].text) != 0)
            return false;
    return a->count == b->count;
}

/* `variant` is NULL for the plain one. */
static void add_attempt(Plan *plan, const FunctionReading *given, const Variant *variant,
                        const FunctionAttempt *attempt, Branches *branches)
{
    const ArmTarget *target = given->heading;
    Branch branch = {arm_target_name(plan->arena, target), target->platform,
                     lines_condition(plan, target), .arm = given->arm};
    if (variant)
        branch.condition =
            format_text(plan->arena, "%s && %s", branch.condition, variant->condition);
    if (attempt->is_right) {
        keep_code(plan, &attempt->work, &branch.code);
        keep_statics(plan, attempt->reading, &branch.code);
    } else {
        branch.code = failing_code(plan, given->construct, given->arm->span.begin,
                                   format_text(plan->arena, "this function cannot run %s: %s",
                                               variant ? variant->description : "here",
                                               first_error(&attempt->work)));
    }
    add_branch(plan, branches, branch);
}

/* Mistakes are those of the plain variant, unless a peer of it has none. */
static void plan_variants(Plan *plan, const FunctionReading *given, Branches *branches)
{
    const char *platform = given->heading->platform->name;
    bool keeps = is_kept(plan, given->heading);
    FunctionAttempt plain;
    make_attempt(plan, given, platform, &plain);
    bool is_excused = false;
    for (const Variant *variant = variants; variant->platform; variant++) {
        bool may_excuse = variant->is_peer && !plain.is_right && !is_excused;
        if ((!keeps && !may_excuse) || strcmp(variant->platform, platform) != 0)
            continue;
        FunctionAttempt attempt = {0};
        if (variant->triple)
            make_attempt(plan, given, variant->triple, &attempt);
        if (may_excuse && attempt.is_right)
            report(plan, &attempt);
        is_excused |= may_excuse && attempt.is_right;
        if (keeps && !(attempt.is_right && is_same_code(&attempt.work.code, &plain.work.code)))
            add_attempt(plan, given, variant, &attempt, branches);
        end_workspace(&attempt.work);
    }
    if (!is_excused)
        report(plan, &plain);
    if (keeps)
        add_attempt(plan, given, NULL, &plain, branches);
    end_workspace(&plain.work);
}

static void plan_for_build(Plan *plan, const FunctionReading *given, Branches *branches)
{
    FunctionAttempt attempt;
    make_attempt(plan, given, NULL, &attempt);
    report(plan, &attempt);
    if (plan->is_for_object) {
        BuiltFunction *built = NEW(plan->arena, BuiltFunction);
        *built = (BuiltFunction){attempt.reading, attempt.functions};
        Text key = {(const char *)&built->reading->heading, sizeof built->reading->heading};
        *map_slot(plan->arena, &plan->built, key) = built;
    } else {
        add_attempt(plan, given, NULL, &attempt, branches);
    }
    end_workspace(&attempt.work);
}

void plan_function_lines(Plan *plan, const Construct *construct, const Arm *arm,
                         const ArmTarget *target, Branches *branches)
{
    FunctionReading given = {.construct = construct, .arm = arm, .heading = target};
    if (!target || target->platform->lines != LINES_ALL) {
        diagnose(&plan->expansion->diagnostics, arm->span,
                 "inlay cannot assemble a function for this arm; write 'c { }' or 'unavailable "
                 "\"why\"'");
    } else if (plan->options->target &&
               strcmp(plan->options->target->name, target->platform->name) == 0) {
        plan_for_build(plan, &given, branches);
    } else {
        plan_variants(plan, &given, branches);
    }
}

void plan_function_head(Plan *plan, const Construct *construct, Branch *branch)
{
    const FunctionHead *head = construct->head;
    Location origin = construct->span.begin;
    if (!branch->arm) {
        branch->code = failing_code(plan, construct, origin,
                                    "this function has no arm for this target and compiler");
    } else if (branch->arm->kind == ARM_UNAVAILABLE) {
        const char *more =
            format_text(plan->arena, "%s(%s) ",
                        define_once(&plan->definitions, "INLAY_REFUSED", "(why)",
                                    "defined(__clang__) ? __clang_major__ >= 14 : INLAY_GNU_ASM",
                                    " __attribute__((__error__(why)))", ""),
                        c_message_literal(plan->arena, branch->arm->reason.text));
        add_code(plan->arena, &branch->code, origin, declaration(plan, head, true, more, ";"));
    } else if (head->is_static) {
        const char *more = define_once(&plan->definitions, "INLAY_STATIC", "", gnu_condition,
                                       " __attribute__((__unused__)) static", " static");
        add_code(plan->arena, &branch->code, origin,
                 declaration(plan, head, false, format_text(plan->arena, "%s ", more), ""));
    } else {
        add_code(plan->arena, &branch->code, origin, declaration(plan, head, true, "", ";"));
        add_code(plan->arena, &branch->code, origin, declaration(plan, head, true, "", ""));
    }
}
