format: 1
service: 22
corrections:
- param: routedNetConfiguration.ipAddrPool
  set: {immutable: true, regex_hint: 'a /24 network, such as 10.10.102.0/24'}
  reason: modify demands the network's range but cannot change it.
- param: [routedNetConfiguration.mainDns, routedNetConfiguration.secondDns]
  set: {regex_hint: 'an IPv4 address, such as 81.22.46.22'}
  reason: The pattern is too long to help in a message.
- param: qosProfile
  set: {unreadable: true}
  reason: The platform never returns it.
- param: ipSpaceName
  set: {absent_until_set: true}
  reason: The key appears in the instance's parameters only once SNAT has been set.
- param: virtualServicesCount
  set: {changes_outputs: [state_out]}
  reason: By its manual, the outputs repeat the settings.
docs:
- {about: 'An Edge gateway with one routed /24 network and, if wanted, a load balancer.'}
- {param: vdcUid, about: parent vDC; needed when the kind of parent is vdc}
- {param: vdcGroupUid, about: parent group; needed when the kind of parent is vdcGroup}
- {param: qosProfile, about: bandwidth profile of the realm; not yet honoured on create}
- {param: routedNetConfiguration.mainDns, about: first resolver of machines created afterwards}
- {param: routedNetConfiguration.secondDns, about: second resolver of machines created afterwards}
modifiers:
- kind: modifier
  modifier: snat
  action: modify
  about: SNAT on an Edge gateway, which gives its network a way out to the internet.
  parent_attribute: nsxt_uid
  idempotency: check_before_run
  delete_strategy: inverse
  delete_params:
  - {code: ipSpaceName, value: no-needed}
  keep_warning: SNAT was not turned off
  create_after: [nubes_vc_org_ip_allocation]
  params:
  - {code: ipSpaceName, required: true, min_length: 1, example: internet-ipv4-v1}
- kind: modifier
  modifier: network
  action: modify
  about: The load balancer and QoS settings of an Edge gateway.
  parent_attribute: nsxt_uid
  idempotency: check_before_run
  delete_strategy: inverse
  delete_params:
  - {code: needEnableAVI, value: "false"}
  keep_warning: the load balancer was not turned off
  params:
  - {code: needEnableAVI, example: "true"}
  - {code: virtualServicesCount, example: "3"}
  - {code: qosProfile}
checks:
- name: needs-vdc
  param: vdcUid
  when: {vdcType: [vdc]}
  required: true
  explanation: An Edge of the type vdc belongs to one vDC. For a group of vDCs, set vdc_type to vdcGroup.
- name: needs-vdc-group
  param: vdcGroupUid
  when: {vdcType: [vdcGroup]}
  required: true
  explanation: An Edge of the type vdcGroup belongs to a group of vDCs.
