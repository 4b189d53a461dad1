#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT: the C library defines this name's meaning
#endif

#include "src/process/fork_server.h"

#include "src/id_map.h"
#include "src/os/programs.h"
#include "src/process/launch.h"

#ifdef __linux__

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The server's end of the socket. */
#define SERVER_SOCKET DC_LAUNCH_DESCRIPTOR
#define HEARD_SIGNALS 6

/* A request with a descriptor asks for a fork, and one without for a kill. */
typedef union {
    struct cmsghdr header;
    char room[CMSG_SPACE(sizeof(int))];
} descriptor_message;

struct dc_fork_server {
    int socket;
    pid_t pid;
};

dc_fork_server *dc_fork_server_start(char *const *command, char error[DC_ERROR_SIZE])
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0) {
        dc_format(error, DC_ERROR_SIZE, "%s", strerror(errno));
        return NULL;
    }
    long long pid = dc_launch_beside(command, ends[1]);
    close(ends[1]);
    if (pid < 0) {
        dc_format(error, DC_ERROR_SIZE, "%s: %s", command[0], strerror((int)-pid));
        close(ends[0]);
        return NULL;
    }
    dc_fork_server *server = dc_alloc(1, sizeof *server);
    *server = (dc_fork_server){ends[0], (pid_t)pid};
    return server;
}

