format: 1
service: 50
corrections:
- set: {holds_data: true}
  reason: A delete takes the users' files with it.
- param: accessConfiguration.domain
  set: {default: null, random_default: nextcloud-, unique_scope: provider}
  reason: A domain serves one instance in the whole cloud, and the listed default is one random draw.
- param: clusterConfiguration.disk
  set: {grow_only: true}
  reason: The platform can enlarge the disk, but not shrink it.
- param: appConfiguration.version
  set: {grow_only: true}
  reason: The platform only upgrades.
- operations: [recovery]
  set: {loses_data: true}
  reason: It builds a new instance from a backup, but may be given the database of the current one. [UNCERTAINTY]
- param: [appConfiguration.version, appConfiguration.logLevel]
  set: {changes_outputs: []}
  reason: The application stays at its domain.
docs:
- {about: 'Nextcloud file sharing, on top of a PostgreSQL and a Redis instance in the same realm.'}
- {param: clusterConfiguration.replicas, about: number of pods}
- subresource: backup
  about: A Velero backup of the files of a suspended Nextcloud. It leaves out the database, and cannot be deleted.
- {param: appConfiguration.version, about: Nextcloud version; upgrades go one step at a time}
named_outputs:
- name: url
  paths: [connectionUrl]
  about: The address of the web interface.
checks:
- name: own-postgres
  param: startupConfiguration.psqlUid
  unique: true
  explanation: Each Nextcloud makes a database called nextcloud, so two cannot share a PostgreSQL.
- name: backup-while-suspended
  subresource: backup
  parent_status: suspended
  explanation: The platform makes a backup of Nextcloud only while it is suspended.
- name: recovery-domain
  operation: recovery
  param: accessConfiguration.domain
  differs_from: parent:accessConfiguration.domain
  explanation: A recovery builds a new instance beside this one, and that needs another domain.
