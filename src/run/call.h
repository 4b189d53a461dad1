/* One call of a hook or a worker, under the recorder and the watchdog, and the blame for what comes of it. */
#ifndef DRUCRON_CALL_H
#define DRUCRON_CALL_H

#include "src/liveness/session.h"

/* Runs a hook, or with an item the worker. */
dc_status dc_call_job(dc_session *session, dc_job *job, const dc_item *item, bool announce,
                      dc_verdict *verdict);
/* Counts a failure, a death or an unreadable payload against the item, or with NULL the job. */
dc_status dc_call_blame(dc_session *session, dc_job *job, const dc_item *item, const dc_verdict *verdict,
                        dc_record *record);

/* Around host code that works for a job outside its calls, so that a death there makes the job a suspect. */
void dc_call_enter_job_code(dc_session *session);
/* True if the code is ending the process. */
bool dc_call_leave_job_code(dc_session *session, dc_job *job);

/* For the running call's own code. */
bool dc_call_should_stop(dc_session *session);
void dc_call_end_programs(const dc_session *session);

/* For the host, after a poke: what the running call needs now. The first is true once for each occasion. */
bool dc_call_wants_stack(dc_session *session);
bool dc_call_is_over_limit(const dc_session *session);
void dc_call_note_interruption(dc_session *session);
void dc_call_note_stack(dc_session *session, const char *stack, long long memory);

#endif
