/* Walks through a unit's files, obeying directives and noting where the output can be cut. */
#include "clang/skim/unit.h"

/* Pragmas that change nothing in a statement, and those whose effect the skim cannot follow. */
static const char idle_pragmas[] = "diagnostic visibility message region endregion";
static const char odd_pragmas[] = "__debug module include_alias error poison hdrstop mark inlay";

void skim_set_macro(Skim *skim, Atom *name, const SkimMacro *macro)
{
    skim_require(skim, skim_is_name(name) && !name->is_expanding && !skim->call_depth);
    if (!name->macro)
        PUSH(&skim->worker->arena, &skim->skimmer->touched, name);
    name->macro = macro;
    name->is_system_macro = skim->inclusion && skim->inclusion->flags & SKIM_SYSTEM;
}

static Atom *first_name(Skim *skim, SkimRange line)
{
    skim_require(skim, line.next < line.end && skim_is_name(line.next->atom));
    return line.next->atom;
}

static void define(Skim *skim, SkimDirective *directive)
{
    SkimRange line = directive->line;
    Atom *name = first_name(skim, line);
    line.next++;
    if (!directive->macro)
        directive->macro = skim_read_macro(skim, skim->inclusion->text->arena, line);
    skim_set_macro(skim, name, directive->macro);
}

/* The macro in `("NAME")`. */
static Atom *quoted_name(Skim *skim, SkimRange line)
{
    skim_require(skim, line.end - line.next == 3 && *line.next[1].atom->text.start == '"');
    Text string = line.next[1].atom->text;
    return skim_atom(&skim->skimmer->lexicon, (Text){string.start + 1, string.length - 2});
}

static void pop_macro(Skim *skim, Atom *name)
{
    for (size_t i = skim->saved.count; i--;) {
        SavedMacro *saved = &skim->saved.items[i];
        if (saved->name != name)
            continue;
        skim_set_macro(skim, name, saved->macro);
        name->is_system_macro = saved->is_system;
        memmove(saved, saved + 1, (--skim->saved.count - i) * sizeof *saved);
        return;
    }
}

/* Some pragmas expand macros and some do not, so both readings count. */
static void note_pragma(Skim *skim, SkimRange line)
{
    uint64_t hash = 0;
    uint32_t counter = skim->counter;
    for (const SkimToken *token = line.next; token < line.end; token++)
        hash = skim_mix(hash, token->atom->hash);
    skim_isolate(skim, line);
    for (SkimToken token; (token = skim_next(skim)).atom->role != ATOM_END;)
        hash = skim_mix(hash, token.atom->hash);
    skim_end_isolation(skim);
    skim_require(skim, counter == skim->counter);
    PUSH(skim->arena, &skim->pragmas, (SkimPragma){skim->output->count, hash});
}

void skim_obey_pragma(Skim *skim, SkimRange line)
{
    skim_require(skim, !skim->call_depth);
    skim->barrier_count++;
    SkimRange rest = line;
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
        PUSH(skim->arena, &skim->saved, (SavedMacro){macro, macro->macro, macro->is_system_macro});
    } else if (!has_family && text_is(name, "pop_macro")) {
        pop_macro(skim, quoted_name(skim, rest));
    } else if (!text_is_among(name, idle_pragmas)) {
        note_pragma(skim, line);
    }
}

static void include(Skim *skim, const SkimDirective *directive)
{
    uint32_t counter = skim->counter;
    skim_isolate(skim, directive->line);
    SkimInclusion found = skim_find_header(skim, directive->kind == SKIM_INCLUDE_NEXT);
    skim_end_isolation(skim);
    skim_require(skim, found.file && !skim->call_depth && counter == skim->counter);
    skim_enter(skim, found);
}

static bool is_taken(Skim *skim, const SkimDirective *branch)
{
    switch (branch->kind) {
    case SKIM_IF:
    case SKIM_ELIF:
        return skim_holds(skim, branch->line);
    case SKIM_IFDEF:
    case SKIM_ELIFDEF:
        return first_name(skim, branch->line)->macro != NULL;
    case SKIM_IFNDEF:
    case SKIM_ELIFNDEF:
        return first_name(skim, branch->line)->macro == NULL;
    default:
        return true;
    }
}

