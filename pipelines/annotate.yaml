description: Tokens and sentences in any language; syntax, named entities and coreference in English.
steps:
  - use: tokenizer
  - use: sentence-splitter
  - use: parser
    with: {keep_sentences: true}
    when: {language: supported}
  - use: ner
    when: {language: supported}
  - use: sentence-position
  - use: coreference
    when: {language: supported}
