"""The judge: structural checks that fail closed, and then an entailment model."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from standoff import Annotation, Cluster
from standoff_concepts.judging.chunks import is_cut_from, is_cut_start
from standoff_concepts.judging.context import is_retold, same_context, same_person
from standoff_concepts.judging.differences import differences
from standoff_concepts.judging.entailment import MODEL, Inference, infer
from standoff_concepts.judging.matching import Matching
from standoff_concepts.judging.omissions import omissions
from standoff_concepts.judging.retelling import in_words_of
from standoff_concepts.judging.roles import role_differences
from standoff_concepts.judging.sentences import SURROUNDINGS, Sentence, read_sentences
from standoff_concepts.judging.statements import Statement
from standoff_concepts.judging.verdict import SAID, Probe, Rewording, Verdict
from standoff_concepts.snippets import READS, read_snippets
from standoff_concepts.wording import WORD_LISTS

CAUTION = 0.75
LEAST_ENTAILMENT = {0.5: 0.5, CAUTION: 0.9, 1.0: 1.0}
"""How probable the model must find a rewording, at some values of `caution` and linearly between.

The middle one was set on SICK, PAWS and the TAC 2009 documents.
"""

SYNONYM_DOUBT = 0.1
"""The share of the usual doubt that is allowed when each sentence must follow from the other.

The model gives most true synonyms over 0.99, and `postponed` and `cancelled` 0.97.
"""

LIKELY = 0.5
"""The probability that confirms a pair in which no word is changed."""

MOST_LACKING = 0.5
"""The share of a sentence's terms that a premise may lack and be compared, or three if more."""

CANDIDATES, MOST_POSTINGS = 4, 200
"""How many premises `said` tries for a sentence, and how many it looks at for each term."""

Pair = tuple[int, int]


class Doubts(NamedTuple):
    """What the structural checks leave for the entailment model to settle."""

    premise: str
    sentence: str
    rewordings: list[Rewording]
    probes: list[Probe]


