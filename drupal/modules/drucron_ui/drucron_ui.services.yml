services:
  _defaults:
    autowire: true

  Drupal\drucron_ui\BacklogItems: ~
  Drupal\drucron_ui\Charts: ~
  Drupal\drucron_ui\Timeline: ~
  Drupal\drucron_ui\Actions: ~
  Drupal\drucron_ui\CommandSteps:
    arguments:
      $records: '@?Drupal\drucron_commands\Run\StepRecords'
  Drupal\drucron_ui\JobTable: ~
  Drupal\drucron_ui\Progress: ~
  Drupal\drucron_ui\RunNow:
    arguments:
      $cron: '@cron'
      $events: '@event_dispatcher'
      $keyValue: '@keyvalue.expirable'
  Drupal\drucron_ui\ScheduleFields: ~
  Drupal\drucron_ui\WorkTables: ~
  Drupal\drucron_ui\UpdateNotice:
    tags: [{ name: event_subscriber }]
