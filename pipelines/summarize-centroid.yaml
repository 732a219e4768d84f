description: Saggion and Gaizauskas's (2004) summariser for a cluster of related documents.
steps:
  - use: tokenizer
  - use: sentence-splitter
  - use: parser
    with: {keep_sentences: true}
    when: {language: en}
  - use: ner
    when: {known: {not: null}, language: en}
  - use: terms
  - use: sentence-position
  - use: sentence-filter
  - use: novelty
    when: {known: {not: null}}
  - use: tfidf
    with: {tf: log, lead: 5}
  - use: centroid
    with: {balanced: true}
  - use: similarity
    with: {to: [centroid, lead]}
  - use: sentence-scorer
    with:
      weights: {centroid_similarity: 1, lead_similarity: 0.05, position: 0.1}
  - use: ngram-filter
  - use: sentence-selector
  - use: sentence-order
  - use: ignored-options
  - use: story-check
