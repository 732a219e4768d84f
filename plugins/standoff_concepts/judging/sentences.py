"""Each sentence of a cluster with what surrounds it: its neighbours, headings and document."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from standoff import Annotation, Document
from standoff_concepts.judging.punctuation import is_quotation_mark
from standoff_concepts.judging.referents import MENTIONS, Chains, Referent
from standoff_concepts.judging.statements import Statement
from standoff_concepts.snippets import Place, Snippet
from standoff_concepts.wording import listed, spelling
from standoff_text import (
    ALL_SUBJECTS,
    FINITE,
    is_word,
    quotations,
    skip_dateline,
    split_words,
    stem,
    terms,
)

QUOTED_MAIL, LIST_ITEM, BLOCKS = (
    "Layout/QuotedMail",
    "Layout/ListItem",
    ("Layout/Cell", "Layout/Code"),
)
SURROUNDINGS = (*MENTIONS, "Heading.level?", *(f"{n}?" for n in (QUOTED_MAIL, LIST_ITEM, *BLOCKS)))
"""The optional layers that say what surrounds a sentence."""

MAIL_MARKS = re.compile(r"^[ \t]*(>[> ]*)(?=(.?))", re.MULTILINE)
MAIL_HEADER = re.compile(r"^[> ]*(From|Sent|Date|To|Cc|Subject):|(\bwrote|(@|\d:\d\d).{0,80}):$")
"""A line that introduces a quoted mail: a header, or an attribution with an address or a time."""

YEAR = re.compile(r"[12]\d{3}")
BULLET = re.compile(r"[-*•–+]\s|\(?\w{1,2}[.)]\s")

OPENING = 3
"""How many sentences make the opening of a document."""

SAME_NAMES, SAME_TERMS = 0.3, 0.25
"""The shares that two reports of one story have in common: of the names that open one, and of the
terms in the sentences that are not copies. Both were set on the TAC 2009 and 2010 documents."""

EDITION_SENTENCES, EDITION_OPENING = 10, 0.9
"""What two editions have in common: so many sentences, and this share of their opening terms."""

NARRATIVE = 0.25
"""The share of sentences with a past tense from which a document is a narrative."""

LABEL_WORDS = 6
"""The most tokens in a line that is taken for a heading though no reader marked it."""


@dataclass(eq=False)
class Text:
    """A document, and its sentences in order."""

    doc: Document
    sentences: list["Sentence"] = field(default_factory=list)
    _same_story: dict["Text", bool] = field(default_factory=dict)
    _editions: dict["Text", bool] = field(default_factory=dict)

    @cached_property
    def chains(self) -> Chains:
        """Its coreference chains."""
        return Chains(self.doc)

    @cached_property
    def quotes(self) -> list[int]:
        """The start and end of each quotation, in turn."""
        return [edge for span in quotations(self.doc.text) for edge in span]

    @cached_property
    def title(self) -> frozenset[str]:
        """The terms of the title in its metadata."""
        title = str(self.doc.metadata.get("title") or "")
        return _terms(split_words(title), self.doc.language)

    @cached_property
    def opening(self) -> frozenset[str]:
        """The names in its first sentences, which say what it is about."""
        return frozenset().union(*(each.names for each in self.sentences[:OPENING]))

    @cached_property
    def is_narrative(self) -> bool:
        """Whether it reports events, as news does and a manual or a lone sentence does not."""
        past = sum(sentence.is_past for sentence in self.sentences)
        return len(self.sentences) > OPENING and past >= NARRATIVE * len(self.sentences)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The terms of its sentences."""
        return frozenset().union(*(sentence.terms for sentence in self.sentences))

    @cached_property
    def wordings(self) -> Counter[tuple[str, ...]]:
        """How often it has each sentence."""
        return Counter(sentence.wording for sentence in self.sentences)

    @cached_property
    def name(self) -> frozenset[str]:
        """The terms of its title and of a first line with no verb, without figures and months."""
        first = self.sentences[0]
        line = first.terms - first.times if first.is_heading or not first.has_verb else frozenset()
        return frozenset(filter(str.isalpha, self.title | line))

    def is_edition_of(self, other: "Text") -> bool:
        """Tell whether two documents are editions of one policy, licence or manual.

        They share many sentences, and one's name is within the other's. Each also has the words
        with which the other opens, unlike two uses of one form, whose subjects differ.
        """
        if other not in self._editions:
            shorter, longer = sorted((self.name, other.name), key=len)
            self._editions[other] = (
                frozenset() < shorter <= longer
                and self._could_revise(other)
                and other._could_revise(self)
                and len(self.wordings.keys() & other.wordings) >= EDITION_SENTENCES
            )
        return self._editions[other]

    def _could_revise(self, other: "Text") -> bool:
        terms = (each.terms - each.figures - each.times for each in other.sentences[:OPENING])
        opening = frozenset[str]().union(*terms)
        known = len(opening & self.vocabulary) >= EDITION_OPENING * len(opening)
        return known and other.name <= self.vocabulary | self.title and not self.is_narrative

    def tells_story_of(self, other: "Text") -> bool:
        """Tell whether two documents are about one story, and not one form filled in twice."""
        if other not in self._same_story:
            self._same_story[other] = self._draws_on(other) or other._draws_on(self)
        return self._same_story[other]

    def _draws_on(self, other: "Text") -> bool:
        """Tell whether the other document has this one's opening names and much of its vocabulary.

        Copied sentences do not count, since two uses of one form share those too.
        """
        if len(self.opening & other.vocabulary) < max(2, SAME_NAMES * len(self.opening)):
            return False
        own, theirs = self._uncopied_terms(other), other._uncopied_terms(self)
        return len(own & theirs) >= SAME_TERMS * len(own)

    def _uncopied_terms(self, other: "Text") -> frozenset[str]:
        own = (each.terms for each in self.sentences if each.wording not in other.wordings)
        return frozenset().union(*own)


