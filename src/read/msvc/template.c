/* Writes the template of a translated MSVC block.
 *
 * A block with a frame aligns the stack and keeps there the old stack pointer, its table of
 * addresses and a spare cell. It finds the frame through ebp or, where it has changed that, through
 * esp. An instruction that names a variable borrows a register for the address; if it uses the
 * stack itself, the value goes through the cell. None of this changes the flags. */
#include "isa/dialect.h"
#include "read/msvc/reader.h"

enum {
    FRAME_CELL = 0,
    FRAME_TABLE = 8,
    FRAME_OLD_STACK = 12,
    /* Labels that no line has: the end, and one on the way to each C label. */
    END_LABEL = 3,
    FIRST_EXIT_LABEL = 4,
    /* Where a branch that counts goes on to, when it is given a longer reach. */
    TAKEN_LABEL = 5,
    NOT_TAKEN_LABEL = 6,
};

typedef struct Writer {
    MsvcReader *reader;
    Buffer text;
    const MsvcLine *line;
    Text token;
    MsvcPosition position;
    Words borrowed;
    bool *has_exit; /* for each C label */
    bool lengthens_branches;
} Writer;

static void put(Writer *writer, const char *format, ...) PRINTF_LIKE(2);

static void put(Writer *writer, const char *format, ...)
{
    MsvcReader *reader = writer->reader;
    va_list arguments;
    va_start(arguments, format);
    const char *line = format_text_list(reader->arena, format, arguments);
    va_end(arguments);
    if (writer->text.bytes.count)
        buffer_add(&writer->text, text_of("\n\t"));
    PUSH(reader->arena, &reader->translation->statement.template.runs,
         (LiteralRun){(uint32_t)writer->text.bytes.count, msvc_place(reader, writer->token)});
    buffer_add(&writer->text, text_of(line));
}

static MsvcOperand frame_operand(Writer *writer, int64_t offset)
{
    MsvcPosition position = writer->position;
    MsvcOperand operand = {.base = "ebp", .constant = offset, .is_memory = true, .size = MSVC_WORD};
    if (!position.has_lost_base)
        return operand;
    if (!position.is_exact && !writer->reader->has_failed)
        msvc_refuse(writer->reader, writer->token,
                    "C's variables are out of reach here, as both ebp and esp have been replaced");
    operand.base = "esp";
    operand.constant += position.depth;
    return operand;
}

static const char *frame_text(Writer *writer, int64_t offset)
{
    MsvcOperand operand = frame_operand(writer, offset);
    return format_text(writer->reader->arena, "%lld(%%%%%s)", (long long)operand.constant,
                       operand.base);
}

static bool is_in_use(const Writer *writer, const char *name)
{
    Register reg = msvc_register(writer->reader, name);
    const MsvcLine *line = writer->line;
    if (words_have(&writer->borrowed, name))
        return true;
    EACH (const MsvcOperand, operand, line->operands) {
        const char *named[] = {operand->reg, operand->base, operand->index};
        for (size_t i = 0; i < COUNT_OF(named); i++)
            if (named[i] && same_register(msvc_register(writer->reader, named[i]), reg))
                return true;
    }
    return lanes_read(&line->effects, reg) || lanes_written(&line->effects, reg);
}

static const char *borrow(Writer *writer)
{
    static const char *const names[] = {"eax", "ecx", "edx", "ebx", "esi", "edi"};
    size_t i = 0;
    while (i < COUNT_OF(names) && is_in_use(writer, names[i]))
        i++;
    if (i == COUNT_OF(names)) {
        msvc_refuse(writer->reader, writer->token, "no register is left to reach the variable by");
        i = 0;
    }
    PUSH(writer->reader->arena, &writer->borrowed, names[i]);
    put(writer, "push %%%%%s", names[i]);
    writer->position.depth += MSVC_WORD;
    return names[i];
}

static void give_back(Writer *writer)
{
    while (writer->borrowed.count) {
        put(writer, "pop %%%%%s", writer->borrowed.items[--writer->borrowed.count]);
        writer->position.depth -= MSVC_WORD;
    }
}

