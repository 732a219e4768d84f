description: Answer "Who is X?" with Saggion and Gaizauskas's (2004) knowledge-based configuration.
steps:
  - use: tokenizer
  - use: parser
  - use: ner
  - use: terms
  - use: sentence-filter
  - use: profile-facets
  - use: key-person
  - use: instance-profile
  - use: profile-scorer
  - use: ngram-filter
  - use: sentence-selector
  - use: sentence-order
  - use: ignored-options
    with: {options: [query, trim]}
