description: Tokens, sentences, syntax, named entities and coreference.
steps:
  - use: tokenizer
  - use: parser
  - use: ner
  - use: sentence-position
  - use: coreference
    when: {language: en}
