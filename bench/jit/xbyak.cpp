/* The workloads with Xbyak. It has no allocator, so its tiny functions go one after another into a
 * buffer that is both writable and executable. */
#include "workloads.h"

#define XBYAK_NO_EXCEPTION
#include <xbyak/xbyak.h>

using namespace Xbyak::util;
using Xbyak::Label;
using Xbyak::Reg32;
using Xbyak::Reg64;
using Generator = Xbyak::CodeGenerator;

INLINE void emit_stencil(Generator &a, const Operation *op, const Label *labels)
{
    switch (op->opcode) {
    case CONSTANT:
        a.mov(eax, op->number);
        a.mov(qword[rbx + op->x], rax);
        a.inc(r13);
        break;
    case COPY:
        a.mov(rax, qword[rbx + op->y]);
        a.mov(qword[rbx + op->x], rax);
        a.inc(r13);
        break;
    case SUM:
        a.mov(rax, qword[rbx + op->x]);
        a.add(rax, qword[rbx + op->y]);
        a.mov(qword[rbx + op->x], rax);
        break;
    case STEP:
        a.mov(rcx, qword[rbx + op->y]);
        a.add(rcx, op->number);
        a.mov(qword[rbx + op->x], rcx);
        break;
    case PRODUCT:
        a.mov(rax, qword[rbx + op->x]);
        a.imul(rax, qword[rbx + op->y]);
        a.mov(qword[rbx + op->x], rax);
        a.inc(r13);
        break;
    case QUOTIENT:
        a.mov(rax, qword[rbx + op->x]);
        a.mov(rcx, qword[rbx + op->y]);
        a.cqo();
        a.idiv(rcx);
        a.mov(qword[rbx + op->x], rax);
        break;
    case LESS:
        a.mov(rcx, qword[rbx + op->x]);
        a.xor_(eax, eax);
        a.cmp(rcx, qword[rbx + op->y]);
        a.setl(al);
        a.mov(qword[rbx + op->x], rax);
        break;
    case FIELD:
        a.mov(rax, qword[rbx + op->y]);
        a.and_(rax, -8);
        a.mov(rax, qword[rax + op->number]);
        a.mov(qword[rbx + op->x], rax);
        break;
    case FLOAT_SUM:
        a.movsd(xmm0, qword[rbx + op->x]);
        a.addsd(xmm0, qword[rbx + op->y]);
        a.movsd(qword[rbx + op->x], xmm0);
        break;
    case CALL:
        a.mov(rdi, r12);
        a.lea(rsi, qword[rbx + op->y]);
        a.mov(edx, op->number);
        a.mov(qword[r12 + 8], r13);
        a.call(qword[r12 + 16]);
        a.mov(r13, qword[r12 + 8]);
        a.mov(rbx, qword[r12]);
        a.mov(qword[rbx + op->x], rax);
        break;
    case IF_ZERO:
        a.mov(rax, qword[rbx + op->x]);
        a.test(rax, rax);
        a.jz(labels[op->c], Generator::T_NEAR);
        break;
    case IF_LESS:
        a.mov(rcx, qword[rbx + op->x]);
        a.inc(r13);
        a.cmp(rcx, op->number);
        a.jl(labels[op->c], Generator::T_NEAR);
        break;
    }
}

INLINE void emit_regalloc(Generator &a, const Operation *op, const Label * /*labels*/)
{
    switch (op->opcode) {
    case MOVE:
        a.mov(Reg64(op->a), Reg64(op->b));
        break;
    case ADD:
        a.add(Reg64(op->a), Reg64(op->b));
        break;
    case LOAD:
        a.mov(Reg64(op->a), qword[Reg64(op->b) + op->x]);
        break;
    case STORE:
        a.mov(qword[Reg64(op->b) + op->x], Reg64(op->a));
        break;
    case ADD_NUMBER:
        a.add(Reg64(op->a), op->number);
        break;
    case MULTIPLY:
        a.imul(Reg64(op->a), Reg64(op->b));
        break;
    case INDEX:
        a.lea(Reg64(op->a), qword[Reg64(op->b) + Reg64(op->c) * 8 + op->x]);
        break;
    case XOR:
        a.xor_(Reg32(op->a), Reg32(op->b));
        break;
    }
}

/* Every call has the same buffer. */
INLINE size_t assemble(const Operation *op, unsigned char *code,
                       void emit(Generator &, const Operation *, const Label *))
{
    static Generator generator(CAPACITY, code);
    generator.reset();
    Label labels[LABELS];
    for (Label &label : labels) {
        generator.L(label);
        for (const Operation *end = op + RUN; op < end; op++)
            emit(generator, op, labels);
    }
    return generator.getSize();
}

size_t xbyak_stencil(const Operation *operations, unsigned char *code)
{
    return assemble(operations, code, emit_stencil);
}

size_t xbyak_regalloc(const Operation *operations, unsigned char *code)
{
    return assemble(operations, code, emit_regalloc);
}

uint64_t xbyak_tiny(const Operation *operations)
{
    static Generator generator(CAPACITY);
    generator.reset();
    uint64_t sum = 0;
    for (size_t f = 0; f < FUNCTIONS; f++) {
        Tiny *function = generator.getCurr<Tiny *>();
        generator.mov(rax, rdi);
        for (size_t i = 0; i < TINY_STEPS; i++) {
            generator.add(rax, operations[f + i].number);
            generator.xor_(rax, rdi);
        }
        generator.ret();
        sum += function(f);
    }
    return sum;
}
