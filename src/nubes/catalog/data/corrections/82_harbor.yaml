format: 1
service: 82
corrections:
- set: {holds_data: true}
  reason: A delete takes its images with it.
- param: domain
  set: {default: null, random_default: harbor-, unique_scope: provider}
  reason: A domain serves one instance in the whole cloud, so a constant default could work only once.
docs:
- {about: A Harbor container registry that keeps images in S3 or on a local disk.}
- {param: s3Uid, about: S3 account for the images; needed when the storage backend is s3}
named_outputs:
- name: url
  paths: [connectionUrl]
  about: The address of the registry.
checks:
- name: needs-s3
  param: s3Uid
  when: {pvType: [s3]}
  required: true
  explanation: Harbor keeps its images in this S3 account. To keep them on a disk, set pv_type to local.
