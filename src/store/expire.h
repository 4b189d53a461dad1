/* What the column `expire` of core's queue table means, and how a row is told from others with its id.
 *
 *   under 0     held by the hook that queued it: -(end of the hold * HOLD_STEP + a hash of the hook)
 *   0           ready
 *   under now   ready, once somebody sets it to 0
 *   from now    a lease, the portable store's lease of a day, or a delay. The owner rows and the failure
 *               records tell which
 *   ASIDE       set aside
 *
 * Core's garbage collection frees whatever is under now, and so every held item. tools/expire-values writes
 * the DC_EXPIRE_ values for the module, which must also know them without the extension. */
#ifndef DRUCRON_EXPIRE_H
#define DRUCRON_EXPIRE_H

/* A set-aside item's value: the last second of the year 9999. */
#define DC_EXPIRE_ASIDE 253402300799LL
/* The same where the value may have only 32 bits. */
#define DC_EXPIRE_ASIDE_32_BIT 2147480000LL
/* The seconds by which an item that a delay has set aside can miss that value. */
#define DC_EXPIRE_ASIDE_SLACK 60LL
/* How many hashes of hooks a held item's value has room for. */
#define DC_EXPIRE_HOLD_STEP 1000000LL
/* On MySQL, the checksum in a row's fingerprint. */
#define DC_EXPIRE_CHECKSUM "COALESCE(CRC32(data), 0)"

#define DC_FINGERPRINT "CONCAT(created, ':', " DC_EXPIRE_CHECKSUM ")"

/* SQL that follows a value: it is ready, or its hold, lease or delay is over. Takes DC_DUE_BY(a Unix time).
 */
#define DC_IS_DUE " BETWEEN %lld AND %lld"
#define DC_DUE_BY(now) 1 - DC_EXPIRE_HOLD_STEP *(now), ((now)-1)

typedef enum { DC_ROW_READY, DC_ROW_WAITS, DC_ROW_ASIDE } dc_row_state;

static inline dc_row_state dc_expire_read(long long expire)
{
    return expire == 0                                         ? DC_ROW_READY
           : expire >= DC_EXPIRE_ASIDE - DC_EXPIRE_ASIDE_SLACK ? DC_ROW_ASIDE
                                                               : DC_ROW_WAITS;
}

#endif
