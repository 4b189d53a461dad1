/* A number for each of a few item ids. Absent ids count as 0. */
#ifndef DRUCRON_ID_MAP_H
#define DRUCRON_ID_MAP_H

#include "src/base.h"

typedef struct {
    struct dc_id_map_entry {
        long long id;
        long long value;
    } * entries; /* sorted by id; ids mostly arrive in that order */
    size_t count;
    size_t capacity;
} dc_id_map;

long long dc_id_map_get(const dc_id_map *map, long long id);
void dc_id_map_set(dc_id_map *map, long long id, long long value);
long long dc_id_map_count_value(const dc_id_map *map, long long value);
/* Forgets every id that has this value. */
void dc_id_map_erase_value(dc_id_map *map, long long value);
void dc_id_map_free(dc_id_map *map);

#endif
