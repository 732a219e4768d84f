"""The sentences of a document as a summary would print them, and what speaks against each."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from standoff import Annotation, Document, Layer, Processor
from standoff_summarize import exclusions
from standoff_summarize.coverage import context, surface, syntax
from standoff_summarize.coverage.cues import CUES
from standoff_summarize.coverage.facts import facts
from standoff_summarize.coverage.introductions import Introductions
from standoff_summarize.coverage.tolls import death_toll
from standoff_summarize.coverage.words import Flags
from standoff_text import DATELINE_SENTENCES, PARSE_READS, parses, stop_words

NOT_PROSE = ("heading", "furniture", *exclusions.SET_APART.values())
"""The faults of what is not part of a document's running text."""

NARRATED = 0.05
"""The share of sentences in the first person from which "I" and "we" mean the author."""

WORDS_A_STOP = 90
"""A text with more tokens than this for each full stop, or half as many and no stop, is taken for
a transcript. Its sentences were guessed, and need no capital or stop."""

OPENING = 200
"""The characters that show whether a writer uses capitals at all."""

FEATURES = ("fault", "needs", "assumes", "bridges", "adds", "announces", "facts", "deaths")


class Candidates(Processor):
    """Mark each sentence, less its dateline or bullet, with whether it can stand in a summary.

    `fault` says why it cannot: `heading`, `furniture`, `table`, `note`, `code`, `quoted mail`,
    `quotation` (one without its speaker), `fragment`, `question` or `verbless`. `needs` is what it
    takes from the sentence before: a `speaker`, `pronoun`, `reference` or `connective`. `assumes`
    and `bridges` have the words, such as a lone surname, that must be introduced before it. `adds`
    says that it has an "also" or the like, and `announces` that it says what "this paper" is about.
    `facts` has the pairs of words by which repeats are found, and `deaths` is a death toll. Without
    an English parse, only `fault` is written.
    """

    reads = ("Sentence", "Token", "Heading?", *exclusions.SET_APART_READS, *PARSE_READS)
    writes = (*(f"Candidate.{name}" for name in FEATURES), "Quotation")

    def files(self) -> Iterable[Path]:
        """Name the word lists."""
        return CUES.files

    def process(self, doc: Document) -> None:
        """Add the candidates, and the quotations that were found on the way."""
        quotes = exclusions.quoted_spans(doc.text)
        doc.add_layer("Quotation", *quotes.clip(0, len(doc.text)).T)
        spans = np.array(list(_spans(doc)), int).reshape(-1, 2)
        rows = np.searchsorted(doc["Token"].starts, spans)
        spans = spans[rows[:, 0] < rows[:, 1]]
        layer = doc.add_layer("Candidate", *spans.T)
        parsed = syntax.has_english_parse(doc)
        unattributed = exclusions.lacks_speaker(doc.text, spans, quotes)
        stops = sum(map(doc.text.count, surface.STOPS))
        punctuated = len(doc["Token"]) <= WORDS_A_STOP * (stops + 0.5)
        faults = [
            _fault(candidate, apart, quoted, parsed, punctuated)
            for candidate, apart, quoted in zip(
                layer, exclusions.set_apart(layer), unattributed, strict=True
            )
        ]
        if parsed:
            _read_grammar(layer, faults, quotes)
        layer.set_column("fault", faults)


def running_text(faults: np.ndarray, unread: Flags) -> Flags:
    """Tell which candidates are prose. If no unread one is, tables, notes and old mail count."""
    prose = ~np.isin(faults, NOT_PROSE)
    return prose if (prose & unread).any() else ~np.isin(faults, ("heading", "furniture"))


def _read_grammar(layer: Layer, faults: list[str | None], quotes: np.ndarray) -> None:
    """Write what the parse tells of each candidate, and add the verbless ones to `faults`."""
    trees = list(parses(layer))
    quoted = [exclusions.is_quoted(np.add(tree.starts, 0.5), quotes).tolist() for tree in trees]
    narrated = sum(map(context.is_first_person, trees, quoted)) >= NARRATED * len(trees)
    lead = next((row for row, fault in enumerate(faults) if fault not in NOT_PROSE), 0)
    needs = [
        context.need(tree, quoted[row], row == lead, narrated) for row, tree in enumerate(trees)
    ]
    introductions = Introductions()
    assumed = [introductions.read(tree, row <= lead) for row, tree in enumerate(trees)]
    layer.set_column("needs", needs)
    layer.set_column("assumes", [" ".join(each.assumes) or None for each in assumed])
    layer.set_column("bridges", [" ".join(each.bridges) or None for each in assumed])
    layer.set_column("adds", [context.adds(tree) or None for tree in trees])
    layer.set_column("announces", [context.announces(tree) or None for tree in trees])
    layer.set_column("facts", [" ".join(facts(tree)) or None for tree in trees])
    layer.set_column("deaths", map(death_toll, trees))
    for row, tree in enumerate(trees):
        if not faults[row] and not syntax.is_clause(tree):
            faults[row] = "verbless"


def _opens_on_name(candidate: Annotation) -> bool:
    """Tell whether a paragraph starts with a word such as "pip", whose small letter is its own."""
    doc, first = candidate.document, candidate.text.split(maxsplit=1)[0]
    before = doc.text[max(candidate.start - 4, 0) : candidate.start]
    return (not before or before.count("\n") > 1) and first not in stop_words(doc.language)


def _spans(doc: Document) -> Iterator[tuple[int, int]]:
    """Yield each sentence without its bullet or dateline. A dateline may span two sentences."""
    passed = 0
    for sentence in doc["Sentence"]:
        start, near_top = max(passed, sentence.start), sentence.ordinal < DATELINE_SENTENCES
        passed = surface.skip_preamble(doc.text, start, sentence.end, near_top)
        if passed < sentence.end:
            yield passed, sentence.end


def _fault(
    candidate: Annotation, apart: str | None, quoted: bool, parsed: bool, punctuated: bool
) -> str | None:
    """Name the fault that layout and punctuation show. `apart` and `quoted` are `exclusions`'."""
    doc, text = candidate.document, candidate.text
    if "Heading" in doc and doc["Heading"].covering(candidate):
        return "heading"
    if surface.FURNITURE.search(text):
        return "furniture"
    if apart:
        return apart
    if quoted:
        return "quotation"
    listed = parsed and surface.is_list_item(doc.text, candidate.start, candidate.end)
    alone = len(candidate.table) == 1 and not text.islower()
    needs_stop = punctuated and not alone and not (listed and text.count(" ") >= 4)
    needs_capital = (
        punctuated and not doc.text[:OPENING].islower() and not _opens_on_name(candidate)
    )
    if not surface.is_whole(text, needs_capital, needs_stop):
        ends_line = doc.text[candidate.end : candidate.end + 1] in ("\r", "\n")
        return "heading" if candidate.ordinal == 0 and ends_line and not listed else "fragment"
    return "question" if surface.is_question(text) else None
