description: Find who said what.
steps:
  - include: annotate
  - use: rules
    with: {file: who-said-what.rules.yaml}
