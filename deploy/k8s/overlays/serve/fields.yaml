# The islands' COORDINATOR follows the Service through namePrefix and nameSuffix.
nameReference:
  - kind: Service
    version: v1
    fieldSpecs:
      - {kind: Deployment, path: spec/template/spec/containers/env/value}
