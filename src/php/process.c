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
    dc_shared_state state = dc_recorder_read(owner, &flight);
    if (state != DC_SHARED_ABSENT) {
        RETURN_BOOL(state == DC_SHARED_HELD);
    }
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
