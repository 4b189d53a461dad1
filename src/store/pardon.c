#include "src/store/pardon.h"

#include "src/run/failures.h"

#include <stdlib.h>
#include <string.h>

dc_pardon dc_pardon_new(const char *job, const char *const *keys, size_t count)
{
    dc_pardon pardon = {job, dc_alloc(count, DC_KEY_SIZE), count};
    for (size_t i = 0; i < count; i++) {
        memcpy(pardon.keys[i], keys[i], strlen(keys[i]));
    }
    return pardon;
}

dc_status dc_pardon_grant(dc_pardon *pardon, dc_db *db)
{
    const char *keys[DC_HAND_MAX];
    for (size_t i = 0; i < pardon->count; i++) {
        keys[i] = pardon->keys[i];
    }
    dc_status status = pardon->count > 0 ? dc_failures_clear(db, pardon->job, keys, pardon->count) : DC_OK;
    dc_pardon_free(pardon);
    return status;
}

void dc_pardon_free(dc_pardon *pardon)
{
    free((void *)pardon->keys);
    *pardon = (dc_pardon){0};
}
