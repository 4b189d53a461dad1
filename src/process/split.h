/* Supervises a command that has booted the application already, without a second boot.
 *
 * The command forks. The child goes on as the command, with its sockets, and is the first job process. The
 * parent runs no more of the application: it passes signals on, keeps the child's deadlines, and exits as the
 * child did. If the child's ledger says that work is left, the parent first becomes the program that does it.
 */
#ifndef DRUCRON_SPLIT_H
#define DRUCRON_SPLIT_H

#include "src/process/deadline.h"

/* Returns in the child, with its sheet. NULL, and nothing has changed, if this process cannot fork safely. */
dc_sheet *dc_split(char *const *command, const char *orders, size_t size, const dc_db *db);

#endif