bool dc_fork_server_fork(dc_fork_server *server, int sheet)
{
    descriptor_message control = {
        .header = {.cmsg_len = CMSG_LEN(sizeof sheet), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &sheet, sizeof sheet);
    struct msghdr message = {.msg_iov = &(struct iovec){&sheet, sizeof sheet},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    return sendmsg(server->socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT) > 0;
}

void dc_fork_server_kill(dc_fork_server *server, int sheet)
{
    (void)send(server->socket, &sheet, sizeof sheet, MSG_NOSIGNAL | MSG_DONTWAIT);
}

dc_server_news dc_fork_server_listen(dc_fork_server *server, dc_time span, int other, dc_ending *ending)
{
    struct pollfd watched[] = {{.fd = server->socket, .events = POLLIN}, {.fd = other, .events = POLLIN}};
    (void)poll(watched, other > 0 ? 2 : 1, (int)((DC_MAX(span, 0) + DC_MS - 1) / DC_MS));
    if (watched[0].revents == 0) {
        return DC_SERVER_QUIET;
    }
    return recv(server->socket, ending, sizeof *ending, 0) == sizeof *ending ? DC_SERVER_ENDING
                                                                             : DC_SERVER_GONE;
}

void dc_fork_server_stop(dc_fork_server *server)
{
    close(server->socket);
    /* It has nothing to clean up, and may be frozen. */
    kill(server->pid, SIGKILL);
    waitpid(server->pid, NULL, 0);
    free(server);
}

static void wake(int number)
{
    (void)number;
}

static void tell(dc_ending ending)
{
    (void)send(SERVER_SOCKET, &ending, sizeof ending, MSG_NOSIGNAL);
}

long long dc_reap(long long pid, dc_ending *ending)
{
    siginfo_t end = {0};
    /* Not reaped yet, so that no other process can get its group's number. */
    if (waitid(pid == 0 ? P_ALL : P_PID, (id_t)pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        end.si_pid == 0) {
        return 0;
    }
    bool exited = end.si_code == CLD_EXITED;
    /* One that exits has seen to its programs, and a healthy job may leave some running. */
    if (!exited) {
        kill(-end.si_pid, SIGKILL);
    }
    waitpid(end.si_pid, NULL, 0);
    *ending = (dc_ending){.exit_status = exited ? end.si_status : 0, .signal = exited ? 0 : end.si_status};
    return end.si_pid;
}

/* children has each child's sheet by its pid. */
static void reap(dc_id_map *children)
{
    dc_ending ending;
    for (long long pid = 0; (pid = dc_reap(0, &ending)) != 0;) {
        ending.sheet = (int)dc_id_map_get(children, pid);
        tell(ending);
        dc_id_map_set(children, pid, 0);
    }
}

/* Returns a sheet's descriptor in a new child, and -1 in the server. */
static int serve_request(dc_id_map *children)
{
    int sheet = 0;
    descriptor_message control;
    struct msghdr message = {.msg_iov = &(struct iovec){&sheet, sizeof sheet},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    if (recvmsg(SERVER_SOCKET, &message, 0) != sizeof sheet) {
        /* The supervisor is gone. The children notice that their parent is, and stop. */
        _exit(0);
    }
    if (CMSG_FIRSTHDR(&message) == NULL) {
        for (size_t i = 0; i < children->count; i++) {
            if (children->entries[i].value == sheet) {
                kill((pid_t)children->entries[i].id, SIGKILL);
            }
        }
        return -1;
    }
    int descriptor = -1;
    memcpy(&descriptor, CMSG_DATA(&control.header), sizeof descriptor);
    pid_t pid = fork();
    if (pid == 0) {
        dc_programs_gather();
        return descriptor;
    }
    close(descriptor);
    if (pid < 0) {
        tell((dc_ending){.sheet = sheet, .exit_status = -errno});
    } else {
        dc_id_map_set(children, pid, sheet);
    }
    return -1;
}

int dc_fork_server_serve(void)
{
    int type = 0;
    if (getsockopt(SERVER_SOCKET, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) != 0 ||
        type != SOCK_SEQPACKET) {
        return -1;
    }
    /* A terminal's or a service manager's signals reach the server too, but it is for the supervisor to end
     * the server. */
    const int numbers[HEARD_SIGNALS] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGWINCH};
    struct sigaction before[HEARD_SIGNALS];
    sigset_t blocked;
    sigset_t usual;
    sigemptyset(&blocked);
    for (size_t i = 0; i < HEARD_SIGNALS; i++) {
        sigaction(numbers[i], &(struct sigaction){.sa_handler = wake}, &before[i]);
        sigaddset(&blocked, numbers[i]);
    }
    sigprocmask(SIG_BLOCK, &blocked, &usual);

    dc_id_map children = {0};
    int descriptor = -1;
    while (descriptor < 0) {
        if (ppoll(&(struct pollfd){.fd = SERVER_SOCKET, .events = POLLIN}, 1, NULL, &usual) > 0) {
            descriptor = serve_request(&children);
        } else {
            reap(&children);
            /* The signal may have been a nudge. */
            tell((dc_ending){.sheet = -1});
        }
    }
    dc_id_map_free(&children);
    close(SERVER_SOCKET);
    for (size_t i = 0; i < HEARD_SIGNALS; i++) {
        sigaction(numbers[i], &before[i], NULL);
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return descriptor;
}

void dc_fork_server_nudge(void)
{
    kill(getppid(), SIGCHLD);
}

#else

dc_fork_server *dc_fork_server_start(char *const *command, char error[DC_ERROR_SIZE])
{
    dc_format(error, DC_ERROR_SIZE, "%s: job processes need Linux", command[0]);
    return NULL;
}

bool dc_fork_server_fork(dc_fork_server *server, int sheet)
{
    dc_fork_server_kill(server, sheet);
    return false;
}

void dc_fork_server_kill(dc_fork_server *server, int sheet)
{
    (void)server;
    (void)sheet;
}

dc_server_news dc_fork_server_listen(dc_fork_server *server, dc_time span, int other, dc_ending *ending)
{
    (void)server;
    (void)span;
    (void)other;
    (void)ending;
    return DC_SERVER_GONE;
}

void dc_fork_server_stop(dc_fork_server *server)
{
    (void)server;
}

long long dc_reap(long long pid, dc_ending *ending)
{
    *ending = (dc_ending){0};
    return pid;
}

int dc_fork_server_serve(void)
{
    return -1;
}

void dc_fork_server_nudge(void)
{
}

#endif
