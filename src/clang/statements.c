/* Each statement is first drafted from Clang's tree, with the facts about its operands, and then
 * looked for among the tokens, for its names and places. Last come the statements that the tokens
 * have and the tree has not. */
#include "clang/statements.h"

#include "clang/attributes.h"
#include "clang/control.h"
#include "clang/draft.h"
#include "clang/instances.h"
#include "clang/recovery.h"
#include "clang/rewriting.h"
#include "clang/values.h"

/* What all the statements of a function share. */
typedef struct Surroundings {
    const Node *function;
    bool is_naked;
    Statement shared; /* the triple, the settings and the prelude */
} Surroundings;

/* A statement of a template, which is sent only if no instantiation of it is. */
typedef struct Pattern {
    Statement statement;
    unsigned location;
} Pattern;

typedef struct Collector {
    Unit *unit;
    Arena *arena;
    const Words *pragmas;
    Buffer prelude;
    const char *prelude_copy; /* made when a function first needs it */
    Surroundings surroundings;
    ARRAY(Pattern) patterns;
    Map instantiated; /* by location */
    Harvest harvest;
} Collector;

typedef struct StatementDraft {
    Node *node; /* NULL at file scope */
    CXCursor cursor;
    Statement statement;
    const SpelledAsm *spelled; /* once it is found */
} StatementDraft;

static void add_settings(Arena *arena, Statement *statement, SettingKind kind, const Words *words)
{
    EACH (const char *, word, *words)
        PUSH(arena, &statement->settings, (Setting){kind, *word});
}

Statement statement_with_settings(const Unit *unit, const Attributes *attributes)
{
    const Job *job = unit->job;
    Statement statement = {.triple = job->toolchain->target.triple};
    add_settings(unit->arena, &statement, SETTING_FLAG, &job->command.settings);
    add_settings(unit->arena, &statement, SETTING_MACRO, &job->toolchain->features);
    add_settings(unit->arena, &statement, SETTING_ATTRIBUTE, &attributes->target);
    return statement;
}

static void enter(Collector *collector, CXCursor function)
{
    Arena *arena = collector->arena;
    Attributes attributes = attributes_of(collector->unit, collector->pragmas, function);
    Statement shared = statement_with_settings(collector->unit, &attributes);
    if (function.kind != CXCursor_UnexposedDecl && collector->prelude.bytes.count) {
        if (!collector->prelude_copy)
            collector->prelude_copy = text_copy(arena, buffer_text(&collector->prelude));
        shared.prelude = collector->prelude_copy;
    }
    collector->surroundings = (Surroundings){.is_naked = attributes.is_naked, .shared = shared};
}

static bool has_auto(const Job *job)
{
    EACH (const char *, flag, job->toolchain->dialect)
        if (word_matches(text_of(*flag), "-std=*++98 -std=*++03 -ansi"))
            return false;
    return job->command.language == LANGUAGE_CXX;
}

static void surround(const Collector *collector, Statement *statement)
{
    const Surroundings *surroundings = &collector->surroundings;
    statement->triple = surroundings->shared.triple;
    statement->settings = surroundings->shared.settings;
    statement->prelude = surroundings->shared.prelude;
    statement->has_auto = has_auto(collector->unit->job);
    statement->has_colons = surroundings->is_naked && statement->kind == STATEMENT_EXTENDED;
    if (surroundings->is_naked)
        statement->kind = STATEMENT_NAKED;
}

static FilePlace token_place(Unit *unit, Location location)
{
    CLexer lexer = c_lexer_at(unit->arena, &unit->worker->sources, location);
    return unit_place(unit, c_lexer_next(&lexer).span);
}

/* Clang has not turned the arrays of a rejected statement into pointers. */
static void decay_arrays(const Unit *unit, Statement *statement)
{
    for (size_t i = statement->output_count; i < statement->operands.count; i++) {
        StatementOperand *input = &statement->operands.items[i];
        bool is_array = input->value.is_pointer && input->value.type.class == TYPE_AGGREGATE;
        if (is_array && strpbrk(input->constraint, "rgisp0123456789")) {
            input->value.type = (CType){.class = TYPE_POINTER, .size = unit->pointer_size};
            input->value.is_lvalue = false;
        }
    }
}

static Statement merge(Arena *arena, const Statement *spelled, const Statement *draft)
{
    Statement merged = *spelled;
    if (draft->kind == STATEMENT_FILE_SCOPE)
        merged.kind = draft->kind;
    merged.in_system_header = draft->in_system_header;
    merged.precedes_unreachable = draft->precedes_unreachable;
    merged.is_dead = draft->is_dead;
    merged.operands.items =
        arena_copy(arena, spelled->operands.items, merged.operands.count, sizeof(StatementOperand));
    for (size_t i = 0; i < merged.operands.count; i++) {
        merged.operands.items[i].value = draft->operands.items[i].value;
        merged.operands.items[i].register_name = draft->operands.items[i].register_name;
    }
    return merged;
}

