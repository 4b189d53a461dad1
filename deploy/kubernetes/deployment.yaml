apiVersion: apps/v1
kind: Deployment
metadata:
  name: drucron
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: drucron
  template:
    metadata:
      labels:
        app.kubernetes.io/name: drucron
    spec:
      # Longer than the slowest hook or item.
      terminationGracePeriodSeconds: 300
      # The pod's first process then reaps whatever jobs leave behind.
      shareProcessNamespace: true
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
          args: ['--uri=https://www.example.com', 'drucron:work', '--workers=4']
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
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
            # drucron starts no more workers than fit in this.
            limits:
              memory: 1536Mi
