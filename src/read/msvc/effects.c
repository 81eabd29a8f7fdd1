/* Finds what an MSVC block does. Its lines are read as a GNU statement that declares everything,
 * with each C variable as a symbol, so only the rules that no contract can satisfy find a fault. */
#include "contract/check.h"
#include "read/msvc/reader.h"

typedef struct Study {
    MsvcReader *reader;
    Statement statement; /* its template has a run for each line, after one of its own */
    GnuReading *reading;
    Block *block;
    Analysis analysis;
    size_t *loads; /* by the slot of a variable */
} Study;

static const char unset_advice[] =
    "set it in this block, as registers do not keep their values in C";

static const char *studied_symbol(const MsvcReader *reader, const MsvcLine *line,
                                  const MsvcSymbol *symbol)
{
    if (symbol->is_own)
        return msvc_label_reference(reader, line, symbol);
    if (symbol->name.kind == MSVC_LABEL)
        return format_text(reader->arena, "%%l[%s]", symbol->name.spelling);
    return format_text(reader->arena, "inlay_object%zu", symbol->slot);
}

/* What C says about the function that a line calls, or NULL. */
static const MsvcName *callee_of(const MsvcLine *line)
{
    if (line->effects.flow != FLOW_CALL)
        return NULL;
    const MsvcOperand *operand = line->operands.items;
    if (operand->type)
        return operand->type->type.class == TYPE_POINTER ? operand->type : NULL;
    return operand->symbol ? &operand->symbol->name : NULL;
}

static void add_studied_line(const MsvcReader *reader, const MsvcLine *line, Buffer *text)
{
    const char *symbols[MAX_OPERANDS] = {0};
    for (size_t i = 0; i < line->operands.count; i++)
        if (line->operands.items[i].symbol)
            symbols[i] = studied_symbol(reader, line, line->operands.items[i].symbol);
    buffer_format(text, "%s\n",
                  line->kind == MSVC_LINE_UNKNOWN ? "nop" : msvc_spell(reader, line, symbols));
    const MsvcName *callee = callee_of(line);
    if (callee && callee->popped)
        buffer_format(text, "lea esp, [esp+%u]\n", callee->popped);
    if (callee && callee->never_returns)
        buffer_add(text, text_of("ud2\n"));
}

static void make_statement(Study *study)
{
    MsvcReader *reader = study->reader;
    Arena *arena = reader->arena;
    Statement *statement = &study->statement;
    *statement = msvc_statement_to_read(reader);
    Buffer text = {.arena = arena};
    PUSH(arena, &statement->template.runs, (LiteralRun){0, statement->place});
    buffer_add(&text, text_of(".intel_syntax noprefix\n"));
    EACH (const MsvcLine, line, reader->lines) {
        PUSH(arena, &statement->template.runs,
             (LiteralRun){(uint32_t)text.bytes.count, msvc_place(reader, line->token)});
        add_studied_line(reader, line, &text);
    }
    buffer_add(&text, text_of(".att_syntax\n"));
    statement->template.text = buffer_text(&text);
}

/* NULL if the span is of no line. */
static MsvcLine *line_at(const Study *study, Span span)
{
    const LiteralRun *run = msvc_run_at(study->reading, span);
    size_t index = run ? (size_t)(run - study->statement.template.runs.items) : 0;
    return index ? &study->reader->lines.items[index - 1] : NULL;
}

static bool read_statement(Study *study)
{
    MsvcReader *reader = study->reader;
    study->reading = NEW(reader->arena, GnuReading);
    gnu_read(reader->arena, &study->statement, study->reading);
    if (!msvc_accept_reading(reader, study->reading))
        return false;
    study->block = study->reading->blocks.items[0];
    study->block->contract.is_inferred = true;
    return true;
}

static unsigned cell_of(Study *study, const char *name)
{
    return machine_register_cell(&study->analysis.machine, msvc_register(study->reader, name), 0);
}

