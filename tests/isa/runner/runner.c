/* Runs code on given states. All of it happens in one signal handler, which saves the context that
 * the last run ended in, puts the next state there, and returns into the code. */
#include "runner.h"

#include <asm/unistd.h>
#include <linux/mman.h>

#ifdef __NR_mmap2
#define MAP_CALL __NR_mmap2
#else
#define MAP_CALL __NR_mmap
#endif

/* Linux's numbers, which are the same on these machines. */
enum {
    SIGNAL_ILLEGAL = 4,
    SIGNAL_TRAP = 5,
    SIGNAL_BUS = 7,
    SIGNAL_ARITHMETIC = 8,
    SIGNAL_SEGMENT = 11,
    SIGNAL_TIMER = 26,
    TIMER_OF_USER_TIME = 1,
    CODE_UNMAPPED = 1,
    CODE_FORBIDDEN = 2,
    ACTION_WITH_CONTEXT = 0x4,
    ACTION_WITH_RESTORER = 0x4000000,
    ACTION_ON_STACK = 0x8000000,
    ACTION_NOT_DEFERRED = 0x40000000,
    HANDLER_STACK_SIZE = 1 << 16,
};

typedef struct Signal {
    int number;
    int error;
    int code;
} Signal;

typedef struct Action {
    void (*handler)(int number, const Signal *signal, Context *context);
    unsigned long flags;
    void (*restorer)(void);
    unsigned long mask[2];
} Action;

typedef unsigned long __attribute__((may_alias)) Word;

static Request request;
static State states[MOST_STATES];
static State *running;
static uint8_t *memory;

void copy_bytes(void *to, const void *from, size_t size)
{
    size_t done = 0;
    if (((uintptr_t)to | (uintptr_t)from) % sizeof(Word) == 0)
        for (; done + sizeof(Word) <= size; done += sizeof(Word))
            *(Word *)((uint8_t *)to + done) = *(const Word *)((const uint8_t *)from + done);
    for (; done < size; done++)
        ((uint8_t *)to)[done] = ((const uint8_t *)from)[done];
}

static void exchange(long call, long file, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        long moved = system_call(call, file, (long)bytes + (long)done, (long)(size - done), 0, 0);
        if (moved <= 0)
            system_call(__NR_exit_group, 0, 0, 0, 0, 0);
        done += (size_t)moved;
    }
}

/* An emulator translates again after each write to the code, so equal bytes are not written. */
static void take_request(void)
{
    exchange(__NR_read, 0, &request, sizeof request);
    exchange(__NR_read, 0, states, request.state_count * sizeof *states);
    uint8_t *code = memory - request.code_size;
    for (size_t i = 0; i < request.code_size; i++)
        if (code[i] != request.code[i])
            code[i] = request.code[i];
    running = states;
}

/* Zero stops it. */
static void set_timer(long microseconds)
{
    if (PATIENCE == 0)
        return;
    const long interval_and_delay[] = {0, 0, 0, microseconds};
    system_call(__NR_setitimer, TIMER_OF_USER_TIME, (long)interval_and_delay, 0, 0, 0);
}

static void on_signal(int number, const Signal *signal, Context *context)
{
    set_timer(0);
    if (running) {
        save_state(context, running);
        copy_bytes(running->image.memory, memory, MEMORY_SIZE);
        running->signal = (uint8_t)number;
        running->is_unmapped = number == SIGNAL_SEGMENT &&
                               (signal->code == CODE_UNMAPPED || signal->code == CODE_FORBIDDEN);
        if (++running == states + request.state_count) {
            exchange(__NR_write, 1, states, request.state_count * sizeof *states);
            take_request();
        }
    } else {
        static Extent extents[AREA_COUNT];
        describe_machine(context, extents);
        exchange(__NR_write, 1, extents, sizeof extents);
        take_request();
    }
    copy_bytes(memory, running->image.memory, MEMORY_SIZE);
    load_state(context, running, MEMORY_ADDRESS - request.code_size);
    set_timer(PATIENCE);
}

#ifdef __x86_64__
void restore_context(void);
#define RESTORER .flags = ACTION_WITH_RESTORER, .restorer = restore_context
#else
#define RESTORER .flags = 0
#endif

void start(void)
{
    static const uint8_t signals[] = {SIGNAL_ILLEGAL,    SIGNAL_TRAP,    SIGNAL_BUS,
                                      SIGNAL_ARITHMETIC, SIGNAL_SEGMENT, SIGNAL_TIMER};
    static uint8_t handler_stack[HANDLER_STACK_SIZE];
    static const ContextHead head = {.stack_base = handler_stack, .stack_size = HANDLER_STACK_SIZE};
    static Action action = {on_signal, RESTORER};
    action.flags |= ACTION_WITH_CONTEXT | ACTION_ON_STACK | ACTION_NOT_DEFERRED;
    long failure = system_call(__NR_sigaltstack, (long)&head.stack_base, 0, 0, 0, 0);
    for (size_t i = 0; i < sizeof signals; i++)
        failure |=
            system_call(__NR_rt_sigaction, signals[i], (long)&action, 0, sizeof(uint64_t), 0);
    long flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    failure |= system_call(MAP_CALL, MEMORY_ADDRESS - CODE_PAGE_SIZE, CODE_PAGE_SIZE,
                           PROT_READ | PROT_WRITE | PROT_EXEC, flags, -1);
    long mapped =
        system_call(MAP_CALL, MEMORY_ADDRESS, MAPPED_SIZE, PROT_READ | PROT_WRITE, flags, -1);
    memory = (uint8_t *)mapped; /* NOLINT(performance-no-int-to-ptr) */
    if ((failure | mapped) < 0)
        system_call(__NR_exit_group, 1, 0, 0, 0, 0);
    __builtin_trap();
}
