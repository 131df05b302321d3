format: 1
service: 99
corrections:
- set: {holds_data: true}
  reason: A delete takes its repositories with it.
- param: domain
  set: {default: null, random_default: gitea-, unique_scope: provider}
  reason: A domain serves one instance in the whole cloud, so a constant default could work only once.
docs:
- {about: 'Gitea Git hosting, with its database in a PostgreSQL instance.'}
- {param: ingressExtraAnnotations, about: 'annotations of the ingress, as plain keys and values'}
named_outputs:
- name: url
  paths: [connectionUrl]
  about: The address of the web interface and of Git.
checks:
- name: own-postgres
  param: psqlUid
  unique: true
  severity: warning
  explanation: Each Gitea uses the database called gitea, so two on one PostgreSQL would share their data.
- name: own-database
  param: psqlUid
  makes: {database: gitea, user: techgitea}
  severity: warning
  explanation: The create of Gitea makes the database gitea and the user techgitea by itself.
