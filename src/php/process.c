/* Drucron\Process. */
#include "values.h"

#include "../recorder.h"
#include "../tether.h"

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
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "pp", &owner, &length, &site, &length) != SUCCESS) {
        RETURN_THROWS();
    }
    dc_flight flight;
    dc_shared_state state = dc_recorder_read(owner, site, &flight);
    if (state == DC_SHARED_ABSENT) {
        RETURN_NULL();
    }
    zval exists;
    ZVAL_BOOL(&exists, state == DC_SHARED_HELD);
    object_init_ex(return_value, dc_ce.sighting);
    dc_php_set(Z_OBJ_P(return_value), "exists", &exists);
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
    if (DRUCRON_G(tether) != NULL) {
        dc_tether_stop(DRUCRON_G(tether));
    }
    DRUCRON_G(tether) = dc_tether_start(parent, dc_php_time(grace));
    if (DRUCRON_G(tether) == NULL) {
        zend_throw_error(NULL, "The system refused to start a thread");
    }
}
