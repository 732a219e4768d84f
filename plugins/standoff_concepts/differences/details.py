"""The words that only an exact match can stand for: names, numbers, units and dates."""

from collections.abc import Iterator

from standoff_concepts.snippets import Snippet
from standoff_concepts.wording import bound, listed, spelling
from standoff_text import Parse

UNIT_LETTERS = 3
JOINERS = frozenset("-–/:")


def names(snippet: Snippet) -> Iterator[tuple[int, str]]:
    """Yield each word that is tagged as a name, or capitalised inside the sentence."""
    for word in snippet.tree.nodes:
        text = snippet.words[word]
        inside = word > 0 and snippet.words[word - 1][-1].isalnum()
        if word in snippet.tree.names or (text != "I" and text[0].isupper() and inside):
            yield word, spelling(text)


def numbers(words: tuple[str, ...], parse: Parse, date: str) -> Iterator[tuple[int, str]]:
    """Yield each number, unit and word of time, in a form that is equal only if they are."""
    lemmas, pos, deps, heads = parse.lemmas, parse.pos, parse.deps, parse.parents
    for word, lemma in enumerate(lemmas):
        if is_number(words, parse, word):
            found = bound(words, word)
            value = spelling(words[word] if pos[word] == "NUM" else lemma)
            if word + 2 < len(words) and words[word + 1] in JOINERS and words[word + 2].isdigit():
                value += words[word + 1] + words[word + 2]  # 3-1 is not 1-3
            yield word, f"{found[0]} {value}" if found else value
            unit = heads[word]
            if deps[word] == "nummod" and word < unit and len(words[unit]) <= UNIT_LETTERS:
                cased = any(map(str.isupper, words[unit]))  # 5 MB is not 5 Mb
                yield unit, words[unit] if cased else spelling(words[unit])
        elif lemma in listed("deictic") or (lemma in listed("periods") and "this" in lemmas[:word]):
            yield word, f"{lemma} {date}"
        elif lemma in listed("calendar") or pos[word] == "SYM":
            yield word, spelling(lemma)


def bounds(words: tuple[str, ...], parse: Parse) -> Iterator[int]:
    """Yield the words of each phrase such as `at least`, which count as part of their number."""
    for word in range(len(words)):
        if is_number(words, parse, word) and (found := bound(words, word)):
            yield from found[1]


def is_number(words: tuple[str, ...], parse: Parse, word: int) -> bool:
    """Tell whether a word has a digit, or names a quantity."""
    named = parse.pos[word] == "NUM" or parse.lemmas[word] in listed("quantities")
    return named or any(map(str.isdigit, words[word]))
