description: Find clinical findings, and tell those that a note denies. It needs no model.
steps:
  - use: tokenizer
  - use: sentence-splitter
  - use: gazetteer
    with: {lists: findings.txt, ignore_case: true, overlaps: longest}
  - use: rules
    with: {file: negated-findings.rules.yaml}
