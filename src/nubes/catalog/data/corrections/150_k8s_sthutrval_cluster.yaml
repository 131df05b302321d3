format: 1
service: 150
corrections:
- set: {holds_data: true}
  reason: A delete takes its workloads and volumes with it.
- subresource: user
  operations: [create_user]
  param: admins
  set: {if_omitted: error}
  reason: Without an address there is nobody to add.
- subresource: user
  param: admins
  set: {item_key: email}
  reason: An address names one person.
- param: startupConfiguration.clusterName
  set: {default: null, random_default: example-}
  reason: The listed default is one draw of a random name.
- param: workerConfiguration.groupName
  set: {default: null, random_default: workers-}
  reason: The listed default is one draw of a random name.
- param: workerConfiguration
  set: {item_key: groupName}
  reason: Group names are unique in a cluster.
- set: {create_after: [nubes_vc_org_ip_allocation, nubes_vc_nsxt_snat, nubes_vc_nsxt_network]}
  reason: It takes external addresses, its nodes need a way out to the internet, and its API needs the load balancer.
- param: workerConfiguration.count
  set: {autoscaled_while: autoscale}
  reason: Autoscaling overrides the count.
- operations: [modify]
  param: workerConfiguration.sizingDisk
  set: {default: '50'}
  reason: An entry that a modify adds gets the same default as in a create.
- operations: [modify]
  param: [workerConfiguration.count, workerConfiguration.autoscaleMin]
  set: {default: '2'}
  reason: An entry that a modify adds gets the same default as in a create.
- operations: [modify]
  param: workerConfiguration.autoscaleMax
  set: {default: '3'}
  reason: An entry that a modify adds gets the same default as in a create.
- operations: [modify]
  param: workerConfiguration.autoscale
  set: {default: 'false'}
  reason: An entry that a modify adds gets the same default as in a create.
- operations: [modify]
  param: workerConfiguration.labelDeck
  set: {default: 'true'}
  reason: An entry that a modify adds gets the same default as in a create.
- param:
  - workerConfiguration
  - controlPlaneConfiguration.sizingPolicy
  - controlPlaneConfiguration.sizingDisk
  - controlPlaneConfiguration.count
  - accessConfiguration.accessIpListAPI
  - accessConfiguration.accessIpListIngress
  set: {changes_outputs: []}
  reason: The addresses belong to the load balancer, and not to the nodes. [UNCERTAINTY]
docs:
- {about: A Shturval Kubernetes cluster in a virtual data center.}
- {subresource: user, about: Administrators of a cluster. Each needs an account in the customer portal.}
- subresource: user
  param: admins
  about: administrators, by e-mail address
  example: '[{"email": "admin@example.com"}]'
- {subresource: user, param: admins.email, example: admin@example.com}
- {param: startupConfiguration.vdcUid, about: vDC that runs the nodes; it can hold one cluster}
- {param: controlPlaneConfiguration.sizingPolicy, example: example-4cpu-8gb}
- param: workerConfiguration
  about: groups of worker nodes
  example: '[{"groupName": "workers", "sizingPolicy": "example-4cpu-8gb", "sizingDisk": 50, "count": 2}]'
- {param: workerConfiguration.sizingPolicy, example: example-4cpu-8gb}
- {param: workerConfiguration.autoscale, about: 'scale between the least and the most, in place of a fixed count'}
- {param: clusterConfiguration.appVersion, about: Shturval version}
- {param: accessConfiguration.needExternalAddressAPI, about: takes one external address}
- {param: accessConfiguration.needExternalAddressIngress, about: takes one external address}
named_outputs:
- name: api_address
  paths: [kubernetesApiAddress]
  about: The address of the Kubernetes API.
- name: ingress_address
  paths: [ingressAddress]
  about: The address of the ingress controller.
checks:
- name: admin-email
  subresource: user
  param: admins.email
  format: email
  severity: warning
  explanation: An administrator is added by the e-mail address of an account in the customer portal.
- name: group-name
  param: workerConfiguration.groupName
  unique: true
  explanation: Each group of workers needs its own name.
- name: autoscale-range
  param: workerConfiguration.autoscaleMin
  when: {workerConfiguration.autoscale: ['true']}
  at_most: workerConfiguration.autoscaleMax
  explanation: A group scales between autoscaleMin and autoscaleMax.
- name: control-plane-disk
  param: controlPlaneConfiguration.sizingDisk
  at_least: '50'
  severity: warning
  explanation: The platform documents a disk of 50 GB as the least for a node.
- name: worker-disk
  param: workerConfiguration.sizingDisk
  at_least: '50'
  severity: warning
  explanation: The platform documents a disk of 50 GB as the least for a node.
- name: needs-worker
  param: workerConfiguration
  required: true
  severity: warning
  explanation: The platform documents one worker as the least for a cluster.