static bool has_changed(Study *study, uint32_t step, const char *name)
{
    Analysis *analysis = &study->analysis;
    unsigned cell = cell_of(study, name);
    return is_reached(analysis, step) &&
           state_changed_lanes(&analysis->machine, &analysis->facts[step].before, cell);
}

static MsvcPosition position_at(Study *study, uint32_t step)
{
    Analysis *analysis = &study->analysis;
    if (!is_reached(analysis, step))
        return (MsvcPosition){.is_exact = true};
    Provenance stack = state_stack_position(&analysis->machine, &analysis->facts[step].before);
    return (MsvcPosition){has_changed(study, step, "ebp"), stack.anchor && stack.is_exact,
                          -stack.offset};
}

static bool names_object(const MsvcLine *line)
{
    EACH (const MsvcOperand, operand, line->operands)
        if (msvc_names_object(operand) && operand->is_memory)
            return true;
    return false;
}

static void study_accesses(Study *study, uint32_t index, const MsvcLine *line)
{
    MsvcReader *reader = study->reader;
    const Step *step = &study->analysis.graph.steps.items[index];
    Register base = reader->target.frame_pointer;
    bool stores = false;
    bool reads_frame = false;
    for (size_t i = 0; i < step->effects.memory.count; i++) {
        const Access *access = &study->analysis.facts[index].accesses[i];
        stores |= access->use->writes;
        reads_frame |= is_in_frame(access);
        reads_frame |=
            same_register(access->use->address.base, base) && !line->before.has_lost_base;
        reader->touches_other_memory |=
            !is_in_own_stack(access) && !(names_object(line) && access->use->span.begin);
    }
    /* To store ebp may only be to save it. */
    reads_frame |= !stores && !line->before.has_lost_base && lanes_read(&step->effects, base) &&
                   used_by(&study->analysis.essential, index, cell_of(study, "ebp"));
    if (reads_frame)
        msvc_refuse(reader, line->token,
                    "this depends on how MSVC lays out the function's frame; name the variable");
}

/* An instruction that names a variable has another length than MSVC gave it, and may start after
 * the start of its line. */
static bool counts_bytes(const Step *step, const MsvcLine *line)
{
    if (line->kind == MSVC_LINE_DIRECTIVE)
        return step->effects.target;
    EACH (const MsvcOperand, operand, line->operands) {
        if (!operand->symbol || !operand->symbol->is_own)
            continue;
        bool is_here = strcmp(operand->symbol->name.spelling, "$") == 0;
        bool goes_on =
            is_here && step->effects.target && operand->constant == (int64_t)step->fetched.size;
        if ((operand->constant && !goes_on) || (is_here && names_object(line)))
            return true;
    }
    return false;
}

/* The template may put instructions of its own before such a line. */
static bool may_be_preceded(const MsvcLine *line)
{
    EACH (const MsvcOperand, operand, line->operands)
        if (msvc_names_object(operand))
            return true;
    return line->effects.flow == FLOW_CALL;
}

/* A lone prefix, or bytes that are given by number, may take later lines as the rest of their
 * instruction. */
static void check_layout(Study *study, const Step *step, const MsvcLine *line)
{
    MsvcReader *reader = study->reader;
    if (reader->addresses.count && counts_bytes(step, line))
        msvc_refuse(reader, line->token,
                    "this depends on how MSVC encodes the instructions that name C's variables");
    Place end = {step->place.section, step->place.offset + step->fetched.size - 1};
    for (const Item *item = item_at(study->block, end); item->offset > step->place.offset; item--) {
        const MsvcLine *joined = line_at(study, item->span);
        if (joined && may_be_preceded(joined))
            msvc_refuse(
                reader, joined->token,
                "the bytes before this line join it, and its translation comes between them");
    }
}

static void note_loads(Study *study)
{
    const MsvcReader *reader = study->reader;
    study->loads = NEW_ARRAY(reader->arena, size_t, reader->addresses.count + 1);
    EACH (const MsvcLine, line, reader->lines)
        EACH (const MsvcOperand, operand, line->operands)
            EACH (const MemoryUse, use, line->effects.memory)
                if (msvc_names_object(operand) && use->span.begin && use->reads)
                    study->loads[operand->symbol->slot]++;
}

