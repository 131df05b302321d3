format: 1
service: 89
corrections:
- set: {delete_needs_suspend: true}
  reason: The platform deletes it only while it is suspended.
- param: accessConfiguration.domain
  set: {default: null, random_default: flask-, unique_scope: provider}
  reason: A domain serves one instance in the whole cloud, and the listed default is one random draw.
- operations: [redeploy]
  set: {changes_outputs: []}
  reason: The application stays at its domain.
- param: appConfiguration.version
  set: {changes_outputs: []}
  reason: The application stays at its domain.
docs:
- {about: 'A Flask application, deployed from a public Git repository.'}
- {param: clusterConfiguration.replicas, about: number of pods}
- {param: appConfiguration.gitPath, example: 'https://git.example.com/example/flask-app.git'}
checks:
- name: git-over-https
  param: appConfiguration.gitPath
  format: https_url
  explanation: The platform clones a repository only over HTTPS.
