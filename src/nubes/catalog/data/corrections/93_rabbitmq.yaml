format: 1
service: 93
corrections:
- set: {holds_data: true}
  reason: A delete takes its queues with it.
- set: {suspend_broken: true}
  reason: The cluster cannot scale to zero, so the platform documents its suspend as not working.
- param: [clusterConfiguration.disk, clusterConfiguration.replicas]
  set: {grow_only: true}
  reason: The platform can add disk and nodes, but not take them away.
- param: accessConfiguration.masterIpSpace
  set: {changes_outputs: [external_host]}
  reason: It gives or takes the external address, and leaves the internal one.
- param: mqConfiguration.maxMessageSize
  set: {changes_outputs: []}
  reason: A setting of the server changes no address and no secret.
docs:
- {about: A RabbitMQ cluster with its management console.}
- {param: accessConfiguration.masterIpSpace, example: no-needed}
- {param: clusterConfiguration.replicas, about: number of nodes}
named_outputs:
- name: host
  paths: [internalConnect, internalConnect.master, inernalConnect.master]  # the last as the manual spells it
  about: The host name inside the realm.
- name: external_host
  paths: [externalConnect.master.fqdn]
  about: The host name from outside. Null without an external address.
- name: admin_host
  paths: [externalConnect.admin.fqdn, externalConnect.admin]
  about: The host name of the management console.
