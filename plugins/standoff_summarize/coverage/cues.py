"""The lists of English words in `cues.toml`, and those of the text library."""

from pathlib import Path

from standoff_text import ENGLISH, WordLists

cues = WordLists(Path(__file__).with_name("cues.toml"), ENGLISH).words
