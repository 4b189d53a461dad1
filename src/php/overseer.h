/* A Drucron\Overseer as a dc_overseer, with the supervisor of its site. */
#ifndef DRUCRON_PHP_OVERSEER_H
#define DRUCRON_PHP_OVERSEER_H

#include "src/php/php_run.h"

#include "src/process/supervisor.h"

typedef struct {
    dc_overseer overseer;
    dc_supervisor supervisor;
    dc_php_run *run;     /* has the host, and no jobs */
    zend_object *object; /* borrowed. Without one, there can be only notices, which go to standard error. */
    zval connections;    /* that its surveys have given, and that may be on loan */
} dc_php_overseer;

void dc_php_overseer_init(dc_php_overseer *self, dc_php_run *run, zend_object *object,
                          dc_supervisor supervisor);
void dc_php_overseer_free(dc_php_overseer *self);
/* Anything but a constructed Plan ends the run with an error. */
void dc_php_read_plans(dc_php_run *run, HashTable *plans, dc_survey *survey);

#endif
