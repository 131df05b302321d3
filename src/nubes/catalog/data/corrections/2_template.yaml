format: 1
service: 2
corrections:
- set: {holds_data: true}
  reason: A delete takes its disk with it.
- operations: [create]
  param: accessConfiguration.domain
  set: {default: null, random_default: app-, unique_scope: provider}
  reason: A domain serves one instance in the whole cloud, and the listed default is one random draw.
docs:
- {about: The platform's template for a service on Kubernetes.}
- {param: accessConfiguration.masterIpSpace, example: no-needed}
- {param: accessConfiguration.slaveIpSpace, example: no-needed}
