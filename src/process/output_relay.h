/* Stands between a supervisor, with its job processes, and whoever reads their output. When that reader
 * stalls or goes away, output is lost, and no write blocks for long or fails. */
#ifndef DRUCRON_OUTPUT_RELAY_H
#define DRUCRON_OUTPUT_RELAY_H

#include "src/base.h"

typedef struct dc_stream_relay dc_stream_relay;

typedef struct {
    dc_stream_relay *streams[2]; /* NULL where none is needed, or the system refuses one */
} dc_output_relay;

dc_output_relay dc_output_relay_start(void);
/* Puts the streams back. With for_good, one whose reader is stalled goes on losing what it gets. A forked
 * child goes on writing to its parent's relay. */
void dc_output_relay_stop(dc_output_relay *relay, bool for_good);
/* The descriptor through which it writes one of its two streams, or -1. */
int dc_output_relay_reader(const dc_output_relay *relay, size_t stream);

#endif
