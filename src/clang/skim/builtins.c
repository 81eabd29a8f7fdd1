/* The macros that are built into Clang, and _Pragma. */
#include "clang/skim/unit.h"

/* Takes the parenthesis after an operator such as __has_include, and the one after its operand. */
static void expect(Skim *skim, AtomRole role)
{
    skim_require(skim, macros_take(&skim->macros).atom->role == role);
}

static bool respell(Skim *skim, AtomToken *token, const char *spelling, uint16_t flags)
{
    token->atom = skim_atom(skim, text_of(spelling));
    token->flags |= flags;
    return true;
}

static bool give_number(Skim *skim, AtomToken *token, uint32_t number, uint16_t flags)
{
    return respell(skim, token, format_text(skim->arena, "%u", number), flags);
}

static bool give_counter(MacroExpander *macros, AtomToken *token)
{
    Skim *skim = (Skim *)macros;
    return give_number(skim, token, skim->counter++, SKIM_COUNTED);
}

/* Which line counts is left open where the use of a macro has several. After a #line, the
 * number only differs where the true one does. */
static bool give_line(MacroExpander *macros, AtomToken *token)
{
    Skim *skim = (Skim *)macros;
    SkimInclusion *inclusion = skim->inclusion;
    const char *text = inclusion->text->text.start;
    const AtomToken *last = inclusion->next - 1;
    uint32_t end = last->origin - inclusion->text->origin;
    uint32_t start = skim->use_origin - inclusion->text->origin;
    if (inclusion->line_offset < end) {
        Text passed = text_between(text + inclusion->line_offset, text + end);
        inclusion->line += (uint32_t)text_count(passed, '\n');
        inclusion->line_offset = end;
    }
    bool is_vague = inclusion->renumbering || last->flags & SKIM_DIRECTIVE ||
                    memchr(text + start, '\n', end - start);
    return give_number(skim, token, inclusion->line + inclusion->renumbering,
                       is_vague ? TOKEN_VAGUE : 0);
}

/* These differ between units only where the path of the file or of the unit does. */
static bool give_file(MacroExpander *macros, AtomToken *token)
{
    Skim *skim = (Skim *)macros;
    bool is_of_unit = text_is(token->atom->text, "__BASE_FILE__");
    const char *path = is_of_unit ? skim->job->entry.file : skim->inclusion->path;
    return respell(skim, token, format_text(skim->arena, "\"%s\"", path), TOKEN_VAGUE);
}

static bool give_depth(MacroExpander *macros, AtomToken *token)
{
    Skim *skim = (Skim *)macros;
    return give_number(skim, token, skim->inclusion->depth, TOKEN_VAGUE);
}

static bool give_time(MacroExpander *macros, AtomToken *token)
{
    return respell((Skim *)macros, token, "\"now\"", TOKEN_VAGUE);
}

static bool give_up(MacroExpander *macros, AtomToken *token)
{
    (void)token;
    macros->is_unsure = true;
    return true;
}

static bool give_presence(MacroExpander *macros, AtomToken *token)
{
    Skim *skim = (Skim *)macros;
    skim_require(skim, macros->isolation);
    expect(skim, ATOM_OPEN);
    bool is_there = skim_find_header(skim, text_is(token->atom->text, "__has_include_next")).file;
    expect(skim, ATOM_CLOSE);
    return respell(skim, token, is_there ? "1" : "0", 0);
}

static bool ask_about_operand(Skim *skim, AtomToken *token, AtomToken (*next)(MacroExpander *))
{
    Buffer operand = {.arena = skim->arena};
    expect(skim, ATOM_OPEN);
    for (const Atom *atom; (atom = next(&skim->macros).atom)->role != ATOM_CLOSE;) {
        skim_require(skim, is_name(atom) || atom->role == ATOM_STRING || text_is(atom->text, "::"));
        buffer_add(&operand, atom->text);
    }
    token->atom = skim_ask(skim, token->atom, buffer_text(&operand).start);
    return true;
}

static bool ask_as_written(MacroExpander *macros, AtomToken *token)
{
    return ask_about_operand((Skim *)macros, token, macros_take);
}

static bool ask_as_expanded(MacroExpander *macros, AtomToken *token)
{
    return ask_about_operand((Skim *)macros, token, macros_next);
}

/* A pragma can change it. */
static bool ask_float_method(MacroExpander *macros, AtomToken *token)
{
    Skim *skim = (Skim *)macros;
    skim_require(skim, !skim->pragmas.count);
    token->atom = skim_ask(skim, token->atom, NULL);
    return true;
}

/* In an argument it waits until the replacement is read. */
static bool obey_pragma_operator(MacroExpander *macros, AtomToken *token)
{
    Skim *skim = (Skim *)macros;
    (void)token;
    if (macros->isolation)
        return true;
    skim_require(skim, macros_next(macros).atom->role == ATOM_OPEN);
    Text string = macros_next(macros).atom->text;
    skim_require(skim, string.length > 1 && *string.start == '"' &&
                           macros_next(macros).atom->role == ATOM_CLOSE);
    Buffer line = {.arena = skim->arena};
    buffer_add(&line, text_of("#pragma "));
    for (size_t i = 1; i + 1 < string.length; i++) {
        i += string.start[i] == '\\' && strchr("\\\"", string.start[i + 1]);
        buffer_add_char(&line, string.start[i]);
    }
    const SkimText *text = skim_text(skim->arena, macros->lexicon, buffer_text(&line), 0);
    skim_obey_pragma(skim, directive_of(text->tokens.items)->line);
    return false;
}

static const struct {
    const char *names;
    CMacro macro;
} builtins[] = {
    {"__COUNTER__", {.evaluate = give_counter}},
    {"__LINE__", {.evaluate = give_line}},
    {"__FILE__ __FILE_NAME__ __BASE_FILE__", {.evaluate = give_file}},
    {"__INCLUDE_LEVEL__", {.evaluate = give_depth}},
    {"__DATE__ __TIME__ __TIMESTAMP__", {.evaluate = give_time}},
    {"__has_embed", {.evaluate = give_up}},
    {"__has_include __has_include_next", {.evaluate = give_presence}},
    {"__has_builtin __has_constexpr_builtin __has_feature __has_extension __has_warning "
     "__is_identifier __building_module __is_target_arch __is_target_vendor __is_target_os "
     "__is_target_environment __is_target_variant_os __is_target_variant_environment",
     {.evaluate = ask_as_written}},
    {"__has_attribute __has_declspec_attribute", {.evaluate = ask_as_expanded}},
    {"__FLT_EVAL_METHOD__", {.evaluate = ask_float_method}},
    {"_Pragma", {.evaluate = obey_pragma_operator}},
};

void skim_define_builtins(Skim *skim)
{
    static const CMacro has_standard_attribute = {.evaluate = ask_as_expanded};
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        for (Text rest = text_of(builtins[i].names); rest.length;)
            skim_set_macro(skim, skim_atom(skim, text_split(&rest, ' ')), &builtins[i].macro);
    bool is_c = skim->job->command.language == LANGUAGE_C;
    skim_set_macro(skim,
                   skim_atom(skim, text_of(is_c ? "__has_c_attribute" : "__has_cpp_attribute")),
                   &has_standard_attribute);
}
