#include "tally.h"

#include <stdlib.h>
#include <string.h>

/* The index of the first entry whose id is not less. */
static size_t position(const dc_tally *tally, long long id)
{
    size_t low = 0;
    size_t high = tally->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tally->entries[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

long long dc_tally_get(const dc_tally *tally, long long id)
{
    size_t at = position(tally, id);
    return at < tally->count && tally->entries[at].id == id ? tally->entries[at].value : 0;
}

void dc_tally_set(dc_tally *tally, long long id, long long value)
{
    size_t at = position(tally, id);
    bool present = at < tally->count && tally->entries[at].id == id;
    if (present && value != 0) {
        tally->entries[at].value = value;
    } else if (present) {
        tally->count--;
        memmove(&tally->entries[at], &tally->entries[at + 1], (tally->count - at) * sizeof *tally->entries);
    } else if (value != 0) {
        if (tally->count == tally->capacity) {
            tally->capacity = 2 * tally->capacity + 16;
            tally->entries = dc_resize(tally->entries, tally->capacity, sizeof *tally->entries);
        }
        memmove(&tally->entries[at + 1], &tally->entries[at], (tally->count - at) * sizeof *tally->entries);
        tally->entries[at] = (struct dc_tally_entry){id, value};
        tally->count++;
    }
}

void dc_tally_erase_value(dc_tally *tally, long long value)
{
    size_t kept = 0;
    for (size_t i = 0; i < tally->count; i++) {
        if (tally->entries[i].value != value) {
            tally->entries[kept++] = tally->entries[i];
        }
    }
    tally->count = kept;
}

void dc_tally_free(dc_tally *tally)
{
    free(tally->entries);
    *tally = (dc_tally){0};
}
