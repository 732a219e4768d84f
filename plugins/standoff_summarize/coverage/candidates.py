"""The sentences of a document as a summary would print them, and whether each can stand alone."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from standoff import Annotation, Document, Layer, Processor
from standoff_summarize import exclusions
from standoff_summarize.coverage import context, outline, surface, syntax
from standoff_summarize.coverage.cues import CUES
from standoff_summarize.coverage.facts import facts
from standoff_summarize.coverage.introductions import Assumptions, Introductions, given_by
from standoff_summarize.coverage.tolls import death_toll
from standoff_summarize.coverage.words import Flags
from standoff_summarize.sections import SECTION_READS
from standoff_text import DATELINE_SENTENCES, PARSE_READS, Parse, parses, stop_words

LAST_RESORT = ("front matter", *exclusions.SET_APART.values())
"""The faults of text that is used only if the documents have no prose, or none that answers."""

NOT_PROSE = ("heading", "furniture", *LAST_RESORT)
"""The faults of what is not part of a document's running text."""

NARRATED = 0.05
"""The share of sentences in the first person from which "I" and "we" mean the author."""

WORDS_A_STOP = 90
"""A text with more tokens than this for each full stop, or half as many and no stop, is taken for
a transcript. Its sentences were guessed, and need no capital or stop."""

OPENING = 200
"""If this many characters at the start have no capital, no sentence is expected to have one."""

FRONT_MATTER_WORDS = 15
"""The most words in a line of front matter, such as an author, a date or a docket number."""

FEATURES = (
    *("fault", "depth", "boilerplate"),
    *("needs", "assumes", "bridges", "adds", "subject", "verb", "facts", "deaths"),
)


class Candidates(Processor):
    """Mark each sentence, less its dateline or bullet, with what decides its use in a summary.

    `fault` says why it cannot be used: `heading`, `front matter`, `furniture` (a byline, credit or
    address), `table`, `note`, `code`, `block quote`, `quoted mail`, `quotation` (one without its
    speaker), `fragment`, `question` or `verbless`. `depth` is how soon a reader who skims would
    come to it, and `boilerplate` is true on title pages and in sections such as "Licence".

    The other features need an English parse. `needs` is what it takes from the sentence before: a
    `speaker`, `pronoun`, `reference` or `connective`. `assumes` and `bridges` list the words, such
    as a lone surname, that must be introduced before it. `adds` is true if it has an "also" or the
    like. `subject` and `verb` are those of its main clause. `facts` lists the pairs of words by
    which repeats are found, and `deaths` is the death toll that it gives.
    """

    reads = (
        *("Sentence", "Token", "Paragraph?"),
        *(*SECTION_READS, *exclusions.SET_APART_READS, *PARSE_READS),
    )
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
        trees = list(parses(layer)) if parsed else []
        for row, tree in enumerate(trees):
            if not faults[row] and not syntax.is_clause(tree):
                faults[row] = "verbless"
        _mark_front_matter(layer, faults)
        layer.set_column("fault", faults)
        if parsed:
            _read_grammar(layer, trees, faults, quotes)
        sound = np.array([not fault for fault in faults], bool)
        announcing = list(map(context.announces, trees)) or [False] * len(layer)
        layer.set_column("depth", outline.depths(layer, sound, announcing))
        routine = outline.boilerplate(layer).tolist()
        layer.set_column("boilerplate", [flag or None for flag in routine])


def running_text(faults: np.ndarray, unread: Flags) -> Flags:
    """Tell which candidates are prose. If no unread one is, tables, notes and old mail count."""
    prose = ~np.isin(faults, NOT_PROSE)
    return prose if (prose & unread).any() else ~np.isin(faults, ("heading", "furniture"))


def _mark_front_matter(layer: Layer, faults: list[str | None]) -> None:
    """Rename the fault of the short lines that stand above a document's first sound sentence."""
    for row in range(faults.index(None) if None in faults else 0):
        text = layer[row].text
        # The parser misreads a short sentence as verbless, but a label has a name or a number.
        is_label = faults[row] == "verbless" and any(c.isupper() or c.isdigit() for c in text[1:])
        is_short = len(text.split()) <= FRONT_MATTER_WORDS
        if (is_label or faults[row] == "fragment") and is_short and _ends_line(layer[row]):
            faults[row] = "front matter"


def _ends_line(candidate: Annotation) -> bool:
    following = candidate.document.text[candidate.end : candidate.end + 3]
    return following.lstrip(" \t").startswith(("\r", "\n"))


def _read_grammar(
    layer: Layer, trees: list[Parse], faults: list[str | None], quotes: np.ndarray
) -> None:
    """Write the features that need an English parse."""
    quoted = [exclusions.is_quoted(np.add(tree.starts, 0.5), quotes).tolist() for tree in trees]
    narrated = sum(map(context.is_first_person, trees, quoted)) >= NARRATED * len(trees)
    lead = next((row for row, fault in enumerate(faults) if fault not in NOT_PROSE), 0)
    given = given_by(str(layer.owner.metadata.get("title") or ""))
    needs = [
        context.need(tree, quoted[row], row == lead, narrated, given)
        for row, tree in enumerate(trees)
    ]
    introductions = Introductions(given)
    assumed = [
        Assumptions([], []) if faults[row] in NOT_PROSE else introductions.read(tree, row == lead)
        for row, tree in enumerate(trees)
    ]
    layer.set_column("needs", needs)
    layer.set_column("assumes", [" ".join(each.assumes) or None for each in assumed])
    layer.set_column("bridges", [" ".join(each.bridges) or None for each in assumed])
    layer.set_column("adds", [context.adds(tree) or None for tree in trees])
    clauses = list(map(syntax.main_clause, trees))
    layer.set_column("subject", [subject for subject, _ in clauses])
    layer.set_column("verb", [verb for _, verb in clauses])
    layer.set_column("facts", [" ".join(facts(tree)) or None for tree in trees])
    layer.set_column("deaths", map(death_toll, trees))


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
    """Name the fault that layout and punctuation show, if there is one.

    `apart` is the reason from `exclusions.set_apart`, and `quoted` is `exclusions.lacks_speaker`.
    """
    doc, text = candidate.document, candidate.text
    if "Heading" in doc and doc["Heading"].covering(candidate):
        return "heading"
    if surface.is_furniture(text):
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
        is_title = candidate.ordinal == 0 and _ends_line(candidate) and not listed
        return "heading" if is_title else "fragment"
    return "question" if surface.is_question(text) else None
