description: Answer "Who is X?" with Saggion and Gaizauskas's (2004) knowledge-based configuration.
steps:
  - use: tokenizer
  - use: sentence-splitter
  - use: parser
    with: {keep_sentences: true}
  - use: ner
  - use: terms
  - use: profile-facets
  - use: candidates
  - use: sentence-filter
    rename: &candidates {Sentence: Candidate}  # each sentence without its dateline
  - use: novelty
    when: {known: {not: null}}
    rename: *candidates
  - use: key-person
    rename: *candidates
  - use: instance-profile
    rename: *candidates
  - use: profile-scorer
    rename: *candidates
  - use: ngram-filter
    rename: *candidates
  - use: sentence-selector
    rename: *candidates
  - use: profile-opening
    rename: *candidates
  - use: sentence-order
    with: {first: introduction}
    rename: *candidates
  - use: ignored-options
    with: {options: [trim]}
