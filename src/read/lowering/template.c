/* Prints the template as the compiler would, with each operand in its assigned register, and cuts
 * the result into pieces. Whatever a modifier adds to a register's name stays as text. An operand
 * that is printed in a way that no view of its register explains is pinned there. */
#include "read/lowering/stages.h"

#include "read/gnu/template.h"

#include <ctype.h>
#include <stdlib.h>

static void add_piece(Lowerer *lowerer, LoweredPiece piece, Text text)
{
    piece.text = text_copy(lowerer->arena, text);
    if (text.length)
        PUSH(lowerer->arena, &lowerer->lowered->pieces, piece);
}

static void add_text(Lowerer *lowerer, Text text)
{
    add_piece(lowerer, (LoweredPiece){.kind = PIECE_TEXT}, text);
}

static size_t holder_index(const Lowerer *lowerer, const LoweredOperand *holder)
{
    return (size_t)(holder - lowerer->lowered->operands.items);
}

/* The view that prints the holder's register as `name`, with any prefix; or NULL. */
static const View *find_view(const Lowerer *lowerer, const LoweredOperand *holder,
                             const BlockOperand *operand, Text name)
{
    const Target *target = lowerer->block->target;
    const Dialect *dialect = target->isa->dialect;
    Placement placement = operand->placement;
    if (operand_is(operand, CHOICE_MEMORY)) {
        placement.type = holder->input.type;
        placement.choice = target->isa->compilers->general_register(target, placement.type);
    }
    for (const View *view = dialect->views; view < dialect->views + dialect->view_count; view++) {
        Buffer text = {.arena = lowerer->arena};
        uint8_t size = view->type_size ? view->type_size : view->size;
        if (view->file == holder->file &&
            (!view->needs_exact_type || placement.type.size == size) &&
            !target->isa->compilers->print_operand(target, &placement, view->modifier, &text) &&
            text_equal(buffer_text(&text), name))
            return view;
    }
    return NULL;
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '%';
}

/* `text` ends with a zero byte. */
static void add_register(Lowerer *lowerer, const BlockOperand *operand, LoweredOperand *holder,
                         const char *text)
{
    bool is_named = false;
    const char *done = text;
    for (const char *end = text; *end;) {
        const char *word = end++;
        while (is_in_name(*word) && is_in_name(*end))
            end++;
        Text name = text_between(word, end);
        const View *view = find_view(lowerer, holder, operand, name);
        Register reg;
        if (view) {
            reg = (Register){holder->file, holder->number, view->offset, .size = view->size};
            uint8_t whole = lowerer->block->target->used_lanes[reg.file];
            reg.size = whole && reg.size > whole ? whole : reg.size;
            add_text(lowerer, text_between(done, word));
            add_piece(lowerer,
                      (LoweredPiece){PIECE_OPERAND, .index = holder_index(lowerer, holder),
                                     .view = reg, .modifier = view->modifier},
                      name);
            is_named = true;
            done = end;
        } else if (lowerer->block->target->isa->find_register(text_after(name, *word == '%'),
                                                              &reg)) {
            holder->is_pinned = true;
        }
    }
    /* One letter is the suffix of a mnemonic. */
    holder->is_pinned |= !is_named && strlen(text) > 1;
    add_text(lowerer, text_of(done));
}

static LoweredOperand *add_value(Lowerer *lowerer, size_t index, LoweredOperandKind kind)
{
    Lowered *lowered = lowerer->lowered;
    if (!lowerer->holders[index]) {
        const char *name = format_text(lowerer->arena, "%s_%zu",
                                       kind == LOWERED_SYMBOL ? "symbol" : "constant", index);
        PUSH(lowerer->arena, &lowered->operands, (LoweredOperand){name, kind, .source = index});
        lowerer->holders[index] = &lowered->operands.items[lowered->operands.count - 1];
    }
    return lowerer->holders[index];
}

/* A symbol that other files cannot name is reached through an alias, which the callers define. */
static void add_symbol(Lowerer *lowerer, size_t index, const char *text)
{
    const StatementOperand *source = &lowerer->statement.operands.items[index];
    const char *witness = lowerer->block->operands.items[index].placement.symbol;
    const char *found = strstr(text, witness);
    if (!found) {
        add_text(lowerer, text_of(text));
        return;
    }
    LoweredOperand *symbol = add_value(lowerer, index, LOWERED_SYMBOL);
    symbol->is_function = source->text.is_function;
    symbol->symbol = source->text.is_external ? source->value.symbol
                                              : format_text(lowerer->arena, "%s_%s",
                                                            lowerer->lowered->name, symbol->name);
    add_text(lowerer, text_between(text, found));
    add_piece(lowerer, (LoweredPiece){PIECE_OPERAND, .index = holder_index(lowerer, symbol)},
              text_of(symbol->symbol));
    if (source->text.is_external && source->value.constant)
        add_text(lowerer,
                 text_of(format_text(lowerer->arena, "%+lld", (long long)source->value.constant)));
    add_text(lowerer, text_of(found + strlen(witness)));
}

