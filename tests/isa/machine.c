#include "machine.h"

#include "commands.h"

#include <cmocka.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 10
};

extern char **environ; /* NOLINT(readability-redundant-declaration): not in every unistd.h */

static const char runner_flags[] =
    "-std=c11 -O2 -Wall -Wextra -Wshadow -Werror -ffreestanding -fno-stack-protector -fno-pie "
    "-no-pie -static -nostdlib -Wl,--entry=start,-z,noexecstack";

static bool receive(const Machine *machine, void *bytes, size_t size)
{
    return recv(machine->socket, bytes, size, MSG_WAITALL) == (ssize_t)size;
}

static void start_runner(Machine *machine)
{
    const Variant *variant = machine->subject->variant;
    int sockets[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets), 0);
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, sockets[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, sockets[1], STDOUT_FILENO);
    char *command[] = {"sh", "-c",
                       format_text(machine->arena, "ulimit -c 0; exec %s '%s/runner'",
                                   variant->emulator, machine->folder),
                       NULL};
    assert_int_equal(posix_spawnp(&machine->process, "sh", &actions, NULL, command, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(sockets[1]);
    machine->socket = sockets[0];
    if (!receive(machine, machine->extents, sizeof machine->extents))
        fail_msg("%s: the runner does not start: %s", variant->name, command[2]);
    Extent *flags = &machine->extents[AREA_FLAGS];
    for (*flags = (Extent){.count = 1}; machine->subject->suite->flag_bits[flags->size];)
        flags->size++;
}

void machine_open(Arena *arena, const Subject *subject, Machine *machine)
{
    *machine = (Machine){arena, subject, .folder = make_folder(arena)};
    assert_true(run_command(
        arena,
        "cd '%s/tests/isa/runner' && %s %s -Wl,-Ttext-segment=%#x runner.c %s.c -o '%s/runner'",
        INLAY_SOURCE_DIRECTORY, subject->variant->compiler, runner_flags, RUNNER_ADDRESS,
        subject->suite->name, machine->folder));
    start_runner(machine);
}

void machine_reset(Machine *machine)
{
    if (!machine->process)
        return;
    kill(machine->process, SIGKILL);
    waitpid(machine->process, NULL, 0);
    close(machine->socket);
    machine->process = 0;
}

void machine_close(Machine *machine)
{
    machine_reset(machine);
    remove_folder(machine->arena, machine->folder);
}

static void pack_flags(const uint64_t *flag_bits, State *state)
{
    state->status = 0;
    for (size_t lane = 0; flag_bits[lane]; lane++)
        state->status |= (uint64_t)state->image.flags[0][lane] << first_bit(flag_bits[lane]);
}

static void unpack_flags(const uint64_t *flag_bits, State *state)
{
    for (size_t lane = 0; flag_bits[lane]; lane++)
        state->image.flags[0][lane] =
            (uint8_t)((state->status & flag_bits[lane]) >> first_bit(flag_bits[lane]));
}

bool machine_run(Machine *machine, Text code, State *states, size_t count)
{
    if (!machine->process)
        start_runner(machine);
    const uint64_t *flag_bits = machine->subject->suite->flag_bits;
    Request request = {.code_size = (uint16_t)code.length, .state_count = (uint16_t)count};
    assert_true(code.length <= MOST_CODE && count <= MOST_STATES);
    memcpy(request.code, code.start, code.length);
    for (size_t i = 0; i < count; i++)
        pack_flags(flag_bits, &states[i]);
    struct iovec parts[] = {{&request, sizeof request}, {states, count * sizeof *states}};
    const struct msghdr message = {.msg_iov = parts, .msg_iovlen = COUNT_OF(parts)};
    if (sendmsg(machine->socket, &message, MSG_NOSIGNAL) < 0 ||
        !receive(machine, states, count * sizeof *states)) {
        machine_reset(machine);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        unpack_flags(flag_bits, &states[i]);
    return true;
}
