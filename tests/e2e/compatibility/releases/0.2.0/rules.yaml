format: 1
rules:
  - id: small-widgets
    resources: [nubes_widget]
    require:
      - {attribute: size, max: 5}
