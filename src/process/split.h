/* Makes a job process of a command that has booted the application already, without a second boot.
 *
 * The command forks. The child goes on as the command, with its sockets, and is the first job process. The
 * parent runs no more of the application. */
#ifndef DRUCRON_SPLIT_H
#define DRUCRON_SPLIT_H

#include "src/os/programs.h"
#include "src/process/deadline.h"
#include "src/process/output_relay.h"

/* Other extensions' threads, such as gRPC's, would be missing in the child. */
static inline bool dc_split_is_safe(void)
{
    return dc_thread_count() == 1;
}

/* For another's command, of which nobody must notice that it is two processes. The parent passes signals on,
 * keeps the child's deadlines, and exits as the child did. If the child's ledger says that work is left, the
 * parent first becomes the program that does it.
 *
 * Returns in the child, with its sheet. NULL, and nothing has changed, if this process cannot fork safely. */
dc_sheet *dc_split(char *const *command, const char *orders, size_t size, const dc_db *db);

/* For a command that goes on to report. Returns as fork() does. The child has the streams of any other job
 * process, and its end cuts a wait of the parent short. */
long long dc_split_off(const dc_output_relay *relay);
void dc_split_kill(long long child);

#endif
