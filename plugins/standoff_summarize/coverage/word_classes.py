"""What the English models and word lists add to the features of a word."""

from collections.abc import Mapping

import numpy as np

from standoff import Cluster, Document
from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.words import Words, covering_rows, joined
from standoff_text import RAREST_FREQUENCY, word_frequencies

CLASSES = {
    "tag": {
        "noun": ("NN",),
        "plural": ("NNS",),
        "name": ("NNP", "NNPS"),
        "past": ("VBD",),
        "participle": ("VBN",),
        "verb": ("VB", "VBG", "VBP", "VBZ"),
        "modal": ("MD",),
        "adjective": ("JJ", "JJR", "JJS"),
        "adverb": ("RB", "RBR", "RBS"),
        "pronoun": ("PRP", "PRP$"),
        "preposition": ("IN", "TO"),
        "determiner": ("DT",),
        "conjunction": ("CC",),
    },
    "dep": {
        "root": ("ROOT",),
        "subject": ("nsubj", "nsubjpass"),
        "object": ("dobj",),
        "compound": ("compound",),
        "auxiliary": ("aux", "auxpass"),
        "complement": ("acomp",),
    },
}
ENTITIES = {
    "person": ("PERSON",),
    "place": ("GPE", "LOC", "NORP"),
    "body": ("ORG",),
    "date": ("DATE", "TIME"),
}
LISTS = ("weekdays", "months", "passing")
NAMES = frozenset({"general", "reporting", *LISTS, *ENTITIES, *CLASSES["tag"], *CLASSES["dep"]})


def word_classes(cluster: Cluster, words: Words) -> dict[str, np.ndarray]:
    """Give a column for each class, with a value for each word."""
    lowered, background = [form.lower() for form in words.forms], word_frequencies("en")
    general = np.log(
        [background.get(form, RAREST_FREQUENCY / 2) / RAREST_FREQUENCY for form in lowered]
    )
    columns = {"general": general.astype(np.float32)[words.form]}
    for name in LISTS:
        listed = cues(name)
        columns[name] = np.array([form in listed for form in lowered])[words.form]
    for feature, classes in CLASSES.items():
        columns |= _classified(cluster, words, feature, classes)
    columns |= _classified(cluster, words, "lemma", {"reporting": tuple(cues("attribution"))})
    return columns | _classified(cluster, words, "label", ENTITIES)


def with_blanks(columns: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Add a 0 for each English feature that the n-grams of another language lack."""
    lacking = {f"{end}_{name}" for end in ("first", "last") for name in NAMES} - columns.keys()
    return {**columns, **dict.fromkeys(lacking, np.zeros(()))}


def _classified(
    cluster: Cluster, words: Words, feature: str, classes: dict[str, tuple[str, ...]]
) -> dict[str, np.ndarray]:
    """Give each class a column that tells which words have one of its values of a feature."""
    numbers = {value: number for number, values in enumerate(classes.values()) for value in values}

    def numbered(doc: Document) -> np.ndarray:
        layer = "Entity" if feature == "label" else "Token"
        if layer not in doc or doc[layer].lacks(feature):
            return np.full(len(doc["Token"]), -1)
        coded = doc[layer].coded(feature)
        found = np.array([numbers.get(value, -1) for value in coded.vocabulary], int)[coded.codes]
        return found if layer == "Token" else np.append(found, -1)[covering_rows(doc, layer)]

    number = joined(cluster, numbered, np.int8)[words.token]
    return {name: number == place for place, name in enumerate(classes)}
