/* Decides what an `asm func` can become. An arm of instructions is a prototype, assertions of what
 * inlay assumed, and file-scope asm that holds the bytes. Where the build is not known, it is
 * assembled for each variant of its platform, and those that differ get a branch. */
#include "write/expansion/writer.h"

#include "base/c_string.h"
#include "write/expansion/definition.h"

/* One arm, for one target. */
typedef struct FunctionAttempt {
    const Variant *variant; /* NULL for the plain one */
    Code code;
    Diagnostics diagnostics;
    Findings findings;
    FunctionReading reading;
    bool is_right;
} FunctionAttempt;

static void add_code(Plan *plan, Code *code, Location origin, const char *text)
{
    PUSH(plan->arena, code, (CodeLine){text, 0, .origin = origin});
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
static bool write_attempt(Plan *plan, FunctionAttempt *attempt)
{
    FunctionReading *reading = &attempt->reading;
    ObjectFunctions functions = {0};
    DirectiveLines lines = {0};
    if (!define_function(reading, &functions))
        return false;
    EACH (const ObjectFunction, function, functions)
        if (!write_directives(reading->scope->preprocessor.target, function, &lines,
                              reading->diagnostics))
            return false;
    record_functions(plan, reading, &functions);
    add_code(plan, &attempt->code, reading->construct->span.begin, prototype_of(plan, reading));
    EACH (const Assumption, assumption, reading->assumptions)
        add_code(plan, &attempt->code, assumption->origin,
                 assertion_text(plan->arena, assumption, true));
    if (functions.count && reading->scope->preprocessor.target->system == SYSTEM_WINDOWS)
        add_code(plan, &attempt->code, 0, section_mark(plan, functions.items));
    EACH (const char *, line, lines)
        add_code(plan, &attempt->code, 0,
                 format_text(plan->arena, "__asm__(%s);",
                             c_string_literal(plan->arena, text_of(*line))));
    return true;
}

/* `triple` is NULL for the build's own target. */
static FunctionAttempt *attempt_for(Plan *plan, FunctionReading reading, const char *triple)
{
    FunctionAttempt *attempt = NEW(plan->arena, FunctionAttempt);
    attempt->diagnostics.arena = plan->arena;
    attempt->reading = reading;
    attempt->reading.scope = plan_scope(plan, triple);
    attempt->reading.diagnostics = &attempt->diagnostics;
    attempt->reading.findings = &attempt->findings;
    attempt->is_right = write_attempt(plan, attempt);
    return attempt;
}

static void report(Plan *plan, const FunctionAttempt *attempt)
{
    Diagnostics *list =
        attempt->is_right ? &plan->expansion->warnings : &plan->expansion->diagnostics;
    APPEND(plan->arena, &list->list, attempt->diagnostics.list);
    APPEND(plan->arena, &plan->expansion->findings, attempt->findings);
}

static const char *first_error(const FunctionAttempt *attempt)
{
    if (attempt->diagnostics.list.count)
        return attempt->diagnostics.list.items->message;
    EACH (const Finding, finding, attempt->findings)
        if (rule_severity(finding->rule) == SEVERITY_ERROR)
            return finding->message;
    return "inlay cannot assemble for it";
}

static Code failing_code(Plan *plan, const Construct *construct, Location origin, const char *why)
{
    Code code = {0};
    bool is_inline = construct->in_macro || construct->in_arguments;
    add_code(plan, &code, origin,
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

static void add_attempt(Plan *plan, const FunctionReading *given, const FunctionAttempt *attempt,
                        Branches *branches)
{
    const ArmTarget *target = given->heading;
    const Variant *variant = attempt->variant;
    Branch branch = {arm_target_name(plan->arena, target), target->platform,
                     lines_condition(plan, target), given->arm, attempt->code};
    if (variant)
        branch.condition =
            format_text(plan->arena, "%s && %s", branch.condition, variant->condition);
    if (attempt->is_right)
        keep_statics(plan, &attempt->reading, &branch.code);
    else
        branch.code = failing_code(plan, given->construct, given->arm->span.begin,
                                   format_text(plan->arena, "this function cannot run %s: %s",
                                               variant ? variant->description : "here",
                                               first_error(attempt)));
    add_branch(plan, branches, branch);
}

/* Mistakes are those of the plain variant, unless a peer of it has none. */
static void plan_variants(Plan *plan, const FunctionReading *given, Branches *branches)
{
    const char *platform = given->heading->platform->name;
    bool keeps = is_kept(plan, given->heading);
    const FunctionAttempt *plain = attempt_for(plan, *given, platform);
    const FunctionAttempt *reported = plain;
    for (const Variant *variant = variants; variant->platform; variant++) {
        if (strcmp(variant->platform, platform) != 0 || (!keeps && !variant->is_peer))
            continue;
        FunctionAttempt *attempt = variant->triple ? attempt_for(plan, *given, variant->triple)
                                                   : NEW(plan->arena, FunctionAttempt);
        attempt->variant = variant;
        if (variant->is_peer && attempt->is_right && !reported->is_right)
            reported = attempt;
        if (keeps && !(attempt->is_right && is_same_code(&attempt->code, &plain->code)))
            add_attempt(plan, given, attempt, branches);
    }
    report(plan, reported);
    if (keeps)
        add_attempt(plan, given, plain, branches);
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
        const FunctionAttempt *attempt = attempt_for(plan, given, NULL);
        report(plan, attempt);
        add_attempt(plan, &given, attempt, branches);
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
        add_code(plan, &branch->code, origin, declaration(plan, head, true, more, ";"));
    } else if (head->is_static) {
        const char *more = define_once(&plan->definitions, "INLAY_STATIC", "", gnu_condition,
                                       " __attribute__((__unused__)) static", " static");
        add_code(plan, &branch->code, origin,
                 declaration(plan, head, false, format_text(plan->arena, "%s ", more), ""));
    } else {
        add_code(plan, &branch->code, origin, declaration(plan, head, true, "", ";"));
        add_code(plan, &branch->code, origin, declaration(plan, head, true, "", ""));
    }
}
