format: 1
service: 28
corrections:
- set: {holds_data: true}
  reason: A delete takes its disks with it.
- param: accessIpList
  set:
    type: array
    regex: ^\[(?:"[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?:/[0-9]{1,2})?"(?:\s*,\s*"[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?:/[0-9]{1,2})?")*)?\]$
    regex_hint: a list of IPv4 addresses or networks, such as ["192.0.2.0/24"]
    empty_means: '["0.0.0.0/0"]'
  reason: The declared pattern rejects an empty list, which the platform stores as open to everyone. modify calls it json.
- param: accessPortList
  set: {item_key: port, platform_adds: '[{"port": "22", "type": "tcp"}, {"port": "10050", "type": "tcp"}]'}
  reason: The platform opens SSH and the monitoring agent's port on every machine.
- param: vmDisk
  set: {regex: null, max: 2048}
  reason: The pattern only spells out a range, and a bound gives a clearer message.
- operations: [redeploy]
  set: {loses_data: true}
  reason: It builds the machine anew from an image.
- set: {create_after: [nubes_vc_org_ip_allocation, nubes_vc_nsxt_snat]}
  reason: Its external address comes from the allocation, and cloud-init needs a way out to the internet.
- operations: [modify]
  param: accessPortList.port
  set: {default: '22'}
  reason: An entry that a modify adds gets the same default as in a create.
- param: [vmCpu, vmRam, vmDisk, accessIpList, accessPortList]
  set: {changes_outputs: []}
  reason: Sizes and firewall rules change no address. [UNCERTAINTY]
docs:
- {about: A virtual machine in a vApp. The platform makes no backups of it.}
- {param: vappUid, about: vApp that holds the machine}
- {param: vmName, about: host name; must be unique}
- {param: ipSpaceName, example: no-needed}
- {param: imageVm, example: Ubuntu_22-20G}
- param: userPublicKey
  example: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample0 user@example.com
- {param: accessPortList, example: '[{"port": "443", "type": "tcp"}]'}
- {param: accessPortList.type, about: protocol; all means tcp and udp}
- {param: cloudInit, about: cloud-init YAML; it gets 5 minutes and cannot write files}
