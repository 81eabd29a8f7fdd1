/* Most compilations have no block, and even asking the compiler which headers it reads would slow
 * them by a tenth or more. But a block is never valid C. So if a quick scan sees none, the command
 * is run as it is, with its messages held back, and success proves the scan right. Only after a
 * sighting or a failure does inlay find the exact inputs, expand them, and compile those. A check
 * has no such proof to rely on, and always starts from the exact inputs. */
#include "launch/launch.h"

#include "launch/checking.h"
#include "launch/porting.h"
#include "launch/replacing.h"
#include "launch/scan.h"
#include "write/report/excerpt.h"
#include "clang/msvc_scan.h"
#include "clang/own_headers.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* NULL for a platform with no table, or a variant of it that inlay cannot assemble for. */
static const Target *find_target(const Compilation *compilation, const CSettings *settings)
{
    Arena *arena = compilation->arena;
    Sources sources = {.arena = arena};
    Target *target = NEW(arena, Target);
    const char *name = compilation->platform ? compilation->platform->name : NULL;
    for (const Variant *variant = variants; name && variant->platform; variant++)
        if (strcmp(variant->platform, compilation->platform->name) == 0 &&
            holds_in_build(&sources, settings, variant->condition))
            name = variant->triple;
    if (!name || !target_find(arena, name, target))
        return NULL;
    target_follow_macros(arena, target, settings->definitions.items, settings->definitions.count);
    return target;
}

/* The system's own directories are left out, as their headers are many and change nothing. */
static CSettings find_settings(const Compilation *compilation)
{
    Arena *arena = compilation->arena;
    const CompilerFacts *facts = &compilation->facts[LANGUAGE_C];
    facts = facts->definitions.count ? facts : &compilation->facts[LANGUAGE_CXX];
    CSettings settings = {0};
    APPEND(arena, &settings.definitions, facts->definitions);
    APPEND(arena, &settings.directories, facts->quoted);
    EACH (const Argument, argument, compilation->invocation.arguments)
        if (argument->role == ROLE_DIRECTORY)
            PUSH(arena, &settings.directories, argument->value);
    return settings;
}

/* Link-time optimisation does not see what file-scope asm defines or uses. A command that links
 * other inputs may need it for those, and is left as it is. */
static void avoid_link_time_optimisation(Compilation *compilation)
{
    Invocation *invocation = &compilation->invocation;
    bool is_on = false;
    EACH (const Argument, argument, invocation->arguments) {
        if (argument->role == ROLE_OTHER_INPUT || strcmp(argument->value, "--") == 0)
            return;
        if (word_matches(text_of(argument->value), "-flto -flto=* -fno-lto"))
            is_on = strcmp(argument->value, "-fno-lto") != 0;
    }
    if (!is_on)
        return;
    invocation_add(compilation->arena, invocation,
                   (Argument){ROLE_OTHER, .joined = "", .value = "-fno-lto"});
}

static ExpansionOptions find_options(const Compilation *compilation, const char *required)
{
    ExpansionOptions options = {
        .platform = compilation->platform, .required = required, .omits_file_name = true};
    options.settings = find_settings(compilation);
    options.target = find_target(compilation, &options.settings);
    return options;
}

/* With such line ends, a first directive or comment would hide the blocks from port_inputs. */
static const char *hidden_block_problem(Arena *arena, Text text)
{
    const char *problem = text_line_end_problem(text);
    if (!problem)
        return NULL;
    Buffer mended = {.arena = arena};
    for (size_t i = 0; i < text.length; i++)
        buffer_add_char(&mended, (char)(text.start[i] == '\r' ? '\n' : text.start[i]));
    return msvc_scan(arena, buffer_text(&mended)).has_block ? problem : NULL;
}

/* GCC would complain of every other byte, and never say why. */
static bool check_encoding(const Compilation *compilation, const Input *input)
{
    const char *problem = text_encoding_problem(input->text);
    if (!problem)
        problem = hidden_block_problem(compilation->arena, input->text);
    if (!problem)
        return true;
    EACH (const Argument, argument, compilation->invocation.arguments)
        if (word_matches(text_of(argument->value), "-finput-charset=*"))
            return true;
    excerpt_print(stderr, (FilePlace){.file = input->name}, text_of(""), "error", problem);
    return false;
}

