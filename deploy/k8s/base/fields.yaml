# "replicas" in a kustomization sets the number of islands.
replicas:
  - {kind: Job, path: spec/completions}
  - {kind: Job, path: spec/parallelism}
# The islands' COORDINATOR follows the Service through namePrefix and nameSuffix.
nameReference:
  - kind: Service
    version: v1
    fieldSpecs:
      - {kind: Job, path: spec/template/spec/containers/env/value}
