# Data that is too large for a ConfigMap: the claim skerry-data, at /data. Only
# the coordinator mounts it, so the islands can no longer check the run file.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Job, name: skerry-coordinator}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value: {name: data, mountPath: /data, readOnly: true}
      - op: add
        path: /spec/template/spec/volumes/-
        value: {name: data, persistentVolumeClaim: {claimName: skerry-data, readOnly: true}}
  - target: {kind: Job, name: skerry-islands}
    patch: |-
      - {op: remove, path: /spec/template/spec/initContainers}
