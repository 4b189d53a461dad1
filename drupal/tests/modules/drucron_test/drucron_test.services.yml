services:
  queue.drucron_test:
    class: Drupal\drucron_test\OtherQueueFactory
    arguments: ['@database']
    tags:
      - { name: queue_factory }
  drucron_test.backlogs:
    class: Drupal\drucron_test\ScriptedBacklogs
    tags:
      - { name: drucron.backlog, id: test }
