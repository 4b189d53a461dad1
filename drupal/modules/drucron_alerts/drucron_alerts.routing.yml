drucron_alerts.settings:
  path: '/admin/config/system/cron/drucron-alerts'
  defaults:
    _form: '\Drupal\drucron_alerts\SettingsForm'
    _title: 'Alerts'
  requirements:
    _permission: 'administer site configuration'
