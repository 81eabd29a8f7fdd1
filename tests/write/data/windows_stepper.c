/* Single-steps through functions, and has the system unwind from each instruction. Every time it
 * must arrive at the caller, with the registers that the caller had. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

typedef long long Function(long long, long long);
Function leaf, pushes, largest_small, smallest_large, home_saves, frame_pointer, offset_pointer,
    pushes_after_pointer, early_exit_and_tail_call, frameless_tail, through_pointers, pinned;

enum {
    TRAP_FLAG = 0x100,
    LONG_JUMP = 0xe9,
};

long long variable[1] = {40};
static Function *traced;
static CONTEXT caller;
static int is_inside;
static int steps;
static int faults;

long long callee(void)
{
    return 2;
}

static void unwind(CONTEXT *context)
{
    DWORD64 base;
    DWORD64 frame;
    void *data;
    RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(context->Rip, &base, NULL);
    if (entry) {
        RtlVirtualUnwind(0, base, context->Rip, entry, context, &data, &frame, NULL);
    } else {
        context->Rip = *(DWORD64 *)context->Rsp;
        context->Rsp += 8;
    }
}

static int is_caller(const CONTEXT *c)
{
    return c->Rip == caller.Rip && c->Rsp == caller.Rsp && c->Rbx == caller.Rbx &&
           c->Rbp == caller.Rbp && c->Rsi == caller.Rsi && c->Rdi == caller.Rdi &&
           !memcmp(&c->R12, &caller.R12, 4 * sizeof c->R12) &&
           !memcmp(&c->Xmm6, &caller.Xmm6, 10 * sizeof c->Xmm6);
}

static LONG WINAPI on_step(EXCEPTION_POINTERS *exception)
{
    CONTEXT *now = exception->ContextRecord;
    if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP) {
        printf("exception %lx\n", exception->ExceptionRecord->ExceptionCode);
        exit(1);
    }
    if (!is_inside && now->Rip == (DWORD64)traced) {
        caller = *now;
        caller.Rip = *(DWORD64 *)now->Rsp;
        caller.Rsp += 8;
        is_inside = 1;
    }
    if (is_inside && now->Rip == caller.Rip) {
        is_inside = 0;
        return EXCEPTION_CONTINUE_EXECUTION;
    }
    /* Wine 8 does not know a tail call for the end of an epilogue, as Windows does. */
    if (is_inside && *(const BYTE *)now->Rip != LONG_JUMP) {
        CONTEXT context = *now;
        for (int depth = 0; depth < 2 && context.Rsp < caller.Rsp; depth++)
            unwind(&context);
        steps++;
        if (!is_caller(&context)) {
            printf("wrong at %p + %lld\n", (void *)traced, (long long)(now->Rip - (DWORD64)traced));
            faults++;
        }
    }
    now->EFlags |= TRAP_FLAG;
    return EXCEPTION_CONTINUE_EXECUTION;
}

static long long trace(Function *function, long long argument)
{
    int before = steps;
    traced = function;
    __asm__ volatile("pcmpeqb %%xmm6, %%xmm6; pcmpeqb %%xmm7, %%xmm7; pushfq; orq %0, (%%rsp); popfq"
                     :
                     : "i"(TRAP_FLAG)
                     : "memory", "xmm6", "xmm7");
    long long result = function(argument, 5);
    faults += steps - before < 2;
    return result;
}

int main(void)
{
    Function *const functions[] = {leaf, pushes, largest_small, smallest_large, home_saves,
                                   frame_pointer, offset_pointer, pushes_after_pointer,
                                   early_exit_and_tail_call, frameless_tail};
    AddVectoredExceptionHandler(1, on_step);
    for (size_t i = 0; i < 2 * sizeof functions / sizeof *functions; i++)
        trace(functions[i / 2], i % 2);
    faults += trace(through_pointers, 0) != 42;
    faults += trace(pinned, 1) != 6;
    puts(faults ? "failed" : "ok");
    return faults != 0;
}
