"""The instance profile and InstanceProfileScore (Saggion and Gaizauskas 2004, section 3)."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import PositiveInt, model_validator

import standoff
from standoff import Cluster, ClusterProcessor, Document
from standoff_nlp import Ner, Parser, SentenceSplitter, Tokenizer
from standoff_nlp.coreference import PersonMention, PersonNotFoundError, find_person
from standoff_summarize.centroid.ranking import set_column
from standoff_summarize.centroid.sentence_scorer import normalised
from standoff_summarize.profile.counting import sentence_totals
from standoff_summarize.profile.definitions import (
    defining_sentences,
    marked_mentions,
    related_terms,
)
from standoff_text import fold, parse_name, terms_in


class InstanceProfile(ClusterProcessor):
    """Score sentences by the terms that go with the key person, mined or given."""

    reads = ("Token.term", "Sentence", "KeyMention.kind", "KeyPerson.name")
    writes = ("Sentence.instance_score", "ProfileTerm.term", "ProfileTerm.sentences")
    languages = ("en",)

    corpus: Path | None = None
    """A file or folder to mine the terms from. By default they come from the cluster itself."""
    terms: tuple[str, ...] = ()
    """The terms themselves, in place of mining."""
    most: PositiveInt = 30
    """The most terms that are mined."""

    def process(self, cluster: Cluster) -> None:
        """Add a record for each term, and the scores."""
        profile = self._profile(cluster)
        for term, sentences in profile.items():
            cluster.add_record("ProfileTerm", term=term, sentences=sentences)
        scores: list[float] = []
        for doc in cluster:
            tokens = doc["Token"]
            related = np.fromiter(map(profile.__contains__, tokens.column("term")), np.bool_)
            scores += sentence_totals(doc, tokens.starts[related])
        set_column(cluster, "instance_score", normalised(scores))

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.corpus and self.terms:
            raise ValueError("give `corpus` or `terms`, not both")
        return self

    def _profile(self, cluster: Cluster) -> Mapping[str, int | None]:
        if self.terms:
            return dict.fromkeys(terms_in(" ".join(self.terms), "en"))
        name = cluster.records("KeyPerson")[0]["name"]
        own = ((doc, marked_mentions(doc)) for doc in cluster)
        found = _in_corpus(self.corpus, name) if self.corpus else own
        sentences = [text for each in found for text in defining_sentences(*each).values()]
        if self.corpus and not sentences:
            cluster.notices.append(f'Nothing in {self.corpus.name} says who "{name}" is.')
        return related_terms(sentences, name, self.most)


def _in_corpus(corpus: Path, name: str) -> Iterator[tuple[Document, list[PersonMention]]]:
    """Parse only the documents that hold the surname, and find the person as in the cluster."""
    surname = parse_name(name).words[-1]
    docs = [doc for doc in standoff.read(corpus) if surname in fold(doc.text)]
    english = Cluster(doc for doc in docs if doc.language == "en")
    steps = Tokenizer(), SentenceSplitter(), Parser(keep_sentences=True), Ner()
    parsed = standoff.Pipeline.of(*steps)(english).documents
    try:
        yield from zip(parsed, find_person(parsed, name).mentions, strict=True)
    except PersonNotFoundError:
        return
