"""A headline for a story."""

import re
from collections.abc import Sequence

import numpy as np

from standoff import Document
from standoff_nlp import split_sentences
from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.surface import is_furniture, is_whole, skip_preamble
from standoff_summarize.exclusions import lacks_speaker, quoted_spans
from standoff_text import Vector, cosines, mean_vector, split_words, terms, terms_in

TYPICAL = 5
"""The documents, nearest to the story's centre first, whose opening sentences are considered."""

OPENING = 1500
"""The characters in which a document's opening sentence is looked for."""

LONGEST = 24
"""The most words in a headline that is made from a sentence. A longer one ends with an ellipsis."""

FILE_NAME = re.compile(r"://|\w\.[a-z]{3,4}$")
"""Finds an address, or a title such as "Microsoft Word - harbour.docx"."""


def headline(documents: Sequence[Document], vectors: Sequence[Vector]) -> str:
    """Give the title of the most typical document that has one, or else an opening sentence.

    A file's name is passed over, and so is a title with no word of the story, such as a date.
    """
    centroid = mean_vector(vectors)
    closeness = cosines(vectors, centroid)
    typical = [documents[n] for n in sorted(range(len(vectors)), key=lambda n: -closeness[n])]
    for doc in typical:
        title = " ".join(str(doc.metadata.get("title") or "").split())
        is_apt = not _subject(title, doc.language).isdisjoint(_body_terms(doc, title))
        if is_apt and not FILE_NAME.search(title):
            return title
    openings = [text for doc in typical[:TYPICAL] if (text := _opening_sentence(doc))]
    whole = (text for text in openings if len(text.split()) <= LONGEST)
    return next(whole, None) or (_shortened(openings[0], typical[0]) if openings else typical[0].id)


def _subject(text: str, language: str) -> set[str]:
    """Give the terms of a text that are no part of a date."""
    dating = cues("months") | cues("weekdays")
    words = [word for word in split_words(text, language) if word.lower() not in dating]
    return {term for term in terms(words, language) if term and term[0].isalpha()}


def _body_terms(doc: Document, title: str) -> list[str]:
    """Give the terms of a document's opening, less its title unless that is all it has."""
    body = doc.text[: 4 * OPENING].replace(title, "", 1)
    return terms_in(body, doc.language) or terms_in(title, doc.language)


def _opening_sentence(doc: Document) -> str:
    """Give the first sentence that names a subject, and is neither a byline nor a quotation.

    A line with no stop, such as "Dear Ann,", is given only if no whole sentence follows.
    """
    text = doc.text[:OPENING]
    spans = np.array(split_sentences(text, doc.language), int).reshape(-1, 2)
    quoted = lacks_speaker(text, spans, quoted_spans(text))
    found = []
    for (start, end), is_quoted in zip(spans.tolist(), quoted, strict=True):
        sentence = " ".join(text[skip_preamble(text, start, end, near_top=True) : end].split())
        if len(_subject(sentence, doc.language)) > 1 and not (is_quoted or is_furniture(sentence)):
            found.append(sentence)
    best = max(found, key=lambda each: is_whole(each, False, needs_stop=True), default="")
    return best if best.endswith("..") else best.removesuffix(".")


def _shortened(sentence: str, doc: Document) -> str:
    """Cut a sentence at its last comma within the limit, or else after its last content word."""
    words = sentence.split()[:LONGEST]
    commas = [n for n, word in enumerate(words, 1) if word.endswith(",") and n > LONGEST // 2]
    content = [n for n, term in enumerate(terms(words, doc.language), 1) if term]
    return " ".join(words[: (commas or content or [LONGEST])[-1]]).rstrip(",;:") + " …"
