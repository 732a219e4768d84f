description: >
  Writes a Finding over each Lookup, with `negated` and the `cue` that denies it.
  A cue governs the words up to the end of its clause, as in NegEx (Chapman and others, 2001).

macros:
  WORD: Token not within (Stop | Cue)
  # In a form, as in "Fever: no", an answer fills its field and speaks of the name before it.
  FIELD: (?<= Token[text=":"|"?"|"="|"-"|"–"])
  FIELD_END: (?! Token[text~"\w"] (?! Token[text=":"|"?"|"="]))

phases:
  - name: cues
    rules:
      # The longest match wins, so a rule that writes nothing keeps the next from firing.
      - name: false-cue
        match: >
          Token[text~"(?i)^no$"] Token[text~"(?i)^(change|increase|improvement)$"]
          | Token[text~"(?i)^not$"] Token[text=only]
          | Token[text~"(?i)^(not|cannot)$"] Token[text=be|been]? Token[text=rule|ruled] Token[text=out]
      - name: negative-answer
        match: $FIELD Token[text~"(?i)^(no|none|nil|never|neg|negative|denied|denies)$"] $FIELD_END
        write: {layer: Cue, features: {governs: field}}
      - name: positive-answer
        match: $FIELD Token[text~"(?i)^(yes|present|pos|positive)$"]
        write: Stop
      - name: cue-before
        match: >
          Token[text~"(?i)^(no|not|never|without|denies|denied)$"]
          | Token[text~"(?i)^(negative|free)$"] Token[text=for|of]
        write: {layer: Cue, features: {governs: following}}
      - name: cue-after
        match: >
          Token[text=ruled] Token[text=out] | Token[text=absent|resolved|excluded]
          | Token[text=not] Token[text=seen|found|present]
        write: {layer: Cue, features: {governs: preceding}}
      - name: end-of-clause
        match: Token[text~"(?i)^(but|however|although|except|reports|;)$"]
        write: Stop

  - name: scopes
    rules:
      - name: field
        match: words:($WORD within Token[text~"[\w/]"]){1,6} Token cue:Cue[governs=field]
        write: &denied {layer: Denied, span: words, features: {cue: $cue}}
      - name: forward
        match: cue:Cue[governs=following] words:$WORD+
        write: *denied
      - name: backward
        match: words:$WORD{1,6} cue:Cue[governs=preceding]
        write: *denied

  - name: findings
    rules:
      - name: denied
        priority: 1
        match: Lookup within by:Denied
        write: {layer: Finding, features: {negated: true, cue: $by.cue}}
      - name: affirmed
        match: Lookup
        write: {layer: Finding, features: {negated: false}}
    drop: [Cue, Stop, Denied]
