/* The supervisor that stays, for one site or for many. It gives the workers to the sites that have had them
 * least, and each site's scheduler chooses within that. */
#ifndef DRUCRON_SITES_H
#define DRUCRON_SITES_H

#include "src/process/site.h"

typedef struct dc_sites dc_sites;
struct dc_sites {
    /* Set by the caller. */
    dc_pool *pool;
    dc_overseer *overseer; /* for notices about all sites */
    const dc_host *host;
    /* Adds the sites, and marks those that are removed. Called at once, and then twice a minute. */
    void (*list)(dc_sites *self);
    /* Takes back what dc_sites_add() was given. */
    void (*release)(dc_supervisor *supervisor);

    dc_site **sites;
    size_t count;
    int ear;
};

void dc_sites_add(dc_sites *self, dc_supervisor *supervisor);
/* Until a signal comes, or the host ends. DC_BACKEND_ERROR if the job processes of a site that is not one of
 * many have long failed to start. */
dc_status dc_sites_work(dc_sites *self);

#endif
