drucron_alerts.settings:
  type: config_object
  label: 'drucron alerts'
  mapping:
    mail:
      type: string
      label: 'The address that hears of changes in health'
    url:
      type: string
      label: 'The URL that is called after each good run'
