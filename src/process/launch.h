/* Starts the program that job processes come from. It gets one descriptor beside the standard streams, and
 * the environment that this process was given, since the application may have loaded old values into the
 * present one. Linux only. */
#ifndef DRUCRON_LAUNCH_H
#define DRUCRON_LAUNCH_H

#include "src/base.h"

/* Where the program finds that descriptor. */
#define DC_LAUNCH_DESCRIPTOR 3

/* Before the application runs. */
void dc_launch_keep_environment(void);
void dc_launch_free_environment(void);

/* Its pid, or a negative error number. What it prints goes to standard error. */
long long dc_launch_beside(char *const *command, int descriptor);
/* Returns only if it cannot. The program also keeps this process's files open. */
void dc_launch_in_place(char *const *command, int descriptor);

#endif
