#include "read/inlay/names.h"

enum {
    LONGEST_IN_CAPITALS = 3
};

typedef struct Declared {
    const NameRegion *region;
    const NameRegion *group;
    bool may_be_overloaded;
    bool is_unset; /* a local with no initialiser, that nothing has mentioned since */
} Declared;

static const char qualifiers[] = "const volatile restrict __restrict __restrict__ _Atomic";
static const char type_words[] = "void char short int long float double signed unsigned bool auto "
                                 "complex wchar_t noexcept override final";
/* What follows one of these is not a variable that is being declared. */
static const char other_introducers[] = "struct union enum class typename using namespace new goto "
                                        "operator friend";

/* A reserved name, or a long one in capitals, may be a keyword or stand for an attribute. */
static bool may_be_variable(Text name)
{
    bool is_reserved = name.start[0] == '_' &&
                       (name.start[1] == '_' || name.start[1] != lower_case(name.start[1]));
    bool is_shouted = name.length > LONGEST_IN_CAPITALS &&
                      strspn(name.start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") >= name.length;
    return !is_reserved && !is_shouted && !text_is_among(name, type_words);
}

static bool is_visible(const Declared *declared)
{
    return declared && !declared->region->is_closed &&
           !(declared->group && declared->group->is_closed);
}

static void close_region(NameRegion *region)
{
    if (region)
        region->is_closed = true;
}

static Scope *current_scope(CNames *names)
{
    if (!names->scopes.count)
        PUSH(names->arena, &names->scopes, (Scope){.region = NEW(names->arena, NameRegion)});
    return &names->scopes.items[names->scopes.count - 1];
}

static void start_statement(Scope *scope)
{
    *scope = (Scope){.region = scope->region, .heading = scope->heading};
}

void names_end_statement(CNames *names)
{
    Scope *scope = current_scope(names);
    if (scope->parentheses)
        return;
    close_region(scope->pending);
    start_statement(scope);
}

static bool selects_member(Lexeme previous)
{
    return text_is(previous.text, ".") || text_is(previous.text, "->");
}

static bool may_start_declarator(const Scope *scope, Lexeme previous)
{
    if (previous.kind == LEXEME_WORD)
        return !text_is_among(previous.text, other_introducers);
    if (text_is(previous.text, ","))
        return !scope->parentheses && !scope->has_angle;
    return text_is(previous.text, "*") || text_is(previous.text, "&") ||
           text_is(previous.text, ">");
}

static bool declares_unset(const CNames *names, const Scope *scope, const Lexer *lexer)
{
    Text previous = names->previous.text;
    return !scope->parentheses && !scope->is_static && text_is_among(lexer->next.text, ", ;") &&
           (scope->has_initialiser ? text_is(previous, ",") : !text_is(previous, "return"));
}

/* What passes for a declarator here may be a use, as in `a * b;`, which proves as much. */
static void follow_word(CNames *names, const Lexer *lexer, NameRegion *group)
{
    Scope *scope = current_scope(names);
    Text word = lexer->last.text;
    Declared *known = map_find(&names->declared, word);
    if (known)
        known->is_unset = false;
    scope->is_static |= text_is(word, "static");
    scope->is_not_variable |= !scope->parentheses && text_is_among(word, "typedef template using");
    scope->is_inline |= text_is_among(word, "inline __inline __inline__ constexpr");
    bool is_global = names->scopes.count == 1 && !scope->parentheses && !names->in_macro;
    bool is_function = is_global && lexer_is_at(lexer, "(") && !scope->is_inline &&
                       !scope->has_initialiser && !text_is(names->previous.text, "static");
    bool ends_declarator = text_is_among(lexer->next.text, ", ) = ; [ __attribute__");
    if (!(is_function || ends_declarator) || (is_global && !scope->is_static) ||
        (scope->is_not_variable && !scope->parentheses) ||
        !may_start_declarator(scope, names->previous) || !may_be_variable(word))
        return;
    Declared **slot = (Declared **)map_slot(names->arena, &names->declared, word);
    if (is_visible(*slot)) {
        (*slot)->may_be_overloaded |= is_function;
        return;
    }
    *slot = NEW(names->arena, Declared);
    **slot = (Declared){scope->parentheses ? scope->pending : scope->region, group,
                        .is_unset = declares_unset(names, scope, lexer)};
}

static void follow_punctuation(CNames *names, char c)
{
    Scope *scope = current_scope(names);
    if (c == '(') {
        scope->parentheses++;
        scope->pending = scope->pending ? scope->pending : NEW(names->arena, NameRegion);
    } else if (c == ')' && scope->parentheses) {
        scope->parentheses--;
    } else if (c == '<') {
        scope->has_angle = true;
    } else if (c == '=') {
        scope->has_initialiser = true;
    } else if (c == ';') {
        names_end_statement(names);
    } else if (c == '{') {
        Scope inner = {NEW(names->arena, NameRegion), .heading = scope->pending};
        if (scope->parentheses)
            inner.heading = NULL;
        else if (inner.heading)
            start_statement(scope);
        PUSH(names->arena, &names->scopes, inner);
    } else if (c == '}') {
        close_region(scope->region);
        close_region(scope->heading);
        close_region(scope->pending);
        names->scopes.count--;
    }
}

void names_follow(CNames *names, const Lexer *lexer, NameRegion *group)
{
    Lexeme lexeme = lexer->last;
    if (lexeme.kind == LEXEME_NEWLINE || text_is_among(lexeme.text, qualifiers))
        return;
    if (lexeme.kind == LEXEME_WORD)
        follow_word(names, lexer, group);
    else if (lexeme.kind == LEXEME_PUNCTUATION)
        follow_punctuation(names, *lexeme.text.start);
    names->previous = lexeme;
}

bool names_has_parameter(const CNames *names, Text name)
{
    EACH (const Text, parameter, names->parameters)
        if (text_equal(*parameter, name))
            return true;
    return false;
}

/* The names that a construct uses, each with the last arm that does. */
typedef struct NameUsage {
    const CNames *names;
    ForeignNames all;
    Map seen[2]; /* variables, then labels */
    const Arm *arm;
    const TemplateHead *emit; /* of a template, whose lines may have C anywhere */
} NameUsage;

static void add_use(NameUsage *usage, Text name, bool is_label)
{
    void **slot = map_slot(usage->names->arena, &usage->seen[is_label], name);
    if (!*slot)
        PUSH(usage->names->arena, &usage->all, (ForeignName){name, is_label});
    *slot = (void *)usage->arm;
}

/* A macro's parameter may be anything, unless it is an operand all by itself. */
static void use_name(NameUsage *usage, Text name, bool is_operand)
{
    const Declared *declared = map_find(&usage->names->declared, name);
    if (names_has_parameter(usage->names, name)
            ? is_operand
            : is_visible(declared) && !declared->may_be_overloaded)
        add_use(usage, name, false);
}

static void use_code(NameUsage *usage, Text code, bool is_operand)
{
    Passage passage = {.text = code};
    Lexer lexer = lexer_start(NULL, &passage);
    size_t others = 0; /* lexemes other than parentheses */
    Map labels = {0};
    for (Lexer ahead = lexer; ahead.next.kind != LEXEME_END;) {
        others += !text_is_among(lexer_take(&ahead).text, "( )");
        if (lexer_is_at(&ahead, ":"))
            *map_slot(usage->names->arena, &labels, ahead.last.text) = usage;
    }
    while (lexer.next.kind != LEXEME_END) {
        Lexeme previous = lexer.last;
        Lexeme lexeme = lexer_take(&lexer);
        if (lexeme.kind != LEXEME_WORD)
            continue;
        if (text_is(previous.text, "goto")) {
            if (!map_find(&labels, lexeme.text))
                add_use(usage, lexeme.text, true);
        } else if (!selects_member(previous)) {
            use_name(usage, lexeme.text, is_operand && others == 1);
        }
    }
}

static bool is_declared(const Arm *arm, Text name)
{
    EACH (const Declaration, declaration, arm->declarations)
        if (text_equal(declaration->name.text, name))
            return true;
    return false;
}

static void use_arm(NameUsage *usage, const Sources *sources, const Arm *arm)
{
    usage->arm = arm;
    if (usage->emit && arm->kind == ARM_LINES && (arm->targets.count || arm->is_implicit) &&
        usage->emit->assembler.text.start)
        use_code(usage, usage->emit->assembler.text, true);
    if (arm->kind == ARM_C)
        use_code(usage, sources_text(sources, arm->code), false);
    EACH (const Declaration, declaration, arm->declarations) {
        if (declaration->expression.text.start)
            use_code(usage, declaration->expression.text, true);
        else if (declaration->direction != DIRECTION_TMP)
            use_name(usage, declaration->name.text, true);
    }
    EACH (const Line, line, arm->lines) {
        EACH (const Part, part, line->parts) {
            if (usage->emit)
                use_code(usage, sources_text(sources, part->span), false);
            else if (part->kind == PART_GOTO)
                add_use(usage, part->content.text, true);
            else if (part->kind == PART_CONSTANT)
                use_code(usage, part->content.text, false);
            else if (part->kind == PART_NAME && !is_declared(arm, part->content.text))
                use_name(usage, part->content.text, true);
        }
    }
}

static void note_if_unset(const CNames *names, Text name, Construct *construct)
{
    Declared *declared = map_find(&names->declared, name);
    if (!declared || !declared->is_unset)
        return;
    declared->is_unset = false;
    if (declared->region == names->scopes.items[names->scopes.count - 1].region)
        EACH (Arm, arm, construct->arms)
            PUSH(names->arena, &arm->unset_names, name);
}

void names_find_foreign(const CNames *names, const Sources *sources, Construct *construct)
{
    NameUsage usage = {.names = names, .emit = construct->emit};
    EACH (const Arm, arm, construct->arms)
        use_arm(&usage, sources, arm);
    EACH (Arm, arm, construct->arms) {
        use_arm(&usage, sources, arm);
        EACH (const ForeignName, name, usage.all)
            if (map_find(&usage.seen[name->is_label], name->name) != arm)
                PUSH(names->arena, &arm->foreign_names, *name);
    }
    EACH (const ForeignName, name, usage.all)
        note_if_unset(names, name->name, construct);
}
