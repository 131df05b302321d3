format: 1
service: 151
corrections:
- set: {holds_data: true}
  reason: A delete takes its secrets with it.
- set: {delete_needs_suspend: true, delete_wait_days: 14}
  reason: The platform deletes it only after it has been suspended for 14 days.
- set: {billed_when_frozen: its disks}
  reason: A suspend stops the pods and keeps their volumes.
- param: domain
  set: {default: null, random_default: bao-, unique_scope: provider}
  reason: A domain serves one instance in the whole cloud, so a constant default could work only once.
- operations: [create_kv]
  param: kvName
  set: {default: null, random_default: kvname-}
  reason: The listed default is one draw of a random name.
- operations: [create_policy]
  param: policyName
  set: {default: null, random_default: policy-}
  reason: The listed default is one draw of a random name.
- subresource: kv
  set: {holds_data: true}
  reason: Deleting an engine deletes every secret in it.
- subresource: secrets
  set: {key: [kvName, secretPath], holds_data: true}
  reason: One path can exist in several engines, and a deleted secret cannot be brought back.
- param: secretData
  set: {unreadable: true}
  reason: The platform keeps no copy of the values.
- param: needFullUpdateSecret
  set: {default: 'true', unreadable: true}
  reason: With a merge, a key taken out of the configuration would live on. It steers the update and is not stored.
- operations: [recovery_secrets]
  set: {loses_data: true}
  reason: It puts an older version in place of the current one.
- param: policySettings
  set: {item_key: path}
  reason: A policy has one rule for each path.
- operations: [update_policy]
  param: policySettings.capabilities
  set: {type: json, default: '["read", "list"]'}
  reason: update_policy calls it a string, but takes the same JSON array as create_policy.
- subresource: secrets
  param: kvName
  set: {names_item: kv}
  reason: The engine must exist first, and its delete takes the secret with it.
- param: [resourceCPU, resourceMemory, resourceDisk, resourceInstances]
  set: {changes_outputs: [state_out]}
  reason: By its manual, the outputs repeat the sizes.
- operations: [suspend, resume]
  set: {changes_outputs: [state_out]}
  reason: By its manual, the outputs tell whether it is suspended.
docs:
- {about: 'An OpenBao secrets store, compatible with Vault.'}
- {subresource: kv, about: A key-value engine in an OpenBao store.}
- {subresource: policy, about: An access policy in an OpenBao store.}
- {subresource: secrets, about: One secret in a key-value engine of an OpenBao store.}
- {subresource: secrets, param: kvName, about: existing key-value engine, example: app}
- {subresource: secrets, param: secretPath, about: path of the secret in the engine}
- {subresource: secrets, param: secretData, example: '{"api_key": "replace-this-value"}'}
- subresource: policy
  param: policySettings
  about: rules of the policy
  example: '[{"path": "app/*", "capabilities": ["read", "list"]}]'
- {subresource: policy, param: policySettings.path, example: app/*}
named_outputs:
- name: url
  paths: [connectionUrl]
  about: The address of the store.
checks:
- name: secret-engine
  subresource: secrets
  param: kvName
  names: kv
  explanation: An engine must exist before its secrets, and its delete removes every secret in it.
- name: secret-has-entries
  subresource: secrets
  param: secretData
  required: true
  explanation: A secret needs at least one key with a value.
- name: capabilities
  subresource: policy
  param: policySettings.capabilities
  one_of: [create, read, update, patch, delete, list, scan, sudo, deny]
  severity: warning
  explanation: OpenBao knows these capabilities.
