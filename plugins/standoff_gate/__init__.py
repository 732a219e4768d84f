"""JAPE grammars and GATE applications."""
