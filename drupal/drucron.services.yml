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
  Drupal\drucron\Database\Owners: ~
  Drupal\drucron\Database\Tables: ~

  Drupal\drucron\Event\Events:
    arguments:
      $dispatcher: '@event_dispatcher'
      $logger: '@logger.channel.cron'

  Drupal\drucron\History\History: ~
  Drupal\drucron\History\HistoryWriter: ~
  Drupal\drucron\History\Housekeeping: ~
  Drupal\drucron\History\JobLog:
    tags:
      - { name: logger }

  Drupal\drucron\Job\JobRepository:
    arguments:
      $workers: '@plugin.manager.queue_worker'
      $serviceJobs: '%drucron.service_jobs%'
  Drupal\drucron\Job\JobFinder: ~
  Drupal\drucron\Job\JobSettings: ~
  Drupal\drucron\Job\ManualRuns:
    arguments:
      $keyValue: '@keyvalue'
  Drupal\drucron\Job\Pauses:
    arguments:
      $keyValue: '@keyvalue'
  Drupal\drucron\Schedule\Timetable: ~

  Drupal\drucron\Queue\FailedItems: ~
  Drupal\drucron\Queue\InstantQueues: ~
  Drupal\drucron\Queue\ItemAccess: ~
  Drupal\drucron\Run\QueueBuilder:
    arguments:
      $workers: '@plugin.manager.queue_worker'

  Drupal\drucron\Run\RunnerFactory:
    arguments:
      $lock: '@lock'
      $lockIsSemaphore: '%drucron.lock_is_semaphore%'
      $queueConfig: '%queue.config%'
  Drupal\drucron\Run\CronLog:
    arguments:
      $logger: '@logger.channel.cron'
  Drupal\drucron\Run\Finish: ~
  Drupal\drucron\Run\HostFactory: ~
  Drupal\drucron\Run\JobContext:
    arguments:
      $workspaces: '@?workspaces.manager'
  Drupal\drucron\Run\JobRunner: ~
  Drupal\drucron\Run\Reporter: ~
  Drupal\drucron\Run\Selection: ~
  Drupal\drucron\Run\Readiness:
    arguments:
      $keyValue: '@keyvalue'
      $updates: '@update.update_hook_registry'
      $postUpdates: '@update.post_update_registry'
      $root: '%app.root%'
      $kernel: '@kernel'
  Drupal\drucron\Run\DueJobs: ~

  Drupal\drucron\Process\Dispatcher: ~
  Drupal\drucron\Process\JobProcess: ~
  Drupal\drucron\Process\Launcher:
    arguments:
      $kernel: '@kernel'
  Drupal\drucron\Process\Planner: ~
  Drupal\drucron\Process\ProcessRunner: ~
  Drupal\drucron\Process\Release:
    arguments:
      $kernel: '@kernel'
      $keyValue: '@keyvalue'
      $config: '@config.storage.active'

  Drupal\drucron\Triage\ItemInspector: ~
  Drupal\drucron\Triage\QueueFinder: ~
  Drupal\drucron\Triage\Triage:
    arguments:
      $logger: '@logger.channel.cron'
  Drupal\drucron\History\Backlogs: ~
  Drupal\drucron\Triage\QueueClearer:
    arguments:
      $logger: '@logger.channel.cron'
  Drupal\drucron\Status\Check\PauseCheck: ~
  Drupal\drucron\Status\Check\JobCheck: ~
  Drupal\drucron\Status\Check\ProcessCheck: ~
  Drupal\drucron\Status\Check\QueueCheck: ~
  Drupal\drucron\Status\Check\SetupCheck: ~
  Drupal\drucron\Status\Check\TriggerCheck: ~
  Drupal\drucron\Status\Diagnosis: ~
  Drupal\drucron\ExtensionProblems: ~
  Drupal\drucron\Status\Processes:
    arguments:
      $lock: '@lock'
      $lockIsSemaphore: '%drucron.lock_is_semaphore%'
  Drupal\drucron\Status\StatusReader: ~
  Drupal\drucron\Status\Unlocker: ~

  Drupal\drucron\Hook\PageHooks:
    arguments:
      $modules: '@extension.list.module'
  Drupal\drucron\Hook\RequirementsHooks: ~

  Drupal\drucron\Command\StatusCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\HealthCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\MetricsCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\LogCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\EnableCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\DisableCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\FailedCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\RetryCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\DiscardCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\UnlockCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\SetCommand:
    tags: [{ name: console.command }]

  Drupal\drucron\Import\UltimateCronImporter: ~
  Drupal\drucron\Command\ImportUltimateCronCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\RunCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\DrainCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\WorkCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\ClearCommand:
    tags: [{ name: console.command }]
  Drupal\drucron\Command\PauseCommand:
    arguments:
      $logger: '@logger.channel.cron'
    tags: [{ name: console.command }]
  Drupal\drucron\Command\ResumeCommand:
    arguments:
      $logger: '@logger.channel.cron'
    tags: [{ name: console.command }]
