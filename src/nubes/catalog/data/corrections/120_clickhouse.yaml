format: 1
service: 120
corrections:
- set: {holds_data: true}
  reason: A delete takes its databases with it.
- set: {delete_needs_suspend: true}
  reason: The platform deletes it only some time after a suspend, and does not say how long.
- set: {billed_when_frozen: its disks}
  reason: A suspend stops the pods and keeps their volumes.
- param: clusterConfiguration.disk
  set: {minimum_while: autoscaleConfiguration.enabled}
  reason: With autoscaling on, the platform enlarges the disk by itself.
- subresource: database
  set: {holds_data: true}
  reason: Dropping a database drops its tables.
- operations: [create_user]
  param: dbName
  set: {default: '[]', if_omitted: null, item_key: dbName}
  reason: A user may exist with no database granted.
- param: clickhouseFilesConfiguration
  set: {item_key: path}
  reason: Each file has one name.
- param: clickhouseFilesConfiguration.xmlConfig
  set: {unreadable: true}
  reason: The platform returns it masked.
- subresource: user
  param: dbName.dbName
  set: {names_item: database}
  reason: A granted database must exist first.
- param: accessConfiguration.masterIpSpace
  set: {changes_outputs: [external_url, external_tcp_url]}
  reason: It gives or takes the external address, and leaves the internal one.
- param: clusterConfiguration.shards
  set: {changes_outputs: []}
  reason: Clients reach every shard at one address. [UNCERTAINTY]
docs:
- {about: A ClickHouse cluster with backups to S3.}
- {param: accessConfiguration.masterIpSpace, example: no-needed}
- {param: autoscaleConfiguration.enabled, about: 'lets the platform enlarge the disk, up to the quota'}
- {subresource: database, about: A database on every replica of a ClickHouse cluster.}
- {subresource: user, about: 'A user of a ClickHouse cluster, with a password that the platform generates.'}
- {subresource: user, param: dbName.dbName, example: db01}
- {subresource: user, param: accessHosts, about: networks that the user may connect from}
- {param: clickhouseFilesConfiguration.xmlConfig, about: 'XML with no line breaks, spaces or tabs'}
named_outputs:
- name: url
  paths: [localConnectionUrlHttp]
  about: The URL of the HTTP interface, inside the realm.
- name: tcp_url
  paths: [localConnectionUrlTcp]
  about: The URL of the native protocol, inside the realm.
- name: external_url
  paths: [externalConnectionUrlHttp]
  about: The URL of the HTTP interface from outside. Null without an external address.
- name: external_tcp_url
  paths: [externalConnectionUrlTcp]
  about: The URL of the native protocol from outside. Null without an external address.
checks:
- name: replicas-need-keeper
  param: clickhouseKeeperConfiguration.replicas
  unless: {clusterConfiguration.replicas: ['1']}
  at_least: '1'
  severity: warning
  explanation: Several replicas need Keeper. Without it they do not coordinate, and give no fault tolerance.
- name: autoscale-quota
  param: autoscaleConfiguration.quota
  when: {autoscaleConfiguration.enabled: ['true']}
  at_least: clusterConfiguration.disk
  severity: warning
  explanation: Autoscaling enlarges the disk up to the quota, so with this quota it never acts.
- name: xml-without-whitespace
  param: clickhouseFilesConfiguration.xmlConfig
  regex: '^\S*$'
  severity: warning
  explanation: The platform wants this XML with no line breaks, spaces or tabs.
- name: granted-database
  subresource: user
  param: dbName.dbName
  names: database
  explanation: A database must exist before a user is granted it.