/* Borrows a register for the address of an operand's symbol, and gives the operand in terms of it.
 */
static MsvcOperand reach(Writer *writer, MsvcOperand operand)
{
    const char *reg = borrow(writer);
    put(writer, "mov %s, %%%%%s", frame_text(writer, FRAME_TABLE), reg);
    put(writer, "mov %zu(%%%%%s), %%%%%s", (operand.symbol->slot - 1) * MSVC_WORD, reg, reg);
    if (!operand.is_memory) {
        if (operand.constant)
            put(writer, "lea %lld(%%%%%s), %%%%%s", (long long)operand.constant, reg, reg);
        return (MsvcOperand){.reg = reg};
    }
    if (operand.base && strcmp(operand.base, "esp") == 0)
        msvc_refuse(writer->reader, operand.text, "esp cannot be added to a variable's address");
    if (operand.base)
        put(writer, "lea (%%%%%s,%%%%%s), %%%%%s", reg, operand.base, reg);
    operand.base = reg;
    operand.symbol = NULL;
    return operand;
}

static size_t exit_label(size_t index)
{
    return msvc_label_number(index) + FIRST_EXIT_LABEL - msvc_label_number(0);
}

/* `loop` and `jecxz` have no long form. */
static bool is_counting_branch(const MsvcReader *reader, const MsvcLine *line)
{
    return line->effects.flow == FLOW_BRANCH &&
           lanes_read(&line->effects, msvc_register(reader, "ecx"));
}

static const char *symbol_text(Writer *writer, const MsvcSymbol *symbol)
{
    MsvcReader *reader = writer->reader;
    const MsvcName *name = &symbol->name;
    if (symbol->is_own)
        return msvc_label_reference(reader, writer->line, symbol);
    if (msvc_is_naked(reader))
        return name->symbol ? name->symbol : name->spelling;
    if (name->kind != MSVC_LABEL)
        return format_text(reader->arena, "%%%zu", writer->line->gnu_operand);
    if (!reader->has_frame && !is_counting_branch(reader, writer->line))
        return format_text(reader->arena, "%%l[%s]",
                           reader->translation->statement.labels.items[symbol->slot - 1]);
    writer->has_exit[symbol->slot - 1] = true;
    return format_text(reader->arena, "%zuf", exit_label(symbol->slot - 1));
}

static MsvcLine copy_line(const Writer *writer, const MsvcLine *line)
{
    MsvcLine copy = *line;
    copy.operands.items = arena_copy(writer->reader->arena, line->operands.items,
                                     line->operands.count, sizeof *line->operands.items);
    return copy;
}

/* `lowered` is how far the stack pointer is below where the line expects it. */
static void put_instruction(Writer *writer, MsvcLine *line, int64_t lowered)
{
    const char *symbols[MAX_OPERANDS] = {0};
    for (size_t i = 0; i < line->operands.count; i++) {
        MsvcOperand *operand = &line->operands.items[i];
        if (operand->base && strcmp(operand->base, "esp") == 0)
            operand->constant += lowered;
        if (operand->symbol)
            symbols[i] = symbol_text(writer, operand->symbol);
        if (msvc_names_object(operand) && !msvc_is_naked(writer->reader))
            operand->constant = 0;
    }
    put(writer, "%s", msvc_print(writer->reader, line, symbols));
}

static void put_move(Writer *writer, MsvcOperand to, MsvcOperand from)
{
    MsvcOperand operands[] = {to, from};
    MsvcLine line = {MSVC_LINE_INSTRUCTION, .token = writer->token, .words = "mov",
                     .operands = {operands, .count = COUNT_OF(operands)}};
    put_instruction(writer, &line, 0);
}

/* MSVC keeps the stack aligned to four bytes, and other compilers' functions count on sixteen. So
 * what has been pushed is pushed again, lower down. */
