/* Obeys a directive: defines macros, enters headers, and passes over branches that are not taken.
 */
#include "clang/skim/unit.h"

/* Pragmas that change nothing in a statement, and those whose effect the skim cannot follow. */
static const char idle_pragmas[] = "visibility message region endregion";
static const char odd_pragmas[] = "__debug module include_alias error poison hdrstop mark inlay";
/* These bear on earlier declarations too. */
static const char symbol_pragmas[] = "weak redefine_extname";

void skim_set_macro(Skim *skim, Atom *name, const CMacro *macro)
{
    skim_require(skim, is_name(name) && !name->is_expanding && !skim->macros.open_calls);
    if (!name->macro)
        PUSH(&skim->worker->arena, &skim->skimmer->touched, name);
    /* libclang keeps no record of a definition's end, so to the tracer it may still apply. */
    name->is_used |= name->macro && !macro;
    name->macro = macro;
    name->macro_flags = skim->inclusion ? skim->inclusion->flags : 0;
}

static Atom *first_name(Skim *skim, AtomRange line)
{
    skim_require(skim, line.next < line.end && is_name(line.next->atom));
    return line.next->atom;
}

static void define(Skim *skim, SkimDirective *directive)
{
    AtomRange line = directive->line;
    Atom *name = first_name(skim, line);
    line.next++;
    if (!directive->is_read)
        directive->macro =
            macro_read(skim->macros.lexicon, (AtomToken *)line.next, range_length(line));
    directive->is_read = true;
    skim_require(skim, !directive->macro.is_malformed);
    skim_set_macro(skim, name, &directive->macro);
    PUSH(skim->arena, &skim->definitions,
         (SkimDefinition){name, skim->inclusion, skim->inclusion->next - 1});
}

/* The macro in `("NAME")`. */
static Atom *quoted_name(Skim *skim, AtomRange line)
{
    skim_require(skim, line.end - line.next == 3 && *line.next[1].atom->text.start == '"');
    Text string = line.next[1].atom->text;
    return skim_atom(skim, (Text){string.start + 1, string.length - 2});
}

static void pop_macro(Skim *skim, Atom *name)
{
    for (size_t i = skim->saved.count; i--;) {
        SavedMacro *saved = &skim->saved.items[i];
        if (saved->name != name)
            continue;
        skim_set_macro(skim, name, saved->macro);
        name->macro_flags = saved->flags;
        memmove(saved, saved + 1, (--skim->saved.count - i) * sizeof *saved);
        return;
    }
}

/* Some directives expand macros and some do not, so both readings count. */
static uint64_t hash_of_line(Skim *skim, AtomRange line)
{
    uint64_t hash = 0;
    uint32_t counter = skim->counter;
    for (const AtomToken *token = line.next; token < line.end; token++)
        hash = skim_mix(hash, token->atom->hash);
    macros_isolate(&skim->macros, line);
    for (AtomToken token; (token = macros_next(&skim->macros)).atom->role != ATOM_END;)
        hash = skim_mix(hash, token.atom->hash);
    macros_end_isolation(&skim->macros);
    skim_require(skim, counter == skim->counter);
    return hash;
}

/* GCC's pragmas are found by Clang's warnings, which system headers and other pragmas silence. */
static void note_pragma(Skim *skim, Text name, AtomRange line)
{
    uint64_t hash = hash_of_line(skim, line);
    if (text_is(name, "diagnostic")) {
        skim->diagnostic_pragmas = skim_mix(skim->diagnostic_pragmas, hash);
    } else if (text_is_among(name, symbol_pragmas)) {
        skim->symbol_pragmas = skim_mix(skim->symbol_pragmas, hash);
    } else {
        if (text_is(line.next->atom->text, "GCC"))
            hash = skim_mix(skim_mix(hash, skim->diagnostic_pragmas), skim->inclusion->flags);
        PUSH(skim->arena, &skim->pragmas, (SkimPragma){skim->output->count, hash});
    }
}

