/*
 * For LD_PRELOAD: puts the clocks ahead by the seconds in the file DRUCRON_CLOCK, which a test may
 * raise at any time. That looks like a machine that has slept, so CLOCK_MONOTONIC stays as it is.
 * libfaketime does not reach PHP's extensions, which are loaded with RTLD_DEEPBIND.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* No machine has been up for so long, so a later time is a date. */
#define EARLIEST_DATE 1000000000

static const volatile int64_t *ahead = &(int64_t){0};

__attribute__((constructor)) static void map_file(void)
{
    const char *path = getenv("DRUCRON_CLOCK");
    int file = path ? open(path, O_RDONLY) : -1;
    if (file >= 0) {
        ahead = mmap(NULL, sizeof *ahead, PROT_READ, MAP_SHARED, file, 0);
        close(file);
    }
}

void *dlopen(const char *file, int mode)
{
    void *(*real)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
    return real(file, mode & ~RTLD_DEEPBIND);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    static int (*real)(clockid_t, struct timespec *);
    if (!real) {
        real = dlsym(RTLD_NEXT, "clock_gettime");
    }
    int status = real(clock, now);
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_BOOTTIME) {
        now->tv_sec += *ahead;
    }
    return status;
}

int gettimeofday(struct timeval *now, void *zone)
{
    (void)zone;
    struct timespec exact;
    int status = clock_gettime(CLOCK_REALTIME, &exact);
    *now = (struct timeval){.tv_sec = exact.tv_sec, .tv_usec = exact.tv_nsec / 1000};
    return status;
}

time_t time(time_t *copy)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return copy ? *copy = now.tv_sec : now.tv_sec;
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *until)
{
    if (until->tv_sec < EARLIEST_DATE) {
        return pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, until);
    }
    struct timespec real = {.tv_sec = until->tv_sec - *ahead, .tv_nsec = until->tv_nsec};
    return pthread_cond_clockwait(condition, mutex, CLOCK_REALTIME, &real);
}
