# Each island on two cores.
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
            containers:
              - name: island
                env:
                  - {name: DEVICE, value: cpu}
                resources:
                  requests: {cpu: "2"}
                  limits: {cpu: "2"}
