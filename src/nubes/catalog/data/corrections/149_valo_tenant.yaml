format: 1
service: 149
corrections:
- set: {holds_data: true}
  reason: A delete takes the users' files with it.
- set: {delete_needs_suspend: true}
  reason: The platform deletes it only while it is suspended.
- param: domain
  set: {unique_scope: provider}
  reason: A domain serves one instance in the whole cloud.
- param: [valoOptions.userCount, s3Storage]
  set: {changes_outputs: [state_out]}
  reason: By its manual, the outputs repeat the settings.
docs:
- {about: A VALO Cloud file storage tenant. It starts as a trial of two months.}
- {param: domain, example: example-files}
