format: 1
service: 96
corrections:
- set: {holds_data: true}
  reason: A delete takes the saved connections with it.
- param: domain
  set: {default: null, random_default: pgadmin-, unique_scope: provider}
  reason: A domain serves one instance in the whole cloud, so a constant default could work only once.
- param: password
  set: {unreadable: true}
  reason: The platform returns it masked.
- operations: [redeploy]
  set: {loses_data: true}
  reason: It can move the console to another realm, and nothing says that its disk is kept. [UNCERTAINTY]
docs:
- {about: The pgAdmin web console for PostgreSQL.}
- {param: login, example: admin@example.com}
- {param: password, example: replace-this-password}
named_outputs:
- name: url
  paths: [connectionUrl]
  about: The address of the console.
