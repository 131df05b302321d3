format: 1
service: 21
corrections:
- set: {holds_data: true}
  reason: A delete takes its machines and their disks with it.
- set: {delete_needs_suspend: true, delete_wait_days: 14}
  reason: The platform deletes it only after it has been suspended for 14 days.
- set: {billed_when_frozen: 'its virtual machines, which keep running'}
  reason: A suspend makes the contents read-only and stops no machine.
- param: suffixName
  set: {default: null, random_default: ''}
  reason: The listed default is one draw of a random name.
- param: storageConfig
  set: {item_key: name}
  reason: Each storage policy occurs once, and the first is the default, so order matters.
- operations: [modify]
  param: storageConfig.size
  set: {default: '2000'}
  reason: An entry that a modify adds gets the same default as in a create.
- param: [cpuAllocated, memAllocated, storageConfig]
  set: {changes_outputs: [state_out]}
  reason: By its manual, the outputs repeat the sizes.
docs:
- {about: 'A virtual data center (vDC): CPU, memory and storage set aside for an organization''s machines.'}
- {param: organizationUid, about: owning organization}
- {param: providerVdc, example: example-pvdc-2.8}
- {param: networkProvider, about: network backend of the organization's realm, example: example-network}
- param: storageConfig
  about: storage policies and their sizes; the first is the default
  example: '[{"name": "SSD", "size": 500}]'
- {param: storageConfig.name, example: SSD}
checks:
- name: storage-policy-once
  param: storageConfig.name
  unique: true
  severity: warning
  explanation: Each storage policy occurs once in a vDC.
