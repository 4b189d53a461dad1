#include "src/id_map.h"

#include <stdlib.h>
#include <string.h>

/* The index of the first entry whose id is not less. */
static size_t position(const dc_id_map *map, long long id)
{
    size_t low = 0;
    size_t high = map->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (map->entries[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

long long dc_id_map_get(const dc_id_map *map, long long id)
{
    size_t at = position(map, id);
    return at < map->count && map->entries[at].id == id ? map->entries[at].value : 0;
}

void dc_id_map_set(dc_id_map *map, long long id, long long value)
{
    size_t at = position(map, id);
    bool present = at < map->count && map->entries[at].id == id;
    if (present && value != 0) {
        map->entries[at].value = value;
    } else if (present) {
        map->count--;
        memmove(&map->entries[at], &map->entries[at + 1], (map->count - at) * sizeof *map->entries);
    } else if (value != 0) {
        if (map->count == map->capacity) {
            map->capacity = 2 * map->capacity + 16;
            map->entries = dc_resize(map->entries, map->capacity, sizeof *map->entries);
        }
        memmove(&map->entries[at + 1], &map->entries[at], (map->count - at) * sizeof *map->entries);
        map->entries[at] = (struct dc_id_map_entry){id, value};
        map->count++;
    }
}

long long dc_id_map_count_value(const dc_id_map *map, long long value)
{
    long long count = 0;
    for (size_t i = 0; i < map->count; i++) {
        count += map->entries[i].value == value;
    }
    return count;
}

void dc_id_map_erase_value(dc_id_map *map, long long value)
{
    size_t kept = 0;
    for (size_t i = 0; i < map->count; i++) {
        if (map->entries[i].value != value) {
            map->entries[kept++] = map->entries[i];
        }
    }
    map->count = kept;
}

void dc_id_map_free(dc_id_map *map)
{
    free(map->entries);
    *map = (dc_id_map){0};
}
