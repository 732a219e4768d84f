description: Drop repeated sentences as Thadani and McKeown (2008) do, with no transformer model.
steps:
  - include: dedupe
    with: {aligner.similarity: lexical, redundancy-remover.entailment: false}
