/* Reads `.arch`, `.feature` and `.alias`, which a template may also inherit from its file. */
#include "read/template/reader.h"

#include "isa/dialect.h"
#include "read/inlay/inlay.h"

Text take_directive(Arena *arena, Lexer *lexer)
{
    if (!lexer_is_at(lexer, ".") || !is_word_character(*lexeme_end(lexer->next)))
        return text_of("");
    lexer_take(lexer);
    return text_of(text_copy_lower(arena, lexer_take(lexer).text));
}

/* Takes a name with any dots and dashes in it, as in `sse4.1`. */
static Text take_word(Lexer *lexer)
{
    Text word = {lexer->next.text.start, strcspn(lexer->next.text.start, ", \t")};
    lexer_move_to(lexer, word.start + word.length);
    return word;
}

static bool has_text(const Line *line)
{
    return line->kind == LINE_BARE || line->kind == LINE_QUOTED;
}

static const Platform *read_arch(Sources *sources, const Line *line, Lexer *lexer,
                                 Diagnostics *diagnostics)
{
    Text name = take_word(lexer);
    const Platform *platform = platform_named(text_is(name, "x64") ? text_of("x86_64") : name);
    if (!name.length || !lexer_is_at_line_end(lexer))
        diagnose(diagnostics, line->span, "expected '.arch' and one target");
    else if (!platform)
        diagnose(diagnostics, lexer_span(lexer, name), "%s",
                 unknown_platform_complaint(sources->arena, name));
    return platform;
}

static const Platform *arch_of_arm(Sources *sources, const Arm *arm, Diagnostics *diagnostics)
{
    const Platform *platform = NULL;
    EACH (const Line, line, arm->lines) {
        if (!has_text(line))
            continue;
        Lexer lexer = lexer_start(sources, line->passage);
        if (!text_is(take_directive(sources->arena, &lexer), "arch"))
            continue;
        if (!arm->is_implicit)
            diagnose(diagnostics, line->span, "an arm's heading gives its target; remove '.arch'");
        else if (line != arm->lines.items)
            diagnose(diagnostics, line->span, "'.arch' must be the first line of its template");
        else
            platform = read_arch(sources, line, &lexer, diagnostics);
    }
    return platform;
}

/* The mistakes of settings are reported where they are read for their own sake. */
const Platform *template_arch(Sources *sources, const Construct *construct, const Arm *arm,
                              Diagnostics *diagnostics)
{
    const Platform *platform = arch_of_arm(sources, arm, diagnostics);
    for (const TemplateSettings *settings = construct->emit->settings;
         settings && !platform && arm->is_implicit; settings = settings->earlier)
        if (settings->construct->arms.count)
            platform = arch_of_arm(sources, settings->construct->arms.items,
                                   &(Diagnostics){.arena = sources->arena});
    return platform;
}

static void add_features(TemplateReader *reader, const Extension *extension)
{
    reader->lists_features = true;
    feature_set_add(&reader->features, &extension->features);
    feature_set_add(&reader->target.mode.features, &extension->features);
}

static bool read_features(TemplateReader *reader, const Line *line, Lexer *lexer)
{
    do {
        Text name = take_word(lexer);
        Extension extension;
        const char *nearest;
        if (!name.length)
            return diagnose(reader->diagnostics, line->span, "expected the name of a feature");
        if (!platform_extension(reader->arena, reader->platform, name, &extension, &nearest))
            return diagnose(reader->diagnostics, lexer_span(lexer, name),
                            "%s has no feature '%.*s'%s", reader->platform->name,
                            TEXT_ARGUMENTS(name), nearest);
        add_features(reader, &extension);
    } while (lexer_take_if(lexer, ",") || !lexer_is_at_line_end(lexer));
    return true;
}

static bool read_alias(TemplateReader *reader, const Line *line, Lexer *lexer)
{
    Lexeme name = lexer_take(lexer);
    LinePieces *pieces = NEW(reader->arena, LinePieces);
    Register reg;
    if (name.kind == LEXEME_WORD && lexer_take_if(lexer, ",") &&
        !take_pieces(reader, lexer, line->kind, pieces))
        return false;
    if (!pieces->count)
        return diagnose(reader->diagnostics, line->span, "expected '.alias NAME, OPERAND'");
    if (reader->target.isa->find_register(name.text, &reg))
        return diagnose(reader->diagnostics, lexer_span(lexer, name.text),
                        "'%.*s' is a register of %s already", TEXT_ARGUMENTS(name.text),
                        reader->platform->name);
    *map_slot(reader->arena, &reader->aliases, name.text) = pieces;
    return true;
}

bool is_setting(Text directive)
{
    return text_is_among(directive, "arch feature alias");
}

/* `.arch` has had its say already. */
bool read_setting(TemplateReader *reader, const Line *line, Text directive, Lexer *lexer)
{
    return text_is(directive, "arch") ||
           (text_is(directive, "alias") ? read_alias : read_features)(reader, line, lexer);
}

void read_settings(TemplateReader *reader, const Arm *arm)
{
    EACH (const Line, line, arm->lines) {
        Lexer lexer = has_text(line) ? lexer_start(reader->sources, line->passage) : (Lexer){0};
        Text name = has_text(line) ? take_directive(reader->arena, &lexer) : text_of("");
        if (name.length && is_setting(name))
            read_setting(reader, line, name, &lexer);
        else
            diagnose(reader->diagnostics, line->span,
                     "with no assembler, 'asm emit' takes only .arch, .feature and .alias");
    }
}

/* Settings that were made for another target do not apply. */
static bool serves(const TemplateReader *reader, const Construct *construct, const Arm *arm)
{
    const Platform *arch = template_arch(reader->sources, construct, arm, reader->diagnostics);
    EACH (const ArmTarget, target, arm->targets)
        if (target->platform == reader->platform)
            return true;
    return arm->is_implicit && (!arch || arch == reader->platform);
}

void start_settings(TemplateReader *reader, const ArmTarget *target, const TemplateSettings *last)
{
    EACH (const Extension, extension, target->extensions)
        add_features(reader, extension);
    ARRAY(const Construct *) all = {0};
    for (; last; last = last->earlier)
        PUSH(reader->arena, &all, last->construct);
    while (all.count--)
        EACH (const Arm, arm, all.items[all.count]->arms)
            if (serves(reader, all.items[all.count], arm)) {
                read_settings(reader, arm);
                break;
            }
}
