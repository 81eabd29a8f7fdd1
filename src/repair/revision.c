#include "repair/revision.h"

#include "read/gnu/template.h"
#include "repair/constraints.h"
#include "repair/template.h"

#include <stdlib.h>

/* The first change of a kind to an operand, or NULL. */
static const Change *repair_find(const Repair *repair, RemedyKind kind, size_t operand)
{
    EACH (const Change, change, *repair)
        if (change->kind == kind && change->operand == operand)
            return change;
    return NULL;
}

static uint64_t size_of_integer(const Target *target, const char *type)
{
    if (strstr(type, "long long"))
        return sizeof(uint64_t);
    return strstr(type, "long") && target->system != SYSTEM_WINDOWS ? target->pointer_size
                                                                    : sizeof(uint32_t);
}

/* The value is the same, but it is now in a variable that nothing else can reach. */
static void describe_copy(size_t origin, CValue *value)
{
    value->is_lvalue = value->is_discarded = value->is_unshared = true;
    value->storage = STORAGE_AUTOMATIC;
    value->object = (CAddress){.root = UINT32_MAX - (uint32_t)origin, .is_exact = true};
}

static void add_operand(Arena *arena, Revision *revision, const Repair *repair, size_t origin)
{
    StatementOperand operand = revision->original->operands.items[origin];
    RevisedOperand revised = {origin,
                              .is_moved = repair_find(repair, REMEDY_WRITABLE, origin) != NULL};
    const Change *widening = repair_find(repair, REMEDY_WIDEN, origin);
    if (widening) {
        revised.cast = widening->name;
        operand.value.type.size = size_of_integer(revision->target, widening->name);
    }
    operand.constraint = constraint_revise(arena, revision->target, &operand, repair, origin);
    revised.is_copied =
        revised.is_moved && constraint_allows(arena, revision->target, &operand, CHOICE_REGISTER);
    if (revised.is_copied)
        describe_copy(origin, &operand.value);
    PUSH(arena, &revision->statement.operands, operand);
    PUSH(arena, &revision->operands, revised);
}

static void add_zeros(Arena *arena, Revision *revision, const Change *change)
{
    Buffer tie = {.arena = arena};
    buffer_format(&tie, "%zu", change->operand);
    const char *constraint = revision->original->operands.items[change->operand].constraint;
    for (; (constraint = strchr(constraint, ',')); constraint++)
        buffer_format(&tie, ",%zu", change->operand);
    CType type = {.is_signed = true,
                  .size = strchr(change->name, 'L') ? sizeof(uint64_t) : sizeof(uint32_t)};
    StatementOperand operand = {.constraint = buffer_text(&tie).start,
                                .value = {type, .is_constant = true}};
    PUSH(arena, &revision->statement.operands, operand);
    PUSH(arena, &revision->operands, (RevisedOperand){change->operand, .zero = change->name});
}

/* Outputs keep their numbers, so ties to them stay as they are. */
static void revise_operands(Arena *arena, Revision *revision, const Repair *repair)
{
    const Statement *original = revision->original;
    for (size_t i = 0; i < original->operands.count; i++)
        if (i < original->output_count || repair_find(repair, REMEDY_WRITABLE, i))
            add_operand(arena, revision, repair, i);
    revision->statement.output_count = revision->operands.count;
    for (size_t i = original->output_count; i < original->operands.count; i++)
        if (!repair_find(repair, REMEDY_WRITABLE, i))
            add_operand(arena, revision, repair, i);
    EACH (const Change, change, *repair)
        if (change->kind == REMEDY_ZEROS)
            add_zeros(arena, revision, change);
}

size_t revision_renumber(const Revision *revision, size_t number)
{
    size_t index = gnu_find_numbered(revision->original, number);
    size_t count = revision->original->operands.count;
    if (index == SIZE_MAX)
        return number;
    if (index >= count)
        return gnu_operand_total(&revision->statement) + (index - count);
    size_t revised = 0;
    while (revision->operands.items[revised].origin != index)
        revised++;
    return revised;
}

static bool is_same_clobber(const Target *target, const char *a, const char *b)
{
    const Compilers *compilers = target->isa->compilers;
    Choice first;
    Choice second;
    return strcmp(a, b) == 0 ||
           (compilers->named_register(target, text_of(a), (CType){0}, &first) &&
            compilers->named_register(target, text_of(b), (CType){0}, &second) &&
            first.file == second.file && first.numbers == second.numbers);
}

static bool is_dropped(const Target *target, const Repair *repair, const Clobber *clobber)
{
    EACH (const Change, change, *repair)
        if (change->kind == REMEDY_DROP_CLOBBER &&
            is_same_clobber(target, change->name, clobber->name))
            return true;
    return false;
}

/* Registers by their letters and then their numbers, and last the two that are no registers. */
static int compare_clobbers(const void *left, const void *right)
{
    const char *a = *(const char *const *)left;
    const char *b = *(const char *const *)right;
    int order = text_is_among(text_of(a), "cc memory") - text_is_among(text_of(b), "cc memory");
    size_t letters = strcspn(a, "0123456789");
    if (!order && letters == strcspn(b, "0123456789") && strncmp(a, b, letters) == 0)
        order = (strlen(a) > strlen(b)) - (strlen(a) < strlen(b));
    return order ? order : strcmp(a, b);
}

static void revise_clobbers(Arena *arena, Revision *revision, const Repair *repair)
{
    Words *added = &revision->added_clobbers;
    EACH (const Change, change, *repair)
        if (change->kind == REMEDY_CLOBBER && !words_have(added, change->name))
            PUSH(arena, added, change->name);
    /* Basic asm is taken to touch memory, and must go on saying so. */
    if (revision->statement.kind != revision->original->kind && !words_have(added, "memory"))
        PUSH(arena, added, "memory");
    if (added->count)
        qsort(added->items, added->count, sizeof *added->items, compare_clobbers);
    EACH (const Clobber, clobber, revision->original->clobbers) {
        if (is_dropped(revision->target, repair, clobber))
            PUSH(arena, &revision->dropped_clobbers, clobber);
        else
            PUSH(arena, &revision->statement.clobbers, *clobber);
    }
    EACH (const char *, name, *added)
        PUSH(arena, &revision->statement.clobbers, (Clobber){.name = *name});
}

Revision revise(Arena *arena, const Target *target, const Statement *original, const Repair *repair)
{
    Revision revision = {original, target, .statement = *original};
    Statement *statement = &revision.statement;
    memset(&statement->operands, 0, sizeof statement->operands);
    memset(&statement->clobbers, 0, sizeof statement->clobbers);
    statement->is_volatile |= repair_find(repair, REMEDY_VOLATILE, 0) != NULL;
    if (statement->kind == STATEMENT_BASIC && repair->count)
        statement->kind = STATEMENT_EXTENDED;
    revise_operands(arena, &revision, repair);
    /* With no output it was volatile without saying so. */
    statement->is_volatile |= !original->output_count && statement->output_count;
    revise_clobbers(arena, &revision, repair);
    template_revise(arena, &revision, repair);
    return revision;
}
