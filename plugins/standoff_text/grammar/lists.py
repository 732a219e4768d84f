"""The English word lists in `english.toml`, which says what each is for."""

from pathlib import Path

from standoff_text.word_lists import WordLists

ENGLISH = WordLists(Path(__file__).with_name("english.toml"))
"""The English word lists and tables of `english.toml`."""

english = ENGLISH.words
"""Give one English list by its name: `english("weekdays")`, `english("titles.female")`."""
