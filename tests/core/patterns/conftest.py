import re

import pytest

from standoff import Document


@pytest.fixture
def tagged():
    """Build a document of `word/POS` items. `[LABEL a b]` is an entity and `|` ends a sentence."""

    def build(marked, **identity):
        items = re.findall(r"\[\w+|\]|[^\s\]]+", marked)
        words = [item.partition("/")[0] for item in items if item[0] not in "[]|"]
        doc = Document(" ".join(words), **identity)
        at = sentence = 0
        for item in [*items, "|"]:
            if item == "|":
                doc.add("Sentence", sentence, at - 1, index=len(doc.layer("Sentence")) + 1)
                sentence = at
            elif item[0] == "[":
                label, opened = item[1:], at
            elif item == "]":
                doc.add("Entity", opened, at - 1, label=label)
            else:
                word, _, pos = item.partition("/")
                doc.add("Token", at, at + len(word), pos=pos or None, lemma=word.lower())
                at += len(word) + 1
        return doc

    return build
