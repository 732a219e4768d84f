description: What annotate gives, with dates, amounts, and names linked across documents.
steps:
  - include: annotate
  - use: times
    when: {language: en}
  - use: quantities
    when: {language: en}
  - use: name-linker
