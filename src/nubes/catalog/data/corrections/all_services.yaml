format: 1
corrections:
- param: "*"
  where: {default: "[{}]"}
  set: {default: null, if_omitted: warn}
  reason: One empty entry is how the cabinet draws a blank form, not a value.
- param: "*"
  where: {default_replaced: true}
  set: {default: null, if_omitted: error}
  reason: The default is a stand-in for a value that we do not have.
- param: "*"
  where: {default: 00000000-0000-0000-0000-000000000000}
  set: {default: null}
  reason: No instance has the all-zero UUID.
- param: "*"
  where: {default: "false,true"}
  set: {default: null}
  reason: This is the list of choices, put in the wrong column.
- param: "*"
  where: {default: "1,2"}
  set: {default: null}
  reason: This is the list of choices, put in the wrong column.
- param: "*"
  where: {values: ["{}"]}
  set: {values: [], default: null, if_omitted: warn}
  reason: The real choices come from the vDC or the realm, and the API does not list them.
- param: "*"
  where: {code: resourceRealm}
  set: {values: [], realm: true}
  reason: The realms on offer vary by account and by stand.
- param: '*'
  where: {default: ''}
  set: {default: null}
  reason: An empty default is the form's blank, not a value.
- param: '*'
  where: {regex: '^((((\d+,)+\d+|(\d+(\/|-|#)\d+)|(\d+L?)|(\*(\/\d+)?)|(L(-\d+)?)|(\?)|([A-Z]{3}(-[A-Z]{3})?)) ?){5,7})|(@(annually|yearly|monthly|weekly|daily|hourly|reboot))|(@every (\d+(ns|us|µs|ms|s|m|h))+)$'}
  set:
    regex: '^(?:(?:(?:[*?]|[0-9]+L?|[A-Z]{3}|L)(?:-(?:[0-9]+|[A-Z]{3}))?(?:[/#][0-9]+)?(?:,(?:[*?]|[0-9]+L?|[A-Z]{3}|L)(?:-(?:[0-9]+|[A-Z]{3}))?(?:[/#][0-9]+)?)*(?: +|$)){5,7}|@(?:annually|yearly|monthly|weekly|daily|hourly|reboot)|@every (?:[0-9]+(?:ns|us|µs|ms|s|m|h))+)$'
    regex_hint: a cron expression, such as "0 3 * * *"
  reason: The declared pattern lets any text follow five fields. Matched against a whole value, it backtracks for seconds.
- param: '*'
  where: {regex: '^(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$'}
  set: {regex_hint: 'a DNS name in lower case, such as shop or shop.example.com'}
  reason: The pattern is too long to help in a message.
- param: '*'
  where: {code: s3Uid, ref: null}
  set: {ref: 12}
  reason: It points to an S3 account, which the platform does not declare for fields.
- param: '*'
  where: {code: s3BucketUid, ref: null}
  set: {ref: 13}
  reason: It points to a bucket, which the platform does not declare for fields.
- param: '*'
  where: {code: vdcUid, ref: null}
  set: {ref: 21}
  reason: It points to a virtual data center, which the platform does not declare for fields.
- param: '*'
  where: {code: nsxtUid, ref: null}
  set: {ref: 22}
  reason: It points to an Edge gateway, which the platform does not declare for fields.
- param: '*'
  where: {code: veleroUid, ref: null}
  set: {ref: 86}
  reason: It points to a Velero instance, which the platform does not declare for fields.
- param: '*'
  where: {code: psqlUid, ref: null}
  set: {ref: 90}
  reason: It points to a PostgreSQL cluster, which the platform does not declare for fields.
- param: '*'
  where: {code: redisUid, ref: null}
  set: {ref: 91}
  reason: It points to a Redis cluster, which the platform does not declare for fields.
- param: '*'
  where: {code: jsonEnv}
  set: {sensitive: true}
  reason: Applications get their passwords and keys through the environment.
- param: '*'
  where: {code: cloudInit}
  set: {sensitive: true}
  reason: It often sets passwords and keys.
- param: '*'
  where: {code: secretData}
  set: {sensitive: true}
  reason: It is the secret itself.
- param: '*Uid'
  set: {holds_uuid: true}
  reason: Such a parameter names an instance, also where the platform declares it as plain text.
- param: '*List'
  set: {json_array: true}
  reason: Where such a parameter has the type json, it holds an array.
- subresource: user
  set: {password_owner: username}
  if_unset: true
  reason: The platform generates a password for a user that is created with a username and no password.
- set: {accounts_secret: users}
  if_unset: true
  reason: The keys of this secret are user names, and a user may be called "secret" or "data".
- set: {password_secret: adminPass}
  if_unset: true
  reason: Where a service has an administrator's password, its vault holds it under this name.
- set:
    partial_outputs:
    - {output: internalConnect.master, ends_with: .svc., append: resourceRealm}
  if_unset: true
  reason: The platform may report this host name without its realm, and it does not resolve like that.
- operations: [suspend, resume]
  set: {changes_outputs: []}
  if_unset: true
  reason: An instance keeps its addresses and its secrets while it is suspended. [UNCERTAINTY]
- param: ['*.cpu', '*.memory', '*.disk', '*.replicas', resourceCPU, resourceMemory, resourceDisk, resourceInstances]
  set: {changes_outputs: []}
  if_unset: true
  reason: A size or a count of nodes changes no address and no secret. [UNCERTAINTY]
- param:
  - backupConfiguration.s3Uid
  - backupConfiguration.retain
  - backupConfiguration.schedule
  - backupConfiguration.incrementCount
  - autoscaleConfiguration.enabled
  - autoscaleConfiguration.schedule
  - autoscaleConfiguration.quota
  - autoscaleConfiguration.percent
  set: {changes_outputs: []}
  if_unset: true
  reason: These steer later jobs, and change nothing now.
- param: '*AccessList'
  set: {changes_outputs: []}
  if_unset: true
  reason: It says who may connect, and not where to.
- param: [jsonEnv, appConfiguration.gitPath, appConfiguration.healthPath]
  set: {changes_outputs: []}
  if_unset: true
  reason: An application stays at its domain, whatever it runs.
checks:
- name: master-access-list
  param: accessConfiguration.masterAccessList
  format: ip_network
  explanation: An access list holds IP addresses and networks.
- name: slave-access-list
  param: accessConfiguration.slaveAccessList
  format: ip_network
  explanation: An access list holds IP addresses and networks.
- name: api-access-list
  param: accessConfiguration.accessIpListAPI
  format: ip_network
  explanation: An access list holds IP addresses and networks.
- name: ingress-access-list
  param: accessConfiguration.accessIpListIngress
  format: ip_network
  explanation: An access list holds IP addresses and networks.
- name: master-access-list-unused
  param: accessConfiguration.masterAccessList
  when: {accessConfiguration.masterIpSpace: [no-needed]}
  no_effect: true
  explanation: An access list applies only to an external address. It does not limit connections inside the realm.
- name: slave-access-list-unused
  param: accessConfiguration.slaveAccessList
  when: {accessConfiguration.slaveIpSpace: [no-needed]}
  no_effect: true
  explanation: An access list applies only to an external address. It does not limit connections inside the realm.
- name: domain
  param: accessConfiguration.domain
  format: domain
  severity: warning
  explanation: A domain is a full DNS name, or one label that the platform registers in its own zone.
