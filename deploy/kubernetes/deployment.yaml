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
      containers:
        - name: drucron
          # Built from deploy/docker/Dockerfile. Give it the same settings and volumes as the web pods.
          image: example.com/site:1.0.0
          # Not vendor/bin/drush, which may be a shell script that keeps SIGTERM from PHP.
          command: [php, /var/www/site/vendor/drush/drush/drush.php]
          args: ['--uri=https://www.example.com', 'drucron:work', '--workers=4']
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
