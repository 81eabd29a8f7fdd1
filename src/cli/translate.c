/* `inlay translate`: its options. */
#include "cli/cli.h"
#include "cli/outputs.h"
#include "cli/translating.h"
#include "write/msvc/msvc.h"

static const Translator translators[] = {
    {"rust", translate_to_rust, true},
    {"llvm", translate_to_llvm, true},
    {"json", translate_to_json, false},
};

static int choose_language(const char *language, TranslationPlan *plan)
{
    for (size_t i = 0; i < COUNT_OF(translators); i++)
        if (strcmp(language, translators[i].name) == 0)
            plan->translator = &translators[i];
    if (plan->translator)
        return STATUS_CLEAN;
    if (strcmp(language, "gnu") != 0)
        return cli_usage_error("translate", "--to takes rust, llvm, gnu or json");
    if (plan->callers)
        return cli_usage_error("translate", "--to gnu rewrites in place, and has no --callers");
    if (!plan->project.target && !plan->project.build_dirs.count)
        plan->project.target = MSVC_TARGET;
    return STATUS_CLEAN;
}

/* Reports a failure. */
static bool read_plan(Arena *arena, int argc, char **argv, TranslationPlan *plan)
{
    enum {
        OPTION_TO = 256,
        OPTION_AS,
        OPTION_TARGET,
        OPTION_CALLERS
    };
    static const struct option options[] = {
        {"to", required_argument, NULL, OPTION_TO},
        {"as", required_argument, NULL, OPTION_AS},
        {"target", required_argument, NULL, OPTION_TARGET},
        {"callers", required_argument, NULL, OPTION_CALLERS},
        {0},
    };
    Project *project = &plan->project;
    const char *language = "";
    int own_count = cli_take_flags(argc, argv, &project->flags, &project->flag_count);
    for (int option;
         (option = cli_next_option(arena, own_count, argv, "o:p:", options)) != OPTIONS_END;) {
        if (option == OPTION_TO)
            language = optarg;
        else if (option == OPTION_AS)
            plan->compiler = optarg;
        else if (option == OPTION_TARGET)
            project->target = optarg;
        else if (option == OPTION_CALLERS)
            plan->callers = optarg;
        else if (option == 'p')
            PUSH(arena, &project->build_dirs, optarg);
        else if (option == 'o')
            plan->output = optarg;
        else
            return false;
    }
    Target target;
    if (!cli_has_one_file(own_count, argv) ||
        (project->target && !cli_find_target(arena, project->target, &target)))
        return false;
    project->files = argv + optind;
    project->file_count = 1;
    return choose_language(language, plan) == STATUS_CLEAN;
}

int translate_command(Arena *arena, int argc, char **argv)
{
    TranslationPlan plan = {.output = "-"};
    if (!read_plan(arena, argc, argv, &plan))
        return STATUS_FAILURE;
    if (plan.compiler && !text_is_among(text_of(plan.compiler), "gcc clang"))
        return cli_usage_error(argv[0], "--as takes gcc or clang");
    /* GNU C and the callers are the source with its statements replaced, and may take its place. */
    const char *spared = plan.translator ? plan.project.files[0] : NULL;
    if (!outputs_spare(arena, argv[0], spared, plan.output, NULL) ||
        !outputs_spare(arena, argv[0], NULL, plan.output, plan.callers))
        return STATUS_FAILURE;
    return translate_file(arena, plan);
}
