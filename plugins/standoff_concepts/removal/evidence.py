"""Which snippets state what each other snippet says: the artificial concepts of section 5.1."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from standoff_concepts.alignment.records import CERTAIN, Alignment
from standoff_concepts.judging.antecedents import antecedents
from standoff_concepts.judging.chunks import is_in_overlap, overlap
from standoff_concepts.judging.judge import Judge, Pair
from standoff_concepts.judging.sentences import Sentence
from standoff_concepts.judging.setting import same_setting
from standoff_concepts.judging.verdict import Verdict
from standoff_concepts.removal.parts import cover_by_parts
from standoff_concepts.snippets import originals

MOST_READINGS = 6
"""How many of the contexts in which one wording stands are tried as cover for another."""

LOSSY = 0.5
"""The `caution` below which the aligner's estimates can cover a word, as in the paper."""


@dataclass(frozen=True)
class Evidence:
    """All that is known about what the snippets of a cluster say.

    Exact copies that also have the same text before them form one *reading*, and are judged once.
    A reading is known by the number of its first snippet.
    """

    readings: dict[int, list[int]]
    """The snippets of each reading, which can stand for one another."""
    concepts: dict[int, set[frozenset[int]]]
    """For each part of a reading, the readings that state it, its own among them."""
    needs: Sequence[Collection[int]]
    """For each snippet, those that must stay if it does."""
    verdicts: dict[Pair, Verdict] = field(default_factory=dict)
    """The judge's answer for each premise and reading that it was asked about."""


def gather_evidence(judge: Judge, alignments: Sequence[Alignment], caution: float) -> Evidence:
    """Ask the judge about each pair of snippets that are aligned, or are copies."""
    sentences = judge.located
    readings = _readings(sentences)
    partners = _partners(judge, readings, alignments)
    pairs = [(other, number) for number, others in partners.items() for other in others]
    verdicts = dict(zip(pairs, judge.verdicts(pairs), strict=True))

    def covers(other: int, number: int) -> bool:
        """Let a later (near) copy cover an earlier one only if each could cover the other.

        Retrieved chunks come in any order, so the end of a later one may cover an earlier's start.
        """
        premise, sentence = sentences[other], sentences[number]
        is_later_copy = other > number and premise.terms == sentence.terms
        mutual = not is_later_copy or verdicts.get((number, other))
        return bool(verdicts[other, number] and (mutual or is_in_overlap(premise, sentence)))

    holders = {n: {n, *(o for o in partners[n] if covers(o, n))} for n in readings}
    concepts = {number: {frozenset(held)} for number, held in holders.items()}
    alone = [n for n in readings if len(holders[n]) == 1 and sentences[n].snippet.alignable]
    rivals = {n: [o for o in partners[n] if not verdicts[o, n]] for n in alone}
    concepts |= cover_by_parts(judge, rivals)
    for number in alone if caution < LOSSY else ():
        offers = {
            other: shared
            for other, shared in partners[number].items()
            if shared and not verdicts[other, number].conflict
        }
        concepts[number] = _by_words(judge, number, offers, caution) or concepts[number]
    needs = [{other.number for other in antecedents(sentence)} for sentence in sentences]
    return Evidence(readings, concepts, _without_overlaps(sentences, needs), verdicts)


def _readings(sentences: Sequence[Sentence]) -> dict[int, list[int]]:
    """Group the snippets that are the same word for word, back to the start of their documents."""
    firsts: dict[Hashable, int] = {}
    reading_of: dict[Sentence | None, int] = {None: -1}
    readings = defaultdict(list)
    for sentence in sentences:
        metadata, after = sentence.text.doc.metadata, sentence.following
        key = (
            sentence.snippet.words,
            sentence.snippet.parse is None,
            sentence.block,
            len(sentence.quoted),
            reading_of[sentence.previous],
            tuple(reading_of[heading] for heading in sentence.headings),
            tuple(str(metadata.get(name)) for name in ("date", "title", "from", "author")),
            sentence.previous is None and after and after.wording,
        )
        reading_of[sentence] = firsts.setdefault(key, sentence.number)
        readings[reading_of[sentence]].append(sentence.number)
    return readings


