/* Workers take job numbers from a counter in shared memory, so none waits for the caller to hand
 * out the next. Each sends its results down its own pipe. A pipe that closes while its worker holds
 * a job means that the job killed it, and another worker takes its place. */
#include "clang/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WORKER_LIMIT = 256,
    PIPE_SIZE = 1 << 20,
};

typedef struct Board {
    atomic_size_t next_job;
    atomic_size_t held[WORKER_LIMIT]; /* the job that each worker took last, plus one */
} Board;

typedef struct Header {
    size_t job;
    size_t length;
} Header;

typedef struct WorkerOutcome {
    bool is_known;
    Arena arena;
    Text result;
    const char *failure;
} WorkerOutcome;

typedef struct Pool {
    Arena *arena;
    const Work *work;
    Board *board;
    WorkerOutcome *outcomes;
    size_t size;
    size_t running;
    const char *last_failure; /* for jobs that no worker was left to take */
    pid_t processes[WORKER_LIMIT];
    struct pollfd pipes[WORKER_LIMIT];
} Pool;

static bool transfer(int descriptor, char *bytes, size_t length, bool is_writing)
{
    while (length) {
        ssize_t count =
            is_writing ? write(descriptor, bytes, length) : read(descriptor, bytes, length);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return false;
        bytes += count;
        length -= (size_t)count;
    }
    return true;
}

/* A crash must end the worker and leave no core file, whatever the caller had arranged. */
static void expect_crashes(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        signal(signals[i], SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

static _Noreturn void serve(const Pool *pool, size_t worker, int output)
{
    expect_crashes();
    pool->arena->out_of_memory = NULL;
    for (size_t i = 0; i < pool->size; i++)
        if (pool->pipes[i].fd >= 0)
            close(pool->pipes[i].fd);
    for (size_t job; (job = pool->board->next_job++) < pool->work->job_count;) {
        pool->board->held[worker] = job + 1;
        Text result = pool->work->run(pool->work->context, job);
        Header header = {job, result.length};
        if (!transfer(output, (char *)&header, sizeof header, true) ||
            !transfer(output, (char *)result.start, result.length, true))
            break;
    }
    _exit(0);
}

static void start_worker(Pool *pool, size_t worker)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) {
        pool->last_failure = strerror(errno);
        return;
    }
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE);
    fflush(NULL);
    pool->board->held[worker] = 0;
    pool->pipes[worker].fd = ends[0];
    pool->processes[worker] = fork();
    if (pool->processes[worker] == 0)
        serve(pool, worker, ends[1]);
    if (pool->processes[worker] > 0) {
        pool->running++;
    } else {
        pool->last_failure = strerror(errno);
        close(ends[0]);
        pool->pipes[worker].fd = -1;
    }
    close(ends[1]);
}

static void retire_worker(Pool *pool, size_t worker)
{
    close(pool->pipes[worker].fd);
    pool->pipes[worker].fd = -1;
    pool->running--;
    int status = 0;
    waitpid(pool->processes[worker], &status, 0);
    size_t held = pool->board->held[worker];
    if (!held)
        return;
    WorkerOutcome *outcome = &pool->outcomes[held - 1];
    if (!outcome->is_known) {
        outcome->is_known = true;
        outcome->failure = WIFSIGNALED(status)
                               ? format_text(pool->arena, "%s", strsignal(WTERMSIG(status)))
                               : format_text(pool->arena, "exit status %d", WEXITSTATUS(status));
    }
    if (pool->board->next_job < pool->work->job_count)
        start_worker(pool, worker);
}

static bool receive(Pool *pool, int input)
{
    Header header;
    if (!transfer(input, (char *)&header, sizeof header, false))
        return false;
    WorkerOutcome *outcome = &pool->outcomes[header.job];
    outcome->arena.out_of_memory = pool->arena->out_of_memory;
    char *bytes = NEW_ARRAY(&outcome->arena, char, header.length);
    outcome->result = (Text){bytes, header.length};
    return outcome->is_known = transfer(input, bytes, header.length, false);
}

static void wait_for_news(Pool *pool)
{
    if (poll(pool->pipes, pool->size, -1) <= 0)
        return;
    for (size_t i = 0; i < pool->size; i++)
        if (pool->pipes[i].revents && !receive(pool, pool->pipes[i].fd))
            retire_worker(pool, i);
}

static size_t core_count(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
    return count < WORKER_LIMIT ? (size_t)count : WORKER_LIMIT;
}

void workers_run(Arena *arena, const Work *work)
{
    Pool pool = {.arena = arena, .work = work, .last_failure = "no worker is left"};
    pool.outcomes = NEW_ARRAY(arena, WorkerOutcome, work->job_count);
    pool.board =
        mmap(NULL, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pool.board != MAP_FAILED)
        pool.size = core_count() < work->job_count ? core_count() : work->job_count;
    for (size_t i = 0; i < pool.size; i++)
        pool.pipes[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    for (size_t i = 0; i < pool.size; i++)
        start_worker(&pool, i);

    for (size_t job = 0; job < work->job_count; job++) {
        WorkerOutcome *outcome = &pool.outcomes[job];
        while (!outcome->is_known && pool.running)
            wait_for_news(&pool);
        if (outcome->is_known && !outcome->failure)
            work->finish(work->context, job, outcome->result);
        else
            work->fail(work->context, job, outcome->failure ? outcome->failure : pool.last_failure);
        arena_free(&outcome->arena);
    }
    while (pool.running)
        wait_for_news(&pool);
    if (pool.board != MAP_FAILED)
        munmap(pool.board, sizeof(Board));
}
