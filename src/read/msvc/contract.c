/* The operands and clobbers of a translated MSVC block. A variable is a memory operand where the
 * compiler's own address for it must stay right: the block moves neither esp nor ebp, leaves the
 * compiler registers enough, and stays inside the variable. Otherwise the block has a frame, and
 * its one input is a table of addresses. */
#include "contract/goto_barrier.h"
#include "isa/dialect.h"
#include "read/msvc/reader.h"

enum {
    GENERAL_REGISTERS = 6,
    GUARD_NAMES = 10000,  /* tell apart the blocks of one macro */
    LEGACY_REGISTERS = 8, /* of each file */
};

/* The bytes of a variable that some instructions name. */
typedef struct VariablePart {
    const MsvcSymbol *symbol;
    int64_t offset;
    uint64_t size;
    bool is_written;
    bool needs_old_value;
} VariablePart;

typedef ARRAY(VariablePart) VariableParts;

static const MemoryUse *explicit_use(const MsvcLine *line)
{
    EACH (const MemoryUse, use, line->effects.memory)
        if (use->span.begin)
            return use;
    return NULL;
}

static bool stays_inside(const MsvcOperand *operand, const MemoryUse *use)
{
    return operand->is_memory && use && use->size && !use->address.is_inexact &&
           !use->address.is_distinct && !use->repeats.file && !operand->base && !operand->index &&
           operand->constant >= 0 &&
           (uint64_t)operand->constant + use->size <= operand->symbol->name.type.size;
}

/* Returns the part's number. `always_runs` says that no branch can have gone round the use. */
static size_t note_use(Arena *arena, VariableParts *parts, const MsvcOperand *operand,
                       const MemoryUse *use, bool always_runs)
{
    VariablePart used = {operand->symbol, operand->constant, use->size, use->writes,
                         use->reads || use->is_optional || !always_runs};
    EACH (VariablePart, part, *parts) {
        if (part->symbol == used.symbol && part->offset == used.offset && part->size == used.size) {
            part->is_written |= used.is_written;
            return (size_t)(part - parts->items);
        }
    }
    PUSH(arena, parts, used);
    return parts->count - 1;
}

/* False if some name cannot be a memory operand. */
static bool find_parts(MsvcReader *reader, VariableParts *parts)
{
    bool always_runs = !reader->touches_other_memory && !reader->needs.is_ordering;
    EACH (MsvcLine, line, reader->lines) {
        EACH (const MsvcOperand, operand, line->operands) {
            const MemoryUse *use = explicit_use(line);
            if (!msvc_names_object(operand))
                continue;
            if (!stays_inside(operand, use) || (use->writes && operand->symbol->name.is_const) ||
                parts->count == GCC_OPERAND_LIMIT)
                return false;
            line->gnu_operand = note_use(reader->arena, parts, operand, use, always_runs);
        }
        always_runs &= line->effects.flow == FLOW_NEXT && line->kind != MSVC_LINE_DIRECTIVE;
    }
    return true;
}

/* Without optimisation, GCC takes a register for the address of all but a whole local, and two if
 * it is read and written. Position-independent code takes one more. */
static bool compiler_has_room(const MsvcReader *reader, const VariableParts *parts)
{
    size_t operands = reader->translation->statement.labels.count + 1;
    size_t registers = 0;
    EACH (const VariablePart, part, *parts) {
        const MsvcName *name = &part->symbol->name;
        size_t uses = part->is_written ? 2 : 1;
        operands += uses;
        registers += name->storage == STORAGE_AUTOMATIC && part->size == name->type.size ? 0 : uses;
    }
    registers += registers != 0;
    registers += reader->result_constraint && *reader->result_constraint == 'A';
    EACH (const WrittenRegister, written, reader->needs.registers)
        registers += written->reg.file == reader->target.stack_pointer.file;
    return operands <= GCC_OPERAND_LIMIT && registers <= GENERAL_REGISTERS;
}

