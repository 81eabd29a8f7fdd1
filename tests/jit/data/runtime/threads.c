/* Threads run code while one commits and patches and another forks. */
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ROUNDS = 1000,
    LOW = 0x0ff, /* a mixture of the two is neither */
    HIGH = 0x700
};

static void *patched;
static _Atomic(void *) newest;
static atomic_bool is_over;
static atomic_int started;

static void *run(void *argument)
{
    started++;
    while (!is_over) {
        uintptr_t value = call(patched);
        CHECK((value == LOW || value == HIGH) && call(newest) <= ROUNDS);
    }
    return argument;
}

static void *fork_often(void *argument)
{
    started++;
    for (int i = 0; i < 10; i++) {
        inlay_jit *own = inlay_jit_new_with(INLAY_JIT_GDB);
        CHECK(call(commit_value(own, 9)) == 9);
        pid_t child = fork();
        if (child == 0) {
            uintptr_t before = call(patched);
            usleep(200);
            _exit(call(patched) != before || call(commit_value(own, 8)) != 8);
        }
        int status;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
        inlay_jit_free(own);
    }
    return argument;
}

static void race(unsigned options)
{
    inlay_jit *j = inlay_jit_new_with(options);
    patched = commit_value(j, LOW);
    newest = commit_value(j, 0);
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, i ? run : fork_often, NULL) == 0);
    while (started < (int)COUNT(threads))
        usleep(100);
    for (unsigned round = 1; round <= ROUNDS; round++) {
        newest = commit_value(j, round);
        VALUE(j, round % 2 ? HIGH : LOW);
        CHECK(inlay_jit_patch(j, patched, VALUE_SIZE));
        if (round % 50 == 0)
            usleep(100);
    }
    is_over = true;
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    inlay_jit_free(j);
}

int main(int count, char **arguments)
{
    static const Case cases[] = {{"race", race}};
    CHECK(count > 2);
    return run_cases(cases, COUNT(cases), arguments);
}
