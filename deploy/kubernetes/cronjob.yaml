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
          automountServiceAccountToken: false
          securityContext:
            # The web server's user: www-data is 33 in Debian's images, and 82 in Alpine's.
            runAsUser: 33
            runAsGroup: 33
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          volumes:
            - name: tmp
              emptyDir: {}
          containers:
            - name: drucron
              # Built from deploy/docker/Dockerfile. Give it the same settings and volumes as the web pods.
              image: example.com/site:1.0.0
              # Not vendor/bin/drush, which may be a shell script that keeps SIGTERM from PHP.
              command: [php, /var/www/site/vendor/drush/drush/drush.php]
              args: ['--uri=https://www.example.com', 'drucron:run', '--time-limit=280s', '--ok-if-skipped']
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: tmp
                  mountPath: /tmp
              env:
                # Drush writes a cache there.
                - name: HOME
                  value: /tmp
              envFrom:
                - secretRef:
                    name: site
