#include "tools/cltrace/run/relay_posix.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "decoder/output/writer.h"
#include "decoder/support/memory.h"

enum { TAIL_SIZE = 8192 };
/* The relay's own descriptors, beside stderr. */
enum { SOURCE, CONTROL };

struct tail {
    char bytes[2 * TAIL_SIZE];
    size_t size;
};

/* False once nobody reads stderr, which the program must then find out as it would untraced. */
static bool write_out(const char *bytes, size_t size)
{
    while (size) {
        ssize_t count = write(STDERR_FILENO, bytes, size);
        if (count < 0 && errno != EAGAIN)
            return errno != EPIPE;
        if (count < 0) {
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else {
            bytes += count;
            size -= (size_t)count;
        }
    }
    return true;
}

/* Returns how much it passed on; 0 when nothing more will be. */
static int pass_some(struct tail *tail)
{
    char *fresh = tail->bytes + tail->size;
    ssize_t count = read(SOURCE, fresh, TAIL_SIZE);
    if (count <= 0)
        return 0;
    bool is_read = write_out(fresh, (size_t)count);
    tail->size += (size_t)count;
    if (tail->size > TAIL_SIZE) {
        memmove(tail->bytes, tail->bytes + tail->size - TAIL_SIZE, TAIL_SIZE);
        tail->size = TAIL_SIZE;
    }
    return is_read ? (int)count : 0;
}

static void serve(void)
{
    struct tail tail = {0};
    struct pollfd watched[] = {{.fd = SOURCE, .events = POLLIN}, {.fd = CONTROL, .events = POLLIN}};
    int passed = 1, waiting = 0;
    while (passed && poll(watched, 2, -1) > 0 && !watched[CONTROL].revents)
        passed = pass_some(&tail);
    ioctl(SOURCE, FIONREAD, &waiting);
    for (; passed && waiting > 0; waiting -= passed)
        passed = pass_some(&tail);
    send(CONTROL, tail.bytes, tail.size, MSG_NOSIGNAL);
    close(CONTROL);
    while (passed)
        passed = pass_some(&tail);
}

bool relay_start(struct relay *relay)
{
    int stream[2], control[2];
    pid_t pid = -1;
    if (fcntl(STDERR_FILENO, F_GETFD) < 0 || pipe2(stream, O_CLOEXEC) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control) != 0 || (pid = fork()) < 0) {
        complain("cannot pass stderr on: %s; try without --stderr", strerror(errno));
        return false;
    }
    if (pid == 0) {
        close(stream[1]);
        close(control[0]);
        dup2(stream[0], SOURCE);
        dup2(control[1], CONTROL);
        close(control[1]);
        /* Whoever waits for the end of another inherited pipe must not wait for the relay. */
        syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);
        serve();
        _exit(0);
    }
    close(stream[0]);
    close(control[1]);
    *relay = (struct relay){stream[1], control[0]};
    return true;
}

char *relay_finish(const struct relay *relay, size_t *size)
{
    char *tail = allocate(TAIL_SIZE, 1);
    close(relay->input);
    shutdown(relay->control, SHUT_WR);
    ssize_t count = recv(relay->control, tail, TAIL_SIZE, MSG_WAITALL);
    *size = count > 0 ? (size_t)count : 0;
    close(relay->control);
    return tail;
}
