services:
  _defaults:
    autowire: true
  Drupal\drucron\Job\CommandsInterface: '@Drupal\drucron_commands\Commands'
  Drupal\drucron_commands\Commands:
    arguments:
      $root: '%app.root%'
      $sitePath: '%site.path%'
  Drupal\drucron_commands\CommandStatus:
    tags: [{ name: drucron.status_section }]
  Drupal\drucron_commands\Run\CommandRunner: ~
  Drupal\drucron_commands\Run\Invocation: ~
  Drupal\drucron_commands\Run\StepRecords: ~
  Drupal\drucron_commands\Command\ImportCrontabCommand:
    arguments: ['@service_container']
    tags: [{ name: console.command }]
  Drupal\drucron_commands\Command\OutputCommand:
    arguments: ['@service_container']
    tags: [{ name: console.command }]