static void put_aligned(Writer *writer, MsvcLine *line)
{
    int64_t depth = line->before.depth;
    if (!line->calls_out || !line->before.is_exact || depth <= 0 || depth % MSVC_WORD ||
        depth % WIDEST_STACK_ALIGNMENT == 0) {
        put_instruction(writer, line, 0);
        return;
    }
    long long gap =
        (WIDEST_STACK_ALIGNMENT - 2 * depth % WIDEST_STACK_ALIGNMENT) % WIDEST_STACK_ALIGNMENT;
    long long lowered = gap + depth;
    if (gap)
        put(writer, "lea -%lld(%%%%esp), %%%%esp", gap);
    if (depth > MSVC_WORD)
        put(writer, ".rept %lld", (long long)depth / MSVC_WORD);
    put(writer, "pushl %lld(%%%%esp)", lowered - MSVC_WORD);
    if (depth > MSVC_WORD)
        put(writer, ".endr");
    put_instruction(writer, line, lowered);
    put(writer, "lea %lld(%%%%esp), %%%%esp", lowered);
}

static void put_through_cell(Writer *writer, MsvcLine *line, MsvcOperand *operand)
{
    MsvcOperand variable = *operand;
    bool is_stored = false;
    bool is_word = !operand->is_memory;
    EACH (const MemoryUse, use, line->effects.memory) {
        is_stored |= use->span.begin && use->writes;
        is_word |= use->span.begin && use->size == MSVC_WORD;
    }
    if (!is_word)
        msvc_refuse(writer->reader, operand->text,
                    "this must be a four-byte value, as the instruction uses the stack");
    variable.size = variable.is_memory ? MSVC_WORD : 0;
    MsvcOperand reached = reach(writer, variable);
    MsvcOperand value = {.reg = writer->borrowed.items[0]};
    if (reached.is_memory)
        put_move(writer, value, reached);
    put_move(writer, frame_operand(writer, FRAME_CELL), value);
    give_back(writer);
    /* `pop` finds its address after it has moved the stack pointer. */
    if (strcmp(line->words, "pop") == 0)
        writer->position = line->after;
    *operand = frame_operand(writer, FRAME_CELL);
    put_aligned(writer, line);
    if (!is_stored)
        return;
    writer->position = line->after;
    reached = reach(writer, variable);
    value.reg = borrow(writer);
    put_move(writer, value, frame_operand(writer, FRAME_CELL));
    put_move(writer, reached, value);
    give_back(writer);
}

static bool needs_own_stack(const MsvcReader *reader, const MsvcLine *line)
{
    Register stack = reader->target.stack_pointer;
    EACH (const MsvcOperand, operand, line->operands)
        if (operand->reg && same_register(msvc_register(reader, operand->reg), stack))
            return true;
    return line->effects.flow != FLOW_NEXT || lanes_written(&line->effects, stack);
}

static void put_in_frame(Writer *writer, MsvcLine *line)
{
    writer->position = line->before;
    EACH (MsvcOperand, operand, line->operands) {
        if (msvc_names_object(operand) && needs_own_stack(writer->reader, line)) {
            put_through_cell(writer, line, operand);
            return;
        }
        if (!msvc_names_object(operand))
            continue;
        Text named = operand->text;
        *operand = reach(writer, *operand);
        if (operand->reg && !msvc_assembles(writer->reader, line)) {
            msvc_refuse(writer->reader, named,
                        "this address is known only at run time, and '%s' takes no register in "
                        "its place",
                        line->words);
            give_back(writer);
            return;
        }
    }
    if (writer->borrowed.count)
        put_instruction(writer, line, (int64_t)writer->borrowed.count * MSVC_WORD);
    else
        put_aligned(writer, line);
    give_back(writer);
}

static void put_long_branch(Writer *writer, const MsvcLine *line)
{
    const char *symbols[MAX_OPERANDS] = {format_text(writer->reader->arena, "%df", TAKEN_LABEL)};
    put(writer, "%s", msvc_print(writer->reader, line, symbols));
    put(writer, "jmp %df", NOT_TAKEN_LABEL);
    put(writer, "%d:", TAKEN_LABEL);
    put(writer, "jmp %s", symbol_text(writer, line->operands.items[0].symbol));
    put(writer, "%d:", NOT_TAKEN_LABEL);
}

