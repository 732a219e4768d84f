"""The lists of English words in `cues.toml`, and those of the text library."""

from pathlib import Path

from standoff_text import ENGLISH, WordLists

CUES = WordLists(Path(__file__).with_name("cues.toml"), ENGLISH)

cues = CUES.words
"""Give the set of words in a list, by its name: `"monday" in cues("weekdays")`."""
