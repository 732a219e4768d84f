description: Saggion and Gaizauskas's (2004) summariser for a cluster of related documents.
steps:
  - use: tokenizer
  - use: parser
    when: {language: en}
  - use: sentence-splitter
    when: {language: {not: en}}
  - use: terms
  - use: sentence-position
  - use: sentence-filter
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
