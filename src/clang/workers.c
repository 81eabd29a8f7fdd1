/* Workers take job numbers from a counter in shared memory, so none waits for the caller to hand
 * out the next. Each has a socket for its results and questions. One that closes while its worker
 * holds a job means that the job killed it, and another worker takes its place. */
#include "clang/workers.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WORKER_LIMIT = 256,
    SOCKET_SIZE = 1 << 20,
    SHORT_MESSAGE_SIZE = 4096,
};

typedef struct Board {
    atomic_size_t next_job;
    atomic_size_t held[WORKER_LIMIT]; /* the job that each worker took last, plus one */
} Board;

typedef enum Message {
    MESSAGE_RESULT,
    MESSAGE_QUESTION,
    MESSAGE_NO_QUESTION,
    MESSAGE_REMARK, /* a question whose answer is not wanted */
    MESSAGE_ANSWER,
} Message;

typedef struct Header {
    size_t message;
    size_t job;
    size_t length;
} Header;

struct Caller {
    int socket;
    size_t job;
    bool has_asked;
};

typedef struct WorkerOutcome {
    bool is_known;
    bool has_asked; /* or has said that it will not */
    Arena arena;
    Text question;
    int asker; /* the socket at which the answer is awaited, or -1 */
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
    size_t next_to_answer;
    const char *last_failure; /* for jobs that no worker was left to take */
    pid_t processes[WORKER_LIMIT];
    struct pollfd sockets[WORKER_LIMIT];
} Pool;

static bool transfer(int descriptor, char *bytes, size_t length, bool is_writing)
{
    while (length) {
        ssize_t count = is_writing ? send(descriptor, bytes, length, MSG_NOSIGNAL)
                                   : read(descriptor, bytes, length);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return false;
        bytes += count;
        length -= (size_t)count;
    }
    return true;
}

static bool send_message(int socket, Message message, size_t job, Text text)
{
    Header header = {message, job, text.length};
    /* Each part would wake the reader. */
    char whole[SHORT_MESSAGE_SIZE];
    size_t joined = text.length <= sizeof whole - sizeof header ? text.length : 0;
    memcpy(whole, &header, sizeof header);
    if (joined)
        memcpy(whole + sizeof header, text.start, joined);
    return transfer(socket, whole, sizeof header + joined, true) &&
           (joined || transfer(socket, (char *)text.start, text.length, true));
}

static bool receive_text(int socket, Arena *arena, size_t length, Text *text)
{
    char *bytes = NEW_ARRAY(arena, char, length);
    *text = (Text){bytes, length};
    return transfer(socket, bytes, length, false);
}

Text workers_ask(Caller *caller, Arena *arena, Text question)
{
    Header header;
    Text answer;
    caller->has_asked = true;
    if (!send_message(caller->socket, MESSAGE_QUESTION, caller->job, question) ||
        !transfer(caller->socket, (char *)&header, sizeof header, false) ||
        !receive_text(caller->socket, arena, header.length, &answer))
        _exit(0);
    return answer;
}

void workers_remark(Caller *caller, Text question)
{
    caller->has_asked = true;
    send_message(caller->socket, MESSAGE_REMARK, caller->job, question);
}

void workers_ask_nothing(Caller *caller)
{
    if (!caller->has_asked)
        send_message(caller->socket, MESSAGE_NO_QUESTION, caller->job, (Text){0});
    caller->has_asked = true;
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
        if (pool->sockets[i].fd >= 0)
            close(pool->sockets[i].fd);
    for (size_t job; (job = pool->board->next_job++) < pool->work->job_count;) {
        pool->board->held[worker] = job + 1;
        Text result = pool->work->run(pool->work->context, job, &(Caller){output, .job = job});
        if (!send_message(output, MESSAGE_RESULT, job, result))
            break;
    }
    _exit(0);
}

static void start_worker(Pool *pool, size_t worker)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) {
        pool->last_failure = strerror(errno);
        return;
    }
    setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_SIZE}, sizeof(int));
    fflush(NULL);
    pool->board->held[worker] = 0;
    pool->sockets[worker].fd = ends[0];
    pool->processes[worker] = fork();
    if (pool->processes[worker] == 0)
        serve(pool, worker, ends[1]);
    if (pool->processes[worker] > 0) {
        pool->running++;
    } else {
        pool->last_failure = strerror(errno);
        close(ends[0]);
        pool->sockets[worker].fd = -1;
    }
    close(ends[1]);
}

static void retire_worker(Pool *pool, size_t worker)
{
    close(pool->sockets[worker].fd);
    pool->sockets[worker].fd = -1;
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
    if (header.message == MESSAGE_RESULT)
        return outcome->is_known =
                   receive_text(input, &outcome->arena, header.length, &outcome->result);
    outcome->has_asked = true;
    outcome->asker = header.message == MESSAGE_QUESTION ? input : -1;
    return header.message == MESSAGE_NO_QUESTION ||
           receive_text(input, &outcome->arena, header.length, &outcome->question);
}

static void answer_in_order(Pool *pool)
{
    const Work *work = pool->work;
    for (; pool->next_to_answer < work->job_count; pool->next_to_answer++) {
        size_t job = pool->next_to_answer;
        WorkerOutcome *outcome = &pool->outcomes[job];
        if (!outcome->is_known && !outcome->has_asked)
            return;
        bool is_awaited = outcome->asker >= 0;
        if (!outcome->question.start || (is_awaited && outcome->is_known))
            continue;
        Text answer = work->answer(work->context, job, outcome->question, &outcome->arena);
        if (is_awaited)
            send_message(outcome->asker, MESSAGE_ANSWER, job, answer);
    }
}

/* The timeout is as poll takes it. */
static void take_news(Pool *pool, int timeout)
{
    if (poll(pool->sockets, pool->size, timeout) <= 0)
        return;
    for (size_t i = 0; i < pool->size; i++)
        if (pool->sockets[i].revents && !receive(pool, pool->sockets[i].fd))
            retire_worker(pool, i);
    answer_in_order(pool);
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
        pool.sockets[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    for (size_t i = 0; i < pool.size; i++)
        start_worker(&pool, i);

    for (size_t job = 0; job < work->job_count; job++) {
        WorkerOutcome *outcome = &pool.outcomes[job];
        take_news(&pool, 0);
        while (!outcome->is_known && pool.running)
            take_news(&pool, -1);
        if (outcome->is_known && !outcome->failure)
            work->finish(work->context, job, outcome->result);
        else
            work->fail(work->context, job, outcome->failure ? outcome->failure : pool.last_failure);
        arena_free(&outcome->arena);
    }
    while (pool.running)
        take_news(&pool, -1);
    if (pool.board != MAP_FAILED)
        munmap(pool.board, sizeof(Board));
}
