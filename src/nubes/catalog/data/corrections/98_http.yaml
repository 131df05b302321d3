format: 1
service: 98
corrections:
- param: domain
  set: {default: null, random_default: http-, unique_scope: provider}
  reason: A domain serves one instance in the whole cloud, so a constant default could work only once.
- operations: [redeploy]
  set: {changes_outputs: []}
  reason: The application stays at its domain.
- param: registryPath
  set: {changes_outputs: []}
  reason: The application stays at its domain.
docs:
- {about: A container image served over HTTP at a domain.}
- {param: ingressAnnotations, about: 'annotations of the ingress, as plain keys and values'}