/* The rules take any store for the saving of a register. One to a variable that the block never
 * reads back is a result. */
static void check_stored_register(Study *study, uint32_t index, const MsvcLine *line)
{
    MsvcReader *reader = study->reader;
    Machine *machine = &study->analysis.machine;
    if (line->operands.count < 2 || msvc_may_change_any_register(reader))
        return;
    bool is_exchange = text_is_among(text_of("xchg"), line->words);
    bool is_reversed = is_exchange && line->operands.items[0].reg;
    const MsvcOperand *variable = &line->operands.items[is_reversed];
    const char *stored = line->operands.items[!is_reversed].reg;
    if (!msvc_names_object(variable) || !stored ||
        study->loads[variable->symbol->slot] > is_exchange)
        return;
    Register reg = msvc_register(reader, stored);
    unsigned cell = machine_register_cell(machine, reg, 0);
    Lane lane = state_row(machine, &study->analysis.facts[index].before, cell)[reg.offset];
    if (register_role(&reader->target, reg) != ROLE_VALUE ||
        !lane_is_entry(&machine->quantities, lane, &cell) || cell == machine->stack_pointer ||
        !machine->cells.items[cell].reg.file)
        return;
    const char *message =
        format_text(reader->arena, "'%s' stores %s, which holds nothing that this block has set",
                    line->words, stored);
    msvc_report(reader, line->token,
                (Finding){RULE_UNSET_REGISTER, .message = message, .fix = unset_advice});
}

static void study_step(Study *study, uint32_t index)
{
    MsvcReader *reader = study->reader;
    const Step *step = &study->analysis.graph.steps.items[index];
    MsvcLine *line = step->fetched.instruction ? line_at(study, step->fetched.span) : NULL;
    if (!line || line->is_reached)
        return;
    check_layout(study, step, line);
    line->is_reached = true;
    line->before = position_at(study, index);
    line->after = step->edges.count ? position_at(study, step->edges.items[0].to) : line->before;
    line->calls_out = step->calls_out && step->effects.flow == FLOW_CALL;
    reader->has_unknown_callee |= line->calls_out && !callee_of(line);
    reader->has_unknown_handler |= calls_unknown_handler(step);
    if (step->escapes)
        msvc_refuse(reader, line->token, "only a naked function can be left from inside a block");
    else
        study_accesses(study, index, line);
    check_stored_register(study, index, line);
}

static const char *result_constraint(Study *study)
{
    CType type = study->reader->block->result_type;
    if (!study->reader->block->result || !is_reached(&study->analysis, STEP_FALL_THROUGH))
        return NULL;
    const State *exit = &study->analysis.facts[STEP_FALL_THROUGH].before;
    if (type.class == TYPE_FLOAT)
        return exit->pushed == 1 || exit->depth == DEPTH_LOST ? "t" : NULL;
    if (count_bits(type.size) != 1 || type.size > 2ULL * MSVC_WORD ||
        !(has_changed(study, STEP_FALL_THROUGH, "eax") ||
          msvc_may_change_any_register(study->reader)))
        return NULL;
    return type.size > MSVC_WORD ? "A" : "a";
}

/* The frame puts the stack pointer back, so what the analysis cannot follow is no fault. */
static bool may_be_balanced(Study *study)
{
    static const uint32_t exits[] = {STEP_FALL_THROUGH, STEP_GOTO};
    Analysis *analysis = &study->analysis;
    for (size_t i = 0; i < COUNT_OF(exits); i++) {
        MsvcPosition position = position_at(study, exits[i]);
        if (position.is_exact && !position.depth)
            continue;
        bool is_replaced =
            !state_stack_position(&analysis->machine, &analysis->facts[exits[i]].before).anchor;
        bool may_be_popped = study->reader->has_unknown_callee && position.depth > 0;
        if (position.has_lost_base || !(is_replaced || may_be_popped))
            return false;
    }
    return true;
}

