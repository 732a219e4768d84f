"""Finds a pattern's syntax tree in a batch of documents. `matcher.py` is the way in.

`elements` tests single annotations. A sequence is compiled by `automaton`, run over the `lattice`
of annotations by `reach`, and read off by `sequences`. `visible` is the lattice of a phase that
sees only some layers. `relations` compares spans, and `dependencies` follows the arcs of the
`parse`, with subjects and objects from `arguments`.
"""
