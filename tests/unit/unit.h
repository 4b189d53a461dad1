/* What every cmocka test includes first. */
#ifndef DRUCRON_TESTS_UNIT_H
#define DRUCRON_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "src/os/os.h"

#define UNUSED __attribute__((unused))
#define TEST(name) static void name(void **state UNUSED)

/* Waits for a condition. The limit is only there to end a test that has failed. */
#define AWAIT(condition)                                                                                     \
    for (dc_time deadline = dc_monotonic() + 30 * DC_SECOND; !(condition); dc_sleep(DC_MS)) {                \
        assert_true(dc_monotonic() < deadline);                                                              \
    }

/* A number below the bound, the same on every system for the same seed. */
static inline unsigned draw(uint64_t *seed, unsigned bound)
{
    *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (unsigned)(*seed >> 33) % bound;
}

#endif
