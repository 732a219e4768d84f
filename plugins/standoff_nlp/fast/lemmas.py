"""spaCy's rule-based lemmatiser for English."""

from functools import lru_cache

from standoff_nlp.fast.cache import Export

BASE_FORMS = frozenset({"VerbForm=Inf", "VerbForm=None", "Degree=Pos"})


class Lemmatizer:
    """Finds a lemma from exceptions, suffix rules and a list of known words."""

    def __init__(self, tables: Export) -> None:
        self._tables = tables
        self._known = {pos: set(table["index"]) for pos, table in tables.items()}

    def __call__(self, word: str, pos: str | None, morph: str | None) -> str:
        """Return the lemma of a word with a universal part of speech and features."""
        lower, pos = word.lower(), (pos or "").lower()
        if _is_base_form(pos, morph or ""):
            return lower
        if pos not in self._tables:
            return word if pos == "propn" else lower
        table = self._tables[pos]
        stems = [
            lower.removesuffix(old) + new for old, new in table["rules"] if lower.endswith(old)
        ]
        stems = list(filter(None, stems))
        forms = [stem for stem in stems if stem in self._known[pos]]
        forms += [stem for stem in stems if not stem.isalpha()]
        for exception in table["exc"].get(lower, []):
            if exception not in forms:
                forms.insert(0, exception)
        return str((forms or stems or [word])[0])


@lru_cache(1000)
def _is_base_form(pos: str, morph: str) -> bool:
    features = set(morph.split("|"))
    if pos == "verb" and {"VerbForm=Fin", "Tense=Pres"} <= features and "Number=" not in morph:
        return True
    return (pos == "noun" and "Number=Sing" in features) or bool(features & BASE_FORMS)
