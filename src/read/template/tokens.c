/* Cuts a template's line into the assembler's tokens and the holes between them. Which braces are
 * the machine's is decided by where they stand, so a C variable may have a register's name. */
#include "read/template/reader.h"

#include "isa/dialect.h"

enum {
    MOST_PIECES = 1024 /* in a line, so that aliases of aliases cannot fill the memory */
};

typedef struct Splitter {
    TemplateReader *reader;
    Lexer *lexer;
    LineKind kind;
    ARRAY(LinePiece) pieces;
} Splitter;

static const LinePiece *last_piece(const Splitter *splitter)
{
    return splitter->pieces.count ? &splitter->pieces.items[splitter->pieces.count - 1] : NULL;
}

static const Picker *picker_at(const Splitter *splitter, const Lexer *lexer)
{
    for (const Picker *picker = splitter->reader->template->stencils->pickers; picker->name;
         picker++)
        if (lexer_is_at(lexer, picker->name) && *lexeme_end(lexer->next) == '(')
            return picker;
    return NULL;
}

/* Zero unless the piece is a register. */
static uint8_t file_of(const Splitter *splitter, const LinePiece *piece)
{
    Register reg = {0};
    if (piece->kind == PIECE_PICKER)
        return piece->picker->file;
    return piece->kind == PIECE_TEXT &&
                   splitter->reader->target.isa->find_register(piece->text, &reg)
               ? reg.file
               : 0;
}

/* Takes C up to the bracket that closes the one just taken, and leaves that. */
static Text take_enclosed(Lexer *lexer)
{
    const char *start = lexer->next.text.start;
    const char *end = start;
    for (int depth = 0; !lexer_is_at_line_end(lexer); end = lexeme_end(lexer_take(lexer))) {
        depth +=
            text_is_among(lexer->next.text, "( [ {") - text_is_among(lexer->next.text, ") ] }");
        if (depth < 0)
            break;
    }
    return text_between(start, end);
}

/* After a brace: a vector register and its arrangement, as in `{v0.16b}`. */
static bool is_at_vector_list(const Splitter *splitter, Lexer ahead)
{
    const LinePieces *alias = map_find(&splitter->reader->aliases, ahead.next.text);
    LinePiece first = {.text = ahead.next.text, .picker = picker_at(splitter, &ahead)};
    lexer_take(&ahead);
    if (first.picker)
        return true;
    if (file_of(splitter, alias ? alias->items : &first) !=
        splitter->reader->target.isa->dialect->float_file)
        return false;
    return (alias && piece_is(*alias, 1, ".")) ||
           (lexer_take_if(&ahead, ".") && (ahead.next.kind == LEXEME_NUMBER ||
                                           text_is_among(ahead.next.text, "b h s d B H S D")));
}

static bool is_at_machines_brace(const Splitter *splitter)
{
    const LinePiece *last = last_piece(splitter);
    Lexer ahead = *splitter->lexer;
    lexer_take(&ahead);
    if (is_at_vector_list(splitter, ahead))
        return true;
    /* A mask follows its operand with no comma. What follows a dot is part of a mnemonic. */
    if (last && splitter->pieces.count > 1 && !text_is(last[-1].text, ".") &&
        (file_of(splitter, last) || (last->kind == PIECE_TEXT && text_is_among(last->text, "] }"))))
        return true;
    Text word = take_enclosed(&ahead);
    if (!last && lexer_after_next(&ahead).kind == LEXEME_WORD) /* a prefix, such as {evex} */
        return true;
    return word.length > 1 &&
           text_is_among(word, splitter->reader->target.isa->dialect->brace_words);
}

/* Takes `:i32` or the like off the end of a value, unless the colon is that of a `?`. */
static void take_width(LinePiece *piece)
{
    Passage passage = {.text = piece->content};
    int questions = 0;
    for (Lexer lexer = lexer_start(NULL, &passage); lexer.next.kind != LEXEME_END;) {
        Text token = lexer_take(&lexer).text;
        questions += text_is(token, "?") - text_is(token, ":");
        if (questions >= 0 || lexer_after_next(&lexer).kind != LEXEME_END ||
            !text_is_among(lexer.next.text, "i8 i16 i32 i64 u8 u16 u32 u64"))
            continue;
        piece->is_unsigned = *lexer.next.text.start == 'u';
        for (size_t i = 1; i < lexer.next.text.length; i++)
            piece->fixed_bits = (uint8_t)(piece->fixed_bits * 10 + lexer.next.text.start[i] - '0');
        piece->content = text_between(piece->content.start, token.start);
        return;
    }
}

