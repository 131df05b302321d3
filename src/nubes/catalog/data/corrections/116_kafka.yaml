format: 1
service: 116
corrections:
- set: {holds_data: true}
  reason: A delete takes its topics with it.
- subresource: user
  param: operations
  set: {comma_form: true}
  reason: The platform's own examples write the rights as Create,Read.
- operations: [modify_topic]
  param: [partitions, replicas]
  set: {type: integer > 0}
  reason: modify_topic leaves out the type that create_topic gives.
- subresource: topic
  param: partitions
  set: {grow_only: true}
  reason: Kafka cannot merge partitions.
- subresource: topic
  set: {holds_data: true}
  reason: Deleting a topic deletes its messages.
- subresource: user
  param: nameTopic
  set: {names_item: topic}
  reason: The rights are on a topic of the same cluster.
- param: clusterConfiguration.replicas
  set: {changes_outputs: [state_out]}
  reason: The outputs list each broker. The bootstrap address stays.
docs:
- {about: An Apache Kafka cluster.}
- {param: clusterConfiguration.replicas, example: '3'}
- {subresource: topic, about: A topic in a Kafka cluster.}
- {subresource: user, about: 'A user of a Kafka cluster, with rights on one topic or on all.'}
- {subresource: topic, param: nameTopic, about: 'topic name, unique in the cluster', example: orders}
- {subresource: topic, param: partitions, about: number of partitions, example: '3'}
- {subresource: topic, param: replicas, about: copies of each partition; at most the number of brokers, example: '1'}
- {subresource: user, param: username, about: user name, example: app}
- {subresource: user, param: nameTopic, example: orders}
- {subresource: user, param: operations, example: '["Describe", "Read"]'}
named_outputs:
- name: bootstrap_servers
  paths:
  - internalConnect.bootstrap.fqdn:internalConnect.bootstrap.port
  - externalConnect.bootstrap.fqdn:externalConnect.bootstrap.port
  about: The `host:port` for a client's `bootstrap.servers`. It is the external one if the cluster has an external address.
- name: host
  paths: [internalConnect.bootstrap.fqdn]
  about: The bootstrap host inside the realm. Null if the cluster has an external address.
- name: external_host
  paths: [externalConnect.bootstrap.fqdn]
  about: The bootstrap host from outside. Null without an external address.
- name: port
  paths: [internalConnect.bootstrap.port, externalConnect.bootstrap.port]
  type: number
  about: The bootstrap port.
checks:
- name: access-list-unused
  param: accessConfiguration.masterAccessList
  when: {accessConfiguration.allocationExternal: ['false']}
  no_effect: true
  explanation: An access list applies only to an external address. It does not limit connections inside the realm.
- name: replicas-need-brokers
  subresource: topic
  param: replicas
  at_most: parent:clusterConfiguration.replicas
  explanation: Each copy of a partition needs a broker of its own.
- name: no-topic-pattern
  subresource: user
  param: nameTopic
  regex: '^(\*|[^*]*)$'
  explanation: A user has rights on one topic by its full name, or on all with *. The platform takes no pattern.
- name: user-topic
  subresource: user
  param: nameTopic
  unless: {nameTopic: ['*'], operations: [Create]}
  names: topic
  severity: warning
  explanation: The user has rights on this topic only, and may not create it.
