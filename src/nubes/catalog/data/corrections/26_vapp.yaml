format: 1
service: 26
corrections:
- set: {holds_data: true}
  reason: A delete takes its machines with it.
- set: {delete_needs_suspend: true, delete_wait_days: 14}
  reason: The platform deletes it only after it has been suspended for 14 days.
- param: vappName
  set: {default: null, random_default: vapp-}
  reason: The listed default is one draw of a random name.
- param: vappName
  set: {min_length: 5}
  reason: The pattern needs five characters, which is more than the declared least length.
docs:
- {about: A group of virtual machines on an Edge gateway's network. Suspending it powers them all off.}
- {param: vappName, about: unique in the organization; part of its machines' DNS names}
- {param: vdcUid, about: vDC that runs the machines}
checks:
- name: name-in-organization
  param: vappName
  unique: true
  within: [vdcUid, organizationUid]
  explanation: The name of a vApp is unique in its organization, because it is a part of its machines' DNS names.
