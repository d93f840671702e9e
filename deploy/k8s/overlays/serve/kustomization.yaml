# A grid that stays up: a server with a queue, and islands that scale. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
  - server.yaml
  - islands.yaml
# Of the base it keeps the volume, the Service and the NetworkPolicy.
patches:
  - patch: |-
      {apiVersion: batch/v1, kind: Job, metadata: {name: skerry-coordinator}, $patch: delete}
  - patch: |-
      {apiVersion: batch/v1, kind: Job, metadata: {name: skerry-islands}, $patch: delete}
  - patch: |-
      {apiVersion: v1, kind: ConfigMap, metadata: {name: skerry-run}, $patch: delete}
configurations:
  - fields.yaml
labels:
  - pairs:
      app.kubernetes.io/name: skerry
    includeSelectors: true
