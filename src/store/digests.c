#include "src/store/digests.h"

#include <stdlib.h>

static dc_row *row_at(const dc_digests *digests, uint32_t place)
{
    return place == 0 ? NULL : &digests->rows[place - 1];
}

/* The bucket that the digest has, or would get. */
static uint32_t *bucket_of(const dc_digests *digests, uint64_t digest)
{
    size_t mask = 2 * digests->capacity - 1;
    size_t at = (size_t)digest & mask;
    while (digests->newest[at] != 0 && row_at(digests, digests->newest[at])->digest != digest) {
        at = (at + 1) & mask;
    }
    return &digests->newest[at];
}

static void grow(dc_digests *digests)
{
    digests->capacity = DC_MAX(2 * digests->capacity, 64);
    digests->rows = dc_resize(digests->rows, digests->capacity, sizeof(dc_row));
    free(digests->newest);
    digests->newest = dc_alloc(2 * digests->capacity, sizeof(uint32_t));
    for (size_t i = 0; i < digests->count; i++) {
        *bucket_of(digests, digests->rows[i].digest) = (uint32_t)i + 1;
    }
}

bool dc_digests_add(dc_digests *digests, long long id, uint64_t digest)
{
    if (digests->count == digests->capacity) {
        grow(digests);
    }
    uint32_t *bucket = bucket_of(digests, digest);
    uint32_t older = *bucket;
    digests->rows[digests->count++] = (dc_row){.id = id, .digest = digest, .older = older};
    *bucket = (uint32_t)digests->count;
    const dc_id_map *rising = &digests->rising;
    bool rises = rising->count == 0 || id > rising->entries[rising->count - 1].id;
    dc_id_map_set(rises ? &digests->rising : &digests->others, id, *bucket);
    return older != 0;
}

dc_row *dc_digests_find(const dc_digests *digests, long long id)
{
    return row_at(digests,
                  (uint32_t)(dc_id_map_get(&digests->rising, id) + dc_id_map_get(&digests->others, id)));
}

dc_row *dc_digests_newest(const dc_digests *digests, uint64_t digest)
{
    return digests->count == 0 ? NULL : row_at(digests, *bucket_of(digests, digest));
}

dc_row *dc_digests_older(const dc_digests *digests, dc_row *row)
{
    while (row->older != 0 && row_at(digests, row->older)->is_gone) {
        row->older = row_at(digests, row->older)->older;
    }
    return row_at(digests, row->older);
}

void dc_digests_free(dc_digests *digests)
{
    free(digests->rows);
    free(digests->newest);
    dc_id_map_free(&digests->rising);
    dc_id_map_free(&digests->others);
    *digests = (dc_digests){0};
}
