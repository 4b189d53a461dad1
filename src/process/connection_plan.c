#include "src/process/connection_plan.h"

#include "src/os/os.h"

#include <limits.h>

#define NOTE_LIFETIME (5 * DC_SECOND)

dc_connections dc_connections_of(dc_host *host, const dc_db *db)
{
    long long limit = host->connections(host, false);
    return (dc_connections){limit, limit > 0 ? host->connections(host, true) : 0, db->kind == DC_DB_MYSQL};
}

void dc_connection_plan_note(dc_connection_plan *plan, dc_connections seen, long long started,
                             long long booted)
{
    /* The application's and the extension's are held. A job process opens a third for a beat or a claim. */
    long long held = seen.has_own_connection ? 2 : 1;
    long long each = seen.has_own_connection ? 3 : 1;
    /* One that boots may or may not be connected, so a recent figure stands if it can be true. */
    dc_time now = dc_monotonic();
    bool is_recent = plan->noted_at != 0 && now < plan->noted_at + NOTE_LIFETIME;
    long long most = seen.used - held * (booted + 1);
    long long least = DC_MAX(seen.used - held * (started + 1), 0);
    long long others = DC_MAX(is_recent ? DC_MIN(plan->others, most) : most, least);
    /* The supervisor and its survey hold theirs too. */
    long long workers =
        seen.limit <= 0 ? LLONG_MAX : DC_MAX((seen.limit * 2 / 3 - others - 2 * held) / each, 1);
    /* Sites may be on several servers, and the tightest decides. */
    if (!is_recent || seen.limit == plan->limit || workers < plan->workers) {
        *plan = (dc_connection_plan){seen.limit, others, workers, now};
    }
}

long long dc_connection_plan_workers(const dc_connection_plan *plan, long long booted)
{
    /* Another supervisor may be starting processes that cannot be counted yet. It is left half of the room.
     */
    return plan->workers - DC_MAX(plan->workers - booted, 0) / 2;
}
