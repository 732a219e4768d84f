"""The language of a text: the one that is stated, or else the one that is detected."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any
from uuid import uuid4

import numpy as np

from standoff.errors import StandoffError

DEFAULT = "en"
UNDETERMINED = "und"

ALIASES = {"no": "nb", "mo": "ro", "sh": "sr", "greek": "el", "farsi": "fa", "slovene": "sl"}
"""Codes that spaCy knows by another, withdrawn codes, and names that ISO 639 spells otherwise."""

GLANCE, SAMPLE = 300, 2000
"""The characters that are searched for English words first, and those that the detector reads."""

ENGLISH_WORDS = frozenset(
    """the and of to with that this these those they their them there it its it's he his she her we
    our you your i'm my who what which when where why how from by at about into after before than
    are were be been has have had not don't didn't doesn't can can't could would should does did
    but or if because very too only some any one two other more most said says out up new good great
    well just like yes please""".split()  # noqa: SIM905
)
SHARED_WORDS = frozenset(
    "of to he her we my by at are be has had but or can most just like".split()  # noqa: SIM905
)
"""These are common in some other language too, so they show nothing by themselves."""

ENGLISH_SHARE = 1 / 7
"""A text is English if this share of its words are `ENGLISH_WORDS`. In prose, a third are."""

WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
NOT_LATIN = re.compile(r"[^\W\d_\x00-\u036f\u1d00-\u1eff\u2070-\u218f]")
ADDRESS = re.compile(r"(?<!\S)\S*?(?:[@_=\\]|://|\w[./]\w)\S*")
"""A web or mail address, a path or a piece of code."""

FEWEST_WORDS = 3
"""The distinct words in lower case below which text in Latin letters is not judged.

One will do if there is a letter that English lacks.
"""

LEAST_CHANCE, LEAST_ODDS = 0.25, 50
"""The probability that another language needs, and how many times that of English it must be."""

MODEL_PARTS = ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row")
"""The arrays of a py3langid `LanguageIdentifier`: a naive Bayes model and an automaton."""


def language_code(stated: object) -> str | None:
    """Reduce a code, a tag or an English name to the shortest ISO 639 code of its language.

    `de`, `deu`, `ger`, `de-AT` and `German` all give `de`. A variety with no two-letter code gets
    that of its macrolanguage: `cmn` gives `zh`. The result is None if the value names no language.
    """
    name = re.split("[-_]", str(stated or "").strip().lower())[0]
    return DEFAULT if name == DEFAULT else _looked_up(name) if name else None


def checked_language(stated: object) -> str:
    """Return `language_code(stated)`, and refuse a value that names no language."""
    if code := language_code(stated):
        return code
    raise StandoffError(f'"{stated}" is no language. Give an ISO 639 code, such as "de" or "deu".')


def language_of(text: str, stated: object = None) -> str:
    """Return the stated language, or else the one that is plain from the text, or else English.

    Text with many common English words is settled without the detector, which is slower.
    """
    if (code := language_code(stated)) and code != UNDETERMINED:
        return code
    if _has_english_words(text[:GLANCE]) and (
        len(text) <= GLANCE or _has_english_words(text[:SAMPLE][-GLANCE:])
    ):
        return DEFAULT
    sample = text[:SAMPLE]
    evidence = "" if _has_english_words(sample) else _evidence(sample)
    return _detected(evidence) if evidence else DEFAULT


@lru_cache(1000)
def _looked_up(name: str) -> str | None:
    from iso639 import Lang
    from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

    for spelling in (ALIASES.get(name, name), name.title()):
        try:
            language = Lang(spelling)
        except DeprecatedLanguageValue as retired:
            return _looked_up(retired.change_to) if retired.change_to else retired.id
        except InvalidLanguageValue:
            continue
        macro = language.macro() if language.pt3 else None
        code = (
            language.pt1 or (macro and macro.pt1) or language.pt3 or language.pt5 or language.pt2t
        )
        return ALIASES.get(code, code)
    return None


def _has_english_words(text: str) -> bool:
    """Tell whether enough words are common English ones.

    A capitalised word counts only if it comes first, since others may be in an English title.
    """
    words = (text.lower() if text.isupper() else text[:1].lower() + text[1:]).split()
    found = [word for word in words if word in ENGLISH_WORDS]
    if len(found) < ENGLISH_SHARE * len(words) or SHARED_WORDS.issuperset(found):
        return False
    return text.isascii() or len(NOT_LATIN.findall(text)) < len(text) / 4


def _evidence(sample: str) -> str:
    """Return the words that show a text's language, without names, addresses and code.

    The result is empty if there are too few to judge by.
    """
    sample = ADDRESS.sub(" ", sample) if sample.isascii() else sample
    words = WORD.findall(sample.lower() if sample.isupper() else sample)
    other_scripts = [word for word in words if len(word) > 1 and NOT_LATIN.search(word)]
    if 3 * sum(map(len, other_scripts)) > sum(map(len, words)):
        return " ".join(part for part in sample.split() if NOT_LATIN.search(part))
    plain = [word for word in words if len(word) > 1 and word.islower()]
    if len(set(plain)) < (FEWEST_WORDS if all(map(str.isascii, words)) else 1):
        return ""
    return " ".join(words if 2 * len(plain) >= len(words) else plain)


def _detected(evidence: str) -> str:
    ranking = _detector().rank(evidence)
    code, chance = ranking[0]
    is_plain = chance >= LEAST_CHANCE and chance >= LEAST_ODDS * dict(ranking)[DEFAULT]
    return ALIASES.get(code, code) if is_plain and len(code) == 2 else DEFAULT


@cache
def _detector() -> Any:
    """Load py3langid. Its model is mapped from the cache folder, so only what is used is read."""
    import py3langid

    from standoff.models import cache_folder

    path = cache_folder() / "exports" / f"py3langid-{py3langid.__version__}.npy"
    try:
        model = np.asarray(np.load(path, mmap_mode="r"))
    except (OSError, ValueError, EOFError):  # it is missing or damaged
        model = _unpacked_model()
        scratch = path.with_name(f"{uuid4().hex}.npy")
        with suppress(OSError):  # a cache that cannot be written costs only time
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                np.save(scratch, model)
                scratch.replace(path)
            finally:
                scratch.unlink(missing_ok=True)
    weights, priors, labels, moves, features, rows = (model[name] for name in MODEL_PARTS)
    return py3langid.langid.LanguageIdentifier(
        weights, priors, labels.tolist(), moves.data, features.data, True, tk_row=rows.data
    )


def _unpacked_model() -> np.ndarray:
    """Return py3langid's arrays as one record, which takes half a second.

    It covers the languages with a two-letter code, and text in no language.
    """
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    whole = LanguageIdentifier.from_model_file(MODEL_FILE)
    whole.set_languages([code for code in whole.labels if len(code) == 2 or code == "zxx"])
    arrays = tuple(np.asarray(getattr(whole, name)) for name in MODEL_PARTS)
    fields = [(name, a.dtype, a.shape) for name, a in zip(MODEL_PARTS, arrays, strict=True)]
    return np.array(arrays, np.dtype(fields, align=True))
