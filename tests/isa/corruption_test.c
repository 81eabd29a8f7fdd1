/* The prover can fail: it passes each of these lines, and fails it once its row has been corrupted
 * in the table itself. */
#include "prover.h"
#include "samples.h"

#include <cmocka.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PROOFS = 4, /* each has a prologue of its own */
    ROUNDS = 7,
};

typedef enum Damage {
    DROP_READ,
    DROP_WRITE,
    DROP_FLAG_READ,
    DROP_FLAG_WRITE,
    NARROW_LANES,
    DROP_TRAITS,
    DROP_POP,
    TAKE_OPERATION, /* that of another line */
    TAKE_FLOW,
} Damage;

typedef struct Corruption {
    const char *variant;
    const char *line;
    Damage damage;
    unsigned slot;
    const char *other;
    const char *complaint; /* a part of the prover's */
} Corruption;

static const Corruption corruptions[] = {
    {"intel_64", "imul rax, rbx", DROP_READ, 1, NULL, "does not read"},
    {"intel_64", "mul rbx", DROP_WRITE, 2, NULL, "does not list"},
    {"intel_64", "mov [rax], rbx", DROP_WRITE, 0, NULL, "does not list"},
    {"intel_64", "setc al", DROP_FLAG_READ, 0, NULL, "does not read"},
    {"intel_64", "jz .+64", DROP_FLAG_READ, 0, NULL, "takes a path"},
    {"intel_64", "add rax, rbx", DROP_FLAG_WRITE, 0, NULL, "does not list"},
    {"intel_64", "popcnt rax, rbx", NARROW_LANES, 1, NULL, "does not read"},
    {"intel_64", "sqrtpd xmm0, xmm1", NARROW_LANES, 0, NULL, "does not list"},
    {"intel_64", "add rax, rbx", TAKE_OPERATION, 0, "sub rax, rbx", "another value"},
    {"intel_64", "paddq xmm0, xmm1", TAKE_OPERATION, 0, "paddb xmm0, xmm1", "does not take"},
    {"intel_64", "jz .+64", TAKE_FLOW, 0, "jmp .+64", "goes on"},
    {"intel_64", "cmc", TAKE_FLOW, 0, "ret", "goes on"},
    {"intel_64", "jmp .+64", TAKE_FLOW, 0, "call .+64", "no return address"},
    {"intel_64", "divsd xmm0, xmm1", DROP_TRAITS, 0, NULL, "rounding mode"},
    {"intel_32", "faddp", DROP_POP, 0, NULL, "pops"},
    {"intel_32", "fsqrt", DROP_READ, 0, NULL, "does not read"},

    {"aarch64", "umulh x0, x1, x2", DROP_READ, 2, NULL, "does not read"},
    {"aarch64", "add x0, x1, x2", DROP_WRITE, 0, NULL, "does not list"},
    {"aarch64", "stxr w0, x1, [x2]", DROP_WRITE, 2, NULL, "does not list"},
    {"aarch64", "adc x0, x1, x2", DROP_FLAG_READ, 0, NULL, "depends on"},
    {"aarch64", "cmp x0, x1", DROP_FLAG_WRITE, 0, NULL, "does not list"},
    {"aarch64", "clz x0, x1", NARROW_LANES, 1, NULL, "does not read"},
    {"aarch64", "eor x0, x1, x2", TAKE_OPERATION, 0, "orr x0, x1, x2", "another value"},
    {"aarch64", "zip1 v0.4s, v1.4s, v2.4s", TAKE_OPERATION, 0, "uzp1 v0.4s, v1.4s, v2.4s",
     "another value"},
    {"aarch64", "cbz x0, .+64", TAKE_FLOW, 0, "b .+64", "goes on"},

    {"arm", "mul r0, r1, r2", DROP_READ, 2, NULL, "does not read"},
    {"arm", "umull r0, r1, r2, r3", DROP_WRITE, 1, NULL, "does not list"},
    {"arm", "addeq r0, r1, r2", DROP_WRITE, 0, NULL, "does not list"},
    {"arm", "adc r0, r1, r2", DROP_FLAG_READ, 0, NULL, "depends on"},
    {"arm", "clz r0, r1", NARROW_LANES, 1, NULL, "does not read"},
    {"arm", "eor r0, r1, r2", TAKE_OPERATION, 0, "orr r0, r1, r2", "another value"},
    {"thumb", "cmp r0, r1", DROP_FLAG_WRITE, 0, NULL, "does not list"},
    {"thumb", "str r0, [r1]", DROP_WRITE, 1, NULL, "does not list"},
    {"thumb", "cbz r0, .+64", DROP_READ, 0, NULL, "takes a path"},
    {"thumb", "vdiv.f64 d0, d1, d2", DROP_TRAITS, 0, NULL, "rounding mode"},

    {"riscv64c", "mulh a0, a1, a2", DROP_READ, 2, NULL, "does not read"},
    {"riscv64c", "add a0, a1, a2", DROP_WRITE, 0, NULL, "does not list"},
    {"riscv64c", "sd a0, 8(a1)", DROP_WRITE, 1, NULL, "does not list"},
    {"riscv64c", "cpop a0, a1", NARROW_LANES, 1, NULL, "does not read"},
    {"riscv64c", "add a0, a1, a2", TAKE_OPERATION, 0, "sub a0, a1, a2", "another value"},
    {"riscv64c", "blt a0, a1, .+64", DROP_READ, 1, NULL, "takes a path"},
    {"riscv64c", "fdiv.d fa0, fa1, fa2", DROP_TRAITS, 0, NULL, "rounding mode"},
    {"riscv32c", "vadd.vv v8, v16, v24", DROP_READ, 1, NULL, "does not read"},
    {"riscv32c", "lb a0, 0(a1)", TAKE_OPERATION, 0, "lbu a0, 0(a1)", "another value"},
};

