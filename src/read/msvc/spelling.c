/* Spells a line of an MSVC block in the Intel syntax of GNU as, which the instruction set's own
 * parser then reads, and prints the instruction in the syntax of a template. Each symbol passes
 * through as a blank, so its name can be anything. */
#include "isa/dialect.h"
#include "read/msvc/reader.h"

#define BLANK "inlay_blank"

/* Rust refuses labels that are made of ones and zeros. */
size_t msvc_label_number(size_t line)
{
    return 10 * line + 2;
}

const char *msvc_label_reference(const MsvcReader *reader, const MsvcLine *from,
                                 const MsvcSymbol *label)
{
    if (strcmp(label->name.spelling, "$") == 0)
        return ".";
    bool is_ahead = &reader->lines.items[label->line] > from;
    return format_text(reader->arena, "%zu%c", msvc_label_number(label->line),
                       is_ahead ? 'f' : 'b');
}

Register msvc_register(const MsvcReader *reader, const char *name)
{
    Register reg = {0};
    reader->target.isa->find_register(text_of(name), &reg);
    return reg;
}

static bool is_branch(const MsvcLine *line)
{
    Text words = text_of(line->words);
    return text_is(words, "call") || text_strip_prefix(&words, "j") ||
           text_strip_prefix(&words, "loop");
}

static void spell_operand(const MsvcLine *line, const MsvcOperand *operand, const char *symbol,
                          Buffer *text)
{
    bool is_target = !operand->is_memory && is_branch(line);
    if (operand->reg) {
        buffer_add(text, text_of(operand->reg));
        return;
    }
    if (operand->size && !is_target)
        buffer_format(text, "%s ptr ", msvc_size_word(operand->size));
    if (operand->segment)
        buffer_format(text, "%s:", operand->segment);
    if (operand->is_memory)
        buffer_add_char(text, '[');
    else if (operand->symbol && !is_target)
        buffer_add(text, text_of("offset "));
    if (operand->base)
        buffer_format(text, "%s+", operand->base);
    if (operand->index && operand->scale)
        buffer_format(text, "%s*%lld+", operand->index, (long long)operand->scale);
    else if (operand->index)
        buffer_format(text, "%s+", operand->index);
    if (operand->symbol)
        buffer_format(text, "%s%s", symbol, operand->constant ? "+" : "");
    if (operand->constant || !operand->symbol)
        buffer_format(text, "%lld", (long long)operand->constant);
    if (operand->is_memory)
        buffer_add_char(text, ']');
}

const char *msvc_spell(const MsvcReader *reader, const MsvcLine *line, const char *const *symbols)
{
    Buffer text = {.arena = reader->arena};
    buffer_add(&text, text_of(line->words));
    for (size_t i = 0; i < line->operands.count; i++) {
        char blank[] = BLANK "0";
        blank[strlen(BLANK)] = (char)('0' + i);
        buffer_add(&text, text_of(i ? ", " : " "));
        spell_operand(line, &line->operands.items[i], symbols && symbols[i] ? symbols[i] : blank,
                      &text);
    }
    return buffer_text(&text).start;
}

/* NULL, with the reason, if an assembler would refuse the line or guess at it. */
static const Item *assemble_line(MsvcReader *reader, const MsvcLine *line, Diagnostic *obstacle)
{
    AssemblyOptions options = {.keeps_items = true, .is_fragment = true};
    Diagnostics diagnostics = {.arena = reader->arena};
    Assembly assembly;
    const Passage *passage =
        sources_add(&reader->sources, "line", text_of(msvc_spell(reader, line, NULL)));
    *obstacle = (Diagnostic){.message = "the block is too long"};
    if (passage)
        assemble(&reader->sources, passage, &reader->target, &options, &diagnostics, &assembly);
    if (diagnostics.list.count)
        *obstacle = diagnostics.list.items[0];
    return passage && !diagnostics.list.count ? assembly.sections.items[0].items.items : NULL;
}

/* A type's size gives way to what the instruction takes, unless a scalar would be overrun or cut.
 */
