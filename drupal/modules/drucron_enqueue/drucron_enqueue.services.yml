services:
  _defaults:
    autowire: true

  Drupal\drucron_enqueue\Enqueuer: ~
  Drupal\drucron_enqueue\GroupDiscarder: ~
  Drupal\drucron_enqueue\GroupFinisher:
    arguments:
      $dispatcher: '@event_dispatcher'
      $logger: '@logger.channel.cron'
    # For a last item after which no turn ends, as when it kills its processes.
    tags: [{ name: drucron.job, id: drucron_ended_groups, method: catchUp, schedule: 1m }]
  Drupal\drucron_enqueue\GroupMeter: ~
  Drupal\drucron_enqueue\Groups: ~
  Drupal\drucron_enqueue\GroupStatus:
    tags: [{ name: drucron.status_section }]
  Drupal\drucron_enqueue\GroupSubscriber:
    arguments: ['@service_container']
    tags: [{ name: event_subscriber }]
  Drupal\drucron_enqueue\Hook\EnqueueHooks:
    arguments: ['@service_container']
  Drupal\drucron_enqueue\Storage\Copies:
    arguments: ['@service_container']
  Drupal\drucron_enqueue\Storage\Keys:
    arguments:
      $cache: '@cache.default'
  Drupal\drucron_enqueue\Storage\Members: ~
  Drupal\drucron_enqueue\Storage\QueueRows: ~
  Drupal\drucron_enqueue\Storage\SetAsideItems: ~
  Drupal\drucron_enqueue\Storage\SharedItems: ~
  Drupal\drucron_enqueue\Storage\Sql: ~

  Drupal\drucron_enqueue\Command\GroupCommand:
    arguments: ['@service_container']
    tags: [{ name: console.command }]
