PHP_ARG_ENABLE([drucron],
  [whether to enable drucron],
  [AS_HELP_STRING([--enable-drucron], [Enable drucron])],
  [yes])

PHP_ARG_WITH([drucron-mysql-config],
  [for the mysql_config that drucron should use],
  [AS_HELP_STRING([--with-drucron-mysql-config=PATH],
    [The client library's mysql_config or mariadb_config (default: the one on the PATH)])],
  [no],
  [no])

PHP_ARG_ENABLE([drucron-werror],
  [whether warnings in drucron are errors],
  [AS_HELP_STRING([--enable-drucron-werror], [Treat compiler warnings as errors])],
  [no],
  [no])

if test "$PHP_DRUCRON" != "no"; then
  case "$PHP_DRUCRON_MYSQL_CONFIG" in
    no|yes) AC_PATH_PROGS([DRUCRON_MYSQL_CONFIG], [mysql_config mariadb_config]) ;;
    *) DRUCRON_MYSQL_CONFIG=$PHP_DRUCRON_MYSQL_CONFIG ;;
  esac

  drucron_missing="drucron needs the MySQL client library and its headers. Install default-libmysqlclient-dev (Debian, Ubuntu), mariadb-connector-c-devel (Fedora, RHEL) or mariadb-connector-c-dev (Alpine), or give --with-drucron-mysql-config=PATH."
  if test ! -x "$DRUCRON_MYSQL_CONFIG"; then
    AC_MSG_ERROR([$drucron_missing])
  fi
  drucron_includes=`"$DRUCRON_MYSQL_CONFIG" --include`
  drucron_libraries=`"$DRUCRON_MYSQL_CONFIG" --libs`

  AC_MSG_CHECKING([whether a program links with the MySQL client library])
  drucron_saved_cppflags=$CPPFLAGS
  drucron_saved_libs=$LIBS
  CPPFLAGS="$CPPFLAGS $drucron_includes"
  LIBS="$LIBS $drucron_libraries"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mysql.h>]], [[return mysql_init(0) == 0;]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([$drucron_missing])])
  CPPFLAGS=$drucron_saved_cppflags
  LIBS=$drucron_saved_libs

  PHP_EVAL_INCLINE([$drucron_includes])
  PHP_EVAL_LIBLINE([$drucron_libraries], [DRUCRON_SHARED_LIBADD])
  dnl Older C libraries keep shm_open() apart.
  AC_CHECK_LIB([rt], [shm_open], [PHP_ADD_LIBRARY([rt], [1], [DRUCRON_SHARED_LIBADD])])
  DRUCRON_SHARED_LIBADD="$DRUCRON_SHARED_LIBADD -pthread"
  PHP_SUBST([DRUCRON_SHARED_LIBADD])

  dnl PHP's headers need the GNU flavour of C11, and its macros leave parameters unused.
  drucron_cflags="-std=gnu11 -pthread -fvisibility=hidden -Wall -Wextra -Wno-unused-parameter -DZEND_ENABLE_STATIC_TSRMLS_CACHE=1"
  if test "$PHP_DRUCRON_WERROR" != "no"; then
    drucron_cflags="$drucron_cflags -Werror"
  fi

  PHP_NEW_EXTENSION([drucron], m4_normalize([
    drucron.c lock.c queue.c
    src/base.c src/id_map.c
    src/db/db.c src/db/mysql_connect.c src/db/mysql_db.c
    src/liveness/estate.c src/liveness/host_lock.c src/liveness/owner.c src/liveness/recorder.c
    src/liveness/heartbeat.c src/liveness/rescue.c src/liveness/session.c src/liveness/ticker.c
    src/liveness/watchdog.c
    src/os/os_posix.c src/os/os_windows.c
    src/os/chance.c src/os/programs.c
    src/php/ask.c src/php/backend.c src/php/backlog_call.c
    src/php/blocked_stack.c src/php/caught_errors.c src/php/classes.c src/php/overseer.c
    src/php/connection.c src/php/database.c src/php/guard.c
    src/php/host.c src/php/host_class.c src/php/interrupt.c src/php/job_call.c src/php/jobs.c
    src/php/lock_class.c src/php/php_run.c src/php/process.c src/php/reports.c
    src/php/resources.c src/php/runner.c src/php/supervisor_class.c src/php/transaction.c
    src/php/turn_class.c src/php/values.c
    src/process/connection_plan.c src/process/deadline.c src/process/death_watch.c
    src/process/fork_server.c src/process/memory_plan.c src/process/parent_watch.c src/process/pool.c
    src/process/queue_poll.c src/process/tally.c
    src/process/sheet.c src/process/site.c src/process/sites.c src/process/visits.c src/process/supervise_run.c src/process/supervisor.c src/process/wake.c
    src/process/file_locks.c src/process/launch.c src/process/output_relay.c src/process/split.c src/process/stand_in.c
    src/run/backlog.c
    src/run/backlog_items.c
    src/run/call.c src/run/failures.c src/run/fate.c src/run/history.c src/run/job.c src/run/marks.c src/run/one_run.c
    src/run/pace.c src/run/resident.c src/run/round.c src/run/rotation.c src/run/run.c src/run/scheduler.c src/run/turn.c
    src/run/executor.c src/run/ledger.c
    src/store/digests.c src/store/distinct.c src/store/twins.c
    src/store/atomic_store.c src/store/portable_store.c src/store/stores.c src/store/table.c src/store/unique_store.c
    src/store/joint_delete.c src/store/id_set.c src/store/lease.c src/store/native_store.c src/store/scan.c src/store/glance.c
  ]), [$ext_shared], [], [$drucron_cflags])
  PHP_ADD_BUILD_DIR([$ext_builddir/src])
  PHP_ADD_BUILD_DIR([$ext_builddir/src/db])
  PHP_ADD_BUILD_DIR([$ext_builddir/src/liveness])
  PHP_ADD_BUILD_DIR([$ext_builddir/src/os])
  PHP_ADD_BUILD_DIR([$ext_builddir/src/php])
  PHP_ADD_BUILD_DIR([$ext_builddir/src/process])
  PHP_ADD_BUILD_DIR([$ext_builddir/src/run])
  PHP_ADD_BUILD_DIR([$ext_builddir/src/store])
  PHP_ADD_EXTENSION_DEP([drucron], [spl])
fi
