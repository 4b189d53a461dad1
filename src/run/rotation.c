#include "src/run/rotation.h"

#include <stdlib.h>

/* Well within any server's packet size, and room for half a million neighbouring ids. */
#define LONGEST_LIST 1000000

dc_status dc_rotation_resume(dc_db *db, const char *job, dc_marks *marks, bool *is_stored)
{
    dc_result row;
    dc_status status = dc_db_select(db, &row, DC_BIND(job),
                                    "SELECT items, head_start FROM {drucron_rotation} WHERE job = ?");
    *is_stored = dc_result_rows(&row) > 0;
    marks->head_start = dc_result_number(&row, 0, 1);
    unsigned long long id = 0;
    char *end = NULL;
    for (const char *text = dc_result_text(&row, 0, 0); text != NULL && *text != '\0';
         text = end + (*end != '\0')) {
        id += strtoull(text, &end, 10);
        if (dc_id_map_get(&marks->of_item, (long long)id) == 0) {
            dc_id_map_set(&marks->of_item, (long long)id, DC_MARK_HAD_TURN);
        }
    }
    dc_result_free(&row);
    return status == DC_NO_TABLE ? DC_OK : status;
}

/* Each id as its distance from the one before. */
static void list_requeuers(const dc_id_map *marks, dc_sql *list)
{
    unsigned long long last = 0;
    for (size_t i = 0; i < marks->count && list->length < LONGEST_LIST; i++) {
        long long mark = marks->entries[i].value;
        if (mark != DC_MARK_SUSPECT && mark != DC_MARK_NOT_NOW) {
            dc_sql_add(list, "%llu,", (unsigned long long)marks->entries[i].id - last);
            last = (unsigned long long)marks->entries[i].id;
        }
    }
}

dc_status dc_rotation_keep(dc_db *db, const char *job, const dc_marks *marks, bool is_stored)
{
    dc_sql list = {0};
    if (marks->head_start > 0) {
        list_requeuers(&marks->of_item, &list);
    }
    dc_status status =
        is_stored ? dc_db_execute(db, NULL, DC_BIND(job), "DELETE FROM {drucron_rotation} WHERE job = ?")
                  : DC_OK;
    if (status == DC_OK && list.length > 0) {
        status = dc_db_execute(db, NULL, DC_BIND(job, list.text),
                               "INSERT INTO {drucron_rotation} (job, items, head_start) VALUES (?, ?, %lld)",
                               marks->head_start);
    }
    dc_sql_free(&list);
    /* A process that works the queue beside this one may have been quicker. */
    return status == DC_DUPLICATE || status == DC_NO_TABLE ? DC_OK : status;
}
