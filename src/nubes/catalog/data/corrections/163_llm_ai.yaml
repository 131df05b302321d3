format: 1
service: 163
corrections:
- set: {holds_data: true}
  reason: A delete takes its teams and API keys with it.
- subresource: secrets
  set: {key: [keyName], holds_data: true}
  reason: Key names are unique in the organization, whatever the team. A deleted key cannot be issued again.
- subresource: secrets
  param: teamName
  set: {names_item: team}
  reason: The team must exist first.
docs:
- {about: 'An organization in the language model service, which speaks the OpenAI protocol. An account can have one.'}
- {subresource: team, about: 'A team in the language model service, with its models and rate limits.'}
- {subresource: secrets, about: An API key of a team. Its limits cannot exceed the team's.}
- {subresource: team, param: teamName, about: 'team name, unique in the organization', example: backend}
- {subresource: secrets, param: teamName, about: existing team that owns the key, example: backend}
- {subresource: secrets, param: keyName, example: ci}
- {param: models, example: '["gpt-oss-120b"]'}
named_outputs:
- name: url
  paths: [connectionUrl]
  about: The address of the API, without `/v1`.
checks:
- name: one-organization
  only_one: true
  explanation: An account can have one organization in the language model service.
- name: key-team
  subresource: secrets
  param: teamName
  names: team
  explanation: A team must exist before its keys.
- name: requests-within-team
  subresource: secrets
  param: rpmLimit
  at_most: teamName:rpmLimit
  explanation: The limits of a key cannot exceed those of its team.
- name: tokens-within-team
  subresource: secrets
  param: tpmLimit
  at_most: teamName:tpmLimit
  explanation: The limits of a key cannot exceed those of its team.
- name: models-within-team
  subresource: secrets
  param: models
  among: teamName:models
  severity: warning
  explanation: A key can use only the models of its team.
