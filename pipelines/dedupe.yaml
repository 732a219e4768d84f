description: Drop each sentence whose information stands elsewhere.
steps:
  - use: tokenizer
  - use: parser
    when: {language: en}
  - use: ner
    when: {language: en}
  - use: coreference
    when: {language: en}
  - use: sentence-splitter
    when: {language: {not: en}}
  - use: aligner
  - use: concept-builder
  - use: redundancy-remover
