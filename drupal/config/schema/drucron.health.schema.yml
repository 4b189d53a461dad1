drucron.health:
  type: config_object
  label: 'drucron health thresholds'
  constraints:
    FullyValidatable: ~
    Callback:
      callback: ['Drupal\drucron\Job\ConfigCheck', 'validate']
      payload: settings
  mapping:
    late_warning:
      type: drucron.duration
      label: 'Time since the last cron run that is a warning'
    late_critical:
      type: drucron.duration
      label: 'Time since the last cron run that is critical'
    stuck_after:
      type: drucron.duration
      label: 'Time in one hook or item that is a warning'
    stalled_after:
      type: drucron.duration
      label: 'Time without progress in a queue that is a warning'
    backlog_after:
      type: drucron.duration
      label: 'Age of the oldest item of a growing backlog that is a warning'
    pause_warning:
      type: drucron.duration
      label: 'Age of a pause without an end that is a warning'
      requiredKey: false
    failures_warning:
      type: drucron.number
      label: 'Failures in a row of a job or an item that are a warning'
    failures_critical:
      type: drucron.number
      label: 'Failures in a row of a job that are critical'
