format: 1
service: 115
corrections:
- set: {holds_data: true}
  reason: A delete takes its databases with it.
- set: {billed_when_frozen: its disks}
  reason: A suspend stops the pods and keeps their volumes.
- param: clusterConfiguration.disk
  set: {grow_only: true}
  reason: The platform can enlarge the disk, but not shrink it.
- param: clusterConfiguration.disk
  set: {minimum_while: autoscaleConfiguration.enabled}
  reason: With autoscaling on, the platform enlarges the disk by itself.
- subresource: database
  set: {holds_data: true}
  reason: Dropping a database drops its tables.
- param: mariadbConfiguration.version
  set: {grow_only: true}
  reason: The platform rejects a downgrade.
- operations: [create_database]
  param: dbName
  set: {default: null, random_default: db-}
  reason: The listed default is one draw of a random name.
- operations: [create_user]
  param: username
  set: {default: null, random_default: user}
  reason: The listed default is one draw of a random name.
- operations: [create_user]
  param: password
  set: {random_default: '', if_omitted: null, unreadable: true}
  reason: A password printed in the catalogue is no secret, so each user gets a fresh one. It is never returned.
- operations: [create_user]
  param: dbName
  set: {default: '[]', if_omitted: null, item_key: dbname}
  reason: A user may exist with no database granted.
- subresource: user
  param: dbName.dbname
  set: {names_item: database}
  reason: A granted database must exist first, and cannot be deleted while the user has it.
- param: accessConfiguration.masterIpSpace
  set: {changes_outputs: [external_host, port]}
  reason: It gives or takes the external address, and leaves the internal one.
docs:
- {about: A MariaDB server with backups to S3.}
- {param: accessConfiguration.masterIpSpace, example: no-needed}
- {param: clusterConfiguration.replicas, about: number of nodes}
- {param: autoscaleConfiguration.enabled, about: 'lets the platform enlarge the disk, up to the quota'}
- {subresource: database, about: A database on a MariaDB server.}
- {subresource: user, about: A user of a MariaDB server.}
- subresource: database
  param: dbName
  about: database name; mysql, sys, information_schema and performance_schema are reserved
- {subresource: user, param: username, about: user name; root and healthcheck are reserved}
- {subresource: user, param: dbName.dbname, example: orders}
named_outputs:
- name: host
  paths: [internalConnect.master, internalConnect.master.dns]
  about: The host name inside the realm.
- name: external_host
  paths: [externalConnect.master.dns, externalConnect.master.ip]
  about: The host name from outside. Null without an external address.
- name: port
  paths: [internalConnect.master.port, externalConnect.master.port]
  type: number
  about: The port. Null where the platform reports a host alone.
checks:
- name: autoscale-quota
  param: autoscaleConfiguration.quota
  when: {autoscaleConfiguration.enabled: ['true']}
  at_least: clusterConfiguration.disk
  explanation: Autoscaling enlarges the disk up to the quota, so the platform refuses a quota below the disk.
- name: reserved-databases
  subresource: database
  param: dbName
  reserved: [mysql, sys, information_schema, performance_schema]
  explanation: The server keeps these databases for itself.
- name: reserved-users
  subresource: user
  param: username
  reserved: [root, healthcheck, mariadb.sys]
  explanation: The platform keeps these users for itself.
- name: granted-database
  subresource: user
  param: dbName.dbname
  names: database
  protects: true
  explanation: A database must exist before a user is granted it, and cannot be deleted while a user has it.
