/* Each construct of `asm emit`, in C or C++. Code for every target goes to a buffer and is compared
 * with bytes from the vendors' manuals, so this runs on any host. */
#include <inlay/jit.h>
#include <stdio.h>
#include <stdlib.h>

struct frame {
    uint64_t first, top, slots[4];
};

static inlay_jit *j;
static int failures;
static int order;

static void expect(int line, const char *wanted)
{
    unsigned char bytes[128];
    char found[512] = "";
    size_t size = inlay_jit_commit_to(j, bytes, sizeof bytes, 0x1000);
    for (size_t i = 0; i < size; i++)
        snprintf(found + 2 * i, 3, "%02x", bytes[i]);
    const char *error = inlay_jit_error(j);
    if (error)
        snprintf(found, sizeof found, "%s", strchr(error, ':') + 1);
    if (strcmp(found, wanted) != 0)
        failures += printf("line %d: %s\n   is not %s\n", line, found, wanted);
    inlay_jit_reset(j);
}

#define EXPECT(wanted) expect(__LINE__, wanted)

/* An error in the template on the line before. */
static void expect_error(int line, const char *what)
{
    char wanted[256];
    snprintf(wanted, sizeof wanted, "%d: %s", line - 1, what);
    expect(line, wanted);
}

static int next(void)
{
    return ++order;
}

asm emit { .arch x64; .alias acc, rax }

#define REPEAT(count, byte)                 \
    asm emit(j) {                           \
        .u8 0xaa;                           \
        ;; for (int i = 0; i < count; i++)  \
            asm emit(j) { .u8 {byte + i} }  \
        .u8 0xbb                            \
    }

static void values(int r, int z, int k1)
{
    asm emit(j) { add acc, {z}; add acc, {z:i32}; mov Rq(r), [rsi => struct frame.top] }
    EXPECT("4883c005" "480505000000" "4c8b4e08");
    asm emit(j) { mov eax, [rdi + rcx*4 + {z}*8 - {k1} + 2]; push {k1 ? z : 0} }
    EXPECT("8b448f29" "6a05");
    asm emit(j) { "movl ${z}, 4(%Rq(r)) # a comment"; vaddps zmm0{k1}{z}, zmm1, Rz(r) }
    EXPECT("41c7410405000000" "62d174c958c1");
    asm emit((next(), j)) { .u8 {next()}, {next()}; ;; next(); .u8 {next() * 2} + {next()} }
    EXPECT("020310");
    asm emit(j) { .i8 {-z}; .u16 0x102; .f32 {z}, -1.5; .align 16; .f64 {0.5}; .bytes {"ab"}, 2 }
    EXPECT("fb02010000a0400000c0bf" "0f1f440000" "000000000000e03f" "6162");
    REPEAT(2, z);
    EXPECT("aa0506bb");
    asm emit(j) { .u8 {z * 60} }
    expect_error(__LINE__, "{z * 60} must be from 0 to 255, not 300");
    asm emit(j) { inc Rq(r + 7) }
    expect_error(__LINE__, "Rq(r + 7) must be from 0 to 15, not 16");
}

static void labels(void)
{
    inlay_label end = inlay_jit_label(j);
    asm emit(j) {
      ->entry: again:
        jmp short >again
      again:
        jmp short <again
        call extern {0x2000}
        .u16 ->entry + 1
        .i8 =>{end} - ->entry, <again - =>{end}
      =>{end}:
    }
    EXPECT("eb00" "ebfe" "e8f70f0000" "0110" "0df5");
}

static void other_targets(int r, int z)
{
    asm emit(j) {
        .arch aarch64
        ldr X(r), [x0 => struct frame.slots[1]]
        ld1 {V(r).16b}, [x1]
        add w0, W(r), #{z}
    }
    EXPECT("090c40f9" "2970404c" "20150011");
    asm emit(j) { .arch riscv32; lw X(r + 10), [t0 => struct frame.top]; xori t0, t1, {-z} }
    EXPECT("83a98200" "9342b3ff");
    asm emit(j) { .arch x86; .feature bmi2; shlx eax, Rd(r - 8), edx }
    EXPECT("c4e269f7c1");
}

enum { NOTHING, ADD, LOAD };

static void choose(int opcode, int r, int64_t number)
{
    inlay_label start = inlay_jit_label(j);
    asm emit(j) {
      =>{start}:
        .switch {opcode}
        .case NOTHING
        .case ADD
            add Rq(r), rcx
        .case LOAD
            mov Rq(r), [rbx + {number}]
            jz =>{start}
            inc Rq(r)
        .endswitch
        ret
    }
}

static void cases(void)
{
    choose(NOTHING, -1, INT64_MAX);
    choose(ADD, 9, INT64_MAX);
    choose(LOAD, 10, -2);
    EXPECT("c3" "4901c9c3" "4c8b93feffffff" "0f84f3ffffff" "49ffc2c3");
    choose(3, 0, 0);
    EXPECT("113: the index of '.switch {opcode}' must be from 0 to 2, not 3");
    choose(LOAD, 0, INT64_C(1) << 31);
    EXPECT("118: {number} must be from -2147483648 to 2147483647, not 2147483648");
}

/* Fields in several words, and one that a word's end cuts in two. */
static void choose_wide(int opcode, int r, int number)
{
    asm emit(j) {
        .arch aarch64
        .switch {opcode}
        .case 0
            add w0, W(r), #{number}
            .u16 {number}
            ldr X(r), [x0, #24]
            nop
            ld1 {V(r).16b}, [x1]
        .case 1
            nop
        .case 2
            nop
            add w0, W(r), #{number}
        .endswitch
    }
}

static void wide_cases(int r, int number)
{
    for (int opcode = 0; opcode < 3; opcode++)
        choose_wide(opcode, r, number);
    EXPECT("20150011" "0500" "090c40f9" "1f2003d5" "2970404c" "1f2003d5" "1f2003d5" "20150011");
}

int main(int argc, char **argv)
{
    (void)argv;
    j = inlay_jit_new();
    values(argc + 8, argc + 4, argc);
    labels();
    other_targets(argc + 8, argc + 4);
    cases();
    wide_cases(argc + 8, argc + 4);
    inlay_jit_free(j);
    return failures != 0;
}