static const SkimDirective *skip_branch(SkimInclusion *inclusion, const SkimDirective *branch)
{
    inclusion->next = inclusion->text->tokens.items + branch->next_branch;
    return inclusion->next++->directive;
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

static void obey(Skim *skim)
{
    SkimInclusion *inclusion = skim->inclusion;
    SkimDirective *directive = inclusion->next++->directive;
    const SkimDirective *branch = directive;
    switch (directive->kind) {
    case SKIM_DEFINE:
        define(skim, directive);
        break;
    case SKIM_UNDEF:
        skim_set_macro(skim, first_name(skim, directive->line), NULL);
        break;
    case SKIM_INCLUDE:
    case SKIM_INCLUDE_NEXT:
        include(skim, directive);
        break;
    case SKIM_IF:
    case SKIM_IFDEF:
    case SKIM_IFNDEF:
        while (!is_taken(skim, branch))
            branch = skip_branch(inclusion, branch);
        break;
    case SKIM_ELSE:
    case SKIM_ELIF:
    case SKIM_ELIFDEF:
    case SKIM_ELIFNDEF:
        while (branch->kind != SKIM_ENDIF)
            branch = skip_branch(inclusion, branch);
        break;
    case SKIM_PRAGMA:
        skim_obey_pragma(skim, directive->line);
        break;
    case SKIM_LINE:
        inclusion->is_renumbered = true;
        break;
    case SKIM_FILE_END:
        skim_require(skim, !skim->call_depth);
        skim->inclusion = inclusion->outer;
        skim->barrier_count++;
        break;
    default:
        skim_require(skim, directive->kind != SKIM_OTHER &&
                               !(directive->kind == SKIM_WARNING && opens_comment(inclusion)));
    }
}

SkimToken skim_take_written(Skim *skim)
{
    /* Only the reader of a macro's arguments comes upon a directive. */
    while (skim->inclusion->next->flags & SKIM_DIRECTIVE) {
        skim_require(skim, skim->call_depth);
        obey(skim);
    }
    SkimToken token = *skim->inclusion->next++;
    token.flags |= skim->inclusion->flags;
    return token;
}

static void note_cut(Skim *skim)
{
    SkimPlace here = {skim->inclusion, skim->inclusion->next, skim->barrier_count, skim->counter};
    size_t index = skim->output->count;
    if (skim->cuts.count && skim->cuts.items[skim->cuts.count - 1].index == index)
        skim->cuts.items[skim->cuts.count - 1].last = here;
    else
        PUSH(skim->arena, &skim->cuts, (Cut){index, here, here});
}

/* Obeys directives up to the next token of a file. False if there is none. */
static bool reach_text(Skim *skim, bool is_cut)
{
    if (is_cut)
        note_cut(skim);
    if (skim->inclusion->next->flags & SKIM_DIRECTIVE) {
        while (skim->inclusion && skim->inclusion->next->flags & SKIM_DIRECTIVE)
            obey(skim);
        if (!skim->inclusion)
            return false;
        if (is_cut)
            note_cut(skim);
    }
    SkimInclusion *inclusion = skim->inclusion;
    inclusion->file->in_unit.reading_count += !inclusion->is_read;
    inclusion->is_read = true;
    skim->use_origin = inclusion->next->origin;
    return true;
}

bool skim_advance(Skim *skim)
{
    size_t known = skim->keywords.count;
    for (AtomRole last = ATOM_SEMICOLON;;) {
        bool is_cut = last >= ATOM_OPEN_BRACE && last <= ATOM_SEMICOLON;
        if (skim_is_idle(skim) && !reach_text(skim, is_cut))
            return false;
        SkimToken token;
        if (!skim_step(skim, &token))
            continue;
        last = token.atom->role;
        skim_require(skim, last != ATOM_STRANGE);
        if (last == ATOM_ASM)
            PUSH(skim->arena, &skim->keywords, skim->output->count);
        PUSH(&skim->worker->arena, skim->output, token);
        if (last == ATOM_SEMICOLON && skim->keywords.count > known)
            return true;
    }
}

/* Its -D and -U come before any -include, wherever they stand. */
static Text command_directives(Skim *skim)
{
    Buffer macros = {.arena = skim->arena};
    Buffer headers = {.arena = skim->arena};
    EACH (const PreprocessorFlag, flag, skim->flags) {
        if (word_matches(text_of(flag->name), "-D -U")) {
            skim_write_macro_flag(skim, &macros, flag->name[1], flag->value);
        } else if (strcmp(flag->name, "-include") == 0) {
            skim_require(skim, !strpbrk(flag->value, "\"\\\r\n"));
            buffer_format(&headers, "#include \"%s\"\n", flag->value);
        }
    }
    buffer_add(&macros, buffer_text(&headers));
    return buffer_text(&macros);
}

static void enter_made_up(Skim *skim, const SkimText *text)
{
    SkimFile *file = NEW(skim->arena, SkimFile);
    skim_enter(skim, (SkimInclusion){.file = file, .text = text, .path = ""});
}

/* C89 has no `//` comments, and Microsoft's mode has a preprocessor of its own. */
static void learn_dialect(Skim *skim)
{
    bool is_strict = skim_is_defined(skim, "__STRICT_ANSI__");
    skim->is_strict_c = is_strict && skim->job->command.language == LANGUAGE_C;
    skim_require(skim, (!skim->is_strict_c || skim_is_defined(skim, "__STDC_VERSION__")) &&
                           !skim_is_defined(skim, "_MSC_VER"));
    if (is_strict || words_have(&skim->job->toolchain->dialect, "-trigraphs"))
        skim->doubts |= DOUBT_TRIGRAPH;
    if (!skim_is_defined(skim, "__cpp_digit_separators"))
        skim->doubts |= DOUBT_NEW_LITERAL;
}

void skim_start(Skim *skim)
{
    const Words *dialect = &skim->job->toolchain->dialect;
    skim_require(skim, !words_have(dialect, "-fms-extensions") && !words_have(dialect, "-undef"));
    skim->doubts = DOUBT_ALWAYS;
    skim_reserve_stacks(skim);
    skim_set_search_path(skim);
    skim_define_builtins(skim);
    enter_made_up(skim, skim_made_up(skim, skim_predefined(skim)));
    skim_require(skim, !reach_text(skim, false));
    learn_dialect(skim);
    skim_enter(skim, skim_find_main_file(skim));
    enter_made_up(skim,
                  skim_text(skim->arena, &skim->skimmer->lexicon, command_directives(skim), 0));
}
