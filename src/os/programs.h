/* This process and the programs that it starts, by what Linux's /proc tells. Elsewhere these do nothing. */
#ifndef DRUCRON_PROGRAMS_H
#define DRUCRON_PROGRAMS_H

#include "src/base.h"

/* Gives this process a group of its own, so that its programs can be found even once their parents have gone.
 */
void dc_programs_gather(void);
/* Kills the programs that have been started since this monotonic time, and theirs. Any thread. */
void dc_programs_end(dc_time since);

/* These two leave out the standard streams. A socket that lives on elsewhere keeps a dead job's transaction
 * open. */
void dc_sockets_keep_from_programs(void);
void dc_sockets_close(void);

size_t dc_thread_count(void);
/* Linux only. */
void dc_each_descriptor(void (*visit)(long long descriptor, void *context), void *context);

#endif