static Statement spell_out(Collector *collector, StatementDraft *draft, Site *site,
                           CXSourceLocation start)
{
    Unit *unit = collector->unit;
    Location keyword = unit_spelled(unit, start);
    StandIn stand_in;
    SpelledAsm *spelled;
    if (recovery_is_stand_in(&draft->statement, &stand_in) &&
        stand_in.index < site->statements.count &&
        site->statements.items[stand_in.index].expressions.count == draft->statement.operands.count)
        spelled = &site->statements.items[stand_in.index];
    else
        spelled = draft_match(unit, site, &draft->statement, keyword);
    draft->spelled = spelled;
    if (spelled) {
        spelled->is_found = true;
        return merge(collector->arena, &spelled->statement, &draft->statement);
    }
    Statement statement = draft->statement;
    Location used = unit_used(unit, start);
    statement.place = token_place(unit, keyword ? keyword : used);
    if (keyword && keyword != used)
        statement.use = token_place(unit, used);
    draft_complete(collector->arena, &unit->job->toolchain->target, &statement);
    EACH (SpelledAsm, other, site->statements) {
        if (other->keyword == keyword) {
            other->is_found = true;
            statement.labels = other->statement.labels;
        }
    }
    if (site->error) {
        statement.kind = STATEMENT_UNREADABLE;
        statement.obstacle = site->error;
    }
    return statement;
}

static bool has_dependent_operand(const Statement *statement)
{
    EACH (const StatementOperand, operand, statement->operands)
        if (operand->value.is_dependent)
            return true;
    return false;
}

/* An expression that has an error has no type either. */
static void give_up_on_types(Statement *statement, const Site *site)
{
    statement->kind = STATEMENT_UNREADABLE;
    statement->obstacle = "its operands' types depend on a template that is not instantiated";
    if (!site->error)
        return;
    statement->obstacle = site->error;
    EACH (StatementOperand, operand, statement->operands)
        operand->value.is_dependent = false;
}

static void add_occurrence(Collector *collector, Occurrence occurrence, Statement statement)
{
    Harvest *harvest = &collector->harvest;
    if (statement.in_system_header || statement.is_dead)
        return;
    occurrence_describe(collector->unit, &occurrence, &statement);
    Instances instances = instances_find(collector->unit, occurrence.node, &statement);
    EACH (Statement, instance, instances) {
        instance->serial = occurrence.serial = (uint32_t)harvest->occurrences.count + 1;
        PUSH(collector->arena, &harvest->occurrences, occurrence);
        PUSH(collector->arena, &harvest->statements, *instance);
    }
}

static void add_draft(Collector *collector, const Body *body, StatementDraft *draft)
{
    Unit *unit = collector->unit;
    CXSourceLocation start = cursor_start(draft->cursor);
    bool is_dependent = has_dependent_operand(&draft->statement);
    bool is_pattern = body->is_pattern || is_dependent;
    Text location = {(const char *)&start.int_data, sizeof start.int_data};
    if (!is_pattern && unit->job->command.language == LANGUAGE_CXX)
        set_add(collector->arena, &collector->instantiated, location);
    draft->statement.in_system_header = libclang.Location_isInSystemHeader(start);
    bool wants_copy = unit->job->copy_path != NULL;
    Site *site = site_at(unit, start);
    Statement statement = spell_out(collector, draft, site, start);
    if (!wants_copy && is_rewritten_at(unit->worker, unit_spelled(unit, start)))
        return;
    surround(collector, &statement);
    decay_arrays(unit, &statement);
    if (is_dependent)
        give_up_on_types(&statement, site);
    if (is_pattern)
        PUSH(collector->arena, &collector->patterns, (Pattern){statement, start.int_data});
    else if (wants_copy)
        add_occurrence(collector, (Occurrence){start, draft->node, site, .spelled = draft->spelled},
                       statement);
    else
        PUSH(collector->arena, &collector->harvest.statements, statement);
}

static bool defines_names(const char *text)
{
    static const char *const signs[] = {".macro", ".set", ".equ", ".eqv", ".req", "="};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strcasestr(text, signs[i]))
            return true;
    return false;
}

static void read_file_scope(Collector *collector, const Body *body)
{
    StatementDraft draft = {.cursor = body->cursor,
                            .statement = draft_read(collector->unit, body->cursor)};
    enter(collector, body->cursor);
    add_draft(collector, body, &draft);
    const char *text = draft.statement.template.text.start;
    if (!defines_names(text))
        return;
    buffer_format(&collector->prelude, "%s\n", text);
    collector->prelude_copy = NULL;
}

