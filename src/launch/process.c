/* A signal's handler is in place only while the child can be sent it. Before and after, the signal
 * waits, and takes its usual effect once the caller has cleaned up. */
#include "launch/process.h"

#include "clang/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

extern char **environ;

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2};

static volatile sig_atomic_t running_child;
static volatile sig_atomic_t was_interrupted;

typedef struct Channel {
    int reader;
    int writer;
} Channel;

sigset_t signals_hold(void)
{
    sigset_t held;
    sigset_t released;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        sigaddset(&held, passed_signals[i]);
    sigprocmask(SIG_BLOCK, &held, &released);
    return released;
}

void signals_release(const sigset_t *released)
{
    sigprocmask(SIG_SETMASK, released, NULL);
}

static void pass_on(int number)
{
    int error = errno;
    was_interrupted = true;
    kill(running_child, number);
    errno = error;
}

/* One that is ignored, as under nohup, stays so. */
static void handle_signals(void (*handler)(int number))
{
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++) {
        struct sigaction action;
        sigaction(passed_signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN)
            sigaction(passed_signals[i], &(struct sigaction){.sa_handler = handler}, NULL);
    }
}

/* The compiler colours and wraps its messages as it would for the real terminal. */
static bool open_terminal(Channel *channel)
{
    int reader = posix_openpt(O_RDWR | O_NOCTTY);
    if (reader < 0)
        return false;
    const char *name = grantpt(reader) == 0 && unlockpt(reader) == 0 ? ptsname(reader) : NULL;
    *channel = (Channel){reader, name ? open(name, O_RDWR | O_NOCTTY) : -1};
    if (channel->writer < 0) {
        close(reader);
        return false;
    }
    struct termios modes;
    if (tcgetattr(channel->writer, &modes) == 0) {
        cfmakeraw(&modes);
        tcsetattr(channel->writer, TCSANOW, &modes);
    }
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0)
        ioctl(channel->writer, TIOCSWINSZ, &size);
    return true;
}

static bool open_channel(Capture capture, Channel *channel)
{
    if (capture != CAPTURE_MESSAGES || !isatty(STDERR_FILENO) || !open_terminal(channel)) {
        int ends[2];
        if (pipe(ends) != 0)
            return false;
        *channel = (Channel){ends[0], ends[1]};
    }
    fcntl(channel->reader, F_SETFD, FD_CLOEXEC);
    fcntl(channel->writer, F_SETFD, FD_CLOEXEC);
    return true;
}

/* Returns zero or an errno value. */
static int spawn(char *const *command, Capture capture, Channel channel, const sigset_t *mask,
                 pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (capture != CAPTURE_NOTHING)
        posix_spawn_file_actions_adddup2(&actions, channel.writer,
                                         capture == CAPTURE_OUTPUT ? STDOUT_FILENO : STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, mask);
    int error = posix_spawnp(child, command[0], &actions, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static Outcome await(Arena *arena, pid_t child, int reader, const sigset_t *released)
{
    running_child = child;
    was_interrupted = false;
    handle_signals(pass_on);
    signals_release(released);
    Outcome outcome = {.captured = read_until_closed(arena, reader)};
    /* Until the child is reaped, no other process can take its number and get its signals. */
    siginfo_t details;
    while (waitid(P_PID, (id_t)child, &details, WEXITED | WNOWAIT) != 0 && errno == EINTR)
        continue;
    signals_hold();
    handle_signals(SIG_DFL);
    waitpid(child, &outcome.wait_status, 0);
    outcome.was_interrupted = was_interrupted;
    return outcome;
}

static Outcome cannot_run(Arena *arena, const Words *command, int error)
{
    return (Outcome){
        .problem = format_text(arena, "cannot run '%s': %s", command->items[0], strerror(error)),
        .captured = text_of("")};
}

Outcome process_run(Arena *arena, const Words *command, Capture capture, const sigset_t *released)
{
    Channel channel;
    if (!open_channel(capture, &channel))
        return cannot_run(arena, command, errno);
    pid_t child;
    int error = spawn(words_vector(arena, command), capture, channel, released, &child);
    close(channel.writer);
    Outcome outcome =
        error ? cannot_run(arena, command, error) : await(arena, child, channel.reader, released);
    close(channel.reader);
    return outcome;
}

Outcome process_become(Arena *arena, const Words *command)
{
    execvp(command->items[0], words_vector(arena, command));
    return cannot_run(arena, command, errno);
}
