apiVersion: batch/v1
kind: Job
metadata:
  name: skerry-coordinator
spec:
  backoffLimit: 6
  podFailurePolicy:
    rules:
      # Bad input, or no feasible point: another try would end the same way.
      - action: FailJob
        onExitCodes: {operator: In, values: [2, 3]}
      # Pre-empted, evicted or deleted: the next pod resumes the run.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      - action: Ignore
        onExitCodes: {operator: In, values: [143]}
  template:
    metadata:
      labels:
        app.kubernetes.io/component: coordinator
    spec:
      restartPolicy: Never
      # It waits up to 20 s for the islands' checkpoints.
      terminationGracePeriodSeconds: 45
      # Go exits with 2 when it crashes, which reads as bad input. With GOTRACEBACK
      # it dies of SIGABRT instead, but only if it is not process 1.
      shareProcessNamespace: true
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: coordinator
          image: skerry
          command: [coordinator, run, /problem/run.yaml]
          args:
            - --listen=:4222
            - --advertise=$(POD_IP)
            - --gossip-port=7946
            - --http=:8080
            - --islands=0
            - --out=/results/run
            - --linger=1m
            - --json
          env:
            - {name: GOTRACEBACK, value: crash}
            - name: SKERRY_TOKEN
              valueFrom:
                secretKeyRef: {name: skerry, key: token}
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
          ports:
            - {name: nats, containerPort: 4222}
            - {name: http, containerPort: 8080}
            - {name: gossip-tcp, containerPort: 7946}
            - {name: gossip-udp, containerPort: 7946, protocol: UDP}
          # It reads the data before it listens.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: problem, mountPath: /problem, readOnly: true}
            - {name: results, mountPath: /results}
      volumes:
        - name: problem
          configMap: {name: skerry-run}
        - name: results
          persistentVolumeClaim: {claimName: skerry-results}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: skerry-results
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
