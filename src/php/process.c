/* Drucron\Process. */
#include "src/php/php_run.h"
#include "src/php/values.h"

#include "src/liveness/rescue.h"
#include "src/process/parent_watch.h"

ZEND_METHOD(Drucron_Process, isAlive)
{
    const char *owner = NULL;
    size_t length = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "p", &owner, &length) != SUCCESS) {
        RETURN_THROWS();
    }
    dc_flight flight;
    dc_shared_state state = dc_recorder_read(owner, NULL, &flight);
    if (state != DC_SHARED_ABSENT) {
        RETURN_BOOL(state == DC_SHARED_HELD);
    }
}

ZEND_METHOD(Drucron_Process, sight)
{
    const char *owner = NULL;
    const char *site = NULL;
    size_t length = 0;
    double silence = 0;
    double patience = 0;
    bool heartbeat = true;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "pp|ddb", &owner, &length, &site, &length, &silence, &patience,
                              &heartbeat) != SUCCESS) {
        RETURN_THROWS();
    }
    dc_flight flight;
    dc_shared_state state = dc_recorder_read(owner, site, &flight);
    if (state == DC_SHARED_ABSENT) {
        RETURN_NULL();
    }
    object_init_ex(return_value, dc_ce.sighting);
    dc_condition condition =
        dc_rescue_judge(&(dc_pulse){dc_php_time(silence), dc_php_time(patience), heartbeat}, state, &flight);
    dc_php_set_flag(Z_OBJ_P(return_value), "exists", condition != DC_GONE);
    dc_php_set_flag(Z_OBJ_P(return_value), "frozen", condition == DC_FROZEN);
    dc_php_set_time(Z_OBJ_P(return_value), "asleepFor", dc_monotonic() - flight.awake_at);
    dc_php_set_text(Z_OBJ_P(return_value), "stack", flight.stack[0] == '\0' ? NULL : flight.stack);
    dc_php_set_number(Z_OBJ_P(return_value), "memory", flight.memory);
}

ZEND_METHOD(Drucron_Process, followParent)
{
    zend_long parent = 0;
    double grace = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "ld", &parent, &grace) != SUCCESS ||
        !dc_php_check_seconds(2, grace)) {
        RETURN_THROWS();
    }
    if (DRUCRON_G(run) != NULL) {
        zend_throw_error(NULL, "followParent() cannot be called during a run");
        RETURN_THROWS();
    }
    if (DRUCRON_G(parent_watch) != NULL) {
        dc_parent_watch_stop(DRUCRON_G(parent_watch));
    }
    DRUCRON_G(parent_watch) = dc_parent_watch_start(parent, dc_php_time(grace));
    if (DRUCRON_G(parent_watch) == NULL) {
        zend_throw_error(NULL, "The system refused to start a thread");
    }
}

/* NULL unless a hook or a worker is running in this very process. */
static dc_session *session_in_call(void)
{
    dc_php_run *run = DRUCRON_G(run);
    bool in_call = run != NULL && run->guard.pid == dc_pid() && run->run.worker.session.call.job != NULL;
    return in_call ? &run->run.worker.session : NULL;
}

ZEND_METHOD(Drucron_Process, shouldStop)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_BOOL(session_in_call() != NULL ? dc_call_should_stop(session_in_call()) : dc_stop_signalled());
}

ZEND_METHOD(Drucron_Process, catchSignals)
{
    static volatile int mark;
    bool catches = false;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "b", &catches) == SUCCESS && DRUCRON_G(run) == NULL &&
        dc_php_is_command_line()) {
        dc_signals_restore();
        if (catches) {
            dc_signals_catch(&mark, DC_SECOND_SIGNAL_ENDS);
        }
    }
}

ZEND_METHOD(Drucron_Process, endPrograms)
{
    ZEND_PARSE_PARAMETERS_NONE();
    if (session_in_call() != NULL) {
        dc_call_end_programs(session_in_call());
    }
}

ZEND_METHOD(Drucron_Process, end)
{
    zend_long status = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "l", &status) == SUCCESS) {
        dc_exit_now((int)status);
    }
}
