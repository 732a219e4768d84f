"""What the steps that run a grammar have in common."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from standoff_extract.grammar.matcher import Grammar
from standoff_extract.grammar.numbers import COMMON
from standoff_extract.grammar.rule_file import FieldChecks

GrammarFiles: TypeAlias = Path | tuple[Path, ...]


def load_grammar(
    top: str, own: GrammarFiles, built_in: Sequence[Path], fields: FieldChecks
) -> Grammar:
    """Read a user's files, then a step's own, then the terms that the steps share."""
    return Grammar(top, [own] if isinstance(own, Path) else own, [*built_in, COMMON], fields)
