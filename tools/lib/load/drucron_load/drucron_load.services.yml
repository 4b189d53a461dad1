services:
  Drupal\drucron_load\Rescues:
    tags: [{ name: event_subscriber }]
