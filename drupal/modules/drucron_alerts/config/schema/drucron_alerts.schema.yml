drucron_alerts.settings:
  type: config_object
  label: 'drucron alerts'
  constraints:
    FullyValidatable: ~
  mapping:
    mail:
      type: email
      label: 'The address that hears of changes in health'
    url:
      type: string
      label: 'The URL that is called after each good run'
      constraints:
        Regex:
          pattern: '/^(https?:\/\/\S+)?$/iD'
          message: 'The URL must start with https:// or http://.'
