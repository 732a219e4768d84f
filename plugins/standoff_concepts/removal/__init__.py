"""Choosing the snippets to drop, as a set cover of the concepts."""
