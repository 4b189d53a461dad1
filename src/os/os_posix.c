#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT: the C library defines this name's meaning
#endif

#include "src/os/os.h"

#ifndef _WIN32

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#ifndef CLOCK_BOOTTIME
#define CLOCK_BOOTTIME CLOCK_MONOTONIC
#endif

static dc_time read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * DC_SECOND + now.tv_nsec / 1000;
}

static struct timespec to_timespec(dc_time time)
{
    return (struct timespec){.tv_sec = (time_t)(time / DC_SECOND),
                             .tv_nsec = (long)(time % DC_SECOND) * 1000};
}

dc_time dc_monotonic(void)
{
    return read_clock(CLOCK_BOOTTIME) + 1;
}

dc_time dc_wall_clock(void)
{
    return read_clock(CLOCK_REALTIME);
}

void dc_sleep(dc_time span)
{
    struct timespec request = to_timespec(DC_MAX(span, 0));
    nanosleep(&request, NULL);
}

long long dc_pid(void)
{
    return getpid();
}

unsigned dc_user(void)
{
    return geteuid();
}

void dc_hostname(char *buffer, size_t size)
{
    char name[256] = "";
    gethostname(name, sizeof name - 1);
    dc_format(buffer, size, "%s", name);
}

bool dc_random(void *bytes, size_t size)
{
    return getentropy(bytes, size) == 0;
}

long long dc_parent_pid(void)
{
    return getppid();
}

void dc_exit_now(int code)
{
    _exit(code);
}

bool dc_peek(void *to, const void *from, size_t size)
{
#ifdef __linux__
    return process_vm_readv(getpid(), &(struct iovec){to, size}, 1, &(struct iovec){(void *)from, size}, 1,
                            0) == (ssize_t)size;
#else
    return false;
#endif
}

void dc_close_on_exec(intptr_t socket)
{
    fcntl((int)socket, F_SETFD, FD_CLOEXEC);
}

bool dc_is_readable(intptr_t socket)
{
    return poll(&(struct pollfd){.fd = (int)socket, .events = POLLIN}, 1, 0) > 0;
}

void dc_start_library_once(void (*start)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct sigaction before;
    sigaction(SIGPIPE, NULL, &before);
    pthread_once(&once, start);
    /* The default action stays replaced: it would end the process when a server hangs up. */
    if (before.sa_handler != SIG_DFL) {
        sigaction(SIGPIPE, &before, NULL);
    }
}

struct dc_thread {
    pthread_t handle;
    void (*body)(void *);
    void *argument;
};

static void *thread_main(void *argument)
{
    dc_thread *thread = argument;
    thread->body(thread->argument);
    return NULL;
}

dc_thread *dc_thread_start(void (*body)(void *), void *argument)
{
    dc_thread *thread = dc_alloc(1, sizeof *thread);
    thread->body = body;
    thread->argument = argument;

    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&thread->handle, NULL, thread_main, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error != 0) {
        free(thread);
        return NULL;
    }
    return thread;
}

void dc_thread_join(dc_thread *thread)
{
    pthread_join(thread->handle, NULL);
    free(thread);
}

struct dc_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

/* A wait on the wall clock would stop the heartbeat when the clock is set back. macOS has no other. */
#ifdef __APPLE__
#define WAIT_CLOCK CLOCK_REALTIME
#else
#define WAIT_CLOCK CLOCK_MONOTONIC
#endif

dc_monitor *dc_monitor_new(void)
{
    dc_monitor *monitor = dc_alloc(1, sizeof *monitor);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, WAIT_CLOCK);
#endif
    pthread_cond_init(&monitor->condition, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&monitor->mutex, NULL);
    return monitor;
}

void dc_monitor_free(dc_monitor *monitor)
{
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
    free(monitor);
}

void dc_monitor_lock(dc_monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
}

bool dc_monitor_try_lock(dc_monitor *monitor)
{
    return pthread_mutex_trylock(&monitor->mutex) == 0;
}

void dc_monitor_unlock(dc_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->mutex);
}

void dc_monitor_wait(dc_monitor *monitor, dc_time span)
{
    struct timespec until = to_timespec(read_clock(WAIT_CLOCK) + span);
    pthread_cond_timedwait(&monitor->condition, &monitor->mutex, &until);
}

void dc_monitor_notify(dc_monitor *monitor)
{
    pthread_cond_signal(&monitor->condition);
}

/* Wrappers such as timeout and sudo pass on a signal that has come already: that is one request, not two. */
#define ECHO_WINDOW (250 * DC_MS)
#define STOP_SIGNAL_COUNT 5

/* The last two are what the official PHP images are stopped with, for FPM and for Apache. */
static const int stop_signals[STOP_SIGNAL_COUNT] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGWINCH};
static struct sigaction replaced_actions[STOP_SIGNAL_COUNT];
static pid_t catching_pid;
static volatile int *stop_mark;
static dc_second_signal second_signal;
static atomic_llong first_signal_at;
static atomic_bool signalled_twice;

bool dc_is_stop_signal(int number)
{
    if (number == SIGHUP) {
        /* As nohup asks. */
        struct sigaction action;
        return sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler != SIG_IGN;
    }
    if (number == SIGWINCH) {
        int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        if (terminal >= 0) {
            close(terminal);
        }
        return terminal < 0;
    }
    return number == SIGTERM || number == SIGINT || number == SIGQUIT;
}

