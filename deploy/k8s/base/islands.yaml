apiVersion: batch/v1
kind: Job
metadata:
  name: skerry-islands
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  # An island exits 0 only when the run has finished, so one is enough. The
  # others, scheduled or not, are then removed.
  successPolicy:
    rules:
      - succeededCount: 1
  # Not backoffLimitPerIndex: one failed index would fail a Job whose run finished.
  backoffLimit: 20
  podFailurePolicy:
    rules:
      # A bad run file, or no device of the kind that was asked for.
      - action: FailJob
        onExitCodes: {operator: In, values: [2]}
      # Pre-empted, evicted or deleted: the next pod restores the slot's checkpoint.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      - action: Ignore
        onExitCodes: {operator: In, values: [143]}
  template:
    metadata:
      labels:
        app.kubernetes.io/component: island
    spec:
      restartPolicy: Never
      # It takes up to 3 s to end its round, and 15 s to store its checkpoint.
      terminationGracePeriodSeconds: 30
      # Go exits with 2 when it crashes, which reads as bad input. With GOTRACEBACK
      # it dies of SIGABRT instead, but only if it is not process 1.
      shareProcessNamespace: true
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      # An island gets the problem from the coordinator. This check is here so that
      # a bad run file ends this Job too, rather than leave it holding its devices.
      initContainers:
        - name: check
          image: skerry
          command: [coordinator, check, /problem/run.yaml]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: problem, mountPath: /problem, readOnly: true}
      containers:
        - name: island
          image: skerry
          command: [island, join]
          args:
            - nats://$(COORDINATOR):4222
            - --slot=$(SLOT)
            - --device=$(DEVICE)
            - --gossip-port=7946
            - --http=:8080
            - --patience=15m
          env:
            - {name: GOTRACEBACK, value: crash}
            - name: SKERRY_TOKEN
              valueFrom:
                secretKeyRef: {name: skerry, key: token}
            - name: SLOT
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
            - {name: COORDINATOR, value: skerry-coordinator}
            - {name: DEVICE, value: ""}
            # PoCL would otherwise start a thread for each core of the node.
            - name: POCL_MAX_PTHREAD_COUNT
              valueFrom:
                resourceFieldRef: {resource: limits.cpu}
          ports:
            - {name: http, containerPort: 8080}
            - {name: gossip-tcp, containerPort: 7946}
            - {name: gossip-udp, containerPort: 7946, protocol: UDP}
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
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "1", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: problem
          configMap: {name: skerry-run}
        - name: tmp
          emptyDir: {}