static bool may_stay_unset(Study *study, const char *name)
{
    return live_before(&study->analysis.essential, STEP_ENTRY, cell_of(study, name)) & 1;
}

/* To the rules, the result's register is an output. A block may leave its upper part alone, as
 * `mov al, 1` does, but may not compute with that part. */
static void report_unset_result(Study *study, Span use)
{
    MsvcReader *reader = study->reader;
    const MsvcLine *line = line_at(study, use);
    Finding finding = {RULE_UNSET_REGISTER, use, .fix = unset_advice};
    bool lacks_high_half = *reader->result_constraint == 'A' && may_stay_unset(study, "edx");
    if (line)
        finding.message = format_text(
            reader->arena, "'%s' reads a part of the result's register that this block has not set",
            line->words);
    else if (lacks_high_half || may_stay_unset(study, "eax"))
        finding.message =
            format_text(reader->arena, "the function returns %s, which this block may leave unset",
                        lacks_high_half ? "edx" : "eax");
    if (finding.message)
        msvc_pass_on(reader, study->reading, finding);
}

/* Only what the inferred contract answers for is left unsaid. */
static void report_fault(Study *study, Finding finding)
{
    MsvcReader *reader = study->reader;
    switch (finding.rule) {
    case RULE_CLOBBERED_REGISTER:
        return;
    case RULE_UNBALANCED_STACK:
        if (may_be_balanced(study))
            return;
        reader->has_failed = true;
        break;
    case RULE_UNSET_OUTPUT:
        if (!reader->has_unknown_instruction && finding_severity(&finding) == SEVERITY_ERROR)
            report_unset_result(study, finding.span);
        return;
    case RULE_UNSET_REGISTER:
        if (reader->has_unknown_instruction || finding.is_assumption)
            return;
        finding.fix = unset_advice;
        break;
    default:
        break;
    }
    msvc_pass_on(reader, study->reading, finding);
}

/* The rules let a handler leave its results in these. */
static void clobber_general_registers(Study *study)
{
    const Target *target = &study->reader->target;
    uint8_t file = target->stack_pointer.file;
    EACH_BIT (number, target->allocatable.numbers[file])
        if (number != target->frame_pointer.number)
            contract_add_clobber(study->reader->arena, &study->block->contract,
                                 (Register){file, .number = (uint8_t)number});
}

static void report_faults(Study *study)
{
    MsvcReader *reader = study->reader;
    if (reader->result_constraint) {
        StatementOperand result = {
            .constraint = format_text(reader->arena, "=&%s", reader->result_constraint),
            .value = {reader->block->result_type, .is_lvalue = true},
        };
        PUSH(reader->arena, &study->statement.operands, result);
        study->statement.output_count++;
        if (!read_statement(study))
            return;
    }
    if (reader->has_unknown_handler)
        clobber_general_registers(study);
    Findings findings = {0};
    check_block_keeping(reader->arena, study->block, false, &findings, &study->analysis);
    EACH (const Finding, finding, findings)
        report_fault(study, *finding);
}

bool msvc_analyse(MsvcReader *reader)
{
    Study study = {.reader = reader};
    Diagnostics diagnostics = {.arena = reader->arena};
    make_statement(&study);
    if (!read_statement(&study))
        return false;
    if (!find_needs(reader->arena, study.block, &study.analysis, &reader->needs, &diagnostics)) {
        const Diagnostic *obstacle = diagnostics.list.items;
        msvc_pass_on(reader, study.reading,
                     (Finding){RULE_NOT_ANALYSED, obstacle->span, .message = obstacle->message});
        return false;
    }
    note_loads(&study);
    EACH (const uint32_t, index, study.analysis.graph.order)
        study_step(&study, *index);
    if (reader->has_failed)
        return false;
    reader->fall_through = position_at(&study, STEP_FALL_THROUGH);
    reader->goto_exit = position_at(&study, STEP_GOTO);
    reader->result_constraint = result_constraint(&study);
    report_faults(&study);
    return !reader->has_failed;
}
