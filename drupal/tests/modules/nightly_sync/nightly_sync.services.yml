services:
  Drupal\nightly_sync\Sync:
    autowire: true
    tags:
      - { name: drucron.job, id: nightly_sync, method: start, schedule: '0 2 * * *' }
      - { name: event_subscriber }
