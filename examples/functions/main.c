/* Calls the functions of sum.c, call_c.c and switch.c. It is plain C, and needs no inlay. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct line {
    char name[3];
    double slope;
    double intercept;
};

#ifdef __cplusplus
extern "C" {
#endif
int64_t sum(const int64_t *values, size_t count);
double height_at(const struct line *line, double x);
int32_t prime_squared(uintptr_t index, int32_t extra);
void switch_stack(uintptr_t **from, uintptr_t *to);
#ifdef __cplusplus
}
#endif

/* The size of switch_stack's frame, and what a call leaves above it on an aligned stack. */
#ifdef __x86_64__
enum {
    FRAME_WORDS = 7,
    PADDING_WORDS = 1
};
#elif defined(__i386__)
enum {
    FRAME_WORDS = 5,
    PADDING_WORDS = 1
};
#elif defined(__aarch64__)
enum {
    FRAME_WORDS = 20,
    PADDING_WORDS = 0
};
#else
enum {
    FRAME_WORDS = 26,
    PADDING_WORDS = 0
};
#endif

enum {
    STACK_WORDS = 8192
};

static uintptr_t stack[STACK_WORDS] __attribute__((aligned(16)));
static uintptr_t *main_context;
static uintptr_t *counter_context;

static void count(void)
{
    for (int i = 1;; i++) {
        printf("coroutine %d\n", i);
        switch_stack(&counter_context, main_context);
    }
}

int main(void)
{
    static const int64_t values[] = {INT64_C(1) << 40, -2, 3000000000};
    static const struct line line = {"up", 1.5, 4};
    printf("sum %lld\n", (long long)sum(values, 3));
    printf("height %g\n", height_at(&line, 10));
    printf("prime %d\n", (int)prime_squared(3, 100));

    counter_context = stack + STACK_WORDS - PADDING_WORDS - FRAME_WORDS;
    counter_context[FRAME_WORDS - 1] = (uintptr_t)count;
    for (int i = 0; i < 2; i++)
        switch_stack(&main_context, counter_context);
    return 0;
}
