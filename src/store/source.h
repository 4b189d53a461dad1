/* Items, and where a store gets them: from core's table (table.h), or from a backend of the host's. */
#ifndef DRUCRON_SOURCE_H
#define DRUCRON_SOURCE_H

#include "src/db/db.h"
#include "src/id_map.h"

/* The most items of one claim. */
#define DC_BATCH_MAX 990
/* A batch this old may have been cleared or released behind our back. Well under the shortest lease. */
#define DC_STALL (250 * DC_MS)

typedef enum {
    DC_FATE_PENDING, /* claimed, not started */
    DC_FATE_RUNNING,
    DC_FATE_UNCOMMITTED, /* finished, but its writes and its delete wait for one commit */
    DC_FATE_DONE,        /* delete it */
    DC_FATE_RELEASE,     /* claimable at once, in its place */
    DC_FATE_PASS_OVER,   /* the same, but not for this run */
    DC_FATE_KEEP,        /* let its lease run out */
    DC_FATE_DELAY,
    DC_FATE_SET_ASIDE,
} dc_fate;

/* What the failure table says of an item. */
typedef enum {
    DC_RECORD_NONE,
    DC_RECORD_DELAYED, /* it has not failed, but asked for a delay or met a conflict */
    DC_RECORD_FAILING,
    DC_RECORD_SUSPECT, /* it was running when a process ended */
    DC_RECORD_RESTING, /* a suspect whose next try is not due */
    DC_RECORD_FOR_CLI, /* a suspect that needs more than a web request has; the loop sees one of those two */
    DC_RECORD_ASIDE,
} dc_record_state;

typedef struct {
    long long id;          /* a hash where the backend's ids are not numbers */
    char key[DC_KEY_SIZE]; /* the id as text, for the failure table */
    /* Tells it from an earlier or later item with the same id. */
    char fingerprint[DC_KEY_SIZE];
    const char *data; /* native: the serialized payload, terminated; valid until the next claim */
    size_t size;
    long long created; /* native */
    void *handle;      /* portable: the backend's own item */
    dc_record_state record;
    dc_fate fate;
    long long delay;      /* seconds */
    bool asked_for_delay; /* and its record does not say so yet */
    bool sent;            /* its delete is on its way */
    bool settled;         /* the source has carried out the fate */
} dc_item;

typedef struct {
    dc_item *items; /* room for the limit of the claim, in queue order */
    size_t count;
} dc_batch;

/* Whether the item's worker has started, and it has no fate for a source to carry out. */
static inline bool dc_item_is_started(const dc_item *item)
{
    return item->fate == DC_FATE_RUNNING || item->fate == DC_FATE_UNCOMMITTED;
}

/* Whether the item has a fate that the source is yet to carry out. */
static inline bool dc_item_is_due(const dc_item *item)
{
    return !item->settled && item->fate != DC_FATE_PENDING && !dc_item_is_started(item);
}

typedef struct dc_source dc_source;
struct dc_source {
    /* Set by the store: claims take the newest items, as far as the source can reach them. */
    bool newest_first;
    /* Set by the source: it has lost items to another consumer in this turn. */
    bool contested;

    /* Leases up to limit items, leaving out ids with a negative mark. None means that none is left. */
    dc_status (*claim)(dc_source *source, dc_batch *batch, size_t limit, const dc_id_map *marks);
    /* Readies an item for its worker. *gone when it no longer exists, or another process has it. */
    dc_status (*load)(dc_source *source, dc_item *item, bool *gone);
    /* Carries out every fate that is due, and marks those items settled. */
    dc_status (*settle)(dc_source *source, dc_batch *batch);
    /* Deletes the started items in the open transaction of the workers' connection. Clears *holds if one is
     * no longer this process's. */
    dc_status (*delete_within)(dc_source *source, dc_db *workers, const dc_batch *batch, bool *holds);
    /* Gives back what the source still holds. The next claim starts from the head of the queue. */
    dc_status (*reset)(dc_source *source);

    /* Only a native source: as settle(), but it may return before deletes are answered. The next call sees to
     * them. */
    dc_status (*settle_soon)(dc_source *source, dc_batch *batch);
    /* Only a portable one: keeps others off a loaded item until the workers' transaction ends. */
    dc_status (*pin)(dc_source *source, dc_item *item, bool *gone);
};

#endif
