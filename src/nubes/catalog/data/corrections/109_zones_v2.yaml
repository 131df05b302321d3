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
