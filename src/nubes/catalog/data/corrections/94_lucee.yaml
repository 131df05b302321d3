format: 1
service: 94
corrections:
- param: accessConfiguration.domain
  set: {default: null, random_default: lucee-, unique_scope: provider}
  reason: A domain serves one instance in the whole cloud, and the listed default is one random draw.
- operations: [redeploy]
  set: {changes_outputs: []}
  reason: The application stays at its domain.
- param: appConfiguration.version
  set: {changes_outputs: []}
  reason: The application stays at its domain.
docs:
- {about: 'A Lucee application, deployed from a Git repository.'}
- {param: clusterConfiguration.replicas, about: number of pods}
- {param: appConfiguration.gitPath, example: 'https://git.example.com/example/lucee-app.git'}
- {param: appConfiguration.version, about: Lucee version}
checks:
- name: git-over-https
  param: appConfiguration.gitPath
  format: https_url
  explanation: The platform clones a repository only over HTTPS.
