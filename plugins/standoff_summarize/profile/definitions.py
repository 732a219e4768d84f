"""Mine the terms that go with a person from the sentences that say who the person is."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from standoff import Document
from standoff_nlp.coreference import PersonMention
from standoff_text import terms_in

KEY = "\ue000"
"""Stands in for the name. It is a private-use character, so no word matches it."""


def defining_sentences(doc: Document, mentions: Iterable[PersonMention]) -> dict[int, str]:
    """Find the sentences that match a pattern of `definitions.txt`, such as "KEY, a judge".

    Each is given under its row, with `KEY` in the place of the name.
    """
    found = {}
    for mention in mentions:
        if mention.kind == "pronoun":
            continue
        for sentence in doc["Sentence"].covering((mention.start, mention.end)):
            if sentence.ordinal not in found:
                before = doc.text[sentence.start : mention.start]
                text = " ".join(f"{before}{KEY}{doc.text[mention.end : sentence.end]}".split())
                if _patterns().search(text):
                    found[sentence.ordinal] = text
    return found


def marked_mentions(doc: Document) -> list[PersonMention]:
    """Read what `key-person` wrote."""
    return [PersonMention(each.start, each.end, each["kind"]) for each in doc["KeyMention"]]


def related_terms(sentences: Sequence[str], name: str, most: int) -> dict[str, int]:
    """Give the `most` frequent terms, other than the name's, each with its number of sentences.

    Terms of only one sentence are left out, unless all are such.
    """
    own = set(terms_in(name, "en"))
    counts = Counter(
        term
        for sentence in dict.fromkeys(sentences)
        for term in dict.fromkeys(terms_in(sentence, "en"))
        if term not in own and len(term) > 1
    )
    common = dict(counts.most_common(most))
    return {term: count for term, count in common.items() if count > 1} or common


@cache
def _patterns() -> re.Pattern[str]:
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    patterns = [line.replace("KEY", KEY) for line in lines if not line.startswith("#")]
    return re.compile("|".join(patterns))
