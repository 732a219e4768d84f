"""The pattern language, and the one matcher behind queries, rules and the viewer."""

from standoff.patterns.hit import Hit, Match
from standoff.patterns.hits import Hits
from standoff.patterns.pattern import Pattern
from standoff.patterns.syntax import PatternError

__all__ = ["Hit", "Hits", "Match", "Pattern", "PatternError"]
