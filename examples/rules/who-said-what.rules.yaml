description: >
  Writes a Statement over each quotation or reported claim, with its `speaker`,
  its `verb` and its `kind` (direct or indirect).

macros:
  MARK: Token[text~'^["“”]$']
  WORD: Token[text!~'^["“”]$']
  SAY: Token[pos=VERB, lemma=say|tell|add|warn|explain|insist|argue|claim|estimate]
  SUBJECT: Token[dep=nsubj, tag!=WP|WDT, head.lemma=say|tell|add|warn|explain|insist|argue|claim|estimate]
  NAME: Entity[label=PERSON|ORG]
  MODIFIERS: Token[dep=det|amod|compound|poss|case|nummod]*
  # The rest of a clause. It leaves out the closing punctuation, and stops at a quotation.
  CLAUSE: ($WORD not within Quotation)* (Token[pos!=PUNCT] not within Quotation)

phases:
  # A quotation may run over several sentences.
  - name: quotations
    scope: Paragraph
    rules:
      - name: quotation
        match: $MARK words:$WORD+ $MARK
        write: {layer: Quotation, features: {words: $words}}

  - name: speakers
    rules:
      - name: named-subject
        priority: 1
        match: $MODIFIERS who:($NAME containing $SUBJECT)
        write: {layer: Speaker, features: {name: $who}}
      - name: other-subject
        match: $MODIFIERS $SUBJECT
        write: {layer: Speaker, features: {name: $match}}

  - name: direct speech
    scope: Paragraph
    rules:
      - name: quotation-first
        match: what:Quotation Token[text=","]? (who:Speaker verb:$SAY | verb:$SAY who:(Speaker | $NAME))
        write: &direct
          layer: Statement
          span: what
          features: {speaker: $who, verb: $verb.lemma, kind: direct}
      - name: speaker-first
        match: who:Speaker verb:$SAY Token[pos=NOUN|PROPN|PRON]? Token[text=","|":"]? what:Quotation
        write: *direct

  - name: reported speech
    rules:
      - name: claim-last
        match: >
          who:(Speaker not within Quotation) Token[pos=AUX|ADV]* verb:$SAY
          (Token[pos=ADP]? Entity[label=DATE] | Token[dep=dobj])? Token[text=that]?
          (?= Token* Token[dep=ccomp]) what:$CLAUSE
        write: &indirect
          layer: Statement
          span: what
          features: {speaker: $who, verb: $verb.lemma, kind: indirect}
      - name: claim-first
        match: what:$CLAUSE Token[text=","] who:Speaker verb:$SAY
        write: *indirect
    drop: [Quotation, Speaker]