/* False if any has a mistake. All are reported. */
static bool expand_inputs(Compilation *compilation, const ExpansionOptions *options, Inputs inputs)
{
    bool is_sound = true;
    EACH (Input *, each, inputs) {
        Input *input = *each;
        is_sound &= check_encoding(compilation, input);
        if (!may_need_expansion(input->text))
            continue;
        Expansion *expansion = NEW(compilation->arena, Expansion);
        bool is_expanded =
            expand_file(compilation->arena, input->name, input->text, options, expansion);
        is_sound &= is_expanded;
        if (is_expanded && expansion->is_changed) {
            input->replacement = expansion->text;
            input->expansion = expansion->passage;
        }
        if (expansion->has_function)
            avoid_link_time_optimisation(compilation);
        if (!is_expanded || !compilation->was_checked)
            expansion_print_messages(expansion, stderr);
    }
    return is_sound;
}

static bool has_replacement(Inputs inputs)
{
    EACH (Input *, input, inputs)
        if ((*input)->replacement.start)
            return true;
    return false;
}

/* The command is part of it so that those which run at the same time do not race for a name. */
static uint64_t key_of(const Compilation *compilation, Inputs inputs)
{
    Buffer all = {.arena = compilation->arena};
    EACH (const Argument, argument, compilation->invocation.arguments)
        buffer_format(&all, "%s\n", argument->value);
    EACH (Input *, input, inputs) {
        Text text = (*input)->replacement;
        if (!text.start)
            continue;
        buffer_format(&all, "%s\n%zu\n", (*input)->name, text.length);
        buffer_add(&all, text);
    }
    return text_hash(buffer_text(&all));
}

static bool includes_jit_header(Arena *arena, Inputs inputs)
{
    EACH (Input *, input, inputs) {
        Includes includes = strstr((*input)->text.start, JIT_HEADER)
                                ? includes_find(arena, (*input)->text)
                                : (Includes){0};
        EACH (const Include, include, includes)
            if (text_is(include->header.name, JIT_HEADER))
                return true;
    }
    return false;
}

static bool finds_jit_header(const Compilation *compilation)
{
    for (Language language = 0; language < LANGUAGE_OTHER; language++) {
        Words paths =
            header_candidates(compilation->arena, &compilation->facts[language], text_of(""),
                              (HeaderName){HEADER_ANGLED, text_of(JIT_HEADER)});
        EACH (const char *, path, paths)
            if (access(*path, F_OK) == 0)
                return true;
    }
    return false;
}

/* Puts inlay's own headers last in the search, if they are wanted and nowhere in it. */
static bool supply_jit_header(Compilation *compilation, Inputs inputs)
{
    Arena *arena = compilation->arena;
    if (!includes_jit_header(arena, inputs) || finds_jit_header(compilation))
        return false;
    const char *directory = own_headers_directory(arena);
    if (!directory)
        return false;
    invocation_add(arena, &compilation->invocation,
                   (Argument){ROLE_SYSTEM_DIRECTORY, .joined = "-idirafter", .value = directory});
    memset(compilation->facts, 0, sizeof compilation->facts);
    return compilation_ask(compilation);
}

static Outcome run_command(const Compilation *compilation, Capture capture)
{
    sigset_t released = signals_hold();
    Outcome outcome =
        process_run(compilation->arena, &compilation->invocation.words, capture, &released);
    signals_release(&released);
    return outcome;
}

static LaunchResult compile_unexpanded(const Compilation *compilation)
{
    Outcome outcome = run_command(compilation, CAPTURE_NOTHING);
    return (LaunchResult){.problem = outcome.problem, .wait_status = outcome.wait_status};
}

