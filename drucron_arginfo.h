/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 3719ec3d391f440e9a9164270c1220b37512fee2 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Database_select, 0, 1, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, sql, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, values, IS_ARRAY, 0, "[]")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Database_execute, 0, 1, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, sql, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, values, IS_ARRAY, 0, "[]")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Transaction_begin, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Transaction_isOpen, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Transaction_mustCommit arginfo_class_Drucron_Transaction_isOpen

#define arginfo_class_Drucron_Transaction_prepare arginfo_class_Drucron_Transaction_begin

#define arginfo_class_Drucron_Transaction_commit arginfo_class_Drucron_Transaction_begin

#define arginfo_class_Drucron_Transaction_rollBack arginfo_class_Drucron_Transaction_isOpen

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Transaction_ended, 0, 2, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, committed, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, early, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_Tls___construct, 0, 0, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ca, IS_STRING, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, caPath, IS_STRING, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, certificate, IS_STRING, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, key, IS_STRING, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, cipher, IS_STRING, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, verify, _IS_BOOL, 0, "true")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_Connection___construct, 0, 0, 2)
	ZEND_ARG_TYPE_INFO(0, database, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, username, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, password, IS_STRING, 0, "\"\"")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, host, IS_STRING, 0, "\"127.0.0.1\"")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, port, IS_LONG, 0, "3306")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, socket, IS_STRING, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, prefix, IS_STRING, 0, "\"\"")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, initCommands, IS_ARRAY, 0, "[]")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, tls, Drucron\\Tls, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, retryFor, IS_DOUBLE, 0, "30.0")
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Connection_select arginfo_class_Drucron_Database_select

#define arginfo_class_Drucron_Connection_execute arginfo_class_Drucron_Database_execute

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_LockHolder___construct, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_Lock___construct, 0, 0, 1)
	ZEND_ARG_OBJ_INFO(0, database, Drucron\\Database, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Lock_acquire, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, lifetime, IS_DOUBLE, 0, "30.0")
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Lock_extend arginfo_class_Drucron_Lock_acquire

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Lock_release, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Lock_wait, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, timeout, IS_DOUBLE, 0, "30.0")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Drucron_Lock_holder, 0, 1, Drucron\\LockHolder, 1)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_LockService_acquire, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, lifetime, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_LockService_release arginfo_class_Drucron_Transaction_begin

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_Item___construct, 0, 0, 1)
	ZEND_ARG_TYPE_MASK(0, id, MAY_BE_LONG|MAY_BE_STRING, NULL)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, data, IS_MIXED, 0, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, original, IS_OBJECT, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, readable, _IS_BOOL, 0, "true")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, fingerprint, IS_STRING, 0, "\"\"")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, read, Closure, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Drucron_QueueBackend_claim, 0, 1, Drucron\\Item, 1)
	ZEND_ARG_TYPE_INFO(0, lease, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_QueueBackend_delete, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, item, Drucron\\Item, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_QueueBackend_release arginfo_class_Drucron_QueueBackend_delete

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_QueueBackend_delay, 0, 2, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, item, Drucron\\Item, 0)
	ZEND_ARG_TYPE_INFO(0, delay, IS_LONG, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_QueueBackend_setAside arginfo_class_Drucron_QueueBackend_delete

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_RenewableBackend_renew, 0, 2, _IS_BOOL, 0)
	ZEND_ARG_OBJ_INFO(0, item, Drucron\\Item, 0)
	ZEND_ARG_TYPE_INFO(0, lease, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_Hook___construct, 0, 0, 2)
	ZEND_ARG_TYPE_INFO(0, id, IS_STRING, 0)
	ZEND_ARG_OBJ_INFO(0, callback, Closure, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, timeLimit, IS_DOUBLE, 0, "0.0")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_Queue___construct, 0, 0, 2)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
	ZEND_ARG_OBJ_INFO(0, worker, Closure, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, budget, IS_DOUBLE, 0, "15.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, lease, IS_LONG, 0, "15")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, backend, Drucron\\QueueBackend, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, native, _IS_BOOL, 0, "true")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, itemLimit, IS_LONG, 0, "0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, timeLimit, IS_DOUBLE, 0, "0.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, concurrency, IS_LONG, 0, "1")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, maxAttempts, IS_LONG, 0, "0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, commitEach, _IS_BOOL, 0, "false")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, prepare, Closure, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, interval, IS_DOUBLE, 0, "0.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, backoff, IS_ARRAY, 0, "[]")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, unique, _IS_BOOL, 0, "false")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, transaction, Drucron\\Transaction, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, byHand, _IS_BOOL, 0, "false")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, followsAll, _IS_BOOL, 0, "false")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_Backlog___construct, 0, 0, 2)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
	ZEND_ARG_OBJ_INFO(0, worker, Closure, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, budget, IS_DOUBLE, 0, "15.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, itemLimit, IS_LONG, 0, "0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, timeLimit, IS_DOUBLE, 0, "0.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, concurrency, IS_LONG, 0, "1")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, interval, IS_DOUBLE, 0, "0.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, maxAttempts, IS_LONG, 0, "0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, backoff, IS_ARRAY, 0, "[]")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, burst, IS_LONG, 0, "1")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, pace, IS_DOUBLE, 0, "900.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, failuresBeforeRest, IS_LONG, 0, "10")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, parallel, _IS_BOOL, 0, "false")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Backlog_take, 0, 1, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, ids, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, size, IS_LONG, 0, "1")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Backlog_fail, 0, 2, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, id, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, error, IS_STRING, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Backlog_waiting, 0, 0, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_BatchResult___construct, 0, 0, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, done, IS_LONG, 0, "0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, failed, IS_LONG, 0, "0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, left, IS_LONG, 0, "0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, needsNewProcess, _IS_BOOL, 0, "false")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, isBusy, _IS_BOOL, 0, "false")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_Settings___construct, 0, 0, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, lockTimeout, IS_DOUBLE, 0, "900.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, deadAfter, IS_DOUBLE, 0, "15.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, slowAfter, IS_DOUBLE, 0, "30.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, maxDeaths, IS_LONG, 0, "3")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, promptAttempts, IS_LONG, 0, "3")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, backoffStart, IS_DOUBLE, 0, "60.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, backoffMax, IS_DOUBLE, 0, "3600.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, requeueTries, IS_LONG, 0, "5")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, suspendMaxWait, IS_DOUBLE, 0, "30.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, suspendDeadline, IS_DOUBLE, 0, "240.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, requeueException, IS_STRING, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, delayException, IS_STRING, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, suspendException, IS_STRING, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, catchSignals, _IS_BOOL, 0, "true")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, site, IS_STRING, 0, "\"\"")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, grace, IS_DOUBLE, 0, "0.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, historyCount, IS_LONG, 0, "0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, permanentException, IS_STRING, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ignoreSuspensions, _IS_BOOL, 0, "false")
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_HookReport___construct arginfo_class_Drucron_LockHolder___construct

#define arginfo_class_Drucron_QueueReport___construct arginfo_class_Drucron_LockHolder___construct

#define arginfo_class_Drucron_RunReport___construct arginfo_class_Drucron_LockHolder___construct

#define arginfo_class_Drucron_Death___construct arginfo_class_Drucron_LockHolder___construct

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_now, 0, 0, IS_LONG, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Host_inTransaction arginfo_class_Drucron_Transaction_isOpen

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_starting, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, job, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Host_isPaused arginfo_class_Drucron_Host_starting

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_failed, 0, 2, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, job, IS_STRING, 0)
	ZEND_ARG_OBJ_INFO(0, error, Throwable, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_itemFailed, 0, 3, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, job, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, item, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, error, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_suspended, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, job, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Host_watchWrites arginfo_class_Drucron_Transaction_begin

#define arginfo_class_Drucron_Host_hasWritten arginfo_class_Drucron_Transaction_isOpen

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_progress, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_OBJ_INFO(0, report, Drucron\\QueueReport, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_messages, 0, 1, IS_STRING, 1)
	ZEND_ARG_TYPE_INFO(0, job, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_finished, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, report, Drucron\\HookReport|Drucron\\QueueReport, 0, NULL)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_died, 0, 3, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, job, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, item, IS_STRING, 1)
	ZEND_ARG_TYPE_INFO(0, error, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_rescued, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, death, Drucron\\Death, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Host_setAside arginfo_class_Drucron_Host_itemFailed

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_giveBack, 0, 5, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, job, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, item, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, fingerprint, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, heldUntil, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, from, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_lockId, 0, 0, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_freeLocks, 0, 1, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, lockId, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_isConnected, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, lockId, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Host_hasLostConnection arginfo_class_Drucron_Transaction_isOpen

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Host_isConflict, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_OBJ_INFO(0, error, Throwable, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Host_connectionLimit arginfo_class_Drucron_Host_now

#define arginfo_class_Drucron_Host_connectionsInUse arginfo_class_Drucron_Host_now

#define arginfo_class_Drucron_Host_interrupting arginfo_class_Drucron_Transaction_isOpen

#define arginfo_class_Drucron_Host_rollBack arginfo_class_Drucron_Transaction_begin

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_Runner___construct, 0, 0, 1)
	ZEND_ARG_OBJ_INFO(0, database, Drucron\\Database, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, settings, Drucron\\Settings, 1, "null")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, host, Drucron\\Host, 1, "null")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, lockService, Drucron\\LockService, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Drucron_Runner_run, 0, 0, Drucron\\RunReport, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, hooks, IS_ARRAY, 0, "[]")
	ZEND_ARG_OBJ_TYPE_MASK(0, queues, Closure, MAY_BE_ARRAY, "[]")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, finish, Closure, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, timeLimit, IS_DOUBLE, 0, "0.0")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, lock, Drucron\\LockMode, 0, "Drucron\\LockMode::Exclusive")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, first, IS_ARRAY, 0, "[]")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_TYPE_MASK_EX(arginfo_class_Drucron_Runner_take, 0, 2, Drucron\\HookReport|Drucron\\QueueReport, 0)
	ZEND_ARG_OBJ_INFO(0, turn, Drucron\\Turn, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, job, Drucron\\Hook|Drucron\\Queue|Drucron\\Backlog, 0, NULL)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, lock, Drucron\\LockMode, 0, "Drucron\\LockMode::None")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, next, Closure, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Drucron_Runner_drain, 0, 1, Drucron\\QueueReport, 0)
	ZEND_ARG_OBJ_INFO(0, queue, Drucron\\Queue, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Runner_rescue, 0, 0, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, force, IS_STRING, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Runner_settle, 0, 1, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, queue, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_Plan___construct, 0, 0, 1)
	ZEND_ARG_TYPE_INFO(0, job, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, budget, IS_DOUBLE, 0, "15.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, concurrency, IS_LONG, 0, "1")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, itemLimit, IS_LONG, 0, "0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, native, _IS_BOOL, 0, "false")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, due, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, inRound, _IS_BOOL, 0, "false")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, first, _IS_BOOL, 0, "false")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, apart, _IS_BOOL, 0, "false")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, followsAll, _IS_BOOL, 0, "false")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, waiting, IS_LONG, 0, "0")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_Survey___construct, 0, 0, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, plans, IS_ARRAY, 0, "[]")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, finishDue, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, release, IS_STRING, 0, "\"\"")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, paused, _IS_BOOL, 0, "false")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, renewAt, IS_LONG, 0, "0")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, settings, Drucron\\Settings, 1, "null")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, database, Drucron\\Connection, 1, "null")
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Overseer_orders arginfo_class_Drucron_Host_lockId

