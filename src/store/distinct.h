/* What a turn of a large unique queue leaves for the next, so that not each of them reads the whole queue:
 * the id up to which the payloads differ from each other. It is a hint, and can only make a copy be missed.
 */
#ifndef DRUCRON_DISTINCT_H
#define DRUCRON_DISTINCT_H

#include "src/db/db.h"

/* The most exceptions. */
#define DC_DISTINCT_BUT 500

typedef struct {
    long long up_to; /* 0 if nothing is known */
    dc_sql but;      /* the ids up to there that do share a payload, with commas between them */
    bool is_stored;  /* even if it holds no longer */
} dc_distinct;

/* digest is the SQL for a hash of the column `data`. The caller frees `but`. */
dc_status dc_distinct_load(dc_db *db, const char *queue, const char *digest, dc_distinct *known);
/* It holds until the row up_to has gone, or so many rows have been spent. */
dc_status dc_distinct_store(dc_db *db, const char *queue, const char *digest, const dc_distinct *known,
                            size_t rows);
/* Counts rows that were read as it does not cover them. Once they add up, it pays to read all again. */
dc_status dc_distinct_spend(dc_db *db, const char *queue, size_t rows);

#endif