static LaunchResult compile_replaced(Compilation *compilation, Inputs inputs)
{
    /* ccache would respell the paths below its base directory, and inlay not know them again. */
    setenv("CCACHE_BASEDIR", "", true);
    Replacing replacing = {
        compilation, inputs, {.arena = compilation->arena}, key_of(compilation, inputs)};
    int status =
        compilation->is_clang ? compile_with_overlay(&replacing) : compile_in_mirror(&replacing);
    return (LaunchResult){.problem = replacing.scratch.problem, .wait_status = status};
}

/* False if there is nothing to check, supply or expand, and so nothing was done. */
static bool compile_expanded(Compilation *compilation, const char *required,
                             const SourceChecker *checker, LaunchResult *result)
{
    const LaunchResult refusal = {.has_mistake = true};
    if (!compilation_ask(compilation)) {
        if (checker)
            *result = check_sources(checker, compilation, (Inputs){0}, NULL)
                          ? compile_unexpanded(compilation)
                          : refusal;
        return checker != NULL;
    }
    Inputs inputs = inputs_find(compilation);
    bool is_supplied = supply_jit_header(compilation, inputs);
    if (is_supplied)
        inputs = inputs_find(compilation);
    ExpansionOptions options = find_options(compilation, required);
    compilation->was_checked = checker && needs_check(checker, &compilation->invocation, inputs);
    if ((compilation->was_checked && !check_sources(checker, compilation, inputs, &options)) ||
        !expand_inputs(compilation, &options, inputs) || !port_inputs(compilation, inputs))
        *result = refusal;
    else if (has_replacement(inputs))
        *result = compile_replaced(compilation, inputs);
    else if (is_supplied || compilation->was_checked)
        *result = compile_unexpanded(compilation);
    else
        return false;
    return true;
}

/* Preprocessing passes a block through, a precompiled header may hold one in a macro, and what has
 * been printed cannot be taken back. */
static bool can_try_unchanged(Arena *arena, const Invocation *invocation)
{
    EACH (const Argument, argument, invocation->arguments)
        if (argument->role == ROLE_PRINTING || argument->is_header)
            return false;
    Words outputs = invocation_depfiles(arena, invocation);
    const Argument *output = invocation_find(invocation, ROLE_OUTPUT);
    if (output)
        PUSH(arena, &outputs, output->value);
    EACH (const char *, path, outputs)
        if (is_standard_output(*path))
            return false;
    return true;
}

static LaunchResult try_unchanged(Compilation *compilation, const char *required)
{
    Outcome outcome = run_command(compilation, CAPTURE_MESSAGES);
    LaunchResult result = {.problem = outcome.problem, .wait_status = outcome.wait_status};
    bool was_refused = WIFEXITED(outcome.wait_status) && WEXITSTATUS(outcome.wait_status) != 0 &&
                       !outcome.was_interrupted;
    compilation_rewind(compilation);
    if (!was_refused || !compile_expanded(compilation, required, NULL, &result))
        fwrite(outcome.captured.start, 1, outcome.captured.length, stderr);
    return result;
}

LaunchResult launch(Arena *arena, const Words *command, const char *required,
                    const SourceChecker *checker)
{
    /* If it were ignored, the exit status of each child would be lost. */
    signal(SIGCHLD, SIG_DFL);
    Compilation compilation = {.arena = arena};
    const Invocation *invocation = &compilation.invocation;
    if (invocation_read(arena, command, &compilation.invocation) &&
        invocation_find(invocation, ROLE_SOURCE) && !invocation_find(invocation, ROLE_DRY_RUN)) {
        LaunchResult result = {.problem = compilation_keep_standard_input(&compilation)};
        if (result.problem)
            return result;
        if (checker && (invocation_find(invocation, ROLE_PRINTING) || is_probe(arena, invocation)))
            checker = NULL;
        if (!checker && can_try_unchanged(arena, invocation) &&
            !scan_finds(&compilation, may_need_expansion))
            return try_unchanged(&compilation, required);
        if (compile_expanded(&compilation, required, checker, &result))
            return result;
    }
    return (LaunchResult){.problem = process_become(arena, &invocation->words).problem};
}
