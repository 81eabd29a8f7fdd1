/* Each `carry` function both writes and reads its type, so the two cannot disagree. Fields go one
 * by one, which keeps padding out of the bytes. Both ends are the same program. */
#include "clang/wire.h"

#include "base/map.h"
#include "base/words.h"

typedef struct Wire {
    bool is_writing;
    Buffer *output;
    Text input;
    Arena *arena;
} Wire;

static void carry_bytes(Wire *wire, void *bytes, size_t size)
{
    if (wire->is_writing) {
        buffer_add(wire->output, (Text){bytes, size});
    } else {
        memcpy(bytes, wire->input.start, size);
        wire->input = text_after(wire->input, size);
    }
}

#define CARRY(wire, field) carry_bytes(wire, &(field), sizeof(field))

#define CARRY_ARRAY(wire, array, carry_item)                                                     \
    do {                                                                                         \
        CARRY(wire, (array).count);                                                              \
        if (!(wire)->is_writing) {                                                               \
            (array).items = arena_allocate((wire)->arena, (array).count, sizeof *(array).items); \
            (array).capacity = (array).count;                                                    \
        }                                                                                        \
        for (size_t i = 0; i < (array).count; i++)                                               \
            carry_item(wire, &(array).items[i]);                                                 \
    } while (0)

static void carry_string(Wire *wire, const char **string)
{
    bool is_present = *string != NULL;
    CARRY(wire, is_present);
    if (wire->is_writing && *string)
        buffer_add(wire->output, (Text){*string, strlen(*string) + 1});
    else if (is_present)
        *string = text_copy(wire->arena, text_split(&wire->input, '\0'));
}

static void carry_place(Wire *wire, FilePlace *place)
{
    carry_string(wire, &place->file);
    CARRY(wire, place->line);
    CARRY(wire, place->column);
    CARRY(wire, place->length);
}

static void carry_run(Wire *wire, LiteralRun *run)
{
    CARRY(wire, run->offset);
    carry_place(wire, &run->place);
}

static void carry_literal(Wire *wire, Literal *literal)
{
    CARRY(wire, literal->text.length);
    if (!wire->is_writing)
        literal->text.start = NEW_ARRAY(wire->arena, char, literal->text.length + TEXT_PADDING);
    carry_bytes(wire, (char *)literal->text.start, literal->text.length);
    CARRY_ARRAY(wire, literal->runs, carry_run);
}

static void carry_address(Wire *wire, CAddress *address)
{
    CARRY(wire, address->root);
    CARRY(wire, address->is_exact);
    CARRY(wire, address->offset);
}

static void carry_type(Wire *wire, CType *type)
{
    CARRY(wire, type->class);
    CARRY(wire, type->is_signed);
    CARRY(wire, type->size);
}

static void carry_value(Wire *wire, CValue *value)
{
    carry_type(wire, &value->type);
    CARRY(wire, value->is_constant);
    CARRY(wire, value->constant);
    carry_string(wire, &value->symbol);
    CARRY(wire, value->is_pointer);
    CARRY(wire, value->is_lvalue);
    CARRY(wire, value->is_dependent);
    CARRY(wire, value->is_discarded);
    CARRY(wire, value->is_unshared);
    CARRY(wire, value->may_be_lent);
    CARRY(wire, value->is_const);
    CARRY(wire, value->is_plain);
    CARRY(wire, value->is_spent);
    CARRY(wire, value->is_unassigned);
    CARRY(wire, value->provider);
    CARRY(wire, value->storage);
    carry_address(wire, &value->object);
    carry_address(wire, &value->pointee);
}

static void carry_operand_text(Wire *wire, OperandText *text)
{
    carry_string(wire, &text->expression);
    carry_string(wire, &text->object);
    carry_string(wire, &text->variable);
    CARRY(wire, text->is_variable);
    CARRY(wire, text->has_no_address);
    CARRY(wire, text->has_side_effects);
    CARRY(wire, text->is_from_caller);
    CARRY(wire, text->is_external);
    CARRY(wire, text->is_function);
}

static void carry_operand(Wire *wire, StatementOperand *operand)
{
    carry_string(wire, &operand->name);
    carry_string(wire, &operand->constraint);
    carry_place(wire, &operand->place);
    carry_string(wire, &operand->register_name);
    carry_value(wire, &operand->value);
    carry_operand_text(wire, &operand->text);
}