static bool may_lengthen(const MsvcReader *reader, const MsvcLine *line)
{
    const MsvcOperand *target = line->operands.items;
    return is_counting_branch(reader, line) && target->symbol && !target->constant &&
           target->symbol->name.kind == MSVC_LABEL &&
           strcmp(target->symbol->name.spelling, "$") != 0;
}

static void put_line(Writer *writer, const MsvcLine *line)
{
    MsvcLine copy = copy_line(writer, line);
    writer->line = line;
    writer->token = line->token;
    if (line->kind == MSVC_LINE_UNKNOWN) {
        put(writer, ".intel_syntax noprefix");
        put(writer, "%s", msvc_spell(writer->reader, line, NULL));
        put(writer, ".att_syntax");
    } else if (line->kind != MSVC_LINE_INSTRUCTION) {
        put(writer, "%s", line->words);
    } else if (writer->lengthens_branches && may_lengthen(writer->reader, line)) {
        put_long_branch(writer, line);
    } else if (writer->reader->has_frame) {
        put_in_frame(writer, &copy);
    } else {
        put_instruction(writer, &copy, 0);
    }
}

static void enter_frame(Writer *writer)
{
    put(writer, "push %%%%ebp");
    put(writer, "mov %%%%esp, %%%%ebp");
    put(writer, "and $-%d, %%%%esp", WIDEST_STACK_ALIGNMENT);
    put(writer, "push %%%%ebp");
    if (writer->reader->addresses.count)
        put(writer, "push %%%%eax");
    put(writer, "sub $%d, %%%%esp",
        writer->reader->addresses.count ? FRAME_TABLE : FRAME_OLD_STACK);
    put(writer, "mov %%%%esp, %%%%ebp");
}

static TemplateLines leave_frame(Writer *writer, MsvcPosition position)
{
    Arena *arena = writer->reader->arena;
    TemplateLines lines = {0};
    writer->position = position;
    if (writer->reader->has_frame) {
        words_format(arena, &lines, "mov %s, %%%%esp", frame_text(writer, FRAME_OLD_STACK));
        words_format(arena, &lines, "pop %%%%ebp");
    }
    return lines;
}

static void put_exits(Writer *writer)
{
    const MsvcReader *reader = writer->reader;
    const Statement *statement = &reader->translation->statement;
    Arena *arena = reader->arena;
    TemplateExits exits = {leave_frame(writer, reader->fall_through),
                           .end = format_text(arena, "%d", END_LABEL)};
    for (size_t i = 0; i < statement->labels.count; i++)
        if (writer->has_exit[i])
            PUSH(arena, &exits.detours,
                 (TemplateDetour){format_text(arena, "%zu", exit_label(i)),
                                  format_text(arena, "%%l[%s]", statement->labels.items[i])});
    if (exits.detours.count)
        exits.on_jump = leave_frame(writer, reader->goto_exit);
    TemplateLines lines = {0};
    template_add_exits(arena, reader->target.isa->dialect, &exits, &lines);
    EACH (const char *, line, lines)
        put(writer, "%s", *line);
}

void msvc_write_template(MsvcReader *reader, bool lengthens_branches)
{
    Statement *statement = &reader->translation->statement;
    Writer writer = {reader,
                     {.arena = reader->arena},
                     .token = {.start = reader->block->text.text.start},
                     .has_exit = NEW_ARRAY(reader->arena, bool, statement->labels.count),
                     .lengthens_branches = lengthens_branches};
    statement->template = (Literal){0};
    if (reader->has_frame)
        enter_frame(&writer);
    EACH (const MsvcLine, line, reader->lines)
        put_line(&writer, line);
    put_exits(&writer);
    if (!statement->template.runs.count)
        PUSH(reader->arena, &statement->template.runs, (LiteralRun){0, statement->place});
    statement->template.text = buffer_text(&writer.text);
}