def _partners(
    judge: Judge, readings: Collection[int], alignments: Sequence[Alignment]
) -> dict[int, dict[int, Sequence[int]]]:
    """For each reading, give its possible premises, with the chance that each shares each word."""
    sentences, firsts = judge.located, originals(judge.snippets)
    copies: dict[Hashable, list[int]] = defaultdict(list)

    def keys(sentence: Sentence) -> Iterator[Hashable]:
        yield from (sentence.wording, sentence.terms)
        for neighbour in (sentence.previous, *sentence.headings[-1:]):
            yield sentence.wording, neighbour and neighbour.wording

    for number in readings:
        for key in keys(sentences[number]):
            copies[key].append(number)
    aligned: dict[int, dict[int, Sequence[int]]] = defaultdict(dict)
    for a, b, _, a_shared, b_shared in alignments:
        if judge.snippets[a].alignable and judge.snippets[b].alignable:
            aligned[firsts[a]][b], aligned[firsts[b]][a] = a_shared, b_shared
    partners: dict[int, dict[int, Sequence[int]]] = {}
    for number in readings:
        found: dict[int, Sequence[int]] = {
            other: () for key in keys(sentences[number]) for other in copies[key][:MOST_READINGS]
        }
        for first, shared in aligned[firsts[number]].items():
            found |= dict.fromkeys(copies[sentences[first].wording][:MOST_READINGS], shared)
        found = dict.fromkeys(_beside_copies(sentences[number], sentences, copies), ()) | found
        partners[number] = {
            other: shared
            for other, shared in found.items()
            if other != number and other in readings
        }
    return partners


def _beside_copies(
    sentence: Sentence, sentences: Sequence[Sentence], copies: Mapping[Hashable, Sequence[int]]
) -> Iterator[int]:
    """For a snippet at the edge of a chunk, yield those that it may have been cut from."""
    first, last = sentence.text.sentences[0], sentence.text.sentences[-1]
    if sentence is first and sentence.following:
        twins = (sentences[n] for n in copies[sentence.following.wording][:MOST_READINGS])
        yield from (twin.previous.number for twin in twins if twin.previous)
    if sentence is last and sentence.previous:
        twins = (sentences[n] for n in copies[sentence.previous.wording][:MOST_READINGS])
        yield from (twin.following.number for twin in twins if twin.following)


def _by_words(
    judge: Judge, number: int, offers: dict[int, Sequence[int]], caution: float
) -> set[frozenset[int]]:
    """Give each content word a concept, held by the snippets that probably share it."""
    sentence, least = judge.located[number], CERTAIN * caution / LOSSY
    words = [w for w in sentence.snippet.tree.nodes if sentence.snippet.parse]

    def holders(word: int) -> frozenset[int]:
        return frozenset([number, *(n for n, shared in offers.items() if shared[word] > least)])

    if sentence.is_heading or sentence.block or any(len(holders(w)) == 1 for w in words):
        return set()
    offers = {
        other: shared
        for other, shared in offers.items()
        if same_setting(judge.located[other], sentence) and not judge.conflicts(other, number)
    }
    concepts = set(map(holders, words))
    return set() if frozenset([number]) in concepts else concepts


def _without_overlaps(sentences: Sequence[Sentence], needs: list[set[int]]) -> list[set[int]]:
    """Let the overlap of two chunks go even if it is an antecedent, since it stands just before."""
    texts = list(dict.fromkeys(sentence.text for sentence in sentences))
    for before, text in pairwise(texts):
        size = overlap(before, text)
        repeated = {s.number for s in text.sentences[:size] if not s.block}
        for sentence in text.sentences if size else ():
            needs[sentence.number] -= repeated
    return needs
