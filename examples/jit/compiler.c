/* Compiles a program to machine code, one template at a time. The machine's registers stay in
 * memory: an instruction loads its two into `left` and `right`, and stores `left`. */
#include "vm.h"

/* `left` and `right` are also the first two arguments of a call. */
asm emit {
    [x86_64]  .alias state, rbx; .alias left, rdi; .alias right, rsi
    [aarch64] .alias state, x19; .alias left, x0;  .alias right, x1
    [riscv64] .alias state, s1;  .alias left, a0;  .alias right, a1
}

static void emit_entry(inlay_jit *j)
{
    asm emit(j) {
        [x86_64]  push state; mov state, rdi
        [aarch64] stp state, x30, [sp, #-16]!; mov state, x0
        [riscv64] addi sp, sp, -16; sd state, 0(sp); sd ra, 8(sp); mv state, a0
    }
}

static void emit_return(inlay_jit *j)
{
    asm emit(j) {
        [x86_64]  mov rax, left; pop state; ret
        [aarch64] ldp state, x30, [sp], #16; ret
        [riscv64] ld state, 0(sp); ld ra, 8(sp); addi sp, sp, 16; ret
    }
}

static void emit_loads(inlay_jit *j, int a, int b)
{
    asm emit(j) {
        [x86_64]
            mov left, [state => struct vm.registers + {a} * 8]
            mov right, [state => struct vm.registers + {b} * 8]
        [aarch64]
            ldr left, [state => struct vm.registers + {a} * 8]
            ldr right, [state => struct vm.registers + {b} * 8]
        [riscv64]
            ld left, [state => struct vm.registers + {a} * 8]
            ld right, [state => struct vm.registers + {b} * 8]
    }
}

static void emit_store(inlay_jit *j, int a)
{
    asm emit(j) {
        [x86_64]  mov [state => struct vm.registers + {a} * 8], left
        [aarch64] str left, [state => struct vm.registers + {a} * 8]
        [riscv64] sd left, [state => struct vm.registers + {a} * 8]
    }
}

/* The opcode indexes a table of templates, so there is no branch to mispredict. */
static void emit_arithmetic(inlay_jit *j, enum opcode opcode)
{
    asm emit(j) {
        [x86_64]
            .switch {opcode}
            .case OP_ADD;      add left, right
            .case OP_SUBTRACT; sub left, right
            .case OP_MULTIPLY; imul left, right
            .case OP_AND;      and left, right
            .case OP_MOVE;     mov left, right
            .endswitch
        [aarch64, riscv64]
            .switch {opcode}
            .case OP_ADD;      add left, left, right
            .case OP_SUBTRACT; sub left, left, right
            .case OP_MULTIPLY; mul left, left, right
            .case OP_AND;      and left, left, right
            .case OP_MOVE;     add left, right, 0
            .endswitch
    }
}

static void emit_constant(inlay_jit *j, int64_t value)
{
    asm emit(j) {
        [x86_64]  mov left, {value}
        [aarch64] ldr left, =>{inlay_jit_constant(j, &value, sizeof value, sizeof value)}
        [riscv64] li left, {value}
    }
}

static void emit_jump(inlay_jit *j, inlay_label target)
{
    asm emit(j) {
        [x86_64]  jmp =>{target}
        [aarch64] b =>{target}
        [riscv64] j =>{target}
    }
}

static void emit_if_less(inlay_jit *j, inlay_label target)
{
    asm emit(j) {
        [x86_64]  cmp left, right; jb =>{target}
        [aarch64] cmp left, right; b.lo =>{target}
        [riscv64] bltu left, right, =>{target}
    }
}

/* The table holds each target's distance from its own start. */
static void emit_switch(inlay_jit *j, const struct instruction *jumps, int count,
                        const inlay_label *labels, inlay_label otherwise)
{
    asm emit(j) {
        [x86_64]
            cmp left, {count}
            jae =>{otherwise}
            lea right, [>table]
            movsxd left, dword [right + left * 4]
            add left, right
            jmp left
        [aarch64]
            cmp left, #{count}
            b.hs =>{otherwise}
            adr right, >table
            ldrsw left, [right, left, lsl #2]
            add left, left, right
            br left
        [riscv64]
            li right, {count}
            bgeu left, right, =>{otherwise}
            lla right, >table
            slli left, left, 2
            add left, left, right
            lw left, 0(left)
            add left, left, right
            jr left
    }
    asm emit(j) {
        .align 4
      table:
        ;; for (int i = 0; i < count; i++) asm emit(j) { .i32 =>{labels[jumps[i].k]} - <table }
    }
}

/* left = function(left, right) */
static void emit_call(inlay_jit *j, uintptr_t function)
{
    asm emit(j) {
        [x86_64]  call extern {function}; mov left, rax
        [aarch64] bl extern {function}
        [riscv64] call extern {function}
    }
}

/* Fixed widths give every version the same size, so that one can replace another. */
static void emit_cached_load(const struct cache *cache, uint64_t shape, int slot)
{
    size_t offset = offsetof(struct object, slots) + (size_t)slot * sizeof(uint64_t);
    asm emit(cache->j) {
        [x86_64]
            cmp qword [right => struct object.shape], {shape:i32}
            jne =>{cache->miss}
            mov left, [right + {offset:i8}]
        [aarch64]
            ldr left, [right => struct object.shape]
            cmp left, #{shape:u16}
            b.ne =>{cache->miss}
            ldr left, [right, #{offset:u8}]
        [riscv64]
            ld left, [right => struct object.shape]
            xori left, left, {shape:i16}
            bnez left, =>{cache->miss}
            ld left, {offset:i16}(right)
    }
}

/* Compiled code calls this when an object has another shape than the last. */
static uint64_t refill(struct cache *cache, const struct object *object)
{
    int slot = find_slot(object, cache->name);
    char *start = inlay_jit_address(cache->j, cache->start);
    char *end = inlay_jit_address(cache->j, cache->end);
    cache->misses++;
    emit_cached_load(cache, object->shape, slot);
    inlay_jit_patch(cache->j, start, (size_t)(end - start));
    return object->slots[slot];
}

static void emit_field(inlay_jit *j, struct cache *cache, int name)
{
    *cache = (struct cache){j, name, 0, inlay_jit_label(j), inlay_jit_label(j), inlay_jit_label(j)};
    inlay_label done = inlay_jit_label(j);
    asm emit(j) {
      =>{cache->start}:
        ;; emit_cached_load(cache, 0, 0);
      =>{cache->end}:
        ;; emit_jump(j, done);
      =>{cache->miss}:
        ;; emit_constant(j, (intptr_t)cache);
        ;; emit_call(j, (uintptr_t)refill);
      =>{done}:
    }
}

static void emit_instruction(inlay_jit *j, const struct instruction *now, const inlay_label *labels,
                             int index, struct cache *cache)
{
    emit_loads(j, now->opcode == OP_CALL ? now->b : now->a, now->b);
    switch (now->opcode) {
    case OP_JUMP: emit_jump(j, labels[now->k]); return;
    case OP_IF_LESS: emit_if_less(j, labels[now->k]); return;
    case OP_SWITCH: emit_switch(j, now + 1, now->k, labels, labels[index + 1 + now->k]); return;
    case OP_RETURN: emit_return(j); return;
    case OP_CONSTANT: emit_constant(j, now->k); break;
    case OP_CALL: emit_call(j, (uintptr_t)builtins[now->k]); break;
    case OP_FIELD: emit_field(j, cache, now->k); break;
    default: emit_arithmetic(j, now->opcode); break;
    }
    emit_store(j, now->a);
}

compiled *compile(inlay_jit *j, struct program program, struct cache *caches)
{
    inlay_label labels[LONGEST_PROGRAM];
    for (int i = 0; i < program.length; i++)
        labels[i] = inlay_jit_label(j);
    emit_entry(j);
    for (int i = 0; i < program.length; i++) {
        asm emit(j) { =>{labels[i]}: }
        emit_instruction(j, &program.code[i], labels, i, &caches[i]);
    }
    return (compiled *)(uintptr_t)inlay_jit_commit(j);
}
