# DrucronBacklogsServiceProvider adds the adapters of the modules that are there.
services:
  _defaults:
    autowire: true

  Drupal\drucron_backlogs\Holdings: ~
  Drupal\drucron_backlogs\HookOverrides:
    tags: [{ name: config.factory.override, priority: 1000 }]
  Drupal\drucron_backlogs\HookSharing:
    arguments:
      $services: '@service_container'
  Drupal\drucron_backlogs\WaitingLock:
    arguments: ['@lock']
    autowire: false
  Drupal\drucron_backlogs\Hook\EntityHooks:
    arguments:
      $keyValue: '@keyvalue'
      $tracking: '@?search_api.entity_datasource.tracking_manager'
