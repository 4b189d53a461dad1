services:
  lock:
    class: Drupal\drucron_platform_test\RedisLock
    arguments: ['@drucron_platform_test.redis']