static bool drop_implied_sizes(const MsvcReader *reader, MsvcLine *line)
{
    bool is_dropped = false;
    bool has_general = false;
    EACH (const MsvcOperand, operand, line->operands)
        has_general |= operand->reg && msvc_register(reader, operand->reg).file ==
                                           reader->target.stack_pointer.file;
    EACH (MsvcOperand, operand, line->operands) {
        if (!operand->size || !operand->is_sized_by_type)
            continue;
        bool is_scalar =
            !operand->type->element_size && operand->type->type.class != TYPE_AGGREGATE;
        if (is_scalar && ((has_general && operand->size < MSVC_WORD) ||
                          text_is_among(text_of(line->words), "push pop")))
            continue;
        operand->size = 0;
        is_dropped = true;
    }
    return is_dropped;
}

static bool accept_unknown(MsvcReader *reader, MsvcLine *line, const char *reason)
{
    EACH (const MsvcOperand, operand, line->operands)
        if (operand->symbol || (operand->reg && text_is_among(text_of(operand->reg), "esp ebp")))
            return msvc_refuse(reader, line->token, "what this does with '%.*s' is not known: %s",
                               TEXT_ARGUMENTS(operand->text), reason);
    line->kind = MSVC_LINE_UNKNOWN;
    reader->has_unknown_instruction = true;
    msvc_report(reader, line->token,
                (Finding){RULE_NOT_ANALYSED, .message = reason,
                          .consequence = "it is taken to change every register, and memory"});
    return true;
}

bool msvc_match(MsvcReader *reader, MsvcLine *line)
{
    /* Code that imports a function calls it as `dword ptr [name]`. */
    EACH (MsvcOperand, operand, line->operands)
        if (operand->symbol && operand->symbol->name.kind == MSVC_FUNCTION && is_branch(line))
            operand->is_memory = operand->base || operand->index;
    Diagnostic obstacle;
    Diagnostic second;
    const Item *item = assemble_line(reader, line, &obstacle);
    if (!item && drop_implied_sizes(reader, line))
        item = assemble_line(reader, line, &second);
    if (!item && obstacle.kind == DIAGNOSTIC_UNSUPPORTED)
        return accept_unknown(reader, line, obstacle.message);
    if (!item)
        return msvc_refuse(reader, line->token, "%s", obstacle.message);
    line->effects.arena = reader->arena;
    if (item->kind == ITEM_INSTRUCTION)
        reader->target.isa->effects(&item->mode, item->instruction, &line->effects);
    else
        line->kind = MSVC_LINE_DIRECTIVE;
    EACH (const MsvcOperand, operand, line->operands)
        if (operand->symbol && operand->symbol->name.kind == MSVC_LABEL &&
            !operand->symbol->is_own &&
            (!line->effects.target || line->effects.flow == FLOW_CALL || operand->constant))
            return msvc_refuse(reader, operand->text,
                               "a label outside the block can only be jumped to");
    return true;
}

bool msvc_assembles(MsvcReader *reader, const MsvcLine *line)
{
    return assemble_line(reader, line, &(Diagnostic){0});
}

const char *msvc_print(MsvcReader *reader, const MsvcLine *line, const char *const *symbols)
{
    Diagnostic obstacle;
    const Item *item = assemble_line(reader, line, &obstacle);
    if (!item) {
        msvc_refuse(reader, line->token, "%s", obstacle.message);
        return "";
    }
    Mode mode = item->mode;
    mode.syntax = 0;
    Buffer printed = {.arena = reader->arena};
    reader->target.isa->print(&mode, item->instruction, &printed);
    Buffer text = {.arena = reader->arena};
    for (const char *rest = buffer_text(&printed).start;; rest += sizeof BLANK) {
        const char *blank = strstr(rest, BLANK);
        Text plain = blank ? text_between(rest, blank) : text_of(rest);
        if (msvc_is_naked(reader))
            buffer_add(&text, plain);
        else
            template_add_escaped(&reader->target, plain, &text);
        if (!blank)
            return buffer_text(&text).start;
        buffer_add(&text, text_of(symbols[blank[strlen(BLANK)] - '0']));
        rest = blank;
    }
}