void skim_obey_pragma(Skim *skim, AtomRange line)
{
    skim_require(skim, !skim->macros.open_calls);
    skim->barrier_count++;
    AtomRange rest = line;
    Text name = first_name(skim, rest)->text;
    bool has_family = text_is_among(name, "GCC clang");
    rest.next += has_family;
    name = first_name(skim, rest)->text;
    rest.next++;
    skim_require(skim, !text_is_among(name, odd_pragmas));
    if (!has_family && text_is(name, "once")) {
        skim->inclusion->file->in_unit.is_once |= skim->inclusion->outer != NULL;
    } else if (has_family && text_is(name, "system_header")) {
        skim->inclusion->flags |= skim->inclusion->outer ? SKIM_SYSTEM : 0;
    } else if (!has_family && text_is(name, "push_macro")) {
        Atom *macro = quoted_name(skim, rest);
        PUSH(skim->arena, &skim->saved, (SavedMacro){macro, macro->macro, macro->macro_flags});
    } else if (!has_family && text_is(name, "pop_macro")) {
        pop_macro(skim, quoted_name(skim, rest));
    } else if (!text_is_among(name, idle_pragmas)) {
        note_pragma(skim, name, line);
    }
}

static void include(Skim *skim, const SkimDirective *directive)
{
    uint32_t counter = skim->counter;
    macros_isolate(&skim->macros, directive->line);
    SkimInclusion found = skim_find_header(skim, directive->kind == C_INCLUDE_NEXT);
    macros_end_isolation(&skim->macros);
    skim_require(skim, found.file && !skim->macros.open_calls && counter == skim->counter);
    skim_require(skim, !skim->macros.is_unsure);
    skim_enter(skim, found);
}

static bool is_defined(Skim *skim, AtomRange line)
{
    return macros_find(&skim->macros, &(AtomToken){.atom = first_name(skim, line)}) != NULL;
}

static bool is_taken(Skim *skim, const SkimDirective *branch)
{
    switch (branch->kind) {
    case C_IF:
    case C_ELIF:
        return condition_holds(&skim->macros, branch->line);
    case C_IFDEF:
    case C_ELIFDEF:
        return is_defined(skim, branch->line);
    case C_IFNDEF:
    case C_ELIFNDEF:
        return !is_defined(skim, branch->line);
    default:
        return true;
    }
}

static const SkimDirective *skip_branch(SkimInclusion *inclusion, const SkimDirective *branch)
{
    inclusion->next = inclusion->text->tokens.items + branch->next_branch;
    return directive_of(inclusion->next++);
}

/* Clang takes the rest of a #warning as it is, so no comment starts there. */
static bool opens_comment(const SkimInclusion *inclusion)
{
    const SkimText *file = inclusion->text;
    const char *start = file->text.start + (inclusion->next[-1].origin - file->origin);
    const char *end = start + strcspn(start, "\n");
    while (*end && end[-1 - (end[-1] == '\r')] == '\\')
        end += 1 + strcspn(end + 1, "\n");
    return memmem(start, (size_t)(end - start), "/*", 2) != NULL;
}

void skim_obey(Skim *skim)
{
    SkimInclusion *inclusion = skim->inclusion;
    SkimDirective *directive = directive_of(inclusion->next++);
    const SkimDirective *branch = directive;
    skim_spend(skim, 1);
    switch (directive->kind) {
    case C_DEFINE:
        define(skim, directive);
        break;
    case C_UNDEF:
        skim_set_macro(skim, first_name(skim, directive->line), NULL);
        break;
    case C_INCLUDE:
    case C_INCLUDE_NEXT:
        include(skim, directive);
        break;
    case C_IF:
    case C_IFDEF:
    case C_IFNDEF:
        while (!is_taken(skim, branch))
            branch = skip_branch(inclusion, branch);
        break;
    case C_ELSE:
    case C_ELIF:
    case C_ELIFDEF:
    case C_ELIFNDEF:
        while (branch->kind != C_ENDIF)
            branch = skip_branch(inclusion, branch);
        break;
    case C_PRAGMA:
        skim_obey_pragma(skim, directive->line);
        break;
    case C_LINE:
        inclusion->renumbering =
            (uint32_t)skim_mix(hash_of_line(skim, directive->line), inclusion->next[-1].origin) | 1;
        break;
    case C_FILE_END:
        skim_require(skim, !skim->macros.open_calls);
        skim->inclusion = inclusion->outer;
        skim->barrier_count++;
        break;
    default:
        skim_require(skim, directive->kind != C_OTHER_DIRECTIVE &&
                               !(directive->kind == C_WARNING && opens_comment(inclusion)));
    }
}
