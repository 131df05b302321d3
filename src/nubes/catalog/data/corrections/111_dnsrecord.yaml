format: 1
service: 111
corrections:
- param: recordName
  set: {dns_name: true}
  reason: A name server ignores case and a last dot.
- param: recordInput
  set: {dns_type: recordType}
  reason: A name server may return a value in its own spelling.
docs:
- {about: 'One DNS record, as an instance of its own.'}
- {param: zoneUid, about: zone that holds the record}
- {param: recordType, example: A}
- {param: recordName, example: api}
- {param: recordInput, example: 192.0.2.2}
- {param: recordTTL, about: seconds}
named_outputs:
- name: record
  paths: [record]
  about: The record, as the platform reports it.
checks:
- name: record-value
  param: recordInput
  format: dns_record
  record_type: recordType
  explanation: The platform accepts a value that does not fit its type, and then fails in the job.
