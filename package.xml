<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by tools/package-xml. -->
<package version="2.0" xmlns="http://pear.php.net/dtd/package-2.0">
 <name>drucron</name>
 <channel>pecl.php.net</channel>
 <summary>Drupal's cron service as a PHP extension</summary>
 <description>Runs Drupal's cron hooks and queues, with the Drupal module of the same name.</description>
 <lead><name>The drucron maintainers</name><user>drucron</user><email/><active>yes</active></lead>
 <date>2027-01-02</date>
 <version><release>4.0.0</release><api>4.0.0</api></version>
 <stability><release>stable</release><api>stable</api></stability>
 <license>BSD-3-Clause</license>
 <notes>See CHANGELOG.md.</notes>
 <contents>
  <dir name="/">
   <file name="CHANGELOG.md" role="doc"/>
   <file name="LICENSE" role="doc"/>
   <file name="README.md" role="doc"/>
   <file name="config.m4" role="src"/>
   <file name="config.w32" role="src"/>
   <file name="drucron.c" role="src"/>
   <file name="drucron_arginfo.h" role="src"/>
   <file name="lock.c" role="src"/>
   <file name="php_drucron.h" role="src"/>
   <file name="queue.c" role="src"/>
   <file name="src/base.c" role="src"/>
   <file name="src/base.h" role="src"/>
   <file name="src/db/db.c" role="src"/>
   <file name="src/db/db.h" role="src"/>
   <file name="src/db/mysql_connect.c" role="src"/>
   <file name="src/db/mysql_connect.h" role="src"/>
   <file name="src/db/mysql_db.c" role="src"/>
   <file name="src/db/mysql_db.h" role="src"/>
   <file name="src/id_map.c" role="src"/>
   <file name="src/id_map.h" role="src"/>
   <file name="src/liveness/estate.c" role="src"/>
   <file name="src/liveness/estate.h" role="src"/>
   <file name="src/liveness/heartbeat.c" role="src"/>
   <file name="src/liveness/heartbeat.h" role="src"/>
   <file name="src/liveness/host_lock.c" role="src"/>
   <file name="src/liveness/host_lock.h" role="src"/>
   <file name="src/liveness/lock.h" role="src"/>
   <file name="src/liveness/owner.c" role="src"/>
   <file name="src/liveness/owner.h" role="src"/>
   <file name="src/liveness/recorder.c" role="src"/>
   <file name="src/liveness/recorder.h" role="src"/>
   <file name="src/liveness/rescue.c" role="src"/>
   <file name="src/liveness/rescue.h" role="src"/>
   <file name="src/liveness/session.c" role="src"/>
   <file name="src/liveness/session.h" role="src"/>
   <file name="src/liveness/ticker.c" role="src"/>
   <file name="src/liveness/ticker.h" role="src"/>
   <file name="src/liveness/watchdog.c" role="src"/>
   <file name="src/liveness/watchdog.h" role="src"/>
   <file name="src/os/chance.c" role="src"/>
   <file name="src/os/os.h" role="src"/>
   <file name="src/os/os_posix.c" role="src"/>
   <file name="src/os/os_windows.c" role="src"/>
   <file name="src/os/programs.c" role="src"/>
   <file name="src/os/programs.h" role="src"/>
   <file name="src/php/ask.c" role="src"/>
   <file name="src/php/backend.c" role="src"/>
   <file name="src/php/backlog_call.c" role="src"/>
   <file name="src/php/blocked_stack.c" role="src"/>
   <file name="src/php/caught_errors.c" role="src"/>
   <file name="src/php/classes.c" role="src"/>
   <file name="src/php/classes.h" role="src"/>
   <file name="src/php/connection.c" role="src"/>
   <file name="src/php/connection.h" role="src"/>
   <file name="src/php/database.c" role="src"/>
   <file name="src/php/database.h" role="src"/>
   <file name="src/php/delayed_oom.h" role="src"/>
   <file name="src/php/guard.c" role="src"/>
   <file name="src/php/guard.h" role="src"/>
   <file name="src/php/host.c" role="src"/>
   <file name="src/php/host_class.c" role="src"/>
   <file name="src/php/interrupt.c" role="src"/>
   <file name="src/php/job_call.c" role="src"/>
   <file name="src/php/jobs.c" role="src"/>
   <file name="src/php/lock_class.c" role="src"/>
   <file name="src/php/php_run.c" role="src"/>
   <file name="src/php/php_run.h" role="src"/>
   <file name="src/php/process.c" role="src"/>
   <file name="src/php/reports.c" role="src"/>
   <file name="src/php/resources.c" role="src"/>
   <file name="src/php/runner.c" role="src"/>
   <file name="src/php/supervisor_class.c" role="src"/>
   <file name="src/php/transaction.c" role="src"/>
   <file name="src/php/transaction.h" role="src"/>
   <file name="src/php/turn_class.c" role="src"/>
   <file name="src/php/values.c" role="src"/>
   <file name="src/php/values.h" role="src"/>
   <file name="src/process/connection_plan.c" role="src"/>
   <file name="src/process/connection_plan.h" role="src"/>
   <file name="src/process/deadline.c" role="src"/>
   <file name="src/process/deadline.h" role="src"/>
   <file name="src/process/death_watch.c" role="src"/>
   <file name="src/process/death_watch.h" role="src"/>
   <file name="src/process/file_locks.c" role="src"/>
   <file name="src/process/file_locks.h" role="src"/>
   <file name="src/process/fork_server.c" role="src"/>
   <file name="src/process/fork_server.h" role="src"/>
   <file name="src/process/launch.c" role="src"/>
   <file name="src/process/launch.h" role="src"/>
   <file name="src/process/memory_plan.c" role="src"/>
   <file name="src/process/memory_plan.h" role="src"/>
   <file name="src/process/output_relay.c" role="src"/>
   <file name="src/process/output_relay.h" role="src"/>
   <file name="src/process/parent_watch.c" role="src"/>
   <file name="src/process/parent_watch.h" role="src"/>
   <file name="src/process/pool.c" role="src"/>
   <file name="src/process/pool.h" role="src"/>
   <file name="src/process/queue_poll.c" role="src"/>
   <file name="src/process/queue_poll.h" role="src"/>
   <file name="src/process/sheet.c" role="src"/>
   <file name="src/process/sheet.h" role="src"/>
   <file name="src/process/split.c" role="src"/>
   <file name="src/process/split.h" role="src"/>
   <file name="src/process/stand_in.c" role="src"/>
   <file name="src/process/stand_in.h" role="src"/>
   <file name="src/process/supervise_resident.c" role="src"/>
   <file name="src/process/supervise_run.c" role="src"/>
   <file name="src/process/supervisor.c" role="src"/>
   <file name="src/process/supervisor.h" role="src"/>
   <file name="src/process/tally.c" role="src"/>
   <file name="src/process/tally.h" role="src"/>
   <file name="src/process/wake.c" role="src"/>
   <file name="src/process/wake.h" role="src"/>
   <file name="src/run/backlog.c" role="src"/>
   <file name="src/run/backlog.h" role="src"/>
   <file name="src/run/backlog_data.h" role="src"/>
   <file name="src/run/backlog_items.c" role="src"/>
   <file name="src/run/backlog_items.h" role="src"/>
   <file name="src/run/call.c" role="src"/>
   <file name="src/run/call.h" role="src"/>
   <file name="src/run/executor.c" role="src"/>
   <file name="src/run/executor.h" role="src"/>
   <file name="src/run/failures.c" role="src"/>
   <file name="src/run/failures.h" role="src"/>
   <file name="src/run/fate.c" role="src"/>
   <file name="src/run/fate.h" role="src"/>
   <file name="src/run/history.c" role="src"/>
   <file name="src/run/history.h" role="src"/>
   <file name="src/run/host.h" role="src"/>
   <file name="src/run/job.c" role="src"/>
   <file name="src/run/job.h" role="src"/>
   <file name="src/run/ledger.c" role="src"/>
   <file name="src/run/ledger.h" role="src"/>
   <file name="src/run/marks.c" role="src"/>
   <file name="src/run/marks.h" role="src"/>
   <file name="src/run/one_run.c" role="src"/>
   <file name="src/run/pace.c" role="src"/>
   <file name="src/run/pace.h" role="src"/>
   <file name="src/run/policy.h" role="src"/>
   <file name="src/run/queue.h" role="src"/>
   <file name="src/run/resident.c" role="src"/>
   <file name="src/run/rotation.c" role="src"/>
   <file name="src/run/rotation.h" role="src"/>
   <file name="src/run/round.c" role="src"/>
   <file name="src/run/run.c" role="src"/>
   <file name="src/run/run.h" role="src"/>
   <file name="src/run/scheduler.c" role="src"/>
   <file name="src/run/scheduler.h" role="src"/>
   <file name="src/run/settings.h" role="src"/>
   <file name="src/run/transaction.h" role="src"/>
   <file name="src/run/turn.c" role="src"/>
   <file name="src/run/turn.h" role="src"/>
   <file name="src/run/turn_data.h" role="src"/>
   <file name="src/run/verdict.h" role="src"/>
   <file name="src/store/atomic_store.c" role="src"/>
   <file name="src/store/digests.c" role="src"/>
   <file name="src/store/digests.h" role="src"/>
   <file name="src/store/distinct.c" role="src"/>
   <file name="src/store/distinct.h" role="src"/>
   <file name="src/store/expire.h" role="src"/>
   <file name="src/store/glance.c" role="src"/>
   <file name="src/store/glance.h" role="src"/>
   <file name="src/store/id_set.c" role="src"/>
   <file name="src/store/id_set.h" role="src"/>
   <file name="src/store/joint_delete.c" role="src"/>
   <file name="src/store/joint_delete.h" role="src"/>
   <file name="src/store/lease.c" role="src"/>
   <file name="src/store/lease.h" role="src"/>
   <file name="src/store/native_store.c" role="src"/>
   <file name="src/store/portable_store.c" role="src"/>
   <file name="src/store/scan.c" role="src"/>
   <file name="src/store/scan.h" role="src"/>
   <file name="src/store/source.h" role="src"/>
   <file name="src/store/store.h" role="src"/>
   <file name="src/store/stores.c" role="src"/>
   <file name="src/store/stores.h" role="src"/>
   <file name="src/store/table.c" role="src"/>
   <file name="src/store/table.h" role="src"/>
   <file name="src/store/twins.c" role="src"/>
   <file name="src/store/twins.h" role="src"/>
   <file name="src/store/unique_store.c" role="src"/>
  </dir>
 </contents>
 <dependencies>
  <required><php><min>8.2.0</min></php><pearinstaller><min>1.10.0</min></pearinstaller></required>
 </dependencies>
 <providesextension>drucron</providesextension>
 <extsrcrelease/>
</package>
