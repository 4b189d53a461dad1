services:
  Drupal\drucron_monitoring\NewRelic:
    tags:
      - { name: logger }
  Drupal\drucron_monitoring\Sentry:
    arguments: ['@?logger.raven']
  Drupal\drucron_monitoring\Transactions:
    arguments: [['@Drupal\drucron_monitoring\NewRelic', '@Drupal\drucron_monitoring\Sentry']]
    tags:
      - { name: event_subscriber }
