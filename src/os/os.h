/* The operating system: os_posix.c and os_windows.c each implement all that chance.c does not. */
#ifndef DRUCRON_OS_H
#define DRUCRON_OS_H

#include "src/base.h"

#include <stdint.h>

/* Counts time that the machine spent suspended, since other machines do. Never 0. */
dc_time dc_monotonic(void);
dc_time dc_wall_clock(void);
/* May return early when a signal arrives. */
void dc_sleep(dc_time span);

long long dc_pid(void);
/* The user that this process acts as; 0 where the system has no numbers for them. */
unsigned dc_user(void);
void dc_hostname(char *buffer, size_t size);
bool dc_random(void *bytes, size_t size);
/* From 0 to bound - 1. bound is positive. */
long long dc_random_below(long long bound);
/* Fills id with random hexadecimal digits. */
void dc_new_id(char id[DC_ID_SIZE]);
/* The parent's id, or another value than before once the parent has ended. */
long long dc_parent_pid(void);
/* Ends the process without running any clean-up. */
void dc_exit_now(int code);

/* Copies memory that another thread may free meanwhile. False if it is gone, or the system cannot. */
bool dc_peek(void *to, const void *from, size_t size);

/* Keeps a socket from programs that a worker executes. */
void dc_close_on_exec(intptr_t socket);
/* Whether a read from the socket would return at once. */
bool dc_is_readable(intptr_t socket);
/* Runs the client library's start-up once a process, and undoes its change to a SIGPIPE handler. */
void dc_start_library_once(void (*start)(void));

/* The thread takes no signals. NULL when the system refuses another thread. */
typedef struct dc_thread dc_thread;
dc_thread *dc_thread_start(void (*body)(void *), void *argument);
void dc_thread_join(dc_thread *thread);

/* A mutex with a condition. */
typedef struct dc_monitor dc_monitor;
dc_monitor *dc_monitor_new(void);
void dc_monitor_free(dc_monitor *monitor);
void dc_monitor_lock(dc_monitor *monitor);
/* False if another thread has it. */
bool dc_monitor_try_lock(dc_monitor *monitor);
void dc_monitor_unlock(dc_monitor *monitor);
/* The caller holds the lock. May wake early. */
void dc_monitor_wait(dc_monitor *monitor, dc_time span);
void dc_monitor_notify(dc_monitor *monitor);

typedef enum { DC_SECOND_SIGNAL_ENDS, DC_SECOND_SIGNAL_COUNTS } dc_second_signal;
#ifndef _WIN32
/* SIGTERM, SIGINT and SIGQUIT; SIGHUP unless it is ignored; SIGWINCH where no terminal could have sent it. */
bool dc_is_stop_signal(int number);
#endif
/* Until restored, the first stop signal sets *mark and makes dc_stop_signalled() true. A second ends the
 * process, or makes dc_stop_signalled_twice() true. Process-wide, so for the command line only. */
void dc_signals_catch(volatile int *mark, dc_second_signal second);
void dc_signals_restore(void);
/* Any thread. */
bool dc_stop_signalled(void);
bool dc_stop_signalled_twice(void);

/* Named memory that outlives its process, and tells other processes whether that one lives. */
typedef struct dc_shared dc_shared;
typedef enum { DC_SHARED_ABSENT, DC_SHARED_HELD, DC_SHARED_ORPHANED } dc_shared_state;
/* NULL where the system has none. The memory starts zeroed. */
dc_shared *dc_shared_create(const char *name, size_t size, void **memory);
void dc_shared_close(dc_shared *shared);
/* What another user has made under that name counts as absent. */
dc_shared_state dc_shared_read(const char *name, unsigned user, void *copy, size_t size);
void dc_shared_remove(const char *name);

#endif
