apiVersion: batch/v1
kind: CronJob
metadata:
  name: drucron
spec:
  schedule: '*/5 * * * *'
  # drucron has its own locks, and a second run still starts the scheduled jobs that are due.
  concurrencyPolicy: Allow
  startingDeadlineSeconds: 240
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 3600
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 300
          containers:
            - name: drucron
              # The site's own image, with the extension, and the same settings and volumes as its web pods.
              image: example.com/site:1.0.0
              command: [/var/www/site/vendor/bin/drush]
              args: ['--uri=https://www.example.com', 'drucron:run', '--time-limit=280s']
              envFrom:
                - secretRef:
                    name: site
