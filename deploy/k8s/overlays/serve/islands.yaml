apiVersion: apps/v1
kind: Deployment
metadata:
  name: skerry-islands
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/component: island
  template:
    metadata:
      labels:
        app.kubernetes.io/component: island
    spec:
      # It takes up to 3 s to end its round, and 15 s to store its checkpoint.
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: island
          image: skerry
          command: [island, join]
          args:
            - nats://$(COORDINATOR):4222
            - --stay
            - --device=$(DEVICE)
            - --http=:8080
          env:
            - name: SKERRY_TOKEN
              valueFrom:
                secretKeyRef: {name: skerry, key: token}
            - {name: COORDINATOR, value: skerry-coordinator}
            - {name: DEVICE, value: ""}
            # PoCL would otherwise start a thread for each core of the node.
            - name: POCL_MAX_PTHREAD_COUNT
              valueFrom:
                resourceFieldRef: {resource: limits.cpu}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {}
