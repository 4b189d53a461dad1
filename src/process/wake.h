/* Hears the datagrams with which programs on this machine say that a job has work. Each holds the job's id,
 * or nothing for any queue in the table.
 *
 * A site's supervisors take the abstract sockets "drucron-NAME-0", "-1" and so on. Senders know only the
 * first, and each supervisor passes on to the next. Anybody may send, so a datagram is only a hint. */
#ifndef DRUCRON_WAKE_H
#define DRUCRON_WAKE_H

#include "src/base.h"

typedef struct {
    const char *name;  /* set by the caller; "" to hear nothing */
    int ear;           /* set by the caller, from dc_wake_new_ear() */
    bool has_news;     /* set by dc_wake_poll() */
    int descriptor;    /* 0 while it has no socket */
    int number;        /* of that socket */
    dc_time credit_at; /* see dc_wake_spend() */
} dc_wake;

/* A descriptor that can be read while any socket of its dc_wakes can; 0 for none. */
int dc_wake_new_ear(void);
void dc_wake_free_ear(int ear);
/* Marks those that have datagrams, and never waits. */
void dc_wake_poll(int ear);
/* Raises the limit on descriptors for so many sockets, as far as it can be. */
void dc_wake_make_room(size_t sockets);

/* Takes the lowest socket that is free, if that is lower than its own. */
void dc_wake_open(dc_wake *wake);
/* Takes one datagram, and never waits. False if there is none. */
bool dc_wake_hear(const dc_wake *wake, char job[DC_JOB_SIZE]);
/* When to act on a datagram that comes now: at once, unless they keep coming. */
dc_time dc_wake_spend(dc_wake *wake, dc_time now);
void dc_wake_close(dc_wake *wake);

#endif
