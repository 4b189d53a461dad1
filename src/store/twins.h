/* The option `unique`: deletes waiting rows of core's table that have the payload of another. Any database.
 *
 * A copy goes only while the twin that stays has not started: that one is ready and locked, or in our hand.
 * The copy was committed by then, so the twin sees all that the copy would have. Ids and times prove nothing
 * of the kind, as they are given out before the commit. The digests only say where to look: the statement
 * that deletes compares the payloads themselves, so a stale index can miss a copy but cannot lose an item. */
#ifndef DRUCRON_TWINS_H
#define DRUCRON_TWINS_H

#include "src/db/db.h"
#include "src/store/digests.h"
#include "src/store/source.h"

typedef struct {
    /* Set by the caller. */
    dc_db *db;
    const char *queue;

    dc_digests digests;
    long long skipped_up_to; /* rows up to this id are known to differ, and are read only when claimed */
    size_t page;             /* the rows of the next read */
    long long read_up_to;    /* the table's highest id at the last read */
    dc_time reread_at;       /* monotonic; rows that were committed late are found only by starting over */
} dc_twins;

/* Before a claim: of ready rows with one payload, leaves the oldest. */
dc_status dc_twins_thin_out(dc_twins *twins);
/* After a claim: deletes the ready copies of its items, and gives those in the batch the fate of finished
 * items. Until trusted_until, which is monotonic, no other consumer can have had them. */
dc_status dc_twins_drop_copies(dc_twins *twins, dc_batch *batch, dc_time trusted_until);
void dc_twins_free(dc_twins *twins);

#endif
