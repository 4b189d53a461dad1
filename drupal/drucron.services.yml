parameters:
  # Filled in when the container is compiled.
  drucron.cron_owner: ''
  drucron.lock_is_semaphore: true
  drucron.service_jobs: {}

services:
  _defaults:
    autowire: true

  Drupal\drucron\Availability:
    arguments:
      $cronOwner: '%drucron.cron_owner%'
  Drupal\drucron\Thresholds: ~

  Drupal\drucron\Database\ConnectionKeeper: ~
  Drupal\drucron\Database\NativeConnection: ~
  Drupal\drucron\Database\Tables: ~

  Drupal\drucron\History\History: ~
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
  Drupal\drucron\Schedule\Timetable: ~

  Drupal\drucron\Queue\FailedItems: ~
  Drupal\drucron\Queue\QueueBuilder:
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
  Drupal\drucron\Run\JobRunner:
    arguments:
      $workspaces: '@?workspaces.manager'

  Drupal\drucron\Hook\RequirementsHooks: ~

  Drupal\drucron\Command\SetCommand:
    tags: [{ name: console.command }]

  Drupal\drucron\Import\UltimateCronImporter: ~
  Drupal\drucron\Command\ImportUltimateCronCommand:
    tags: [{ name: console.command }]
