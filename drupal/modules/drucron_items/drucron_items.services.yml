services:
  _defaults:
    autowire: true

  Drupal\drucron_items\ItemInspector: ~
  Drupal\drucron_items\QueueClearer:
    arguments:
      $logger: '@logger.channel.cron'
  Drupal\drucron_items\QueueFinder: ~
  Drupal\drucron_items\Triage:
    arguments:
      $logger: '@logger.channel.cron'

  Drupal\drucron_items\Command\ClearCommand: &command
    arguments: ['@service_container']
    tags: [{ name: console.command }]
  Drupal\drucron_items\Command\DiscardCommand: *command
  Drupal\drucron_items\Command\FailedCommand: *command
  Drupal\drucron_items\Command\FindCommand: *command
  Drupal\drucron_items\Command\RetryCommand: *command
