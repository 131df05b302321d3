format: 1
service: 1
corrections:
- param: [mapFixed.param2, arrayMapFixedExample.param2]
  set: {values: ['1', '2', '3']}
  reason: The list is a JSON array that was cut at its commas.
- param: [mapFixed.minStr1, arrayMapFixedExample.minStr1]
  set: {min_length: 10}
  reason: The job wants ten characters, though the form does not say so.
- param: [mapExample.secret, mapFixed.param1, arrayMapFixedExample.param1]
  set: {unreadable: true}
  reason: The platform returns it masked.
- operations: [modify]
  param: mapExample.secret
  set: {required: false}
  reason: An instance can be created without it, and must still be modifiable.
- operations: [modify]
  param: jsonExample
  set: {type: json}
  reason: modify leaves out the type that create gives.
docs:
- {about: 'A test service that imitates delays and failures, and takes every type of parameter.'}
- {param: resourceRealm, example: dummy}
- {param: arr, example: '["test"]'}
- {param: failAtStart, about: 'kills the job before it reports, so the operation stays pending for ever'}
- {param: failInProgress, about: fails the job after it has started}
- {param: arrayMapFixedExample.param1, example: '1'}
- {param: arrayMapFixedExample.param2, example: '1'}
- {param: arrayMapFixedExample.bol1, example: 'false'}
- {param: arrayMapFixedExample.minStr1, example: abracadabra}
checks:
- name: fails-at-start
  param: failAtStart
  none_of: ['true']
  severity: warning
  explanation: With this switch on, the job dies and the operation stays pending for ever.
- name: fails-in-progress
  param: failInProgress
  none_of: ['true']
  severity: warning
  explanation: With this switch on, the job fails after it has started.