static bool take_c(Splitter *splitter, const char *closer, LinePiece *piece)
{
    Lexer *lexer = splitter->lexer;
    Diagnostics *diagnostics = splitter->reader->diagnostics;
    Lexeme opener = lexer_take(lexer);
    lexer_take_if(lexer, "const");
    if (lexer_is_at(lexer, "goto") || lexer_is_at(lexer, "#"))
        return diagnose(diagnostics, lexer_span(lexer, lexer->next.text),
                        "a template's braces hold a C expression; its code runs after the C has");
    piece->content = take_enclosed(lexer);
    if (!lexer_take_if(lexer, closer))
        return diagnose(diagnostics, lexer_span(lexer, opener.text), "expected '%s' to close this",
                        closer);
    if (piece->kind == PIECE_VALUE)
        take_width(piece);
    return piece->content.length ||
           diagnose(diagnostics, lexer_span_since(lexer, opener), "expected a C expression");
}

/* Elsewhere, `<` and `>` are operators. */
static bool is_at_local_label(const Splitter *splitter)
{
    const LinePiece *last = last_piece(splitter);
    const char *at = splitter->lexer->next.text.start;
    if ((*at != '<' && *at != '>') || !is_word_character(at[1]))
        return false;
    return !last || (last->kind == PIECE_TEXT && !strchr("0123456789)<>", *last->text.start));
}

static bool take_label(Splitter *splitter, LabelKind kind, LinePiece *piece)
{
    Lexer *lexer = splitter->lexer;
    piece->kind = PIECE_LABEL;
    piece->label = kind;
    if (kind == LABEL_DYNAMIC)
        lexer_take(lexer);
    Lexeme sign = lexer_take(lexer);
    if (kind == LABEL_DYNAMIC || kind == LABEL_EXTERN)
        return lexer_is_at(lexer, "{")
                   ? take_c(splitter, "}", piece)
                   : diagnose(splitter->reader->diagnostics, lexer_span(lexer, sign.text),
                              "expected {ADDRESS} after 'extern'");
    piece->content = lexer_take(lexer).text;
    return is_word_character(*piece->content.start) ||
           diagnose(splitter->reader->diagnostics, lexer_span(lexer, sign.text),
                    "expected a label's name after '->'");
}

static bool is_at_arrow(const Lexer *lexer)
{
    return strncmp(lexer->next.text.start, "=>", 2) == 0;
}

/* A label in a quoted line has single braces, as a value has. */
static bool take_piece(Splitter *splitter, LinePiece *piece)
{
    Lexer *lexer = splitter->lexer;
    const char *at = lexer->next.text.start;
    bool is_quoted = splitter->kind == LINE_QUOTED;
    if (is_quoted && (*at == '{' || *at == '}') && at[1] == *at) {
        lexer_take(lexer);
        piece->text = lexer_take(lexer).text;
        return true;
    }
    if (*at == '{' && (is_quoted || !is_at_machines_brace(splitter))) {
        piece->kind = PIECE_VALUE;
        return take_c(splitter, "}", piece);
    }
    if ((piece->picker = picker_at(splitter, lexer))) {
        piece->kind = PIECE_PICKER;
        lexer_take(lexer);
        return take_c(splitter, ")", piece);
    }
    if (is_at_arrow(lexer) && at[2 + strspn(at + 2, " \t")] == '{')
        return take_label(splitter, LABEL_DYNAMIC, piece);
    if (lexer_is_at(lexer, "extern") || lexer_is_at(lexer, "->"))
        return take_label(splitter, *at == '-' ? LABEL_GLOBAL : LABEL_EXTERN, piece);
    if (is_at_local_label(splitter))
        return take_label(splitter, *at == '<' ? LABEL_LAST : LABEL_NEXT, piece);
    lexer_take(lexer);
    return true;
}

static void add_piece(Splitter *splitter, LinePiece piece)
{
    PUSH(splitter->reader->arena, &splitter->pieces, piece);
}

/* Takes `TYPE.MEMBER` as a value, its offset. */
static bool take_member(Splitter *splitter, LinePiece *piece)
{
    Lexer *lexer = splitter->lexer;
    Lexeme first = lexer->next;
    while (!lexer_is_at_line_end(lexer) && !text_is_among(lexer->next.text, ". ]"))
        lexer_take(lexer);
    Text type = text_between(first.text.start, lexer->next.text.start);
    const char *member = lexeme_end(lexer->next);
    if (!type.length || !lexer_is_at(lexer, ".") || lexer_after_next(lexer).kind != LEXEME_WORD)
        return diagnose(splitter->reader->diagnostics, lexer_span(lexer, first.text),
                        "expected a type and a member, as in '=> struct vm.top'");
    while (text_is_among(lexer->next.text, ". [")) {
        if (text_is(lexer_take(lexer).text, "["))
            take_enclosed(lexer);
        lexer_take(lexer);
    }
    *piece = (LinePiece){PIECE_VALUE, text_between(first.text.start, lexeme_end(lexer->last)),
                         .span = lexer_span_since(lexer, first)};
    piece->content =
        text_of(format_text(splitter->reader->arena, "offsetof(%.*s, %.*s)", TEXT_ARGUMENTS(type),
                            TEXT_ARGUMENTS(text_between(member, lexeme_end(lexer->last)))));
    return true;
}

static bool split_next(Splitter *splitter);

