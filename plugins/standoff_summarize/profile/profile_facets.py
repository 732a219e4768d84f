"""The general profile (Saggion and Gaizauskas 2004, Table 2)."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from standoff import Document, Processor, StandoffError
from standoff.io import YamlFile
from standoff_rules import Phrases, disjoint, longest_first

DATE = " DATE"
"""How an entry ends if a date must follow it."""


class Cue(NamedTuple):
    """The facet of an entry in the lexicon, and whether it counts only before a date."""

    facet: str
    before_date: bool


class ProfileFacets(Processor):
    """Mark the words and phrases that tell of a facet of someone's life."""

    reads = ("Token.lemma", "Entity.label")
    writes = ("Facet.facet",)
    languages = ("en",)

    lexicon: Path | None = None
    """A YAML file that lists the entries of each facet, in place of the built-in `facets.yaml`."""

    def files(self) -> list[Path]:
        """Name the lexicon."""
        return [self.lexicon or Path(__file__).with_name("facets.yaml")]

    def setup(self) -> None:
        """Read the lexicon."""
        self._cues  # noqa: B018

    def process(self, doc: Document) -> None:
        """Add the longest matches, by word or by lemma."""
        tokens, text = doc["Token"], doc.text
        starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
        lemmas = dict(zip(zip(starts, ends, strict=True), tokens.column("lemma"), strict=True))
        dates = {each.start: each.end for each in doc["Entity"] if each["label"] == "DATE"}
        facets: dict[tuple[int, int], str] = {}
        for (start, end), cues in self._cues.find(text, lemmas).items():
            next_token = starts[min(tokens.starts.searchsorted(end), len(starts) - 1)]
            for facet, before_date in cues:
                if not before_date:
                    facets.setdefault((start, end), facet)
                elif next_token in dates:
                    facets.setdefault((start, dates[next_token]), facet)
        spans = sorted(disjoint(sorted(facets, key=longest_first)))
        firsts, lasts = [start for start, _ in spans], [end for _, end in spans]
        doc.add_layer("Facet", firsts, lasts, facet=[facets[span] for span in spans])

    @cached_property
    def _cues(self) -> Phrases[Cue]:
        lexicon = YamlFile.read(self.files()[0])
        if not isinstance(lexicon.data, dict):
            raise StandoffError(f"{lexicon.name}: write each facet as `name: entry, entry`")
        cues = []
        for facet, entries in lexicon.data.items():
            listed = entries.split(",") if isinstance(entries, str) else entries
            if not isinstance(listed, list) or not all(isinstance(each, str) for each in listed):
                raise StandoffError(f'{lexicon.place(facet)}: "{facet}" must list words or phrases')
            for entry in map(str.strip, listed):
                cues.append((entry.removesuffix(DATE), Cue(facet, entry.endswith(DATE))))
        return Phrases(cues, ignore_case=True, whole_words=True)
