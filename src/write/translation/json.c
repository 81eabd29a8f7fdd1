/* Prints lowered statements as JSON, for other translators to build on. */
#include "write/report/json_values.h"
#include "write/translation/translation.h"

static json_t *type_of(CType type)
{
    static const char *const classes[] = {[TYPE_INTEGER] = "integer",
                                          [TYPE_POINTER] = "pointer",
                                          [TYPE_FLOAT] = "float",
                                          [TYPE_VECTOR] = "vector",
                                          [TYPE_AGGREGATE] = "aggregate"};
    return json_pack("{s:s, s:I, s:b}", "class", classes[type.class], "size", (json_int_t)type.size,
                     "signed", type.is_signed);
}

static json_t *bundle_of(const LoweredParameter *bundle)
{
    json_t *members = json_array();
    EACH (const BundleMember, member, bundle->members)
        members = append(members, json_pack("{s:I, s:i, s:i, s:b}", "c_operand",
                                            (json_int_t)member->operand, "offset", member->offset,
                                            "size", member->size, "written", member->is_written));
    return json_pack("{s:s, s:n, s:i, s:o}", "kind", "bundle", "c_operand", "alignment",
                     bundle->alignment, "members", members);
}

static json_t *parameters_of(const Lowered *lowered)
{
    static const char *const kinds[] = {[PARAMETER_VALUE] = "value",
                                        [PARAMETER_COPY] = "copy",
                                        [PARAMETER_RESULT] = "result",
                                        [PARAMETER_ADDRESS] = "address"};
    json_t *list = json_array();
    EACH (const LoweredParameter, parameter, lowered->parameters) {
        json_t *object = json_pack("{s:s, s:s, s:o, s:I, s:b, s:b}", "name", parameter->name,
                                   "kind", kinds[parameter->kind], "type", type_of(parameter->type),
                                   "c_operand", (json_int_t)parameter->operand, "read",
                                   parameter->is_read, "written", parameter->is_written);
        list =
            append(list, parameter->members.count ? merge(object, bundle_of(parameter)) : object);
    }
    return list;
}

static json_t *transfer_of(LoweredTransfer transfer)
{
    if (!transfer.parameter)
        return json_null();
    return json_pack("{s:s, s:i, s:o}", "parameter", transfer.parameter->name, "offset",
                     transfer.offset, "type", type_of(transfer.type));
}

static const char *name_of(const Target *target, uint8_t file, unsigned number)
{
    return target->isa->compilers->clobber_name(target,
                                                (Register){file, .number = (uint8_t)number});
}

static json_t *add_registers(json_t *list, const Target *target, unsigned file, uint64_t numbers)
{
    EACH_BIT (number, numbers)
        list = append(list, json_string(name_of(target, (uint8_t)file, number)));
    return list;
}

static json_t *operand_of(Arena *arena, const Target *target, const LoweredOperand *operand)
{
    json_t *object = json_pack("{s:s}", "name", operand->name);
    if (operand->kind == LOWERED_CONSTANT)
        return merge(object, json_pack("{s:s, s:I}", "kind", "constant", "value",
                                       (json_int_t)operand->constant));
    if (operand->kind == LOWERED_SYMBOL)
        return merge(object, json_pack("{s:s, s:o}", "kind", "symbol", "symbol",
                                       string_of(arena, operand->symbol)));
    return merge(object,
                 json_pack("{s:s, s:s, s:o, s:o, s:o, s:b, s:b}", "kind", "register", "register",
                           name_of(target, operand->file, operand->number), "allowed",
                           add_registers(json_array(), target, operand->file, operand->numbers),
                           "input", transfer_of(operand->input), "output",
                           transfer_of(operand->output), "changed", operand->is_changed, "early",
                           operand->is_early));
}

static json_t *piece_of(Arena *arena, const Lowered *lowered, const LoweredPiece *piece)
{
    json_t *object = json_pack("{s:o}", "text", string_of(arena, piece->text));
    if (piece->kind == PIECE_LABEL)
        return merge(object, json_pack("{s:I}", "label", (json_int_t)piece->index));
    if (piece->kind == PIECE_UNIQUE)
        return merge(object, json_pack("{s:b}", "unique", true));
    if (piece->kind == PIECE_TEXT)
        return object;
    object =
        merge(object, json_pack("{s:s}", "operand", lowered->operands.items[piece->index].name));
    if (!piece->view.file)
        return object;
    return merge(object,
                 json_pack("{s:i, s:i}", "offset", piece->view.offset, "size", piece->view.size));
}

static json_t *effects_of(const Lowered *lowered)
{
    const Promises *promises = &lowered->promises;
    json_t *clobbers = json_array();
    for (unsigned file = 1; file < MAX_REGISTER_FILES; file++)
        clobbers = add_registers(clobbers, lowered->target, file, lowered->clobbers.numbers[file]);
    const char *memory = promises->no_memory ? "none" : promises->read_only ? "read" : "any";
    return json_pack("{s:o, s:s, s:b, s:b, s:b, s:b}", "clobbers", clobbers, "memory", memory,
                     "pure", promises->is_pure, "uses_stack", !promises->no_stack, "changes_flags",
                     !promises->keeps_flags, "returns", !promises->never_returns);
}

static json_t *statement_of(Arena *arena, const Lowered *lowered)
{
    static const char *const kinds[] = {[LOWERED_STATEMENT] = "statement",
                                        [LOWERED_FILE_SCOPE] = "file-scope",
                                        [LOWERED_NAKED] = "naked"};
    json_t *pieces = json_array();
    json_t *operands = json_array();
    json_t *labels = json_array();
    EACH (const LoweredPiece, piece, lowered->pieces)
        pieces = append(pieces, piece_of(arena, lowered, piece));
    EACH (const LoweredOperand, operand, lowered->operands)
        operands = append(operands, operand_of(arena, lowered->target, operand));
    EACH (const char *, label, lowered->labels)
        labels = append(labels, string_of(arena, *label));
    json_t *object = merge(json_pack("{s:o, s:s}", "name", string_of(arena, lowered->name), "kind",
                                     kinds[lowered->kind]),
                           place_of(arena, lowered->place));
    if (lowered->assumed_size)
        object = merge(object, json_pack("{s:i}", "assumed_size", lowered->assumed_size));
    return merge(object, json_pack("{s:o, s:o, s:o, s:o, s:o}", "parameters",
                                   parameters_of(lowered), "operands", operands, "labels", labels,
                                   "effects", effects_of(lowered), "template", pieces));
}

static int add_bytes(const char *bytes, size_t size, void *buffer)
{
    buffer_add(buffer, (Text){bytes, size});
    return 0;
}

Text translate_to_json(Arena *arena, const Translation *translation)
{
    json_t *statements = json_array();
    EACH (Lowered *, lowered, translation->lowered)
        statements = append(statements, statement_of(arena, *lowered));
    json_t *document = json_pack("{s:o, s:s, s:o}", "file", string_of(arena, translation->file),
                                 "target", translation->target->triple, "statements", statements);
    Buffer text = {.arena = arena};
    int failure = json_dump_callback(document, add_bytes, &text, JSON_INDENT(2));
    json_decref(document);
    if (failure)
        longjmp(*arena->out_of_memory, 1);
    buffer_add_char(&text, '\n');
    return buffer_text(&text);
}
