/* What the turns of a queue remember of single items: which to pass over, and how often each has asked again.
 */
#ifndef DRUCRON_MARKS_H
#define DRUCRON_MARKS_H

#include "src/id_map.h"

/* A mark above 0 counts an item's requeues in a row. A claim leaves out items with one below. */
enum {
    DC_MARK_IDLE = -1,     /* asks to be requeued without doing any work */
    DC_MARK_BEHIND = -2,   /* works in steps, and goes on when no other item is left */
    DC_MARK_SUSPECT = -3,  /* waits for a trial */
    DC_MARK_NOT_NOW = -4,  /* is passed over for this turn alone */
    DC_MARK_HAD_TURN = -5, /* asked to be requeued in an earlier turn of the rotation; see rotation.h */
};

typedef struct {
    dc_id_map of_item;
    dc_id_map idle_requeues; /* of those that an item's mark counts, the ones that did no work */
    dc_time head_start;      /* the time that requeues have taken in this rotation, less that of all else */
} dc_marks;

/* Counts a requeue. True when the item has had its tries, and is passed over from now on. */
bool dc_marks_requeue(dc_marks *marks, long long item, dc_time took, bool wrote, long long most_tries);
void dc_marks_forget(dc_marks *marks, long long item);
void dc_marks_free(dc_marks *marks);

#endif