static bool needs_frame(MsvcReader *reader, VariableParts *parts)
{
    bool moves_frame = reader->needs.uses_stack;
    EACH (const WrittenRegister, written, reader->needs.registers)
        moves_frame |= same_register(written->reg, reader->target.frame_pointer);
    EACH (const MsvcLine, line, reader->lines)
        if (line->calls_out)
            return true;
    if (!find_parts(reader, parts) || msvc_may_change_any_register(reader) ||
        reader->fall_through.has_lost_base || reader->goto_exit.has_lost_base ||
        !reader->fall_through.is_exact || !reader->goto_exit.is_exact)
        return true;
    return parts->count && (moves_frame || !compiler_has_room(reader, parts));
}

static size_t add_operand(MsvcReader *reader, const char *constraint, const char *expression,
                          CValue value)
{
    Statement *statement = &reader->translation->statement;
    PUSH(reader->arena, &statement->operands,
         (StatementOperand){.constraint = constraint, .place = statement->place, .value = value});
    PUSH(reader->arena, &reader->translation->expressions, expression);
    statement->output_count += *constraint == '=' || *constraint == '+';
    return statement->operands.count - 1;
}

static size_t add_part(MsvcReader *reader, const VariablePart *part)
{
    const MsvcName *name = &part->symbol->name;
    CValue value = {name->type, .is_lvalue = true, .storage = name->storage};
    value.object = (CAddress){(uint32_t)part->symbol->slot, true, part->offset};
    const char *expression = name->spelling;
    if (part->size != name->type.size) {
        const char *qualifier = part->is_written ? "" : "const ";
        value.type = (CType){TYPE_AGGREGATE, .size = part->size};
        expression =
            format_text(reader->arena, "*(%schar (*)[%d])((%schar *)&%s + %lld)", qualifier,
                        (int)part->size, qualifier, expression, (long long)part->offset);
    }
    const char *written = part->needs_old_value ? "+m" : "=m";
    return add_operand(reader, part->is_written ? written : "m", expression, value);
}

static void add_parts(MsvcReader *reader, const VariableParts *parts)
{
    size_t numbers[GCC_OPERAND_LIMIT] = {0};
    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i].is_written)
            numbers[i] = add_part(reader, &parts->items[i]);
    for (size_t i = 0; i < parts->count; i++)
        if (!parts->items[i].is_written)
            numbers[i] = add_part(reader, &parts->items[i]);
    EACH (MsvcLine, line, reader->lines)
        line->gnu_operand = numbers[line->gnu_operand];
}

static void add_table(MsvcReader *reader, bool is_result_in_eax)
{
    Words *preparation = &reader->translation->preparation;
    Buffer table = {.arena = reader->arena};
    buffer_add(&table, text_of("unsigned long inlay_addresses[] = {"));
    EACH (MsvcSymbol *const, symbol, reader->addresses)
        buffer_format(&table, "%s(unsigned long)&%s", (*symbol)->slot > 1 ? ", " : "",
                      (*symbol)->name.spelling);
    buffer_add(&table, text_of("};"));
    PUSH(reader->arena, preparation, buffer_text(&table).start);
    PUSH(reader->arena, preparation, "unsigned long *inlay_table = inlay_addresses;");
    CValue value = {{TYPE_POINTER, .size = MSVC_WORD},
                    .is_pointer = true,
                    .is_lvalue = true,
                    .is_discarded = true};
    add_operand(reader, is_result_in_eax ? "a" : "+a", "inlay_table", value);
}

static RegisterSet changed_registers(const MsvcReader *reader)
{
    const Isa *isa = reader->target.isa;
    RegisterSet set = {0};
    /* An operand's address could be in a register that is only restored later. */
    bool trusts_restoring =
        !reader->has_unknown_callee && (reader->has_frame || !reader->addresses.count);
    EACH (const WrittenRegister, written, reader->needs.registers)
        if (written->is_changed || !trusts_restoring)
            set.numbers[written->reg.file] |= BIT(written->reg.number);
    for (size_t file = 0; file < isa->file_count; file++) {
        RegisterRole role = isa->files[file].role;
        if ((reader->has_unknown_instruction && (role == ROLE_VALUE || role == ROLE_STACK)) ||
            (reader->has_unknown_handler && file == reader->target.stack_pointer.file))
            set.numbers[file] = UINT64_MAX;
        set.numbers[file] &= low_bits(LEGACY_REGISTERS);
    }
    return set;
}

