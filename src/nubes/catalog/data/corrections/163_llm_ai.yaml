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
