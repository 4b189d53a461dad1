# Example alerts on the output of drucron:metrics. Fit the numbers to your site.
groups:
  - name: drucron
    rules:
      - alert: DrucronCritical
        expr: drucron_findings{severity="critical"} > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'Cron: {{ $labels.code }} {{ $labels.cron_job }}. Run drucron:status.'
      - alert: DrucronWarning
        expr: drucron_findings{severity="warning"} > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: 'Cron: {{ $labels.code }} {{ $labels.cron_job }}. Run drucron:status.'
      - alert: DrucronCronLate
        expr: time() - drucron_cron_last_timestamp_seconds > 3600
        labels: { severity: warning }
        annotations:
          summary: 'Cron has not run for over an hour.'
      - alert: DrucronQueueOld
        expr: drucron_queue_oldest_age_seconds > 3600 and ignoring (state) drucron_queue_items{state="ready"} > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'The queue {{ $labels.queue }} has an item that is over an hour old.'
      # What stops cron often stops the metrics too.
      - alert: DrucronMetricsStale
        expr: time() - drucron_status_timestamp_seconds > 600 or absent(drucron_status_timestamp_seconds)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'drucron:metrics has not run for ten minutes.'
