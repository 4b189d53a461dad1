/* drucron_rotation: the items that have had their turn, where those that ask to be requeued use up a queue's
 * time. Each run starts at the head of the queue, so without this it would never get past them.
 *
 * The rotation is over when no other item is left, or the others have had as much time. */
#ifndef DRUCRON_ROTATION_H
#define DRUCRON_ROTATION_H

#include "src/db/db.h"
#include "src/run/marks.h"

/* Before a turn: marks the items of the rotation under way, if there is one. */
dc_status dc_rotation_resume(dc_db *db, const char *job, dc_marks *marks, bool *is_stored);
/* After it: stores the rotation, or ends it. */
dc_status dc_rotation_keep(dc_db *db, const char *job, const dc_marks *marks, bool is_stored);

#endif
