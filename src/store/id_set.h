/* Item ids as SQL conditions that are quick and lock no other row.
 *
 * A server walks a range of the primary key several times faster than it looks up a list. But it also
 * locks the row after the range, which may be a worker's uncommitted insert; so a range stops one short,
 * and its last id goes into the list. The two must be separate statements, or they are merged again. */
#ifndef DRUCRON_ID_SET_H
#define DRUCRON_ID_SET_H

#include "src/db/db.h"

typedef struct {
    dc_sql ranges;
    dc_sql list;
    long long count;

    long long stretch_first;
    long long stretch_length;
} dc_id_set;

void dc_id_set_add(dc_id_set *set, long long id);
/* Whether it takes two statements. */
bool dc_id_set_is_split(dc_id_set *set);
/* Appends "BEFORE (condition) AFTER; " as often as it takes to cover the set: from 0 to 2 times. */
void dc_id_set_write(dc_id_set *set, dc_sql *sql, const char *before, const char *after);
void dc_id_set_free(dc_id_set *set);

#endif
