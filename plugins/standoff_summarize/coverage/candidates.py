"""The sentences of a document as a summary would print them, and what speaks against each."""

from collections.abc import Iterator

import numpy as np

from standoff import Annotation, Document, Layer, Processor
from standoff_summarize.coverage import context, surface, syntax
from standoff_text import DATELINE_SENTENCES, PARSE_READS, parses, quotations

OUTSIDE = ("heading", "furniture")
"""The faults of what is not part of the running text."""

NARRATED = 0.05
"""The share of sentences in the first person from which "I" and "we" mean the author."""

OPENING = 200
"""The characters that show whether a writer uses capitals at all."""


class Candidates(Processor):
    """Mark each sentence, less its dateline or bullet, with whether it can stand in a summary.

    `fault` is `heading`, `furniture`, `quotation` (half of one), `fragment`, `question` or
    `verbless`. `needs` is what it takes from the sentence before: a `speaker`, `pronoun`,
    `reference` or `connective`. `assumes` has the words, such as a lone surname, that a reader
    should have met, `adds` says that it has an "also" or the like, and `verb` is its main verb.
    Without an English parse, only punctuation and layout are judged.
    """

    reads = ("Sentence", "Token", "Heading?", *PARSE_READS)
    writes = (
        *(f"Candidate.{name}" for name in ("fault", "needs", "assumes", "adds", "verb")),
        "Quotation",
    )

    def process(self, doc: Document) -> None:
        """Add the candidates, and the quotations that were found on the way."""
        quoted = np.array(list(quotations(doc.text)), int).reshape(-1, 2)
        doc.add_layer("Quotation", *quoted.clip(0, len(doc.text)).T)
        spans = np.array(list(_spans(doc)), int).reshape(-1, 2)
        rows = np.searchsorted(doc["Token"].starts, spans)
        spans = spans[rows[:, 0] < rows[:, 1]]
        layer = doc.add_layer("Candidate", *spans.T)
        halved = map(any, _inside(spans, quoted).tolist())
        faults = [_fault(*judged) for judged in zip(layer, halved, strict=True)]
        if syntax.has_english_parse(doc):
            _read_grammar(layer, faults, quoted)
        layer.set_column("fault", faults)


def _read_grammar(layer: Layer, faults: list[str | None], quotes: np.ndarray) -> None:
    """Write what the parse tells of each candidate, and add the verbless ones to `faults`."""
    trees = list(parses(layer))
    quoted = [_inside(np.add(tree.starts, 0.5), quotes).tolist() for tree in trees]
    narrated = sum(map(context.is_first_person, trees, quoted)) >= NARRATED * len(trees)
    lead = next((row for row, fault in enumerate(faults) if fault not in OUTSIDE), None)
    needs = [
        context.need(tree, quoted[row], row == lead, narrated) for row, tree in enumerate(trees)
    ]
    layer.set_column("needs", needs)
    layer.set_column("assumes", [" ".join(context.assumed(tree)) or None for tree in trees])
    layer.set_column("verb", [syntax.main_verb(tree) for tree in trees])
    layer.set_column("adds", [context.adds(tree) or None for tree in trees])
    for row, tree in enumerate(trees):
        if not faults[row] and not syntax.is_clause(tree):
            faults[row] = "verbless"


def _spans(doc: Document) -> Iterator[tuple[int, int]]:
    """Yield each sentence without its preamble, which the splitter may have cut in two."""
    passed = 0
    for sentence in doc["Sentence"]:
        start = max(passed, sentence.start)
        passed = surface.preamble(
            doc.text, start, sentence.end, sentence.ordinal < DATELINE_SENTENCES
        )
        if passed < sentence.end:
            yield passed, sentence.end


def _inside(offsets: np.ndarray, quotes: np.ndarray) -> np.ndarray:
    """Tell which offsets lie strictly inside a quotation."""
    opened = np.searchsorted(quotes[:, 0], offsets, side="left")
    return np.asarray(opened > np.searchsorted(quotes[:, 1], offsets, side="right"))


def _fault(candidate: Annotation, halved: bool) -> str | None:
    doc, text = candidate.document, candidate.text
    if "Heading" in doc and doc["Heading"].covering(candidate):
        return "heading"
    if surface.FURNITURE.search(text):
        return "furniture"
    if halved:
        return "quotation"
    listed = syntax.has_english_parse(doc) and surface.is_list_item(
        doc.text, candidate.start, candidate.end
    )
    alone = len(candidate.table) == 1 and not text.islower()
    needs_stop = not alone and not (listed and text.count(" ") >= 4)
    needs_capital = not doc.text[:OPENING].islower()
    if not surface.is_whole(text, needs_capital, needs_stop):
        ends_line = doc.text[candidate.end : candidate.end + 1] in ("\r", "\n")
        return "heading" if candidate.ordinal == 0 and ends_line else "fragment"
    return "question" if surface.is_question(text) else None
