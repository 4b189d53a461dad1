services:
  Drupal\drucron_enqueue_test\Listener:
    tags: [{ name: event_subscriber }]
  queue.memory:
    class: Drupal\drucron_enqueue_test\MemoryQueueFactory
    tags: [{ name: queue_factory }]