static void carry_clobber(Wire *wire, Clobber *clobber)
{
    carry_string(wire, &clobber->name);
    carry_place(wire, &clobber->place);
}

static void carry_setting(Wire *wire, Setting *setting)
{
    CARRY(wire, setting->kind);
    carry_string(wire, &setting->text);
}

static void carry_identity(Wire *wire, Statement *statement)
{
    CARRY(wire, statement->kind);
    carry_place(wire, &statement->place);
    carry_string(wire, &statement->obstacle);
    CARRY(wire, statement->is_volatile);
    CARRY(wire, statement->is_goto);
    CARRY(wire, statement->has_colons);
    CARRY(wire, statement->in_system_header);
    CARRY(wire, statement->precedes_unreachable);
    CARRY(wire, statement->is_dead);
    carry_literal(wire, &statement->template);
    CARRY(wire, statement->output_count);
    CARRY_ARRAY(wire, statement->operands, carry_operand);
    CARRY_ARRAY(wire, statement->clobbers, carry_clobber);
    CARRY_ARRAY(wire, statement->labels, carry_string);
    CARRY_ARRAY(wire, statement->separators, carry_place);
    CARRY_ARRAY(wire, statement->system_files, carry_string);
    CARRY(wire, statement->has_auto);
    carry_string(wire, &statement->triple);
    CARRY_ARRAY(wire, statement->settings, carry_setting);
    carry_string(wire, &statement->prelude);
    carry_string(wire, &statement->function);
    CARRY(wire, statement->is_external);
    CARRY(wire, statement->serial);
}

static void carry_serial(Wire *wire, void *serial)
{
    carry_bytes(wire, serial, sizeof(uint32_t));
}

static void carry_slot(Wire *wire, CopySlot *slot)
{
    carry_string(wire, &slot->before);
    carry_string(wire, &slot->spelled);
    CARRY_ARRAY(wire, slot->serials, carry_serial);
}

static void carry_part(Wire *wire, CopyPart *part)
{
    carry_string(wire, &part->original);
    CARRY_ARRAY(wire, part->slots, carry_slot);
    carry_string(wire, &part->after);
}

static void carry_copy(Wire *wire, Copy *copy)
{
    carry_string(wire, &copy->triple);
    CARRY_ARRAY(wire, copy->settings, carry_setting);
    CARRY(wire, copy->is_gcc);
    CARRY(wire, copy->is_cxx);
    CARRY_ARRAY(wire, copy->parts, carry_part);
}

static void carry_declaration(Wire *wire, MsvcDeclaration *declaration)
{
    MsvcName *facts = &declaration->facts;
    carry_string(wire, &declaration->name);
    CARRY(wire, facts->kind);
    carry_string(wire, &facts->spelling);
    carry_string(wire, &facts->symbol);
    carry_type(wire, &facts->type);
    CARRY(wire, facts->element_size);
    CARRY(wire, facts->storage);
    CARRY(wire, facts->is_const);
    CARRY(wire, facts->never_returns);
    CARRY(wire, facts->popped);
    CARRY(wire, facts->value);
    CARRY(wire, declaration->record);
    CARRY(wire, declaration->owner);
    CARRY(wire, declaration->is_internal);
    carry_string(wire, &declaration->obstacle);
}

static void carry_msvc_run(Wire *wire, MsvcRun *run)
{
    carry_string(wire, &run->before);
    carry_identity(wire, &run->origin);
    carry_place(wire, &run->origin.use);
    CARRY_ARRAY(wire, run->words, carry_string);
    CARRY_ARRAY(wire, run->declarations, carry_declaration);
    carry_string(wire, &run->result_spelling);
    carry_type(wire, &run->result_type);
}

static void carry_msvc_site(Wire *wire, MsvcSite *site)
{
    carry_place(wire, &site->place);
    CARRY(wire, site->begin);
    CARRY(wire, site->end);
    carry_string(wire, &site->remains);
    CARRY_ARRAY(wire, site->runs, carry_msvc_run);
    carry_string(wire, &site->after);
}

