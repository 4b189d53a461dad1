/* A number for each of a few item ids. Absent ids count as 0. */
#ifndef DRUCRON_TALLY_H
#define DRUCRON_TALLY_H

#include "base.h"

typedef struct {
    struct dc_tally_entry {
        long long id;
        long long value;
    } * entries; /* sorted by id; ids mostly arrive in that order */
    size_t count;
    size_t capacity;
} dc_tally;

long long dc_tally_get(const dc_tally *tally, long long id);
void dc_tally_set(dc_tally *tally, long long id, long long value);
/* Forgets every id that has this value. */
void dc_tally_erase_value(dc_tally *tally, long long value);
void dc_tally_free(dc_tally *tally);

#endif
