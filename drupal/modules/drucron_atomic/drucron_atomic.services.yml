services:
  _defaults:
    autowire: true

  Drupal\drucron\Job\AtomicQueuesInterface:
    class: Drupal\drucron_atomic\AtomicQueues
    arguments:
      $services: '@service_container'

  Drupal\drucron_atomic\Caches:
    arguments:
      $services: '@service_container'

  Drupal\drucron_atomic\GuardingCacheFactory:
    decorates: cache_factory
    arguments: ['@.inner']

  Drupal\drucron_atomic\Hook\AtomicHooks: ~

  Drupal\drucron_atomic\SideEffects:
    arguments: ['@service_container', '@keyvalue']
    tags: [{ name: drucron.status_section }]
