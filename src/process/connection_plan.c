#include "src/process/connection_plan.h"

#include <limits.h>

#define LIMIT_LIFETIME (60 * DC_SECOND)
#define COUNT_LIFETIME (250 * DC_MS)

long long dc_connection_plan_fit(long long limit, long long elsewhere, bool has_own_connection)
{
    /* The application's and the extension's are held. A job process opens a third for a beat or a claim. */
    long long held = has_own_connection ? 2 : 1;
    long long each = has_own_connection ? 3 : 1;
    /* The supervisor and its survey hold theirs too. */
    return limit <= 0 ? LLONG_MAX : DC_MAX((limit * 2 / 3 - 2 * held) / each - elsewhere, 1);
}

static bool is_in_pool(const dc_pool *pool, long long pid)
{
    for (size_t i = 0; i < pool->count; i++) {
        if (pool->children[i]->sheet->pid == pid) {
            return true;
        }
    }
    return false;
}

/* After an error the last count stands. The supervisor's other statements report it. */
static void count_processes(dc_connection_plan *plan, dc_db *db, const dc_pool *pool)
{
    char hostname[256];
    dc_hostname(hostname, sizeof hostname);
    dc_result rows;
    if (dc_db_select(db, &rows, NULL, "SELECT host, pid FROM {drucron_owner} WHERE pid > 0") == DC_OK) {
        plan->elsewhere = plan->own = 0;
    }
    for (size_t row = 0; row < dc_result_rows(&rows); row++) {
        bool is_here = dc_result_equals(&rows, row, 0, hostname);
        long long pid = dc_result_number(&rows, row, 1);
        bool is_own = is_here && is_in_pool(pool, pid);
        plan->own += is_own;
        plan->elsewhere += !is_own && !(is_here && pid == dc_pid());
    }
    dc_result_free(&rows);
}

long long dc_connection_plan_workers(dc_connection_plan *plan, const dc_session *session, const dc_pool *pool)
{
    dc_time now = dc_monotonic();
    if (now >= plan->limit_due_at) {
        plan->limit = session->host->connection_limit(session->host);
        plan->limit_due_at = now + LIMIT_LIFETIME;
    }
    if (plan->limit > 0 && now >= plan->count_due_at) {
        /* On a loan, which waits out no outage. */
        dc_db *db = dc_mysql_borrow(session->db);
        count_processes(plan, db, pool);
        dc_mysql_free(db);
        plan->count_due_at = now + COUNT_LIFETIME;
    }
    plan->workers = dc_connection_plan_fit(plan->limit, plan->elsewhere, session->db->kind == DC_DB_MYSQL);
    /* Another machine may be starting processes that cannot be counted yet, so half of the room is left to
     * it.
     */
    return plan->workers - DC_MAX(plan->workers - plan->own, 0) / 2;
}