/* At the arrow of `[base => TYPE.MEMBER + more]`, respells all of it as the target's address. */
static bool split_field(Splitter *splitter)
{
    Lexer *lexer = splitter->lexer;
    Span arrow = lexer_span(lexer, (Text){lexer->next.text.start, 2});
    LinePieces all = {splitter->pieces.items, splitter->pieces.count};
    size_t base = all.count;
    while (base && !piece_is(all, base - 1, "[") && !piece_is(all, base - 1, "]"))
        base--;
    if (!base || piece_is(all, base - 1, "]") || base == all.count || splitter->kind == LINE_QUOTED)
        return diagnose(splitter->reader->diagnostics, arrow,
                        "expected '=>{LABEL}', or '[BASE => TYPE.MEMBER]' in a bare line");
    lexer_move_to(lexer, lexer->next.text.start + 2);
    Splitter offset = {splitter->reader, lexer, .kind = splitter->kind};
    LinePiece member = {0};
    if (!take_member(splitter, &member))
        return false;
    add_piece(&offset, member);
    while (!lexer_take_if(lexer, "]"))
        if (lexer_is_at_line_end(lexer)
                ? !diagnose(splitter->reader->diagnostics, all.items[base - 1].span,
                            "expected ']' to close this")
                : !split_next(&offset))
            return false;
    all.items = arena_copy(splitter->reader->arena, all.items, all.count, sizeof *all.items);
    splitter->pieces.count = base - 1;
    add_piece(splitter, (LinePiece){.text = text_of(" "), .span = all.items[base - 1].span});
    for (const char *at = splitter->reader->target.isa->dialect->offset_address; *at; at++) {
        if (*at == '@')
            APPEND(splitter->reader->arena, &splitter->pieces, pieces_after(all, base));
        else if (*at == '?')
            APPEND(splitter->reader->arena, &splitter->pieces, offset.pieces);
        else
            add_piece(splitter, (LinePiece){.text = {at, 1}, .span = arrow});
    }
    return true;
}

static bool split_next(Splitter *splitter)
{
    Lexer *lexer = splitter->lexer;
    /* C's lexer takes the `$` of AT&T's immediates for a letter. */
    Lexeme first = lexer->next;
    if (*first.text.start == '$')
        first.text.length = lexer->next.text.length = 1;
    const LinePiece *last = last_piece(splitter);
    LinePiece piece = {.follows_blank = first.text.start != lexeme_end(lexer->last)};
    bool is_suffix = last && text_is(last->text, ".") && !piece.follows_blank;
    const LinePieces *alias = is_suffix ? NULL : map_find(&splitter->reader->aliases, first.text);
    if (is_at_arrow(lexer) && first.text.start[2 + strspn(first.text.start + 2, " \t")] != '{')
        return split_field(splitter);
    if (!take_piece(splitter, &piece))
        return false;
    if (!piece.text.start)
        piece.text = text_between(first.text.start, lexeme_end(lexer->last));
    piece.span = lexer_span_since(lexer, first);
    if (!alias || piece.kind != PIECE_TEXT)
        alias = NULL;
    for (size_t i = 0; i < (alias ? alias->count : 1); i++) {
        LinePiece added = alias ? alias->items[i] : piece;
        added.span = piece.span;
        added.follows_blank = i ? added.follows_blank : piece.follows_blank;
        add_piece(splitter, added);
    }
    return splitter->pieces.count <= MOST_PIECES ||
           diagnose(splitter->reader->diagnostics, piece.span, "this line has more than %d tokens",
                    MOST_PIECES);
}

bool take_pieces(TemplateReader *reader, Lexer *lexer, LineKind kind, LinePieces *pieces)
{
    Splitter splitter = {reader, lexer, .kind = kind};
    const char *comment = reader->target.isa->comment;
    while (!lexer_is_at_line_end(lexer) &&
           !(kind == LINE_QUOTED && strncmp(lexer->next.text.start, comment, strlen(comment)) == 0))
        if (!split_next(&splitter))
            return false;
    *pieces = (LinePieces){splitter.pieces.items, splitter.pieces.count};
    return true;
}

const char *pieces_text(Arena *arena, LinePieces pieces)
{
    Buffer text = {.arena = arena};
    EACH (const LinePiece, piece, pieces)
        buffer_format(&text, "%s%.*s", piece->follows_blank && piece != pieces.items ? " " : "",
                      TEXT_ARGUMENTS(piece->text));
    return buffer_text(&text).start;
}

bool take_definition(TemplateReader *reader, Lexer *lexer, LinePiece *label)
{
    Splitter splitter = {reader, lexer, .kind = LINE_QUOTED};
    if (!split_next(&splitter))
        return false;
    *label = splitter.pieces.count ? *splitter.pieces.items : (LinePiece){0};
    return (label->kind == PIECE_LABEL && lexer_take_if(lexer, ":")) ||
           diagnose(reader->diagnostics, label->span,
                    "a label is defined as 'name:', '->name:' or '=>{label}:'");
}
