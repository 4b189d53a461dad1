/* This process and the programs that it starts, by what Linux's /proc tells. Elsewhere these do nothing. */
#ifndef DRUCRON_PROGRAMS_H
#define DRUCRON_PROGRAMS_H

#include "src/os/os.h"

/* Gives this process a group of its own, so that its programs can be found even once their parents have gone.
 */
void dc_programs_gather(void);
/* Programs inherit that PHP ignores SIGPIPE, with which a shell's pipeline may never end. */
void dc_programs_heed_broken_pipes(void);

/* Between SIGTERM and SIGKILL. */
#define DC_PROGRAM_GRACE (10 * DC_SECOND)

/* Ends the programs that have been started since a monotonic time, and theirs. Call it until it says that
 * none is left, with *kill_at 0 at first. It does not wait. Any thread. */
bool dc_programs_end(dc_time since, dc_time *kill_at);

/* The same at once, with SIGKILL alone. */
static inline void dc_programs_kill(dc_time since)
{
    for (dc_time now = dc_monotonic(); dc_programs_end(since, &now);) {
    }
}

/* These two leave out the standard streams. A socket that lives on elsewhere keeps a dead job's transaction
 * open. */
void dc_sockets_keep_from_programs(void);
/* Linux only. */
void dc_sockets_close(int kept[2]);

size_t dc_thread_count(void);
/* Linux only. */
void dc_each_descriptor(void (*visit)(long long descriptor, void *context), void *context);

#endif
