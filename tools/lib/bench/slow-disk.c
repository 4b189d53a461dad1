/* For LD_PRELOAD: makes each flush to disk take 2 ms, as on a cloud database. */
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define FLUSH_NANOSECONDS 2000000L
#define SECOND 1000000000L

static int flush(long call, int descriptor)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + FLUSH_NANOSECONDS) / SECOND;
    until.tv_nsec = (until.tv_nsec + FLUSH_NANOSECONDS) % SECOND;
    long result = syscall(call, descriptor);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    return (int)result;
}

int fsync(int descriptor)
{
    return flush(SYS_fsync, descriptor);
}

int fdatasync(int descriptor)
{
    return flush(SYS_fdatasync, descriptor);
}
