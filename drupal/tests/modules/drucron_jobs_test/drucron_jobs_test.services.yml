services:
  drucron_jobs_test.reports:
    class: Drupal\drucron_jobs_test\Reports
    tags:
      - { name: drucron.job, method: send, schedule: '@daily' }
      - { name: drucron.job, id: tidy_reports }