/* The tables are constant, so their pages must first be made writable. */
static void overwrite(const void *place, const void *bytes, size_t size)
{
    size_t offset = (uintptr_t)place % (size_t)sysconf(_SC_PAGESIZE);
    assert_int_equal(mprotect((char *)place - offset, offset + size, PROT_READ | PROT_WRITE), 0);
    memcpy((void *)place, bytes, size);
}

/* It is decoded, so that a target is a distance. */
static Instruction instruction_of(Arena *arena, const Subject *subject, const char *line,
                                  Encoding *encoding)
{
    Diagnostics diagnostics = {.arena = arena};
    Instruction instruction;
    Mode mode = subject->mode;
    assert_true(assemble_line(&diagnostics, subject->isa, mode, line, &instruction, encoding));
    assert_true(subject->isa->decode(&mode, encoding->bytes, encoding->size, &instruction));
    return instruction;
}

static void corrupt(Damage damage, const Form *other, Form *form, Slot *slot)
{
    switch (damage) {
    case DROP_READ:
        slot->access &= ~ACCESS_READ;
        break;
    case DROP_WRITE:
        slot->access &= ~ACCESS_WRITE;
        break;
    case DROP_FLAG_READ:
        form->flags_read &= form->flags_read - 1;
        break;
    case DROP_FLAG_WRITE:
        form->flags_written &= form->flags_written - 1;
        break;
    case NARROW_LANES:
        slot->lane_count = 1;
        break;
    case DROP_TRAITS:
        form->traits = 0;
        break;
    case DROP_POP:
        form->pops--;
        break;
    case TAKE_OPERATION:
        form->operation = other->operation;
        form->element = other->element;
        break;
    case TAKE_FLOW:
        form->flow = other->flow;
        break;
    }
}

static Proof prove_repeatedly(Arena *arena, Machine *machine, const Instruction *instruction,
                              const Encoding *encoding)
{
    uint64_t seed = 0;
    Proof worst = {0};
    for (unsigned i = 0; i < PROOFS; i++) {
        Proof proof = prove(arena, machine, instruction, encoding, ROUNDS, &seed);
        worst = proof.outcome > worst.outcome ? proof : worst;
    }
    return worst;
}

static bool is_caught(Arena *arena, Machine *machine, const Corruption *corruption)
{
    const Subject *subject = machine->subject;
    Encoding encoding;
    const Form *other =
        instruction_of(arena, subject, corruption->other ? corruption->other : corruption->line,
                       &encoding)
            .form;
    Instruction instruction = instruction_of(arena, subject, corruption->line, &encoding);
    assert_int_equal(prove_repeatedly(arena, machine, &instruction, &encoding).outcome,
                     OUTCOME_PROVED);

    const Slot *slot = &subject->suite->table->slots[instruction.form->slots + corruption->slot];
    Form forms[] = {*instruction.form, *instruction.form};
    Slot slots[] = {*slot, *slot};
    corrupt(corruption->damage, other, &forms[1], &slots[1]);
    overwrite(instruction.form, &forms[1], sizeof *forms);
    overwrite(slot, &slots[1], sizeof *slots);
    Proof proof = prove_repeatedly(arena, machine, &instruction, &encoding);
    overwrite(instruction.form, &forms[0], sizeof *forms);
    overwrite(slot, &slots[0], sizeof *slots);

    if (proof.outcome == OUTCOME_WRONG && strstr(proof.reason, corruption->complaint))
        return true;
    print_error("%s: %s with damage %d: %s\n", corruption->variant, corruption->line,
                corruption->damage, proof.reason ? proof.reason : "not caught");
    return false;
}

/* Returns how many corruptions the subject has, and adds those that are caught. */
static size_t try_subject(Arena *arena, const Subject *subject, size_t *caught)
{
    Machine machine;
    size_t tried = 0;
    for (size_t i = 0; i < COUNT_OF(corruptions); i++) {
        if (strcmp(corruptions[i].variant, subject->variant->name) != 0)
            continue;
        if (!tried++)
            machine_open(arena, subject, &machine);
        *caught += is_caught(arena, &machine, &corruptions[i]);
    }
    if (tried)
        machine_close(&machine);
    return tried;
}

static void a_corrupted_row_is_caught(void **state)
{
    (void)state;
    Arena arena = test_arena();
    for (const Suite *const *suite = suites; *suite; suite++) {
        Subject *subjects;
        size_t count = find_subjects(&arena, *suite, &subjects);
        size_t tried = 0;
        size_t caught = 0;
        for (size_t i = 0; i < count; i++)
            tried += try_subject(&arena, &subjects[i], &caught);
        print_message("%s: %zu of %zu corrupted rows are caught\n", (*suite)->name, caught, tried);
        assert_int_equal(caught, tried);
        assert_true(tried || (*suite)->variants[count].name); /* unless variants were left out */
    }
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_corrupted_row_is_caught)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
