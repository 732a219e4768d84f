"""Phrase grammars: the rule files that `times` and `quantities` share, and their matcher."""
