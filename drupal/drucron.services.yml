parameters:
  # Filled in when the container is compiled.
  drucron.compiled_for: 0
  drucron.cron_owner: ''
  drucron.lock_is_semaphore: true
  drucron.service_jobs: {}

services:
  _defaults:
    autowire: true

  Drupal\drucron\Availability:
    arguments:
      $cronOwner: '%drucron.cron_owner%'
      $compiledFor: '%drucron.compiled_for%'
      # Drupal 11.0 to 11.2 cannot autowire this one.
      $keyValue: '@keyvalue'
  Drupal\drucron\Thresholds: ~
  Drupal\drucron\Database\ConnectionKeeper: ~
  Drupal\drucron\Database\NativeConnection: ~
  Drupal\drucron\Database\Tables: ~
  Drupal\drucron\Job\HookPace: ~
  Drupal\drucron\Schedule\Retries: ~
  Drupal\drucron\Schedule\Timetable: ~
  Drupal\drucron\Job\JobRepository:
    arguments:
      $workers: '@plugin.manager.queue_worker'
      $serviceJobs: '%drucron.service_jobs%'
  Drupal\drucron\Job\JobSettings: ~
  Drupal\drucron\Job\ManualRuns:
    arguments:
      $keyValue: '@keyvalue'
  Drupal\drucron\Job\Pauses:
    arguments:
      $keyValue: '@keyvalue'

  Drupal\drucron\Event\Events:
    arguments:
      $dispatcher: '@event_dispatcher'
      $logger: '@logger.channel.cron'
  Drupal\drucron\History\JobLog:
    tags: [{ name: logger }]
  Drupal\drucron\Queue\Repeats: ~
  Drupal\drucron\Queue\Delays:
    arguments:
      $keyValue: '@keyvalue.expirable'
  Drupal\drucron\Queue\InstantQueues: ~
  Drupal\drucron\Queue\ItemAccess: ~
  Drupal\drucron\Queue\StaleSnapshot: ~
  Drupal\drucron\Run\CronLog:
    arguments:
      $logger: '@logger.channel.cron'
  Drupal\drucron\Run\DueJobs: ~
  Drupal\drucron\Run\IdleCommands: ~
  Drupal\drucron\Run\RetryPolicy:
    tags: [{ name: event_subscriber }]
  Drupal\drucron\Run\JobContext:
    arguments:
      $workspaces: '@?workspaces.manager'
  Drupal\drucron\Run\Switches:
    arguments:
      $services: '@service_container'
  Drupal\drucron\Run\JobRunner: ~
  Drupal\drucron\Run\QueueBuilder:
    arguments:
      $workers: '@plugin.manager.queue_worker'
  Drupal\drucron\Run\Readiness:
    arguments:
      $keyValue: '@keyvalue'
      $updates: '@update.update_hook_registry'
      $postUpdates: '@update.post_update_registry'
      $root: '%app.root%'
      $kernel: '@kernel'
  Drupal\drucron\Run\RunnerFactory:
    arguments:
      $services: '@service_container'
      $lockIsSemaphore: '%drucron.lock_is_semaphore%'
      $queueConfig: '%queue.config%'
  Drupal\drucron\Run\Selection: ~
  Drupal\drucron\Process\Dispatcher: ~
  Drupal\drucron\Process\JobProcess: ~
  Drupal\drucron\Process\Admission: ~
  Drupal\drucron\Process\Launcher:
    arguments:
      $kernel: '@kernel'
  Drupal\drucron\Process\Planner: ~
  Drupal\drucron\Process\ProcessRunner: ~
  Drupal\drucron\Process\MemberSurvey:
    arguments:
      $kernel: '@kernel'
  Drupal\drucron\Process\Release:
    arguments:
      $kernel: '@kernel'
      $keyValue: '@keyvalue'
      $config: '@config.storage.active'
      $paths: '@extension.path.resolver'
      $cache: '@cache.default'

  Drupal\drucron\Status\QueueSizes: ~
  Drupal\drucron\Status\Check\ItemCheck: ~
  Drupal\drucron\Status\Check\JobCheck: ~
  Drupal\drucron\Status\Check\PauseCheck: ~
  Drupal\drucron\Status\Check\ProcessCheck: ~
  Drupal\drucron\Status\Check\QueueCheck: ~
  Drupal\drucron\Status\Check\SetupCheck: ~
  Drupal\drucron\Status\Check\TriggerCheck: ~
  Drupal\drucron\Status\Diagnosis: ~
  Drupal\drucron\Status\FailedItems: ~
  Drupal\drucron\Status\History: ~
  Drupal\drucron\Status\Housekeeping:
    arguments:
      $services: '@service_container'
    tags: [{ name: event_subscriber }]
  Drupal\drucron\Status\JobNames:
    arguments:
      $modules: '@extension.list.module'
      $workers: '@plugin.manager.queue_worker'
  Drupal\drucron\Status\PauseNotice:
    arguments:
      $services: '@service_container'
    tags: [{ name: event_subscriber }]
  Drupal\drucron\Status\Processes:
    arguments:
      $lock: '@lock'
      $lockIsSemaphore: '%drucron.lock_is_semaphore%'
  Drupal\drucron\Status\RecentCensus: ~
  Drupal\drucron\Status\StatusReader:
    arguments:
      $keyValue: '@keyvalue'
  Drupal\drucron\Status\Unlocker: ~
  Drupal\drucron\Triage\ItemInspector: ~
  Drupal\drucron\Triage\ItemSearch: ~
  Drupal\drucron\Triage\JobFinder: ~
  Drupal\drucron\Triage\QueueClearer:
    arguments:
      $logger: '@logger.channel.cron'
  Drupal\drucron\Triage\QueueFinder: ~
  Drupal\drucron\Triage\Triage:
    arguments:
      $logger: '@logger.channel.cron'
  Drupal\drucron\Triage\Trial: ~
  Drupal\drucron\Hook\RequirementsHooks: ~

  Drupal\drucron\Command\ClearCommand: &command
    arguments: ['@service_container']
    tags: [{ name: console.command }]
  Drupal\drucron\Command\DisableCommand: *command
  Drupal\drucron\Command\DiscardCommand: *command
  Drupal\drucron\Command\DrainCommand: *command
  Drupal\drucron\Command\EnableCommand: *command
  Drupal\drucron\Command\FailedCommand: *command
  Drupal\drucron\Command\FindCommand: *command
  Drupal\drucron\Command\HealthCommand: *command
  Drupal\drucron\Command\LogCommand: *command
  Drupal\drucron\Command\MetricsCommand: *command
  Drupal\drucron\Command\PauseCommand: *command
  Drupal\drucron\Command\ResumeCommand: *command
  Drupal\drucron\Command\RetryCommand: *command
  Drupal\drucron\Command\RunCommand: *command
  Drupal\drucron\Command\SetCommand: *command
  Drupal\drucron\Command\StatusCommand: *command
  Drupal\drucron\Command\TryCommand: *command
  Drupal\drucron\Command\UnlockCommand: *command
  Drupal\drucron\Command\WorkCommand: *command
