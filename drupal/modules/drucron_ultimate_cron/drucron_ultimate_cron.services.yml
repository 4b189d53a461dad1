services:
  _defaults:
    autowire: true

  Drupal\drucron_ultimate_cron\UltimateCronImporter: ~
  Drupal\drucron_ultimate_cron\Command\ImportUltimateCronCommand:
    arguments: ['@service_container']
    tags: [{ name: console.command }]
