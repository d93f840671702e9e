# One run: a coordinator and its islands. See docs/kubernetes.md.
#
# There is no Namespace here, so that "kubectl delete -k" cannot delete one, and
# no Secret, so that no two clusters share a token by default.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../../examples
  - coordinator.yaml
  - islands.yaml
  - network.yaml
configurations:
  - fields.yaml
labels:
  - pairs:
      app.kubernetes.io/name: skerry
    includeSelectors: true
