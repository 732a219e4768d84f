"""Sentences in a long stretch of words with no punctuation, such as a transcript of speech.

Each gap between words gets a score: in English from a network that sees the small words around it,
and otherwise from stop words alone. The cuts are those with the best sum of scores and of a prior
on the length of a sentence.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from standoff_nlp.sentences.conventions import Conventions
from standoff_nlp.sentences.vocabulary import usage
from standoff_text import Features, Network

WEIGHTS = Path(__file__).with_suffix(".json")

WORD = re.compile(r"\S+")
PUNCTUATION = re.compile(r"[,;:.!?，、；。](?!\d)")

BARE_WORDS, WORDS_A_MARK = 45, 70
"""A stretch is unpunctuated if it has so many words and no mark, or so many words for each mark."""

SHORTEST, USUAL, LONGEST = 3, 17, 45
"""The words in a guessed sentence."""

SPREAD = 0.6
"""The standard deviation of the logarithm of a sentence's length, as in edited English."""

CUT_BONUS = 1.0
"""Added to the log-odds of each cut. It is set so that as many sentences are found as there are."""

LINE_BONUS = 1.0
"""Added at a line break, since subtitles tend to break where the speaker pauses."""

PLACES = (-3, -2, -1, 0, 1, 2)
"""The words that the network sees. 0 is the word after the gap."""

WORDS_AT_ONCE = 5000
"""This bounds the memory that the features take."""


def guessed_starts(text: str, language: Conventions) -> list[int]:
    """Return where sentences start within what seems to be one, if it is too long for that."""
    if len(text) < 2 * BARE_WORDS:
        return []
    count = len(text.split())
    if count < BARE_WORDS or count < WORDS_A_MARK * len(PUNCTUATION.findall(text)):
        return []
    found = list(WORD.finditer(text))
    words = [word[0].lower().replace("’", "'") for word in found]
    scores = (
        _english_scores(words, language) if language.language == "en" else _scores(words, language)
    )
    for number, (previous, word) in enumerate(pairwise(found), 1):
        scores[number] += LINE_BONUS * ("\n" in text[previous.end() : word.start()])
    return [found[number].start() for number in best_cuts(scores + CUT_BONUS)]


def best_cuts(scores: NDArray[np.float64]) -> list[int]:
    """Choose the words that start a sentence, given the log-odds that each does."""
    lengths = np.arange(LONGEST, 0, -1)
    prior = np.where(lengths < SHORTEST, -np.inf, -0.5 * (np.log(lengths / USUAL) / SPREAD) ** 2)
    best = np.full(LONGEST + len(scores) + 1, -np.inf)  # padded, so that each word has a window
    best[LONGEST], last_length = 0, [0]
    for end, score in enumerate([*scores[1:].tolist(), 0], 1):
        totals = best[end : end + LONGEST] + prior
        choice = int(totals.argmax())
        best[LONGEST + end] = totals[choice] + score
        last_length.append(LONGEST - choice)
    cuts, end = [], len(scores)
    while (end := end - last_length[end]) > 0:
        cuts.append(end)
    return cuts[::-1]


def features(words: Sequence[str], language: Conventions) -> Features:
    """Say for the gap before each lower-case word which class of word stands at each place."""
    names = [*language.word_classes.values(), *OPEN_CLASSES]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    classes = [numbers[language.word_classes.get(word) or _open_class(word)] for word in words]
    padded = np.pad(classes, len(PLACES), constant_values=-1)
    return {
        f"{name} at {place}": padded[len(PLACES) + place :][: len(words)] == number
        for place in PLACES
        for name, number in numbers.items()
    }


OPEN_CLASSES = ("number", "name", "-ing", "-ed", "-ly", "-s", "noun", "adjective", "other")
NOUN = re.compile(r"(?:ion|ment|ness|ity|[ae]nce|ship|ism|ist|er|or|ure|age)$")
ADJECTIVE = re.compile(r"(?:al|ous|ive|ful|ic|[ai]ble|less|est|ish|an|ary)$")


def _open_class(word: str) -> str:
    if word[0].isdigit():
        return "number"
    for suffix in ("ing", "ed", "ly"):
        if word.endswith(suffix):
            return f"-{suffix}"
    if NOUN.search(word):
        return "noun"
    if ADJECTIVE.search(word):
        return "adjective"
    if word.endswith("s"):
        return "-s"
    return "other" if usage(word).is_ordinary else "name"


def _english_scores(words: Sequence[str], language: Conventions) -> NDArray[np.float64]:
    parts = []
    for first in range(0, len(words), WORDS_AT_ONCE):
        margin = min(first, len(PLACES))
        seen = features(words[first - margin : first + WORDS_AT_ONCE + len(PLACES)], language)
        parts.append(_network().predict(seen)[margin : margin + WORDS_AT_ONCE, 0])
    chances = np.concatenate(parts).astype(float).clip(1e-6, 1 - 1e-6)
    return np.asarray(np.log(chances / (1 - chances)))


def _scores(words: Sequence[str], language: Conventions) -> NDArray[np.float64]:
    """Favour a cut between a content word and a stop word, where a phrase at least ends."""
    is_stop_word = np.array([word in language.starters for word in words], float)
    return np.asarray(is_stop_word - np.roll(is_stop_word, 1) - 1 - CUT_BONUS)


@cache
def _network() -> Network:
    return Network.load(WEIGHTS)
