apiVersion: apps/v1
kind: Deployment
metadata:
  name: eigencut-api
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: eigencut, app.kubernetes.io/component: api}
  template:
    metadata:
      labels: {app.kubernetes.io/name: eigencut, app.kubernetes.io/component: api}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9100"}
    spec:
      # Otherwise the Service named eigencut would add EIGENCUT_… variables of its own.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: eigencut, app.kubernetes.io/component: api}
      containers:
        - name: eigencut
          image: eigencut
          args: [--role=api, --token-file=/etc/eigencut/tokens]
          envFrom:
            - configMapRef: {name: eigencut}
            - secretRef: {name: eigencut-nats}
          ports:
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9100}
          resources:
            requests: {cpu: "2", memory: 8Gi}
            limits: {cpu: "2", memory: 8Gi}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          lifecycle:
            # The Service needs a moment to stop sending requests here. This needs Kubernetes 1.30.
            preStop: {sleep: {seconds: 5}}
          volumeMounts:
            - {name: tokens, mountPath: /etc/eigencut, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tokens, secret: {secretName: eigencut-tokens}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: eigencut
spec:
  selector: {app.kubernetes.io/name: eigencut, app.kubernetes.io/component: api}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: eigencut-api
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: eigencut, app.kubernetes.io/component: api}
