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
              # Built from deploy/docker/Dockerfile. Give it the same settings and volumes as the web pods.
              image: example.com/site:1.0.0
              # Not vendor/bin/drush, which may be a shell script that keeps SIGTERM from PHP.
              command: [php, /var/www/site/vendor/drush/drush/drush.php]
              args: ['--uri=https://www.example.com', 'drucron:run', '--time-limit=280s', '--ok-if-skipped']
              envFrom:
                - secretRef:
                    name: site
