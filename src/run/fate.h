/* What becomes of each item in the claim loop, and of its record. */
#ifndef DRUCRON_FATE_H
#define DRUCRON_FATE_H

#include "src/run/queue.h"

/* Gives an item that must not run now its fate. False for one that may run. */
bool dc_fate_withhold(dc_drain *drain, dc_item *item);
/* When no item is left but those that were passed over: whether some of them have their turn now. */
bool dc_fate_reconsider(dc_drain *drain);
/* Gives a delivered item its fate, and counts it. DC_ENDING if its process is going down. */
dc_status dc_fate_decide(dc_drain *drain, dc_item *item, dc_verdict *verdict);
/* Once a source has carried out the fates: forgives the finished items, and counts the delays. */
dc_status dc_fate_record(dc_drain *drain, const dc_batch *batch);

#endif
