# One Deployment for each service. They share a pod spec, which reads the service from its label.
apiVersion: v1
kind: List
items:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: lazzi-world}
    spec:
      selector:
        matchLabels: &world {app.kubernetes.io/name: lazzi, app.kubernetes.io/component: world}
      template:
        metadata:
          labels: *world
          annotations: &scraped {prometheus.io/scrape: "true", prometheus.io/port: "5573"}
        spec: &worker
          automountServiceAccountToken: false
          enableServiceLinks: false
          terminationGracePeriodSeconds: 30 # A worker takes up to 20 s to hand its shards over.
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: worker
              image: lazzi
              args: [serve, $(SERVICE), --connect, "tcp://lazzi-bus:5572",
                     --key, /etc/lazzi/keys/worker.key, --http, "0.0.0.0:5573", --log-format, json]
              env:
                - name: SERVICE
                  valueFrom:
                    fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/component']"}
              ports:
                - {name: http, containerPort: 5573}
              livenessProbe:
                httpGet: {path: /healthz, port: http}
                periodSeconds: 5
                timeoutSeconds: 3
              resources:
                requests: {cpu: 500m, memory: 256Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: keys, mountPath: /etc/lazzi/keys, readOnly: true}
          volumes:
            - {name: keys, secret: {secretName: lazzi-worker, defaultMode: 0440}}

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: lazzi-perception}
    spec:
      selector:
        matchLabels: &perception {app.kubernetes.io/name: lazzi, app.kubernetes.io/component: perception}
      template: {metadata: {labels: *perception, annotations: *scraped}, spec: *worker}

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: lazzi-director}
    spec:
      selector:
        matchLabels: &director {app.kubernetes.io/name: lazzi, app.kubernetes.io/component: director}
      template: {metadata: {labels: *director, annotations: *scraped}, spec: *worker}

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: lazzi-mind}
    spec:
      selector:
        matchLabels: &mind {app.kubernetes.io/name: lazzi, app.kubernetes.io/component: mind}
      template: {metadata: {labels: *mind, annotations: *scraped}, spec: *worker}

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: lazzi-tactics}
    spec:
      selector:
        matchLabels: &tactics {app.kubernetes.io/name: lazzi, app.kubernetes.io/component: tactics}
      template: {metadata: {labels: *tactics, annotations: *scraped}, spec: *worker}

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: lazzi-argument}
    spec:
      selector:
        matchLabels: &argument {app.kubernetes.io/name: lazzi, app.kubernetes.io/component: argument}
      template: {metadata: {labels: *argument, annotations: *scraped}, spec: *worker}

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: lazzi-planner}
    spec:
      selector:
        matchLabels: &planner {app.kubernetes.io/name: lazzi, app.kubernetes.io/component: planner}
      template: {metadata: {labels: *planner, annotations: *scraped}, spec: *worker}
