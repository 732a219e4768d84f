from .gazetteer.gazetteer import Gazetteer as Gazetteer
from .gazetteer.phrases import Phrases as Phrases
from .merge import Merge as Merge
from .overlaps import disjoint as disjoint
from .overlaps import longest_first as longest_first
from .rules.rules import Rules as Rules
