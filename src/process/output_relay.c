#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT: the C library defines this name's meaning
#endif

#include "src/process/output_relay.h"

#include "src/os/os.h"

#ifdef __linux__

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

/* A reader that takes nothing for so many milliseconds is stalled, until it takes something. */
#define PATIENCE_MS 500
/* What a pipe holds, in reads. A program that a job has left running may write on for ever. */
#define LAST_READS (65536 / PIPE_BUF)

struct dc_stream_relay {
    int streams[2]; /* the same twice, unless both lead to one reader and must keep their order */
    int reader;
    int pipe[2];
    int bell;  /* rings when it is time to stop */
    pid_t pid; /* that has the thread */
    dc_thread *thread;
    bool stalled; /* the thread's own */
};

/* A write of this size does not block once there is room. */
static void pass_on_some(dc_stream_relay *self)
{
    char bytes[PIPE_BUF];
    ssize_t size = read(self->pipe[0], bytes, sizeof bytes);
    for (ssize_t at = 0, written = 1; at < size && written > 0; at += written) {
        struct pollfd room = {.fd = self->reader, .events = POLLOUT};
        self->stalled = poll(&room, 1, self->stalled ? 0 : PATIENCE_MS) == 0;
        written = self->stalled ? 0 : write(self->reader, bytes + at, (size_t)(size - at));
    }
}

static void relay(void *argument)
{
    dc_stream_relay *self = argument;
    struct pollfd heard[] = {{.fd = self->pipe[0], .events = POLLIN}, {.fd = self->bell, .events = POLLIN}};
    for (int left = LAST_READS; left > 0; left -= heard[1].revents != 0) {
        if (poll(heard, 2, -1) > 0 && heard[0].revents != 0) {
            pass_on_some(self);
        }
    }
}

static void lead_streams_to(const dc_stream_relay *self, int descriptor)
{
    (void)fflush(NULL);
    dup2(descriptor, self->streams[0]);
    dup2(descriptor, self->streams[1]);
}

static void free_relay(dc_stream_relay *self)
{
    close(self->reader);
    close(self->pipe[0]);
    close(self->pipe[1]);
    close(self->bell);
    free(self);
}

static dc_stream_relay *start_relay(int stream, int twin)
{
    struct stat file;
    if (fstat(stream, &file) != 0 || !(S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode) || isatty(stream))) {
        return NULL;
    }
    dc_stream_relay *self = dc_alloc(1, sizeof *self);
    *self = (dc_stream_relay){.streams = {stream, twin},
                              .reader = fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1),
                              .pipe = {-1, -1},
                              .pid = getpid(),
                              .bell = eventfd(0, EFD_CLOEXEC)};
    if (self->reader < 0 || self->bell < 0 || pipe2(self->pipe, O_CLOEXEC) != 0 ||
        (self->thread = dc_thread_start(relay, self)) == NULL) {
        free_relay(self);
        return NULL;
    }
    lead_streams_to(self, self->pipe[1]);
    return self;
}

dc_output_relay dc_output_relay_start(void)
{
    struct stat output;
    struct stat errors;
    if (fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0 &&
        output.st_dev == errors.st_dev && output.st_ino == errors.st_ino) {
        return (dc_output_relay){{start_relay(STDOUT_FILENO, STDERR_FILENO)}};
    }
    return (dc_output_relay){
        {start_relay(STDOUT_FILENO, STDOUT_FILENO), start_relay(STDERR_FILENO, STDERR_FILENO)}};
}

static void stop_relay(dc_stream_relay *self, bool for_good)
{
    lead_streams_to(self, self->reader);
    eventfd_write(self->bell, 1);
    dc_thread_join(self->thread);
    int nowhere = for_good && self->stalled ? open("/dev/null", O_WRONLY | O_CLOEXEC) : -1;
    if (nowhere >= 0) {
        lead_streams_to(self, nowhere);
        close(nowhere);
    }
    free_relay(self);
}

void dc_output_relay_stop(dc_output_relay *relay, bool for_good)
{
    for (size_t i = 0; i < 2; i++) {
        dc_stream_relay *stream = relay->streams[i];
        relay->streams[i] = NULL;
        if (stream != NULL && stream->pid == getpid()) {
            stop_relay(stream, for_good);
        } else if (stream != NULL) {
            free_relay(stream);
        }
    }
}

int dc_output_relay_reader(const dc_output_relay *relay, size_t stream)
{
    return relay->streams[stream] != NULL ? relay->streams[stream]->reader : -1;
}

#else

dc_output_relay dc_output_relay_start(void)
{
    return (dc_output_relay){{NULL}};
}

void dc_output_relay_stop(dc_output_relay *relay, bool for_good)
{
    (void)relay;
    (void)for_good;
}

int dc_output_relay_reader(const dc_output_relay *relay, size_t stream)
{
    return relay->streams[stream] != NULL ? 0 : -1;
}

#endif
