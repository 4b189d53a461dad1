#include "src/process/stand_in.h"

#include <stdlib.h>

struct dc_stand_in {
    dc_owner owner;
    dc_recorder recorder;
    dc_db *db; /* on loan, as an outage must not hold up the supervisor */
};

dc_stand_in *dc_stand_in_open(const dc_session *supervisor, const dc_sheet *sheet)
{
    dc_stand_in *self = dc_alloc(1, sizeof *self);
    self->db = dc_mysql_borrow(supervisor->db);
    self->owner = (dc_owner){.settings = &supervisor->settings, .mode = DC_LOCK_NONE};
    dc_recorder_new_owner(self->owner.id);
    dc_recorder_open(&self->recorder, self->owner.id, supervisor->settings.site);
    self->recorder.flight->job_started_at = sheet->left_at;
    self->recorder.flight->time_limit = sheet->progress.time_limit;
    /* Only operators miss the row if this fails. */
    if (dc_owner_register(&self->owner, self->db) == DC_OK) {
        long long age = (dc_monotonic() - sheet->left_at) / DC_MS;
        (void)dc_db_execute(self->db, NULL, DC_BIND(sheet->job, self->owner.id),
                            "UPDATE {drucron_owner} SET job = ?, pid = %lld, job_since = {now} - %lld, "
                            "since = {now} - %lld WHERE " DC_OWN_ROW,
                            (long long)sheet->pid, age, age);
    }
    return self;
}

void dc_stand_in_close(dc_stand_in *self, bool overdue)
{
    if (overdue) {
        dc_recorder_enter(&self->recorder, "", "");
        self->recorder.flight->over_limit = 1;
        self->recorder.flight->awake_at = dc_monotonic();
    }
    bool removed = !overdue && dc_owner_unregister(&self->owner, self->db) == DC_OK;
    dc_recorder_close(&self->recorder);
    if (removed) {
        dc_recorder_remove(self->owner.id, self->owner.settings->site);
    }
    dc_mysql_free(self->db);
    free(self);
}
