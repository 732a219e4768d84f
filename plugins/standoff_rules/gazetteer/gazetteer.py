"""The `gazetteer` processor."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from standoff import Document, Processor
from standoff_rules.declarations import OneOrMore, declared
from standoff_rules.gazetteer.gate_phrases import GatePhrases
from standoff_rules.gazetteer.lists import LOOKUP, Entry, WordList, word_lists
from standoff_rules.gazetteer.phrases import Phrases, Span
from standoff_rules.overlaps import disjoint, longest_first


class Gazetteer(Processor):
    """Mark every phrase that stands in a word list. It needs no tokens and no model."""

    lists: OneOrMore[Path] = []
    """A file or several: one entry a line, a CSV or TSV table, or GATE's `lists.def`."""

    entries: dict[str, list[str]] = {}
    """Lists written in place, by name."""

    ignore_case: bool = False
    """Whether `oslo` and `OSLO` match `Oslo`."""

    ignore_accents: bool = False
    """Whether `Zurich` and `Tromso` match `Zürich` and `Tromsø`, and the other way round."""

    lemma: bool = False
    """Whether a word also matches as its lemma, which needs the parser first."""

    whole_words: bool = True
    """Whether a match must not start or end inside a word."""

    boundaries: Literal["standard", "gate"] = "standard"
    """With `gate`, only letters make a word, so `GBP` matches in `GBP50`, and characters are
    compared exactly, as in GATE's gazetteer."""

    overlaps: Literal["all", "longest-per-start", "longest"] = "longest-per-start"
    """Keep every match, the longest from each start (as GATE does), or none that overlap."""

    separator: str | None = Field(default=None, min_length=1)
    """What stands before each feature in a list. By default a tab, or a colon as in GATE."""

    column: str = "entry"
    """The column of a table that holds the entries. The others become features."""

    @property
    def reads(self) -> tuple[str, ...]:
        """Lemmas, if they are asked for."""
        return ("Token.lemma",) if self.lemma else ()

    @property
    def writes(self) -> tuple[str, ...]:
        """`Lookup`, and any other layer that a `lists.def` names."""
        return tuple(declared(layer, "*") for layer in self._layers)

    def files(self) -> list[Path]:
        """Name the lists, with those behind each `lists.def`."""
        return list(dict.fromkeys([*self.lists, *(listed.path for listed in self._word_lists)]))

    def setup(self) -> None:
        """Read the lists."""
        self._phrases  # noqa: B018

    def process(self, doc: Document) -> None:
        """Write an annotation for each meaning of each match."""
        found = self._phrases.find(doc.text, self._lemmas(doc))
        spans = self._kept(list(found))
        for layer in self._layers:
            rows = [(span, one) for span in spans for one in found[span] if one.layer == layer]
            starts, ends = [span[0] for span, _ in rows], [span[1] for span, _ in rows]
            features = [entry.features for _, entry in rows]
            names = dict.fromkeys(chain.from_iterable(features))
            columns = {name: [each.get(name) for each in features] for name in names}
            columns.pop("entry", None)
            doc.add_layer(layer, starts, ends, entry=[one.text for _, one in rows], **columns)

    @model_validator(mode="after")
    def _has_lists(self) -> Self:
        if not (self.lists or self.entries):
            raise ValueError("give `lists` or `entries`")
        return self

    @cached_property
    def _word_lists(self) -> list[WordList]:
        return [listed for path in self.lists for listed in word_lists(path)]

    @cached_property
    def _layers(self) -> list[str]:
        return list(dict.fromkeys([LOOKUP, *(listed.layer for listed in self._word_lists)]))

    @cached_property
    def _phrases(self) -> Phrases[Entry]:
        phrases = ((entry.text, entry) for entry in self._entries())
        return (GatePhrases if self.boundaries == "gate" else Phrases)(
            phrases,
            ignore_case=self.ignore_case,
            ignore_accents=self.ignore_accents,
            whole_words=self.whole_words,
        )

    def _entries(self) -> Iterator[Entry]:
        for listed in self._word_lists:
            yield from listed.entries(self.separator, self.column)
        for name, texts in self.entries.items():
            yield from (Entry(text, LOOKUP, {"list": name}) for text in texts)

    def _lemmas(self, doc: Document) -> dict[Span, str]:
        if not self.lemma:
            return {}
        return {(token.start, token.end): token["lemma"] for token in doc["Token"]}

    def _kept(self, spans: list[Span]) -> list[Span]:
        if self.overlaps == "longest":
            return sorted(disjoint(sorted(spans, key=longest_first)))
        if self.overlaps == "longest-per-start":  # of those with one start, the longest comes last
            return list(dict(spans).items())
        return spans
