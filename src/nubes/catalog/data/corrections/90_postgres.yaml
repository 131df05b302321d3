format: 1
service: 90
corrections:
- set: {holds_data: true}
  reason: A delete takes its databases with it.
- param: clusterConfiguration.disk
  set: {minimum_while: autoscaleConfiguration.enabled}
  reason: With autoscaling on, the platform enlarges the disk by itself.
- operations: [create]
  param: backupConfiguration.s3Uid
  set: {if_omitted: warn}
  reason: create accepts a cluster without it, but then no backup is made.
- operations: [modify]
  param: backupConfiguration.s3Uid
  set: {required: false}
  reason: A cluster can be created without it, and must still be modifiable.
- operations: [recovery]
  set: {loses_data: true}
  reason: It brings back the data of an earlier moment.
- subresource: database
  set: {holds_data: true}
  reason: Dropping a database drops its tables.
- subresource: database
  param: dbOwner
  set: {names_item: user}
  reason: The owner must exist first, and cannot be deleted while it owns the database.
- param: accessConfiguration.masterIpSpace
  set: {changes_outputs: [external_host]}
  reason: It gives or takes the external address, and leaves the internal one.
- param: accessConfiguration.slaveIpSpace
  set: {changes_outputs: [state_out]}
  reason: No named output has the external address of the replicas.
- param: [postgresConf.log_connections, postgresConf.log_disconnections, postgresConf.max_connections]
  set: {changes_outputs: []}
  reason: A setting of the server changes no address and no secret.
docs:
- {about: A PostgreSQL cluster with backups to S3.}
- {param: accessConfiguration.masterIpSpace, example: no-needed}
- {param: accessConfiguration.slaveIpSpace, example: no-needed}
- {param: clusterConfiguration.replicas, about: number of nodes}
- {param: autoscaleConfiguration.enabled, about: 'lets the platform enlarge the disk, up to the quota'}
- {subresource: database, about: A database in a PostgreSQL cluster.}
- {subresource: user, about: 'A user of a PostgreSQL cluster, with a password that the platform generates.'}
- {subresource: backup, about: 'One backup of a PostgreSQL cluster, made now. The API cannot delete it.'}
- {subresource: database, param: dbName, about: database name, example: orders}
- {subresource: database, param: dbOwner, example: app}
- {subresource: user, param: username, about: 'user name; admin, postgres and standby are reserved', example: app}
- subresource: user
  param: role
  about: app_user reads and writes rows; ddl_user also creates databases and roles
  example: ddl_user
- param: startupConfiguration.recoveryPoint
  about: 'the point to restore to; its format is not known [UNCERTAINTY]'
- {param: postgresConfiguration.version, about: PostgreSQL major version}
- {param: postgresConfiguration.sslRequired, about: refuse connections without TLS}
- param: mtlsConfiguration.type
  about: auto issues the certificates; manual waits for yours; both need TLS to be required
- {param: mtlsConfiguration.certCA, about: 'CA certificate as one line of base64, for the manual type'}
- {param: mtlsConfiguration.certServer, about: 'server certificate as one line of base64, for the manual type'}
named_outputs:
- name: host
  paths: [internalMaster, internalConnect.master, internalConnect.master.master.master]
  about: The host name of the primary, inside the realm.
- name: read_host
  paths: [internalSlave, internalConnect.slave]
  about: The host name of the read replicas, inside the realm.
- name: external_host
  paths: [externalMaster, externalConnect.master.fqdn, externalConnect.master.ip]
  about: The host of the primary from outside. Null without an external address.
checks:
- name: mtls-needs-tls
  param: postgresConfiguration.sslRequired
  when: {mtlsConfiguration.type: [manual, auto]}
  one_of: ['true']
  explanation: Mutual TLS works only where TLS is required.
- name: certificate-lifetime
  param: mtlsConfiguration.durationServer
  at_most: mtlsConfiguration.durationCA
  explanation: The server's certificate cannot outlive that of its CA.
- name: autoscale-quota
  param: autoscaleConfiguration.quota
  when: {autoscaleConfiguration.enabled: ['true']}
  at_least: clusterConfiguration.disk
  severity: warning
  explanation: Autoscaling enlarges the disk up to the quota, so with this quota it never acts.
- name: replica-address-unused
  param: accessConfiguration.slaveIpSpace
  when: {clusterConfiguration.replicas: ['1']}
  unless: {accessConfiguration.slaveIpSpace: [no-needed]}
  no_effect: true
  explanation: A cluster of one node has no replica that this address could lead to.
- name: reserved-users
  subresource: user
  param: username
  reserved: [admin, postgres, standby]
  explanation: The platform keeps these users for itself.
- name: database-owner
  subresource: database
  param: dbOwner
  names: user
  protects: true
  explanation: The owner of a database must exist before it, and cannot be deleted while it owns one.
- name: backup-needs-s3
  subresource: backup
  param: parent:backupConfiguration.s3Uid
  required: true
  explanation: A backup is stored in the S3 account of the cluster.
