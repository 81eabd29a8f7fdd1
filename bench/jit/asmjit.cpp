/* The workloads with AsmJit's lowest layer, unvalidated, writing straight to a buffer that is
 * reused. */
#include "workloads.h"

#include <asmjit/x86.h>

using namespace asmjit;
using namespace asmjit::x86;

static JitRuntime runtime;
static CodeHolder holder;
static Assembler assembler;

static void start(unsigned char *code)
{
    holder.reset(ResetPolicy::kSoft);
    holder.init(runtime.environment());
    CodeBuffer &buffer = holder.textSection()->buffer();
    buffer._data = code;
    buffer._capacity = CAPACITY;
    buffer._flags = CodeBufferFlags::kIsExternal | CodeBufferFlags::kIsFixed;
    holder.attach(&assembler);
}

INLINE void emit_stencil(Assembler &a, const Operation *op, const Label *labels)
{
    switch (op->opcode) {
    case CONSTANT:
        a.mov(eax, op->number);
        a.mov(qword_ptr(rbx, op->x), rax);
        a.inc(r13);
        break;
    case COPY:
        a.mov(rax, qword_ptr(rbx, op->y));
        a.mov(qword_ptr(rbx, op->x), rax);
        a.inc(r13);
        break;
    case SUM:
        a.mov(rax, qword_ptr(rbx, op->x));
        a.add(rax, qword_ptr(rbx, op->y));
        a.mov(qword_ptr(rbx, op->x), rax);
        break;
    case STEP:
        a.mov(rcx, qword_ptr(rbx, op->y));
        a.add(rcx, op->number);
        a.mov(qword_ptr(rbx, op->x), rcx);
        break;
    case PRODUCT:
        a.mov(rax, qword_ptr(rbx, op->x));
        a.imul(rax, qword_ptr(rbx, op->y));
        a.mov(qword_ptr(rbx, op->x), rax);
        a.inc(r13);
        break;
    case QUOTIENT:
        a.mov(rax, qword_ptr(rbx, op->x));
        a.mov(rcx, qword_ptr(rbx, op->y));
        a.cqo();
        a.idiv(rcx);
        a.mov(qword_ptr(rbx, op->x), rax);
        break;
    case LESS:
        a.mov(rcx, qword_ptr(rbx, op->x));
        a.xor_(eax, eax);
        a.cmp(rcx, qword_ptr(rbx, op->y));
        a.setl(al);
        a.mov(qword_ptr(rbx, op->x), rax);
        break;
    case FIELD:
        a.mov(rax, qword_ptr(rbx, op->y));
        a.and_(rax, -8);
        a.mov(rax, qword_ptr(rax, op->number));
        a.mov(qword_ptr(rbx, op->x), rax);
        break;
    case FLOAT_SUM:
        a.movsd(xmm0, qword_ptr(rbx, op->x));
        a.addsd(xmm0, qword_ptr(rbx, op->y));
        a.movsd(qword_ptr(rbx, op->x), xmm0);
        break;
    case CALL:
        a.mov(rdi, r12);
        a.lea(rsi, qword_ptr(rbx, op->y));
        a.mov(edx, op->number);
        a.mov(qword_ptr(r12, 8), r13);
        a.call(qword_ptr(r12, 16));
        a.mov(r13, qword_ptr(r12, 8));
        a.mov(rbx, qword_ptr(r12));
        a.mov(qword_ptr(rbx, op->x), rax);
        break;
    case IF_ZERO:
        a.mov(rax, qword_ptr(rbx, op->x));
        a.test(rax, rax);
        a.jz(labels[op->c]);
        break;
    case IF_LESS:
        a.mov(rcx, qword_ptr(rbx, op->x));
        a.inc(r13);
        a.cmp(rcx, op->number);
        a.jl(labels[op->c]);
        break;
    }
}

INLINE void emit_regalloc(Assembler &a, const Operation *op, const Label * /*labels*/)
{
    switch (op->opcode) {
    case MOVE:
        a.mov(gpq(op->a), gpq(op->b));
        break;
    case ADD:
        a.add(gpq(op->a), gpq(op->b));
        break;
    case LOAD:
        a.mov(gpq(op->a), qword_ptr(gpq(op->b), op->x));
        break;
    case STORE:
        a.mov(qword_ptr(gpq(op->b), op->x), gpq(op->a));
        break;
    case ADD_NUMBER:
        a.add(gpq(op->a), op->number);
        break;
    case MULTIPLY:
        a.imul(gpq(op->a), gpq(op->b));
        break;
    case INDEX:
        a.lea(gpq(op->a), qword_ptr(gpq(op->b), gpq(op->c), 3, op->x));
        break;
    case XOR:
        a.xor_(gpd(op->a), gpd(op->b));
        break;
    }
}

INLINE size_t assemble(const Operation *op, unsigned char *code,
                       void emit(Assembler &, const Operation *, const Label *))
{
    start(code);
    Label labels[LABELS];
    for (Label &label : labels)
        label = assembler.newLabel();
    for (const Label &label : labels) {
        assembler.bind(label);
        for (const Operation *end = op + RUN; op < end; op++)
            emit(assembler, op, labels);
    }
    return assembler.offset();
}

size_t asmjit_stencil(const Operation *operations, unsigned char *code)
{
    return assemble(operations, code, emit_stencil);
}

size_t asmjit_regalloc(const Operation *operations, unsigned char *code)
{
    return assemble(operations, code, emit_regalloc);
}

uint64_t asmjit_tiny(const Operation *operations)
{
    static unsigned char code[CAPACITY];
    Tiny *functions[FUNCTIONS];
    uint64_t sum = 0;
    for (size_t f = 0; f < FUNCTIONS; f++) {
        start(code);
        assembler.mov(rax, rdi);
        for (size_t i = 0; i < TINY_STEPS; i++) {
            assembler.add(rax, operations[f + i].number);
            assembler.xor_(rax, rdi);
        }
        assembler.ret();
        runtime.add(&functions[f], &holder);
        sum += functions[f](f);
    }
    for (Tiny *function : functions)
        runtime.release(function);
    return sum;
}
