/* Moves a process's fcntl() locks to its child, which fork() does not do. SQLite holds such locks for as long
 * as a connection is open, and only the last holder may fold its log into the database. Linux only. */
#ifndef DRUCRON_FILE_LOCKS_H
#define DRUCRON_FILE_LOCKS_H

#include "src/base.h"

/* As fork(), and the parent has none of the locks when it returns. Fails if one of them is exclusive. */
long long dc_fork_with_file_locks(void);

#endif
