format: 1
service: 19
corrections:
- set: {holds_data: true}
  reason: A delete takes every data center, network and machine in it with it.
- set: {delete_needs_suspend: true, delete_wait_days: 14}
  reason: The platform deletes it only after it has been suspended for 14 days.
- set: {billed_when_frozen: 'its virtual machines, which keep running'}
  reason: A suspend makes the contents read-only and stops no machine.
- subresource: user
  operations: [create_user]
  param: admins
  set: {if_omitted: error}
  reason: Without an address there is nobody to add.
- subresource: user
  param: admins
  set: {item_key: email}
  reason: An address names one person.
- param: vIPConfigure
  set: {list_key: name}
  reason: IP space names are unique, and the platform returns them in any order.
- param: vIPConfigure.count
  set: {type: integer >= 0, quoted: true}
  reason: A count of "0" releases the addresses, and the sandbox catalogue allows it. The cabinet sends it as a string.
docs:
- {about: 'An organization in Cloud Director, which owns virtual data centers and external IP addresses.'}
- {subresource: user, about: Administrators of an organization. Each needs an account in the customer portal.}
- subresource: user
  param: admins
  about: administrators, by e-mail address
  example: '[{"email": "admin@example.com"}]'
- {subresource: user, param: admins.email, example: admin@example.com}
- {param: organizationType, about: 'iaas gives you a login to the tenant; with saas, Nubes runs it'}
modifiers:
- kind: modifier
  modifier: ip_allocation
  action: modify
  about: External IP addresses allocated to an organization, by IP space.
  parent_attribute: organization
  idempotency: check_before_run
  delete_strategy: inverse
  delete_params:
  - {code: vIPConfigure, each: {count: "0"}}
  keep_warning: the IP allocation was not released
  create_after: [nubes_vc_nsxt]
  params:
  - {code: vIPConfigure, attribute: vip_configure, required: true, example: '[{"name": "internet-ipv4-v1", "count": "3"}]'}
checks:
- name: admin-email
  subresource: user
  param: admins.email
  format: email
  severity: warning
  explanation: An administrator is added by the e-mail address of an account in the customer portal.
