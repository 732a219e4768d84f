"""Cover that several snippets share: one states the main clause, and others the asides.

`Cheney shot Whittington, a lawyer` is covered by `Whittington was shot by Cheney` together with
`Whittington is an attorney`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from standoff_concepts.judging.judge import Judge
from standoff_concepts.judging.sentences import Sentence
from standoff_concepts.judging.statements import Statement

MOST_TRIED, MOST_POSTINGS = 4, 50
"""How many premises are tried for an aside, and how many are looked at for each of its names."""

LEAST_SHARED = 0.4
"""The share of a snippet's terms that another must have to be tried for its main clause."""


def cover_by_parts(
    judge: Judge, partners: Mapping[int, Sequence[int]]
) -> dict[int, set[frozenset[int]]]:
    """For each snippet whose parts are all stated elsewhere, give the snippets that hold each part.

    `partners` has the snippets to be covered, with the possible premises of their main clauses.
    """
    sentences, mentioning = judge.located, defaultdict(list)
    for number in partners:
        for name in sentences[number].names:
            mentioning[name].append(number)
    parts = {number: _parts(sentences[number]) for number in partners}
    mains = [
        (other, number, found[0])
        for number, found in parts.items()
        for other in partners[number]
        if found and _share(sentences[other], sentences[number]) >= LEAST_SHARED
    ]
    concepts = {number: {held} for (number, _), held in _holders(judge, mains).items()}
    asides = [
        (other, number, aside)
        for number in concepts
        for aside in parts[number][1:]
        for other in _premises(sentences, number, aside, mentioning, partners[number])
    ]
    found = _holders(judge, asides)
    return {
        number: main | {found[number, id(aside)] for aside in parts[number][1:]}
        for number, main in concepts.items()
        if all((number, id(aside)) in found for aside in parts[number][1:])
    }


def _holders(
    judge: Judge, asked: Sequence[tuple[int, int, Statement]]
) -> dict[tuple[int, int], frozenset[int]]:
    holders: dict[tuple[int, int], frozenset[int]] = defaultdict(frozenset)
    verdicts = judge.settle([judge.examine(*question) for question in asked])
    for (other, number, part), verdict in zip(asked, verdicts, strict=True):
        if verdict:
            holders[number, id(part)] |= {number, other}
    return dict(holders)


def _share(premise: Sentence, sentence: Sentence) -> float:
    return len(premise.terms & sentence.terms) / max(len(sentence.terms), 1)


def _premises(
    sentences: Sequence[Sentence],
    number: int,
    aside: Statement,
    mentioning: Mapping[str, Sequence[int]],
    partners: Sequence[int],
) -> list[int]:
    """Choose the snippets that have an aside's name and most of its other words."""
    terms = sentences[number].terms.intersection(aside.forms)
    name = aside.forms[aside.parse.roots[0]]
    found = {*mentioning.get(name, ())[:MOST_POSTINGS], *partners} - {number}
    ranked = sorted((len(terms - sentences[other].terms), other) for other in found)
    return [other for lacking, other in ranked[:MOST_TRIED] if lacking <= 1]


def _parts(sentence: Sentence) -> list[Statement]:
    """Split `Ann met Dr Lee, a surgeon` into `Ann met Lee`, `Dr Lee` and `Lee, a surgeon`."""
    statement = sentence.statement
    rest, asides = set(range(len(statement.words))), []
    for name in sorted(statement.names):
        for phrase in _descriptions(statement, name) if name in rest else ():
            if rest >= phrase:
                asides.append(statement.part({name, *phrase}))
                rest -= phrase
    return [statement.part(rest), *asides] if asides else []


def _descriptions(statement: Statement, name: int) -> Iterator[set[int]]:
    """Yield each aside on a name, and the titles and given names before a surname."""
    parse = statement.parse
    commas = [w for w in parse.under(name, "punct") if statement.words[w] == ","]
    for child in filter(statement.is_aside, parse.children[name]):
        phrase = set(statement.subtree(child))
        yield phrase | {w for w in commas if {w - 1, w + 1} & phrase}
    if parse.entities and parse.entities[name] == "PERSON" and parse.deps[name] != "compound":
        before = [w for w in parse.under(name, "compound", "nmod", "amod") if w < name]
        if titles := {w for child in before for w in statement.subtree(child)}:
            yield titles
