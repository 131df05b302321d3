format: 1
service: 12
corrections:
- set: {holds_data: true}
  reason: A delete takes its buckets with it.
- param: [maxSizeGbPerUser, maxObjectsPerBucket, maxBucketsPerUser]
  set: {changes_outputs: [state_out]}
  reason: The first change of a quota ends the trial, which the outputs tell of.
docs:
- {about: 'An S3 object storage account, which owns buckets and stores the backups of databases.'}
- {param: displayName, example: example_company}
- {subresource: sub_user, about: 'An extra user of an S3 account, with its own level of access.'}
- {subresource: sub_user, param: subUserName, about: user name, example: reader}
- {subresource: sub_user, param: subUserAccess, about: level of access, example: read}
- {param: maxObjectsPerBucket, about: most objects in one bucket}
- {param: maxBucketsPerUser, about: most buckets in the account}
modifiers:
- kind: modifier
  modifier: quota
  action: modify
  about: The quotas of an S3 account. The first change ends the account's trial period.
  parent_attribute: s3_uid
  idempotency: check_before_run
  delete_strategy: noop_warn
  keep_warning: the quotas were not reset
  params:
  - {code: maxSizeGbPerUser, example: "100"}
  - {code: maxObjectsPerBucket}
  - {code: maxBucketsPerUser}
named_outputs:
- name: url
  paths: [urlConnect]
  about: The S3 endpoint.
