#include "src/php/classes.h"

ZEND_DECLARE_MODULE_GLOBALS(drucron)

dc_php_classes dc_ce;
