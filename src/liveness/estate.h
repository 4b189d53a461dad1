/* What a dead owner leaves behind: the blame for its death, its items and its locks. */
#ifndef DRUCRON_ESTATE_H
#define DRUCRON_ESTATE_H

#include "src/run/host.h"

/* For a row that the rescuer has signed. Each step is safe to repeat, so one that dies halfway is rescued
 * after. */
dc_status dc_estate_settle(const dc_owner *rescuer, dc_db *db, dc_host *host, const char *owner,
                           long long last_beat, bool with_blame);

#endif
