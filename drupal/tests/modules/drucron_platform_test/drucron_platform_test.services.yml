services:
  _defaults:
    autoconfigure: true

  drucron_platform_test.redis:
    class: Redis
    factory: [Drupal\drucron_platform_test\RedisQueueFactory, connect]
  queue.platform_redis:
    class: Drupal\drucron_platform_test\RedisQueueFactory
    arguments: ['@drucron_platform_test.redis']
  queue.platform_newest_first:
    class: Drupal\drucron_platform_test\ClassQueueFactory
    arguments: ['@database', Drupal\drucron_platform_test\NewestFirstQueue]
  queue.platform_own_table:
    class: Drupal\drucron_platform_test\ClassQueueFactory
    arguments: ['@database', Drupal\drucron_platform_test\OwnTableQueue]
  queue.platform_receipt:
    class: Drupal\drucron_platform_test\ClassQueueFactory
    arguments: ['@database', Drupal\drucron_platform_test\ReceiptQueue]
