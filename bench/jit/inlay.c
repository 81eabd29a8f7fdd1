/* The workloads with `asm emit`: a template for each case of a switch, and templates as data. */
#include "workloads.h"

#include <inlay/jit.h>

typedef void Emit(inlay_jit *j, const Operation *op, const inlay_label *labels);

static inlay_jit *assembler(void)
{
    static inlay_jit *j;
    return j ? j : (j = inlay_jit_new());
}

INLINE void emit_stencil(inlay_jit *j, const Operation *op, const inlay_label *labels)
{
    switch (op->opcode) {
    case CONSTANT:
        asm emit(j) {
            mov eax, {op->number}
            mov [rbx + {op->x}], rax
            inc r13
        }
        break;
    case COPY:
        asm emit(j) {
            mov rax, [rbx + {op->y}]
            mov [rbx + {op->x}], rax
            inc r13
        }
        break;
    case SUM:
        asm emit(j) {
            mov rax, [rbx + {op->x}]
            add rax, [rbx + {op->y}]
            mov [rbx + {op->x}], rax
        }
        break;
    case STEP:
        asm emit(j) {
            mov rcx, [rbx + {op->y}]
            add rcx, {op->number}
            mov [rbx + {op->x}], rcx
        }
        break;
    case PRODUCT:
        asm emit(j) {
            mov rax, [rbx + {op->x}]
            imul rax, [rbx + {op->y}]
            mov [rbx + {op->x}], rax
            inc r13
        }
        break;
    case QUOTIENT:
        asm emit(j) {
            mov rax, [rbx + {op->x}]
            mov rcx, [rbx + {op->y}]
            cqo
            idiv rcx
            mov [rbx + {op->x}], rax
        }
        break;
    case LESS:
        asm emit(j) {
            mov rcx, [rbx + {op->x}]
            xor eax, eax
            cmp rcx, [rbx + {op->y}]
            setl al
            mov [rbx + {op->x}], rax
        }
        break;
    case FIELD:
        asm emit(j) {
            mov rax, [rbx + {op->y}]
            and rax, -8
            mov rax, [rax + {op->number}]
            mov [rbx + {op->x}], rax
        }
        break;
    case FLOAT_SUM:
        asm emit(j) {
            movsd xmm0, [rbx + {op->x}]
            addsd xmm0, [rbx + {op->y}]
            movsd [rbx + {op->x}], xmm0
        }
        break;
    case CALL:
        asm emit(j) {
            mov rdi, r12
            lea rsi, [rbx + {op->y}]
            mov edx, {op->number}
            mov [r12 + 8], r13
            call [r12 + 16]
            mov r13, [r12 + 8]
            mov rbx, [r12]
            mov [rbx + {op->x}], rax
        }
        break;
    case IF_ZERO:
        asm emit(j) {
            mov rax, [rbx + {op->x}]
            test rax, rax
            jz =>{labels[op->c]}
        }
        break;
    case IF_LESS:
        asm emit(j) {
            mov rcx, [rbx + {op->x}]
            inc r13
            cmp rcx, {op->number}
            jl =>{labels[op->c]}
        }
        break;
    }
}

INLINE void emit_regalloc(inlay_jit *j, const Operation *op, const inlay_label *labels)
{
    (void)labels;
    switch (op->opcode) {
    case MOVE:
        asm emit(j) { mov Rq(op->a), Rq(op->b) }
        break;
    case ADD:
        asm emit(j) { add Rq(op->a), Rq(op->b) }
        break;
    case LOAD:
        asm emit(j) { mov Rq(op->a), [Rq(op->b) + {op->x}] }
        break;
    case STORE:
        asm emit(j) { mov [Rq(op->b) + {op->x}], Rq(op->a) }
        break;
    case ADD_NUMBER:
        asm emit(j) { add Rq(op->a), {op->number} }
        break;
    case MULTIPLY:
        asm emit(j) { imul Rq(op->a), Rq(op->b) }
        break;
    case INDEX:
        asm emit(j) { lea Rq(op->a), [Rq(op->b) + Rq(op->c)*8 + {op->x}] }
        break;
    case XOR:
        asm emit(j) { xor Rd(op->a), Rd(op->b) }
        break;
    }
}

