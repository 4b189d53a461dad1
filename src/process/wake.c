#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT: the C library defines this name's meaning
#endif

#include "src/process/wake.h"

/* Each may cost a process. In a steady stream, items so come to share one. */
#define STEADY_INTERVAL (50 * DC_MS)
#define BURST 10

dc_time dc_wake_spend(dc_wake *wake, dc_time now)
{
    dc_time earliest = wake->credit_at - BURST * STEADY_INTERVAL;
    wake->credit_at = DC_MAX(wake->credit_at, now) + STEADY_INTERVAL;
    return DC_MAX(now, earliest);
}

#ifdef __linux__

#include <stddef.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define MOST_SOCKETS 16
#define MOST_NEWS 64
/* The descriptors that are left for processes and connections. */
#define OTHER_DESCRIPTORS 1000

int dc_wake_new_ear(void)
{
    int ear = epoll_create1(EPOLL_CLOEXEC);
    return DC_MAX(ear, 0);
}

void dc_wake_free_ear(int ear)
{
    dc_wake_close(&(dc_wake){.descriptor = ear});
}

void dc_wake_poll(int ear)
{
    struct epoll_event events[MOST_NEWS];
    for (int count = epoll_wait(ear, events, MOST_NEWS, 0); count > 0; count--) {
        ((dc_wake *)events[count - 1].data.ptr)->has_news = true;
    }
}

void dc_wake_make_room(size_t sockets)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < sockets + OTHER_DESCRIPTORS) {
        limit.rlim_cur = DC_MIN(sockets + OTHER_DESCRIPTORS, limit.rlim_max);
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static socklen_t address_of(const dc_wake *wake, int number, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    dc_format(address->sun_path + 1, sizeof address->sun_path - 1, "drucron-%s-%d", wake->name, number);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address->sun_path + 1));
}

void dc_wake_open(dc_wake *wake)
{
    int limit = wake->name[0] == '\0' ? 0 : wake->descriptor > 0 ? wake->number : MOST_SOCKETS;
    int descriptor = limit > 0 ? socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0) : -1;
    if (descriptor < 0) {
        return;
    }
    for (int number = 0; number < limit && descriptor > 0; number++) {
        struct sockaddr_un address;
        socklen_t size = address_of(wake, number, &address);
        if (bind(descriptor, (struct sockaddr *)&address, size) == 0) {
            dc_wake_close(wake);
            wake->descriptor = descriptor;
            wake->number = number;
            epoll_ctl(wake->ear, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){EPOLLIN, {.ptr = wake}});
            return;
        }
    }
    close(descriptor);
}

bool dc_wake_hear(const dc_wake *wake, char job[DC_JOB_SIZE])
{
    ssize_t length = wake->descriptor > 0 ? recv(wake->descriptor, job, DC_JOB_SIZE - 1, 0) : -1;
    if (length < 0) {
        return false;
    }
    job[length] = '\0';
    struct sockaddr_un next;
    socklen_t size = address_of(wake, wake->number + 1, &next);
    (void)sendto(wake->descriptor, job, (size_t)length, MSG_NOSIGNAL, (struct sockaddr *)&next, size);
    return true;
}

void dc_wake_close(dc_wake *wake)
{
    if (wake->descriptor > 0) {
        close(wake->descriptor);
    }
    wake->descriptor = 0;
}

#else

int dc_wake_new_ear(void)
{
    return 0;
}

void dc_wake_free_ear(int ear)
{
    (void)ear;
}

void dc_wake_poll(int ear)
{
    (void)ear;
}

void dc_wake_make_room(size_t sockets)
{
    (void)sockets;
}

void dc_wake_open(dc_wake *wake)
{
    (void)wake;
}

bool dc_wake_hear(const dc_wake *wake, char job[DC_JOB_SIZE])
{
    (void)wake;
    job[0] = '\0';
    return false;
}

void dc_wake_close(dc_wake *wake)
{
    (void)wake;
}

#endif
