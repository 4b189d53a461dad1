services:
  Drupal\drucron_enqueue_test\Listener:
    tags: [{ name: event_subscriber }]
