services:
  Drupal\drucron_contrib_test\Indexing:
    tags:
      - { name: event_subscriber }
