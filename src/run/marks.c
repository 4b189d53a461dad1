#include "src/run/marks.h"

/* A requeue that took less than this, and wrote nothing, has done no work, and to repeat it would be to spin.
 */
#define LEAST_STEP DC_MS

bool dc_marks_requeue(dc_marks *marks, long long item, dc_time took, bool wrote, long long most_tries)
{
    long long tries = dc_id_map_get(&marks->of_item, item) + 1;
    long long idle = wrote ? -most_tries : dc_id_map_get(&marks->idle_requeues, item) + (took < LEAST_STEP);
    bool passed_over = tries >= most_tries;
    /* One write settles it. Time goes by majority, since a busy machine can hold up any one delivery. */
    long long verdict = 2 * idle >= tries ? DC_MARK_IDLE : DC_MARK_BEHIND;
    dc_id_map_set(&marks->of_item, item, passed_over ? verdict : tries);
    dc_id_map_set(&marks->idle_requeues, item, passed_over ? 0 : idle);
    return passed_over;
}

void dc_marks_forget(dc_marks *marks, long long item)
{
    dc_id_map_set(&marks->of_item, item, 0);
    dc_id_map_set(&marks->idle_requeues, item, 0);
}

void dc_marks_free(dc_marks *marks)
{
    dc_id_map_free(&marks->of_item);
    dc_id_map_free(&marks->idle_requeues);
}