static void prepare_operands(const StatementDraft *draft)
{
    StandIn stand_in;
    bool is_stand_in = recovery_is_stand_in(&draft->statement, &stand_in);
    size_t count = is_stand_in ? strlen(stand_in.directions) : draft->statement.output_count;
    if (is_stand_in)
        recovery_unwrap(draft->node);
    Node *output = draft->node->first;
    for (size_t i = 0; i < count && output; i++, output = output->next) {
        bool is_read = is_stand_in
                           ? stand_in.directions[i] == '+'
                           : strchr(draft->statement.operands.items[i].constraint, '+') != NULL;
        output->direction = is_read ? '+' : '=';
    }
}

/* A local class has functions of its own. A lambda goes with the function around it. */
static const Node *function_of(const Node *node)
{
    while (node->parent && node->kind != CXCursor_CXXMethod)
        node = node->parent;
    return node;
}

static void read_function(Collector *collector, const Body *body)
{
    Tree tree = tree_build(collector->arena, body->cursor);
    ARRAY(StatementDraft) drafts = {0};
    bool has_operands = false;
    for (size_t i = 0; i < tree.count; i++) {
        Node *node = tree.items[i];
        if (node->kind != CXCursor_AsmStmt)
            continue;
        StatementDraft draft = {node, node->cursor,
                                .statement = draft_read(collector->unit, node->cursor)};
        prepare_operands(&draft);
        has_operands |= draft.statement.operands.count > 0;
        PUSH(collector->arena, &drafts, draft);
    }
    bool is_partial = body->has_other_error || drafts.count < body->spelled_count;
    DataFlow flow = has_operands ? flow_analyse(collector->arena, tree, is_partial) : (DataFlow){0};
    EACH (StatementDraft, draft, drafts) {
        const Node *function = function_of(draft->node);
        if (function != collector->surroundings.function)
            enter(collector, function->cursor);
        collector->surroundings.function = function;
        draft->statement.is_dead = control_is_dead(&tree, draft->node);
        draft->statement.precedes_unreachable = control_precedes_unreachable(draft->node);
        values_describe(collector->unit, &flow, draft->node, &draft->statement);
        add_draft(collector, body, draft);
    }
}

/* Clang's reason: the error in the site, or else the nearest before it. */
static const char *why_dropped(const Unit *unit, const Site *site)
{
    const char *reason = "it is not in Clang's syntax tree";
    EACH (const Error, error, unit->errors)
        if (error->used < site->span.begin &&
            sources_passage(&unit->worker->sources, error->used) ==
                sources_passage(&unit->worker->sources, site->span.begin))
            reason = error->message;
    return site->error ? site->error : reason;
}

static void add_dropped(Collector *collector, Site *site)
{
    /* An instantiation that fails is dropped whole, and leaves its template as it was. */
    bool has_lost = site->in_template;
    EACH (const SpelledAsm, spelled, site->statements) {
        if (spelled->is_found || spelled->may_be_label ||
            is_rewritten_at(collector->unit->worker, spelled->keyword))
            continue;
        has_lost = true;
        Statement statement = spelled->statement;
        enter(collector, site->owner);
        surround(collector, &statement);
        statement.in_system_header = libclang.Location_isInSystemHeader(cursor_start(site->owner));
        /* Without operands, the tokens tell all there is. */
        if (statement.operands.count && statement.kind != STATEMENT_NAKED) {
            statement.kind = STATEMENT_UNREADABLE;
            statement.obstacle = why_dropped(collector->unit, site);
        }
        PUSH(collector->arena, &collector->harvest.statements, statement);
    }
    if (has_lost && site->error && !site->is_wrong)
        PUSH(collector->arena, &collector->harvest.dropped, site);
}

Harvest statements_collect(const Survey *survey)
{
    Unit *unit = survey->unit;
    Collector collector = {.unit = unit, .arena = unit->arena, .prelude = {.arena = unit->arena}};
    collector.pragmas = attributes_read_pragmas(unit);
    EACH (const Body, body, survey->bodies) {
        if (body->is_file_scope)
            read_file_scope(&collector, body);
        else
            read_function(&collector, body);
    }
    EACH (const Pattern, pattern, collector.patterns) {
        Text location = {(const char *)&pattern->location, sizeof pattern->location};
        if (!map_find(&collector.instantiated, location))
            PUSH(collector.arena, &collector.harvest.statements, pattern->statement);
    }
    for (size_t i = 0; i < survey->troubled.count; i++)
        add_dropped(&collector, survey->troubled.items[i]);
    return collector.harvest;
}
