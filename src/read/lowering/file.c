/* A function is named after the file and the C function where its statement is first used, so an
 * edit elsewhere leaves the name as it is. */
#include "read/lowering/file.h"

#include "read/lowering/lending.h"
#include "clang/paths.h"
#include "clang/wire.h"

#include <ctype.h>

/* Equal for statements that one function can serve. */
static Text identity(Arena *arena, const Statement *statement)
{
    Statement plain = *statement;
    plain.operands.items =
        arena_copy(arena, plain.operands.items, plain.operands.count, sizeof(StatementOperand));
    bool is_unique = statement->kind == STATEMENT_FILE_SCOPE;
    EACH (StatementOperand, operand, plain.operands) {
        OperandText text = operand->text;
        is_unique |= operand->value.symbol && !text.is_external &&
                     !strpbrk(operand->constraint, "rgm0123456789");
        operand->text =
            (OperandText){.has_no_address = text.has_no_address, .is_external = text.is_external};
    }
    plain.function = NULL;
    plain.serial = is_unique ? statement->serial : 0;
    Buffer key = {.arena = arena};
    wire_identity(&key, &plain);
    return buffer_text(&key);
}

static void add_word(Buffer *name, Text word)
{
    for (size_t i = 0; i < word.length; i++)
        if (isalnum((unsigned char)word.start[i]))
            buffer_add_char(name, word.start[i]);
        else if (name->bytes.items[name->bytes.count - 1] != '_')
            buffer_add_char(name, '_');
    if (name->bytes.items[name->bytes.count - 1] != '_')
        buffer_add_char(name, '_');
}

static const char *new_name(LoweredFile *file, const Statement *statement)
{
    if (statement->is_external)
        return statement->function;
    Buffer name = {.arena = file->arena};
    Text rest = text_of(path_last_part(file->path));
    buffer_add(&name, text_of("inlay_"));
    add_word(&name, text_split(&rest, '.'));
    add_word(&name, text_of(statement->function ? statement->function : ""));
    void **slot = map_slot(file->arena, &file->counts, buffer_text(&name));
    size_t *count = *slot = *slot ? *slot : NEW(file->arena, size_t);
    return format_text(file->arena, "%s%zu", buffer_text(&name).start, ++*count);
}

static bool in_one_function(const Statement *a, const Statement *b)
{
    return a->function && b->function && strcmp(a->function, b->function) == 0;
}

/* The statements of a naked function make one body. */
static Lowering *extend_body(LoweredFile *file, Lowering *body, const Statement *statement)
{
    const Lowered *more = &lower_statement(file->arena, statement, file->manner, "", 0)->lowered;
    PUSH(file->arena, &body->lowered.pieces, (LoweredPiece){.kind = PIECE_TEXT, "\n"});
    APPEND(file->arena, &body->lowered.pieces, more->pieces);
    if (more->refusal)
        body->lowered.refusal = more->refusal;
    return body;
}

/* The reader exports each label that C declares, but sees one statement at a time. LLVM does not
 * let a symbol that an earlier one made weak become global. */
static void keep_weak(LoweredFile *file, LoweredPiece *piece)
{
    Buffer kept = {.arena = file->arena};
    for (Text rest = text_of(piece->text); rest.length;) {
        Text line = text_split(&rest, '\n');
        Text name = line;
        if (text_strip_prefix(&name, ".weak "))
            *map_slot(file->arena, &file->weak, name) = file;
        else if (text_strip_prefix(&name, ".globl ") && map_find(&file->weak, name))
            continue;
        buffer_add(&kept, line);
        buffer_add(&kept, text_of(rest.length ? "\n" : ""));
    }
    piece->text = buffer_text(&kept).start;
}

static Lowering *lowering_for(LoweredFile *file, const Statement *statement)
{
    Arena *arena = file->arena;
    bool is_naked = statement->kind == STATEMENT_NAKED && statement->function;
    Text key = is_naked ? text_of(statement->function) : identity(arena, statement);
    Lowering *lowering = map_find(&file->known, key);
    if (lowering)
        return is_naked ? extend_body(file, lowering, statement) : lowering;
    lowering = lower_statement(arena, statement, file->manner, new_name(file, statement),
                               file->lowerings.count + 1);
    if (statement->kind == STATEMENT_FILE_SCOPE)
        keep_weak(file, lowering->lowered.pieces.items);
    PUSH(arena, &file->lowerings, lowering);
    *map_slot(arena, &file->known, key) = lowering;
    return lowering;
}

static void add_use(LoweredFile *file, const Statement *statement)
{
    LoweredUse use = {statement, .lowering = lowering_for(file, statement)};
    for (size_t i = file->uses.count; use.lowering->inherits_register && i--;) {
        LoweredUse *earlier = &file->uses.items[i];
        if (earlier->must_stay || !in_one_function(earlier->statement, statement))
            break;
        earlier->must_stay = true;
    }
    PUSH(file->arena, &file->uses, use);
}

void lower_file(LoweredFile *file, Statement *const *statements, size_t count)
{
    mark_lent_variables(file->arena, statements, count);
    for (size_t i = 0; i < count; i++)
        add_use(file, statements[i]);
}