static void leave_out(const MsvcReader *reader, RegisterSet *set, const char *name)
{
    Register reg = msvc_register(reader, name);
    set->numbers[reg.file] &= ~BIT(reg.number);
}

/* What the function's own attribute gives it, whatever the flags of a later build. */
static RegisterSet attributed_registers(const MsvcReader *reader)
{
    ARRAY(Setting) attributes = {0};
    EACH (const Setting, setting, reader->block->origin.settings)
        if (setting->kind == SETTING_ATTRIBUTE)
            PUSH(reader->arena, &attributes, *setting);
    Target target = reader->target;
    target_configure(&target, attributes.items, attributes.count);
    return attributes.count ? target.allocatable : (RegisterSet){0};
}

static void add_register_clobbers(MsvcReader *reader, char result, bool has_table)
{
    ClobberList *clobbers = &reader->translation->clobbers;
    Target target = reader->target;
    FeatureSet baseline;
    target.isa->dialect->generalise(&target, &baseline);
    RegisterSet set = changed_registers(reader);
    RegisterSet attributed = attributed_registers(reader);
    leave_out(reader, &set, "esp");
    leave_out(reader, &set, "ebp");
    if (has_table || result == 'a' || result == 'A')
        leave_out(reader, &set, "eax");
    if (result == 'A' || result == 't')
        leave_out(reader, &set, result == 'A' ? "edx" : "st");
    for (uint8_t file = 0; file < target.isa->file_count; file++) {
        EACH_BIT (number, target.allocatable.numbers[file] ? set.numbers[file] : 0) {
            Register reg = {file, .number = (uint8_t)number};
            clobber_list_add(reader->arena, clobbers, &target, reg, has_register(&attributed, reg));
        }
    }
    if (reader->block->may_be_retargeted)
        reader->translation->absence_checks = clobber_list_checks(reader->arena, clobbers, &target);
}

/* Each jump goes by way of a label of its own, which has a barrier. */
static void guard_gotos(MsvcReader *reader)
{
    Statement *statement = &reader->translation->statement;
    FilePlace place = statement->use.file ? statement->use : statement->place;
    for (size_t i = 0; i < statement->labels.count; i++) {
        const char *label = statement->labels.items[i];
        const char *guard =
            format_text(reader->arena, "inlay_to_%s_%u_%u_%u", label, place.line, place.column,
                        (unsigned)(text_hash(reader->block->text.text) % GUARD_NAMES));
        PUSH(reader->arena, &reader->translation->preparation,
             format_text(reader->arena, "if (0) { %s: %s goto %s; }", guard,
                         goto_barrier(reader->arena, i), label));
        statement->labels.items[i] = guard;
    }
}

void msvc_declare(MsvcReader *reader)
{
    MsvcTranslation *translation = reader->translation;
    Statement *statement = &translation->statement;
    const char *result = reader->result_constraint ? reader->result_constraint : "";
    VariableParts parts = {0};
    reader->has_frame = needs_frame(reader, &parts);
    bool has_table = reader->has_frame && reader->addresses.count;
    translation->sets_result = *result;
    guard_gotos(reader);
    if (*result)
        add_operand(reader, format_text(reader->arena, has_table ? "=%s" : "=&%s", result),
                    reader->block->result, (CValue){reader->block->result_type, .is_lvalue = true});
    if (has_table)
        add_table(reader, *result && *result != 't');
    else if (!reader->has_frame)
        add_parts(reader, &parts);
    add_register_clobbers(reader, *result, has_table);
    if (reader->has_frame || reader->touches_other_memory || reader->needs.is_ordering ||
        !reader->lines.count)
        PUSH(reader->arena, &translation->clobbers, (Clobbered){"memory", NULL});
    statement->is_goto = statement->labels.count;
    statement->is_volatile = reader->needs.is_volatile || reader->has_frame || !*result;
}
