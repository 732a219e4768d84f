"""Finds a pattern's syntax tree in a batch of documents. Start reading at `matcher.py`.

- `elements` tests single annotations, and `relations` compares spans.
- A sequence is compiled by `automaton`. The `lattice` says which annotations are adjacent, or
  `visible` does in a JAPE phase. `reach` runs the automaton over the lattice, and `sequences`
  reads the matches from the result.
- `dependencies` follows the arcs of the `parse`, with subjects and objects from `arguments`.
- Each of these gives a `MatchSet`, which `matches` defines.
"""