@dataclass(eq=False)
class Sentence:
    """A sentence, with its neighbours, its headings and its document."""

    number: int
    snippet: Snippet
    place: Place
    text: Text
    spoken: Sequence[int]
    """The positions of its tokens, without the `>` signs of quoted mail."""
    previous: "Sentence | None" = None
    """The last with other words before it, since the latest heading or start of quoted mail."""
    following: "Sentence | None" = None
    headings: tuple["Sentence", ...] = ()
    """Those that it stands under, the outermost first."""
    introduction: "Sentence | None" = None
    """The sentence ending in a colon that leads to it, or to the list of which it is an item."""
    is_heading: bool = False
    is_quoted_mail: bool = False
    is_item: bool = False
    block: str = ""
    """The layer of the table or code that it is a line of, if any."""

    @property
    def annotation(self) -> Annotation:
        """The sentence in its document."""
        return self.place.annotation

    @property
    def citation(self) -> str:
        """Its text on one line and in quotation marks, for a reason to cite."""
        return f'"{" ".join(self.annotation.text.split())}"'

    @cached_property
    def wording(self) -> tuple[str, ...]:
        """Its words, which are equal for verbatim copies whatever their quotation marks."""
        words = [self.snippet.words[w] for w in self.spoken]
        if self.block:
            return tuple(words)
        bare = (text for w, text in enumerate(words) if not is_quotation_mark(words, w))
        return tuple(text.replace("’", "'") for text in bare) or self.snippet.words

    @cached_property
    def terms(self) -> frozenset[str]:
        """The stems of its words, without stop words."""
        return _terms(self.wording, self.text.doc.language)

    @cached_property
    def names(self) -> frozenset[str]:
        """The terms that are names, but for those of days and months."""
        if (parse := self.snippet.parse) is None:
            return frozenset()
        found = (word for word, pos in zip(parse.words, parse.pos, strict=True) if pos == "PROPN")
        return self.terms & {stem(spelling(w)) for w in found if w not in listed("calendar")}

    @cached_property
    def people(self) -> frozenset[str]:
        """Those of its names that belong to people."""
        if (parse := self.snippet.parse) is None:
            return frozenset()
        labelled = zip(parse.words, parse.entities, strict=False)
        return self.names & {stem(spelling(word)) for word, label in labelled if label == "PERSON"}

    @property
    def has_verb(self) -> bool:
        """Whether it is parsed, and more than a phrase."""
        parse = self.snippet.parse
        return parse is not None and not {"VERB", "AUX"}.isdisjoint(parse.pos)

    @property
    def is_fragment(self) -> bool:
        """Whether it is an order or a phrase, and so lacks a subject or a finite verb."""
        parse = self.snippet.parse
        return parse is not None and (
            set(parse.deps).isdisjoint(ALL_SUBJECTS) or set(parse.tags).isdisjoint(FINITE)
        )

    @property
    def is_title(self) -> bool:
        """Whether it gives only its document's name, and perhaps a version or a date."""
        return frozenset() < self.terms - self.figures - self.times <= self.text.name

    @property
    def is_past(self) -> bool:
        """Whether it has a verb in the past tense."""
        return self.snippet.parse is not None and "VBD" in self.snippet.parse.tags

    @cached_property
    def figures(self) -> frozenset[str]:
        """The terms that have a digit."""
        return frozenset(term for term in self.terms if any(map(str.isdigit, term)))

    @cached_property
    def times(self) -> frozenset[str]:
        """The terms that are years, or names of days and months."""
        words = (
            w for w in map(spelling, self.wording) if w in listed("calendar") or YEAR.fullmatch(w)
        )
        return frozenset(map(stem, words))

    @cached_property
    def referents(self) -> dict[int, Referent]:
        """For each word that coreference traces to a name, that name."""
        names, rows = self.text.chains.names, self.place.tokens
        return {
            row - rows.start: names[row] for row in range(rows.start, rows.stop) if row in names
        }

    @cached_property
    def quoted(self) -> dict[int, str]:
        """The words that stand inside quotation marks, by their positions."""
        if self.block or not (quotes := self.text.quotes):
            return {}
        starts = self.text.doc["Token"].starts[self.place.tokens].tolist()
        words = enumerate(self.snippet.words)
        return {
            w: word for w, word in words if bisect_right(quotes, starts[w]) % 2 and is_word(word)
        }

    @property
    def is_quoted(self) -> bool:
        """Whether all its words stand inside quotation marks."""
        return 0 < len(self.quoted) == sum(map(is_word, self.snippet.words))

    @cached_property
    def is_dateline(self) -> bool:
        """Whether it is only the place and agency with which a report opens."""
        text = self.annotation.text
        return self.previous is None and skip_dateline(f"{text} A") > len(text)

    @cached_property
    def statement(self) -> Statement:
        """The form in which its words are compared with another sentence's. It must be parsed."""
        assert self.snippet.parse is not None
        whole = Statement(self.snippet, self.snippet.parse, self.referents, frozenset(self.quoted))
        return whole if len(self.spoken) == len(whole.words) else whole.part(self.spoken)


