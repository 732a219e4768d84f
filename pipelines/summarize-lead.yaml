description: The baseline to beat, the opening sentences of the most recent document.
steps:
  - use: tokenizer
  - use: sentence-splitter
  - use: parser
    with: {keep_sentences: true}
    when: {language: en}
  - use: ner
    when: {known: {not: null}, language: en}
  - use: sentence-filter
  - use: novelty
    when: {known: {not: null}}
  - use: lead-scorer
  - use: ngram-filter
  - use: sentence-selector
  - use: sentence-order
    with: {by: score}
  - use: ignored-options
