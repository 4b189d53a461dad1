services:
  _defaults:
    autowire: true

  Drupal\drucron_alerts\Alerts:
    arguments:
      $mail: '@plugin.manager.mail'
      $keyValue: '@keyvalue'
      $lock: '@lock'
      $http: '@http_client'
      $logger: '@logger.channel.cron'
    tags:
      - { name: event_subscriber }
