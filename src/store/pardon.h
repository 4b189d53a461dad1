/* The records of many finished items, which are dropped beside the claim loop so as not to hold it up.
 *
 * One that is left behind does no harm: a record counts only while its item exists. */
#ifndef DRUCRON_PARDON_H
#define DRUCRON_PARDON_H

#include "src/db/db.h"

typedef struct {
    const char *job;
    char (*keys)[DC_KEY_SIZE];
    size_t count; /* 0 for no pardon */
} dc_pardon;

/* Copies the keys, but not the job. */
dc_pardon dc_pardon_new(const char *job, const char *const *keys, size_t count);
/* Drops the records, if there are any, and frees it. Any thread. */
dc_status dc_pardon_grant(dc_pardon *pardon, dc_db *db);
void dc_pardon_free(dc_pardon *pardon);

#endif
