#ifndef PHP_DRUCRON_H
#define PHP_DRUCRON_H

extern zend_module_entry drucron_module_entry;
#define phpext_drucron_ptr &drucron_module_entry

#define PHP_DRUCRON_VERSION "4.0.0"

#if PHP_VERSION_ID < 80200
#error "drucron needs PHP 8.2 or later"
#endif

ZEND_BEGIN_MODULE_GLOBALS(drucron)
/* The one run that this request is inside of, or NULL. */
struct dc_php_run *run;
struct dc_parent_watch *parent_watch;
/* In a job process: the memory that it shares with its supervisor. */
struct dc_sheet *sheet;
ZEND_END_MODULE_GLOBALS(drucron)

ZEND_EXTERN_MODULE_GLOBALS(drucron)
#define DRUCRON_G(name) ZEND_MODULE_GLOBALS_ACCESSOR(drucron, name)

#if defined(ZTS) && defined(COMPILE_DL_DRUCRON)
ZEND_TSRMLS_CACHE_EXTERN()
#endif

#endif