static void on_stop_signal(int number)
{
    if (getpid() != catching_pid) {
        /* A worker's child gets what it would have got without drucron. */
        dc_signals_restore();
        (void)raise(number);
        return;
    }
    if (first_signal_at == 0) {
        *stop_mark = 1;
        first_signal_at = dc_monotonic();
        return;
    }
    /* A terminal that closes sends SIGHUP more than once. */
    signalled_twice = signalled_twice || (number != SIGHUP && dc_monotonic() - first_signal_at > ECHO_WINDOW);
    if (signalled_twice && second_signal == DC_SECOND_SIGNAL_ENDS) {
        /* SIGQUIT would dump core, with every payload and password. */
        number = number == SIGQUIT || number == SIGWINCH ? SIGTERM : number;
        (void)signal(number, SIG_DFL);
        (void)raise(number);
        /* A container's first process is immune to default actions. */
        _exit(128 + number);
    }
}

void dc_signals_catch(volatile int *mark, dc_second_signal second)
{
    struct sigaction action = {.sa_handler = on_stop_signal, .sa_flags = SA_RESTART | SA_NODEFER};
    sigemptyset(&action.sa_mask);
    catching_pid = getpid();
    stop_mark = mark;
    second_signal = second;
    for (int i = 0; i < STOP_SIGNAL_COUNT; i++) {
        sigaction(stop_signals[i], dc_is_stop_signal(stop_signals[i]) ? &action : NULL, &replaced_actions[i]);
    }
}

void dc_signals_restore(void)
{
    for (int i = 0; i < STOP_SIGNAL_COUNT; i++) {
        struct sigaction current;
        sigaction(stop_signals[i], NULL, &current);
        /* A handler that a job installed meanwhile stays. */
        if (current.sa_handler == on_stop_signal) {
            sigaction(stop_signals[i], &replaced_actions[i], NULL);
        }
    }
    first_signal_at = 0;
    signalled_twice = false;
}

bool dc_stop_signalled_twice(void)
{
    return signalled_twice;
}

bool dc_stop_signalled(void)
{
    return first_signal_at != 0;
}

struct dc_shared {
    int descriptor;
    void *memory;
    size_t size;
};

typedef struct {
    char text[64];
} shared_path;

static shared_path path_of(const char *name)
{
    shared_path path;
    dc_format(path.text, sizeof path.text, "/drucron-%s", name);
    return path;
}

/* A forked child shares its parent's locks, and would make a dead parent look alive. */
static _Thread_local dc_shared *created_last;

static void drop_inherited_lock(void)
{
    if (created_last != NULL) {
        close(created_last->descriptor);
        created_last->descriptor = -1;
    }
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, drop_inherited_lock);
}

/* Through a descriptor of its own, since a mapping keeps its descriptor's lock. */
static void *map_shared(const char *name, size_t size)
{
    int descriptor = shm_open(path_of(name).text, O_RDWR, 0);
    if (descriptor < 0) {
        return MAP_FAILED;
    }
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    return mapped;
}

/* Only who may write the file can take this lock, unlike flock()'s. */
static bool lock_for_writing(int descriptor)
{
    return fcntl(descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
}

static bool is_locked_for_writing(int descriptor)
{
    struct flock conflict = {.l_type = F_RDLCK};
    return fcntl(descriptor, F_OFD_GETLK, &conflict) != 0 || conflict.l_type != F_UNLCK;
}

dc_shared *dc_shared_create(const char *name, size_t size, void **memory)
{
    int descriptor = shm_open(path_of(name).text, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (descriptor < 0) {
        return NULL;
    }
    /* Written, not truncated: on a full file system the first store to a hole would be a SIGBUS. */
    void *zeros = dc_alloc(1, size);
    /* Readable by all once locked, since the web server and the command line are often different users. */
    bool ready = lock_for_writing(descriptor) && write(descriptor, zeros, size) == (ssize_t)size &&
                 fchmod(descriptor, 0644) == 0;
    free(zeros);
    void *mapped = ready ? map_shared(name, size) : MAP_FAILED;
    if (mapped == MAP_FAILED) {
        close(descriptor);
        dc_shared_remove(name);
        return NULL;
    }
    dc_shared *shared = dc_alloc(1, sizeof *shared);
    *shared = (dc_shared){descriptor, mapped, size};
    *memory = mapped;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    created_last = shared;
    return shared;
}

void dc_shared_close(dc_shared *shared)
{
    created_last = NULL;
    munmap(shared->memory, shared->size);
    close(shared->descriptor);
    free(shared);
}

dc_shared_state dc_shared_read(const char *name, unsigned user, void *copy, size_t size)
{
    /* Anyone can leave a pipe under that name, and opening one waits. */
    int descriptor = shm_open(path_of(name).text, O_RDONLY | O_NONBLOCK, 0);
    if (descriptor < 0) {
        return DC_SHARED_ABSENT;
    }
    dc_shared_state state = is_locked_for_writing(descriptor) ? DC_SHARED_HELD : DC_SHARED_ORPHANED;
    struct stat file;
    if (fstat(descriptor, &file) != 0 || file.st_uid != user ||
        read(descriptor, copy, size) != (ssize_t)size) {
        state = DC_SHARED_ABSENT;
    }
    close(descriptor);
    return state;
}

void dc_shared_remove(const char *name)
{
    shm_unlink(path_of(name).text);
}

#endif
