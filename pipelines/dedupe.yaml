description: Drop each sentence whose information stands elsewhere.
steps:
  - use: tokenizer
  - use: sentence-splitter
  - use: parser
    with: {keep_sentences: true}
    when: {language: en}
  - use: ner
    when: {language: en}
  - use: coreference
    when: {language: en}
  - use: aligner
  - use: concept-builder
  - use: redundancy-remover
