"""The vector space module of Saggion and Gaizauskas (2004, section 2.1)."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from standoff import Cluster, ClusterProcessor
from standoff_summarize.centroid.idf_table import IdfTable, read_table
from standoff_text import general_idfs, terms_in, tfidf_vector


class Tfidf(ClusterProcessor):
    """Make tf*idf vectors for each sentence, each document, its lead and title, and the query."""

    reads = ("Token.term", "Sentence")
    writes = (
        "Sentence.vector",
        *(f"Vector.{unit}" for unit in ("document", "lead", "title", "query")),
        "Term.term",
        "Term.idf",
    )

    tf: Literal["count", "log"] = "count"
    """`log` uses 1 + the logarithm of the count, so that no one term rules a vector."""
    idf: Annotated[Literal["global", "local"] | Path, Field(union_mode="left_to_right")] = "global"
    """`global` for the language at large, `local` for the cluster, or a `standoff idf` table."""
    lead: Annotated[float, Field(gt=0, le=100)] = 10
    """The percentage of a document's tokens that make its lead."""

    def setup(self) -> None:
        """Read the table, so that a bad one stops the run."""
        if isinstance(self.idf, Path):
            read_table(self.idf)

    def process(self, cluster: Cluster) -> None:
        """Add the cluster's terms, and to each document its vectors."""
        language, metadata = cluster.language, cluster.metadata
        bodies = [doc["Token"].column("term") for doc in cluster]
        titles = [terms_in(str(doc.metadata.get("title") or ""), doc.language) for doc in cluster]
        query = terms_in(str(metadata.get("query") or metadata.get("person") or ""), language)
        vocabulary = sorted(filter(None, set(chain(query, *titles, *bodies))))
        idfs = dict(zip(vocabulary, self._idfs(vocabulary, bodies, language), strict=True))
        for term, idf in idfs.items():
            cluster.add_record("Term", term=term, idf=round(idf, 4))
        vector = partial(tfidf_vector, idfs=idfs, log=self.tf == "log")
        for doc, body, title in zip(cluster, bodies, titles, strict=True):
            rows = doc["Token"].slices(doc["Sentence"])
            doc["Sentence"].set_column("vector", [vector(body[n]) for n in rows])
            doc.add_record(
                "Vector",
                document=vector(body),
                lead=vector(body[: math.ceil(len(body) * self.lead / 100)]),
                title=vector(title),
                query=vector(query),
            )

    def _idfs(
        self, terms: Sequence[str], bodies: Sequence[Sequence[str | None]], language: str
    ) -> list[float]:
        if isinstance(self.idf, Path):
            return read_table(self.idf).idfs(terms)
        if self.idf == "local":
            return IdfTable.count(bodies).idfs(terms)
        return general_idfs(terms, language)
