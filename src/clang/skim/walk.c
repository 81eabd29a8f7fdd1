/* Walks through a unit's files as the host of the macro expander, and notes where the output can be
 * cut. */
#include "clang/skim/unit.h"

/* A unit that needs more is left to libclang. */
enum {
    BUDGET = 1 << 25,
    OUTPUT_LIMIT = 1 << 24,
};

/* Only the reader of a macro's arguments comes upon a directive. */
static AtomToken take(MacroExpander *macros)
{
    Skim *skim = (Skim *)macros;
    while (skim->inclusion->next->flags & SKIM_DIRECTIVE) {
        skim_require(skim, macros->open_calls);
        skim_obey(skim);
    }
    AtomToken token = *skim->inclusion->next++;
    token.flags |= skim->inclusion->flags;
    return token;
}

static bool parenthesis_follows(MacroExpander *macros)
{
    const AtomToken *next = ((Skim *)macros)->inclusion->next;
    return !(next->flags & SKIM_DIRECTIVE) && next->atom->role == ATOM_OPEN;
}

static uint32_t origin_of(MacroExpander *macros, const AtomToken *made, const MadePieces *pieces)
{
    /* What such a name means would differ from one unit to the next. */
    macros->is_unsure |= made->flags & SKIM_COUNTED && made->atom->macro;
    uint64_t hash = 0;
    EACH (const MadePiece, piece, *pieces)
        hash = skim_mix(hash, piece->from->origin);
    return (uint32_t)hash;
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
            skim_obey(skim);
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

static bool ends_in_cut(const AtomTokens *tokens)
{
    AtomRole last = tokens->count ? tokens->items[tokens->count - 1].atom->role : ATOM_SEMICOLON;
    return last >= ATOM_OPEN_BRACE && last <= ATOM_SEMICOLON;
}

/* Adds the use of one macro, or the text up to the next macro, directive or cut. */
static void add_stretch(Skim *skim)
{
    Arena *arena = &skim->worker->arena;
    SkimInclusion *inclusion = skim->inclusion;
    AtomToken token;
    if (inclusion->next->atom->macro) {
        if (macros_step(&skim->macros, &token))
            PUSH(arena, skim->output, token);
        macros_drain(&skim->macros, arena, skim->output);
        return;
    }
    do {
        token = *inclusion->next++;
        token.flags |= inclusion->flags;
        PUSH(arena, skim->output, token);
    } while (!ends_in_cut(skim->output) && !(inclusion->next->flags & SKIM_DIRECTIVE) &&
             !inclusion->next->atom->macro);
}

bool skim_advance(Skim *skim)
{
    const AtomTokens *output = skim->output;
    size_t known = skim->keywords.count;
    for (;;) {
        bool has_more = reach_text(skim, ends_in_cut(output));
        size_t start = output->count;
        if (has_more)
            add_stretch(skim);
        skim_require(skim, !skim->macros.is_unsure && output->count < OUTPUT_LIMIT);
        AtomRole role = ATOM_END;
        for (size_t i = start; i < output->count; i++) {
            role = output->items[i].atom->role;
            skim_require(skim, role != ATOM_STRANGE);
            if (role == ATOM_ASM)
                PUSH(skim->arena, &skim->keywords, i);
        }
        if (!has_more || (role == ATOM_SEMICOLON && skim->keywords.count > known))
            return has_more;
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
    bool is_strict = macros_have(&skim->macros, "__STRICT_ANSI__");
    skim->macros.is_strict_c = is_strict && skim->job->command.language == LANGUAGE_C;
    skim_require(skim,
                 (!skim->macros.is_strict_c || macros_have(&skim->macros, "__STDC_VERSION__")) &&
                     !macros_have(&skim->macros, "_MSC_VER"));
    if (is_strict || words_have(&skim->job->toolchain->dialect, "-trigraphs"))
        skim->doubts |= DOUBT_TRIGRAPH;
    if (!macros_have(&skim->macros, "__cpp_digit_separators"))
        skim->doubts |= DOUBT_NEW_LITERAL;
}

void skim_start(Skim *skim)
{
    static const MacroHost host = {take, parenthesis_follows, origin_of, NULL};
    const Words *dialect = &skim->job->toolchain->dialect;
    skim_require(skim, !words_have(dialect, "-fms-extensions") && !words_have(dialect, "-undef"));
    skim->doubts = DOUBT_ALWAYS;
    skim->macros = (MacroExpander){&host, skim->arena, skim->skimmer->lexicon, .budget = BUDGET};
    skim->output = &skim->skimmer->output;
    skim_set_search_path(skim);
    skim_define_builtins(skim);
    enter_made_up(skim, skim_made_up(skim, skim_predefined(skim)));
    skim_require(skim, !reach_text(skim, false));
    learn_dialect(skim);
    skim_enter(skim, skim_find_main_file(skim));
    enter_made_up(skim, skim_text(skim->arena, skim->macros.lexicon, command_directives(skim), 0));
}
