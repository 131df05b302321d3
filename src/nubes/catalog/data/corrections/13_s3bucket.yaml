format: 1
service: 13
corrections:
- set: {holds_data: true}
  reason: A delete takes its objects with it.
docs:
- {about: A bucket in an S3 account.}
- {param: bucketName, about: name of the bucket in S3, example: example-assets}
checks:
- name: size-in-bytes
  param: maxSize
  regex: '^(-1|[0-9]+)$'
  severity: warning
  explanation: The size of a bucket is a whole number of bytes, with no unit. -1 means no limit.
