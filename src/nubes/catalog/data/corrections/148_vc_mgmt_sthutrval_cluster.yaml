format: 1
service: 148
corrections:
- set: {holds_data: true}
  reason: A delete takes its workloads and volumes with it.
- param: startupConfiguration.clusterName
  set: {default: null, random_default: k8s-}
  reason: The listed default is one draw of a random name.
- param: workerConfiguration.groupName
  set: {default: null, random_default: workers-}
  reason: The listed default is one draw of a random name.
- param: workerConfiguration
  set: {item_key: groupName}
  reason: Group names are unique in a cluster.
- param: workerConfiguration.count
  set: {autoscaled_while: autoscale}
  reason: Autoscaling overrides the count.
docs:
- {about: 'A Shturval management cluster. The API can create one, but cannot change or delete it.'}
- {param: startupConfiguration.providerVdc, about: physical resource pool, example: example-pvdc-2.8}
- {param: startupConfiguration.networkProvider, about: network backend of the realm, example: example-network}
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
- name: group-name
  param: workerConfiguration.groupName
  unique: true
  explanation: Each group of workers needs its own name.
- name: autoscale-range
  param: workerConfiguration.autoscaleMin
  when: {workerConfiguration.autoscale: ['true']}
  at_most: workerConfiguration.autoscaleMax
  explanation: A group scales between autoscaleMin and autoscaleMax.
