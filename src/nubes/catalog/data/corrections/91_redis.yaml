format: 1
service: 91
corrections:
- set: {holds_data: true}
  reason: A delete takes its keys with it.
- param: [accessConfiguration.masterIpSpace, accessConfiguration.slaveIpSpace]
  set: {changes_outputs: [state_out]}
  reason: These give or take an external address, and leave the internal one.
docs:
- {about: 'A Redis cluster, meant as a cache.'}
- {param: accessConfiguration.masterIpSpace, example: no-needed}
- {param: accessConfiguration.slaveIpSpace, example: no-needed}
- {param: clusterConfiguration.replicas, about: number of nodes}
named_outputs:
- name: host
  paths: [internalConnect.master]
  about: The host name inside the realm.
