format: 1
service: 92
corrections:
- set: {holds_data: true}
  reason: A delete takes its databases with it.
- param: clusterConfiguration.disk
  set: {grow_only: true}
  reason: The platform can enlarge the disk, but not shrink it.
- operations: [rollback]
  set: {loses_data: true}
  reason: It replaces the data with that of the backup.
- subresource: backup
  set: {holds_data: true}
  reason: A deleted backup cannot be restored.
- param: accessConfiguration.masterIpSpace
  set: {changes_outputs: [external_host]}
  reason: It gives or takes the external address, and leaves the internal one.
docs:
- {about: A MongoDB replica set with backups to S3.}
- {param: accessConfiguration.masterIpSpace, example: no-needed}
- {param: clusterConfiguration.replicas, about: number of nodes}
- {param: mongoConfiguration.tls, example: 'true'}
- {operations: [create_backup, rollback], param: backupName, example: before-upgrade}
- {subresource: backup, about: A named backup of a MongoDB cluster. It stays until it is deleted.}
- {subresource: backup, param: backupName, about: backup name}
- {subresource: user, about: 'A user of a MongoDB cluster, with a password that the platform generates.'}
- {operations: [create_user], param: username, about: 'user name, unique in the cluster', example: app}
- {subresource: user, param: dbName, about: database of the role; created if it is missing, example: orders}
- subresource: user
  param: role
  about: dbAdmin administers without access to data; dbOwner can do everything
  example: readWrite
named_outputs:
- name: host
  paths: [internalConnect]
  about: The host name inside the realm.
- name: external_host
  paths: [externalConnect]
  about: The host name from outside. Null without an external address.
checks:
- name: fewer-replicas
  param: clusterConfiguration.replicas
  at_least: before:clusterConfiguration.replicas
  severity: warning
  explanation: The platform advises against taking nodes out of a replica set.
- name: backup-name
  subresource: backup
  param: backupName
  regex: '^[a-z0-9]([a-z0-9-]{0,251}[a-z0-9])?$'
  explanation: A backup is a Kubernetes object, so its name starts and ends with a letter or a digit, and has at most 253 characters.
- name: rollback-backup
  operation: rollback
  param: backupName
  names: backup
  explanation: A rollback needs a finished backup of this cluster.
