#include "src/os/os.h"

#include <stdio.h>
#include <stdlib.h>

static void fill_at_random(void *bytes, size_t size)
{
    if (!dc_random(bytes, size)) {
        (void)fputs("drucron: the system has no source of random bytes\n", stderr);
        abort();
    }
}

long long dc_random_below(long long bound)
{
    unsigned long long chance = 0;
    fill_at_random(&chance, sizeof chance);
    return (long long)(chance % (unsigned long long)bound);
}

void dc_new_id(char id[DC_ID_SIZE])
{
    unsigned char bytes[DC_ID_SIZE / 2];
    fill_at_random(bytes, sizeof bytes);
    for (size_t i = 0; i < sizeof bytes; i++) {
        (void)snprintf(id + 2 * i, 3, "%02x", bytes[i]);
    }
}
