# Clients connect here.
apiVersion: v1
kind: Service
metadata:
  name: lazzi
spec:
  selector: {app.kubernetes.io/name: lazzi, app.kubernetes.io/component: stage}
  ports:
    - {name: listen, port: 5570}
    - {name: feed, port: 5571}
---
# Workers connect here. The stage is not ready until they have, so this must not wait for that.
apiVersion: v1
kind: Service
metadata:
  name: lazzi-bus
spec:
  selector: {app.kubernetes.io/name: lazzi, app.kubernetes.io/component: stage}
  publishNotReadyAddresses: true
  ports:
    - {name: bus, port: 5572}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: lazzi-stage
spec:
  replicas: 1 # There is only ever one stage.
  serviceName: lazzi-bus
  podManagementPolicy: Parallel # So that a pod that is not ready can still be replaced.
  selector:
    matchLabels: {app.kubernetes.io/name: lazzi, app.kubernetes.io/component: stage}
  template:
    metadata:
      labels: {app.kubernetes.io/name: lazzi, app.kubernetes.io/component: stage}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "5573"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: stage
          image: lazzi
          args: [serve, stage, /etc/lazzi/config/cluster.yaml, --record, /var/lib/lazzi/run.db,
                 --quiet, --http, "0.0.0.0:5573", --log-format, json]
          ports:
            - {name: listen, containerPort: 5570}
            - {name: feed, containerPort: 5571}
            - {name: bus, containerPort: 5572}
            - {name: http, containerPort: 5573}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          resources:
            requests: {cpu: "1", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: recording, mountPath: /var/lib/lazzi}
            - {name: config, mountPath: /etc/lazzi/config, readOnly: true}
            - {name: keys, mountPath: /etc/lazzi/keys, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: lazzi}}
        - {name: keys, secret: {secretName: lazzi-stage, defaultMode: 0440}}
        - {name: scratch, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: recording
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
