/* The fork server: a PHP that has never booted the application, and forks the job processes.
 *
 * Its children share its compiled code and nothing else. It only forks, reaps and signals. Each child is
 * known by the descriptor of its sheet in the supervisor. */
#ifndef DRUCRON_FORK_SERVER_H
#define DRUCRON_FORK_SERVER_H

#include "src/base.h"

typedef struct dc_fork_server dc_fork_server;

/* How a job process ended. */
typedef struct {
    int sheet;
    int exit_status; /* negative if it could not be forked */
    int signal;      /* that ended it, or 0 */
} dc_ending;

typedef enum { DC_SERVER_QUIET, DC_SERVER_ENDING, DC_SERVER_GONE } dc_server_news;

/* Starts the program that calls dc_fork_server_serve(). NULL, and the error, if it cannot. */
dc_fork_server *dc_fork_server_start(char *const *command, char error[DC_ERROR_SIZE]);
bool dc_fork_server_fork(dc_fork_server *server, int sheet);
void dc_fork_server_kill(dc_fork_server *server, int sheet);
/* Waits for at most so long, until a signal comes, or until the other descriptor can be read (0 for none). */
dc_server_news dc_fork_server_listen(dc_fork_server *server, dc_time span, int other, dc_ending *ending);
void dc_fork_server_stop(dc_fork_server *server);

/* The pid of a child that has ended, or 0. With a pid, only that child. If a signal has ended it, so are its
 * programs. */
long long dc_reap(long long pid, dc_ending *ending);

/* Returns only in a new child, with its sheet's descriptor; or with -1 if no supervisor has started this. */
int dc_fork_server_serve(void);
/* In a child: ends the supervisor's wait, so that it looks at the sheets. */
void dc_fork_server_nudge(void);

#endif
