/* The rows of a queue by a digest of their payloads, in memory: 48 bytes a row, and room to grow. */
#ifndef DRUCRON_DIGESTS_H
#define DRUCRON_DIGESTS_H

#include "src/id_map.h"

#include <stdint.h>

typedef struct {
    long long id;
    uint64_t digest;
    uint32_t older; /* the place of the next row with this digest, counted from 1; or 0 */
    bool is_gone;   /* set by the caller: walks leave it out from then on */
    uint8_t note;   /* the caller's */
} dc_row;

typedef struct {
    dc_row *rows; /* in the order in which they were added */
    size_t count;
    size_t capacity;  /* a power of two */
    uint32_t *newest; /* the place of each digest's newest row, in twice as many buckets */
    /* The place of each id. Most rise, and the others would be slow to put in between those. */
    dc_id_map rising;
    dc_id_map others;
} dc_digests;

/* The id must be new. Moves the rows. True if an earlier row has the digest. */
bool dc_digests_add(dc_digests *digests, long long id, uint64_t digest);
/* NULL if there is no such row. */
dc_row *dc_digests_find(const dc_digests *digests, long long id);
/* These two walk the rows with one digest, from the one added last. Only that one can be gone. */
dc_row *dc_digests_newest(const dc_digests *digests, uint64_t digest);
dc_row *dc_digests_older(const dc_digests *digests, dc_row *row);
void dc_digests_free(dc_digests *digests);

#endif