/* A constant that a modifier has changed stays as text. */
static void add_constant(Lowerer *lowerer, size_t index, const char *text)
{
    int64_t constant = lowerer->block->operands.items[index].placement.constant;
    const char *prefix = lowerer->block->target->isa->dialect->constant_prefix;
    Text digits = text_of(text);
    text_strip_prefix(&digits, prefix);
    if (!text_is(digits, format_text(lowerer->arena, "%lld", (long long)constant))) {
        add_text(lowerer, text_of(text));
        return;
    }
    LoweredOperand *holder = add_value(lowerer, index, LOWERED_CONSTANT);
    holder->constant = constant;
    add_text(lowerer, text_between(text, digits.start));
    add_piece(lowerer, (LoweredPiece){PIECE_OPERAND, .index = holder_index(lowerer, holder)},
              digits);
}

static void add_operand(Lowerer *lowerer, size_t index, const char *text)
{
    const BlockOperand *operand = &lowerer->block->operands.items[index];
    if (!operand_is(operand, CHOICE_CONSTANT))
        add_register(lowerer, operand, lowerer->holders[index], text);
    else if (operand->placement.symbol)
        add_symbol(lowerer, index, text);
    else
        add_constant(lowerer, index, text);
}

/* For a label or a mark such as `%=`. */
static void add_escape(Lowerer *lowerer, Span from, Text text)
{
    Arena *arena = lowerer->arena;
    size_t offset = from.begin - lowerer->reading->template->start;
    if (text_is(text, BLOCK_COPY_NUMBER)) {
        add_piece(lowerer, (LoweredPiece){.kind = PIECE_UNIQUE},
                  text_of(format_text(arena, "%zu", lowerer->number)));
        return;
    }
    if (!text_strip_prefix(&text, BLOCK_GOTO_PREFIX)) {
        add_text(lowerer, text);
        return;
    }
    size_t label = strtoul(text_copy(arena, text), NULL, 10);
    if (lowerer->has_detours && offset < lowerer->lowering->statement->template.text.length)
        add_text(lowerer, text_of(format_text(arena, LOWERING_DETOUR "f", label)));
    else
        add_piece(lowerer, (LoweredPiece){PIECE_LABEL, .index = label},
                  text_of(lowerer->lowered->labels.items[label]));
}

/* Turns pinned operands into text, and joins text to text. */
static void settle_pieces(Lowerer *lowerer)
{
    Lowered *lowered = lowerer->lowered;
    size_t count = 0;
    Buffer text = {0};
    EACH (const LoweredPiece, piece, lowered->pieces) {
        if (piece->kind != PIECE_TEXT &&
            !(piece->kind == PIECE_OPERAND && lowered->operands.items[piece->index].is_pinned)) {
            lowered->pieces.items[count++] = *piece;
            text.arena = NULL;
            continue;
        }
        if (!text.arena) {
            text = (Buffer){.arena = lowerer->arena};
            count++;
        }
        buffer_add(&text, text_of(piece->text));
        lowered->pieces.items[count - 1] =
            (LoweredPiece){.kind = PIECE_TEXT, buffer_text(&text).start};
    }
    lowered->pieces.count = count;
    EACH (LoweredOperand, operand, lowered->operands)
        if (operand->is_pinned)
            operand->numbers = BIT(operand->number);
}

bool lower_template(Lowerer *lowerer)
{
    Block *block = lowerer->block;
    Diagnostics obstacles = {.arena = lowerer->arena};
    block->references.count = 0;
    const Passage *printed = gnu_expand_template(lowerer->reading, block, &obstacles);
    if (!printed)
        return lowering_refuse(lowerer, "%s", obstacles.list.items[0].message);
    if (!printed->piece_count)
        add_text(lowerer, printed->text);
    size_t next = 0;
    for (size_t i = 0; i < printed->piece_count; i++) {
        const Piece *piece = &printed->pieces[i];
        size_t end = i + 1 < printed->piece_count ? piece[1].offset : printed->text.length;
        Text text = {printed->text.start + piece->offset, end - piece->offset};
        const Reference *references = block->references.items;
        while (next < block->references.count && references[next].span.begin < piece->from.begin)
            next++;
        if (piece->verbatim)
            add_text(lowerer, text);
        else if (next < block->references.count && references[next].span.begin == piece->from.begin)
            add_operand(lowerer, references[next].operand, text_copy(lowerer->arena, text));
        else
            add_escape(lowerer, piece->from, text);
    }
    settle_pieces(lowerer);
    return true;
}
