format: 1
service: {id: 9001, name: widget}
operations:
  - id: 90011
    name: create
    kind: instance
    action: create
    params:
      - {id: 900111, code: size, type: integer > 0, required: true}
  - {id: 90012, name: delete, kind: instance, action: delete}
checks:
  - {name: largest-size, param: size, at_most: 100, explanation: No widget is larger.}
