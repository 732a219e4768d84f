"""The same news articles for Standoff and for gatenlp."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import gatenlp
from benchmarks.harness import clusters

from standoff import Document
from standoff.model.plain_text import plain_document

DATA_SETS = ("duc2006", "tac2009-a", "tac2010-a", "duc2003-task3", "duc2004-task5")
CHARACTERS_PER_TOKEN = 5.25


def articles(data: Path, tokens: int) -> Iterator[Document]:
    """Yield about so many tokens of news, going round the data sets as often as that takes."""
    left = tokens * CHARACTERS_PER_TOKEN
    for turn in count(1):
        for name in DATA_SETS:
            for cluster in clusters(data, name):
                for article in cluster["documents"]:
                    metadata = {
                        "date": article.get("date"),
                        "topic": cluster["id"],
                        "language": "en",
                    }
                    source = f"{name}/{cluster['id']}/{turn}"
                    yield plain_document(
                        article["text"], id=article["id"], source=source, metadata=metadata
                    )
                    if (left := left - len(article["text"])) <= 0:
                        return


def as_gatenlp(doc: Document) -> gatenlp.Document:
    """Copy every annotation and feature. A reference becomes the number of its target."""
    copy = gatenlp.Document(doc.text)
    annotations = copy.annset()
    for name, layer in doc.layers.items():
        for each in layer:
            features = {k: getattr(value, "ordinal", value) for k, value in each.features.items()}
            annotations.add(each.start, each.end, name, features)
    return copy