static void carry_msvc(Wire *wire, MsvcFunction *function)
{
    carry_string(wire, &function->name);
    CARRY(wire, function->end);
    CARRY(wire, function->may_be_retargeted);
    CARRY_ARRAY(wire, function->sites, carry_msvc_site);
    CARRY_ARRAY(wire, function->gotos, carry_string);
}

typedef struct Complaint {
    Failure failure;
    FilePlace place;
    const char *message;
} Complaint;

static void carry_complaint(Wire *wire, Complaint *complaint)
{
    CARRY(wire, complaint->failure);
    carry_place(wire, &complaint->place);
    carry_string(wire, &complaint->message);
}

void wire_identity(Buffer *bytes, const Statement *statement)
{
    Statement copy = *statement;
    carry_identity(&(Wire){.is_writing = true, .output = bytes}, &copy);
}

void wire_incomplete(Buffer *bytes)
{
    buffer_add(bytes, text_of("I"));
}

void wire_parsed(Buffer *bytes)
{
    buffer_add(bytes, text_of("P"));
}

void wire_statement(Buffer *bytes, const Statement *statement)
{
    FilePlace use = statement->use;
    buffer_add(bytes, text_of("S"));
    wire_identity(bytes, statement);
    carry_place(&(Wire){.is_writing = true, .output = bytes}, &use);
}

void wire_copy(Buffer *bytes, Copy copy)
{
    buffer_add(bytes, text_of("C"));
    carry_copy(&(Wire){.is_writing = true, .output = bytes}, &copy);
}

void wire_msvc(Buffer *bytes, const MsvcFunction *function)
{
    MsvcFunction copy = *function;
    buffer_add(bytes, text_of("M"));
    carry_msvc(&(Wire){.is_writing = true, .output = bytes}, &copy);
}

void wire_rewritten(Buffer *bytes, const char *file)
{
    buffer_add(bytes, text_of("R"));
    carry_string(&(Wire){.is_writing = true, .output = bytes}, &file);
}

void wire_failure(Buffer *bytes, Failure failure, FilePlace place, const char *message)
{
    buffer_add(bytes, text_of("F"));
    carry_complaint(&(Wire){.is_writing = true, .output = bytes},
                    &(Complaint){failure, place, message});
}

Delivery wire_deliver(Arena *arena, Text bytes, Map *seen, const ProjectVisitor *visitor)
{
    Arena scratch = arena_beside(arena);
    Wire wire = {.input = bytes, .arena = &scratch};
    Delivery delivery = {.was_parsed = text_strip_prefix(&wire.input, "P")};
    delivery.is_incomplete = !delivery.was_parsed || text_strip_prefix(&wire.input, "I");
    while (wire.input.length) {
        if (text_strip_prefix(&wire.input, "S")) {
            Statement statement = {0};
            wire.arena = visitor->keeps_statements ? arena : &scratch;
            const char *start = wire.input.start;
            carry_identity(&wire, &statement);
            bool is_new = set_add(arena, seen, text_between(start, wire.input.start));
            carry_place(&wire, &statement.use);
            if (is_new && visitor->statement)
                visitor->statement(visitor->context, &statement);
        } else if (text_strip_prefix(&wire.input, "C")) {
            Copy copy = {0};
            wire.arena = arena;
            carry_copy(&wire, &copy);
            visitor->copy(visitor->context, &copy);
        } else if (text_strip_prefix(&wire.input, "M")) {
            MsvcFunction function = {0};
            const char *start = wire.input.start - 1;
            carry_msvc(&wire, &function);
            if (visitor->msvc && set_add(arena, seen, text_between(start, wire.input.start)))
                visitor->msvc(visitor->context, &function);
        } else if (text_strip_prefix(&wire.input, "R")) {
            const char *file = NULL;
            const char *start = wire.input.start - 1;
            carry_string(&wire, &file);
            if (visitor->rewritten && set_add(arena, seen, text_between(start, wire.input.start)))
                visitor->rewritten(visitor->context, file);
        } else {
            Complaint complaint = {0};
            wire.input = text_after(wire.input, 1);
            carry_complaint(&wire, &complaint);
            visitor->failure(visitor->context, complaint.failure, complaint.place,
                             complaint.message);
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return delivery;
}
