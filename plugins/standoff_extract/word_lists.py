"""The word lists beside this file."""

from pathlib import Path

from standoff_text import ENGLISH, WordLists

WORDS = WordLists(Path(__file__).with_name("words.toml"), fallback=ENGLISH)
