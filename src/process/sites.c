#include "src/process/sites.h"

#include <stdlib.h>

#define LIST_INTERVAL (30 * DC_SECOND)
/* For how long a site pays for the time that it has had. */
#define LONGEST_DEBT (10 * DC_SECOND)
/* A site that has had no process for this long goes first when work arrives, ahead of others' rounds. */
#define RESTED (200 * DC_MS)
/* A look that fails after this long has met a server that is silent. */
#define SILENCE DC_SECOND

void dc_sites_add(dc_sites *self, dc_supervisor *supervisor)
{
    self->sites = dc_resize((void *)self->sites, self->count + 1, sizeof(dc_site *));
    dc_site *site = self->sites[self->count++] = dc_alloc(1, sizeof *site);
    dc_site_open(site, supervisor, self->ear);
    dc_wake_make_room(self->count);
}

static void drop(dc_sites *self, size_t index)
{
    dc_site *site = self->sites[index];
    self->sites[index] = self->sites[--self->count];
    dc_site_close(site);
    self->release(site->supervisor);
    free(site);
}

static bool share_a_server(const dc_site *one, const dc_site *other)
{
    return one->db->kind == DC_DB_MYSQL && other->db->kind == DC_DB_MYSQL &&
           dc_mysql_is_same_server(one->db, other->db);
}

static void tend(dc_sites *self, dc_site *site)
{
    dc_time now = dc_monotonic();
    if (site->children > 0) {
        dc_time had = (now - site->tended_at) * (dc_time)site->children;
        site->had_until = DC_MIN(DC_MAX(site->had_until, site->tended_at) + had, now + LONGEST_DEBT);
    }
    site->tended_at = now;
    site->supervisor->is_stirred = site->wake.has_news = false;
    bool was_cut_off = site->cut_off;
    dc_site_tend(site);
    /* Or each of its sites would hold all others up for as long. */
    bool is_silent =
        site->supervisor->is_one_of_many && site->cut_off && !was_cut_off && dc_monotonic() - now > SILENCE;
    for (size_t i = 0; i < self->count && is_silent; i++) {
        if (share_a_server(site, self->sites[i])) {
            dc_site_cut_off(self->sites[i]);
        }
    }
}

typedef struct {
    dc_site *site;
    dc_time place;
} claim;

static int by_place(const void *one, const void *other)
{
    dc_time lead = ((const claim *)one)->place - ((const claim *)other)->place;
    return (lead > 0) - (lead < 0);
}

/* The sites that may have something to start, in the order in which they get the workers. */
static size_t gather_claims(const dc_sites *self, claim *claims, dc_time now)
{
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) {
        dc_site *site = self->sites[i];
        if (site->serve_at <= now && !site->is_removed) {
            bool goes_first = site->is_woken && site->had_until < now - RESTED;
            claims[count++] = (claim){site, site->had_until - (goes_first ? now + 1 : 0)};
        }
    }
    qsort(claims, count, sizeof *claims, by_place);
    return count;
}

static void serve(const dc_sites *self)
{
    /* The surveys of sites without a database may all hang, so they go one at a time. */
    bool is_probing = false;
    for (size_t i = 0; i < self->count; i++) {
        is_probing |= self->sites[i]->cut_off && self->sites[i]->children > 0;
    }
    claim *claims = dc_alloc(self->count + 1, sizeof *claims);
    size_t count = gather_claims(self, claims, dc_monotonic());
    bool has_room = true;
    for (size_t i = 0; i < count; i++) {
        dc_site *site = claims[i].site;
        dc_supervisor *supervisor = site->supervisor;
        /* One that has a process may have a turn for that. One that rests after failures starts nothing. */
        bool needs_room =
            supervisor->is_one_of_many && site->children == 0 && dc_monotonic() >= supervisor->start_at;
        if (needs_room &&
            ((site->cut_off && is_probing) || !(has_room = has_room && dc_supervisor_room(supervisor) > 0))) {
            continue;
        }
        site->tended_at = site->children == 0 ? dc_monotonic() : site->tended_at;
        dc_site_serve(site);
        is_probing |= site->cut_off && site->children > 0;
    }
    free(claims);
}

static bool gives_up(const dc_sites *self)
{
    const dc_supervisor *only = self->count == 1 ? self->sites[0]->supervisor : NULL;
    return only != NULL && !only->is_one_of_many && dc_supervisor_gives_up(only);
}

/* Returns when there is more to do, unless a process or a datagram says so sooner. */
static dc_time attend(dc_sites *self)
{
    dc_wake_poll(self->ear);
    dc_time now = dc_monotonic();
    for (size_t i = self->count; i-- > 0;) {
        dc_site *site = self->sites[i];
        if (site->supervisor->is_stirred || site->wake.has_news || now >= site->glance_at) {
            tend(self, site);
        }
        if (site->is_removed && site->children == 0) {
            drop(self, i);
        } else if (site->is_removed) {
            dc_supervisor_dismiss_waiting(site->supervisor);
        }
    }
    serve(self);
    dc_time next = DC_FOREVER;
    for (size_t i = 0; i < self->count; i++) {
        const dc_site *site = self->sites[i];
        /* One that is still due waits for a process to end. */
        bool waits = site->serve_at <= now && self->pool->count > 0;
        next = DC_MIN(next, DC_MIN(site->glance_at, waits ? DC_FOREVER : site->serve_at));
    }
    return next;
}

dc_status dc_sites_work(dc_sites *self)
{
    volatile int stopping = 0;
    dc_signals_catch(&stopping, DC_SECOND_SIGNAL_COUNTS);
    self->pool->wake_descriptor = self->ear = dc_wake_new_ear();
    dc_time list_at = 0;
    while (!dc_stop_signalled() && !self->host->ending && !gives_up(self)) {
        if (dc_monotonic() >= list_at) {
            self->list(self);
            list_at = dc_monotonic() + LIST_INTERVAL;
        }
        dc_time next = attend(self);
        dc_supervisor_listen(self->pool, DC_MIN(next, list_at) - dc_monotonic());
    }
    self->pool->wake_descriptor = 0;
    dc_wake_free_ear(self->ear);
    for (size_t i = 0; i < self->count; i++) {
        dc_wake_close(&self->sites[i]->wake);
    }
    dc_status status = gives_up(self) ? DC_BACKEND_ERROR : DC_OK;
    if (dc_stop_signalled()) {
        self->overseer->notice(
            self->overseer,
            "Stopping after the hooks and items in hand. A second signal stops them at once.");
    }
    dc_supervisor_wind_up(self->pool, true);
    dc_signals_restore();
    while (self->count > 0) {
        drop(self, self->count - 1);
    }
    free((void *)self->sites);
    return status;
}
