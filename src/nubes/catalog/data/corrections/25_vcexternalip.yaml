format: 1
service: 25
corrections:
- operations: [modify]
  param: snatCreate
  set: {default: 'false'}
  reason: create lets it be left out, which means off, and modify insists on a value.
- set: {create_after: [nubes_vc_org_ip_allocation]}
  reason: The address comes from an IP space of the organization.
docs:
- {about: A public IP address with NAT rules for an existing instance. Most services order one by themselves.}
- param: serviceUid
  about: UUID of the instance, of any service, that gets the address
  example: 0a1b2c3d-0000-4000-8000-000000000001
- {param: internalAddrAccess, example: 10.10.102.10}
- {param: fromServiceNamespace, example: example-namespace}
- {param: ipSpaceName, about: IP space that supplies the address, example: internet-ipv4-v1}
- {param: dnatCreate, about: forward incoming traffic to the private address}
- {param: snatCreate, about: send outgoing traffic from the public address}
checks:
- name: needs-nat
  param: snatCreate
  when: {dnatCreate: ['false']}
  none_of: ['false']
  severity: warning
  explanation: The private address is used only by DNAT or SNAT, so one of the two must be on.
- name: documented-ip-space
  param: ipSpaceName
  one_of: [internet-ipv4-v1, internet-antiddos-v1, internet-no-antiddos-v1]
  severity: warning
  explanation: The platform documents only these IP spaces for a public address.
- name: ports
  param: internalPortAccess
  format: ports
  severity: warning
  explanation: DNAT forwards the ports that are listed here.
- name: ports-unused
  param: internalPortAccess
  when: {dnatCreate: ['false']}
  no_effect: true
  explanation: Only DNAT forwards ports.