INLINE void look_up_stencil(inlay_jit *j, const Operation *op, const inlay_label *labels)
{
    asm emit(j) {
      .switch {op->opcode}
      .case CONSTANT
        mov eax, {op->number}
        mov [rbx + {op->x}], rax
        inc r13
      .case COPY
        mov rax, [rbx + {op->y}]
        mov [rbx + {op->x}], rax
        inc r13
      .case SUM
        mov rax, [rbx + {op->x}]
        add rax, [rbx + {op->y}]
        mov [rbx + {op->x}], rax
      .case STEP
        mov rcx, [rbx + {op->y}]
        add rcx, {op->number}
        mov [rbx + {op->x}], rcx
      .case PRODUCT
        mov rax, [rbx + {op->x}]
        imul rax, [rbx + {op->y}]
        mov [rbx + {op->x}], rax
        inc r13
      .case QUOTIENT
        mov rax, [rbx + {op->x}]
        mov rcx, [rbx + {op->y}]
        cqo
        idiv rcx
        mov [rbx + {op->x}], rax
      .case LESS
        mov rcx, [rbx + {op->x}]
        xor eax, eax
        cmp rcx, [rbx + {op->y}]
        setl al
        mov [rbx + {op->x}], rax
      .case FIELD
        mov rax, [rbx + {op->y}]
        and rax, -8
        mov rax, [rax + {op->number}]
        mov [rbx + {op->x}], rax
      .case FLOAT_SUM
        movsd xmm0, [rbx + {op->x}]
        addsd xmm0, [rbx + {op->y}]
        movsd [rbx + {op->x}], xmm0
      .case CALL
        mov rdi, r12
        lea rsi, [rbx + {op->y}]
        mov edx, {op->number}
        mov [r12 + 8], r13
        call [r12 + 16]
        mov r13, [r12 + 8]
        mov rbx, [r12]
        mov [rbx + {op->x}], rax
      .case IF_ZERO
        mov rax, [rbx + {op->x}]
        test rax, rax
        jz =>{labels[op->c]}
      .case IF_LESS
        mov rcx, [rbx + {op->x}]
        inc r13
        cmp rcx, {op->number}
        jl =>{labels[op->c]}
      .endswitch
    }
}

INLINE void look_up_regalloc(inlay_jit *j, const Operation *op, const inlay_label *labels)
{
    (void)labels;
    asm emit(j) {
      .switch {op->opcode}
      .case MOVE
        mov Rq(op->a), Rq(op->b)
      .case ADD
        add Rq(op->a), Rq(op->b)
      .case LOAD
        mov Rq(op->a), [Rq(op->b) + {op->x}]
      .case STORE
        mov [Rq(op->b) + {op->x}], Rq(op->a)
      .case ADD_NUMBER
        add Rq(op->a), {op->number}
      .case MULTIPLY
        imul Rq(op->a), Rq(op->b)
      .case INDEX
        lea Rq(op->a), [Rq(op->b) + Rq(op->c)*8 + {op->x}]
      .case XOR
        xor Rd(op->a), Rd(op->b)
      .endswitch
    }
}

INLINE size_t assemble(const Operation *op, unsigned char *code, Emit *emit_operation)
{
    inlay_jit *j = assembler();
    inlay_jit_reset(j);
    inlay_label labels[LABELS];
    for (int i = 0; i < LABELS; i++)
        labels[i] = inlay_jit_label(j);
    for (int i = 0; i < LABELS; i++) {
        asm emit(j) { =>{labels[i]}: }
        for (const Operation *end = op + RUN; op < end; op++)
            emit_operation(j, op, labels);
    }
    return inlay_jit_commit_to(j, code, CAPACITY, 0);
}

size_t inlay_stencil(const Operation *operations, unsigned char *code)
{
    return assemble(operations, code, emit_stencil);
}

size_t inlay_regalloc(const Operation *operations, unsigned char *code)
{
    return assemble(operations, code, emit_regalloc);
}

size_t indexed_stencil(const Operation *operations, unsigned char *code)
{
    return assemble(operations, code, look_up_stencil);
}

size_t indexed_regalloc(const Operation *operations, unsigned char *code)
{
    return assemble(operations, code, look_up_regalloc);
}

uint64_t inlay_tiny(const Operation *operations)
{
    inlay_jit *j = assembler();
    void *functions[FUNCTIONS];
    uint64_t sum = 0;
    for (size_t f = 0; f < FUNCTIONS; f++) {
        asm emit(j) { mov rax, rdi }
        for (size_t i = 0; i < TINY_STEPS; i++)
            asm emit(j) { add rax, {operations[f + i].number}; xor rax, rdi }
        asm emit(j) { ret }
        functions[f] = inlay_jit_commit(j);
        sum += ((Tiny *)functions[f])(f);
    }
    for (size_t f = 0; f < FUNCTIONS; f++)
        inlay_jit_release(j, functions[f]);
    return sum;
}