def read_sentences(snippets: Sequence[Snippet], places: Sequence[Place]) -> Iterator[Sentence]:
    """Yield a `Sentence` for each snippet, in order."""
    for _, group in groupby(range(len(snippets)), lambda number: snippets[number].document):
        numbers = list(group)
        text = Text(places[numbers[0]].annotation.document)
        marks = _mail_marks(text.doc)
        for n in numbers:
            rows = places[n].tokens
            spoken: Sequence[int] = range(rows.stop - rows.start)
            if marks:
                spoken = [w for w in spoken if rows.start + w not in marks] or spoken
            text.sentences.append(Sentence(n, snippets[n], places[n], text, spoken))
        _link(text)
        yield from text.sentences


def _terms(words: Sequence[str], language: str) -> frozenset[str]:
    return frozenset(filter(None, terms(map(spelling, words), language)))


def _inside(annotation: Annotation, layer: str) -> Sequence[Annotation]:
    doc = annotation.document
    return list(doc[layer].overlapping(annotation)) if layer in doc and len(doc[layer]) else []


def _mail_marks(doc: Document) -> set[int]:
    """Return the token rows of each `>` that quotes a line. In `> 65 years` it is a sign."""
    if ">" not in doc.text:
        return set()
    tokens, rows = doc["Token"], set[int]()
    for found in MAIL_MARKS.finditer(doc.text):
        first, end = tokens.starts.searchsorted(found.span(1)).tolist()
        prose = found[1].endswith(" ") and not found[2].isdigit() and ">>>" not in found[1]
        if prose or (first < end and _inside(tokens[first], QUOTED_MAIL)):
            rows.update(row for row in range(first, end) if not tokens[row].text.strip(">"))
    return rows


def _link(text: Text) -> None:
    """Set the neighbours, headings and kind of each sentence in a document."""
    last: Sentence | None = None
    headings: list[tuple[int, Sentence]] = []
    for place, sentence in enumerate(text.sentences):
        annotation = sentence.annotation
        sentence.is_quoted_mail = len(sentence.spoken) < len(sentence.snippet.words) or bool(
            _inside(annotation, QUOTED_MAIL)
        )
        sentence.is_item = bool(_inside(annotation, LIST_ITEM) or BULLET.match(annotation.text))
        sentence.block = next((layer for layer in BLOCKS if _inside(annotation, layer)), "")
        if place and _opens_quoted_mail(text.sentences[place - 1], sentence):
            last, headings = None, []
        if level := _heading_level(sentence):
            sentence.is_heading, last = True, None
            headings = [above for above in headings if above[0] < level]
        sentence.headings = tuple(heading for _, heading in headings)
        if last:
            is_blank = not any(map(is_word, last.wording))  # an underline, or a rule
            skipped = (is_blank or last.wording == sentence.wording) and not sentence.block
            sentence.previous, last.following = last.previous if skipped else last, sentence
            in_list = last.introduction if last.is_item and sentence.is_item else None
            sentence.introduction = last if last.wording[-1] == ":" else in_list
        if level:
            headings.append((level, sentence))
        else:
            last = sentence


def _opens_quoted_mail(above: Sentence, sentence: Sentence) -> bool:
    """Tell whether a sentence is the first of a quoted mail, after any lines that introduce it."""
    if not sentence.is_quoted_mail or MAIL_HEADER.search(sentence.annotation.text):
        return False
    return not above.is_quoted_mail or bool(MAIL_HEADER.search(above.annotation.text))


def _heading_level(sentence: Sentence) -> int:
    """Give a heading's level, and 0 for any other sentence. A short bare line is of the lowest."""
    if sentence is sentence.text.sentences[-1]:
        return 0
    if marked := _inside(sentence.annotation, "Heading"):
        return int(marked[0].get("level") or 1)
    words, parse = sentence.wording, sentence.snippet.parse
    if sentence.is_item or sentence.block or not 0 < len(words) <= LABEL_WORDS:
        return 0
    bare = words[0][0].isalnum() and not words[0].islower() and words[-1][-1].isalnum()
    return 99 if bare and not (parse and set(parse.tags) & set(FINITE)) else 0
