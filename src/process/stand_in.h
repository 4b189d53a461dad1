/* The owner row and the recorder that a supervisor keeps for a job process that is slow to exit, and has
 * given up its own. Status then shows the process, and its death is dealt with as any other. */
#ifndef DRUCRON_STAND_IN_H
#define DRUCRON_STAND_IN_H

#include "src/liveness/session.h"
#include "src/process/sheet.h"

typedef struct dc_stand_in dc_stand_in;

dc_stand_in *dc_stand_in_open(const dc_session *supervisor, const dc_sheet *sheet);
/* Once the process has ended. If it was overdue, the row stays for a rescue. */
void dc_stand_in_close(dc_stand_in *self, bool overdue);

#endif
