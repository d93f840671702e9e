# Islands on CPUs, with an outside NATS. For GPUs, add the same component to ../nvidia.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../cpu
components:
  - ../../components/nats
