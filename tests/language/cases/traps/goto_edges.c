/* Outputs, flags among them, hold on every edge out of a block. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

APART int flag_on_both_edges(Word a, Word b)
{
    bool equal;
    asm {
        [x86_64, x86] out equal : flag(z); cmp {a}, {b}; jbe {goto not_above}
        [aarch64]     out equal : flag(eq); cmp {a}, {b}; b.ls {goto not_above}
        [thumb]       out equal : flag(eq); cmp {a}, {b}; bls {goto not_above}
        [riscv64]     xor t0, {a}, {b}; seqz {equal}, t0; bleu {a}, {b}, {goto not_above}
    }
    return 10 + equal;
not_above:
    return 20 + equal;
}

/* The labels are reached from C too, with other values. */
APART Word outputs_on_three_edges(Word a)
{
    Word result = 7;
    if (a == 9)
        goto first;
    asm {
        [x86_64, x86]
            mov {result}, 1; cmp {a}, 1; je {goto first}
            mov {result}, 2; cmp {a}, 2; je {goto second}
            mov {result}, 3
        [aarch64]
            mov {result}, #1; cmp {a}, #1; b.eq {goto first}
            mov {result}, #2; cmp {a}, #2; b.eq {goto second}
            mov {result}, #3
        [thumb]
            mov {result}, #1; cmp {a}, #1; beq {goto first}
            mov {result}, #2; cmp {a}, #2; beq {goto second}
            mov {result}, #3
        [riscv64]
            li {result}, 1; beq {a}, {result}, {goto first}
            li {result}, 2; beq {a}, {result}, {goto second}
            li {result}, 3
    }
    result += 300;
second:
    result += 200;
first:
    return result + 100;
}

/* An output that is written only after the jump keeps its old value there. */
APART Word unwritten_on_the_edge(Word a, Word half)
{
    Word old = 2 * half;
    asm {
        [x86_64, x86] test {a}, {a}; jz {goto skipped}; mov {old}, 5
        [aarch64]     cbz {a}, {goto skipped}; mov {old}, #5
        [thumb]       cmp {a}, #0; beq {goto skipped}; mov {old}, #5
        [riscv64]     beqz {a}, {goto skipped}; li {old}, 5
    }
    return old + 100;
skipped:
    return old;
}

static volatile Word edge_inputs[] = {9, 5}, edge_results[3];

/* Here the old value is another operand's too. GCC 12 loses the copy that the edge then needs. */
APART void shared_old_value(void)
{
    Word a = edge_inputs[0], b = edge_inputs[1], old = b, edge = 0;
    asm {
        [x86_64, x86] cmp {a}, {b}; jge {goto taken}; xor {old}, {old}
        [aarch64]     cmp {a}, {b}; b.ge {goto taken}; mov {old}, #0
        [thumb]       cmp {a}, {b}; bge {goto taken}; mov {old}, #0
        [riscv64]     bge {a}, {b}, {goto taken}; li {old}, 0
    }
    goto done;
taken:
    edge = 1;
done:
    edge_results[0] = b;
    edge_results[1] = old;
    edge_results[2] = edge;
}

/* The value reaches an lvalue on the jump edge as well. */
APART bool store_on_the_edge(Word *cells)
{
    asm {
        [x86_64, x86] inout n = cells[1] : reg; sub {n}, 1; jz {goto spent}
        [aarch64]     inout n = cells[1] : reg; sub {n}, {n}, #1; cbz {n}, {goto spent}
        [thumb]       inout n = cells[1] : reg; subs {n}, {n}, #1; beq {goto spent}
        [riscv64]     inout n = cells[1] : reg; addi {n}, {n}, -1; beqz {n}, {goto spent}
    }
    return false;
spent:
    return true;
}

APART bool jump_with_unused_output(Word a)
{
    asm {
        [x86_64, x86] sub {a}, 1; jz {goto one}
        [aarch64]     sub {a}, {a}, #1; cbz {a}, {goto one}
        [thumb]       subs {a}, {a}, #1; beq {goto one}
        [riscv64]     addi {a}, {a}, -1; beqz {a}, {goto one}
    }
    return false;
one:
    return true;
}

APART Word jump_backwards(Word count)
{
    Word rounds = 0;
again:
    rounds += 3;
    asm {
        [x86_64, x86] sub {count}, 1; jnz {goto again}
        [aarch64]     sub {count}, {count}, #1; cbnz {count}, {goto again}
        [thumb]       subs {count}, {count}, #1; bne {goto again}
        [riscv64]     addi {count}, {count}, -1; bnez {count}, {goto again}
    }
    return rounds + count;
}

/* To save space, GCC would do the load that both edges share before the block that changes it. */
APART Word load_on_both_edges(Word *cell, Word a)
{
    asm {
        [x86_64, x86] add [{cell}], {cell}; test {a}, {a}; jz {goto zero}
        [aarch64]     str {cell}, [{cell}]; cbz {a}, {goto zero}
        [thumb]       str {cell}, [{cell}]; cmp {a}, #0; beq {goto zero}
        [riscv64]     sd {cell}, 0({cell}); beqz {a}, {goto zero}
    }
    return *cell + 1;
zero:
    return *cell + 7;
}

__attribute__((cold)) APART Word memory_output_on_both_edges(Word *cell, Word a)
{
    asm {
        [x86_64, x86] out m = *cell : mem; mov {m}, {a}; test {a}, {a}; jz {goto zero}
        [aarch64]     out m = *cell : mem; str {a}, {m}; cbz {a}, {goto zero}
        [thumb]       out m = *cell : mem; str {a}, {m}; cmp {a}, #0; beq {goto zero}
        [riscv64]     out m = *cell : mem; sd {a}, {m}; beqz {a}, {goto zero}
    }
    return *cell + 1;
zero:
    return *cell + 7;
}

int main(void)
{
    assert(flag_on_both_edges(opaque(5), opaque(4)) == 10);
    assert(flag_on_both_edges(opaque(4), opaque(5)) == 20);
    assert(flag_on_both_edges(opaque(5), opaque(5)) == 21);
    assert(outputs_on_three_edges(opaque(1)) == 101);
    assert(outputs_on_three_edges(opaque(2)) == 302);
    assert(outputs_on_three_edges(opaque(3)) == 603);
    assert(outputs_on_three_edges(opaque(9)) == 107);
    assert(unwritten_on_the_edge(opaque(0), opaque(21)) == 42);
    assert(unwritten_on_the_edge(opaque(1), opaque(21)) == 105);
    shared_old_value();
    assert(edge_results[1] == 5 && edge_results[2] == 1);
    Word cells[2] = {0, opaque(2)};
    assert(!store_on_the_edge(cells) && cells[1] == 1);
    assert(store_on_the_edge(cells) && cells[1] == 0);
    assert(jump_with_unused_output(opaque(1)) && !jump_with_unused_output(opaque(2)));
    assert(load_on_both_edges(cells, opaque(0)) == (Word)cells + 7);
    assert(memory_output_on_both_edges(cells, opaque(3)) == 4);
    assert(memory_output_on_both_edges(cells, opaque(0)) == 7);
    assert(jump_backwards(opaque(4)) == 12);
    return 0;
}