class Judge:
    """Tells whether one sentence of a cluster already says what another does.

        judge = Judge(cluster)  # "A barge struck the bridge." "The bridge was struck by a barge."
        judge.said([1], among=[0])  # {1: [0]}

    A sentence is known by its place in `sentences`. What the judge does not understand, it takes
    to be new. Only parsed English is compared by meaning, and any other text word for word. With
    `entailment` off no model is loaded, and no rewording is accepted.
    """

    READS = (*READS, *SURROUNDINGS)
    """What a step that uses the judge must declare."""

    def __init__(self, cluster: Cluster, entailment: bool = True, caution: float = CAUTION) -> None:
        self.snippets, self.places = read_snippets(cluster)
        self.sentences: list[Annotation] = [place.annotation for place in self.places]
        self._entailment = entailment
        self._least = float(np.interp(caution, [*LEAST_ENTAILMENT], [*LEAST_ENTAILMENT.values()]))
        self._implied: dict[Pair, bool] = {}

    @staticmethod
    def files() -> Sequence[Path]:
        """Name the word lists, for a step's `files`."""
        return WORD_LISTS.files

    @staticmethod
    def fingerprint() -> list[Any]:
        """Name the model, for a step's `fingerprint`."""
        return [MODEL.model, MODEL.revision, MODEL.precision]

    @cached_property
    def located(self) -> list[Sentence]:
        """Each sentence with what surrounds it."""
        return list(read_sentences(self.snippets, self.places))

    def said(self, numbers: Iterable[int], among: Iterable[int]) -> dict[int, list[int]]:
        """For each numbered sentence that some in `among` already say, list those that do."""
        postings, copies = defaultdict(list), defaultdict(list)
        for number in among:
            premise = self.located[number]
            before = premise.previous and premise.previous.wording
            for key in (premise.wording, (premise.wording, before)):
                copies[key].append(number)
            if len(copies[premise.wording]) <= CANDIDATES and premise.snippet.alignable:
                for term in premise.terms:
                    postings[term].append(number)
        pairs = []
        for number in numbers:
            mine = self.located[number]
            keys = (mine.wording, mine.previous and mine.previous.wording), mine.wording
            shared = Counter(
                n for term in sorted(mine.terms) for n in postings[term][:MOST_POSTINGS]
            )
            found = [n for key in keys for n in copies[key][:CANDIDATES]]
            found += [n for n, _ in shared.most_common(CANDIDATES)]
            pairs += [(n, number) for n in dict.fromkeys(found) if n != number]
        covers = defaultdict(list)
        for (premise_number, number), verdict in zip(pairs, self.verdicts(pairs), strict=True):
            if verdict:
                covers[number].append(premise_number)
        return dict(covers)

    def verdicts(self, pairs: Sequence[Pair]) -> list[Verdict]:
        """For each pair of a premise and a sentence, tell whether the sentence may be dropped."""
        return self.settle([self.examine(*pair) for pair in pairs])

    def examine(self, premise: int, number: int, part: Statement | None = None) -> Verdict | Doubts:
        """Run the structural checks on a sentence, or on a `part` of its statement."""
        theirs, mine = self.located[premise], self.located[number]
        if is_cut_from(theirs, mine):
            return SAID
        found = self._in_words(theirs, mine, part)
        if isinstance(found, Verdict) and not found:
            return found
        if part and part.parse.roots[0] in part.names:  # an aside, such as `Lee, a surgeon`
            context = same_person(theirs, mine, part)
            return found if context else context
        context = same_context(theirs, mine, self._implies)
        return found if context else context

    def settle(self, examined: Sequence[Verdict | Doubts]) -> list[Verdict]:
        """Put what the structural checks left open to the entailment model, all at once."""
        doubts = [each for each in examined if isinstance(each, Doubts)]
        if not self._entailment:
            return [_without_model(e) if isinstance(e, Doubts) else e for e in examined]
        answers = infer((p.premise, p.hypothesis) for each in doubts for p in each.probes)
        sound = [each for each in doubts if not _failed(each.probes, answers)]
        answers |= infer(question for each in sound for question in _questions(each))
        return [self._decide(e, answers) if isinstance(e, Doubts) else e for e in examined]

    def conflicts(self, premise: int, number: int) -> bool:
        """Tell whether two sentences disagree outright, in a name, number, role or negation."""
        theirs, mine = self.located[premise], self.located[number]
        matching = Matching(theirs.statement, mine.statement)
        found = (*differences(matching), *role_differences(matching), *omissions(matching))
        return any(isinstance(each, Verdict) and each.conflict for each in found)

    def _in_words(
        self, premise: Sentence, sentence: Sentence, part: Statement | None = None
    ) -> Verdict | Doubts:
        if (premise.snippet.parse is None) != (sentence.snippet.parse is None):
            return Verdict("it is in another language")
        if premise.wording == sentence.wording:
            alike = len(premise.quoted) == len(sentence.quoted)
            return SAID if alike else Verdict("only one of the two has it in quotation marks")
        if not (premise.snippet.alignable and sentence.snippet.alignable):
            return Verdict("only an exact copy of it could go")
        if part is None:
            lacking = sentence.terms - premise.terms
            if len(lacking) > max(3, MOST_LACKING * len(sentence.terms)):
                return Verdict("it has too many other words")
        if sentence.is_heading or sentence.block or premise.block or not sentence.has_verb:
            return Verdict("it is no full sentence, so only an exact copy of it could go")
        statement = part or sentence.statement
        retold = is_retold(premise, sentence)
        matching = Matching(premise.statement, statement, retold)
        if retold and (statement := in_words_of(premise, matching)) is not matching.sentence:
            matching = Matching(premise.statement, statement, retold)
        doubts = Doubts(premise.statement.text(), statement.text(), [], [])
        for check in (differences, role_differences, omissions):
            for found in check(matching):
                if isinstance(found, Verdict):
                    return found
                if isinstance(found, Probe):
                    doubts.probes.append(found)
                else:
                    doubts.rewordings.append(found)
        plain = not (doubts.rewordings or doubts.probes) and matching.is_copy
        return SAID if plain else doubts

    def _implies(self, premise: Sentence, sentence: Sentence) -> bool:
        key = premise.number, sentence.number
        if key not in self._implied:
            piece = is_cut_start(premise, sentence) or is_cut_from(premise, sentence)
            found = SAID if piece else self._in_words(premise, sentence)
            self._implied[key] = bool(_without_model(found) if isinstance(found, Doubts) else found)
        return self._implied[key]

    def _decide(self, doubts: Doubts, answers: dict[tuple[str, str], Inference]) -> Verdict:
        if failed := _failed(doubts.probes, answers):
            return Verdict(failed.reason)
        asked = [answers[question] for question in _questions(doubts)]
        sureness = min(answer.entailment for answer in asked)
        least = self._least if doubts.rewordings else LIKELY
        if len(asked) > 1:
            least = 1 - (1 - least) * SYNONYM_DOUBT
        if sureness > least:
            return SAID
        reason = f"the model gives entailment only {sureness:.2f}"
        reason = f"{doubts.rewordings[0].reason}, and {reason}" if doubts.rewordings else reason
        return Verdict(reason, conflict=asked[0].contradiction > LIKELY)


def _questions(doubts: Doubts) -> Iterator[tuple[str, str]]:
    yield doubts.premise, doubts.sentence
    if any(rewording.mutual for rewording in doubts.rewordings):
        yield doubts.sentence, doubts.premise


def _failed(probes: Collection[Probe], answers: dict[tuple[str, str], Inference]) -> Probe | None:
    for probe in probes:
        answer = answers[probe.premise, probe.hypothesis]
        if (
            answer.entailment < probe.least_entailment
            or answer.contradiction > probe.most_contradiction
        ):
            return probe
    return None


def _without_model(doubts: Doubts) -> Verdict:
    reasons = [each.reason for each in doubts.rewordings] + [each.reason for each in doubts.probes]
    return Verdict(reasons[0]) if reasons else SAID
