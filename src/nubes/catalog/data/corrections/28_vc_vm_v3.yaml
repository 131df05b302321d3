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
checks:
- name: name-in-vapp
  param: vmName
  unique: true
  within: [vappUid]
  explanation: Each machine of a vApp needs its own name. Where vm_name is left out, it is web01.
- name: access-list
  param: accessIpList
  format: ip_network
  explanation: An access list holds IP addresses and networks.
- name: access-list-unused
  param: accessIpList
  when: {ipSpaceName: [no-needed]}
  no_effect: true
  explanation: The access list of a machine applies only to its external address.
- name: port
  param: accessPortList.port
  format: port
  severity: warning
  explanation: Each entry of this list opens one port.
- name: own-snat-needs-address
  param: ipSpaceName
  when: {sameSnat: ['true']}
  none_of: [no-needed]
  severity: warning
  explanation: With same_snat, the machine reaches the internet through its own external address, so it needs one.
- name: documented-image
  param: imageVm
  one_of: [RockyLinux_9-16G-cloudinit, Ubuntu_22-20G, Debian_13-20G]
  severity: warning
  explanation: The platform documents only these images, and a redeploy takes no other.
- name: no-files-in-cloud-init
  param: cloudInit
  regex: '(?ms)\A(?!.*^write_files:)'
  severity: warning
  explanation: The platform documents that cloud-init cannot write files, so take write_files out.
- name: public-key
  param: userPublicKey
  format: ssh_public_key
  severity: warning
  explanation: The machine needs an OpenSSH public key, and neither the path of its file nor the private key.