#define arginfo_class_Drucron_Overseer_revision arginfo_class_Drucron_Host_lockId

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Drucron_Overseer_survey, 0, 1, Drucron\\Survey, 0)
	ZEND_ARG_TYPE_INFO(0, answer, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Overseer_report, 0, 3, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, pid, IS_LONG, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, report, Drucron\\HookReport|Drucron\\QueueReport, 0, NULL)
	ZEND_ARG_TYPE_INFO(0, ended, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Overseer_notice, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, text, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Drucron_Supervisor___construct, 0, 0, 3)
	ZEND_ARG_OBJ_INFO(0, runner, Drucron\\Runner, 0)
	ZEND_ARG_OBJ_INFO(0, overseer, Drucron\\Overseer, 0)
	ZEND_ARG_TYPE_INFO(0, command, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, workers, IS_LONG, 0, "1")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, memoryLimit, IS_LONG, 0, "0")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Drucron_Supervisor_run, 0, 1, Drucron\\RunReport, 0)
	ZEND_ARG_TYPE_INFO(0, plans, IS_ARRAY, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, finish, Closure, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, timeLimit, IS_DOUBLE, 0, "0.0")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, lock, Drucron\\LockMode, 0, "Drucron\\LockMode::Exclusive")
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Supervisor_work arginfo_class_Drucron_Transaction_begin

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Supervisor_workSites, 0, 2, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, command, IS_ARRAY, 0)
	ZEND_ARG_OBJ_INFO(0, sites, Closure, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, workers, IS_LONG, 0, "1")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, memoryLimit, IS_LONG, 0, "0")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_TYPE_MASK_EX(arginfo_class_Drucron_Supervisor_visit, 0, 3, Drucron\\Turn, MAY_BE_BOOL)
	ZEND_ARG_TYPE_INFO(0, command, IS_ARRAY, 0)
	ZEND_ARG_OBJ_INFO(0, next, Closure, 0)
	ZEND_ARG_OBJ_INFO(0, ended, Closure, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, workers, IS_LONG, 0, "1")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, patience, IS_DOUBLE, 0, "300.0")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, booted, Drucron\\Runner, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Supervisor_split, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, command, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, orders, IS_STRING, 0, "\"\"")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, database, Drucron\\Connection, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Drucron_Turn_await, 0, 0, Drucron\\Turn, 1)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Turn_next arginfo_class_Drucron_Turn_await

#define arginfo_class_Drucron_Turn_begin arginfo_class_Drucron_Transaction_begin

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Turn_answer, 0, 0, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, answer, IS_STRING, 0, "\"\"")
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Turn_decline arginfo_class_Drucron_Transaction_begin

#define arginfo_class_Drucron_Turn_skip arginfo_class_Drucron_Transaction_begin

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Turn_setDue, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, time, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Turn_count, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, counts, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Turn___construct arginfo_class_Drucron_LockHolder___construct

