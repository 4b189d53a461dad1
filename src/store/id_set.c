#include "src/store/id_set.h"

/* Shorter stretches do not pay for the second statement. */
#define LEAST_RANGE 16

static void end_stretch(dc_id_set *set)
{
    long long id = set->stretch_first;
    long long end = id + set->stretch_length;
    if (set->stretch_length >= LEAST_RANGE) {
        dc_sql_add(&set->ranges, "%sitem_id BETWEEN %lld AND %lld", set->ranges.length > 0 ? " OR " : "", id,
                   end - 2);
        id = end - 1;
    }
    for (; id < end; id++) {
        dc_sql_add(&set->list, "%s%lld", set->list.length > 0 ? "," : "", id);
    }
    set->stretch_length = 0;
}

void dc_id_set_add(dc_id_set *set, long long id)
{
    if (id != set->stretch_first + set->stretch_length) {
        end_stretch(set);
        set->stretch_first = id;
    }
    set->stretch_length++;
    set->count++;
}

bool dc_id_set_is_split(dc_id_set *set)
{
    end_stretch(set);
    return set->ranges.length > 0;
}

void dc_id_set_write(dc_id_set *set, dc_sql *sql, const char *before, const char *after)
{
    end_stretch(set);
    if (set->ranges.length > 0) {
        dc_sql_add(sql, "%s (%s) %s; ", before, set->ranges.text, after);
    }
    if (set->list.length > 0) {
        dc_sql_add(sql, "%s (item_id IN (%s)) %s; ", before, set->list.text, after);
    }
}

void dc_id_set_free(dc_id_set *set)
{
    dc_sql_free(&set->ranges);
    dc_sql_free(&set->list);
    *set = (dc_id_set){0};
}
