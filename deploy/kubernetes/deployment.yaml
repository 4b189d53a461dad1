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
          # The site's own image, with the extension, and the same settings and volumes as its web pods.
          image: example.com/site:1.0.0
          command: [/var/www/site/vendor/bin/drush]
          args: ['--uri=https://www.example.com', 'drucron:work', '--workers=4']
          envFrom:
            - secretRef:
                name: site
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
            limits:
              memory: 1536Mi