#define arginfo_class_Drucron_Sighting___construct arginfo_class_Drucron_LockHolder___construct

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Process_isAlive, 0, 1, _IS_BOOL, 1)
	ZEND_ARG_TYPE_INFO(0, owner, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Drucron_Process_sight, 0, 2, Drucron\\Sighting, 1)
	ZEND_ARG_TYPE_INFO(0, owner, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, site, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, silence, IS_DOUBLE, 0, "0.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, patience, IS_DOUBLE, 0, "0.0")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, heartbeat, _IS_BOOL, 0, "true")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Process_followParent, 0, 2, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, pid, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, grace, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Process_shouldStop arginfo_class_Drucron_Transaction_isOpen

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Process_catchSignals, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, catch, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Process_endPrograms arginfo_class_Drucron_Transaction_begin

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Drucron_Process_end, 0, 1, IS_NEVER, 0)
	ZEND_ARG_TYPE_INFO(0, status, IS_LONG, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Drucron_Process___construct arginfo_class_Drucron_LockHolder___construct


ZEND_METHOD(Drucron_Settings, __construct);
ZEND_METHOD(Drucron_Connection, __construct);
ZEND_METHOD(Drucron_Connection, select);
ZEND_METHOD(Drucron_Connection, execute);
ZEND_METHOD(Drucron_LockHolder, __construct);
ZEND_METHOD(Drucron_Lock, __construct);
ZEND_METHOD(Drucron_Lock, acquire);
ZEND_METHOD(Drucron_Lock, extend);
ZEND_METHOD(Drucron_Lock, release);
ZEND_METHOD(Drucron_Lock, wait);
ZEND_METHOD(Drucron_Lock, holder);
ZEND_METHOD(Drucron_Backlog, take);
ZEND_METHOD(Drucron_Backlog, fail);
ZEND_METHOD(Drucron_Backlog, waiting);
ZEND_METHOD(Drucron_Host, now);
ZEND_METHOD(Drucron_Host, inTransaction);
ZEND_METHOD(Drucron_Host, starting);
ZEND_METHOD(Drucron_Host, isPaused);
ZEND_METHOD(Drucron_Host, failed);
ZEND_METHOD(Drucron_Host, setAside);
ZEND_METHOD(Drucron_Host, suspended);
ZEND_METHOD(Drucron_Host, rollBack);
ZEND_METHOD(Drucron_Host, progress);
ZEND_METHOD(Drucron_Host, messages);
ZEND_METHOD(Drucron_Host, finished);
ZEND_METHOD(Drucron_Host, died);
ZEND_METHOD(Drucron_Host, rescued);
ZEND_METHOD(Drucron_Host, giveBack);
ZEND_METHOD(Drucron_Host, lockId);
ZEND_METHOD(Drucron_Host, freeLocks);
ZEND_METHOD(Drucron_Host, isConnected);
ZEND_METHOD(Drucron_Host, isConflict);
ZEND_METHOD(Drucron_Host, connectionLimit);
ZEND_METHOD(Drucron_Host, interrupting);
ZEND_METHOD(Drucron_Runner, run);
ZEND_METHOD(Drucron_Runner, take);
ZEND_METHOD(Drucron_Runner, drain);
ZEND_METHOD(Drucron_Runner, rescue);
ZEND_METHOD(Drucron_Runner, settle);
ZEND_METHOD(Drucron_Supervisor, run);
ZEND_METHOD(Drucron_Supervisor, work);
ZEND_METHOD(Drucron_Supervisor, workSites);
ZEND_METHOD(Drucron_Supervisor, visit);
ZEND_METHOD(Drucron_Supervisor, split);
ZEND_METHOD(Drucron_Turn, await);
ZEND_METHOD(Drucron_Turn, next);
ZEND_METHOD(Drucron_Turn, begin);
ZEND_METHOD(Drucron_Turn, answer);
ZEND_METHOD(Drucron_Turn, decline);
ZEND_METHOD(Drucron_Turn, skip);
ZEND_METHOD(Drucron_Turn, setDue);
ZEND_METHOD(Drucron_Turn, count);
ZEND_METHOD(Drucron_Process, isAlive);
ZEND_METHOD(Drucron_Process, sight);
ZEND_METHOD(Drucron_Process, followParent);
ZEND_METHOD(Drucron_Process, shouldStop);
ZEND_METHOD(Drucron_Process, catchSignals);
ZEND_METHOD(Drucron_Process, endPrograms);
ZEND_METHOD(Drucron_Process, end);


static const zend_function_entry class_Drucron_DatabaseException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_StartException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_TimeLimitExceeded_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Database_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Database, select, arginfo_class_Drucron_Database_select, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Database, execute, arginfo_class_Drucron_Database_execute, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Transaction_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Transaction, begin, arginfo_class_Drucron_Transaction_begin, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Transaction, isOpen, arginfo_class_Drucron_Transaction_isOpen, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Transaction, mustCommit, arginfo_class_Drucron_Transaction_mustCommit, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Transaction, prepare, arginfo_class_Drucron_Transaction_prepare, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Transaction, commit, arginfo_class_Drucron_Transaction_commit, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Transaction, rollBack, arginfo_class_Drucron_Transaction_rollBack, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Transaction, ended, arginfo_class_Drucron_Transaction_ended, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Tls_methods[] = {
	ZEND_MALIAS(Drucron_Settings, __construct, __construct, arginfo_class_Drucron_Tls___construct, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Connection_methods[] = {
	ZEND_ME(Drucron_Connection, __construct, arginfo_class_Drucron_Connection___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Connection, select, arginfo_class_Drucron_Connection_select, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Connection, execute, arginfo_class_Drucron_Connection_execute, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_LockHolder_methods[] = {
	ZEND_ME(Drucron_LockHolder, __construct, arginfo_class_Drucron_LockHolder___construct, ZEND_ACC_PRIVATE)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Lock_methods[] = {
	ZEND_ME(Drucron_Lock, __construct, arginfo_class_Drucron_Lock___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Lock, acquire, arginfo_class_Drucron_Lock_acquire, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Lock, extend, arginfo_class_Drucron_Lock_extend, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Lock, release, arginfo_class_Drucron_Lock_release, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Lock, wait, arginfo_class_Drucron_Lock_wait, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Lock, holder, arginfo_class_Drucron_Lock_holder, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_LockService_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_LockService, acquire, arginfo_class_Drucron_LockService_acquire, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_LockService, release, arginfo_class_Drucron_LockService_release, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Item_methods[] = {
	ZEND_MALIAS(Drucron_Settings, __construct, __construct, arginfo_class_Drucron_Item___construct, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_QueueBackend_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_QueueBackend, claim, arginfo_class_Drucron_QueueBackend_claim, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_QueueBackend, delete, arginfo_class_Drucron_QueueBackend_delete, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_QueueBackend, release, arginfo_class_Drucron_QueueBackend_release, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_QueueBackend, delay, arginfo_class_Drucron_QueueBackend_delay, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_QueueBackend, setAside, arginfo_class_Drucron_QueueBackend_setAside, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_RenewableBackend_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_RenewableBackend, renew, arginfo_class_Drucron_RenewableBackend_renew, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Hook_methods[] = {
	ZEND_MALIAS(Drucron_Settings, __construct, __construct, arginfo_class_Drucron_Hook___construct, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Queue_methods[] = {
	ZEND_MALIAS(Drucron_Settings, __construct, __construct, arginfo_class_Drucron_Queue___construct, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Backlog_methods[] = {
	ZEND_MALIAS(Drucron_Settings, __construct, __construct, arginfo_class_Drucron_Backlog___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Backlog, take, arginfo_class_Drucron_Backlog_take, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Backlog, fail, arginfo_class_Drucron_Backlog_fail, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Backlog, waiting, arginfo_class_Drucron_Backlog_waiting, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_BatchResult_methods[] = {
	ZEND_MALIAS(Drucron_Settings, __construct, __construct, arginfo_class_Drucron_BatchResult___construct, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Settings_methods[] = {
	ZEND_ME(Drucron_Settings, __construct, arginfo_class_Drucron_Settings___construct, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_LockMode_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_RunStatus_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Outcome_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_StopReason_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Store_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_HookReport_methods[] = {
	ZEND_MALIAS(Drucron_LockHolder, __construct, __construct, arginfo_class_Drucron_HookReport___construct, ZEND_ACC_PRIVATE)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_QueueReport_methods[] = {
	ZEND_MALIAS(Drucron_LockHolder, __construct, __construct, arginfo_class_Drucron_QueueReport___construct, ZEND_ACC_PRIVATE)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_RunReport_methods[] = {
	ZEND_MALIAS(Drucron_LockHolder, __construct, __construct, arginfo_class_Drucron_RunReport___construct, ZEND_ACC_PRIVATE)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Death_methods[] = {
	ZEND_MALIAS(Drucron_LockHolder, __construct, __construct, arginfo_class_Drucron_Death___construct, ZEND_ACC_PRIVATE)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Host_methods[] = {
	ZEND_ME(Drucron_Host, now, arginfo_class_Drucron_Host_now, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, inTransaction, arginfo_class_Drucron_Host_inTransaction, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, starting, arginfo_class_Drucron_Host_starting, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, isPaused, arginfo_class_Drucron_Host_isPaused, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, failed, arginfo_class_Drucron_Host_failed, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Drucron_Host, itemFailed, setAside, arginfo_class_Drucron_Host_itemFailed, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, suspended, arginfo_class_Drucron_Host_suspended, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Drucron_Host, watchWrites, rollBack, arginfo_class_Drucron_Host_watchWrites, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Drucron_Host, hasWritten, inTransaction, arginfo_class_Drucron_Host_hasWritten, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, progress, arginfo_class_Drucron_Host_progress, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, messages, arginfo_class_Drucron_Host_messages, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, finished, arginfo_class_Drucron_Host_finished, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, died, arginfo_class_Drucron_Host_died, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, rescued, arginfo_class_Drucron_Host_rescued, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, setAside, arginfo_class_Drucron_Host_setAside, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, giveBack, arginfo_class_Drucron_Host_giveBack, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, lockId, arginfo_class_Drucron_Host_lockId, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, freeLocks, arginfo_class_Drucron_Host_freeLocks, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, isConnected, arginfo_class_Drucron_Host_isConnected, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Drucron_Host, hasLostConnection, inTransaction, arginfo_class_Drucron_Host_hasLostConnection, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, isConflict, arginfo_class_Drucron_Host_isConflict, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, connectionLimit, arginfo_class_Drucron_Host_connectionLimit, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Drucron_Host, connectionsInUse, connectionLimit, arginfo_class_Drucron_Host_connectionsInUse, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, interrupting, arginfo_class_Drucron_Host_interrupting, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Host, rollBack, arginfo_class_Drucron_Host_rollBack, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Runner_methods[] = {
	ZEND_MALIAS(Drucron_Settings, __construct, __construct, arginfo_class_Drucron_Runner___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Runner, run, arginfo_class_Drucron_Runner_run, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Runner, take, arginfo_class_Drucron_Runner_take, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Runner, drain, arginfo_class_Drucron_Runner_drain, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Runner, rescue, arginfo_class_Drucron_Runner_rescue, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Runner, settle, arginfo_class_Drucron_Runner_settle, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Plan_methods[] = {
	ZEND_MALIAS(Drucron_Settings, __construct, __construct, arginfo_class_Drucron_Plan___construct, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Survey_methods[] = {
	ZEND_MALIAS(Drucron_Settings, __construct, __construct, arginfo_class_Drucron_Survey___construct, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Overseer_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Overseer, orders, arginfo_class_Drucron_Overseer_orders, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Overseer, revision, arginfo_class_Drucron_Overseer_revision, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Overseer, survey, arginfo_class_Drucron_Overseer_survey, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Overseer, report, arginfo_class_Drucron_Overseer_report, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Drucron_Overseer, notice, arginfo_class_Drucron_Overseer_notice, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Supervisor_methods[] = {
	ZEND_MALIAS(Drucron_Settings, __construct, __construct, arginfo_class_Drucron_Supervisor___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Supervisor, run, arginfo_class_Drucron_Supervisor_run, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Supervisor, work, arginfo_class_Drucron_Supervisor_work, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Supervisor, workSites, arginfo_class_Drucron_Supervisor_workSites, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Drucron_Supervisor, visit, arginfo_class_Drucron_Supervisor_visit, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Drucron_Supervisor, split, arginfo_class_Drucron_Supervisor_split, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Task_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Turn_methods[] = {
	ZEND_ME(Drucron_Turn, await, arginfo_class_Drucron_Turn_await, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Drucron_Turn, next, arginfo_class_Drucron_Turn_next, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Turn, begin, arginfo_class_Drucron_Turn_begin, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Turn, answer, arginfo_class_Drucron_Turn_answer, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Turn, decline, arginfo_class_Drucron_Turn_decline, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Turn, skip, arginfo_class_Drucron_Turn_skip, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Turn, setDue, arginfo_class_Drucron_Turn_setDue, ZEND_ACC_PUBLIC)
	ZEND_ME(Drucron_Turn, count, arginfo_class_Drucron_Turn_count, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Drucron_LockHolder, __construct, __construct, arginfo_class_Drucron_Turn___construct, ZEND_ACC_PRIVATE)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Sighting_methods[] = {
	ZEND_MALIAS(Drucron_LockHolder, __construct, __construct, arginfo_class_Drucron_Sighting___construct, ZEND_ACC_PRIVATE)
	ZEND_FE_END
};


static const zend_function_entry class_Drucron_Process_methods[] = {
	ZEND_ME(Drucron_Process, isAlive, arginfo_class_Drucron_Process_isAlive, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Drucron_Process, sight, arginfo_class_Drucron_Process_sight, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Drucron_Process, followParent, arginfo_class_Drucron_Process_followParent, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Drucron_Process, shouldStop, arginfo_class_Drucron_Process_shouldStop, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Drucron_Process, catchSignals, arginfo_class_Drucron_Process_catchSignals, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Drucron_Process, endPrograms, arginfo_class_Drucron_Process_endPrograms, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Drucron_Process, end, arginfo_class_Drucron_Process_end, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Drucron_LockHolder, __construct, __construct, arginfo_class_Drucron_Process___construct, ZEND_ACC_PRIVATE)
	ZEND_FE_END
};

static zend_class_entry *register_class_Drucron_DatabaseException(zend_class_entry *class_entry_RuntimeException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "DatabaseException", class_Drucron_DatabaseException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_RuntimeException);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	zval const_DUPLICATE_value;
	ZVAL_LONG(&const_DUPLICATE_value, 1);
	zend_string *const_DUPLICATE_name = zend_string_init_interned("DUPLICATE", sizeof("DUPLICATE") - 1, 1);
	zend_declare_class_constant_ex(class_entry, const_DUPLICATE_name, &const_DUPLICATE_value, ZEND_ACC_PUBLIC, NULL);
	zend_string_release(const_DUPLICATE_name);

	zval const_MISSING_TABLE_value;
	ZVAL_LONG(&const_MISSING_TABLE_value, 2);
	zend_string *const_MISSING_TABLE_name = zend_string_init_interned("MISSING_TABLE", sizeof("MISSING_TABLE") - 1, 1);
	zend_declare_class_constant_ex(class_entry, const_MISSING_TABLE_name, &const_MISSING_TABLE_value, ZEND_ACC_PUBLIC, NULL);
	zend_string_release(const_MISSING_TABLE_name);

	zval const_CONFLICT_value;
	ZVAL_LONG(&const_CONFLICT_value, 3);
	zend_string *const_CONFLICT_name = zend_string_init_interned("CONFLICT", sizeof("CONFLICT") - 1, 1);
	zend_declare_class_constant_ex(class_entry, const_CONFLICT_name, &const_CONFLICT_value, ZEND_ACC_PUBLIC, NULL);
	zend_string_release(const_CONFLICT_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_StartException(zend_class_entry *class_entry_RuntimeException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "StartException", class_Drucron_StartException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_RuntimeException);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	return class_entry;
}

static zend_class_entry *register_class_Drucron_TimeLimitExceeded(zend_class_entry *class_entry_Error)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "TimeLimitExceeded", class_Drucron_TimeLimitExceeded_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Error);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Database(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Database", class_Drucron_Database_methods);
	class_entry = zend_register_internal_interface(&ce);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Transaction(zend_class_entry *class_entry_Drucron_Database)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Transaction", class_Drucron_Transaction_methods);
	class_entry = zend_register_internal_interface(&ce);
	zend_class_implements(class_entry, 1, class_entry_Drucron_Database);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Tls(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Tls", class_Drucron_Tls_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_ca_default_value;
	ZVAL_UNDEF(&property_ca_default_value);
	zend_string *property_ca_name = zend_string_init("ca", sizeof("ca") - 1, 1);
	zend_declare_typed_property(class_entry, property_ca_name, &property_ca_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_ca_name);

	zval property_caPath_default_value;
	ZVAL_UNDEF(&property_caPath_default_value);
	zend_string *property_caPath_name = zend_string_init("caPath", sizeof("caPath") - 1, 1);
	zend_declare_typed_property(class_entry, property_caPath_name, &property_caPath_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_caPath_name);

	zval property_certificate_default_value;
	ZVAL_UNDEF(&property_certificate_default_value);
	zend_string *property_certificate_name = zend_string_init("certificate", sizeof("certificate") - 1, 1);
	zend_declare_typed_property(class_entry, property_certificate_name, &property_certificate_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_certificate_name);

	zval property_key_default_value;
	ZVAL_UNDEF(&property_key_default_value);
	zend_string *property_key_name = zend_string_init("key", sizeof("key") - 1, 1);
	zend_declare_typed_property(class_entry, property_key_name, &property_key_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_key_name);

	zval property_cipher_default_value;
	ZVAL_UNDEF(&property_cipher_default_value);
	zend_string *property_cipher_name = zend_string_init("cipher", sizeof("cipher") - 1, 1);
	zend_declare_typed_property(class_entry, property_cipher_name, &property_cipher_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_cipher_name);

	zval property_verify_default_value;
	ZVAL_UNDEF(&property_verify_default_value);
	zend_string *property_verify_name = zend_string_init("verify", sizeof("verify") - 1, 1);
	zend_declare_typed_property(class_entry, property_verify_name, &property_verify_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_verify_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Connection(zend_class_entry *class_entry_Drucron_Database)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Connection", class_Drucron_Connection_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_Drucron_Database);


	zend_add_parameter_attribute(zend_hash_str_find_ptr(&class_entry->function_table, "__construct", sizeof("__construct") - 1), 2, ZSTR_KNOWN(ZEND_STR_SENSITIVEPARAMETER), 0);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_LockHolder(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "LockHolder", class_Drucron_LockHolder_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_id_default_value;
	ZVAL_UNDEF(&property_id_default_value);
	zend_string *property_id_name = zend_string_init("id", sizeof("id") - 1, 1);
	zend_declare_typed_property(class_entry, property_id_name, &property_id_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_id_name);

	zval property_expires_default_value;
	ZVAL_UNDEF(&property_expires_default_value);
	zend_string *property_expires_name = zend_string_init("expires", sizeof("expires") - 1, 1);
	zend_declare_typed_property(class_entry, property_expires_name, &property_expires_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_expires_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Lock(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Lock", class_Drucron_Lock_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_id_default_value;
	ZVAL_UNDEF(&property_id_default_value);
	zend_string *property_id_name = zend_string_init("id", sizeof("id") - 1, 1);
	zend_declare_typed_property(class_entry, property_id_name, &property_id_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_id_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_LockService(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "LockService", class_Drucron_LockService_methods);
	class_entry = zend_register_internal_interface(&ce);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Item(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Item", class_Drucron_Item_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_id_default_value;
	ZVAL_UNDEF(&property_id_default_value);
	zend_string *property_id_name = zend_string_init("id", sizeof("id") - 1, 1);
	zend_declare_typed_property(class_entry, property_id_name, &property_id_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG|MAY_BE_STRING));
	zend_string_release(property_id_name);

	zval property_data_default_value;
	ZVAL_UNDEF(&property_data_default_value);
	zend_string *property_data_name = zend_string_init("data", sizeof("data") - 1, 1);
	zend_declare_typed_property(class_entry, property_data_name, &property_data_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ANY));
	zend_string_release(property_data_name);

	zval property_original_default_value;
	ZVAL_UNDEF(&property_original_default_value);
	zend_string *property_original_name = zend_string_init("original", sizeof("original") - 1, 1);
	zend_declare_typed_property(class_entry, property_original_name, &property_original_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_OBJECT|MAY_BE_NULL));
	zend_string_release(property_original_name);

	zval property_readable_default_value;
	ZVAL_UNDEF(&property_readable_default_value);
	zend_string *property_readable_name = zend_string_init("readable", sizeof("readable") - 1, 1);
	zend_declare_typed_property(class_entry, property_readable_name, &property_readable_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_readable_name);

	zval property_fingerprint_default_value;
	ZVAL_UNDEF(&property_fingerprint_default_value);
	zend_string *property_fingerprint_name = zend_string_init("fingerprint", sizeof("fingerprint") - 1, 1);
	zend_declare_typed_property(class_entry, property_fingerprint_name, &property_fingerprint_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_fingerprint_name);

	zend_string *property_read_class_Closure = zend_string_init("Closure", sizeof("Closure")-1, 1);
	zval property_read_default_value;
	ZVAL_UNDEF(&property_read_default_value);
	zend_string *property_read_name = zend_string_init("read", sizeof("read") - 1, 1);
	zend_declare_typed_property(class_entry, property_read_name, &property_read_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_read_class_Closure, 0, MAY_BE_NULL));
	zend_string_release(property_read_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_QueueBackend(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "QueueBackend", class_Drucron_QueueBackend_methods);
	class_entry = zend_register_internal_interface(&ce);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_RenewableBackend(zend_class_entry *class_entry_Drucron_QueueBackend)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "RenewableBackend", class_Drucron_RenewableBackend_methods);
	class_entry = zend_register_internal_interface(&ce);
	zend_class_implements(class_entry, 1, class_entry_Drucron_QueueBackend);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Hook(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Hook", class_Drucron_Hook_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_id_default_value;
	ZVAL_UNDEF(&property_id_default_value);
	zend_string *property_id_name = zend_string_init("id", sizeof("id") - 1, 1);
	zend_declare_typed_property(class_entry, property_id_name, &property_id_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_id_name);

	zend_string *property_callback_class_Closure = zend_string_init("Closure", sizeof("Closure")-1, 1);
	zval property_callback_default_value;
	ZVAL_UNDEF(&property_callback_default_value);
	zend_string *property_callback_name = zend_string_init("callback", sizeof("callback") - 1, 1);
	zend_declare_typed_property(class_entry, property_callback_name, &property_callback_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_callback_class_Closure, 0, 0));
	zend_string_release(property_callback_name);

	zval property_timeLimit_default_value;
	ZVAL_UNDEF(&property_timeLimit_default_value);
	zend_string *property_timeLimit_name = zend_string_init("timeLimit", sizeof("timeLimit") - 1, 1);
	zend_declare_typed_property(class_entry, property_timeLimit_name, &property_timeLimit_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_timeLimit_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Queue(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Queue", class_Drucron_Queue_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_name_default_value;
	ZVAL_UNDEF(&property_name_default_value);
	zend_string *property_name_name = zend_string_init("name", sizeof("name") - 1, 1);
	zend_declare_typed_property(class_entry, property_name_name, &property_name_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_name_name);

	zend_string *property_worker_class_Closure = zend_string_init("Closure", sizeof("Closure")-1, 1);
	zval property_worker_default_value;
	ZVAL_UNDEF(&property_worker_default_value);
	zend_string *property_worker_name = zend_string_init("worker", sizeof("worker") - 1, 1);
	zend_declare_typed_property(class_entry, property_worker_name, &property_worker_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_worker_class_Closure, 0, 0));
	zend_string_release(property_worker_name);

	zval property_budget_default_value;
	ZVAL_UNDEF(&property_budget_default_value);
	zend_string *property_budget_name = zend_string_init("budget", sizeof("budget") - 1, 1);
	zend_declare_typed_property(class_entry, property_budget_name, &property_budget_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_budget_name);

	zval property_lease_default_value;
	ZVAL_UNDEF(&property_lease_default_value);
	zend_string *property_lease_name = zend_string_init("lease", sizeof("lease") - 1, 1);
	zend_declare_typed_property(class_entry, property_lease_name, &property_lease_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_lease_name);

	zend_string *property_backend_class_Drucron_QueueBackend = zend_string_init("Drucron\\QueueBackend", sizeof("Drucron\\QueueBackend")-1, 1);
	zval property_backend_default_value;
	ZVAL_UNDEF(&property_backend_default_value);
	zend_string *property_backend_name = zend_string_init("backend", sizeof("backend") - 1, 1);
	zend_declare_typed_property(class_entry, property_backend_name, &property_backend_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_backend_class_Drucron_QueueBackend, 0, MAY_BE_NULL));
	zend_string_release(property_backend_name);

	zval property_native_default_value;
	ZVAL_UNDEF(&property_native_default_value);
	zend_string *property_native_name = zend_string_init("native", sizeof("native") - 1, 1);
	zend_declare_typed_property(class_entry, property_native_name, &property_native_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_native_name);

	zval property_itemLimit_default_value;
	ZVAL_UNDEF(&property_itemLimit_default_value);
	zend_string *property_itemLimit_name = zend_string_init("itemLimit", sizeof("itemLimit") - 1, 1);
	zend_declare_typed_property(class_entry, property_itemLimit_name, &property_itemLimit_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_itemLimit_name);

	zval property_timeLimit_default_value;
	ZVAL_UNDEF(&property_timeLimit_default_value);
	zend_string *property_timeLimit_name = zend_string_init("timeLimit", sizeof("timeLimit") - 1, 1);
	zend_declare_typed_property(class_entry, property_timeLimit_name, &property_timeLimit_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_timeLimit_name);

	zval property_concurrency_default_value;
	ZVAL_UNDEF(&property_concurrency_default_value);
	zend_string *property_concurrency_name = zend_string_init("concurrency", sizeof("concurrency") - 1, 1);
	zend_declare_typed_property(class_entry, property_concurrency_name, &property_concurrency_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_concurrency_name);

	zval property_maxAttempts_default_value;
	ZVAL_UNDEF(&property_maxAttempts_default_value);
	zend_string *property_maxAttempts_name = zend_string_init("maxAttempts", sizeof("maxAttempts") - 1, 1);
	zend_declare_typed_property(class_entry, property_maxAttempts_name, &property_maxAttempts_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_maxAttempts_name);

	zval property_commitEach_default_value;
	ZVAL_UNDEF(&property_commitEach_default_value);
	zend_string *property_commitEach_name = zend_string_init("commitEach", sizeof("commitEach") - 1, 1);
	zend_declare_typed_property(class_entry, property_commitEach_name, &property_commitEach_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_commitEach_name);

	zend_string *property_prepare_class_Closure = zend_string_init("Closure", sizeof("Closure")-1, 1);
	zval property_prepare_default_value;
	ZVAL_UNDEF(&property_prepare_default_value);
	zend_string *property_prepare_name = zend_string_init("prepare", sizeof("prepare") - 1, 1);
	zend_declare_typed_property(class_entry, property_prepare_name, &property_prepare_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_prepare_class_Closure, 0, MAY_BE_NULL));
	zend_string_release(property_prepare_name);

	zval property_interval_default_value;
	ZVAL_UNDEF(&property_interval_default_value);
	zend_string *property_interval_name = zend_string_init("interval", sizeof("interval") - 1, 1);
	zend_declare_typed_property(class_entry, property_interval_name, &property_interval_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_interval_name);

	zval property_backoff_default_value;
	ZVAL_UNDEF(&property_backoff_default_value);
	zend_string *property_backoff_name = zend_string_init("backoff", sizeof("backoff") - 1, 1);
	zend_declare_typed_property(class_entry, property_backoff_name, &property_backoff_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_backoff_name);

	zval property_unique_default_value;
	ZVAL_UNDEF(&property_unique_default_value);
	zend_string *property_unique_name = zend_string_init("unique", sizeof("unique") - 1, 1);
	zend_declare_typed_property(class_entry, property_unique_name, &property_unique_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_unique_name);

	zend_string *property_transaction_class_Drucron_Transaction = zend_string_init("Drucron\\Transaction", sizeof("Drucron\\Transaction")-1, 1);
	zval property_transaction_default_value;
	ZVAL_UNDEF(&property_transaction_default_value);
	zend_string *property_transaction_name = zend_string_init("transaction", sizeof("transaction") - 1, 1);
	zend_declare_typed_property(class_entry, property_transaction_name, &property_transaction_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_transaction_class_Drucron_Transaction, 0, MAY_BE_NULL));
	zend_string_release(property_transaction_name);

	zval property_byHand_default_value;
	ZVAL_UNDEF(&property_byHand_default_value);
	zend_string *property_byHand_name = zend_string_init("byHand", sizeof("byHand") - 1, 1);
	zend_declare_typed_property(class_entry, property_byHand_name, &property_byHand_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_byHand_name);

	zval property_followsAll_default_value;
	ZVAL_UNDEF(&property_followsAll_default_value);
	zend_string *property_followsAll_name = zend_string_init("followsAll", sizeof("followsAll") - 1, 1);
	zend_declare_typed_property(class_entry, property_followsAll_name, &property_followsAll_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_followsAll_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Backlog(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Backlog", class_Drucron_Backlog_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_name_default_value;
	ZVAL_UNDEF(&property_name_default_value);
	zend_string *property_name_name = zend_string_init("name", sizeof("name") - 1, 1);
	zend_declare_typed_property(class_entry, property_name_name, &property_name_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_name_name);

	zend_string *property_worker_class_Closure = zend_string_init("Closure", sizeof("Closure")-1, 1);
	zval property_worker_default_value;
	ZVAL_UNDEF(&property_worker_default_value);
	zend_string *property_worker_name = zend_string_init("worker", sizeof("worker") - 1, 1);
	zend_declare_typed_property(class_entry, property_worker_name, &property_worker_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_worker_class_Closure, 0, 0));
	zend_string_release(property_worker_name);

	zval property_budget_default_value;
	ZVAL_UNDEF(&property_budget_default_value);
	zend_string *property_budget_name = zend_string_init("budget", sizeof("budget") - 1, 1);
	zend_declare_typed_property(class_entry, property_budget_name, &property_budget_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_budget_name);

	zval property_itemLimit_default_value;
	ZVAL_UNDEF(&property_itemLimit_default_value);
	zend_string *property_itemLimit_name = zend_string_init("itemLimit", sizeof("itemLimit") - 1, 1);
	zend_declare_typed_property(class_entry, property_itemLimit_name, &property_itemLimit_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_itemLimit_name);

	zval property_timeLimit_default_value;
	ZVAL_UNDEF(&property_timeLimit_default_value);
	zend_string *property_timeLimit_name = zend_string_init("timeLimit", sizeof("timeLimit") - 1, 1);
	zend_declare_typed_property(class_entry, property_timeLimit_name, &property_timeLimit_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_timeLimit_name);

	zval property_concurrency_default_value;
	ZVAL_UNDEF(&property_concurrency_default_value);
	zend_string *property_concurrency_name = zend_string_init("concurrency", sizeof("concurrency") - 1, 1);
	zend_declare_typed_property(class_entry, property_concurrency_name, &property_concurrency_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_concurrency_name);

	zval property_interval_default_value;
	ZVAL_UNDEF(&property_interval_default_value);
	zend_string *property_interval_name = zend_string_init("interval", sizeof("interval") - 1, 1);
	zend_declare_typed_property(class_entry, property_interval_name, &property_interval_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_interval_name);

	zval property_maxAttempts_default_value;
	ZVAL_UNDEF(&property_maxAttempts_default_value);
	zend_string *property_maxAttempts_name = zend_string_init("maxAttempts", sizeof("maxAttempts") - 1, 1);
	zend_declare_typed_property(class_entry, property_maxAttempts_name, &property_maxAttempts_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_maxAttempts_name);

	zval property_backoff_default_value;
	ZVAL_UNDEF(&property_backoff_default_value);
	zend_string *property_backoff_name = zend_string_init("backoff", sizeof("backoff") - 1, 1);
	zend_declare_typed_property(class_entry, property_backoff_name, &property_backoff_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_backoff_name);

	zval property_burst_default_value;
	ZVAL_UNDEF(&property_burst_default_value);
	zend_string *property_burst_name = zend_string_init("burst", sizeof("burst") - 1, 1);
	zend_declare_typed_property(class_entry, property_burst_name, &property_burst_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_burst_name);

	zval property_pace_default_value;
	ZVAL_UNDEF(&property_pace_default_value);
	zend_string *property_pace_name = zend_string_init("pace", sizeof("pace") - 1, 1);
	zend_declare_typed_property(class_entry, property_pace_name, &property_pace_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_pace_name);

	zval property_failuresBeforeRest_default_value;
	ZVAL_UNDEF(&property_failuresBeforeRest_default_value);
	zend_string *property_failuresBeforeRest_name = zend_string_init("failuresBeforeRest", sizeof("failuresBeforeRest") - 1, 1);
	zend_declare_typed_property(class_entry, property_failuresBeforeRest_name, &property_failuresBeforeRest_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_failuresBeforeRest_name);

	zval property_parallel_default_value;
	ZVAL_UNDEF(&property_parallel_default_value);
	zend_string *property_parallel_name = zend_string_init("parallel", sizeof("parallel") - 1, 1);
	zend_declare_typed_property(class_entry, property_parallel_name, &property_parallel_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_parallel_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_BatchResult(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "BatchResult", class_Drucron_BatchResult_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_done_default_value;
	ZVAL_UNDEF(&property_done_default_value);
	zend_string *property_done_name = zend_string_init("done", sizeof("done") - 1, 1);
	zend_declare_typed_property(class_entry, property_done_name, &property_done_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_done_name);

	zval property_failed_default_value;
	ZVAL_UNDEF(&property_failed_default_value);
	zend_string *property_failed_name = zend_string_init("failed", sizeof("failed") - 1, 1);
	zend_declare_typed_property(class_entry, property_failed_name, &property_failed_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_failed_name);

	zval property_left_default_value;
	ZVAL_UNDEF(&property_left_default_value);
	zend_string *property_left_name = zend_string_init("left", sizeof("left") - 1, 1);
	zend_declare_typed_property(class_entry, property_left_name, &property_left_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_left_name);

	zval property_needsNewProcess_default_value;
	ZVAL_UNDEF(&property_needsNewProcess_default_value);
	zend_string *property_needsNewProcess_name = zend_string_init("needsNewProcess", sizeof("needsNewProcess") - 1, 1);
	zend_declare_typed_property(class_entry, property_needsNewProcess_name, &property_needsNewProcess_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_needsNewProcess_name);

	zval property_isBusy_default_value;
	ZVAL_UNDEF(&property_isBusy_default_value);
	zend_string *property_isBusy_name = zend_string_init("isBusy", sizeof("isBusy") - 1, 1);
	zend_declare_typed_property(class_entry, property_isBusy_name, &property_isBusy_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_isBusy_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Settings(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Settings", class_Drucron_Settings_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_lockTimeout_default_value;
	ZVAL_UNDEF(&property_lockTimeout_default_value);
	zend_string *property_lockTimeout_name = zend_string_init("lockTimeout", sizeof("lockTimeout") - 1, 1);
	zend_declare_typed_property(class_entry, property_lockTimeout_name, &property_lockTimeout_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_lockTimeout_name);

	zval property_deadAfter_default_value;
	ZVAL_UNDEF(&property_deadAfter_default_value);
	zend_string *property_deadAfter_name = zend_string_init("deadAfter", sizeof("deadAfter") - 1, 1);
	zend_declare_typed_property(class_entry, property_deadAfter_name, &property_deadAfter_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_deadAfter_name);

	zval property_slowAfter_default_value;
	ZVAL_UNDEF(&property_slowAfter_default_value);
	zend_string *property_slowAfter_name = zend_string_init("slowAfter", sizeof("slowAfter") - 1, 1);
	zend_declare_typed_property(class_entry, property_slowAfter_name, &property_slowAfter_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_slowAfter_name);

	zval property_maxDeaths_default_value;
	ZVAL_UNDEF(&property_maxDeaths_default_value);
	zend_string *property_maxDeaths_name = zend_string_init("maxDeaths", sizeof("maxDeaths") - 1, 1);
	zend_declare_typed_property(class_entry, property_maxDeaths_name, &property_maxDeaths_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_maxDeaths_name);

	zval property_promptAttempts_default_value;
	ZVAL_UNDEF(&property_promptAttempts_default_value);
	zend_string *property_promptAttempts_name = zend_string_init("promptAttempts", sizeof("promptAttempts") - 1, 1);
	zend_declare_typed_property(class_entry, property_promptAttempts_name, &property_promptAttempts_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_promptAttempts_name);

	zval property_backoffStart_default_value;
	ZVAL_UNDEF(&property_backoffStart_default_value);
	zend_string *property_backoffStart_name = zend_string_init("backoffStart", sizeof("backoffStart") - 1, 1);
	zend_declare_typed_property(class_entry, property_backoffStart_name, &property_backoffStart_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_backoffStart_name);

	zval property_backoffMax_default_value;
	ZVAL_UNDEF(&property_backoffMax_default_value);
	zend_string *property_backoffMax_name = zend_string_init("backoffMax", sizeof("backoffMax") - 1, 1);
	zend_declare_typed_property(class_entry, property_backoffMax_name, &property_backoffMax_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_backoffMax_name);

	zval property_requeueTries_default_value;
	ZVAL_UNDEF(&property_requeueTries_default_value);
	zend_string *property_requeueTries_name = zend_string_init("requeueTries", sizeof("requeueTries") - 1, 1);
	zend_declare_typed_property(class_entry, property_requeueTries_name, &property_requeueTries_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_requeueTries_name);

	zval property_suspendMaxWait_default_value;
	ZVAL_UNDEF(&property_suspendMaxWait_default_value);
	zend_string *property_suspendMaxWait_name = zend_string_init("suspendMaxWait", sizeof("suspendMaxWait") - 1, 1);
	zend_declare_typed_property(class_entry, property_suspendMaxWait_name, &property_suspendMaxWait_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_suspendMaxWait_name);

	zval property_suspendDeadline_default_value;
	ZVAL_UNDEF(&property_suspendDeadline_default_value);
	zend_string *property_suspendDeadline_name = zend_string_init("suspendDeadline", sizeof("suspendDeadline") - 1, 1);
	zend_declare_typed_property(class_entry, property_suspendDeadline_name, &property_suspendDeadline_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_suspendDeadline_name);

	zval property_requeueException_default_value;
	ZVAL_UNDEF(&property_requeueException_default_value);
	zend_string *property_requeueException_name = zend_string_init("requeueException", sizeof("requeueException") - 1, 1);
	zend_declare_typed_property(class_entry, property_requeueException_name, &property_requeueException_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_requeueException_name);

	zval property_delayException_default_value;
	ZVAL_UNDEF(&property_delayException_default_value);
	zend_string *property_delayException_name = zend_string_init("delayException", sizeof("delayException") - 1, 1);
	zend_declare_typed_property(class_entry, property_delayException_name, &property_delayException_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_delayException_name);

	zval property_suspendException_default_value;
	ZVAL_UNDEF(&property_suspendException_default_value);
	zend_string *property_suspendException_name = zend_string_init("suspendException", sizeof("suspendException") - 1, 1);
	zend_declare_typed_property(class_entry, property_suspendException_name, &property_suspendException_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_suspendException_name);

	zval property_catchSignals_default_value;
	ZVAL_UNDEF(&property_catchSignals_default_value);
	zend_string *property_catchSignals_name = zend_string_init("catchSignals", sizeof("catchSignals") - 1, 1);
	zend_declare_typed_property(class_entry, property_catchSignals_name, &property_catchSignals_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_catchSignals_name);

	zval property_site_default_value;
	ZVAL_UNDEF(&property_site_default_value);
	zend_string *property_site_name = zend_string_init("site", sizeof("site") - 1, 1);
	zend_declare_typed_property(class_entry, property_site_name, &property_site_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_site_name);

	zval property_grace_default_value;
	ZVAL_UNDEF(&property_grace_default_value);
	zend_string *property_grace_name = zend_string_init("grace", sizeof("grace") - 1, 1);
	zend_declare_typed_property(class_entry, property_grace_name, &property_grace_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_grace_name);

	zval property_historyCount_default_value;
	ZVAL_UNDEF(&property_historyCount_default_value);
	zend_string *property_historyCount_name = zend_string_init("historyCount", sizeof("historyCount") - 1, 1);
	zend_declare_typed_property(class_entry, property_historyCount_name, &property_historyCount_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_historyCount_name);

	zval property_permanentException_default_value;
	ZVAL_UNDEF(&property_permanentException_default_value);
	zend_string *property_permanentException_name = zend_string_init("permanentException", sizeof("permanentException") - 1, 1);
	zend_declare_typed_property(class_entry, property_permanentException_name, &property_permanentException_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_permanentException_name);

	zval property_ignoreSuspensions_default_value;
	ZVAL_UNDEF(&property_ignoreSuspensions_default_value);
	zend_string *property_ignoreSuspensions_name = zend_string_init("ignoreSuspensions", sizeof("ignoreSuspensions") - 1, 1);
	zend_declare_typed_property(class_entry, property_ignoreSuspensions_name, &property_ignoreSuspensions_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_ignoreSuspensions_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_LockMode(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("Drucron\\LockMode", IS_UNDEF, class_Drucron_LockMode_methods);

	zend_enum_add_case_cstr(class_entry, "Exclusive", NULL);

	zend_enum_add_case_cstr(class_entry, "Shared", NULL);

	zend_enum_add_case_cstr(class_entry, "None", NULL);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_RunStatus(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("Drucron\\RunStatus", IS_STRING, class_Drucron_RunStatus_methods);

	zval enum_case_Completed_value;
	zend_string *enum_case_Completed_value_str = zend_string_init("completed", strlen("completed"), 1);
	ZVAL_STR(&enum_case_Completed_value, enum_case_Completed_value_str);
	zend_enum_add_case_cstr(class_entry, "Completed", &enum_case_Completed_value);

	zval enum_case_Locked_value;
	zend_string *enum_case_Locked_value_str = zend_string_init("locked", strlen("locked"), 1);
	ZVAL_STR(&enum_case_Locked_value, enum_case_Locked_value_str);
	zend_enum_add_case_cstr(class_entry, "Locked", &enum_case_Locked_value);

	zval enum_case_Interrupted_value;
	zend_string *enum_case_Interrupted_value_str = zend_string_init("interrupted", strlen("interrupted"), 1);
	ZVAL_STR(&enum_case_Interrupted_value, enum_case_Interrupted_value_str);
	zend_enum_add_case_cstr(class_entry, "Interrupted", &enum_case_Interrupted_value);

	zval enum_case_LockLost_value;
	zend_string *enum_case_LockLost_value_str = zend_string_init("lock_lost", strlen("lock_lost"), 1);
	ZVAL_STR(&enum_case_LockLost_value, enum_case_LockLost_value_str);
	zend_enum_add_case_cstr(class_entry, "LockLost", &enum_case_LockLost_value);

	zval enum_case_TimeLimit_value;
	zend_string *enum_case_TimeLimit_value_str = zend_string_init("time_limit", strlen("time_limit"), 1);
	ZVAL_STR(&enum_case_TimeLimit_value, enum_case_TimeLimit_value_str);
	zend_enum_add_case_cstr(class_entry, "TimeLimit", &enum_case_TimeLimit_value);

	zval enum_case_Exhausted_value;
	zend_string *enum_case_Exhausted_value_str = zend_string_init("exhausted", strlen("exhausted"), 1);
	ZVAL_STR(&enum_case_Exhausted_value, enum_case_Exhausted_value_str);
	zend_enum_add_case_cstr(class_entry, "Exhausted", &enum_case_Exhausted_value);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Outcome(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("Drucron\\Outcome", IS_STRING, class_Drucron_Outcome_methods);

	zval enum_case_NotReached_value;
	zend_string *enum_case_NotReached_value_str = zend_string_init("not_reached", strlen("not_reached"), 1);
	ZVAL_STR(&enum_case_NotReached_value, enum_case_NotReached_value_str);
	zend_enum_add_case_cstr(class_entry, "NotReached", &enum_case_NotReached_value);

	zval enum_case_Succeeded_value;
	zend_string *enum_case_Succeeded_value_str = zend_string_init("succeeded", strlen("succeeded"), 1);
	ZVAL_STR(&enum_case_Succeeded_value, enum_case_Succeeded_value_str);
	zend_enum_add_case_cstr(class_entry, "Succeeded", &enum_case_Succeeded_value);

	zval enum_case_Failed_value;
	zend_string *enum_case_Failed_value_str = zend_string_init("failed", strlen("failed"), 1);
	ZVAL_STR(&enum_case_Failed_value, enum_case_Failed_value_str);
	zend_enum_add_case_cstr(class_entry, "Failed", &enum_case_Failed_value);

	zval enum_case_Died_value;
	zend_string *enum_case_Died_value_str = zend_string_init("died", strlen("died"), 1);
	ZVAL_STR(&enum_case_Died_value, enum_case_Died_value_str);
	zend_enum_add_case_cstr(class_entry, "Died", &enum_case_Died_value);

	zval enum_case_Locked_value;
	zend_string *enum_case_Locked_value_str = zend_string_init("locked", strlen("locked"), 1);
	ZVAL_STR(&enum_case_Locked_value, enum_case_Locked_value_str);
	zend_enum_add_case_cstr(class_entry, "Locked", &enum_case_Locked_value);

	zval enum_case_NotDue_value;
	zend_string *enum_case_NotDue_value_str = zend_string_init("not_due", strlen("not_due"), 1);
	ZVAL_STR(&enum_case_NotDue_value, enum_case_NotDue_value_str);
	zend_enum_add_case_cstr(class_entry, "NotDue", &enum_case_NotDue_value);

	zval enum_case_Paused_value;
	zend_string *enum_case_Paused_value_str = zend_string_init("paused", strlen("paused"), 1);
	ZVAL_STR(&enum_case_Paused_value, enum_case_Paused_value_str);
	zend_enum_add_case_cstr(class_entry, "Paused", &enum_case_Paused_value);

	zval enum_case_Interrupted_value;
	zend_string *enum_case_Interrupted_value_str = zend_string_init("interrupted", strlen("interrupted"), 1);
	ZVAL_STR(&enum_case_Interrupted_value, enum_case_Interrupted_value_str);
	zend_enum_add_case_cstr(class_entry, "Interrupted", &enum_case_Interrupted_value);

	zval enum_case_Suspended_value;
	zend_string *enum_case_Suspended_value_str = zend_string_init("suspended", strlen("suspended"), 1);
	ZVAL_STR(&enum_case_Suspended_value, enum_case_Suspended_value_str);
	zend_enum_add_case_cstr(class_entry, "Suspended", &enum_case_Suspended_value);

	zval enum_case_Unfinished_value;
	zend_string *enum_case_Unfinished_value_str = zend_string_init("unfinished", strlen("unfinished"), 1);
	ZVAL_STR(&enum_case_Unfinished_value, enum_case_Unfinished_value_str);
	zend_enum_add_case_cstr(class_entry, "Unfinished", &enum_case_Unfinished_value);

	zval enum_case_Empty_value;
	zend_string *enum_case_Empty_value_str = zend_string_init("empty", strlen("empty"), 1);
	ZVAL_STR(&enum_case_Empty_value, enum_case_Empty_value_str);
	zend_enum_add_case_cstr(class_entry, "Empty", &enum_case_Empty_value);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_StopReason(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("Drucron\\StopReason", IS_STRING, class_Drucron_StopReason_methods);

	zval enum_case_None_value;
	zend_string *enum_case_None_value_str = zend_string_init("none", strlen("none"), 1);
	ZVAL_STR(&enum_case_None_value, enum_case_None_value_str);
	zend_enum_add_case_cstr(class_entry, "None", &enum_case_None_value);

	zval enum_case_Drained_value;
	zend_string *enum_case_Drained_value_str = zend_string_init("drained", strlen("drained"), 1);
	ZVAL_STR(&enum_case_Drained_value, enum_case_Drained_value_str);
	zend_enum_add_case_cstr(class_entry, "Drained", &enum_case_Drained_value);

	zval enum_case_Budget_value;
	zend_string *enum_case_Budget_value_str = zend_string_init("budget", strlen("budget"), 1);
	ZVAL_STR(&enum_case_Budget_value, enum_case_Budget_value_str);
	zend_enum_add_case_cstr(class_entry, "Budget", &enum_case_Budget_value);

	zval enum_case_ItemLimit_value;
	zend_string *enum_case_ItemLimit_value_str = zend_string_init("item_limit", strlen("item_limit"), 1);
	ZVAL_STR(&enum_case_ItemLimit_value, enum_case_ItemLimit_value_str);
	zend_enum_add_case_cstr(class_entry, "ItemLimit", &enum_case_ItemLimit_value);

	zval enum_case_Suspended_value;
	zend_string *enum_case_Suspended_value_str = zend_string_init("suspended", strlen("suspended"), 1);
	ZVAL_STR(&enum_case_Suspended_value, enum_case_Suspended_value_str);
	zend_enum_add_case_cstr(class_entry, "Suspended", &enum_case_Suspended_value);

	zval enum_case_Locked_value;
	zend_string *enum_case_Locked_value_str = zend_string_init("locked", strlen("locked"), 1);
	ZVAL_STR(&enum_case_Locked_value, enum_case_Locked_value_str);
	zend_enum_add_case_cstr(class_entry, "Locked", &enum_case_Locked_value);

	zval enum_case_NotDue_value;
	zend_string *enum_case_NotDue_value_str = zend_string_init("not_due", strlen("not_due"), 1);
	ZVAL_STR(&enum_case_NotDue_value, enum_case_NotDue_value_str);
	zend_enum_add_case_cstr(class_entry, "NotDue", &enum_case_NotDue_value);

	zval enum_case_Interrupted_value;
	zend_string *enum_case_Interrupted_value_str = zend_string_init("interrupted", strlen("interrupted"), 1);
	ZVAL_STR(&enum_case_Interrupted_value, enum_case_Interrupted_value_str);
	zend_enum_add_case_cstr(class_entry, "Interrupted", &enum_case_Interrupted_value);

	zval enum_case_Error_value;
	zend_string *enum_case_Error_value_str = zend_string_init("error", strlen("error"), 1);
	ZVAL_STR(&enum_case_Error_value, enum_case_Error_value_str);
	zend_enum_add_case_cstr(class_entry, "Error", &enum_case_Error_value);

	zval enum_case_Died_value;
	zend_string *enum_case_Died_value_str = zend_string_init("died", strlen("died"), 1);
	ZVAL_STR(&enum_case_Died_value, enum_case_Died_value_str);
	zend_enum_add_case_cstr(class_entry, "Died", &enum_case_Died_value);

	zval enum_case_Exhausted_value;
	zend_string *enum_case_Exhausted_value_str = zend_string_init("exhausted", strlen("exhausted"), 1);
	ZVAL_STR(&enum_case_Exhausted_value, enum_case_Exhausted_value_str);
	zend_enum_add_case_cstr(class_entry, "Exhausted", &enum_case_Exhausted_value);

	zval enum_case_Paused_value;
	zend_string *enum_case_Paused_value_str = zend_string_init("paused", strlen("paused"), 1);
	ZVAL_STR(&enum_case_Paused_value, enum_case_Paused_value_str);
	zend_enum_add_case_cstr(class_entry, "Paused", &enum_case_Paused_value);

	zval enum_case_Throttled_value;
	zend_string *enum_case_Throttled_value_str = zend_string_init("throttled", strlen("throttled"), 1);
	ZVAL_STR(&enum_case_Throttled_value, enum_case_Throttled_value_str);
	zend_enum_add_case_cstr(class_entry, "Throttled", &enum_case_Throttled_value);

	zval enum_case_Outage_value;
	zend_string *enum_case_Outage_value_str = zend_string_init("outage", strlen("outage"), 1);
	ZVAL_STR(&enum_case_Outage_value, enum_case_Outage_value_str);
	zend_enum_add_case_cstr(class_entry, "Outage", &enum_case_Outage_value);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Store(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("Drucron\\Store", IS_STRING, class_Drucron_Store_methods);

	zval enum_case_Native_value;
	zend_string *enum_case_Native_value_str = zend_string_init("native", strlen("native"), 1);
	ZVAL_STR(&enum_case_Native_value, enum_case_Native_value_str);
	zend_enum_add_case_cstr(class_entry, "Native", &enum_case_Native_value);

	zval enum_case_Portable_value;
	zend_string *enum_case_Portable_value_str = zend_string_init("portable", strlen("portable"), 1);
	ZVAL_STR(&enum_case_Portable_value, enum_case_Portable_value_str);
	zend_enum_add_case_cstr(class_entry, "Portable", &enum_case_Portable_value);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_HookReport(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "HookReport", class_Drucron_HookReport_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_id_default_value;
	ZVAL_UNDEF(&property_id_default_value);
	zend_string *property_id_name = zend_string_init("id", sizeof("id") - 1, 1);
	zend_declare_typed_property(class_entry, property_id_name, &property_id_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_id_name);

	zend_string *property_outcome_class_Drucron_Outcome = zend_string_init("Drucron\\Outcome", sizeof("Drucron\\Outcome")-1, 1);
	zval property_outcome_default_value;
	ZVAL_UNDEF(&property_outcome_default_value);
	zend_string *property_outcome_name = zend_string_init("outcome", sizeof("outcome") - 1, 1);
	zend_declare_typed_property(class_entry, property_outcome_name, &property_outcome_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_outcome_class_Drucron_Outcome, 0, 0));
	zend_string_release(property_outcome_name);

	zval property_seconds_default_value;
	ZVAL_UNDEF(&property_seconds_default_value);
	zend_string *property_seconds_name = zend_string_init("seconds", sizeof("seconds") - 1, 1);
	zend_declare_typed_property(class_entry, property_seconds_name, &property_seconds_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_seconds_name);

	zval property_error_default_value;
	ZVAL_UNDEF(&property_error_default_value);
	zend_string *property_error_name = zend_string_init("error", sizeof("error") - 1, 1);
	zend_declare_typed_property(class_entry, property_error_name, &property_error_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_error_name);

	zval property_stack_default_value;
	ZVAL_UNDEF(&property_stack_default_value);
	zend_string *property_stack_name = zend_string_init("stack", sizeof("stack") - 1, 1);
	zend_declare_typed_property(class_entry, property_stack_name, &property_stack_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_stack_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_QueueReport(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "QueueReport", class_Drucron_QueueReport_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_id_default_value;
	ZVAL_UNDEF(&property_id_default_value);
	zend_string *property_id_name = zend_string_init("id", sizeof("id") - 1, 1);
	zend_declare_typed_property(class_entry, property_id_name, &property_id_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_id_name);

	zval property_name_default_value;
	ZVAL_UNDEF(&property_name_default_value);
	zend_string *property_name_name = zend_string_init("name", sizeof("name") - 1, 1);
	zend_declare_typed_property(class_entry, property_name_name, &property_name_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_name_name);

	zend_string *property_outcome_class_Drucron_Outcome = zend_string_init("Drucron\\Outcome", sizeof("Drucron\\Outcome")-1, 1);
	zval property_outcome_default_value;
	ZVAL_UNDEF(&property_outcome_default_value);
	zend_string *property_outcome_name = zend_string_init("outcome", sizeof("outcome") - 1, 1);
	zend_declare_typed_property(class_entry, property_outcome_name, &property_outcome_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_outcome_class_Drucron_Outcome, 0, 0));
	zend_string_release(property_outcome_name);

	zend_string *property_store_class_Drucron_Store = zend_string_init("Drucron\\Store", sizeof("Drucron\\Store")-1, 1);
	zval property_store_default_value;
	ZVAL_UNDEF(&property_store_default_value);
	zend_string *property_store_name = zend_string_init("store", sizeof("store") - 1, 1);
	zend_declare_typed_property(class_entry, property_store_name, &property_store_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_store_class_Drucron_Store, 0, 0));
	zend_string_release(property_store_name);

	zend_string *property_stopReason_class_Drucron_StopReason = zend_string_init("Drucron\\StopReason", sizeof("Drucron\\StopReason")-1, 1);
	zval property_stopReason_default_value;
	ZVAL_UNDEF(&property_stopReason_default_value);
	zend_string *property_stopReason_name = zend_string_init("stopReason", sizeof("stopReason") - 1, 1);
	zend_declare_typed_property(class_entry, property_stopReason_name, &property_stopReason_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_stopReason_class_Drucron_StopReason, 0, 0));
	zend_string_release(property_stopReason_name);

	zval property_seconds_default_value;
	ZVAL_UNDEF(&property_seconds_default_value);
	zend_string *property_seconds_name = zend_string_init("seconds", sizeof("seconds") - 1, 1);
	zend_declare_typed_property(class_entry, property_seconds_name, &property_seconds_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_seconds_name);

	zval property_succeeded_default_value;
	ZVAL_UNDEF(&property_succeeded_default_value);
	zend_string *property_succeeded_name = zend_string_init("succeeded", sizeof("succeeded") - 1, 1);
	zend_declare_typed_property(class_entry, property_succeeded_name, &property_succeeded_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_succeeded_name);

	zval property_failed_default_value;
	ZVAL_UNDEF(&property_failed_default_value);
	zend_string *property_failed_name = zend_string_init("failed", sizeof("failed") - 1, 1);
	zend_declare_typed_property(class_entry, property_failed_name, &property_failed_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_failed_name);

	zval property_requeued_default_value;
	ZVAL_UNDEF(&property_requeued_default_value);
	zend_string *property_requeued_name = zend_string_init("requeued", sizeof("requeued") - 1, 1);
	zend_declare_typed_property(class_entry, property_requeued_name, &property_requeued_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_requeued_name);

	zval property_delayed_default_value;
	ZVAL_UNDEF(&property_delayed_default_value);
	zend_string *property_delayed_name = zend_string_init("delayed", sizeof("delayed") - 1, 1);
	zend_declare_typed_property(class_entry, property_delayed_name, &property_delayed_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_delayed_name);

	zval property_passedOver_default_value;
	ZVAL_UNDEF(&property_passedOver_default_value);
	zend_string *property_passedOver_name = zend_string_init("passedOver", sizeof("passedOver") - 1, 1);
	zend_declare_typed_property(class_entry, property_passedOver_name, &property_passedOver_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_passedOver_name);

	zval property_setAside_default_value;
	ZVAL_UNDEF(&property_setAside_default_value);
	zend_string *property_setAside_name = zend_string_init("setAside", sizeof("setAside") - 1, 1);
	zend_declare_typed_property(class_entry, property_setAside_name, &property_setAside_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_setAside_name);

	zval property_error_default_value;
	ZVAL_UNDEF(&property_error_default_value);
	zend_string *property_error_name = zend_string_init("error", sizeof("error") - 1, 1);
	zend_declare_typed_property(class_entry, property_error_name, &property_error_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_error_name);

	zval property_stack_default_value;
	ZVAL_UNDEF(&property_stack_default_value);
	zend_string *property_stack_name = zend_string_init("stack", sizeof("stack") - 1, 1);
	zend_declare_typed_property(class_entry, property_stack_name, &property_stack_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_stack_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_RunReport(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "RunReport", class_Drucron_RunReport_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zend_string *property_status_class_Drucron_RunStatus = zend_string_init("Drucron\\RunStatus", sizeof("Drucron\\RunStatus")-1, 1);
	zval property_status_default_value;
	ZVAL_UNDEF(&property_status_default_value);
	zend_string *property_status_name = zend_string_init("status", sizeof("status") - 1, 1);
	zend_declare_typed_property(class_entry, property_status_name, &property_status_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_status_class_Drucron_RunStatus, 0, 0));
	zend_string_release(property_status_name);

	zval property_seconds_default_value;
	ZVAL_UNDEF(&property_seconds_default_value);
	zend_string *property_seconds_name = zend_string_init("seconds", sizeof("seconds") - 1, 1);
	zend_declare_typed_property(class_entry, property_seconds_name, &property_seconds_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_seconds_name);

	zval property_hooks_default_value;
	ZVAL_UNDEF(&property_hooks_default_value);
	zend_string *property_hooks_name = zend_string_init("hooks", sizeof("hooks") - 1, 1);
	zend_declare_typed_property(class_entry, property_hooks_name, &property_hooks_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_hooks_name);

	zval property_queues_default_value;
	ZVAL_UNDEF(&property_queues_default_value);
	zend_string *property_queues_name = zend_string_init("queues", sizeof("queues") - 1, 1);
	zend_declare_typed_property(class_entry, property_queues_name, &property_queues_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_queues_name);

	zval property_heartbeatProblem_default_value;
	ZVAL_UNDEF(&property_heartbeatProblem_default_value);
	zend_string *property_heartbeatProblem_name = zend_string_init("heartbeatProblem", sizeof("heartbeatProblem") - 1, 1);
	zend_declare_typed_property(class_entry, property_heartbeatProblem_name, &property_heartbeatProblem_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_heartbeatProblem_name);

	zval property_finished_default_value;
	ZVAL_UNDEF(&property_finished_default_value);
	zend_string *property_finished_name = zend_string_init("finished", sizeof("finished") - 1, 1);
	zend_declare_typed_property(class_entry, property_finished_name, &property_finished_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_finished_name);

	zval property_owed_default_value;
	ZVAL_UNDEF(&property_owed_default_value);
	zend_string *property_owed_name = zend_string_init("owed", sizeof("owed") - 1, 1);
	zend_declare_typed_property(class_entry, property_owed_name, &property_owed_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_owed_name);

	zval property_handedOver_default_value;
	ZVAL_UNDEF(&property_handedOver_default_value);
	zend_string *property_handedOver_name = zend_string_init("handedOver", sizeof("handedOver") - 1, 1);
	zend_declare_typed_property(class_entry, property_handedOver_name, &property_handedOver_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_handedOver_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Death(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Death", class_Drucron_Death_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_job_default_value;
	ZVAL_UNDEF(&property_job_default_value);
	zend_string *property_job_name = zend_string_init("job", sizeof("job") - 1, 1);
	zend_declare_typed_property(class_entry, property_job_name, &property_job_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_job_name);

	zval property_item_default_value;
	ZVAL_UNDEF(&property_item_default_value);
	zend_string *property_item_name = zend_string_init("item", sizeof("item") - 1, 1);
	zend_declare_typed_property(class_entry, property_item_name, &property_item_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_item_name);

	zval property_error_default_value;
	ZVAL_UNDEF(&property_error_default_value);
	zend_string *property_error_name = zend_string_init("error", sizeof("error") - 1, 1);
	zend_declare_typed_property(class_entry, property_error_name, &property_error_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_error_name);

	zval property_host_default_value;
	ZVAL_UNDEF(&property_host_default_value);
	zend_string *property_host_name = zend_string_init("host", sizeof("host") - 1, 1);
	zend_declare_typed_property(class_entry, property_host_name, &property_host_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_host_name);

	zval property_started_default_value;
	ZVAL_UNDEF(&property_started_default_value);
	zend_string *property_started_name = zend_string_init("started", sizeof("started") - 1, 1);
	zend_declare_typed_property(class_entry, property_started_name, &property_started_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_started_name);

	zval property_seconds_default_value;
	ZVAL_UNDEF(&property_seconds_default_value);
	zend_string *property_seconds_name = zend_string_init("seconds", sizeof("seconds") - 1, 1);
	zend_declare_typed_property(class_entry, property_seconds_name, &property_seconds_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_seconds_name);

	zval property_succeeded_default_value;
	ZVAL_UNDEF(&property_succeeded_default_value);
	zend_string *property_succeeded_name = zend_string_init("succeeded", sizeof("succeeded") - 1, 1);
	zend_declare_typed_property(class_entry, property_succeeded_name, &property_succeeded_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_succeeded_name);

	zval property_stack_default_value;
	ZVAL_UNDEF(&property_stack_default_value);
	zend_string *property_stack_name = zend_string_init("stack", sizeof("stack") - 1, 1);
	zend_declare_typed_property(class_entry, property_stack_name, &property_stack_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_stack_name);

	zval property_memory_default_value;
	ZVAL_UNDEF(&property_memory_default_value);
	zend_string *property_memory_name = zend_string_init("memory", sizeof("memory") - 1, 1);
	zend_declare_typed_property(class_entry, property_memory_name, &property_memory_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_memory_name);

	zval property_overLimit_default_value;
	ZVAL_UNDEF(&property_overLimit_default_value);
	zend_string *property_overLimit_name = zend_string_init("overLimit", sizeof("overLimit") - 1, 1);
	zend_declare_typed_property(class_entry, property_overLimit_name, &property_overLimit_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_overLimit_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Host(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Host", class_Drucron_Host_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Runner(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Runner", class_Drucron_Runner_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval const_API_VERSION_value;
	ZVAL_LONG(&const_API_VERSION_value, 4);
	zend_string *const_API_VERSION_name = zend_string_init_interned("API_VERSION", sizeof("API_VERSION") - 1, 1);
	zend_declare_class_constant_ex(class_entry, const_API_VERSION_name, &const_API_VERSION_value, ZEND_ACC_PUBLIC, NULL);
	zend_string_release(const_API_VERSION_name);

	zend_string *property_database_class_Drucron_Database = zend_string_init("Drucron\\Database", sizeof("Drucron\\Database")-1, 1);
	zval property_database_default_value;
	ZVAL_UNDEF(&property_database_default_value);
	zend_string *property_database_name = zend_string_init("database", sizeof("database") - 1, 1);
	zend_declare_typed_property(class_entry, property_database_name, &property_database_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_database_class_Drucron_Database, 0, 0));
	zend_string_release(property_database_name);

	zend_string *property_settings_class_Drucron_Settings = zend_string_init("Drucron\\Settings", sizeof("Drucron\\Settings")-1, 1);
	zval property_settings_default_value;
	ZVAL_UNDEF(&property_settings_default_value);
	zend_string *property_settings_name = zend_string_init("settings", sizeof("settings") - 1, 1);
	zend_declare_typed_property(class_entry, property_settings_name, &property_settings_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_settings_class_Drucron_Settings, 0, MAY_BE_NULL));
	zend_string_release(property_settings_name);

	zend_string *property_host_class_Drucron_Host = zend_string_init("Drucron\\Host", sizeof("Drucron\\Host")-1, 1);
	zval property_host_default_value;
	ZVAL_UNDEF(&property_host_default_value);
	zend_string *property_host_name = zend_string_init("host", sizeof("host") - 1, 1);
	zend_declare_typed_property(class_entry, property_host_name, &property_host_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_host_class_Drucron_Host, 0, MAY_BE_NULL));
	zend_string_release(property_host_name);

	zend_string *property_lockService_class_Drucron_LockService = zend_string_init("Drucron\\LockService", sizeof("Drucron\\LockService")-1, 1);
	zval property_lockService_default_value;
	ZVAL_UNDEF(&property_lockService_default_value);
	zend_string *property_lockService_name = zend_string_init("lockService", sizeof("lockService") - 1, 1);
	zend_declare_typed_property(class_entry, property_lockService_name, &property_lockService_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_lockService_class_Drucron_LockService, 0, MAY_BE_NULL));
	zend_string_release(property_lockService_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Plan(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Plan", class_Drucron_Plan_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_job_default_value;
	ZVAL_UNDEF(&property_job_default_value);
	zend_string *property_job_name = zend_string_init("job", sizeof("job") - 1, 1);
	zend_declare_typed_property(class_entry, property_job_name, &property_job_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_job_name);

	zval property_budget_default_value;
	ZVAL_UNDEF(&property_budget_default_value);
	zend_string *property_budget_name = zend_string_init("budget", sizeof("budget") - 1, 1);
	zend_declare_typed_property(class_entry, property_budget_name, &property_budget_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_budget_name);

	zval property_concurrency_default_value;
	ZVAL_UNDEF(&property_concurrency_default_value);
	zend_string *property_concurrency_name = zend_string_init("concurrency", sizeof("concurrency") - 1, 1);
	zend_declare_typed_property(class_entry, property_concurrency_name, &property_concurrency_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_concurrency_name);

	zval property_itemLimit_default_value;
	ZVAL_UNDEF(&property_itemLimit_default_value);
	zend_string *property_itemLimit_name = zend_string_init("itemLimit", sizeof("itemLimit") - 1, 1);
	zend_declare_typed_property(class_entry, property_itemLimit_name, &property_itemLimit_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_itemLimit_name);

	zval property_native_default_value;
	ZVAL_UNDEF(&property_native_default_value);
	zend_string *property_native_name = zend_string_init("native", sizeof("native") - 1, 1);
	zend_declare_typed_property(class_entry, property_native_name, &property_native_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_native_name);

	zval property_due_default_value;
	ZVAL_UNDEF(&property_due_default_value);
	zend_string *property_due_name = zend_string_init("due", sizeof("due") - 1, 1);
	zend_declare_typed_property(class_entry, property_due_name, &property_due_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG|MAY_BE_NULL));
	zend_string_release(property_due_name);

	zval property_inRound_default_value;
	ZVAL_UNDEF(&property_inRound_default_value);
	zend_string *property_inRound_name = zend_string_init("inRound", sizeof("inRound") - 1, 1);
	zend_declare_typed_property(class_entry, property_inRound_name, &property_inRound_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_inRound_name);

	zval property_first_default_value;
	ZVAL_UNDEF(&property_first_default_value);
	zend_string *property_first_name = zend_string_init("first", sizeof("first") - 1, 1);
	zend_declare_typed_property(class_entry, property_first_name, &property_first_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_first_name);

	zval property_apart_default_value;
	ZVAL_UNDEF(&property_apart_default_value);
	zend_string *property_apart_name = zend_string_init("apart", sizeof("apart") - 1, 1);
	zend_declare_typed_property(class_entry, property_apart_name, &property_apart_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_apart_name);

	zval property_followsAll_default_value;
	ZVAL_UNDEF(&property_followsAll_default_value);
	zend_string *property_followsAll_name = zend_string_init("followsAll", sizeof("followsAll") - 1, 1);
	zend_declare_typed_property(class_entry, property_followsAll_name, &property_followsAll_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_followsAll_name);

	zval property_waiting_default_value;
	ZVAL_UNDEF(&property_waiting_default_value);
	zend_string *property_waiting_name = zend_string_init("waiting", sizeof("waiting") - 1, 1);
	zend_declare_typed_property(class_entry, property_waiting_name, &property_waiting_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_waiting_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Survey(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Survey", class_Drucron_Survey_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_plans_default_value;
	ZVAL_UNDEF(&property_plans_default_value);
	zend_string *property_plans_name = zend_string_init("plans", sizeof("plans") - 1, 1);
	zend_declare_typed_property(class_entry, property_plans_name, &property_plans_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_plans_name);

	zval property_finishDue_default_value;
	ZVAL_UNDEF(&property_finishDue_default_value);
	zend_string *property_finishDue_name = zend_string_init("finishDue", sizeof("finishDue") - 1, 1);
	zend_declare_typed_property(class_entry, property_finishDue_name, &property_finishDue_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG|MAY_BE_NULL));
	zend_string_release(property_finishDue_name);

	zval property_release_default_value;
	ZVAL_UNDEF(&property_release_default_value);
	zend_string *property_release_name = zend_string_init("release", sizeof("release") - 1, 1);
	zend_declare_typed_property(class_entry, property_release_name, &property_release_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_release_name);

	zval property_paused_default_value;
	ZVAL_UNDEF(&property_paused_default_value);
	zend_string *property_paused_name = zend_string_init("paused", sizeof("paused") - 1, 1);
	zend_declare_typed_property(class_entry, property_paused_name, &property_paused_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_paused_name);

	zval property_renewAt_default_value;
	ZVAL_UNDEF(&property_renewAt_default_value);
	zend_string *property_renewAt_name = zend_string_init("renewAt", sizeof("renewAt") - 1, 1);
	zend_declare_typed_property(class_entry, property_renewAt_name, &property_renewAt_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_renewAt_name);

	zend_string *property_settings_class_Drucron_Settings = zend_string_init("Drucron\\Settings", sizeof("Drucron\\Settings")-1, 1);
	zval property_settings_default_value;
	ZVAL_UNDEF(&property_settings_default_value);
	zend_string *property_settings_name = zend_string_init("settings", sizeof("settings") - 1, 1);
	zend_declare_typed_property(class_entry, property_settings_name, &property_settings_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_settings_class_Drucron_Settings, 0, MAY_BE_NULL));
	zend_string_release(property_settings_name);

	zend_string *property_database_class_Drucron_Connection = zend_string_init("Drucron\\Connection", sizeof("Drucron\\Connection")-1, 1);
	zval property_database_default_value;
	ZVAL_UNDEF(&property_database_default_value);
	zend_string *property_database_name = zend_string_init("database", sizeof("database") - 1, 1);
	zend_declare_typed_property(class_entry, property_database_name, &property_database_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_database_class_Drucron_Connection, 0, MAY_BE_NULL));
	zend_string_release(property_database_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Overseer(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Overseer", class_Drucron_Overseer_methods);
	class_entry = zend_register_internal_interface(&ce);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Supervisor(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Supervisor", class_Drucron_Supervisor_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zend_string *property_runner_class_Drucron_Runner = zend_string_init("Drucron\\Runner", sizeof("Drucron\\Runner")-1, 1);
	zval property_runner_default_value;
	ZVAL_UNDEF(&property_runner_default_value);
	zend_string *property_runner_name = zend_string_init("runner", sizeof("runner") - 1, 1);
	zend_declare_typed_property(class_entry, property_runner_name, &property_runner_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_runner_class_Drucron_Runner, 0, 0));
	zend_string_release(property_runner_name);

	zend_string *property_overseer_class_Drucron_Overseer = zend_string_init("Drucron\\Overseer", sizeof("Drucron\\Overseer")-1, 1);
	zval property_overseer_default_value;
	ZVAL_UNDEF(&property_overseer_default_value);
	zend_string *property_overseer_name = zend_string_init("overseer", sizeof("overseer") - 1, 1);
	zend_declare_typed_property(class_entry, property_overseer_name, &property_overseer_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_overseer_class_Drucron_Overseer, 0, 0));
	zend_string_release(property_overseer_name);

	zval property_command_default_value;
	ZVAL_UNDEF(&property_command_default_value);
	zend_string *property_command_name = zend_string_init("command", sizeof("command") - 1, 1);
	zend_declare_typed_property(class_entry, property_command_name, &property_command_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_command_name);

	zval property_workers_default_value;
	ZVAL_UNDEF(&property_workers_default_value);
	zend_string *property_workers_name = zend_string_init("workers", sizeof("workers") - 1, 1);
	zend_declare_typed_property(class_entry, property_workers_name, &property_workers_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_workers_name);

	zval property_memoryLimit_default_value;
	ZVAL_UNDEF(&property_memoryLimit_default_value);
	zend_string *property_memoryLimit_name = zend_string_init("memoryLimit", sizeof("memoryLimit") - 1, 1);
	zend_declare_typed_property(class_entry, property_memoryLimit_name, &property_memoryLimit_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_memoryLimit_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Task(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("Drucron\\Task", IS_UNDEF, class_Drucron_Task_methods);

	zend_enum_add_case_cstr(class_entry, "Job", NULL);

	zend_enum_add_case_cstr(class_entry, "Survey", NULL);

	zend_enum_add_case_cstr(class_entry, "Finish", NULL);

	zend_enum_add_case_cstr(class_entry, "TakeOver", NULL);

	zend_enum_add_case_cstr(class_entry, "Visit", NULL);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Turn(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Turn", class_Drucron_Turn_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zend_string *property_task_class_Drucron_Task = zend_string_init("Drucron\\Task", sizeof("Drucron\\Task")-1, 1);
	zval property_task_default_value;
	ZVAL_UNDEF(&property_task_default_value);
	zend_string *property_task_name = zend_string_init("task", sizeof("task") - 1, 1);
	zend_declare_typed_property(class_entry, property_task_name, &property_task_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_task_class_Drucron_Task, 0, 0));
	zend_string_release(property_task_name);

	zval property_job_default_value;
	ZVAL_UNDEF(&property_job_default_value);
	zend_string *property_job_name = zend_string_init("job", sizeof("job") - 1, 1);
	zend_declare_typed_property(class_entry, property_job_name, &property_job_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_job_name);

	zval property_orders_default_value;
	ZVAL_UNDEF(&property_orders_default_value);
	zend_string *property_orders_name = zend_string_init("orders", sizeof("orders") - 1, 1);
	zend_declare_typed_property(class_entry, property_orders_name, &property_orders_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_orders_name);

	zval property_continues_default_value;
	ZVAL_UNDEF(&property_continues_default_value);
	zend_string *property_continues_name = zend_string_init("continues", sizeof("continues") - 1, 1);
	zend_declare_typed_property(class_entry, property_continues_name, &property_continues_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_continues_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Sighting(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Sighting", class_Drucron_Sighting_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_exists_default_value;
	ZVAL_UNDEF(&property_exists_default_value);
	zend_string *property_exists_name = zend_string_init("exists", sizeof("exists") - 1, 1);
	zend_declare_typed_property(class_entry, property_exists_name, &property_exists_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_exists_name);

	zval property_frozen_default_value;
	ZVAL_UNDEF(&property_frozen_default_value);
	zend_string *property_frozen_name = zend_string_init("frozen", sizeof("frozen") - 1, 1);
	zend_declare_typed_property(class_entry, property_frozen_name, &property_frozen_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_frozen_name);

	zval property_asleepFor_default_value;
	ZVAL_UNDEF(&property_asleepFor_default_value);
	zend_string *property_asleepFor_name = zend_string_init("asleepFor", sizeof("asleepFor") - 1, 1);
	zend_declare_typed_property(class_entry, property_asleepFor_name, &property_asleepFor_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_asleepFor_name);

	zval property_stack_default_value;
	ZVAL_UNDEF(&property_stack_default_value);
	zend_string *property_stack_name = zend_string_init("stack", sizeof("stack") - 1, 1);
	zend_declare_typed_property(class_entry, property_stack_name, &property_stack_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_stack_name);

	zval property_memory_default_value;
	ZVAL_UNDEF(&property_memory_default_value);
	zend_string *property_memory_name = zend_string_init("memory", sizeof("memory") - 1, 1);
	zend_declare_typed_property(class_entry, property_memory_name, &property_memory_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_memory_name);

	return class_entry;
}

static zend_class_entry *register_class_Drucron_Process(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Drucron", "Process", class_Drucron_Process_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
