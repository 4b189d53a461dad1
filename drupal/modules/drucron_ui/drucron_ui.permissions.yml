view drucron:
  title: 'View cron jobs and queues'
  description: 'Includes errors and log messages, but no payloads.'
  restrict access: true
administer drucron:
  title: 'Administer cron jobs and queues'
  description: 'Run and configure jobs, read payloads, and retry and discard items.'
  restrict access: true
