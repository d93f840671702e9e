# Each island on one NVIDIA GPU, from NVIDIA's device plugin. An island that
# finds no GPU fails the Job.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
patches:
  - patch: |-
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: skerry-islands
      spec:
        template:
          spec:
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: island
                env:
                  - {name: DEVICE, value: gpu}
                resources:
                  # The driver spins on one core while it waits for a kernel.
                  limits: {cpu: "2", nvidia.com/gpu: 1}
