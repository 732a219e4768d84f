"""Summaries, with each sentence in its source and beside its scores."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from standoff import Document, Passage, Summary, SummarySentence, counted
from standoff.model import PARAGRAPH_BREAK
from standoff.tasks import stated_length
from standoff_web.names import Place, distinct_names
from standoff_web.runs import Run, runs
from standoff_web.spelling import spelt

CONTEXT = 240


@dataclass(frozen=True)
class ExplainedSentence:
    """A summary's sentence, with its context and the reasons why it was chosen."""

    sentence: SummarySentence
    context: list[Run[bool]]
    """Empty if the source is not at hand, or no longer holds the sentence."""
    scores: list[tuple[str, float, float]]
    """Each numeric feature, its value, and its share of the summary's greatest."""
    facts: dict[str, Any]
    """Its other features."""
    repeats: list[tuple[Passage, bool]]
    """Each sentence that it displaced, and whether its source still holds that."""


def summaries_view(
    summaries: Iterable[Summary], documents: Iterable[Document] = ()
) -> dict[str, Any]:
    """Give the template each summary with its explained sentences."""
    texts = {(doc.source, doc.id): doc.text for doc in documents}
    listed = list(summaries)
    return {
        "summaries": [(each, request_of(each), _explained(each, texts)) for each in listed],
        "names": distinct_names(place for each in listed for place in places_of(each)),
    }


def places_of(summary: Summary) -> list[Place]:
    """List the documents that a summary quotes, in its sentences or in their repeats."""
    passages = (one for sentence in summary.sentences for one in (sentence, *sentence.repeats))
    return list(dict.fromkeys((one.source, one.document) for one in passages))


def request_of(summary: Summary) -> dict[str, str]:
    """Say in plain words what was asked for: the length, any query or person, and the rest."""
    unit, amount = stated_length(summary.metadata)
    length = f"{amount:g}% of the text" if unit == "percent" else counted(int(amount), unit[:-1])
    request = {"length": length}
    for key, value in summary.metadata.items():
        if key == "known" and value:
            request["already read"] = counted(value, "document")
        elif key not in (unit, "known") and value is not None:
            answer = ("no", "yes")[value] if type(value) is bool else spelt(value)
            request[key.replace("_", " ")] = answer
    return request


def _explained(summary: Summary, texts: dict[Place, str]) -> list[ExplainedSentence]:
    all_scores = [_scores(sentence) for sentence in summary.sentences]
    greatest: dict[str, float] = {}
    for name, value in (item for scores in all_scores for item in scores.items()):
        greatest[name] = max(greatest.get(name, 0), abs(value))
    return [
        ExplainedSentence(
            sentence,
            _context(texts.get((sentence.source, sentence.document), ""), sentence),
            [(name, value, abs(value) / (greatest[name] or 1)) for name, value in scores.items()],
            {name: value for name, value in sentence.features.items() if name not in scores},
            [(repeat, _still_stands(repeat, texts)) for repeat in sentence.repeats],
        )
        for sentence, scores in zip(summary.sentences, all_scores, strict=True)
    ]


def _still_stands(passage: Passage, texts: dict[Place, str]) -> bool:
    text = texts.get((passage.source, passage.document), "")
    return text[passage.start : passage.end].split() == passage.text.split()


def _scores(sentence: SummarySentence) -> dict[str, float]:
    """Pick the features that are scores: the floats. Integers are counts and positions."""
    scores = {name: value for name, value in sentence.features.items() if type(value) is float}
    return {"score": sentence.score} | scores


def _context(text: str, sentence: SummarySentence) -> list[Run[bool]]:
    """Give the text around a sentence, with the sentence marked, if the text still holds it."""
    pieces = sentence.fragments or [[sentence.start, sentence.end]]
    if _letters("".join(text[start:end] for start, end in pieces)) != _letters(sentence.text):
        return []
    start = text.rfind(" ", 0, max(0, sentence.start - CONTEXT)) + 1
    start = max(start, sentence.start - 2 * CONTEXT)
    end = text.find(" ", sentence.end + CONTEXT, sentence.end + 2 * CONTEXT)
    end = sentence.end + 2 * CONTEXT if end < 0 else end
    cut = runs(text, start, end, [(first, last, True) for first, last in pieces])
    marked = [Run(PARAGRAPH_BREAK.sub(" ¶ ", run.text), run.mark) for run in cut]
    return [Run("… " * (start > 0)), *marked, Run(" …" * (end < len(text)))]


def _letters(text: str) -> str:
    """Leave out what trimming may change: case, spaces and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))
