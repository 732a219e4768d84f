"""The pattern language, and the one matcher behind queries, rules and the viewer."""

from standoff.patterns.batch import Batch
from standoff.patterns.conditions import TEXT
from standoff.patterns.corpus import pages
from standoff.patterns.hit import Hit, Match
from standoff.patterns.hits import Hits
from standoff.patterns.matcher import Matcher
from standoff.patterns.matches import WHOLE, Matches, Trace
from standoff.patterns.pattern import DOCUMENT, SENTENCE, Pattern
from standoff.patterns.stack import PartStack, Stack
from standoff.patterns.syntax import PatternError, parse
from standoff.patterns.tree import Node, covered

__all__ = [
    "DOCUMENT",
    "SENTENCE",
    "TEXT",
    "WHOLE",
    "Batch",
    "Hit",
    "Hits",
    "Match",
    "Matcher",
    "Matches",
    "Node",
    "PartStack",
    "Pattern",
    "PatternError",
    "Stack",
    "Trace",
    "covered",
    "pages",
    "parse",
]
