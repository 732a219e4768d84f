description: The sentences that cover most of what a person's summary would say.
steps:
  - use: tokenizer
  - use: sentence-splitter
  - use: parser
    with: {keep_sentences: true}
    when: {language: en}
  - use: ner
    when: {language: en}
  - use: candidates
  - use: trimmer
    when: {trim: true, language: en}
  - use: candidate-embedder
    when: {query: {not: null}, language: en}
  - use: novelty
    when: {known: {not: null}}
    rename: {Sentence: Candidate}
  - use: ignored-options
    with: {options: [trim]}
    when: {language: {not: en}}
  - use: key-person
    when: {person: {not: null}, language: en}
  - use: relevance
  - use: ngram-weights
  - use: coverage-selector
  - use: story-check
    when: {query: null}
