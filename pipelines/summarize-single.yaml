description: Saggion and Gaizauskas's (2004) summariser for one document, with or without a query.
steps:
  - use: tokenizer
  - use: sentence-splitter
  - use: parser
    with: {keep_sentences: true}
    when: {language: en}
  - use: ner
    when: {language: en}
  - use: terms
  - use: token-statistics
  - use: sentence-position
  - use: sentence-filter
  - use: entity-score
  - use: novelty
    when: {known: {not: null}}
  - use: tfidf
  - use: similarity
  - use: term-score
  - use: sentence-scorer
    with:
      weights:
        query_similarity: 3
        document_similarity: 1
        title_similarity: 0.5
        lead_similarity: 0.3
        previous_similarity: 0.05
        next_similarity: 0.05
        position: 0.7
        paragraph_position: 0.1
        term_score: 0.2
        entity_score: 0.1
  - use: ngram-filter
  - use: sentence-selector
  - use: sentence-order
  - use: ignored-options
    with: {options: [trim]}
