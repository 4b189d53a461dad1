services:
  drucron_story_test.outboxes:
    class: Drupal\drucron_story_test\Outboxes
    tags:
      - { name: drucron.backlog, id: outbox }
