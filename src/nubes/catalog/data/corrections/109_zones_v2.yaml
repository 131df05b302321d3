format: 1
service: 109
corrections:
- set: {holds_data: true}
  reason: A delete takes its records with it.
- param: records
  set: {unmanaged_when_empty: true}
  reason: It replaces every record of the zone, so an empty list would erase those that record resources manage.
- subresource: record
  set: {collection: records, key: [recordName], key_suffix: zoneName}
  reason: Records are listed in the zone's parameters, and the platform appends the zone's name to theirs.
- subresource: record
  param: recordInput
  set: {if_omitted: error}
  reason: A record needs a value.
- subresource: record
  set: {distinct_by: [recordType]}
  reason: One name can have records of several types, and a modify may replace them all.
- param: [zoneName, recordName]
  set: {dns_name: true}
  reason: A name server ignores case and a last dot.
- param: records.recordName
  set: {dns_name: true, dns_zone: zoneName}
  reason: The platform appends the zone's name to a record's.
- param: [records.recordInput, recordInput.record]
  set: {dns_type: recordType}
  reason: A name server may return a value in its own spelling.
- subresource: record
  param: recordInput
  set: {item_key: record}
  reason: A name has each value once.
- param: records
  set: {changes_outputs: [state_out]}
  reason: A change of the records raises the zone's serial number, and leaves its name servers.
docs:
- {about: A DNS zone on the platform's name servers. Deleting it deletes its records.}
- {param: zoneName, about: domain of the zone, example: example.com}
- {param: zoneKind, about: NATIVE keeps the records here; SLAVE copies them from other servers}
- {subresource: record, about: The records of one name in a DNS zone. Deleting it removes every type under that name.}
- {subresource: record, param: recordName, example: www}
- {subresource: record, param: recordInput, example: '[{"record": "192.0.2.1"}]'}
- {subresource: record, param: recordInput.record, example: 192.0.2.1}
- {subresource: record, param: recordTTL, about: seconds}
named_outputs:
- name: name_servers
  paths: [dnsServers]
  type: list
  about: The name servers to delegate the domain to.
checks:
- name: zone-once
  param: zoneName
  unique: true
  explanation: The name servers hold each zone once.
- name: slave-needs-masters
  param: zoneMastersForSlave
  when: {zoneKind: [SLAVE]}
  required: true
  explanation: A SLAVE zone copies its records from these servers.
- name: masters
  param: zoneMastersForSlave
  format: ip_addresses
  severity: warning
  explanation: The masters of a zone are named by their IP addresses.
- name: masters-unused
  param: zoneMastersForSlave
  when: {zoneKind: [NATIVE]}
  no_effect: true
  explanation: Only a SLAVE zone has masters.
- name: records-value
  param: records.recordInput
  format: dns_record
  record_type: records.recordType
  explanation: The platform accepts a value that does not fit its type, and then fails in the job.
- name: record-value
  subresource: record
  param: recordInput.record
  format: dns_record
  record_type: recordType
  explanation: The platform accepts a value that does not fit its type, and then fails in the job.
- name: record-in-slave-zone
  subresource: record
  param: parent:zoneKind
  none_of: [SLAVE]
  severity: warning
  explanation: A SLAVE zone copies its records from its masters, so add the record there.
