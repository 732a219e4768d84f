"""Where sentences start and end.

`splitting` cuts a text at its layout (`blocks`), then each block at its punctuation (`stops`), and
then any long stretch that has neither (`unpunctuated`).
"""
