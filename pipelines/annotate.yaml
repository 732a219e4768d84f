description: Tokens, sentences, syntax and named entities.
steps:
  - use: tokenizer
  - use: parser
  - use: ner
