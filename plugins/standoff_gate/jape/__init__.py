"""JAPE grammars, read and translated into the phases and rules of `standoff_rules`."""
