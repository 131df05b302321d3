format: 1
service: 119
corrections:
- param: domain
  set: {unique_scope: provider}
  reason: A domain serves one instance in the whole cloud.
docs:
- {about: 'AKHQ, a read-only web console for a Kafka cluster.'}
- {param: domain, example: kafka-console}
- {param: kafkaUid, about: Kafka cluster to show}
named_outputs:
- name: url
  paths: [connectionUrl]
  about: The address of the console.
