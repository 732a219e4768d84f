description: Tokens, sentences, syntax, named entities and coreference.
steps:
  - use: tokenizer
  - use: sentence-splitter
  - use: parser
    with: {keep_sentences: true}
    when: {language: en}
  - use: ner
    when: {language: en}
  - use: sentence-position
  - use: coreference
    when: {language: en}
